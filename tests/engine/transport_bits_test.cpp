// Heat and species have the same bits however they are computed, stay in their range, and are conserved.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "solver/transport/transport.hpp"
#include "tests/engine/refined_case.hpp"

namespace ostro::testing {
namespace {

constexpr double uniform_species_value = 0.7;

/// It has heat, a species that is uniform, and a dye between 0 and 1.
Case random_case_with_scalars(unsigned seed) {
  Case flow = random_refined_case(seed);
  if (seed % 3 != 0) flow.refine.clear();
  Dice dice(seed);
  const auto diffusivity = [&] { return std::pow(10, dice.real(-4, -1)); };
  flow.heat = {.fluid = {diffusivity(), 1, 1},
               .expansion = dice.one_in(3) ? 0 : 1e-3,
               .gravity = {0.01, -0.02, 0},
               .initial = {"300 + sin(0.3 * x + 0.5 * y - 0.2 * z)", {}},
               .reference = 300,
               .has_steady_solids = dice.one_in(3)};
  flow.species = {{"uniform", diffusivity(), 0, uniform_species_value},
                  {"dye", diffusivity(), 0.002, {"sin(0.7 * x - 0.4 * y + z) > 0 ? 1 : 0", {}}}};
  const auto vary = [&](ScalarConditions& conditions) {
    if (dice.one_in(2)) conditions.temperature = {"300 + cos(0.2 * y) * cos(0.1 * t)", {}};
    if (dice.one_in(2)) conditions.species = {std::nullopt, dice.real(0, 1)};
  };
  for (Face& face : std::span(flow.faces).first(2 * std::size_t(flow.domain.dimensions))) {
    if (face.kind().is_wall() || face.kind().is_inlet()) vary(face.scalars);
    if (face.kind().is_wall() && !face.scalars.temperature) face.scalars.heat_flux = 1e-4;
  }
  for (Body& body : flow.bodies) {
    if (body.slides() || dice.one_in(3)) {
      vary(body.scalars);
    } else {
      body.material = Material{std::pow(10, dice.real(-3, 1)), dice.real(1, 5), 1};
      body.power = 0.01;
    }
  }
  return flow;
}

/// Adds a ball that crosses whatever lies in its way, and releases the dye while it moves.
Case with_moving_ball(Case flow, unsigned seed) {
  const Int3 cells = flow.domain.cells;
  const Vec3 center{0.45 * cells.x, 0.5 * cells.y, flow.domain.dimensions == 3 ? 0.5 * cells.z : 0};
  Body& ball = flow.bodies.emplace_back(
      Body{.name = "ball", .shape = Sphere{center, seed % 4 == 0 ? 0.6 : 3.3}, .center = center});
  ball.motion = {.velocity = {0.04, -0.03, 0}};
  if (seed % 2 == 0) ball.power = {"0.01 + 1e-4 * t", {}};
  if (seed % 2 == 1) ball.scalars = {.temperature = 301, .species = {std::nullopt, 0.5}};
  flow.heat->source = 1e-4;
  flow.species[1].release = 7;
  return flow;
}

void compare_scalar_executions(Backend backend, unsigned seeds) {
  for (unsigned seed = 0; seed < seed_count(seeds); ++seed)
    expect_same_on_ranks_and_after_restart(random_case_with_scalars(seed), seed, backend);
  for (unsigned seed = 0; seed < seed_count(seeds) / 3; ++seed)
    expect_same_on_ranks_and_after_restart(with_moving_ball(random_case_with_scalars(seed), seed), seed,
                                           backend);
}

TEST(TransportBits, AreTheSameForEveryExecutionAndAfterARestart) {
  compare_scalar_executions(Backend::cpu, 6);
}

TEST(GpuTransportBits, AreThoseOfTheCpu) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_scalar_executions(Backend::cuda, 40);
}

// The fluid warms by 8 K, whose weight would change the lattice's density by 6 %.
void compare_warming_boxes(Backend backend) {
  Case flow = closed_box(2, {24, 24, 1});
  flow.heat = {
      .fluid = {0.1, 1, 1}, .expansion = 1e-3, .gravity = {0, -0.1, 0}, .initial = 300, .reference = 300};
  flow.heat->source = 0.004;
  flow.faces[0].scalars.heat_flux = 1e-3;
  flow.execution = plainest();
  Simulation whole(flow);
  whole.advance(2000);
  const std::vector<double> pressures = whole.field<double>("pressure", {{{}, flow.domain.cells}}).values;
  EXPECT_LT(3 * (std::ranges::max(pressures) - std::ranges::min(pressures)), 1e-3);

  flow.execution.backend = backend;
  Simulation first(flow), resumed(flow);
  first.advance(1001);
  load_saved_state(resumed, saved_state(first));
  resumed.advance(999);
  EXPECT_EQ(resumed.state_hash(), whole.state_hash());
}

TEST(TransportBits, AClosedBoxWarmsWithoutBeingCompressed) { compare_warming_boxes(Backend::cpu); }

TEST(GpuTransportBits, AreThoseOfTheCpuInAClosedBoxThatWarms) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_warming_boxes(Backend::cuda);
}

TEST(TransportBits, StayInRangeAndBalanceInRandomCases) {
  for (unsigned seed = 0; seed < seed_count(12); ++seed) {
    Case flow = random_case_with_scalars(seed % 8 + 100);
    if (seed >= 8) flow = with_moving_ball(flow, seed);
    flow.execution = plainest();
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, describe(flow, flow.execution)));
    Simulation simulation(flow);
    simulation.advance(60);
    const std::vector<ScalarFigures> figures = simulation.scalar_figures();
    EXPECT_NEAR(figures[1].fluid.least, uniform_species_value, 1e-12);
    EXPECT_NEAR(figures[1].fluid.greatest, uniform_species_value, 1e-12);
    EXPECT_GE(figures[2].fluid.least, -1e-12);
    EXPECT_LE(figures[2].fluid.greatest, 1 + 1e-12);
    for (int scalar = 0; scalar < 3; ++scalar) {
      const ScalarContent content = simulation.transport()->content(scalar);
      // The fluxes are in single precision.
      EXPECT_NEAR(content.amount, simulation.transport()->ledger(scalar).expected_amount(),
                  1e-6 * content.magnitude)
          << "scalar " << scalar;
    }
  }
}

}  // namespace
}  // namespace ostro::testing
