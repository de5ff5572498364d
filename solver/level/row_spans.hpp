// The domain in z, y, x order, as spans of rows that each belong to one rank. What is saved goes through the
// first rank in that order, so it does not depend on the split.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "core/cell_mask.hpp"
#include "core/ranks.hpp"

namespace ostro {

struct RowSpan {
  int rank = 0;
  CellBox cells;  ///< They are whole layers, or rows of one layer.
  std::int64_t fluid_before = 0,
               fluid = 0;  ///< These count the fluid cells of all earlier spans and of this.
};

/// Collective. `solid` holds at least this rank's share.
std::vector<RowSpan> find_row_spans(Ranks& ranks, const CellBox& share, const CellMask& solid);

using ByteWriter = std::function<void(std::span<const std::byte>)>;
using ByteReader = std::function<void(std::span<std::byte>)>;

/// Collective. Each span's owner is asked to produce its bytes, and the first rank's `write` gets them.
void write_in_order(Ranks& ranks, std::span<const RowSpan> spans, const ByteWriter& write,
                    const std::function<void(const CellBox&, const ByteWriter&)>& produce);
/// Collective. The first rank's `read` gives the bytes, and each span's owner is asked to consume them.
void read_in_order(Ranks& ranks, std::span<const RowSpan> spans, const ByteReader& read,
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

}  // namespace ostro
