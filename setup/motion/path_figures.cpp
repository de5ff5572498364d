#include "setup/motion/path_figures.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/box_tree.hpp"
#include "geometry/placement.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "setup/estimate/ports.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/motion/path.hpp"

namespace ostro {
namespace {

bool is_outside_domain(const Box& bounds, const Domain& domain) {
  const Box whole = bounds_of(Voxels{}, domain);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (!domain.periodic[axis] && (bounds.min[axis] > whole.max[axis] || bounds.max[axis] < whole.min[axis]))
      return true;
  }
  return false;
}

std::vector<double> times_within_tables(const Motion& motion) {
  constexpr std::size_t most_rows = 4096;
  std::vector<double> times;
  for (const auto* courses : {&motion.displacement, &motion.angle}) {
    for (const Course& course : *courses) {
      const auto& rows = course.table;
      for (std::size_t row = 1; row < rows.size(); row += 1 + rows.size() / most_rows)
        times.insert(times.end(), {(rows[row - 1].first + rows[row].first) / 2, rows[row].first});
    }
  }
  return times;
}

/// Takes each component of the velocity and the spin as a port's value, whose pulse is known how to measure.
void take_swings(const Body& body, const Domain& domain, double reach, MotionFigures& figures) {
  Body unramped = body;
  Motion& motion = unramped.motion.value();
  motion.ramp = 0;
  for (int number = 0; number < 6; ++number) {
    const int axis = number % 3;
    const bool turns = number >= 3;
    const Course& course = (turns ? motion.angle : motion.displacement).at(axis);
    if (course.table.empty() && !course.formula.uses_time()) continue;
    const auto speed = [&](double time) {
      const BodyState state = state_on_path(unramped, time);
      return turns ? reach * state.spin[axis] : state.velocity[axis];
    };
    const TimeCourse pulse = time_course_of(domain, {.varies = true, .plain_value = speed});
    // A faint tremor must not set the time step.
    if (pulse.steepest < 0.02 * pulse.frequency * figures.surface_speed) continue;
    figures.frequency = std::max(figures.frequency, pulse.frequency);
    figures.acceleration = std::max(figures.acceleration, pulse.steepest);
  }
}

/// A body keeps its way if it ends as far from its start as it ever gets, and each cycle takes it farther.
Vec3 drift_of(const Body& body, std::span<const double> times, std::optional<double> period) {
  const Vec3 start = state_on_path(body, 0).position,
             way = state_on_path(body, times.back()).position - start;
  double farthest = 0, fastest = 0;
  for (const double time : times) {
    const BodyState state = state_on_path(body, time);
    farthest = std::max(farthest, norm(state.position - start));
    fastest = std::max(fastest, dot(state.velocity, way));
  }
  if (!(norm(way) > 0)) return {};
  Vec3 drift = norm(way) > 0.9 * farthest ? fastest / dot(way, way) * way : Vec3{};
  if (period && times.back() > *period) {
    const Vec3 gain = way + start - state_on_path(body, times.back() - *period).position;
    drift = norm(gain) > 0.02 * fastest / norm(way) * *period ? gain / *period : Vec3{};
  } else if (const Vec3 steady = body.motion.value().velocity; steady != Vec3{}) {
    drift = steady;
  }
  const double size = norm(drift);
  for (int axis = 0; axis < 3; ++axis)
    drift[axis] = std::abs(drift[axis]) < 1e-3 * size ? 0 : round_to_digits(drift[axis], 6);
  return drift;
}

}  // namespace

std::vector<double> telling_times(const Body& body, const Domain& domain, const BodyOutline& outline) {
  std::vector<double> times = times_within_tables(body.motion.value());
  const double tables_end = times.empty() ? 0 : std::ranges::max(times);
  // A speed that grows for ever is followed as far as that of an inlet is.
  double end = unbounded;
  const double peak_time = time_of_peak(domain, [&](double time) {
    if (time > end) return 0.0;
    const BodyState state = state_on_path(body, time);
    if (is_outside_domain(outline.bounds(state), domain)) end = time;
    return outline.surface_speed(state);
  });
  const double speed = outline.surface_speed(state_on_path(body, peak_time));
  const double crossings = speed > 0 ? 20 * longest_side(domain) / speed : 0;
  const double ramp = body.motion.value().ramp;
  end = std::min(end, std::max({peak_time, tables_end, ramp + crossings}));
  double last = 0;
  scan_times([&](double time) {
    if (time > end) return false;
    state_on_path(body, time);  // This throws where a formula ends.
    times.push_back(last = time);
    return true;
  });
  std::erase_if(times, [&](double time) { return time < 0 || time > std::min(end, 1.02 * last); });
  std::ranges::sort(times);
  return times;
}

MotionFigures path_figures(const Body& body, const Domain& domain) {
  const BodyOutline outline(body, domain);
  MotionFigures figures{.spin = lasting_spin(body), .period = DriveTiming(body).period()};
  std::vector<double> times = telling_times(body, domain, outline);
  if (times.empty()) return figures;
  figures.drift = drift_of(body, times, figures.period);
  // The last cycle is sampled evenly, so that a peak is right to four digits.
  constexpr int cycle_samples = 720;
  const double last = times.back(), cycle = std::min(figures.period.value_or(0), last);
  for (int sample = 1; cycle > 0 && sample <= cycle_samples; ++sample)
    times.push_back(last - cycle * sample / cycle_samples);

  const double first_speed = outline.crossing_speed(state_on_path(body, 0));
  for (const double time : times) {
    const BodyState state = state_on_path(body, std::max(time, 0.0));
    if (const double speed = norm(state.velocity); speed > figures.travel_speed) {
      figures.travel_speed = speed;
      figures.axis = leading_axis(state.velocity);
    }
    const double crossing = outline.crossing_speed(state);
    figures.surface_speed = std::max(figures.surface_speed, outline.surface_speed(state));
    figures.crossing_speed = std::max(figures.crossing_speed, crossing);
  }
  for (const double time : times) {
    const double gain = outline.crossing_speed(state_on_path(body, std::max(time, 0.0))) - first_speed;
    if (time > 0 && gain > 0.25 * figures.crossing_speed)
      figures.acceleration = std::max(figures.acceleration, gain / time);
  }
  // A start that is over before the body has gone its own length is as good as impulsive.
  figures.acceleration =
      std::min(figures.acceleration, std::pow(figures.crossing_speed, 2) / (2 * outline.reach()));
  take_swings(body, domain, outline.reach(), figures);
  if (figures.is_rotor() && figures.travel_speed == 0) {
    // The outline of a mesh may miss the very tip.
    const double tip_speed = norm(figures.spin) * swept_diameter(body, domain, figures.spin) / 2;
    figures.surface_speed = std::max(figures.surface_speed, tip_speed);
  }
  return figures;
}

}  // namespace ostro
