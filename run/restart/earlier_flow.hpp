// The last flow in an output folder, spread over the ranks.
#pragma once

#include <filesystem>
#include <vector>

#include "io/fields/mesh_reader.hpp"
#include "setup/case.hpp"

namespace ostro {

/// The value of `solid` in a cell that belongs to another grid, but has a flow that interpolation may read.
inline constexpr std::uint8_t ghost_cell = absent_cell + 1;

struct EarlierFlow {
  std::vector<PlacedField> grids;  ///< The coarsest comes first. Each marks its absent cells as snapshots do.
  /// Whether each rank has all of them. Otherwise it has one box of each, and the boxes tile that grid.
  bool is_whole = false;

  /// The box round all grids' cells, in metres.
  [[nodiscard]] Box bounds() const;
};

/// The grids have each scalar of `flow`. Throws as start_simulation does.
EarlierFlow read_earlier_flow(const std::filesystem::path& folder, const Case& flow);

}  // namespace ostro
