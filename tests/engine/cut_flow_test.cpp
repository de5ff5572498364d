// Flows along modelled bodies where the geometry is hardest: narrow gaps and thin plates.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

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

// The pipe is so short and so smooth that its friction takes about 0.01 of the dynamic pressure.
TEST_F(CutFlow, AUniformStreamPassesTheOpeningsOfAPipe) {
  constexpr double speed = 0.08, radius = 5.3, flow_rate = speed * std::numbers::pi * radius * radius;
  for (const auto& [from, to] :
       {std::pair(Vec3{1.3, 7, 7.2}, Vec3{14, 7, 7.2}), {{2, 6, 7}, {13.5, 8.5, 7.5}}}) {
    SCOPED_TRACE(fmt::format("from x = {}", from.x));
    Case flow = modelled_box({16, 15, 14}, {});
    flow.viscosity = 1e-8;
    flow.bodies = {{.name = "pipe", .shape = Cylinder{from, to, radius}, .fluid_inside = true}};
    const Vec3 along = (to - from) / norm(to - from);
    flow.openings = {{.name = "in",
                      .center = from,
                      .normal = along,
                      .radius = radius,
                      .type = BoundaryType::flow_rate,
                      .flow_rate = flow_rate},
                     {.name = "out", .center = to, .normal = -along, .radius = radius}};
    for (int axis = 0; axis < 3; ++axis) flow.initial_velocity[axis] = speed * along[axis];
    Simulation simulation(flow);
    simulation.advance(500);
    constexpr int samples = 40;
    double drop = 0, outflow = 0;
    for (int sample = 0; sample < samples; ++sample) {
      simulation.advance(9);
      const std::vector<PortFlow> ports = simulation.ports();
      ASSERT_NEAR(ports[0].flow_rate, flow_rate, 1e-5 * flow_rate);
      drop += (ports[0].pressure - ports[1].pressure) / samples;
      outflow -= ports[1].flow_rate / samples;
    }
    EXPECT_NEAR(drop / (speed * speed / 2), 0.01, 0.03);
    EXPECT_NEAR(outflow, flow_rate, 1e-3 * flow_rate);
    EXPECT_LT(simulation.totals().max_speed, 1.2 * speed);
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
