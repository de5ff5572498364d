// How long a case with moving bodies runs, if it does not say: until a goal is met, within a generous bound.
#include <fmt/format.h>

#include <algorithm>

#include "io/case/setup_picks.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/motion/motion_estimate.hpp"
#include "setup/motion/stirring.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {
namespace {

struct MotionRun {
  double longest = 0;
  std::string result;  ///< The leading body's mean that ends the run, if one does.
  bool ends_at_rest = false;
  const char* reason = "";
};

/// Returns the result that holds the spin of a body that can only turn, about one axis and without a spring.
std::optional<std::string> spin_of_free_rotor(const FreeMotion& free, int dimensions) {
  const auto [x, y, z] = free.rotates;
  if (free.translates != Bool3{} || free.angular_stiffness != Vec3{} || int(x) + int(y) + int(z) != 1)
    return std::nullopt;
  return dimensions == 2 ? "spin" : fmt::format("spin[{}]", x ? 0 : y ? 1 : 2);
}

MotionRun motion_run(const Case& flow, const Scaling& scaling) {
  const MotionFigures& leader = scaling.motion->leading();
  const Motion& motion = flow.bodies[leader.body].motion.value();
  const double time = scaling.reference_time();
  const double crossing = longest_side(flow.domain) / scaling.reference_velocity;
  const double swings = 100 * leader.natural_period.value_or(0);
  if (has_released_bodies(flow))
    return {10 * crossing + std::max(100 * time, swings), "", true,
            "it stops once the bodies rest, or one leaves"};
  if (motion.free) {
    const std::optional<std::string> spin = spin_of_free_rotor(*motion.free, flow.domain.dimensions);
    return {std::max({600 * time, 10 * crossing, swings}), spin.value_or("cd"), false,
            spin ? "it stops once the spin is known" : "it stops once the drag is known, or a body leaves"};
  }
  if (leader.period)
    return {motion.ramp + (leader.is_rotor() ? 300 : 100) * *leader.period, "power", false,
            "it stops once the mean power is known"};
  if (leader.drift != Vec3{})
    return {motion.ramp + std::max(300 * time, 2 * crossing), "cd", false,
            "it stops once the drag is known, or the body leaves"};
  const double horizon = 1000 * time;
  return {std::min(DriveTiming(flow).constant_from(horizon, 1e-3), horizon) + 10 * time, "", false,
          "ten reference times after the motion has ended"};
}

}  // namespace

void pick_motion_run(const CaseNode& root, Job& job) {
  RunSettings& run = job.run;
  if (run.length.seconds || run.length.steps || !has_moving_bodies(job.flow)) return;
  const Scaling scaling = derive_scaling(job.flow);
  const MotionRun picked = motion_run(job.flow, scaling);
  // A case that gives a goal gets no other.
  const bool has_goal = run.steady || !run.confidence.empty() || run.ends_when_mixed;
  const auto pick = [&](const std::string& key, const std::string& value, const char* reason) {
    job.flow.numerics.setup_picks.push_back({"run." + key, value, reason});
  };
  run.length.seconds = round_to_digits(picked.longest, 3);
  const bool stops_early = has_goal || picked.ends_at_rest || !picked.result.empty();
  pick("until", fmt::format("{}", *run.length.seconds),
       stops_early ? "the longest that the goal should take" : picked.reason);
  if (has_goal) return;
  if (picked.ends_at_rest) {
    run.steady = 1e-3;
    pick("steady", fmt::format("{}", *run.steady), picked.reason);
  } else if (!picked.result.empty()) {
    const MotionFigures& leader = scaling.motion->leading();
    const std::string quantity = "bodies." + job.flow.bodies[leader.body].name + "." + picked.result;
    const int percent = leader.is_turbulent() ? 2 : 1;
    run.confidence.push_back({quantity, percent / 100.0, true, root["run"].where});
    pick("confidence",
         fmt::format("{{{}: {}%}}", write_value({.kind = CaseNode::Kind::scalar, .text = quantity}), percent),
         picked.reason);
  }
}

}  // namespace ostro
