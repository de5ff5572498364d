#include "geometry/least_squares.hpp"

#include <cmath>

namespace ostro {
namespace {

double product_of_terms(const LeastSquares::Terms& a, const LeastSquares::Terms& b) {
  double even = 0, odd = 0;
#pragma GCC unroll 5
  for (std::size_t term = 0; term < a.size(); term += 2) {
    even += a[term] * b[term];
    odd += a[term + 1] * b[term + 1];
  }
  return even + odd;
}

}  // namespace

LeastSquares::LeastSquares(int terms, std::size_t samples) : terms_(terms) {
  sample_weights_.reserve(samples);
  rows_.reserve(samples);
}

void LeastSquares::add_sample(const Terms& values, double weight) {
  sample_weights_.push_back(weight);
  Terms& row = rows_.emplace_back();
  for (int term = 0; term < terms_; ++term) row[term] = weight * values[term];
}

// Cholesky's method runs in the order of the basis, so that the highest terms are the ones dropped.
void LeastSquares::factorize() {
  std::array<Terms, most_terms> normal{};
  for (const Terms& row : rows_) {
#pragma GCC unroll 10
    for (int i = 0; i < most_terms; ++i) {
      // Rows of an even length suit the vector unit.
#pragma GCC unroll 10
      for (int j = 0; j <= (i | 1); ++j) normal[i][j] += row[i] * row[j];
    }
  }
  for (int i = 0; i < terms_; ++i) {
    for (int j = 0; j <= i; ++j) {
      double rest = normal[i][j];
      for (int k = 0; k < j; ++k) rest -= factor_[i][k] * factor_[j][k];
      if (j < i) {
        factor_[i][j] = rest * factor_[j][j];
      } else if (rest > 1e-8 * normal[i][i] + 1e-18) {
        factor_[i][i] = 1 / std::sqrt(rest);
      }
    }
  }
  factorized_ = true;
}

LeastSquares::Terms LeastSquares::solve(Terms right_side) const {
  for (int i = 0; i < most_terms; ++i) {
    for (int k = 0; k < i; ++k) right_side[i] -= factor_[i][k] * right_side[k];
    right_side[i] *= factor_[i][i];
  }
  for (int i = most_terms - 1; i >= 0; --i) {
    for (int k = i + 1; k < most_terms; ++k) right_side[i] -= factor_[k][i] * right_side[k];
    right_side[i] *= factor_[i][i];
  }
  return right_side;
}

std::vector<double> LeastSquares::weights_for_coefficient(int term) {
  if (!factorized_) factorize();
  Terms residual{};
  residual[term] = 1;
  Terms solution = solve(residual);
  // The normal equations square the condition number. One step of refinement wins back the lost digits.
  for (const Terms& row : rows_) {
    const double value = product_of_terms(row, solution);
#pragma GCC unroll 10
    for (int k = 0; k < most_terms; ++k) residual[k] -= value * row[k];
  }
  const Terms correction = solve(residual);
  for (int k = 0; k < most_terms; ++k) solution[k] += correction[k];

  std::vector<double> weights = sample_weights_;
  for (std::size_t sample = 0; sample < weights.size(); ++sample)
    weights[sample] *= product_of_terms(rows_[sample], solution);
  return weights;
}

}  // namespace ostro
