#include "solver/transport/mesh/halo_sources.hpp"

namespace ostro {
namespace {

/// The cell that a cell of the halo stands for, or an image of it.
std::optional<Int3> cell_shown_at(const Domain& domain, const CellKinds& kinds, Int3 cell) {
  const CellBox& owned = kinds.box().owned;
  Int3 shown = cell;
  int axes_in_halo = 0, depth = 0;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const int layer = std::max(owned.begin[axis] - cell[axis], cell[axis] + 1 - owned.end[axis]);
    axes_in_halo += layer > 0 ? 1 : 0;
    depth = std::max(depth, layer);
    if (!domain.periodic[axis]) shown[axis] = std::clamp(cell[axis], 0, domain.cells[axis] - 1);
  }
  const Place place = kinds.box().place_of(shown);
  const bool is_listed = shown == cell ? (axes_in_halo == 1 || depth == 1) && kinds.has_volume(place)
                                       : axes_in_halo == 1 && dot(shown - cell, shown - cell) == 1 &&
                                             kinds.content(place) == CellKinds::Content::fluid;
  return is_listed ? domain.wrap(shown) : std::nullopt;
}

}  // namespace

std::vector<HaloSource> halo_sources(const MeshLevels& levels, int level, const CellKinds& kinds) {
  const PaddedBox& box = kinds.box();
  const CellBox padded = padded_cells(box, levels.dimensions());
  std::vector<HaloSource> sources;
  for_each_row(padded, [&](int y, int z) {
    for (Int3 cell{padded.begin.x, y, z}; cell.x < padded.end.x; ++cell.x) {
      if (box.owned.contains(cell)) cell.x = box.owned.end.x;
      if (const std::optional<Int3> shown = cell_shown_at(levels[level].domain(), kinds, cell))
        sources.push_back({box.place_of(cell), levels.key_of(level, {*shown})});
    }
  });
  return sources;
}

}  // namespace ostro
