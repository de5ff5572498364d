// What the choice of a collision changes for a whole case: its defaults, its warnings, its walls, its
// stability.
#include <gtest/gtest.h>

#include <algorithm>

#include "setup/advice/turbulence.hpp"
#include "setup/capabilities.hpp"
#include "tests/validation/shipped_case.hpp"

namespace ostro {
namespace {

std::string warnings_on_turbulence(const std::string& name, const std::vector<std::string>& overrides) {
  const Case flow = shipped_case(name, overrides).flow;
  std::string all;
  for (const std::string& warning : advise_on_turbulence(flow, derive_scaling(flow))) all += warning + "\n";
  return all;
}

TEST(Operators, CumulantsTakeD3Q27AndRefuseD3Q19) {
  Case flow = shipped_case("taylor_green_3d_stability").flow;
  EXPECT_EQ(flow.numerics.lattice, "D3Q27");
  EXPECT_EQ(default_lattice("regularized", 3), "D3Q19");
  EXPECT_THROW(shipped_case("taylor_green_3d_stability", {"numerics.lattice=D3Q19"}), Error);
  flow.numerics.lattice = "D3Q19";
  EXPECT_NE(why_unsuited(flow.numerics).find("set numerics.lattice to D3Q27"), std::string::npos);
  EXPECT_THROW(derive_scaling(flow), Error);
}

TEST(Operators, TakeTheirMostStableOddRateBehindAFastInlet) {
  const Scaling cumulant = derive_scaling(shipped_case("tunnel_stability").flow);
  EXPECT_NEAR(cumulant.magic / (cumulant.tau - 0.5), 0.5, 1e-9);  // The odd relaxation time is 1.
  const Scaling mrt = derive_scaling(shipped_case("tunnel_stability", {"numerics.collision=mrt"}).flow);
  EXPECT_EQ(mrt.magic, 1e-8);  // This is the lower limit, since (tau - 1/2)^2 is below it.
}

TEST(Operators, WarnOfWhatACoarseGridNeedsAtItsBoundaries) {
  EXPECT_EQ(warnings_on_turbulence("tunnel_stability", {"numerics.les=none"}), "");
  EXPECT_TRUE(warnings_on_turbulence("cavity_2d",
                                     {"numerics={collision: cumulant, les: none}", "fluid.viscosity=1e-6"})
                  .starts_with("boundaries.y_max"));
  const auto on_walls = [](const char* setting) {
    const Case flow = shipped_case("turbulent_channel", {setting}).flow;
    const Scaling scaling = derive_scaling(flow);
    return advise_on_wall_models(flow, scaling, boundary_layers(flow, scaling));
  };
  EXPECT_TRUE(on_walls("parameters.Re_tau=180").empty());
  EXPECT_NE(on_walls("parameters.Re_tau=2000").at(0).find("42 wall units"), std::string::npos);
}

TEST(Operators, SurviveTheShearLayerThatBgkDoesNot) {
  for (const std::string collision : {"bgk", "mrt", "regularized", "cumulant"}) {
    Simulation simulation = start(shipped_case("shear_layer", {"numerics.collision=" + collision}));
    const double before = simulation.totals().kinetic_energy;
    advance_to(simulation, 1);
    const double kept = simulation.totals().kinetic_energy / before;
    EXPECT_EQ(kept > 0.97 && kept < 1, collision != "bgk") << collision << " keeps " << kept;
    if (collision == "bgk") continue;
    // The layers roll up, which turns the stream across them from a twentieth of its speed to half and more.
    const auto across = [](Vec3, const FlowSample& flow) { return std::abs(flow.velocity.y); };
    EXPECT_GT(largest_over_fluid(simulation, across), 0.5) << collision;
  }
}

TEST(Operators, TurnACoarseCavityAndKeepItSlowerThanItsLid) {
  for (const std::string collision : {"regularized", "cumulant"}) {
    Simulation simulation = start(shipped_case(
        "cavity_2d", {"parameters.N=48", "fluid.viscosity=1e-4", "numerics={collision: " + collision + "}"}));
    advance_to(simulation, 10);
    EXPECT_LT(simulation.totals().max_speed, 1) << collision;
    // The lid drags the cells under it along, and the fluid comes back through the lower half.
    EXPECT_GT(simulation.totals().max_speed, 0.3) << collision;
    const auto back = [](Vec3 at, const FlowSample& flow) { return at.y < 0.5 ? -flow.velocity.x : 0; };
    EXPECT_GT(largest_over_fluid(simulation, back), 0.05) << collision;
  }
}

TEST(Operators, HoldAWallThatGrazesCellCentres) {
  for (const char* body :
       {"bodies=[{name: cube, shape: box, min: [-0.186, -0.186, -0.186], max: [0.186, 0.186, 0.186]}]",
        "bodies=[{name: cube, shape: box, min: [-0.189, -0.189, -0.189], max: [0.189, 0.189, 0.189]}]"}) {
    Simulation simulation = start(shipped_case(
        "tunnel_stability", {"parameters.N=8", "parameters.width=1.5*D", "parameters.upstream=D",
                             "parameters.downstream=2*D", "numerics={collision: regularized}", body}));
    simulation.advance(1500);
    EXPECT_LT(simulation.totals().max_speed, 2 * 15) << body;
    // The stream must pass through what the cube leaves of the section, and it pushes the cube downstream.
    EXPECT_GT(simulation.totals().max_speed, 15 / (1 - 0.372 * 0.372 / (1.5 * 1.5))) << body;
    EXPECT_GT(simulation.loads().at(0).force.x, 0) << body;
  }
}

TEST(Operators, LetNoNoiseGrowAtABareOutlet) {
  Simulation simulation = start(shipped_case(
      "tunnel_stability",
      {"parameters.N=8", "parameters.width=1.5*D", "parameters.upstream=D", "parameters.downstream=2*D",
       "bodies=null", "numerics={collision: cumulant}", "boundaries.x_max={type: pressure, pressure: 0}"}));
  simulation.advance(3000);
  EXPECT_LT(velocity_error(simulation, [](Vec3) { return Vec3{15, 0, 0}; }), 0.02 * 15);
}

TEST(Operators, TurnAnInnerCylinderAgainstTheExactTorque) {
  for (const std::string& collision : collision_names()) {
    const Job job = shipped_case("taylor_couette", {"parameters.N=8", "numerics.collision=" + collision});
    EXPECT_LT(relative_error(run_to_end(job).loads()[0].torque.z, job.expectations[0].value), 0.02)
        << collision;
  }
}

}  // namespace
}  // namespace ostro
