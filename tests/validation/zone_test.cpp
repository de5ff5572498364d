// A viscosity or a force that varies in space, against exact flows.
#include <gtest/gtest.h>

#include <cmath>

#include "io/job.hpp"
#include "io/surface/surface_file.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

/// A floor at y = 0 and a lid at y = 1 that moves at 0.01 m/s.
constexpr const char* layered_shear = R"yaml(
domain: {origin: [0, -0.125], size: [0.5, 1.125], spacing: 1 / 32}
fluid: {viscosity: 1, density: 2}
numerics: {precision: fp64}
boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: {type: wall, velocity: [0.01, 0]}}
bodies: [{name: floor, shape: box, min: [-1, -1], max: [2, 0]}]
run: {until: 2}
execution: {backend: cpu, threads: 1, steps_per_pass: 2}
)yaml";

Simulation settled_layers(const std::vector<std::string>& changes) {
  Simulation simulation(parse_job(layered_shear, "layers.yaml", changes).flow);
  simulation.advance(std::int64_t(2 / simulation.scaling().units.time_step));
  return simulation;
}

TEST(Zones, LayersOfOtherViscosityCarryOneShearStress) {
  struct Layers {
    const char* viscosity;
    double resistance;  ///< The integral of dy over the viscosity.
    int steps_per_pass;
  };
  for (const auto [viscosity, resistance, steps_per_pass] :
       {Layers{"fluid.viscosity='y > 0 && y < 0.1875 ? 3 : 1'", 0.1875 / 3 + 0.8125, 2},
        Layers{"fluid.viscosity=3 - 2 * y", std::log(3) / 2, 1}}) {
    Simulation simulation = settled_layers({viscosity});
    const double stress = 2 * 0.01 / resistance;
    EXPECT_FALSE(simulation.execution().sparse);
    EXPECT_EQ(simulation.execution().steps_per_pass, steps_per_pass);
    EXPECT_NEAR(simulation.loads()[0].force.x / (0.5 * stress), 1, 1e-3) << viscosity;
    // The lid's work, over the box's mass.
    EXPECT_NEAR(simulation.totals().viscous_dissipation / (0.01 * stress / (2 * 1.125)), 1, 0.02)
        << viscosity;
    int wetted = 0;
    for (const WallStress& wall : measure_body_surface(simulation, 0).stresses) {
      if (!wall.wetted) continue;
      ++wetted;
      EXPECT_NEAR(wall.shear.x / stress, 1, 0.02) << viscosity;
    }
    EXPECT_GT(wetted, 0);
  }
}

TEST(Zones, AForceOnOneLayerKeepsTheWindowsOfTheRest) {
  // A force f on the layer from a to b puts the share 1 - (a + b) / 2 of its push on the floor.
  Simulation simulation = settled_layers(
      {"boundaries.y_max=wall", "forcing.acceleration=['y > 0.25 && y < 0.375 ? 0.1 : 0', 0]"});
  EXPECT_FALSE(simulation.execution().sparse);
  EXPECT_EQ(simulation.execution().steps_per_pass, 2);
  EXPECT_NEAR(simulation.loads()[0].force.x / (2 * 0.1 * 0.5 * 0.125 * (1 - 0.3125)), 1, 1e-6);

  simulation.set_acceleration({Expression("0.1 * y", {}), 0, 0});
  simulation.advance(simulation.step());
  EXPECT_EQ(simulation.execution().steps_per_pass, 1);
  EXPECT_NEAR(simulation.loads()[0].force.x / (2 * 0.1 * 0.5 / 6), 1, 1e-3);
}

TEST(Zones, AViscosityMustBePositiveEverywhere) {
  EXPECT_THROW(parse_job(layered_shear, "layers.yaml", {"fluid.viscosity=1 - 2 * y"}), Error);
}

}  // namespace
}  // namespace ostro
