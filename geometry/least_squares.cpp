#include "geometry/least_squares.hpp"

#include <numeric>

namespace ostro {

void LeastSquares::add_sample(const Terms& values, double weight) {
  sample_weights_.push_back(weight);
  for (int term = 0; term < terms_; ++term) columns_[term].push_back(weight * values[term]);
}

// Modified Gram-Schmidt, in the basis' order, so that the highest terms are the ones dropped.
void LeastSquares::factorize() {
  const auto product = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  for (int term = 0; term < terms_; ++term) {
    std::vector<double>& column = columns_[term];
    Terms& coefficients = coefficients_[term];
    coefficients[term] = 1;
    const double length_before = std::sqrt(product(column, column));
    for (int earlier = 0; earlier < term; ++earlier) {
      const std::vector<double>& other = columns_[earlier];
      if (other.empty()) continue;
      const double share = product(column, other);
      for (std::size_t sample = 0; sample < column.size(); ++sample) column[sample] -= share * other[sample];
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
    for (std::size_t sample = 0; sample < columns_[column].size(); ++sample) {
      weights[sample] += coefficients_[column][term] * columns_[column][sample] * sample_weights_[sample];
    }
  }
  return weights;
}

}  // namespace ostro
