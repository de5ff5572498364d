// A slip face: a population is reflected as by a mirror, and keeps its motion along the face.
#pragma once

#include "boundary/link.hpp"

namespace ostro {

template <Lattice L, class Reader>
OSTRO_INLINE auto specular(const LinkContext<L, Reader>& at) {
  const unsigned axes = at.link.mirrored_axes;
  const Int3 along{(axes & 1U) != 0 ? 0 : at.c.x, (axes & 2U) != 0 ? 0 : at.c.y,
                   (axes & 4U) != 0 ? 0 : at.c.z};
  return at.f(direction_of<L>(2 * along - at.c), at.f.layout.neighbour(at.cell, -along));
}

/// The same for all of a cell's populations that come through the grid's walls, but for those in `bounced`.
template <Lattice L, class Stored>
OSTRO_INLINE void reflect_at_walls(const GridLayout& layout, const Buffer& source, Int3 cell,
                                   std::uint32_t bounced, Populations<L, Stored>& f) {
  for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
    constexpr Int3 c = velocity<L, i>();
    if (!layout.crosses_wall(cell, -c) || (bounced >> i & 1U) != 0) return;
    const Int3 along{layout.crosses_wall(cell, {-c.x, 0, 0}) ? 0 : c.x,
                     layout.crosses_wall(cell, {0, -c.y, 0}) ? 0 : c.y,
                     layout.crosses_wall(cell, {0, 0, -c.z}) ? 0 : c.z};
    f[i] = source.direction<Stored>(
        direction_of<L>(2 * along - c))[source.place_of(layout, layout.neighbour(cell, -along))];
  });
}

}  // namespace ostro
