#include "geometry/least_squares.hpp"

#include <cmath>

namespace ostro {
namespace {

double product(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t index = 0; index < a.size(); ++index) sum += a[index] * b[index];
  return sum;
}

void add_multiple(std::vector<double>& sum, double factor, const std::vector<double>& term) {
#pragma omp simd
  for (std::size_t index = 0; index < term.size(); ++index) sum[index] += factor * term[index];
}

}  // namespace

LeastSquares::LeastSquares(int terms, std::size_t samples) : terms_(terms) {
  sample_weights_.reserve(samples);
  for (int term = 0; term < terms; ++term) columns_[term].reserve(samples);
}

void LeastSquares::add_sample(const Terms& values, double weight) {
  sample_weights_.push_back(weight);
  for (int term = 0; term < terms_; ++term) columns_[term].push_back(weight * values[term]);
}

// Modified Gram-Schmidt, in the basis' order, so that the highest terms are the ones dropped.
void LeastSquares::factorize() {
  for (int term = 0; term < terms_; ++term) {
    std::vector<double>& column = columns_[term];
    Terms& coefficients = coefficients_[term];
    coefficients[term] = 1;
    const double length_before = std::sqrt(product(column, column));
    for (int earlier = 0; earlier < term; ++earlier) {
      const std::vector<double>& other = columns_[earlier];
      if (other.empty()) continue;
      const double share = product(column, other);
      add_multiple(column, -share, other);
      for (int k = 0; k < term; ++k) coefficients[k] -= share * coefficients_[earlier][k];
    }
    const double length = std::sqrt(product(column, column));
    if (length <= 1e-4 * length_before + 1e-9) {
      column.clear();
      continue;
    }
    for (double& value : column) value /= length;
    for (double& value : coefficients) value /= length;
  }
  factorized_ = true;
}

std::vector<double> LeastSquares::weights_for_coefficient(int term) {
  if (!factorized_) factorize();
  std::vector<double> weights(sample_weights_.size());
  for (int column = term; column < terms_; ++column) {
    add_multiple(weights, coefficients_[column][term], columns_[column]);
  }
  for (std::size_t sample = 0; sample < weights.size(); ++sample) weights[sample] *= sample_weights_[sample];
  return weights;
}

}  // namespace ostro
