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
  if (source.index == nullptr) {
    detail::pull<L>(layout, Buffer{source.data, source.stride, nullptr}, cell, bounced, f);
  } else {
    detail::pull<L>(layout, source, cell, bounced, f);
  }
}

/// The same for a cell that is not in the grid's outermost layers. It finds each row of neighbours once,
/// which is what a CPU's time goes to.
template <Lattice L, class Stored>
OSTRO_INLINE void pull_inner(const GridLayout& layout, const Buffer& source, Int3 cell, std::uint32_t bounced,
                             Populations<L, Stored>& f) {
  constexpr int layers = L::dimensions == 3 ? 3 : 1;
  std::int64_t middle[3 * layers], ahead[3 * layers];  // The places at x and at x + 1, by row.
  unroll<3 * layers>([&]<int row>() OSTRO_LAMBDA {
    const Int3 beside = cell + Int3{0, row % 3 - 1, row / 3 - layers / 2};
    middle[row] = source.place_of(layout, beside);
    ahead[row] =
        middle[row] +
        (source.index == nullptr ? 1 : source.index[layout.word_of(beside)].members >> (cell.x & 31) & 1U);
  });
  const auto* data = static_cast<const Stored*>(source.data);
  for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
    constexpr Int3 c = velocity<L, i>();
    constexpr int row = 1 - c.y + 3 * (layers / 2 - c.z);
    const std::int64_t from = i * source.stride + (c.x < 0 ? ahead[row] : middle[row] - c.x);
    const std::int64_t own = opposite(i) * source.stride + middle[3 * layers / 2];
    f[i] = data[from + ((own - from) & -std::int64_t{bounced >> i & 1U})];
  });
}

}  // namespace ostro
