// The temperatures that a case will reach. Heat that is given off passes through the layer on its source, and
// then leaves with the flow or through the layers on the walls that hold a temperature.
#pragma once

#include "setup/estimate/flow_estimate.hpp"
#include "setup/estimate/scalar_inputs.hpp"

namespace ostro {

struct TemperatureRange {
  GivenRange initial;  ///< Of the fluid.
  GivenRange settled;  ///< Once the start is forgotten.
  GivenRange all;
  double fluid_mean = 0;  ///< Once it has settled.
  /// The surface that departs most from that mean. It is not set if none heats or cools.
  std::optional<ScalarSurface> main_surface;
  double solid_time = 0;  ///< The longest time constant of a body that warms, s.
};

/// The case has heat, and the estimate knows the forced flow.
TemperatureRange estimate_temperatures(const Case& flow, const FlowEstimate& estimate);

}  // namespace ostro
