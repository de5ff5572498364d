#include "geometry/periodic_ends.hpp"

#include <cmath>
#include <numbers>

namespace ostro {

bool has_unlike_ends(const Scene& scene, int body, int axis) {
  const Domain& domain = scene.domain();
  const Shape& shape = scene.bodies()[body].shape;
  const GridShape::Traits& traits = scene.shape(body).traits();
  if (!std::holds_alternative<Mesh>(shape) && !std::holds_alternative<Polygon>(shape)) return false;
  if (!domain.periodic[axis] || traits.repeats[axis]) return false;
  constexpr int samples = 1024;
  constexpr double depth = 0.002;
  const Box faces = faces_of(domain);
  int inside = 0;
  int unlike = 0;
  for (int sample = 0; sample < samples; ++sample) {
    Vec3 point;
    for (int turn = 1; turn < domain.dimensions; ++turn) {
      const int across = (axis + turn) % domain.dimensions;
      const bool repeats = traits.repeats[across];
      const double low = repeats ? faces.min[across] : std::max(traits.bounds.min[across], faces.min[across]);
      const double high =
          repeats ? faces.max[across] : std::min(traits.bounds.max[across], faces.max[across]);
      // Steps of the golden ratio spread the points evenly, and off the grid's lines.
      const double share =
          turn == 1 ? (sample + 0.5) / samples : std::fmod((sample + 0.5) * std::numbers::phi, 1);
      point[across] = std::lerp(low, high, share);
    }
    point[axis] = faces.min[axis] + depth;
    const bool at_low = scene.enclose(body, point).inside;
    point[axis] = faces.max[axis] - depth;
    const bool at_high = scene.enclose(body, point).inside;
    inside += at_low || at_high ? 1 : 0;
    unlike += at_low != at_high ? 1 : 0;
  }
  return unlike > 1 + inside / 20;
}

}  // namespace ostro
