// Cells as a network of conductances: minus the Laplacian on a small grid, and its inverse.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace ostro {

struct CellNetwork {
  struct Coupling {
    std::int32_t first, second;
    double weight;
  };
  std::vector<Coupling> couplings;

  /// Iterates conjugate gradients until the residual has fallen to `tolerance` of the source. `grounds` are
  /// each cell's conductance to zero.
  [[nodiscard]] std::vector<double> solve(std::span<const double> grounds, std::span<const double> source,
                                          double tolerance) const;
  /// For each of `cells` cells, the lowest number among those that it is joined to.
  [[nodiscard]] std::vector<std::int32_t> regions(std::size_t cells) const;
};

}  // namespace ostro
