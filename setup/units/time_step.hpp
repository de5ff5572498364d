// The time step of a case: the one that it sets, or the longest that is safe.
#pragma once

#include <string>

#include "setup/estimate/flow_estimate.hpp"

namespace ostro {

struct StepLimit {
  double time_step = 0;
  std::string reason;
  bool is_by_tau = false;  ///< Whether this is the time step at which tau is 1.
};

/// The default time step, and what keeps it from being longer.
StepLimit longest_time_step(const Case& flow, const FlowEstimate& estimate);

/// The time step that the case's numerics set, or else the default.
double choose_time_step(const Case& flow, const FlowEstimate& estimate);

/// Says "set KEY to VALUE", which reaches `time_step` by the key that this case sets its time step with.
std::string time_step_remedy(const Case& flow, const FlowEstimate& estimate, double time_step);

}  // namespace ostro
