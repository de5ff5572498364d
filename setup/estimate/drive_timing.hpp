// How the values that drive a flow go in time: when they come to rest, and with what period they repeat.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "setup/case.hpp"

namespace ostro {

/// Whether a port, a wall, a body, a force or buoyancy keeps the fluid moving. Otherwise the flow only
/// decays.
bool is_driven(const Case& flow);

/// The steady spin at which a prescribed motion goes on turning, by `spin` or by a formula. It may be zero.
Vec3 lasting_spin(const Body& body);

/// Times are in seconds. Formulas are known only by sampling them. One object serves one thread.
class DriveTiming {
 public:
  /// Given a scalar, numbered as scalar_names() gives them, its boundary values, powers and sources count
  /// too. Those of a buoyant temperature always do.
  explicit DriveTiming(const Case& flow, std::optional<std::size_t> scalar = {});

  /// The timing of one body's prescribed motion. A rotor's period is one whole turn.
  explicit DriveTiming(const Body& body);

  /// Whether anything but a ramp changes in time. The place of a moving body does.
  [[nodiscard]] bool varies() const { return !signals_.empty() || has_motion_; }
  /// The shortest time after which all drives repeat. Not set if none pulses, or if they share no period.
  [[nodiscard]] std::optional<double> period() const { return period_; }
  /// The time from which every drive stays within a share `tolerance` of its value at `end`.
  [[nodiscard]] double constant_from(double end, double tolerance) const;
  /// The time from which every drive repeats the period before `end`. There must be a period.
  [[nodiscard]] double repeats_from(double end) const;

 private:
  struct Signal {
    std::function<double(double)> value;  ///< NaN where a formula has none.
    std::vector<double> rows;             ///< The times of a table.
    std::optional<double> period;         ///< It is set where it need not be sought.
  };

  void add(const Expression& value, const std::vector<Vec3>& points);
  void add(Waveform waveform);
  void add_motion(const Body& body);
  void find_period();
  void add_scalar(const Case& flow, std::size_t scalar);
  /// The time from which each signal is near its value at `later(time)`.
  [[nodiscard]] double agrees_from(double end, double tolerance,
                                   const std::function<double(double)>& later) const;

  std::vector<Signal> signals_;
  double ramp_ = 0;
  bool has_motion_ = false;
  std::optional<double> period_;
};

}  // namespace ostro
