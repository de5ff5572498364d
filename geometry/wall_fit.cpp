#include "geometry/wall_fit.hpp"

#include <algorithm>

#include "geometry/least_squares.hpp"

namespace ostro {
namespace {

/// Near cells count most, and a cell fades to nothing at the radius, so that a fit is continuous in its
/// point.
double residual_weight(Vec3 offset) {
  const double distance_squared = dot(offset, offset);
  return std::max(1e-6, 1 - distance_squared / (fit_radius * fit_radius)) / (distance_squared + 0.5);
}

/// Returns how much a fit magnifies noise in the cells.
double magnification(std::span<const double> weights) {
  double sum = 0;
  for (const double weight : weights) sum += std::abs(weight);
  return sum;
}

constexpr double most_magnification = 12;

/// Tries fits of fewer and fewer terms, until one is robust.
std::vector<double> fitted_value_weights(std::span<const Neighbour> cells,
                                         std::initializer_list<int> term_counts, bool skips_cut_cells) {
  std::vector<double> weights;
  for (const int terms : term_counts) {
    LeastSquares fit(terms, cells.size());
    for (const Neighbour& cell : cells)
      fit.add_sample(monomials(cell.offset),
                     skips_cut_cells && !cell.links.empty() ? 0 : residual_weight(cell.offset));
    weights = fit.weights_for_coefficient(0);
    if (magnification(weights) <= most_magnification) break;
  }
  return weights;
}

}  // namespace

std::vector<double> value_weights(std::span<const Neighbour> cells) {
  return fitted_value_weights(cells, {10, 4, 1}, false);
}

std::vector<double> value_weights_beyond_cuts(std::span<const Neighbour> cells) {
  const auto is_whole = [](const Neighbour& cell) { return cell.links.empty(); };
  return std::ranges::any_of(cells, is_whole) ? fitted_value_weights(cells, {4, 1}, true)
                                              : fitted_value_weights(cells, {1}, false);
}

std::vector<double> slope_weights(std::span<const Neighbour> cells, std::span<const Vec3> surface,
                                  Vec3 normal) {
  Vec3 first = cross(normal, std::abs(normal.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0});
  first = first / norm(first);
  const Vec3 second = cross(normal, first);
  const auto terms_at = [&](Vec3 offset) {
    const double n = dot(offset, normal);
    const double s = dot(offset, first);
    const double t = dot(offset, second);
    return LeastSquares::Terms{n, s, t, n * n, n * s, n * t, s * s, t * t, s * t};
  };
  std::vector<double> weights;
  for (const int terms : {9, 1}) {
    LeastSquares fit(terms, cells.size() + surface.size());
    for (const Neighbour& cell : cells) fit.add_sample(terms_at(cell.offset), residual_weight(cell.offset));
    for (const Vec3& offset : surface) fit.add_sample(terms_at(offset), residual_weight(offset));
    weights = fit.weights_for_coefficient(0);
    weights.resize(cells.size());
    if (magnification(weights) <= most_magnification) break;
  }
  return weights;
}

}  // namespace ostro
