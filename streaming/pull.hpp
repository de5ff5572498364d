// Pull streaming: a cell takes population i from its neighbour at -c_i, in the buffer of the step before.
// Where a wall of the grid lies between them, it takes its own opposite population (half-way bounce-back).
#pragma once

#include "core/layout.hpp"
#include "core/moments.hpp"

namespace ostro {

/// Reads the post-collision populations of a buffer by cell.
template <Lattice L, class Precision>
struct PopulationReader {
  using Stored = typename Precision::Stored;
  using Real = typename Precision::Real;

  const GridLayout& layout;
  const Buffer& buffer;

  OSTRO_INLINE Real operator()(int direction, Int3 cell) const {
    return Precision::decode(buffer.direction<Stored>(direction)[buffer.place_of(layout, cell)]);
  }

  OSTRO_INLINE void read(Int3 cell, Populations<L, Real>& f) const {
    const Place place = buffer.place_of(layout, cell);
    for_each_direction<L>([&]<int i>()
                              OSTRO_LAMBDA { f[i] = Precision::decode(buffer.direction<Stored>(i)[place]); });
  }

  [[nodiscard]] OSTRO_INLINE Moments<Real> moments(Int3 cell) const {
    Populations<L, Real> f;
    read(cell, f);
    return moments_of<L>(f);
  }
};

namespace detail {
template <Lattice L, class Stored>
OSTRO_INLINE void pull(const GridLayout& layout, const Buffer& source, Int3 cell, std::uint32_t bounced,
                       Populations<L, Stored>& f) {
  const Place own = source.place_of(layout, cell);
  for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
    constexpr Int3 upstream = -velocity<L, i>();
    const bool bounces = layout.crosses_wall(cell, upstream) | ((bounced >> i & 1U) != 0);
    const Place from = source.place_of(layout, layout.neighbour(cell, upstream));
    f[i] = source.direction<Stored>(bounces ? opposite(i) : i)[bounces ? own : from];
  });
}
}  // namespace detail

/// `bounced` has a bit for each further direction in which the cell takes its own opposite population.
template <Lattice L, class Stored>
OSTRO_INLINE void pull(const GridLayout& layout, const Buffer& source, Int3 cell, std::uint32_t bounced,
                       Populations<L, Stored>& f) {
  // Decided once, so that the loads of all directions are in flight together.
  if (source.ranks == nullptr) {
    detail::pull<L>(layout, Buffer{source.data, source.stride, nullptr}, cell, bounced, f);
  } else {
    detail::pull<L>(layout, source, cell, bounced, f);
  }
}

}  // namespace ostro
