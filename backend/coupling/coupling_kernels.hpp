// What passes between a block's lattice and the scalars' arrays. Pointers are to the device's memory.
#pragma once

#include <memory>

#include "backend/interface/interface_kernels.hpp"
#include "backend/transport/padded_box.hpp"

namespace ostro {

/// The fluid cells that a block owns, and their places among the scalars.
struct CoupledCells {
  GridLayout layout;
  Int3 origin;                           ///< The level's cell that is the block's first.
  CellBox owned;                         ///< In the block's cells.
  const std::uint32_t* solid = nullptr;  ///< A mask; null if no cell is solid.
  PaddedBox box;

  [[nodiscard]] OSTRO_INLINE bool is_fluid(Int3 cell) const {
    return solid == nullptr || !has_cell(solid, layout, cell);
  }
  [[nodiscard]] OSTRO_INLINE Place scalar_place(Int3 cell) const { return box.place_of(cell + origin); }
};

struct VelocityJob {
  Sweep sweep;  ///< Its source is the buffer to read, and its first row has the force.
  CoupledCells cells;
  float* velocity = nullptr;  ///< By axis and the scalars' place.
  std::size_t stride = 0;
};

/// A cell of a halo, or a ghost, has no temperature of its own. It takes near + reach (near - far).
struct Borrower {
  Place place = 0;  ///< In a dense buffer of its block.
  std::uint32_t near = 0, far = 0;
  std::uint32_t reach = 0;
};

/// Temperatures in K, less one value that is the same for all.
struct Temperatures {
  const double* values = nullptr;
  const double* zero = nullptr;  ///< Null stands for 0.

  [[nodiscard]] OSTRO_INLINE double subtracted() const { return zero != nullptr ? *zero : 0; }
};

class CouplingKernels {
 public:
  virtual ~CouplingKernels() = default;

  /// Writes each cell's lattice velocity, less half the force.
  virtual void read_velocity(const VelocityJob& job) = 0;
  /// Copies the cells' temperatures into Buoyancy::excess.
  virtual void copy_excess(const CoupledCells& cells, Temperatures temperatures, const Buoyancy& to) = 0;
  virtual void borrow_excess(Items<Borrower> borrowers, Temperatures lent, const Buoyancy& to) = 0;
};

std::unique_ptr<CouplingKernels> make_coupling_kernels(Device& device, const GhostKind& kind);

}  // namespace ostro
