#include "solver/motion/level_shapes.hpp"

#include "geometry/grid_shape.hpp"
#include "geometry/moving/blade_sheets.hpp"
#include "geometry/moving/shape_moments.hpp"
#include "setup/capabilities.hpp"
#include "solver/motion/free/rigid_body.hpp"
#include "solver/motion/marker_depth.hpp"

namespace ostro {
namespace {

double magic_on(const Level& level) {
  const Traits traits = collision_traits(level.flow().numerics.collision);
  const double even = level.scaling().tau - 0.5;
  return traits.has_equal_rates ? even * even : traits.has_odd_rate ? level.scaling().magic : even / 2;
}

/// A shell of radius a whose force is smoothed has the Stokes drag of a sphere of radius a^2 / (a - depth).
/// That is more than a + depth by the depth's square times the mean curvature, as it is for a cylinder too.
double mean_curvature(const Body& body, int dimensions) {
  const double side = body.fluid_inside ? -1 : 1;
  if (const auto* sphere = std::get_if<Sphere>(&body.shape))
    return side * (dimensions - 1) / (2 * sphere->radius);
  if (const auto* cylinder = std::get_if<Cylinder>(&body.shape)) return side / (2 * cylinder->radius);
  return 0;
}

}  // namespace

std::vector<LevelShape> shapes_on_level(const Case& whole, const Level& level) {
  const double viscosity = (level.scaling().tau - 0.5) / 3, spacing = level.domain().spacing;
  const double thin = marker_depth(viscosity, magic_on(level), false),
               thick = marker_depth(viscosity, magic_on(level), true),
               firm = marker_depth(viscosity, magic_on(level), true, true);
  // Where the viscous layer is far thinner than a cell, a blade's load follows from its outline and its sharp
  // edges. Two sheets of markers would round those off, and their depth would make the outline smaller.
  const double unresolved = std::clamp(std::log10(1e-3 / viscosity), 0.0, 1.0);
  std::vector<LevelShape> shapes;
  for (int number = 0; number < std::ssize(whole.bodies); ++number) {
    const Body& body = whole.bodies[number];
    if (!body.moves()) continue;
    if (body.is_free() && !is_active_at(whole, level.plan(), shape_moments(body, whole.domain).centroid))
      continue;
    LevelShape& shape = shapes.emplace_back(LevelShape{number, distance_field(body, whole.domain, spacing)});
    shape.is_light = is_light_body(whole, level, body);
    // The core hardly acts in a plate under two cells thick, and fully in one of six.
    const auto depth_at = [&](double thickness) {
      const double flat =
          std::lerp(thin, shape.is_light ? firm : thick, std::clamp((thickness - 2) / 4, 0.0, 1.0));
      return flat +
             flat * flat * std::clamp(spacing * mean_curvature(body, whole.domain.dimensions), -0.5, 0.5);
    };
    shape.markers = surface_points(body, whole.domain, spacing, shape.distance, depth_at);
    if (unresolved == 0 || body.fluid_inside) continue;
    const std::vector<SurfacePoint> outer =
        surface_points(body, whole.domain, spacing, shape.distance, [](double) { return 0.01; });
    if (outer.size() == shape.markers.size())
      draw_blades_to_sheets(shape.markers, outer, shape.distance.table(), whole.domain.dimensions,
                            float(unresolved));
  }
  return shapes;
}

BodyState to_lattice(const Level& level, const BodyState& state) {
  const Units& units = level.units();
  return {to_grid(level.domain(), state.position), state.rotation, state.velocity / units.velocity(),
          units.time_step * state.spin, state.angle};
}

BodyState from_lattice(const Level& level, const BodyState& state) {
  const Units& units = level.units();
  return {to_metres(level.domain(), state.position), state.rotation, units.velocity() * state.velocity,
          state.spin / units.time_step, state.angle};
}

}  // namespace ostro
