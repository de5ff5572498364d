#include "setup/advice/motion_advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/body_checks.hpp"
#include "geometry/moving/shape_moments.hpp"
#include "geometry/placement.hpp"
#include "setup/advice/grid_remedy.hpp"
#include "setup/boundary_layers.hpp"
#include "setup/levels/free_levels.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/motion/step_limits.hpp"

namespace ostro {
namespace {

constexpr double least_cells_across_moving_body = 10;
/// At these lattice speeds the drag of a laminar body errs by 1 %, and that of a turbulent one by 6 %.
constexpr double highest_laminar_crossing = 0.05, highest_turbulent_crossing = 0.12;
/// The depth of the markers is known up to this relaxation time.
constexpr double highest_tau_at_moving_body = 1.2;

class MotionAdviser {
 public:
  MotionAdviser(const Case& flow, const Scaling& scaling, const MotionFigures& figures)
      : flow_(flow),
        scaling_(scaling),
        figures_(figures),
        body_(flow.bodies[figures.body]),
        resolution_(resolution_of(flow, scaling, figures)) {}

  [[nodiscard]] std::string on_size() const {
    if (resolution_.cells >= 0.999 * least_cells_across_moving_body) return {};
    return fmt::format(
        "{}: '{}' moves and is only {:.2g} cells across, so its forces may be off by 5 % or more; {}",
        grid_key(flow_), body_.name, resolution_.cells,
        grid_remedy(flow_, least_cells_across_moving_body / resolution_.cells, figures_.body));
  }

  [[nodiscard]] std::string on_thickness() const {
    // A sheet has no thickness to miss, and a small body has had its warning.
    const bool is_due = resolution_.thickness > 0 && resolution_.thickness < 0.75 * thinnest_moving_cells &&
                        !body_.fluid_inside && on_size().empty();
    if (!is_due) return {};
    return fmt::format(
        "{}: '{}' is on average {:.2g} cells thick. It still blocks the flow, but acts as if it were {:g} "
        "cells thick, which is {:.2g} m; if its thickness matters, {}",
        grid_key(flow_), body_.name, resolution_.thickness, thinnest_moving_cells,
        thinnest_moving_cells * resolution_.spacing,
        grid_remedy(flow_, 1 / resolution_.thickness, figures_.body));
  }

  [[nodiscard]] std::string on_speed() const {
    const bool is_turbulent = figures_.is_turbulent() || scaling_.motion->stirs_turbulence;
    const double speed = resolution_.lattice_speed;
    if (speed <= 1.001 * (is_turbulent ? highest_turbulent_crossing : highest_laminar_crossing)) return {};
    return fmt::format("{}: '{}' crosses {:.2g} cells a step, which raises its drag by about {:.2g} %; {}",
                       key_of_time_step(flow_), body_.name, speed, 100 * crossing_drag_error * speed * speed,
                       time_step_remedy(flow_, scaling_, step_for_motion(flow_, scaling_).time_step));
  }

  [[nodiscard]] std::string on_tau() const {
    const double tau =
        0.5 + (scaling_.tau - 0.5) * flow_.domain.spacing / spacings_at_body(flow_, figures_.body).finest;
    if (tau <= highest_tau_at_moving_body) return {};
    return fmt::format("{}: tau is {:.3g} at '{}', and above {:g} the fluid slips along a moving body; {}",
                       key_of_time_step(flow_), tau, body_.name, highest_tau_at_moving_body,
                       time_step_remedy(flow_, scaling_, scaling_.units.time_step * 0.5 / (tau - 0.5)));
  }

  [[nodiscard]] std::string on_sealed_piston() const {
    if (figures_.blockage < 1 || body_.fluid_inside || body_.is_free() ||
        flow_.domain.periodic[figures_.axis] || any_boundary(flow_, &BoundaryKind::is_port))
      return {};
    return fmt::format(
        "{}.motion: '{}' fills its passage, and the fluid that it pushes has no way out; make the faces "
        "before and behind it {{type: pressure, pressure: 0}}",
        key_of_wall(flow_, figures_.body), body_.name);
  }

  [[nodiscard]] std::string on_level() const {
    if (!body_.is_free() || flow_.refine.empty()) return {};
    const Box whole = bounds_of(Voxels{}, flow_.domain), bounds = bounds_of(body_.shape, flow_.domain);
    for (int face = 0; face < 2 * flow_.domain.dimensions; ++face) {
      const int axis = face / 2;
      const double farthest = face % 2 == 0
                                  ? std::max(figures_.range.min[axis], whole.min[axis] - bounds.min[axis])
                                  : std::min(figures_.range.max[axis], whole.max[axis] - bounds.max[axis]);
      // The range is generous, so only most of it is asked for.
      for (const double share : {0.2, 0.4, 0.6, 0.8}) {
        Vec3 shift;
        shift[axis] = share * farthest;
        if (shift[axis] * inward_normal(face)[axis] >= 0) break;
        const std::optional<Vec3> point = point_off_level(flow_, figures_.body, shift);
        if (!point) continue;
        return fmt::format(
            "refine: '{0}' is free, and is likely to leave its level near {1} m, which ends the run; add "
            "{{around: {0}, spacing: {2:.9g}}} to refine",
            body_.name, describe_point(*point, flow_.domain.dimensions),
            std::min(resolution_.spacing, spacing_at(flow_, *point)));
      }
    }
    return {};
  }

 private:
  const Case& flow_;
  const Scaling& scaling_;
  const MotionFigures& figures_;
  const Body& body_;
  MotionResolution resolution_;
};

}  // namespace

MotionResolution resolution_of(const Case& flow, const Scaling& scaling, const MotionFigures& figures) {
  const double spacing = spacing_at_body(flow, figures.body);
  const ShapeMoments moments = shape_moments(flow.bodies[figures.body], flow.domain);
  return {spacing, figures.length / spacing,
          moments.area > 0 ? 2 * moments.volume / moments.area / spacing : 0,
          figures.crossing_speed / scaling.units.velocity()};
}

std::vector<std::string> advise_on_motion(const Case& flow, const Scaling& scaling) {
  if (!scaling.motion) return {};
  std::vector<MotionAdviser> advisers;
  advisers.reserve(scaling.motion->bodies.size());
  for (const MotionFigures& figures : scaling.motion->bodies) advisers.emplace_back(flow, scaling, figures);
  std::vector<std::string> warnings;
  for (const auto advise :
       {&MotionAdviser::on_size, &MotionAdviser::on_thickness, &MotionAdviser::on_speed,
        &MotionAdviser::on_tau, &MotionAdviser::on_sealed_piston, &MotionAdviser::on_level}) {
    for (const MotionAdviser& adviser : advisers) {
      std::string warning = (adviser.*advise)();
      if (warning.empty()) continue;
      warnings.push_back(std::move(warning));
      break;
    }
  }
  return warnings;
}

}  // namespace ostro
