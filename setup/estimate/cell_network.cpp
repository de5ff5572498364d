#include "setup/estimate/cell_network.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace ostro {

std::vector<double> CellNetwork::solve(std::span<const double> grounds, std::span<const double> source,
                                       double tolerance) const {
  constexpr int most_iterations = 3000;
  const auto inner = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  std::vector<double> solution(source.size()), product(source.size());
  std::vector<double> residual(source.begin(), source.end()), direction = residual;
  double squared = inner(residual, residual);
  const double enough = tolerance * tolerance * squared;
  for (int iteration = 0; iteration < most_iterations && squared > enough; ++iteration) {
    std::ranges::transform(direction, grounds, product.begin(), std::multiplies{});
    for (const auto& [first, second, weight] : couplings) {
      const double flux = weight * (direction[first] - direction[second]);
      product[first] += flux;
      product[second] -= flux;
    }
    const double length = squared / inner(direction, product);
    for (std::size_t i = 0; i < solution.size(); ++i) {
      solution[i] += length * direction[i];
      residual[i] -= length * product[i];
    }
    const double previous = std::exchange(squared, inner(residual, residual));
    for (std::size_t i = 0; i < solution.size(); ++i)
      direction[i] = residual[i] + squared / previous * direction[i];
  }
  return solution;
}

std::vector<std::int32_t> CellNetwork::regions(std::size_t cells) const {
  std::vector<std::int32_t> parents(cells);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::int32_t cell) {
    while (parents[cell] != cell) cell = parents[cell] = parents[parents[cell]];
    return cell;
  };
  for (const Coupling& coupling : couplings) {
    const std::int32_t first = root_of(coupling.first), second = root_of(coupling.second);
    parents[std::max(first, second)] = std::min(first, second);
  }
  for (std::int32_t& parent : parents) parent = root_of(parent);
  return parents;
}

}  // namespace ostro
