// Whole simulations against conservation laws and exact solutions, for every operator, lattice and precision.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "setup/capabilities.hpp"
#include "solver/simulation.hpp"
#include "tests/engine/random_case.hpp"

namespace ostro::testing {
namespace {

using Choice = std::tuple<std::string, std::string, std::string>;

std::vector<Choice> all_choices() {
  std::vector<Choice> choices;
  for (const Numerics& scheme : built_schemes())
    choices.emplace_back(scheme.lattice, scheme.collision, scheme.precision);
  return choices;
}

class EveryScheme : public ::testing::TestWithParam<Choice> {
 protected:
  static int dimensions() {
    return std::ranges::any_of(lattice_velocities(std::get<0>(GetParam())), &Int3::z) ? 3 : 2;
  }

  static Case box(Int3 cells) {
    if (dimensions() == 2) cells.z = 1;
    Case flow = closed_box(dimensions(), cells);
    flow.numerics.lattice = std::get<0>(GetParam());
    flow.numerics.collision = std::get<1>(GetParam());
    flow.numerics.precision = std::get<2>(GetParam());
    flow.execution.steps_per_pass = 2;
    flow.execution.threads = 1;
    return flow;
  }

  /// Returns half the spacing of stored values next to 1.
  static double rounding() {
    const std::string& precision = std::get<2>(GetParam());
    return precision == "fp64" ? 0x1p-53 : precision == "fp32" ? 0x1p-24 : 0x1p-11;
  }
};

TEST_P(EveryScheme, KeepsItsMassBetweenWallsMirrorsAndPeriodicFaces) {
  constexpr double speed = 0.02;
  for (const BoundaryType type : {BoundaryType::wall, BoundaryType::slip, BoundaryType::periodic}) {
    Case flow = box({23, 17, 7});
    stir(flow, speed);
    for (int face = 0; face < 2 * dimensions(); ++face) flow.faces[face].type = type;
    for (int axis = 0; type == BoundaryType::periodic && axis < dimensions(); ++axis)
      make_periodic(flow, axis);
    Simulation simulation(flow);
    simulation.advance(200);
    EXPECT_LT(std::abs(simulation.totals().mass_drift), 4 * speed * rounding());
  }
}

TEST_P(EveryScheme, KeepsItsMassWhereALidMeetsAnyClosedFace) {
  constexpr double speed = 0.02;
  for (const Face& side : {Face{.type = BoundaryType::wall}, Face{.type = BoundaryType::slip},
                           Face{.type = BoundaryType::wall, .velocity = {0, speed}}}) {
    Case flow = box({13, 11, 5});
    flow.faces[3].velocity[0] = speed;
    flow.faces[0] = side;
    Simulation simulation(flow);
    simulation.advance(200);
    EXPECT_LT(std::abs(simulation.totals().mass_drift), 4 * speed * rounding());
  }
}

TEST_P(EveryScheme, DampsAShearWaveAtItsViscosityOnAnyGrid) {
  constexpr int steps = 100, wavelength = 47;
  for (const int rows :
       {wavelength,
        dimensions() == 2 && std::get<1>(GetParam()) == "trt" ? 1400 * wavelength : 2 * wavelength}) {
    Case flow = box({1, rows, 3});
    for (int axis = 0; axis < dimensions(); ++axis) make_periodic(flow, axis);
    flow.initial_velocity[0] = Expression(fmt::format("0.05 * sin(2 * pi * y / {})", wavelength), {});
    Simulation simulation(flow);
    simulation.advance(steps);
    const double k = 2 * std::numbers::pi / wavelength,
                 energy = 0.05 * 0.05 / 4 * std::exp(-2 * flow.viscosity * k * k * steps);
    const FlowTotals totals = simulation.totals();
    EXPECT_NEAR(totals.kinetic_energy, energy, 0.005 * energy);
    EXPECT_NEAR(totals.enstrophy, k * k * energy, 0.012 * k * k * energy);
  }
}

// Galilean invariance, to the order of the stream's speed squared.
TEST_P(EveryScheme, DampsAShearWaveAlikeInAStream) {
  constexpr int steps = 200, wavelength = 48;
  Case flow = box({1, wavelength, 1});
  for (int axis = 0; axis < dimensions(); ++axis) make_periodic(flow, axis);
  flow.initial_velocity = {Expression(fmt::format("0.03 * sin(2 * pi * y / {})", wavelength), {}), 0.06};
  Simulation simulation(flow);
  simulation.advance(steps);
  const double k = 2 * std::numbers::pi / wavelength,
               amplitude = 0.03 * std::exp(-flow.viscosity * k * k * steps);
  const FlowField<double> field = simulation.field<double>({{{}, flow.domain.cells}});
  for (std::size_t y = 0; y < wavelength; ++y) {
    EXPECT_NEAR(field.velocity[3 * y], amplitude * std::sin(k * (double(y) + 0.5 - 0.06 * steps)),
                0.01 * amplitude);
  }
}

// Between a resting and a moving wall the stress is uniform, and is (nu + C^2 |S|) S. The walls are bodies
// that lie a quarter of a cell off the half-way line, so their links are interpolated.
TEST_P(EveryScheme, CarriesTheStressOfItsEddyViscosityBetweenInterpolatedWalls) {
  if (std::get<2>(GetParam()) == "fp16") GTEST_SKIP() << "a steady state is not found to 1 % in fp16";
  constexpr double speed = 0.05, constant = 2, gap = 7.5;
  Case flow = box({4, 12, 4});
  for (int axis = 0; axis < dimensions(); axis += 2) make_periodic(flow, axis);
  flow.numerics.smagorinsky = constant;
  flow.execution.steps_per_pass = 1;
  const double depth = dimensions() == 3 ? 4 : 0;
  flow.bodies.push_back({.name = "floor", .shape = Box{{-4, -1, -depth}, {8, 2.25, 2 * depth}}});
  flow.bodies.push_back({.name = "belt", .shape = Box{{-4, 2.25 + gap, -depth}, {8, 13, 2 * depth}}});
  flow.bodies.back().velocity = {speed, 0, 0};
  Simulation simulation(flow);
  simulation.advance(1000);
  const double strain = speed / gap, stress = (flow.viscosity + constant * constant * strain) * strain;
  const double force = stress * (dimensions() == 3 ? 16 : 4);
  EXPECT_NEAR(simulation.loads()[0].force.x, force, 0.005 * force);
}

TEST_P(EveryScheme, GainsTheMomentumThatAForceGives) {
  Case flow = box({16, 8, 2});
  for (int axis = 0; axis < dimensions(); ++axis) make_periodic(flow, axis);
  flow.acceleration[0] = Expression("1e-4 * t", {});
  Simulation simulation(flow);
  simulation.advance(20);
  const double rounding_of_sum = double(volume(flow.domain.cells)) * 0x1p-53;
  EXPECT_NEAR(simulation.totals().mean_velocity.x, 0.02, 0.02 * (20 * rounding() + rounding_of_sum));
  const Int3 cell{3, 4, 0};
  EXPECT_NEAR(simulation.sample({&cell, 1})[0].velocity.x, 0.02, 0.02 * 20 * rounding());
}

INSTANTIATE_TEST_SUITE_P(Flow, EveryScheme, ::testing::ValuesIn(all_choices()), [](const auto& entry) {
  return fmt::format("{}_{}_{}", std::get<0>(entry.param), std::get<1>(entry.param),
                     std::get<2>(entry.param));
});

// Kolmogorov flow: a force a sin(k y) is balanced by u = a sin(k y) / (nu k^2).
TEST(ForceField, DrivesKolmogorovFlow) {
  for (const char* force : {"1e-5 * sin(2 * pi * y / 48)", "1e-5 * sin(2 * pi * y / 48 + exp(-t))"}) {
    Case flow = closed_box(2, {2, 48, 1});
    make_periodic(flow, 0);
    make_periodic(flow, 1);
    flow.acceleration[0] = Expression(force, {});
    Simulation simulation(flow);
    simulation.advance(5000);
    const double k = 2 * std::numbers::pi / 48, peak = 1e-5 / (flow.viscosity * k * k);
    const FlowField<double> field = simulation.field<double>({{{}, {1, 48, 1}}});
    for (std::size_t y = 0; y < 48; ++y)
      EXPECT_NEAR(field.velocity[3 * y], peak * std::sin(k * (double(y) + 0.5)), 0.004 * peak);
  }
}

TEST(Openings, LetInTheirFlowRateAndAreRefusedOffTheCapOrBackToFront) {
  const Vec3 from{9, 9, 9}, axis = Vec3{6, 2, 3} / 7.0, to = from + 21.0 * axis;
  Case flow = closed_box(3, {36, 24, 28});
  flow.bodies.push_back({.name = "pipe", .shape = Cylinder{from, to, 6}, .fluid_inside = true});
  flow.openings = {{.name = "in",
                    .center = from,
                    .normal = axis,
                    .radius = 6,
                    .type = BoundaryType::flow_rate,
                    .flow_rate = 0.5},
                   {.name = "out", .center = to, .normal = -axis, .radius = 6}};
  Simulation simulation(flow);
  simulation.advance(3);
  EXPECT_NEAR(simulation.ports()[0].flow_rate, 0.5, 1e-6);

  flow.openings[1].normal = axis;
  EXPECT_THROW(Simulation{flow}, Error);
  flow.openings[1] = {.name = "out", .center = to - 7.0 * axis, .normal = -axis, .radius = 6.5};
  EXPECT_THROW(Simulation{flow}, Error);
}

TEST(Openings, ReachAcrossAPeriodicFace) {
  Case flow = closed_box(2, {16, 16, 1});
  make_periodic(flow, 1);
  flow.faces[1].type = BoundaryType::pressure;
  flow.openings = {{.name = "in",
                    .normal = {1, 0, 0},
                    .radius = 4.25,
                    .type = BoundaryType::velocity,
                    .velocity = {0.01}}};
  Simulation simulation(flow);
  simulation.advance(1);
  EXPECT_NEAR(simulation.ports()[1].flow_rate, 0.01 * 8.5, 0.01 * 0.25);
}

TEST(Storage, IsSparseForAMostlySolidDomain) {
  Case flow = closed_box(3, {64, 64, 64});
  flow.bodies.push_back({.name = "cave", .shape = Sphere{{32, 32, 32}, 23.2}, .fluid_inside = true});
  const ExecutionInfo info = Simulation(flow).execution();
  EXPECT_TRUE(info.sparse);
  EXPECT_NEAR(double(info.updated_cells) / (64 * 64 * 64), 0.2, 0.005);
  EXPECT_LT(double(info.bytes), 0.4 * 64 * 64 * 64 * bytes_per_update(flow.numerics));
}

TEST(Storage, IsTheTwoBuffersAndUnderATenthMore) {
  Case flow = closed_box(3, {96, 96, 96});
  flow.faces[3].velocity[0] = 0.02;
  flow.execution.steps_per_pass = 1;
  EXPECT_LT(double(Simulation(flow).execution().bytes), 1.1 * 96 * 96 * 96 * bytes_per_update(flow.numerics));
}

TEST(Storage, RefusesAGridThatCannotFitAndOffersOneThatDoes) {
  try {
    const Simulation simulation(closed_box(3, {20000, 20000, 20000}));
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ExitCode::machine_failure);
    EXPECT_NE(std::string(error.what()).find("largest"), std::string::npos);
  }
}

}  // namespace
}  // namespace ostro::testing
