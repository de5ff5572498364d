// A body's torque and power at every step, and its place and velocity if it moves. Times are in steps.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "run/motion/motion_results.hpp"
#include "setup/units/scaling.hpp"
#include "solver/measurements.hpp"
#include "statistics/load_series.hpp"

namespace ostro {

class BodySeries {
 public:
  /// The first channel of each quantity. A vector has three.
  static constexpr int torque = 0, power = 3, position = 4, velocity = 7, angle = 10, spin = 13;

  BodySeries(const Body& body, const Scaling& scaling, std::size_t bins);

  /// The state counts only for a body that moves.
  void add(const BodyLoad& load, const BodyState& state);

  [[nodiscard]] double end() const { return series_.end(); }

  /// The whole turns or cycles of a moving body, as its own motion shows them after the step `from`.
  [[nodiscard]] std::optional<Rhythm> own_rhythm(double from) const;
  /// Where the start-up ends in what matters most: a free body's velocity or spin, any other moving body's
  /// power, and a resting body's torque.
  [[nodiscard]] double end_of_transient(const std::optional<Rhythm>& rhythm) const;
  /// Whether a moving body has kept its place over the last `window` steps, to within a share `limit` of its
  /// peak speed. A steady spin counts as rest, and so does a steady velocity along a periodic axis.
  [[nodiscard]] bool has_come_to_rest(double limit, double window, Bool3 periodic) const;

  /// Is false if the run went on from a checkpoint without this series, and the means begin before that.
  [[nodiscard]] bool covers(const LoadStatistics& loads) const { return series_.begin() <= loads.from; }
  /// These two cover the same batches as the body's forces.
  [[nodiscard]] SignalStatistics statistics(int channel, const LoadStatistics& loads) const;
  [[nodiscard]] MotionStatistics motion(const LoadStatistics& loads) const;

  [[nodiscard]] std::vector<double> save() const;
  void load(std::span<const double> saved) { series_.load(saved); }
  void restart(double step) { series_.restart(step); }

 private:
  /// Turns a channel of the velocity or the spin into a speed.
  [[nodiscard]] double arm_of(int channel) const { return channel >= spin ? radius_ : 1; }
  [[nodiscard]] double peak_speed(double from) const;
  /// The channel of the velocity or the spin that swings most.
  [[nodiscard]] int liveliest_channel(double from) const;
  /// The period of such a channel, or zero if it does not oscillate.
  [[nodiscard]] double period_of(int channel, double from) const;

  BinnedSeries series_;
  bool is_free_;
  double radius_, reference_velocity_, time_step_;
};

}  // namespace ostro
