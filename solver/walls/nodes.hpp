// Makes a node of each part of a cell that does not stream plainly.
#pragma once

#include "geometry/wall_hats.hpp"
#include "solver/walls/band.hpp"

namespace ostro {

/// Returns the number of the spare patch of a part of the band's cell. Those follow the hats' patches.
inline std::uint32_t spare_patch(const WallHats& hats, std::size_t cell, int part) {
  return std::uint32_t(hats.patches().size() + cell * std::tuple_size_v<CellParts> + part);
}

/// The nodes take the band's bounces, and add those that are missing. Fragments that have no open link to the
/// grid become solid first.
std::vector<WallNode> make_nodes(Band& band, const WallHats& hats);

}  // namespace ostro
