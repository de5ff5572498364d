// The domain in z, y, x order, as stretches of rows that each belong to one rank. What is saved goes through
// the first rank in that order, so it does not depend on the split.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "core/cell_mask.hpp"
#include "core/ranks.hpp"

namespace ostro {

struct Stretch {
  int rank = 0;
  CellBox cells;  ///< Whole layers, or rows of one layer.
  std::int64_t fluid_before = 0, fluid = 0;
};

/// Collective. `solid` holds at least this rank's share.
std::vector<Stretch> find_stretches(Ranks& ranks, const CellBox& share, const CellMask& solid);

using ByteWriter = std::function<void(std::span<const std::byte>)>;
using ByteReader = std::function<void(std::span<std::byte>)>;

/// Collective. Each stretch's owner is asked to produce its bytes, and the first rank's `write` gets them.
void write_in_turn(Ranks& ranks, std::span<const Stretch> stretches, const ByteWriter& write,
                   const std::function<void(const CellBox&, const ByteWriter&)>& produce);
/// The other way, from the first rank's `read`.
void read_in_turn(Ranks& ranks, std::span<const Stretch> stretches, const ByteReader& read,
                  const std::function<void(const CellBox&, const ByteReader&)>& consume);

/// Calls visit(box) for runs of whole rows of a box, in order, each of about `most_cells` at most.
template <class Visit>
void for_each_slab(const CellBox& box, std::int64_t most_cells, Visit&& visit) {
  const Int3 size = box.extents();
  if (volume(size) <= 0) return;
  const auto rows = int(std::clamp<std::int64_t>(most_cells / size.x, 1, 1 << 30));
  const int layers = std::max(1, rows / size.y);
  for (int z = box.begin.z; z < box.end.z; z += layers) {
    for (int y = box.begin.y; y < box.end.y; y += rows) {
      visit(CellBox{{box.begin.x, y, z},
                    {box.end.x, std::min(box.end.y, y + rows), std::min(box.end.z, z + layers)}});
    }
  }
}

template <class Visit>
void for_each_slab(Int3 extents, std::int64_t most_cells, Visit&& visit) {
  for_each_slab(CellBox{{}, extents}, most_cells, visit);
}

}  // namespace ostro
