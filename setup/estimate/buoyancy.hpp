// The flow that differences of temperature drive.
#pragma once

#include "setup/estimate/temperature_range.hpp"

namespace ostro {

/// A layer on an upright wall turns turbulent at this Grashof number, for any Prandtl number (Bejan and Lage
/// 1990, J. Heat Transfer 112, 787).
inline constexpr double turbulent_grashof = 1e9;

/// The gap between two faces that heat and cool, the height of a lone one, or the size of a heated body. It
/// is not set if no surface heats or cools.
std::optional<double> thermal_length(const Case& flow, const TemperatureRange& temperatures);

/// The case is buoyant. It leaves BuoyancyEstimate::drives_flow to the caller.
BuoyancyEstimate estimate_buoyancy(const Case& flow, const TemperatureRange& temperatures,
                                   double forced_speed);

}  // namespace ostro
