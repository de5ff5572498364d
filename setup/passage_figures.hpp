// What the passages between a case's ports make of a flow. survey.hpp finds it.
#pragma once

namespace ostro {

/// For a unit of flow rate Q. In 2D areas and flow rates are per metre of span.
struct Survey {
  // Speeds over Q, 1/m^2.
  double mean_speed = 0;    ///< Over the fluid.
  double throat_speed = 0;  ///< The mean across the narrowest passage.
  double top_speed = 0;     ///< The highest anywhere, without friction.
  double entry_speed = 0, exit_speed = 0;

  double throat_diameter = 0;  ///< Hydraulic, m. Zero if no wall is near enough to have one.
  double crest = 1;            ///< The peak over the mean of a laminar flow through the throat.

  // The pressure drop over the density is inertance dQ/dt + resistance nu Q, or in turbulence, roughness f
  // Q^2.
  double inertance = 0, resistance = 0, roughness = 0;
  double sound_path = 0;  ///< The length of a straight pipe that stores as much fluid for each pressure, m.

  double inflow = 0;  ///< That of the ports' peak speeds, m^3/s. Zero where their pressures drive the flow.
};

}  // namespace ostro
