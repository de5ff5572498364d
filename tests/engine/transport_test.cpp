// The scalars against exact solutions. The cases are in lattice units.
#include "solver/transport/transport.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>

#include "backend/transport/loops.hpp"
#include "tests/engine/outcome.hpp"

namespace ostro::testing {
namespace {

using std::numbers::pi;

Expression in_space(const std::string& text) { return {text, {}}; }

/// The greatest error of a scalar at the cells' centres, among those where `exact` gives a number.
double greatest_error(Simulation& simulation, const std::string& name,
                      const std::function<double(Vec3)>& exact) {
  const Domain& domain = simulation.flow().domain;
  const std::vector<double> values = simulation.field<double>(name, {{{}, domain.cells}}).values;
  double most = 0;
  for_each_cell({{}, domain.cells}, [&](Int3 cell) {
    const double expected = exact(domain.center_of(cell));
    if (!std::isnan(expected)) most = std::max(most, std::abs(values[domain.number_of(cell)] - expected));
  });
  return most;
}

void expect_balance(Simulation& simulation, double share) {
  Transport& scalars = *simulation.transport();
  const ScalarContent content = scalars.content(0);
  EXPECT_NEAR(content.amount, scalars.ledger(0).expected_amount(), share * content.magnitude);
}

Case oblique_stream(int cells) {
  Case flow = closed_box(2, {cells, cells, 1});
  for (const int axis : {0, 1}) make_periodic(flow, axis);
  flow.initial_velocity = {0.04, -0.03, 0};
  flow.reference.velocity = 0.05;
  return flow;
}

Case heated_box(int dimensions, Int3 cells) {
  Case flow = closed_box(dimensions, cells);
  flow.heat = Heat{.fluid = {0.05, 1, 1}, .initial = 300, .reference = 300};
  return flow;
}

TEST(Transport, CarriesDiffusesAndDecaysAWaveToTheSecondOrder) {
  const auto error_on = [](int cells) {
    const double k = 2 * pi / cells, diffusivity = 2e-4 * cells, decay = 0.01 / cells;
    const int steps = 20 * cells + 1;
    Case flow = oblique_stream(cells);
    flow.species = {{"wave", diffusivity, decay, in_space(fmt::format("2 + sin({0} * (x - y))", k))}};
    Simulation simulation(flow);
    simulation.advance(steps);
    expect_balance(simulation, 1e-6);
    return greatest_error(simulation, "wave", [&](Vec3 at) {
      return std::exp(-decay * steps) *
             (2 + std::exp(-2 * k * k * diffusivity * steps) * std::sin(k * (at.x - at.y - 0.07 * steps)));
    });
  };
  const double coarse = error_on(24), fine = error_on(48);
  EXPECT_LT(fine, 0.01);
  EXPECT_GT(coarse / fine, 3);
}

TEST(Transport, ASourceBalancesItsDecayHoweverFastThatIs) {
  for (const double decay : {0.02, 3.0}) {
    Case flow = oblique_stream(8);
    flow.species = {{"short_lived", 0.01, decay, 0, 5 * decay}};
    Simulation simulation(flow);
    simulation.advance(960);
    EXPECT_NEAR(simulation.scalar_figures()[0].fluid.mean, 5, 5e-5) << decay;
    expect_balance(simulation, 1e-5);
  }
}

TEST(Transport, KeepsASharpFrontInRangeAndAUniformFieldUniformPastABody) {
  Case flow = oblique_stream(48);
  flow.bodies = {{"rod", Sphere{{24.3, 23.8, 0}, 7.1}}};
  flow.acceleration = {2e-5, 1e-5, 0};
  flow.species = {{"front", 0, 0, in_space("x < 20")}, {"even", 0.01, 0, 0.7}};
  Simulation simulation(flow);
  simulation.advance(2001);
  const std::vector<ScalarFigures> figures = simulation.scalar_figures();
  EXPECT_GE(figures[0].fluid.least, 0);
  EXPECT_LE(figures[0].fluid.greatest, 1);
  EXPECT_EQ(figures[1].fluid.least, 0.7);
  EXPECT_EQ(figures[1].fluid.greatest, 0.7);
  expect_balance(simulation, 1e-5);
}

// The puff is faint in the middle of the box, and in all but a few of the steps.
TEST(Transport, ASmallLateSourceBalancesInAnyUnit) {
  for (const double unit : {1e-20, 1e20}) {
    Case flow = oblique_stream(24);
    flow.species = {{"puff", 0.01}};
    flow.species[0].source = in_space(fmt::format("{} * exp(-(x - 4)^2) * exp(-(t / 20 - 15)^2)", unit));
    Simulation simulation(flow);
    simulation.advance(480);
    EXPECT_NEAR(simulation.transport()->content(0).amount / (unit * 24 * 20 * pi), 1, 1e-3);
    expect_balance(simulation, 1e-5);
  }
}

TEST(Transport, APulseWithinOneStepGivesItsWholeDose) {
  Case flow = oblique_stream(8);
  flow.species = {{"puff", 0.001}};
  flow.species[0].source = in_space("t > 1 && t < 2 ? 1 : 0");
  Simulation simulation(flow);
  simulation.advance(24);
  ASSERT_GT(simulation.transport()->cadence().interval, 3);
  EXPECT_NEAR(simulation.transport()->content(0).amount, 64, 1e-4);
}

TEST(Transport, ATimeThatIsRoundedDoesNotDependOnTheBatches) {
  Case flow = oblique_stream(8);
  flow.numerics.time_step = 0.7;
  flow.species = {{"dye", 0.1}};
  flow.species[0].source = in_space("sin(t)");
  Simulation at_once(flow), in_pieces(flow);
  at_once.advance(210);
  while (in_pieces.step() < 210) in_pieces.advance(7);
  EXPECT_EQ(at_once.state_hash(), in_pieces.state_hash());
}

TEST(Transport, SumsHoldBillionsOfEqualTerms) {
  FixedSum sum;
  sum.add(-0.3);
  for (int doubling = 0; doubling < 34; ++doubling) sum.add(FixedSum(sum));
  EXPECT_NEAR(sum.value() * 0x1p-34, -0.3, 1e-14);
}

TEST(Transport, TheThermalWallLawFollowsANewVelocityOfItsWall) {
  const auto hash_from = [](double first_speed) {
    Case flow = closed_box(2, {8, 16, 1}, 0.5001);
    make_periodic(flow, 0);
    flow.numerics.collision = "moments";
    flow.numerics.smagorinsky = 0.1;
    flow.numerics.wall_model = true;
    flow.heat = Heat{.fluid = {3e-5, 1, 1}, .initial = 300, .reference = 300};
    flow.faces[3].scalars.temperature = 301;
    flow.faces[3].velocity[0] = first_speed;
    Simulation simulation(flow);
    flow.faces[3].velocity[0] = 0.05;
    simulation.set_face(3, flow.faces[3]);
    simulation.advance(240);
    return simulation.state_hash();
  };
  EXPECT_EQ(hash_from(-0.05), hash_from(0.05));
}

// Between two circles the temperature is logarithmic, whether the inner one gives its value or its flux.
TEST(Transport, CurvedWallsAreOfTheSecondOrder) {
  for (const bool gives_flux : {false, true}) {
    const auto error_on = [&](int cells) {
      const Vec3 center{0.503 * cells, 0.489 * cells, 0};
      const double inner = 0.15 * cells, outer = 0.45 * cells;
      Case flow = heated_box(2, {cells, cells, 1});
      flow.bodies = {{"rod", Sphere{center, inner}}, {"tube", Sphere{center, outer}, true}};
      flow.bodies[1].scalars.temperature = 300;
      if (gives_flux) flow.bodies[0].scalars.heat_flux = 0.05 / (inner * std::log(3));
      if (!gives_flux) flow.bodies[0].scalars.temperature = 301;
      Simulation simulation(flow);
      simulation.advance(8 * std::int64_t{cells} * cells);
      const double flow_out = -simulation.transport()->ledger(0).boundaries[1].into_fluid;
      return std::abs(flow_out / (2 * pi * 0.05 / std::log(3)) - 1) +
             greatest_error(simulation, "temperature", [&](Vec3 at) {
               const double radius = norm(at - center);
               return radius > inner + 0.01 && radius < outer - 0.01
                          ? 300 + std::log(outer / radius) / std::log(3)
                          : NAN;
             });
    };
    const double coarse = error_on(15), fine = error_on(45);
    EXPECT_LT(fine, 0.01) << gives_flux;
    EXPECT_GT(std::log(coarse / fine) / std::log(3), 1.7) << gives_flux;
  }
}

// The field is linear in each of the three layers, which lie across the grid.
TEST(Transport, LayersInContactConductExactlyAtAnyRatio) {
  for (const double ratio : {0.01, 1e4}) {
    const auto layer_from = [](double y) {
      return Polygon{{{-10, y - 5, 0}, {40, y + 20, 0}, {40, 99, 0}, {-10, 99, 0}}};
    };
    const std::string exact = fmt::format(
        "300 + 0.1 * (x + 0.5 * y) + min(y - 0.5 * x, 5.3) + max(min(y - 0.5 * x, 11.1) - 5.3, 0) / {} + "
        "max(y - 0.5 * x - 11.1, 0) / 3",
        ratio);
    Case flow = heated_box(2, {16, 24, 1});
    flow.heat->has_steady_solids = true;
    flow.bodies = {{"lower", layer_from(5.3)}, {"upper", layer_from(11.1)}};
    flow.bodies[0].material = {0.05 * ratio, 2000, 1};
    flow.bodies[1].material = {0.15, 2000, 1};
    for (int face = 0; face < 4; ++face) flow.faces[face].scalars.temperature = in_space(exact);
    Simulation simulation(flow);
    simulation.advance(9600);
    const Expression formula = in_space(exact);
    EXPECT_LT(greatest_error(simulation, "temperature", [&](Vec3 at) { return formula(at); }),
              1e-3 * std::max(1.0, 1 / ratio))
        << ratio;
  }
}

TEST(Transport, AMetalWarmsAtItsOwnRateAndKeepsItsHeat) {
  Case flow = heated_box(3, {14, 14, 14});
  flow.bodies = {{"ball", Sphere{{7.2, 6.9, 7.1}, 4}}};
  flow.bodies[0].material = {5e4, 1e4, 1};
  flow.bodies[0].power = in_space("1000 * t");
  Simulation simulation(flow);
  simulation.advance(48);
  EXPECT_NEAR(
      (simulation.scalar_figures()[0].bodies[0].mean - 300) / (500 * 48 * 48 / (1e4 * 4 * pi * 64 / 3)), 1,
      0.01);
  expect_balance(simulation, 1e-6);
}

}  // namespace
}  // namespace ostro::testing
