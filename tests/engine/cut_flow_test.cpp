// Flows along modelled bodies where the geometry is hardest: narrow gaps and thin plates.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "setup/capabilities.hpp"
#include "tests/engine/outcome.hpp"

namespace ostro::testing {
namespace {

class CutFlow : public ::testing::Test {
  void SetUp() override {
    if (std::ranges::none_of(built_schemes(), [](const Numerics& scheme) {
          return stores_moments(scheme) && scheme.precision == "fp32";
        }))
      GTEST_SKIP() << "this build lacks the kernels";
  }
};

/// Returns a box with hardly any viscosity, and modelled walls.
Case modelled_box(Int3 cells, const Polygon& solid) {
  const int dimensions = cells.z == 1 ? 2 : 3;
  Case flow = closed_box(dimensions, cells, 0.500001);
  flow.numerics.collision = "moments";
  flow.numerics.lattice = default_lattice("moments", dimensions);
  flow.numerics.smagorinsky = 0.1;
  flow.numerics.wall_model = true;
  flow.bodies.push_back({.name = "wall", .shape = solid});
  if (dimensions == 3) make_periodic(flow, 2);
  return flow;
}

// Without the nodes' lag, a wave that changes its sign at each step grows until it is as fast as the flow.
TEST_F(CutFlow, AFastStreamInANarrowGapStaysQuiet) {
  constexpr double speed = 0.15;
  for (const int depth : {1, 2}) {
    for (const auto& [length, rise, gap] :
         {std::tuple(24, 0, 1.0), {24, 0, 2.0}, {24, 0, 5.0}, {8, 8, 3.3}, {16, 8, 0.9}, {32, 8, 0.8}}) {
      SCOPED_TRACE(fmt::format("a gap of {} at a slope of {}/{}, on {} layers", gap, rise, length, depth));
      const double low = rise == 0 ? 0 : 0.3, high = low + 8 - gap;
      Case flow =
          modelled_box({length, 8, depth},
                       {{{0, low}, {double(length), low + rise}, {double(length), high + rise}, {0, high}}});
      make_periodic(flow, 0);
      make_periodic(flow, 1);
      const Vec3 along = to_real({length, rise, 0}) / std::hypot(length, rise);
      flow.initial_velocity[0] = Expression(fmt::format("{} + 0.001 * sin(x * x)", speed * along.x), {});
      flow.initial_velocity[1] = Expression(fmt::format("{} + 0.001 * sin(x * x + y)", speed * along.y), {});
      // This force about balances the friction.
      for (int axis = 0; axis < 2; ++axis) flow.acceleration[axis] = 2e-5 * along[axis] / (gap * along.x);

      Simulation simulation(flow);
      simulation.advance(600);
      const Region all{{{}, flow.domain.cells}};
      const std::vector<double> before = simulation.field<double>(all).velocity;
      simulation.advance(1);
      const std::vector<double> after = simulation.field<double>(all).velocity;
      for (std::size_t k = 0; k < before.size(); ++k) ASSERT_NEAR(after[k], before[k], 0.01 * speed);
      EXPECT_GT(simulation.totals().max_speed, speed / 2);
    }
  }
}

TEST_F(CutFlow, NothingPassesThroughAThinPlate) {
  for (const int depth : {1, 2}) {
    // The plate runs through the middle of the box, and the flow starts above it only.
    Case flow = modelled_box({24, 24, depth}, {{{-4, 6}, {28, 18}, {28, 18.01}, {-4, 6.01}}});
    flow.initial_velocity[0] = Expression("0.02 * max(0, y - 19)", {});
    Simulation simulation(flow);
    simulation.advance(300);
    std::vector<Int3> above, below;
    for_each_cell({{}, flow.domain.cells}, [&](Int3 cell) {
      if (!simulation.geometry().solid[cell])
        (cell.y + 0.5 > 6 + (cell.x + 4.5) * 3 / 8 ? above : below).push_back(cell);
    });
    const auto fastest = [&](const std::vector<Int3>& cells) {
      double most = 0;
      for (const FlowSample& sample : simulation.sample(cells)) most = std::max(most, norm(sample.velocity));
      return most;
    };
    EXPECT_GT(fastest(above), 0.01);
    EXPECT_EQ(fastest(below), 0);
  }
}

}  // namespace
}  // namespace ostro::testing
