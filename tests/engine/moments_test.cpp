// Stored moments against populations and exact solutions.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "setup/capabilities.hpp"
#include "tests/engine/outcome.hpp"

namespace ostro::testing {
namespace {

std::vector<Numerics> moment_schemes() {
  std::vector<Numerics> schemes = built_schemes();
  std::erase_if(schemes, [](const Numerics& scheme) { return !stores_moments(scheme); });
  return schemes;
}

bool is_built(const std::string& collision, const std::string& precision) {
  return std::ranges::any_of(built_schemes(), [&](const Numerics& scheme) {
    return scheme.collision == collision && scheme.precision == precision;
  });
}

class WithMoments : public ::testing::Test {
  void SetUp() override {
    if (!is_built("moments", "fp32") || !is_built("moments", "fp16") || !is_built("regularized", "fp32"))
      GTEST_SKIP() << "this build lacks the kernels";
  }
};

Case moment_box(int dimensions, Int3 cells, double tau) {
  Case flow = closed_box(dimensions, cells, tau);
  flow.numerics.collision = "moments";
  flow.numerics.lattice = default_lattice("moments", dimensions);
  return flow;
}

FlowField<double> flow_after(const Case& flow, int steps) {
  Simulation simulation(flow);
  simulation.advance(steps);
  return simulation.field<double>(Region{{{}, flow.domain.cells}});
}

double largest_difference(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  for (std::size_t k = 0; k < a.size(); ++k) largest = std::max(largest, std::abs(a[k] - b[k]));
  return largest;
}

// The regularised collision leaves nothing but these moments, so the two differ only in rounding, whatever
// the boundaries are.
TEST_F(WithMoments, NothingIsLostOfTheRegularisedCollision) {
  for (unsigned seed = 0; seed < seed_count(40); ++seed) {
    Case flow = random_case(seed, {seed % 2 == 0 ? "D2Q9" : "D3Q27", "regularized", "fp32"});
    flow.numerics.smagorinsky.reset();
    // The two start a velocity field with other moments of the third order.
    flow.initial_velocity = {};
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, describe(flow, flow.execution)));
    const FlowField<double> expected = flow_after(flow, compared_steps);
    flow.numerics.collision = "moments";
    const FlowField<double> found = flow_after(flow, compared_steps);
    EXPECT_LT(largest_difference(found.velocity, expected.velocity), 1e-6);
    EXPECT_LT(largest_difference(found.pressure, expected.pressure), 1e-6);
  }
}

void compare_moment_executions(Backend backend, unsigned seeds) {
  const std::vector<Numerics> schemes = moment_schemes();
  for (unsigned seed = 0; seed < seed_count(seeds); ++seed) {
    const Case flow = random_case(seed + 2000, schemes[seed % schemes.size()]);
    Dice dice(seed);
    const Outcome expected = outcome_of(flow, plainest(), dice, false);
    EXPECT_LT(expected.totals.max_speed, 0.2) << seed;
    for (int trial = 0; trial < 2; ++trial) {
      const Execution execution = random_execution(dice, flow.domain, backend);
      SCOPED_TRACE(fmt::format("seed {}: {}", seed, describe(flow, execution)));
      expect_same(expected, outcome_of(flow, execution, dice, trial == 0));
    }
  }
}

TEST_F(WithMoments, EverySplitGivesTheSameBits) { compare_moment_executions(Backend::cpu, 32); }

TEST(GpuMoments, GiveTheCpusBits) {
  if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  compare_moment_executions(Backend::cuda, 120);
}

// Each step takes a fiftieth of the last bit from the wave, which rounding to the nearest would give back.
TEST_F(WithMoments, SixteenBitsFollowADecayFarUnderTheirLastBit) {
  constexpr int cells = 64, steps = 20000;
  constexpr double viscosity = 1e-3, speed = 0.03, wavenumber = 2 * std::numbers::pi / cells;
  Case flow = moment_box(2, {cells, cells, 1}, 0.5 + 3 * viscosity);
  for (const int axis : {0, 1}) make_periodic(flow, axis);
  flow.numerics.precision = "fp16";
  flow.initial_velocity[0] = Expression("u * sin(k * y)", {{"u", speed}, {"k", wavenumber}});
  Simulation simulation(flow);
  simulation.advance(steps);
  const double exact = speed * speed / 4 * std::exp(-2 * viscosity * wavenumber * wavenumber * steps);
  EXPECT_NEAR(simulation.totals().kinetic_energy / exact, 1, 0.005);
}

TEST_F(WithMoments, SixteenBitsReportAFlowThatLeavesTheirRange) {
  Case flow = moment_box(2, {32, 32, 1}, 0.6);
  for (const int axis : {0, 1}) make_periodic(flow, axis);
  flow.numerics.precision = "fp16";
  flow.acceleration[0] = 1e-4;
  Simulation simulation(flow);
  simulation.advance(2000);
  EXPECT_TRUE(simulation.is_bounded());
  // No stored velocity can reach 1, at which other schemes are unbounded. The force would pass 1/2 by step
  // 5000.
  while (simulation.is_bounded() && simulation.step() < 5000) simulation.advance(100);
  EXPECT_FALSE(simulation.is_bounded());
}

/// The mean speed in a channel whose exact flow is a parabola with a peak of 0.1.
double channel_speed(int dimensions, std::optional<double> constant, bool is_vreman) {
  constexpr int height = 12;
  constexpr double viscosity = 4e-3, force = 0.8 * viscosity / (height * height);
  Case flow = moment_box(dimensions, {16, height, dimensions == 3 ? 2 : 1}, 0.5 + 3 * viscosity);
  make_periodic(flow, 0);
  if (dimensions == 3) make_periodic(flow, 2);
  flow.acceleration[0] = force;
  flow.initial_velocity[0] = Expression("0.4 * y * (h - y) / h^2", {{"h", height}});
  flow.numerics.smagorinsky = constant;
  flow.numerics.is_vreman = is_vreman;
  Simulation simulation(flow);
  simulation.advance(15000);
  return simulation.totals().mean_velocity.x;
}

TEST_F(WithMoments, VremansViscosityVanishesInLaminarShear) {
  for (const int dimensions : {2, 3}) {
    const double plain = channel_speed(dimensions, {}, false);
    EXPECT_NEAR(plain, 0.2 / 3, 0.001);
    EXPECT_NEAR(channel_speed(dimensions, 0.17, true) / plain, 1, 0.005);
    EXPECT_LT(channel_speed(dimensions, 0.17, false) / plain, 0.9);
  }
}

// In the vortices u = U sin x cos y, v = -U cos x sin y the gradient is U k [[a, -b], [b, -a]], with
// a = cos x cos y and b = sin x sin y. So nu_t = 2.5 C^2 U k |b^2 - a^2| / sqrt(2 a^2 + 2 b^2), and the
// model takes 4 nu_t (U k a)^2 of energy in a step.
TEST_F(WithMoments, VremansViscosityTakesItsEnergyFromVorticesInEachPlane) {
  constexpr int cells = 48, steps = 300;
  constexpr double speed = 0.02, constant = 0.3, viscosity = 1e-3, k = 2 * std::numbers::pi / cells;
  double exact = 0;
  for_each_cell({{}, {cells, cells, 1}}, [&](Int3 cell) {
    const double x = k * (cell.x + 0.5), y = k * (cell.y + 0.5);
    const double a = std::cos(x) * std::cos(y), b = std::sin(x) * std::sin(y);
    const double eddy =
        2.5 * constant * constant * speed * k * std::abs(b * b - a * a) / std::sqrt(2 * (a * a + b * b));
    exact += steps * 4 * eddy * std::pow(speed * k * a, 2) / (cells * cells);
  });
  // The fluid's own viscosity slows the vortices meanwhile, and the loss goes with their speed's cube.
  exact *= std::exp(-5 * viscosity * k * k * steps);
  for (const auto& [dimensions, first, second] : {std::tuple(2, 0, 1), {3, 0, 1}, {3, 0, 2}, {3, 1, 2}}) {
    Int3 extents{16, 1, 1};
    extents[first] = extents[second] = cells;
    Case flow = moment_box(dimensions, extents, 0.5 + 3 * viscosity);
    for (int axis = 0; axis < dimensions; ++axis) make_periodic(flow, axis);
    const auto formula = [&, p = "xyz"[first], q = "xyz"[second]](const char* text) {
      return Expression(fmt::format(fmt::runtime(text), p, q), {{"u", speed}, {"k", k}});
    };
    flow.initial_velocity[first] = formula("u * sin(k * {}) * cos(k * {})");
    flow.initial_velocity[second] = formula("-u * cos(k * {}) * sin(k * {})");
    flow.initial_pressure = formula("u^2 / 4 * (cos(2 * k * {}) + cos(2 * k * {}))");
    Simulation plain(flow);
    flow.numerics.smagorinsky = constant;
    flow.numerics.is_vreman = true;
    Simulation modelled(flow);
    plain.advance(steps);
    modelled.advance(steps);
    EXPECT_NEAR((plain.totals().kinetic_energy - modelled.totals().kinetic_energy) / exact, 1, 0.03)
        << first << second;
  }
}

}  // namespace
}  // namespace ostro::testing
