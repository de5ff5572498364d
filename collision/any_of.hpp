// Several operators as one, which Site::collision picks among. Every cell takes the same branch, so it costs
// next to nothing, and the kernels around the operators are compiled once.
#pragma once

#include "collision/operators.hpp"

namespace ostro {

/// An operator's position in the list of them all.
template <class Collision>
inline constexpr int collision_number = []<class... All>(TypeList<All...>) {
  int number = 0;
  (void)((std::is_same_v<Collision, All> || (++number, false)) || ...);
  return number;
}(Collisions{});

template <class First, class... Others>
struct AnyOf {
  template <Lattice L, bool general, class Value>
  static OSTRO_INLINE void collide(Populations<L, Value>& f, const Site<Value>& site) {
    if constexpr (!(suits<Others, L> || ...)) {
      if constexpr (suits<First, L>) First::template collide<L, general>(f, site);
    } else if constexpr (!suits<First, L>) {
      AnyOf<Others...>::template collide<L, general>(f, site);
    } else if (site.collision == collision_number<First>) {
      First::template collide<L, general>(f, site);
    } else {
      AnyOf<Others...>::template collide<L, general>(f, site);
    }
  }
};

}  // namespace ostro
