#include "setup/motion/sweep.hpp"

#include <algorithm>
#include <numbers>

#include "geometry/box_tree.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/motion/path.hpp"
#include "setup/motion/path_figures.hpp"

namespace ostro {
namespace {

/// A body on a torsion spring is taken to turn by at most this many radians each way.
constexpr double widest_twist = 1.3;

/// The box round a free body in all the attitudes that it may take, with its pivot where it starts.
Box bounds_of_attitudes(const Body& body, const Domain& domain) {
  const FreeMotion& free = body.motion.value().free.value();
  const BodyOutline outline(body, domain);
  Box box = outline.bounds({.position = body.center});
  Vec3 axis;
  for (int about = 0; about < 3; ++about)
    axis[about] = free.rotates[about] || free.initial_spin[about] != 0 ? 1 : 0;
  if (dot(axis, axis) > 1) return grown({body.center, body.center}, outline.reach());
  constexpr int attitudes = 32;
  const int about = leading_axis(axis);
  const double most =
      free.rotates[about] && free.angular_stiffness[about] > 0 ? widest_twist : std::numbers::pi;
  for (int number = -attitudes; number <= attitudes; ++number)
    box = joined(box, outline.bounds({body.center, Rotation::by(most * number / attitudes * axis)}));
  return box;
}

}  // namespace

std::vector<TimedState> states_along_path(const Body& body, const Domain& domain,
                                          const MotionFigures& figures, double step, double until) {
  const BodyOutline outline(body, domain);
  const std::vector<double> times = telling_times(body, domain, outline);
  std::vector<TimedState> states{{0, state_on_path(body, 0)}};
  if (times.empty() || !(figures.crossing_speed > 0)) return states;
  const auto follow = [&](double from, double to) {
    constexpr double most_samples = 2e5;
    const int samples =
        int(std::clamp(std::ceil(2 * (to - from) * figures.crossing_speed / step), 1.0, most_samples));
    double gone = 0;
    for (int sample = 1; sample <= samples && to > from; ++sample) {
      const double time = std::lerp(from, to, double(sample) / samples);
      const BodyState state = state_on_path(body, time);
      gone += outline.crossing_speed(state) * (to - from) / samples;
      if (gone < step / 2 && sample < samples) continue;
      states.push_back({time, state});
      gone = 0;
    }
  };
  const double ramp = body.motion.value().ramp, end = std::min(times.back(), until);
  const bool repeats = figures.period && figures.drift == Vec3{};
  const double span = repeats ? *figures.period : 20 * longest_side(domain) / figures.crossing_speed;
  const double first_end = std::min(ramp + span, end);
  follow(0, first_end);
  // Between these two stretches only a table or a slow change of a formula brings anything new.
  const double last_start = std::max(first_end, end - span);
  for (const double time : times)
    if (time > first_end && time < last_start && !figures.is_rotor())
      states.push_back({time, state_on_path(body, time)});
  if (!figures.is_rotor() || figures.travel_speed > 0) follow(last_start, end);
  return states;
}

Box swept_bounds(const Body& body, const Domain& domain, const MotionFigures& figures) {
  Box box;
  if (body.is_free()) {
    box = bounds_of_attitudes(body, domain);
    box = {box.min + figures.range.min, box.max + figures.range.max};
  } else {
    const BodyOutline outline(body, domain);
    box = outline.bounds(state_on_path(body, 0));
    for (const TimedState& at : states_along_path(body, domain, figures, figures.length / 16))
      box = joined(box, outline.bounds(at.state));
  }
  if (domain.dimensions == 2) box.min.z = box.max.z = 0;
  return box;
}

}  // namespace ostro
