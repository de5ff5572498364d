// Walls keep mass, and inlets pass what they are asked to.
#include <gtest/gtest.h>

#include "tests/validation/everyday_case.hpp"

namespace ostro {
namespace {

TEST(Mass, PortsBalanceInPipesOfEightCellsAtAnyAngle) {
  for (const StraightPipe& pipe : {StraightPipe{{5, 3, 1}, 3, 8}, StraightPipe{{1, 1, 1}, 3, 8},
                                   StraightPipe{{1, 0, 0}, 3, 8}, StraightPipe{{7, 2, 0}, 2, 8}}) {
    const double speed = 0.006;
    const auto ports = run_to_end(pipe.job(pipe.developed_inflow(speed), 100)).ports();
    EXPECT_NEAR(ports[0].flow_rate / (speed * pipe.area()), 1, 1e-5) << pipe.direction.x;
    EXPECT_NEAR(ports[1].flow_rate / ports[0].flow_rate, -1, 1e-4) << pipe.direction.x;
  }
}

TEST(Mass, StaysInAPeriodicPipeAndRoundASpinningShaft) {
  for (const char* flow : {R"(domain: {size: [0.016, 0.016, 0.013], spacing: 0.001}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: wall, z_max: wall}
bodies: [{name: pipe, shape: cylinder, from: [0, 0, 0.0063], to: [0.016, 0.016, 0.0063], radius: 0.005, inside: fluid}]
forcing: {acceleration: [0.004, 0.004, 0]}
)",
                           R"(domain: {size: [0.03, 0.03], spacing: 0.001}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
bodies:
  - {name: cup, shape: circle, center: [0.015, 0.0152], radius: 0.0137, inside: fluid}
  - {name: shaft, shape: circle, center: [0.0123, 0.014], radius: 0.005, spin: 2}
)"}) {
    Simulation simulation =
        run_to_end(everyday_case(std::string(flow) + "run: {until: 20}", {"numerics.precision=fp64"}));
    EXPECT_GT(simulation.totals().max_speed, 0.005);
    EXPECT_NEAR(simulation.totals().mass_drift, 0, 1e-12) << flow;
  }
}

TEST(Inlet, PassesSpeedTimesAreaBetweenWalls) {
  const auto flat =
      run_to_end(plane_channel(10, "{type: velocity, velocity: [0.002, 0]}", "pressure", 5)).ports();
  EXPECT_NEAR(flat[0].flow_rate / (0.002 * bore), 1, 1e-6);

  const auto duct = run_to_end(everyday_case(R"(domain: {size: [0.02, 0.01, 0.01], spacing: 0.001}
boundaries: {x_min: {type: velocity, velocity: [0.002, 0, 0]}, x_max: pressure,
             y_min: wall, y_max: wall, z_min: wall, z_max: wall}
run: {until: 1})"))
                        .ports();
  EXPECT_NEAR(duct[0].flow_rate / (0.002 * bore * bore), 1, 1e-6);
}

TEST(Inlet, TakesAProfilesMeanOverTheRealCap) {
  const auto ports = run_to_end(everyday_case(R"(
domain: {origin: [-0.002, -0.007, -0.007], size: [0.024, 0.014, 0.014], spacing: 0.001}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
bodies: [{name: duct, shape: box, min: [0, -0.0053, -0.0037], max: [0.02, 0.0053, 0.0037], inside: fluid}]
openings:
  - {name: in, center: [0, 0, 0], normal: [1, 0, 0], radius: 0.007, type: velocity, velocity: [0.002, 0, 0],
     profile: parabolic}
  - {name: out, center: [0.02, 0, 0], normal: [-1, 0, 0], radius: 0.007, type: pressure}
run: {until: 1})"))
                         .ports();
  EXPECT_NEAR(ports[0].flow_rate / (0.002 * 0.0106 * 0.0074), 1, 1e-3);
}

}  // namespace
}  // namespace ostro
