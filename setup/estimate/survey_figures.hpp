// The speeds and losses of a flow through the passages between a case's ports. survey.hpp finds them.
#pragma once

#include <optional>

namespace ostro {

/// The passage of a flow along periodic axes. periodic_flow.hpp finds it. All is zero if it has no walls.
struct PeriodicPassage {
  double diameter = 0;  ///< The hydraulic one: four times the fluid's volume over the walls' area, m.
  double mean_conductance = 0, peak_conductance = 0, frontal_density = 0;  ///< These are as in Passage.
  double roughness = 0;                                                    ///< The walls' mean sand grain, m.
};

/// The figures are for a unit of flow rate Q. In 2D areas and flow rates are per metre of span. If nothing
/// flows between ports, only `sound_path` and `periodic` may be set.
struct Survey {
  // Speeds over Q, 1/m^2.
  double mean_speed = 0;    ///< The mean over the fluid.
  double throat_speed = 0;  ///< The mean across the narrowest passage.
  double top_speed = 0;     ///< The highest anywhere, without friction.
  double entry_speed = 0, exit_speed = 0;

  double throat_diameter = 0;  ///< The hydraulic diameter, m. It is zero if no wall is near.
  double crest = 1;            ///< The peak over the mean of a laminar flow through the throat.

  // The pressure drop over the density is inertance dQ/dt + resistance nu Q, or in turbulence, roughness f
  // Q^2.
  double inertance = 0, resistance = 0, roughness = 0;
  double sound_path = 0;  ///< The length of a straight pipe that stores as much fluid for each pressure, m.

  double inflow = 0;  ///< The inlets' peak flow rate, m^3/s. It is zero where pressures drive the flow.

  std::optional<PeriodicPassage> periodic;

  [[nodiscard]] bool has_flow() const { return mean_speed > 0; }
};

}  // namespace ostro
