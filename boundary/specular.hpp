// A slip face: a population is reflected as by a mirror, and keeps its motion along the face.
#pragma once

#include "boundary/link.hpp"

namespace ostro {

template <Lattice L, class Reader>
OSTRO_INLINE auto specular(const LinkContext<L, Reader>& at) {
  return at.f(direction_of<L>(at.mirrored_velocity()), at.mirrored_cell());
}

}  // namespace ostro
