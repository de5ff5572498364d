// What the temperature and the species will come to, and the flow that buoyancy will drive. The figures are
// in SI units. They rest on the classical laws of heat transfer, and are good to a factor of about two.
#pragma once

#include "setup/case.hpp"

namespace ostro {

struct FlowEstimate;

struct ScalarEstimate {
  double low = 0, high = 0;  ///< They include the rise that fluxes, powers and sources are expected to cause.
  double diffusivity = 0;
  // These three are infinite for a species that does not diffuse.
  double prandtl = 0;        ///< For a species, this is the Schmidt number.
  double peclet = 0;         ///< On the reference velocity and length.
  double cell_peclet = 0;    ///< On the peak speed and the finest cell.
  double settling_time = 0;  ///< Five of its time constants. It is infinite if nothing mixes or removes it.

  [[nodiscard]] double span() const { return high - low; }
};

/// All is zero in a case without buoyancy.
struct BuoyancyEstimate {
  double rayleigh = 0;
  double length = 0, difference = 0;  ///< Those of the Rayleigh number, m and K.
  double acceleration = 0;            ///< That of the temperature's whole span.
  double peak_speed = 0;
  double pressure = 0;          ///< The range that holds up the differences of weight.
  double mean_temperature = 0;  ///< Of the fluid, once it has settled.
  bool is_turbulent = false;
  bool can_overturn = false;  ///< Whether light fluid lies under heavy fluid, in layers that nothing tilts.
  bool drives_flow = false;   ///< Whether it outweighs all else that moves the fluid.
};

/// Fills in the scalars and the buoyancy of an estimate that knows the rest of the flow. Where buoyancy
/// drives the flow, or nothing does, it replaces the reference scales that the case leaves out.
void estimate_scalars(const Case& flow, FlowEstimate& estimate);

}  // namespace ostro
