#include "setup/estimate/drive_timing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "setup/estimate/ports.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/scalar_inputs.hpp"
#include "setup/motion/path.hpp"

namespace ostro {
namespace {

using TimeFunction = std::function<double(double)>;

/// A pulse repeats if it differs from the next by less than this share of its swing.
constexpr double repeat_tolerance = 0.01;
constexpr int most_periods_in_common = 16;

/// These places in a box lie on no plane of symmetry.
constexpr std::array uneven_shares{Vec3{0.43, 0.41, 0.47}, Vec3{0.11, 0.83, 0.23}, Vec3{0.79, 0.17, 0.87}};

/// The `number`th of an even spread over 0 to 1 that falls in step with no period.
double golden_fraction(int number) { return std::fmod(number * std::numbers::phi, 1.0); }

/// The times at which the signal rises through `level`, to the last bit.
std::vector<double> rising_times(const TimeFunction& signal, const std::vector<double>& values, double from,
                                 double spacing, double level) {
  std::vector<double> times;
  for (std::size_t sample = 1; sample < values.size(); ++sample) {
    if (!(values[sample - 1] < level && values[sample] >= level)) continue;
    double early = from + double(sample - 1) * spacing, late = early + spacing;
    for (int halving = 0; halving < 48; ++halving) {
      const double middle = (early + late) / 2;
      (signal(middle) < level ? early : late) = middle;
    }
    times.push_back(late);
  }
  return times;
}

/// A period spans one rise through a level, or several if the pulse has more than one crest.
std::optional<double> period_between(const TimeFunction& signal, double from, double to) {
  constexpr int samples = 8192, probes = 256;
  const double spacing = (to - from) / samples;
  std::vector<double> values(samples + 1);
  for (int sample = 0; sample <= samples; ++sample) values[sample] = signal(from + sample * spacing);
  if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return std::nullopt;
  const auto [low, high] = std::ranges::minmax(values);
  const std::vector<double> rises = rising_times(signal, values, from, spacing, low + 0.618 * (high - low));
  for (std::size_t crests = 1; crests < rises.size() && crests <= most_periods_in_common; ++crests) {
    const std::size_t periods = (rises.size() - 1) / crests;
    const double period = (rises[periods * crests] - rises.front()) / double(periods);
    int misses = 0;
    for (int probe = 1; probe <= probes; ++probe) {
      const double time = std::lerp(from, to - period, golden_fraction(probe));
      if (!(std::abs(signal(time + period) - signal(time)) <= repeat_tolerance * (high - low))) ++misses;
    }
    if (misses <= 1 && 1.9 * period <= to - from) return period;  // One probe may fall on a jump.
  }
  return std::nullopt;
}

/// The first turns of a formula give its time scale. Its period is sought well after them, where a soft start
/// is over, and else from them on.
std::optional<double> period_of_formula(const TimeFunction& signal) {
  double low = HUGE_VAL, high = -HUGE_VAL;
  scan_times([&](double time) {
    const double value = signal(time);
    low = std::fmin(low, value);
    high = std::fmax(high, value);
    return true;
  });
  const std::vector<double> turns = turning_times(signal, repeat_tolerance * (high - low));
  if (turns.size() < 4) return std::nullopt;
  const double scale = (turns.back() - turns.front()) / 3;
  const double late = turns.back() + 256 * scale;
  if (const auto period = period_between(signal, late, late + 128 * scale)) return period;
  return period_between(signal, turns.front(), turns.front() + 6 * scale);
}

std::optional<double> common_period(double first, double second) {
  const auto [shorter, longer] = std::minmax(first, second);
  for (int count = 1; count <= most_periods_in_common; ++count) {
    const double ratio = count * longer / shorter;
    if (std::abs(ratio - std::round(ratio)) < 1e-3) return count * longer;
  }
  return std::nullopt;
}

}  // namespace

bool is_driven(const Case& flow) {
  const auto is_blowing = [](const BoundaryView& inlet) {
    return !std::ranges::all_of(inlet.value, &Expression::is_zero);
  };
  const bool is_heated = flow.heat && flow.heat->is_buoyant() && !scalar_drives(flow, 0).empty();
  return flow.bulk_velocity || is_heated || std::ranges::any_of(flow.faces, &Face::moves) ||
         std::ranges::any_of(flow.bodies, &Body::slides) || has_moving_bodies(flow) ||
         std::ranges::any_of(boundaries_with(flow, &BoundaryKind::is_inlet), is_blowing) ||
         strongest_push(flow, hydrostatics_of(flow)).acceleration > 0;
}

Vec3 lasting_spin(const Body& body) {
  if (!body.motion || body.is_free()) return {};
  const Motion& motion = *body.motion;
  const auto is_formula = [](const Course& course) { return course.formula.uses_time(); };
  if (motion.spin != Vec3{} || std::ranges::none_of(motion.angle, is_formula)) return motion.spin;
  try {
    const double late = 1e3 + 100 * motion.ramp;
    Vec3 spin = state_on_path(body, late).spin;
    for (const double factor : {std::numbers::sqrt2, std::numbers::phi, std::numbers::e})
      if (!(norm(state_on_path(body, factor * late).spin - spin) < 1e-4 * norm(spin))) return {};
    for (int axis = 0; axis < 3; ++axis) spin[axis] = round_to_digits(spin[axis], 7);
    return spin;
  } catch (const Error&) {  // A formula need have no value so late.
    return {};
  }
}

DriveTiming::DriveTiming(const Body& body) {
  add_motion(body);
  find_period();
}

DriveTiming::DriveTiming(const Case& flow, std::optional<std::size_t> scalar) {
  const Vec3 size = flow.domain.spacing * to_real(flow.domain.cells);
  std::vector<Vec3> inside;
  inside.reserve(uneven_shares.size());
  for (const Vec3 share : uneven_shares)
    inside.push_back(flow.domain.origin + Vec3{share.x * size.x, share.y * size.y,
                                               flow.domain.dimensions == 3 ? share.z * size.z : 0});
  const auto add_boundary = [&](const auto& boundary, const std::vector<Vec3>& points) {
    for (const Expression& component : boundary.velocity) add(component, points);
    add(boundary.pressure, points);
    add(boundary.waveform);
  };
  for (const Expression& component : flow.acceleration) add(component, inside);
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    std::vector<Vec3> on_face = inside;
    for (Vec3& point : on_face) point[face / 2] = flow.domain.origin[face / 2] + (face % 2) * size[face / 2];
    add_boundary(flow.faces[face], on_face);
  }
  for (const Opening& opening : flow.openings) {
    add_boundary(opening, {opening.center});
    add(opening.flow_rate, {opening.center});
  }
  if (scalar) add_scalar(flow, *scalar);
  if (flow.heat && flow.heat->is_buoyant() && scalar != 0U) add_scalar(flow, 0);
  for (const Body& body : flow.bodies) add_motion(body);
  find_period();
}

void DriveTiming::find_period() {
  for (const Signal& signal : signals_) {
    const std::optional<double> own =
        signal.period         ? signal.period
        : signal.rows.empty() ? period_of_formula(signal.value)
                              : period_between(signal.value, signal.rows.front(), signal.rows.back());
    if (!own) continue;
    period_ = period_ ? common_period(*period_, *own) : own;
    if (!period_) return;
  }
}

void DriveTiming::add(const Expression& value, const std::vector<Vec3>& points) {
  if (!value.uses_time()) return;
  for (const Vec3 point : points) {
    signals_.push_back({[value, point](double time) {
      try {
        return value(point, time);
      } catch (const Error&) {
        return std::nan("");
      }
    }});
    if (!value.uses_position()) return;
  }
}

// A formula counts by its rate, so that a steady tow is a constant drive, and a surging one has a period.
void DriveTiming::add_motion(const Body& body) {
  has_motion_ = has_motion_ || body.moves();
  if (!body.motion || body.is_free()) return;
  const Motion& motion = *body.motion;
  ramp_ = std::max(ramp_, motion.ramp);
  if (const double rate = norm(lasting_spin(body)); rate > 0) {
    signals_.push_back({.value = [rate](double time) { return std::sin(rate * time); },
                        .period = 2 * std::numbers::pi / rate});
  }
  for (const bool turns : {false, true}) {
    for (int axis = 0; axis < 3; ++axis) {
      const Course& course = (turns ? motion.angle : motion.displacement).at(axis);
      add(Waveform{.table = course.table, .repeat = course.repeat});
      if (!course.formula.uses_time()) continue;
      Body alone{.motion = Motion{}};
      alone.motion->displacement[0] = course;
      alone.motion->angle[2] = course;
      // The errors of a difference must not pass for a pulse.
      const double steady = lasting_spin(alone).z;
      alone.motion->angle[2] = {};
      signals_.push_back({[alone, steady](double time) {
        try {
          const double rate = state_on_path(alone, time).velocity.x;
          return std::abs(rate - steady) < 1e-3 * std::abs(steady) ? steady : rate;
        } catch (const Error&) {
          return std::nan("");
        }
      }});
    }
  }
}

void DriveTiming::add_scalar(const Case& flow, std::size_t scalar) {
  if (const std::size_t first = flow.heat ? 1 : 0; scalar >= first)
    ramp_ = std::max(ramp_, flow.species[scalar - first].release);
  for (const auto& [value, box] : scalar_drives(flow, scalar)) {
    if (!value->uses_time()) continue;
    // A heater may be zero at all the places that are sampled.
    if (const std::optional<Expression::Factors> factors = value->factors()) {
      add(factors->time, {Vec3{}});
      continue;
    }
    std::vector<Vec3> points(uneven_shares.begin(), uneven_shares.end());
    for (Vec3& point : points)
      for (int axis = 0; axis < 3; ++axis) point[axis] = std::lerp(box.min[axis], box.max[axis], point[axis]);
    add(*value, points);
  }
}

void DriveTiming::add(Waveform waveform) {
  ramp_ = std::max(ramp_, std::exchange(waveform.ramp, 0));
  add(std::exchange(waveform.scale, 1), {Vec3{}});
  const auto differs = [&](const auto& row) { return row.second != waveform.table.front().second; };
  if (std::ranges::none_of(waveform.table, differs)) return;
  Signal& signal = signals_.emplace_back(Signal{waveform});
  if (waveform.repeat) signal.period = waveform.table.back().first - waveform.table.front().first;
  for (const auto& row : waveform.table) signal.rows.push_back(row.first);
}

double DriveTiming::agrees_from(double end, double tolerance, const TimeFunction& later) const {
  double from = ramp_;
  for (const Signal& signal : signals_) {
    constexpr int even_samples = 16384;
    std::vector<double> times = signal.rows;
    for (int sample = 0; sample < even_samples; ++sample) times.push_back(end * golden_fraction(sample));
    for (double time = end; time > 1e-6 * end; time /= 1.02) times.push_back(time);
    std::erase_if(times, [&](double time) { return time < 0 || time > end; });
    std::ranges::sort(times);

    std::vector<double> values;
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (const double time : times) {
      low = std::fmin(low, values.emplace_back(signal.value(time)));
      high = std::fmax(high, values.back());
    }
    // A pressure may swing little about a high level, and a drive may end near zero.
    const double swing = high - low;
    if (!(swing > 0)) continue;
    const double scale =
        tolerance < repeat_tolerance ? std::clamp(std::abs(values.back()), 1e-3 * swing, swing) : swing;
    std::size_t first = times.size();
    while (first > 0 &&
           !(std::abs(values[first - 1] - signal.value(later(times[first - 1]))) > tolerance * scale))
      --first;
    if (first > 0) from = std::max(from, times[std::min(first, times.size() - 1)]);
  }
  return from;
}

double DriveTiming::constant_from(double end, double tolerance) const {
  return agrees_from(end, std::min(tolerance, repeat_tolerance / 2), [&](double /*time*/) { return end; });
}

double DriveTiming::repeats_from(double end) const {
  const double period = period_.value_or(end);
  return agrees_from(end, 2 * repeat_tolerance,
                     [&](double time) { return time + period * std::floor((end - time) / period); });
}

}  // namespace ostro
