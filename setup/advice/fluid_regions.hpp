// How the fluid cells hang together. The search works on rows of bits, not on cells.
#pragma once

#include <cstdint>

#include "geometry/voxelize.hpp"
#include "setup/case.hpp"

namespace ostro {

struct CellTally {
  std::int64_t cells = 0;
  Int3 example;

  /// Keeps the earlier example.
  void add(const CellTally& other) {
    if (other.cells > 0 && (cells == 0 || comes_before(other.example, example))) example = other.example;
    cells += other.cells;
  }
};

struct Connectivity {
  /// Whether a region joins two inlets or outlets, or leads round a periodic axis along which a force acts.
  bool has_open_path = false;
  /// Regions that reach no inlet or outlet and lead round no such axis. If all are so, the largest is left
  /// out.
  std::int64_t pockets = 0;
  CellTally pocket_cells;
};

/// Collective. Every rank gets the answer for the whole domain.
Connectivity find_connectivity(const Case& flow, const Voxelization& geometry);

}  // namespace ostro
