#include "setup/motion/step_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "setup/boundary_view.hpp"

namespace ostro {
namespace {

/// The phase that a swing may gain while sound crosses a passage that the body fills, and while it crosses
/// the body. The forces' error is about half of the square of the first.
constexpr double phase_across_passage = 0.125, phase_across_body = 0.125;
/// A closed box resonates at twice this phase, however small the body is.
constexpr double phase_across_closed_box = std::numbers::pi / 2;

}  // namespace

StepLimit step_for_motion(const Case& flow, const FlowEstimate& estimate) {
  StepLimit limit{HUGE_VAL, ""};
  if (!estimate.motion) return limit;
  const double spacing = flow.domain.spacing;
  const bool is_closed = !any_boundary(flow, &BoundaryKind::is_open);
  for (const MotionFigures& figures : estimate.motion->bodies) {
    const std::string& name = flow.bodies[figures.body].name;
    const bool is_turbulent = figures.is_turbulent() || estimate.motion->stirs_turbulence;
    const auto heed_speed = [&](double speed, double most, const char* part) {
      if (!(most * spacing < 0.999 * speed * limit.time_step)) return;
      limit = {most * spacing / speed,
               fmt::format("{}'{}' crosses {:g} cells a step, since the error of its forces grows with the "
                           "square of that",
                           part, name, most)};
    };
    heed_speed(figures.travel_speed, is_turbulent ? turbulent_travel_speed : laminar_travel_speed, "");
    heed_speed(figures.crossing_speed, is_turbulent ? turbulent_crossing_speed : laminar_crossing_speed,
               "the fastest part of ");

    const auto heed_sound = [&](double path, double phase) {
      if (!(phase * spacing < std::numbers::sqrt3 * figures.frequency * path * limit.time_step)) return;
      limit = {phase * spacing / (std::numbers::sqrt3 * figures.frequency * path),
               fmt::format("sound must cross {:g} m far sooner than '{}' swings, in {:.2g} s", path, name,
                           2 * std::numbers::pi / figures.frequency)};
    };
    if (figures.frequency == 0) continue;
    heed_sound(figures.length, phase_across_body);
    if (is_closed) heed_sound(estimate.sound_path, phase_across_closed_box);
    if (figures.blockage > 0 && !has_free_stream(flow))
      heed_sound(estimate.sound_path, phase_across_passage / figures.blockage);
  }
  return limit;
}

}  // namespace ostro
