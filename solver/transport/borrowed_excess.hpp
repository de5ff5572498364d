// Buoyancy in the cells that a block steps but has no temperature for. A cell of a halo takes its owner's.
// A ghost takes that of the nearest active cells of its level, which it extends along a line.
#pragma once

#include <vector>

#include "backend/coupling/coupling_kernels.hpp"
#include "solver/level/level.hpp"

namespace ostro {

class BorrowedExcess {
 public:
  /// Collective. The level must outlive it.
  BorrowedExcess(const Level& level, const PaddedBox& box);

  /// Collective. The temperatures are by the scalars' places.
  void set(CouplingKernels& kernels, Temperatures temperatures) const;

 private:
  void trade() const;

  const Level& level_;
  std::vector<DeviceArray<Borrower>> borrowers_;  ///< For each block.
  DeviceArray<Place> lenders_, slots_;  ///< This rank's places that any rank reads, and their slots.
  /// The first slot holds 0. Then come what this rank reads, by its owners, and what it sends, by its
  /// readers.
  DeviceArray<double> lent_;
  std::vector<std::size_t> first_read_, first_sent_;  ///< For each rank, and one past the last.
};

}  // namespace ostro
