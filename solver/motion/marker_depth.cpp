// In a steady flow along a wall of the grid, a force F gives the velocity (Ginzburg 2008, Phys. Rev. E 77,
// 066704)
//
//   u = v + (8 magic - 3) / (12 nu) F,      nu (v[i + 1] - 2 v[i] + v[i - 1]) + F[i] = 0
//
// and the markers and the core read u - F / 2. The unknowns are the forces and the velocity deep inside.
#include "solver/motion/marker_depth.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "boundary/immersed_wall.hpp"

namespace ostro {
namespace {

constexpr int wall_cells_solved = 14, deepest_cell = 10;
/// The coefficients of the unknowns, and then the right side.
using WallEquation = std::array<double, wall_cells_solved + 2>;
using WallEquations = std::array<WallEquation, wall_cells_solved + 1>;

void add_multiple(WallEquation& to, double factor, const WallEquation& from) {
  for (std::size_t k = 0; k < to.size(); ++k) to[k] += factor * from[k];
}

/// Leaves each equation with its own unknown alone.
void eliminate(WallEquations& rows) {
  for (std::size_t own = 0; own < rows.size(); ++own) {
    const auto size = [&](const WallEquation& row) { return std::abs(row[own]); };
    std::swap(rows[own], *std::ranges::max_element(rows.begin() + std::ptrdiff_t(own), rows.end(), {}, size));
    for (std::size_t other = 0; other < rows.size(); ++other) {
      if (other != own) add_multiple(rows[other], -rows[other][own] / rows[own][own], rows[own]);
    }
  }
}

/// Gives the distance from markers at cell `deepest_cell + offset` to where the outer flow comes to rest.
double rest_ahead_of_markers(double viscosity, double magic, double core_viscosity, bool is_firm,
                             double depth, double offset) {
  WallEquations read{}, rows{};
  for (int i = 0; i < wall_cells_solved; ++i) {
    for (int j = 0; j < i; ++j) read[i][j] = -(i - j) / viscosity;
    read[i][i] = (8 * magic - 3) / (12 * viscosity) - 0.5;
    read[i][wall_cells_solved] = 1;
  }
  double phi[marker_width], weight = 0;
  marker_kernel(offset, phi);
  WallEquation slip{};
  for (int k = 0; k < marker_width; ++k) {
    add_multiple(slip, phi[k], read[deepest_cell - 1 + k]);
    weight += phi[k] * phi[k];
  }
  for (int i = 0; i < wall_cells_solved; ++i) {
    const double core = core_share(deepest_cell + offset + depth - i, core_viscosity, is_firm);
    rows[i][i] = 1;
    add_multiple(rows[i], core, read[i]);
    if (const int k = i + 1 - deepest_cell; k >= 0 && k < marker_width)
      add_multiple(rows[i], (1 - core) * marker_strength(weight, 1.0) * phi[k], slip);
    rows.back()[i] = 1;
  }
  rows.back().back() = -viscosity;  // The forces bear a shear rate of 1.
  eliminate(rows);

  const auto solved = [&](int unknown) { return rows[unknown].back() / rows[unknown][unknown]; };
  double outer = solved(wall_cells_solved);
  for (int j = 0; j < wall_cells_solved; ++j) outer -= (deepest_cell + offset - j) / viscosity * solved(j);
  return -outer;
}

}  // namespace

// The core starts at the true surface, so the depth is found by iteration.
double marker_depth(double viscosity, double magic, bool has_core, bool is_firm) {
  constexpr int offsets = 8;
  const double core_viscosity = has_core ? std::max(viscosity, least_core_viscosity) : 0;
  double depth = 0.5;
  for (int round = 0; round < 10; ++round) {
    double sum = 0;
    for (int k = 0; k < offsets; ++k) {
      sum += rest_ahead_of_markers(std::max(viscosity, least_core_viscosity), magic, core_viscosity, is_firm,
                                   depth, (k + 0.5) / offsets);
    }
    depth = std::clamp(sum / offsets, 0.0, 1.0);
  }
  return depth;
}

}  // namespace ostro
