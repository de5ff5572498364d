// The temperature and the species of a case, in SI units. Together they are its scalars.
#pragma once

#include <string>

#include "core/scalar_conditions.hpp"

namespace ostro {

struct Heat {
  Material fluid;        ///< Its density is the case's.
  double expansion = 0;  ///< 1/K
  Vec3 gravity;          ///< m/s^2. The fluid feels -expansion (T - reference) gravity.
  Expression initial;    ///< K. It may use the position.
  double reference = 0;  ///< K. Buoyancy is zero there, and the heat that a flow carries counts from there.
  Expression source;     ///< W/m^3 in the fluid: a function of position times one of time.
  /// Whether conducting bodies skip their slow warming. They then reach the same steady state sooner.
  bool has_steady_solids = false;
  Location where;

  [[nodiscard]] bool is_buoyant() const { return expansion != 0 && gravity != Vec3{}; }
};

/// Its unit is the user's own.
struct Species {
  std::string name;
  double diffusivity = 0;  ///< m^2/s
  double decay = 0;        ///< 1/s
  Expression initial;      ///< It may use the position.
  Expression source;       ///< Per second: a function of position times one of time.
  Location where;
  double release = 0;  ///< The time at which `initial` is added to the fluid, which starts without it, s.
};

/// The eddy viscosity over the eddy diffusivity.
inline constexpr double turbulent_prandtl = 0.85, turbulent_schmidt = 0.7;

}  // namespace ostro
