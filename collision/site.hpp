// What a collision operator is given besides the populations, and what it says of itself.
#pragma once

#include "core/moments.hpp"

namespace ostro {

struct Traits {
  /// Whether it needs every velocity of {-1, 0, 1} along each axis, as D2Q9 and D3Q27 have.
  bool needs_full_lattice = false;
  bool has_equal_rates =
      false;  ///< Whether all moments relax at the shear rate, so that walls slip as tau grows.
  /// Whether its steady states depend on the magic number and the cell Reynolds number alone, not on tau.
  bool is_steady_state_free_of_tau = false;
  bool has_odd_rate = false;  ///< Whether it reads Site::omega_odd, which the magic number sets.
  /// Peak speed times spacing over viscosity, up to which a cavity and a stream past a cylinder stay stable.
  double highest_cell_reynolds = HUGE_VAL;
  /// Whether cells keep their moments in place of populations. Only then are there a wall model and Vreman's
  /// eddy viscosity, and then there is neither fp64 nor sparse storage.
  bool stores_moments = false;
};

template <class Collision, Lattice L>
inline constexpr bool suits =
    !Collision::traits.needs_full_lattice || L::directions == (L::dimensions == 2 ? 9 : 27);

/// A collision comes in two variants. The plain one has no force and no eddy viscosity. The general one has.
template <class Value>
struct Site {
  Value omega;      ///< The shear relaxation rate, 1 / tau.
  Value omega_odd;  ///< That of the odd moments, where an operator has one.
  Value force[3];   ///< Read only by general collisions.
  double smagorinsky =
      0;              ///< The constant of the eddy viscosity, 0 for none. Read only by general collisions.
  int collision = 0;  ///< Read only by AnyOf.
  /// Unless 0, the shear stresses relax at this rate, whatever a sponge makes of omega. Read only by general
  /// collisions.
  double spared_omega = 0;
  /// Whether the odd rate follows the shear rate wherever a sponge or an eddy viscosity changes it. Read only
  /// by general collisions.
  bool has_equal_rates = false;
};

/// The moments that a cell relaxes toward. Half the force counts in the velocity (Guo, Zheng and Shi 2002).
template <Lattice L, bool general, class Value>
OSTRO_INLINE Moments<Value> relaxation_moments(const Populations<L, Value>& f, const Site<Value>& site) {
  Moments<Value> m = moments_of<L>(f);
  if constexpr (general) {
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      m.velocity[axis] = fused(Value(0.5), site.force[axis], m.velocity[axis]);
    });
  }
  return m;
}

}  // namespace ostro
