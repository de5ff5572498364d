// Small weighted least-squares fits, as weights on the samples, so that one fit serves every field.
#pragma once

#include <array>
#include <vector>

#include "core/vector.hpp"

namespace ostro {

class LeastSquares {
 public:
  static constexpr int most_terms = 10;
  using Terms = std::array<double, most_terms>;

  LeastSquares(int terms, std::size_t samples);

  /// Takes the basis functions' values at a sample, and the weight of its residual.
  void add_sample(const Terms& values, double weight);

  /// The fit's coefficient of one basis function is the sum of these times the samples. A function that the
  /// samples cannot tell from earlier ones is left out of the fit.
  std::vector<double> weights_for_coefficient(int term);

 private:
  void factorize();
  /// Solves the normal equations. The terms that were left out get zero.
  [[nodiscard]] Terms solve(Terms right_side) const;

  int terms_;
  std::vector<double> sample_weights_;
  std::vector<Terms> rows_;  ///< The weighted values at each sample.
  /// The Cholesky factor of the normal matrix, with the inverses on its diagonal: zero for a term left out.
  std::array<Terms, most_terms> factor_{};
  bool factorized_ = false;
};

/// Returns 1, then 3 linear and 6 quadratic terms.
inline LeastSquares::Terms monomials(Vec3 p) {
  return {1, p.x, p.y, p.z, p.x * p.x, p.y * p.y, p.z * p.z, p.x * p.y, p.y * p.z, p.z * p.x};
}

}  // namespace ostro
