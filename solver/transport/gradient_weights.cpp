#include "solver/transport/gradient_weights.hpp"

namespace ostro {
namespace {

/// Each neighbour adds 1 along its own direction. A weaker span would amplify its neighbours' errors.
constexpr double weakest_span = 0.1;

using Frame = std::array<Vec3, 3>;

/// Jacobi's rotations make the symmetric matrix diagonal. Returns its eigenvectors.
Frame diagonalise(Frame& matrix) {
  Frame axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  for (int turn = 0; turn < 15; ++turn) {
    const int a = turn % 3, b = (a + 1) % 3;
    if (std::abs(matrix[a][b]) < 1e-12) continue;
    const double slant = (matrix[b][b] - matrix[a][a]) / (2 * matrix[a][b]);
    const double tangent = std::copysign(1.0, slant) / (std::abs(slant) + std::sqrt(slant * slant + 1));
    const double cosine = 1 / std::sqrt(tangent * tangent + 1), sine = tangent * cosine;
    const auto rotate = [&](auto& first, auto& second) {
      const auto before = first;
      first = cosine * before - sine * second;
      second = sine * before + cosine * second;
    };
    rotate(matrix[a], matrix[b]);
    for (Vec3& row : matrix) rotate(row[a], row[b]);
    rotate(axes[a], axes[b]);
  }
  return axes;
}

}  // namespace

void weigh_neighbours(std::span<Vec3> offsets) {
  Frame spans{};
  for (Vec3& offset : offsets) {
    const Vec3 weighted = offset / (dot(offset, offset) + 1e-12);
    for (int axis = 0; axis < 3; ++axis) spans[axis] += offset[axis] * weighted;
    offset = weighted;
  }
  const Frame axes = diagonalise(spans);
  for (Vec3& offset : offsets) {
    Vec3 weight;
    for (int k = 0; k < 3; ++k) {
      if (spans[k][k] > weakest_span) weight += dot(axes[k], offset) / spans[k][k] * axes[k];
    }
    offset = weight;
  }
}

}  // namespace ostro
