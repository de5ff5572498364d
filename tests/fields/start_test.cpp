// The starts and the stream function, which use the Poisson solver, against theory.
#include "tests/fields/flows.hpp"

namespace ostro::testing {
namespace {

/// Returns a channel between walls, from a parabolic inlet of this mean speed to an outlet.
Case parabolic_channel(Int3 cells, double speed, double tau = 0.8) {
  Case flow = exact_box(2, cells, false, tau);
  flow.faces[0] = {
      .type = BoundaryType::velocity,
      .velocity = formulas({"6 * U * y * (H - y) / H^2", "0", "0"}, {{"U", speed}, {"H", cells.y}})};
  flow.faces[1].type = BoundaryType::pressure;
  return flow;
}

double flow_across(Simulation& simulation, int column) {
  const Int3 cells = simulation.flow().domain.cells;
  const auto field = simulation.field<double>("velocity", {{{column, 0, 0}, {column + 1, cells.y, cells.z}}});
  double sum = 0;
  for (std::size_t k = 0; k < field.values.size(); k += 3) sum += field.values[k];
  return sum;
}

TEST(ConsistentPressure, IsThatOfTheTaylorGreenVortexToSecondOrder) {
  std::vector<double> errors;
  for (const int size : {24, 48}) {
    const double k = two_pi / size;
    Case flow = exact_box(2, {size, size, 1}, true);
    flow.initial_velocity =
        formulas({"0.02 * sin(k*x) * cos(k*y)", "-0.02 * cos(k*x) * sin(k*y)", "0"}, {{"k", k}});
    flow.consistent_pressure = true;
    Simulation simulation(flow);
    errors.push_back(largest_error(simulation, whole_field(simulation, "pressure"), 0,
                                   [&](Vec3 p) { return 1e-4 * (cos(2 * k * p.x) + cos(2 * k * p.y)); }) /
                     2e-4);
  }
  EXPECT_LT(errors[1], 0.01);
  EXPECT_NEAR(std::log2(errors[0] / errors[1]), 2, 0.2);
}

TEST(ConsistentPressure, BearsWeightRoundABody) {
  Case flow = exact_box(3, {13, 16, 9});
  flow.acceleration = {0, -1e-5, 0};
  flow.bodies = {{.name = "ball", .shape = Sphere{{6, 8, 4}, 3.2}}};
  flow.consistent_pressure = true;
  Simulation simulation(flow);
  EXPECT_LT(largest_error(simulation, whole_field(simulation, "pressure"), 0,
                          [](Vec3 p) { return 1e-5 * (8 - p.y); }),
            1e-11);
}

TEST(ConsistentPressure, DrivesPoiseuilleFlowToTheOutletsPressure) {
  Case flow = parabolic_channel({40, 12, 1}, 0.01);
  flow.faces[1].pressure = 0.3;
  flow.initial_velocity = flow.faces[0].velocity;
  flow.consistent_pressure = true;
  Simulation simulation(flow);
  const double slope = 12 * flow.viscosity * 0.01 / (12 * 12);
  EXPECT_LT(largest_error(simulation, whole_field(simulation, "pressure"), 0,
                          [&](Vec3 p) { return 0.3 + slope * (40 - p.x); }),
            1e-9);
}

TEST(PotentialStart, IsTheDipoleFlowRoundACylinder) {
  Case flow = exact_box(2, {240, 200, 1});
  flow.faces[0] = {.type = BoundaryType::velocity, .velocity = {0.02, 0, 0}};
  flow.faces[1].type = BoundaryType::outflow;
  flow.faces[2].type = flow.faces[3].type = BoundaryType::slip;
  flow.bodies = {{.name = "cylinder", .shape = Sphere{{120, 100, 0}, 12}}};
  flow.potential_start = true;
  Simulation simulation(flow);
  for (const Int3 cell :
       {Int3{120, 124, 0}, Int3{96, 100, 0}, Int3{137, 83, 0}, Int3{0, 10, 0}, Int3{239, 150, 0}}) {
    const Vec3 r = flow.domain.center_of(cell) - Vec3{120, 100, 0};
    const Vec3 exact =
        Vec3{1, 0, 0} - 144 / std::pow(dot(r, r), 2) * Vec3{r.x * r.x - r.y * r.y, 2 * r.x * r.y, 0};
    // The side walls block 1.2 %, and the staircase is wider than the cylinder.
    EXPECT_LT(norm(simulation.sample({&cell, 1})[0].velocity / 0.02 - exact), 0.04);
  }
}

TEST(PotentialStart, CarriesAnOpeningsFlowRatePastPlatesAndDeadEnds) {
  Case flow = exact_box(2, {40, 30, 1});
  flow.openings = {{.name = "in",
                    .center = {0, 10, 0},
                    .normal = {1, 0, 0},
                    .radius = 5,
                    .type = BoundaryType::flow_rate,
                    .flow_rate = 0.05}};
  flow.faces[1].type = BoundaryType::pressure;
  flow.bodies = {{.name = "plate", .shape = Box{{19.9, -1, 0}, {20.1, 22, 0}}}};
  flow.potential_start = true;
  Simulation simulation(flow);
  for (const int column : {0, 10, 19, 20, 39}) EXPECT_NEAR(flow_across(simulation, column), 0.05, 1e-8);

  // The lower half of an inlet leads nowhere.
  flow.openings.clear();
  flow.faces[0] = {.type = BoundaryType::velocity, .velocity = {0.01, 0, 0}};
  flow.bodies = {{.name = "roof", .shape = Box{{-1, 14, 0}, {10, 16, 0}}},
                 {.name = "end", .shape = Box{{8, -1, 0}, {10, 16, 0}}}};
  Simulation blocked(flow);
  EXPECT_NEAR(flow_across(blocked, 30), 0.14, 0.004);
}

TEST(PotentialStart, SaysSoWhenARampLeavesItAtRest) {
  Case flow = parabolic_channel({20, 10, 1}, 0.01);
  flow.faces[0].waveform.ramp = 100;
  flow.potential_start = true;
  Simulation simulation(flow);
  EXPECT_EQ(simulation.totals().max_speed, 0);
  EXPECT_NE(simulation.warnings().back().find("ramp"), std::string::npos);
}

/// Returns the root mean square of the pressure near the inlet, about its mean. It is taken in Schafer and
/// Turek's channel at Re 20, over the first period of the lowest sound wave.
double start_up_waves(bool potential) {
  Case flow = parabolic_channel({220, 41, 1}, 0.02, 0.53);
  flow.bodies = {{.name = "cylinder", .shape = Sphere{{20, 20, 0}, 5}}};
  flow.probes = {{.name = "inlet", .points = {{5, 30, 0}}, .every_step = true}};
  flow.potential_start = potential;
  Simulation simulation(flow);
  constexpr int steps = 1524;
  double sum = 0, squares = 0;
  simulation.advance(steps, [&](const StepRecord& record) {
    sum += record.probes[0][0].pressure;
    squares += std::pow(record.probes[0][0].pressure, 2);
  });
  return std::sqrt(squares / steps - std::pow(sum / steps, 2));
}

TEST(PotentialStart, RingsFarLessThanASuddenOne) {
  const double sudden = start_up_waves(false), potential = start_up_waves(true);
  fmt::print("waves: sudden {:.3g}, potential {:.3g}, ratio {:.1f}\n", sudden, potential, sudden / potential);
  EXPECT_NEAR(sudden, 0.02 / std::sqrt(3), 0.003);  // Joukowsky's rho c U.
  EXPECT_GT(sudden / potential, 5);
}

TEST(Perturbation, HasItsAmplitudeAndNoDivergenceAndFadesAtWalls) {
  constexpr Int3 cells{40, 48, 24};
  Case flow = exact_box(3, cells);
  make_periodic(flow, 0);
  make_periodic(flow, 2);
  flow.perturbation = {.amplitude = 0.004, .length = 16, .seed = 7};
  Simulation simulation(flow);
  EXPECT_NEAR(std::sqrt(2 * simulation.totals().kinetic_energy), 0.004, 1e-12);
  const NamedField<double> field = whole_field(simulation, "velocity");
  const auto at = [&](Int3 cell, int axis) {
    return field.values[3 * number_in(cells, *flow.domain.wrap(cell)) + axis];
  };
  double divergence = 0, through_wall = 0, along_wall = 0;
  for_each_cell({{0, 1, 0}, cells - Int3{0, 1, 0}}, [&](Int3 cell) {
    double sum = 0;
    for (int axis = 0; axis < 3; ++axis)
      sum += at(cell + axis_step(axis), axis) - at(cell - axis_step(axis), axis);
    divergence = std::max(divergence, std::abs(sum));
  });
  for_each_cell({{}, {cells.x, 1, cells.z}}, [&](Int3 cell) {
    along_wall += std::pow(at(cell, 0), 2) / (cells.x * cells.z);
    through_wall += std::pow(at(cell, 1), 2) / (cells.x * cells.z);
  });
  EXPECT_LT(divergence, 1e-15);
  EXPECT_LT(std::sqrt(through_wall), 0.02 * 0.004);
  EXPECT_LT(std::sqrt(along_wall), 0.3 * 0.004);

  flow.perturbation->seed = 8;
  EXPECT_NE(Simulation(flow).state_hash(), simulation.state_hash());
}

TEST(StreamFunction, FollowsVorticesAndTheNetFlowThroughPeriodicFaces) {
  std::vector<double> errors;
  for (const int size : {24, 48}) {
    const double k = two_pi / size;
    Case flow = exact_box(2, {size, size, 1}, true);
    flow.initial_velocity =
        formulas({"0.01 * (1 + sin(k*x) * cos(k*y))", "0.01 * (0.5 - cos(k*x) * sin(k*y))", "0"}, {{"k", k}});
    Simulation simulation(flow);
    const auto exact = [&](Vec3 p) { return 0.01 * (p.y - p.x / 2 + sin(k * p.x) * sin(k * p.y) / k); };
    errors.push_back(largest_error(simulation, whole_field(simulation, "stream_function"), 0, exact) * k /
                     0.01);
  }
  EXPECT_LT(errors[1], 0.002);
  EXPECT_NEAR(std::log2(errors[0] / errors[1]), 2, 0.2);
}

TEST(StreamFunction, IsConstantOnWallsAndBodiesOfAChannel) {
  Case flow = parabolic_channel({80, 32, 1}, 0.01);
  flow.bodies = {{.name = "cylinder", .shape = Sphere{{30, 16, 0}, 5}}};
  flow.potential_start = true;
  Simulation simulation(flow);
  whole_field(simulation, "stream_function");  // This one must not be kept for later.
  simulation.advance(4000);
  const NamedField<double> psi = whole_field(simulation, "stream_function");
  const auto share_at = [&](int x, int y) { return psi.values[80 * y + x] / 0.32; };
  const NamedField<double> velocity = whole_field(simulation, "velocity");
  // This is the flow between a wall and the centre of the cell beside it.
  const auto beside_wall = [&](int x, int y) {
    return velocity.values[std::size_t{3} * (80 * y + x)] / 4 / 0.32;
  };
  for (int x = 0; x < 80; ++x) {
    EXPECT_NEAR(share_at(x, 0) - beside_wall(x, 0), 0, 0.006);
    EXPECT_NEAR(share_at(x, 31) + beside_wall(x, 31), 1, 0.006);
  }
  for (const auto& [x, y] : {std::pair{30, 21}, {30, 10}, {24, 16}, {35, 15}})
    EXPECT_NEAR(share_at(x, y), 0.5, 0.01);
  const double height = 8.5 / 32;
  EXPECT_NEAR(share_at(75, 8), height * height * (3 - 2 * height), 0.003);
}

// Botella and Peyret (1998), Computers & Fluids 27, 421, at Re 1000.
TEST(GpuStreamFunction, HasThePublishedValueAtTheCavitysVortex) {
  if (const std::string why = why_no_gpu(); !why.empty()) GTEST_SKIP() << why;
  constexpr int size = 256;
  constexpr double lid = 0.1;
  Case flow = closed_box(2, {size, size, 1}, 0.5 + 3 * lid * size / 1000);
  flow.numerics.magic = 1.0 / 12;
  flow.faces[3].velocity[0] = lid;
  flow.execution = {.backend = Backend::cuda, .steps_per_pass = 1};
  Simulation simulation(flow);
  simulation.advance(std::lround(150 * size / lid));
  const double centre = -std::ranges::min(whole_field(simulation, "stream_function").values) / (lid * size);
  fmt::print("cavity: stream function {:.7f}, {:+.3f} %\n", centre, 100 * (centre / 0.1189366 - 1));
  EXPECT_NEAR(centre / 0.1189366, 1, 0.003);
}

}  // namespace
}  // namespace ostro::testing
