#include "run/motion/body_series.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "statistics/cycles.hpp"

namespace ostro {
namespace {

/// These are the channels of the velocity and the spin.
constexpr std::array rate_channels{BodySeries::velocity, BodySeries::velocity + 1, BodySeries::velocity + 2,
                                   BodySeries::spin,     BodySeries::spin + 1,     BodySeries::spin + 2};
/// The channel of a rate less that of its integral.
constexpr int rate_offset = BodySeries::velocity - BodySeries::position;

}  // namespace

BodySeries::BodySeries(const Body& body, const Scaling& scaling, std::size_t bins)
    : series_(body.moves() ? spin + 3 : power + 1, bins, HUGE_VAL),
      is_free_(body.is_free()),
      radius_(scaling.reference_length / 2),
      reference_velocity_(scaling.reference_velocity),
      time_step_(scaling.units.time_step) {}

void BodySeries::add(const BodyLoad& load, const BodyState& state) {
  series_.add(std::array{load.torque.x, load.torque.y, load.torque.z, load.power, state.position.x,
                         state.position.y, state.position.z, state.velocity.x, state.velocity.y,
                         state.velocity.z, state.angle.x, state.angle.y, state.angle.z, state.spin.x,
                         state.spin.y, state.spin.z});
}

double BodySeries::peak_speed(double from) const {
  double peak = 0;
  for (const int channel : rate_channels) {
    const BinnedSeries::Tally range = series_.tally(channel, from, series_.end());
    peak = std::max({peak, arm_of(channel) * range.max, -arm_of(channel) * range.min});
  }
  return peak;
}

int BodySeries::liveliest_channel(double from) const {
  return std::ranges::max(rate_channels, {}, [&](int channel) {
    return arm_of(channel) * swing(series_, channel, from, series_.end());
  });
}

double BodySeries::period_of(int channel, double from) const {
  const double end = series_.end(), amplitude = swing(series_, channel, from, end) / 2;
  // A fainter swing may come from the cells that the body crosses.
  if (!(arm_of(channel) * amplitude > std::max(0.01 * peak_speed(from), 1e-4 * reference_velocity_)))
    return 0;
  const std::vector<double> rises =
      rises_of(series_, channel, from, series_.mean(channel, from, end), amplitude / 8);
  return rises.size() < 2 ? 0 : fitted_period(rises);
}

std::optional<Rhythm> BodySeries::own_rhythm(double from) const {
  const double end = series_.end();
  if (from >= end) return std::nullopt;
  const auto mean_spin = [&](int axis) { return series_.mean(spin + axis, from, end); };
  const double rate = norm({mean_spin(0), mean_spin(1), mean_spin(2)});
  // A body that keeps turning goes by whole turns, and not by the blades that pass.
  if (const double turn = 2 * std::numbers::pi / (rate * time_step_);
      turn <= end - from && rate * radius_ > peak_speed(from) / 4)
    return Rhythm{turn};
  const double period = period_of(liveliest_channel(from), from);
  return period > 0 ? std::optional(Rhythm{period}) : std::nullopt;
}

double BodySeries::end_of_transient(const std::optional<Rhythm>& rhythm) const {
  const double end = series_.end(), middle = (series_.begin() + end) / 2;
  const auto size_of = [&](int channel) { return std::abs(series_.mean(channel, middle, end)); };
  const std::array channels{is_free_ ? liveliest_channel(series_.begin())
                            : series_.channels() > position
                                ? power
                                : std::ranges::max({torque, torque + 1, torque + 2}, {}, size_of)};
  if (const std::optional<double> start = rhythm ? settled_period(series_, *rhythm, channels) : std::nullopt)
    return *start;
  return settled_edge(series_, equal_parts(series_.begin(), end, 64), channels);
}

bool BodySeries::has_come_to_rest(double limit, double window, Bool3 periodic) const {
  const double end = series_.end(), from = end - window, slowest = limit * peak_speed(0);
  if (from <= 0) return false;
  return std::ranges::all_of(rate_channels, [&](int channel) {
    if (channel < spin && !periodic[channel - velocity])
      return swing(series_, channel - rate_offset, from, end) <= slowest * window * time_step_;
    // Means leave out the noise from crossing cells, which the swing is allowed.
    const double middle = end - window / 2;
    const double change = series_.mean(channel, middle, end) - series_.mean(channel, from, middle);
    return arm_of(channel) * std::max(2 * std::abs(change), swing(series_, channel, from, end) / 20) <=
           slowest;
  });
}

SignalStatistics BodySeries::statistics(int channel, const LoadStatistics& loads) const {
  return summarize_like(series_, channel, loads);
}

MotionStatistics BodySeries::motion(const LoadStatistics& loads) const {
  if (series_.end() == 0) return {};
  const double period = loads.rhythm ? loads.rhythm->period : 0;
  // A mean of one or two periods shows too few rises, so the period before it is read too.
  const double earlier = std::max(loads.from - (loads.periods < 3 ? 1.5 * period : 0), 0.0);
  MotionStatistics found;
  const auto fill = [&](Triple<SwingStatistics>& places, Triple<SwingStatistics>& rates, int first) {
    for (int axis = 0; axis < 3; ++axis) {
      const double own_period = period_of(first + rate_offset + axis, earlier);
      const auto of = [&](int channel) {
        return SwingStatistics{statistics(channel, loads), amplitude_of(series_, channel, loads.from, period),
                               own_period > 0 ? 1 / (own_period * time_step_) : 0};
      };
      places[axis] = of(first + axis);
      rates[axis] = of(first + rate_offset + axis);
    }
  };
  fill(found.position, found.velocity, position);
  fill(found.angle, found.spin, angle);
  return found;
}

std::vector<double> BodySeries::save() const {
  std::vector<double> saved;
  series_.save(saved);
  return saved;
}

}  // namespace ostro
