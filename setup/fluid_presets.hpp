// The properties of common fluids, from published correlations.
#pragma once

#include <span>
#include <string_view>

namespace ostro {

inline constexpr double celsius_zero = 273.15;  ///< K

struct FluidProperties {
  double density = 0;            ///< kg/m^3
  double dynamic_viscosity = 0;  ///< Pa s
  double conductivity = 0;       ///< W/(m K)
  double specific_heat = 0;      ///< At constant pressure, J/(kg K).
  double expansion = 0;          ///< 1/K
};

/// A fluid at the pressure of the standard atmosphere. Temperatures are in kelvin.
struct FluidPreset {
  std::string_view name;
  double usual_temperature, lowest_temperature, highest_temperature;
  FluidProperties (*at)(double temperature);
};

std::span<const FluidPreset> fluid_presets();

}  // namespace ostro
