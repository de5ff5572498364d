// How far a flow still is from its steady state.
//
// A flow that closes in as exp(-rate t), and changes by c over a span, has c / (exp(rate span) - 1) still to
// go. The rate is fitted to the changes between tests. Times are in steps.
#pragma once

#include <limits>
#include <span>
#include <vector>

namespace ostro {

/// What a test finds. The velocities are root mean squares over the fluid, in any one unit.
struct FlowChange {
  double step = 0, span = 0;
  double velocity = 0;   ///< Its change over the span.
  double speed = 0;      ///< The velocity itself.
  double round_off = 0;  ///< The change that rounding alone may make.
  double results = 0;    ///< The largest change of a force, flow rate or pressure, as a share of its size.
};

struct SteadyEstimate {
  /// A share of the velocity or the result that is furthest off. It errs on the high side.
  double distance = std::numeric_limits<double>::infinity();
  bool is_closing_in = false;  ///< Whether the changes clearly die away.
  bool is_round_off = false;   ///< Whether they have come down to rounding, and fall no further.
  double change = 0;           ///< The largest share by which the last few tests differed.
};

class Steadiness {
 public:
  /// At `own_rate`, viscosity and the stream alone would bring the flow to rest.
  explicit Steadiness(double own_rate) : own_rate_(own_rate) {}

  void add(const FlowChange& change);
  /// Estimates the state at the last test, from the tests that began at or after the step `from`.
  [[nodiscard]] SteadyEstimate estimate(double from) const;

  void save(std::vector<double>& out) const;
  /// Takes what save() gave. An empty span clears the tests.
  void load(std::span<const double> saved);

 private:
  double own_rate_;
  double highest_speed_ = 0;
  std::vector<FlowChange> changes_;  ///< Those of the second half of the run, and the last few.
};

}  // namespace ostro
