// How the fluid cells hang together, and where they are narrow. Both work on rows of bits, not on cells.
// Both are collective, and give every rank the answer for the whole domain.
#pragma once

#include <cstdint>
#include <tuple>

#include "geometry/voxelize.hpp"
#include "setup/case.hpp"

namespace ostro {

inline bool comes_before(Int3 a, Int3 b) { return std::tie(a.z, a.y, a.x) < std::tie(b.z, b.y, b.x); }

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

Connectivity find_connectivity(const Case& flow, const Voxelization& geometry);

/// Fluid cells more than two cells from any cube of 3 x 3 x 3 fluid cells. The margin spares corners.
CellTally find_narrow_cells(const Case& flow, const CellMask& solid, const Share& share);

/// Whether fluid may cross the face.
inline bool is_port(const Face& face) {
  return face.type == FaceType::velocity || face.type == FaceType::pressure || face.type == FaceType::outflow;
}

}  // namespace ostro
