// The Poisson solver on its own: its answers, its cost and its bits.
#include "solver/start/host_grid.hpp"
#include "tests/fields/flows.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

enum class Obstacle { none, ball, plates, grains };

struct Problem {
  GridSplit split;
  Obstacle obstacle = Obstacle::none;
  Smoother smoother = Smoother::red_black;

  [[nodiscard]] Vec3 position(Int3 cell) const {
    return (to_real(cell) + Vec3{0.5, 0.5, 0.5}) / double(split.cells.y);
  }

  [[nodiscard]] bool is_solid(Int3 cell) const {
    const Vec3 p = position(cell);
    if (obstacle == Obstacle::grains)
      return sin(31 * p.x + 3 * sin(7 * p.y)) * sin(29 * p.y + 11 * p.z) > 0.3;
    return obstacle == Obstacle::ball && norm(p - Vec3{0.4, 0.5, split.dimensions == 3 ? 0.5 : p.z}) < 0.3;
  }

  /// The plates make a winding passage. One of them is oblique.
  [[nodiscard]] bool is_linked(Int3 cell, int axis) const {
    Int3 next = cell + axis_step(axis);
    if (next[axis] == split.cells[axis] && !split.periodic[axis]) return false;
    next[axis] %= split.cells[axis];
    if (is_solid(cell) || is_solid(next)) return false;
    const Vec3 a = position(cell), b = position(cell + axis_step(axis));
    const auto crosses = [&](double slope, double x) {
      return (a.x + slope * a.y < x) != (b.x + slope * b.y < x);
    };
    return obstacle != Obstacle::plates ||
           !((crosses(0, 0.3333) && a.y < 0.9) || (crosses(0.3, 0.8) && a.y > 0.1));
  }

  /// The exact solution is rough, and is zero in solids.
  [[nodiscard]] double exact(Int3 cell) const {
    const Vec3 p = position(cell);
    return is_solid(cell) ? 0 : cos(2 * p.x + p.y - p.z) + 0.1 * sin(double(number_in(split.cells, cell)));
  }

  /// Holds the last face along x, unless that is periodic. Returns this rank's part of the solution.
  std::vector<double> solve(Device& device, PoissonResult& result) const {
    GridDevice on(device);
    HostGrid grid(split, on, 1);
    const PatchArray marks = grid.make_patch(1), values = grid.make_patch(1);
    grid.for_each([&](Int3 cell) {
      for (int axis = 0; axis < split.dimensions; ++axis) {
        Int3 above = cell, below = cell;
        above[axis] = modulo(cell[axis] + 1, split.cells[axis]);
        below[axis] = modulo(cell[axis] - 1, split.cells[axis]);
        if (is_linked(below, axis)) values(0, cell) += exact(cell) - exact(below);
        if (!is_linked(cell, axis)) continue;
        values(0, cell) += exact(cell) - exact(above);
        marks(0, cell) += link_mark(axis);
      }
      if (split.periodic.x || cell.x + 1 < split.cells.x || is_solid(cell)) return;
      marks(0, cell) += held_face_mark;
      values(0, cell) += 2 * exact(cell);
    });
    result = grid.solve(marks, values, {.smoother = smoother});
    std::vector<double> solution(volume(split.cells));
    for_each_cell(split.share(),
                  [&](Int3 cell) { solution[number_in(split.cells, cell)] = values(0, cell); });
    return solution;
  }
};

GridSplit whole_grid(Int3 cells, Bool3 periodic = {}) {
  return {cells.z > 1 ? 3 : 2, cells, periodic, {{{}, cells}}};
}

TEST(ExactSum, KeepsWhatRoundingWouldLose) {
  ExactSum sum, other;
  for (const double term : {0x1p60, 0x1.8p-90, -3.25, -0x1p60}) sum.add(term);
  other.add(3.25);
  sum.add(other);
  EXPECT_EQ(sum.value(), 0x1.8p-90);
  sum.add(-0x1.8p-90);
  sum.add(-0.1);
  EXPECT_EQ(sum.value(), -0.1);
  sum.add(NAN);
  EXPECT_EQ(sum.value(), HUGE_VAL);
}

TEST(Poisson, FindsAKnownSolutionWithEitherSmoother) {
  const auto cpu = open_cpu(1);
  for (const Smoother smoother : {Smoother::red_black, Smoother::jacobi}) {
    for (const Obstacle obstacle : {Obstacle::none, Obstacle::ball, Obstacle::plates}) {
      for (const GridSplit& split : {whole_grid({45, 37, 1}), whole_grid({19, 17, 13}, {true, true, true})}) {
        const Problem problem{split, obstacle, smoother};
        PoissonResult result;
        const std::vector<double> solution = problem.solve(*cpu, result);
        EXPECT_TRUE(result.converged);
        const double level = split.periodic.x ? solution[0] - problem.exact({}) : 0;
        double error = 0;
        for_each_cell(split.share(), [&](Int3 cell) {
          if (!problem.is_solid(cell))
            error = std::max(error,
                             std::abs(solution[number_in(split.cells, cell)] - level - problem.exact(cell)));
        });
        EXPECT_LT(error, 1e-6);
      }
    }
  }
}

// Without multigrid's coarse grids the iterations would grow as the side does.
TEST(Poisson, IterationsHardlyGrowWithTheGrid) {
  const auto cpu = open_cpu(1);
  for (const Obstacle obstacle : {Obstacle::none, Obstacle::ball, Obstacle::plates, Obstacle::grains}) {
    for (const auto& sizes : {std::vector<Int3>{{50, 50, 1}, {400, 400, 1}}, {{24, 24, 24}, {48, 48, 48}}}) {
      std::vector<int> iterations;
      for (const Int3 cells : sizes) {
        PoissonResult result;
        Problem{whole_grid(cells), obstacle}.solve(*cpu, result);
        EXPECT_TRUE(result.converged);
        iterations.push_back(result.iterations);
        fmt::print("obstacle {}, {} x {} x {}: {} iterations\n", int(obstacle), cells.x, cells.y, cells.z,
                   result.iterations);
      }
      EXPECT_LE(iterations[1], 1.5 * iterations[0]);
      EXPECT_LE(iterations[1], 30);
    }
  }
}

std::vector<Problem> awkward_problems() {
  return {{whole_grid({21, 15, 7}, {false, true, true}), Obstacle::plates},
          {whole_grid({17, 13, 6}, {true, false, false}), Obstacle::grains, Smoother::jacobi},
          {whole_grid({33, 23, 1}, {true, true, false}), Obstacle::ball}};
}

TEST(Poisson, GivesTheSameBitsOnAnyRanks) {
  for (const Problem& problem : awkward_problems()) {
    PoissonResult result;
    const std::vector<double> alone = problem.solve(*open_cpu(2), result);
    const auto [x, y, z] = problem.split.cells;
    const std::vector<CellBox> shares =
        z > 1 ? std::vector<CellBox>{{{0, 0, 0}, {x, 5, 3}},
                                     {{0, 5, 0}, {x, y, 3}},
                                     {{0, 0, 3}, {x, y, 4}},
                                     {{0, 0, 4}, {x, 1, z}},
                                     {{0, 1, 4}, {x, y, z}}}
              : std::vector<CellBox>{{{0, 0, 0}, {x, 7, 1}}, {{0, 7, 0}, {x, 8, 1}}, {{0, 8, 0}, {x, y, 1}}};
    test::ThreadRanks::run(int(shares.size()), [&](Ranks& ranks) {
      Problem part = problem;
      part.split.shares = shares;
      part.split.ranks = &ranks;
      PoissonResult own;
      std::vector<double> solution = part.solve(*open_cpu(1), own);
      ranks.merge(std::span(solution));
      EXPECT_EQ(own.residual, result.residual);
      EXPECT_TRUE(solution == alone);
    });
  }
}

TEST(GpuPoisson, GivesTheBitsOfTheCpu) {
  if (const std::string why = why_no_gpu(); !why.empty()) GTEST_SKIP() << why;
  std::vector<Problem> problems = awkward_problems();
  problems.push_back({whole_grid({83, 70, 61}), Obstacle::plates});
  for (const Problem& problem : problems) {
    PoissonResult on_cpu, on_gpu;
    EXPECT_TRUE(problem.solve(*open_gpu(), on_gpu) == problem.solve(*open_cpu(0), on_cpu));
    EXPECT_EQ(on_gpu.residual, on_cpu.residual);
  }
}

}  // namespace
}  // namespace ostro::testing
