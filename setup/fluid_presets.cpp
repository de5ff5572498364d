// The conductivities and specific heats of air and water are fitted to the reference equations, as CoolProp
// evaluates them (Bell et al. 2014, Ind. Eng. Chem. Res. 53, 2498). They lie within 0.4 % of those.
#include "setup/fluid_presets.hpp"

#include <array>
#include <cmath>

namespace ostro {
namespace {

/// Dry air is an ideal gas with Sutherland's viscosity. The constants are the U.S. Standard Atmosphere's
/// (1976).
FluidProperties air_at(double temperature) {
  const double h = (temperature - celsius_zero) / 100;
  return {.density = 101325 / (287.053 * temperature),
          .dynamic_viscosity = 1.458e-6 * temperature * std::sqrt(temperature) / (temperature + 110.4),
          .conductivity = 0.0243214 + h * (7.66092e-3 + h * (-3.78656e-4 + h * 2.0596e-5)),
          .specific_heat = 1005.24 + h * (1.40622 + h * (5.05484 + h * (-0.364043 - h * 1.16071e-3))),
          .expansion = 1 / temperature};
}

/// Kell (1975, J. Chem. Eng. Data 20, 97). The temperature is in degrees Celsius.
double density_of_water(double t) {
  const double numerator =
      999.83952 +
      t * (16.945176 + t * (-7.9870401e-3 + t * (-46.170461e-6 + t * (105.56302e-9 - t * 280.54253e-12))));
  return numerator / (1 + 16.879850e-3 * t);
}

/// The viscosity is that of Kestin, Sokolov and Wakeham (1978, J. Phys. Chem. Ref. Data 7, 941).
FluidProperties water_at(double temperature) {
  const double t = temperature - celsius_zero, colder = 20 - t, h = t / 100;
  const double decades =
      colder / (t + 96) * (1.2378 + colder * (-1.303e-3 + colder * (3.06e-6 + colder * 2.55e-8)));
  return {
      .density = density_of_water(t),
      .dynamic_viscosity = 1.002e-3 * std::pow(10.0, decades),
      .conductivity = 0.556369 + h * (0.236356 + h * (-0.154609 + h * 0.0395604)),
      .specific_heat = 4217.84 + h * (-282.413 + h * (696.941 + h * (-694.736 + h * 278.985))),
      .expansion = (density_of_water(t - 0.05) - density_of_water(t + 0.05)) / (0.1 * density_of_water(t))};
}

/// Whole blood in the body, at the high shear rates of large arteries, where it is nearly Newtonian.
/// Its conductivity and specific heat are those of the IT'IS tissue database, and it expands as water does.
FluidProperties blood_at(double temperature) {
  return {1060, 3.5e-3, 0.52, 3617, water_at(temperature).expansion};
}

}  // namespace

std::span<const FluidPreset> fluid_presets() {
  static constexpr std::array presets{
      FluidPreset{"air", celsius_zero + 20, celsius_zero - 100, celsius_zero + 700, air_at},
      FluidPreset{"water", celsius_zero + 20, celsius_zero, celsius_zero + 100, water_at},
      FluidPreset{"blood", celsius_zero + 37, celsius_zero + 36, celsius_zero + 38, blood_at}};
  return presets;
}

}  // namespace ostro
