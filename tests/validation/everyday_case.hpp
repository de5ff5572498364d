// Cases that state their physics and nothing else, for water in passages 10 mm across.
#pragma once

#include <fmt/format.h>

#include <numbers>

#include "tests/validation/shipped_case.hpp"

namespace ostro {

inline constexpr double bore = 0.01, water_viscosity = 1e-6, water_density = 1000;

inline Job everyday_case(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return parse_job("fluid: {viscosity: 1.0e-6, density: 1000}\n" + text, "everyday.yaml", overrides);
}

/// A straight pipe between two openings, or in 2D a slit. Its axis starts at the origin.
struct StraightPipe {
  Vec3 direction;
  int dimensions = 3, cells = 20;
  double length = 3 * bore;

  [[nodiscard]] Vec3 axis() const { return direction / norm(direction); }
  [[nodiscard]] double area() const { return dimensions == 2 ? bore : std::numbers::pi / 4 * bore * bore; }
  [[nodiscard]] double poiseuille_drop(double speed) const {
    return (dimensions == 2 ? 12 : 32) * water_density * water_viscosity * speed * length / (bore * bore);
  }
  [[nodiscard]] std::string developed_inflow(double speed) const {
    return fmt::format("type: flow_rate, profile: parabolic, flow_rate: {}", speed * area());
  }

  /// `inlet` holds the keys that say what the first opening does.
  [[nodiscard]] Job job(const std::string& inlet, double until) const {
    const double spacing = bore / cells;
    const Vec3 end = length * axis(), side = bore / 2 * cross(axis(), {0, 0, 1});
    Vec3 origin, size;
    for (int k = 0; k < 3; ++k) {
      const double reach = bore / 2 * std::sqrt(1 - axis()[k] * axis()[k]);
      origin[k] = -reach - (1.15 + 0.1 * k) * spacing;
      size[k] = (std::ceil((end[k] + 2 * reach) / spacing) + 3) * spacing;
    }
    const std::string shape =
        dimensions == 2
            ? fmt::format("shape: polygon, points: [{}, {}, {}, {}]", list(side), list(end + side),
                          list(end - side), list(-side))
            : fmt::format("shape: cylinder, from: [0, 0, 0], to: {}, radius: {}", list(end), bore / 2);
    return everyday_case(fmt::format(
        "domain: {{origin: {0}, size: {1}, spacing: {2}}}\n"
        "boundaries: {{x_min: wall, x_max: wall, y_min: wall, y_max: wall{3}}}\n"
        "bodies: [{{name: pipe, {4}, inside: fluid}}]\nopenings:\n"
        "  - {{name: in, center: {5}, normal: {6}, radius: {7}, {8}}}\n"
        "  - {{name: out, center: {9}, normal: {10}, radius: {7}, type: pressure}}\nrun: {{until: {11}}}\n",
        list(origin), list(size), spacing, dimensions == 3 ? ", z_min: wall, z_max: wall" : "", shape,
        list({}), list(axis()), bore / 2, inlet, list(end), list(-axis()), until));
  }

 private:
  [[nodiscard]] std::string list(Vec3 vector) const {
    return dimensions == 2 ? fmt::format("[{}, {}]", vector.x, vector.y)
                           : fmt::format("[{}, {}, {}]", vector.x, vector.y, vector.z);
  }
};

/// Returns a plane channel between faces, four times as long as it is high.
inline Job plane_channel(int cells, const std::string& inlet, const std::string& outlet, double until) {
  return everyday_case(
      fmt::format("domain: {{size: [0.04, 0.01], spacing: {}}}\nrun: {{until: {}}}\n"
                  "boundaries: {{x_min: {}, x_max: {}, y_min: wall, y_max: wall}}\n",
                  bore / cells, until, inlet, outlet));
}

}  // namespace ostro
