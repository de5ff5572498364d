#include "study/tube_mesh.hpp"

#include <fmt/format.h>

#include <numbers>

namespace ostro {

std::string tubes_as_obj(std::span<const Tube> tubes, Vec3 normal, bool exact_width) {
  constexpr int sides = 64;
  constexpr double angle = 2 * std::numbers::pi / sides;
  const double widening = exact_width ? 1 : std::sqrt(angle / std::sin(angle));
  std::string text;
  int first = 1;
  for (const Tube& tube : tubes) {
    for (const TubeStation& station : tube) {
      for (int side = 0; side < sides; ++side) {
        const Vec3 outward =
            std::cos(side * angle) * cross(normal, station.tangent) + std::sin(side * angle) * normal;
        const Vec3 point = station.center + widening * station.radius * outward;
        text += fmt::format("v {:.9g} {:.9g} {:.9g}\n", point.x, point.y, point.z);
      }
    }
    const int last = first + sides * (int(tube.size()) - 1);
    for (int ring = first; ring < last; ring += sides) {
      for (int side = 0; side < sides; ++side) {
        const int here = ring + side, next = ring + (side + 1) % sides;
        text += fmt::format("f {} {} {}\nf {} {} {}\n", here, next, next + sides, here, next + sides,
                            here + sides);
      }
    }
    for (int side = 1; side + 1 < sides; ++side) {
      for (const int ring : {first, last})
        text += fmt::format("f {} {} {}\n", ring, ring + side, ring + side + 1);
    }
    first = last + sides;
  }
  return text;
}

}  // namespace ostro
