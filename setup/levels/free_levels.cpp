#include "setup/levels/free_levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/body_checks.hpp"
#include "geometry/moving/shape_moments.hpp"
#include "setup/levels/level_plan.hpp"
#include "setup/levels/spacings.hpp"

namespace ostro {

std::optional<Vec3> point_off_level(const Case& flow, std::size_t body, Vec3 shift) {
  const Domain& domain = flow.domain;
  const LevelPlans plans = plan_levels(flow);
  const Vec3 middle = shape_moments(flow.bodies[body], domain).centroid;
  const auto own =
      std::ranges::find_if(*plans, [&](const LevelPlan& plan) { return is_active_at(flow, plan, middle); });
  for (const Vec3 sample : sample_surface(flow.bodies[body].shape, domain)) {
    for (int face = 0; face < 2 * domain.dimensions; ++face) {
      Vec3 point = sample + shift + free_body_spare_cells * own->domain.spacing * inward_normal(face);
      for (int axis = 0; axis < domain.dimensions; ++axis) {
        const double length = domain.cells[axis] * domain.spacing;
        if (domain.periodic[axis])
          point[axis] -= length * std::floor((point[axis] - domain.origin[axis]) / length);
      }
      if (!is_active_at(flow, *own, point)) return point;
    }
  }
  return std::nullopt;
}

void check_free_bodies_on_levels(const Case& flow) {
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    const Body& body = flow.bodies[number];
    const std::optional<Vec3> point = body.is_free() ? point_off_level(flow, number) : std::nullopt;
    if (!point) continue;
    const double finest = std::min(spacings_at_body(flow, number).finest, spacing_at(flow, *point));
    throw Error(
        ExitCode::bad_input,
        fmt::format("body '{0}' is free, so it must start within one level, with {1} cells to spare, but the "
                    "cells change their size near {2} m; add {{around: {0}, spacing: {3:.9g}}} to refine, or "
                    "move the finer cells away from it",
                    body.name, free_body_spare_cells, describe_point(*point, flow.domain.dimensions), finest),
        body.motion.value().where);
  }
}

}  // namespace ostro
