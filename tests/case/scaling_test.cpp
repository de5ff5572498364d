#include "setup/units/scaling.hpp"

#include <cmath>
#include <numbers>

#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

Scaling scaling_of(const std::string& text, const Overrides& overrides = {}) {
  return derive_scaling(load_text(text, overrides).flow);
}

const std::string walled_square =
    replaced(periodic_square, "y_min: periodic, y_max: periodic", "y_min: wall, y_max: wall");

TEST(Scaling, EstimatesSchaferAndTureksScales) {
  const Scaling scaling = scaling_of(channel_case);
  EXPECT_TRUE(scaling.velocity_estimated && scaling.length_estimated);
  EXPECT_DOUBLE_EQ(scaling.reference_velocity, 0.2);
  EXPECT_DOUBLE_EQ(scaling.reynolds, 20);
  // The cylinder leaves 0.31 m of the channel's 0.41 m.
  EXPECT_NEAR(scaling.peak_velocity, 0.3 * 0.41 / 0.31, 0.01);
  EXPECT_DOUBLE_EQ(scaling.tau, 0.5 + 3e-3 * scaling.units.time_step / (0.005 * 0.005));
}

TEST(Scaling, OneEstimateServesEveryGrid) {
  const Case coarse = load_text(channel_case, {"numerics.lattice_velocity=0.04"}).flow;
  Case fine = coarse;
  fine.domain.spacing /= 2;
  fine.domain.cells = {2 * coarse.domain.cells.x, 2 * coarse.domain.cells.y, 1};
  const FlowEstimate estimate = estimate_flow(coarse);
  const Scaling first = derive_scaling(coarse, estimate), second = derive_scaling(fine, estimate);
  // At one lattice velocity, half the spacing halves the time step and doubles the lattice viscosity.
  EXPECT_DOUBLE_EQ(second.units.time_step, first.units.time_step / 2);
  EXPECT_NEAR(second.tau - 0.5, 2 * (first.tau - 0.5), 1e-14);
  EXPECT_DOUBLE_EQ(second.mach, first.mach);
}

TEST(Scaling, ThreeWaysToSetTheTimeStepAgree) {
  for (const char* way : {"numerics.lattice_velocity=0.04", "numerics.tau=0.62", "numerics.time_step=1 ms"}) {
    EXPECT_NEAR(scaling_of(channel_case, {way}).units.time_step, 1e-3, 1e-17) << way;
  }
}

TEST(Scaling, DefaultYieldsToMachTauAndPressure) {
  // A picked step is rounded down to two digits of the lattice velocity.
  const Scaling fast =
      scaling_of(channel_case, {"reference.velocity=0.01", "bodies=[]", "fluid.viscosity=1e-4"});
  EXPECT_NEAR(fast.mach / (0.1 * std::numbers::sqrt3), 0.98, 0.02);
  EXPECT_NEAR(scaling_of(periodic_square, {"initial.velocity=[1e-3, 0]"}).tau, 1, 1e-12);
  const Scaling driven =
      scaling_of(channel_case, {"boundaries.x_min={type: pressure, pressure: 1}", "reference.velocity=0.1"});
  EXPECT_NEAR(driven.units.density_deviation_of(1, {}), 0.0095, 0.0005);
}

TEST(Scaling, DefaultMagicOfTrtFallsOnlyAtAFastPort) {
  const auto of_trt = [](const std::string& text, Overrides overrides) {
    overrides.insert(overrides.end(), {"numerics.collision=trt", "numerics.les=none", "bodies=[]"});
    return scaling_of(text, overrides);
  };
  const std::string thin = "fluid.viscosity=0.3*0.005/20";  // The cell Reynolds number is 20 at the peak.
  EXPECT_EQ(of_trt(channel_case, {}).magic, 3.0 / 16);
  EXPECT_EQ(of_trt(channel_case, {"fluid.viscosity=1", "numerics.tau=2"}).magic, 3.0 / 16);
  EXPECT_EQ(of_trt(channel_case, {thin}).magic, 0.00293);  // 3 / 1024, to four digits
  EXPECT_EQ(of_trt(channel_case, {thin, "numerics.magic=0.25"}).magic, 0.25);
  const Scaling extreme = of_trt(channel_case, {"fluid.viscosity=1e-6"});
  EXPECT_NEAR(extreme.magic / std::pow(extreme.tau - 0.5, 2), 1, 0.005);
  EXPECT_EQ(of_trt(walled_square, {"fluid.viscosity=1e-3", "boundaries.y_max={type: wall, velocity: [1, 0]}"})
                .magic,
            3.0 / 16);
}

TEST(Scaling, FindsPeaksInTimeWhateverTheRunsLength) {
  const Scaling pulsing =
      scaling_of(channel_case, {"boundaries.x_min.scale=1+2*sin(300*t)", "run.steps=1", "bodies=[]"});
  EXPECT_NEAR(pulsing.peak_velocity, 0.9, 0.005);
  EXPECT_NEAR(scaling_of(channel_case, {"boundaries.x_min.scale=min(t/1000, 2)", "bodies=[]"}).peak_velocity,
              0.6, 0.005);
  EXPECT_LT(scaling_of(channel_case, {"boundaries.x_min.scale=t"}).peak_velocity, 10);
}

TEST(Scaling, PressureLevelStaysOffTheLattice) {
  const Scaling low = scaling_of(channel_case, {"boundaries.x_min={type: pressure, pressure: 0.5, ramp: 1}"});
  const Scaling high = scaling_of(
      channel_case,
      {"boundaries.x_min={type: pressure, pressure: 13300.5, ramp: 1}", "boundaries.x_max.pressure=13300"});
  EXPECT_EQ(high.units.pressure_level, 13300);
  EXPECT_EQ(high.units.time_step, low.units.time_step);
  EXPECT_EQ(high.units.density_deviation_of(13300.5, {}), low.units.density_deviation_of(0.5, {}));
  EXPECT_EQ(scaling_of(periodic_square, {"initial.pressure=101325+2*cos(2*pi*x)"}).units.pressure_level,
            101325);
  EXPECT_EQ(scaling_of(periodic_square, {"initial.pressure=cos(2*pi*x)"}).units.pressure_level, 0);
}

TEST(Scaling, EstimatesPoiseuilleFlows) {
  // Between plates the mean is g H^2 / (12 nu); in a square duct g H^2 / (28.45 nu); in a pipe g R^2 / (8
  // nu).
  const Scaling forced = scaling_of(walled_square, {"forcing.acceleration=[0.12,0]"});
  EXPECT_NEAR(forced.reference_velocity, 1, 0.05);
  EXPECT_NEAR(forced.peak_velocity, 1.5, 0.05);
  EXPECT_NEAR(scaling_of(walled_square, {"boundaries.x_min={type: pressure, pressure: 120}",
                                         "boundaries.x_max=pressure", "fluid.density=1000"})
                  .reference_velocity,
              1, 0.05);
  EXPECT_NEAR(
      scaling_of(periodic_cube, {"forcing.acceleration=[0.2845,0,0]", "boundaries.y_min=wall",
                                 "boundaries.y_max=wall", "boundaries.z_min=wall", "boundaries.z_max=wall"})
          .reference_velocity,
      1, 0.05);
  const Scaling pipe = scaling_of(
      periodic_cube,
      {"forcing.acceleration=[0.5,0,0]", "domain.cells=[512,512,512]",
       "bodies.pipe={shape: cylinder, from: [-1, 0.5, 0.5], to: [2, 0.5, 0.5], radius: 0.4, inside: fluid}"});
  EXPECT_NEAR(pipe.reference_velocity, 1, 0.11);
  EXPECT_EQ(pipe.reference_length, 0.8);
}

TEST(Scaling, EstimatesPorousAndOscillatingFlows) {
  // Zick and Homsy's simple cubic array at solid fraction 0.125 has K = 4.292: U = g L^3 / (6 pi nu a K).
  const double speed = 1e-5 / (6 * std::numbers::pi * 0.01 * 0.31 * 4.292);
  const double estimate =
      scaling_of(periodic_cube, {"forcing.acceleration=[1e-5,0,0]",
                                 "bodies.ball={shape: sphere, center: [0.5, 0.5, 0.5], radius: 0.31}"})
          .reference_velocity;
  EXPECT_GT(estimate, speed);
  EXPECT_LT(estimate, 2.5 * speed);
  // At a high Womersley number the core moves at g / omega.
  EXPECT_NEAR(scaling_of(walled_square, {"forcing.acceleration=[10*cos(20*t),0]"}).reference_velocity, 0.5,
              0.03);
}

TEST(Scaling, MakesRoomForThePressureDropOfAVessel) {
  const Units units =
      derive_scaling(load_job(OSTRO_SOURCE_DIR "/templates/pipe.yaml", {"parameters.N=16"}).flow).units;
  // This is Hagen and Poiseuille's drop, for 10 mL/min of water in a bore of 4 mm, over 40 mm.
  const double drop = 128 * 998e-6 * (1e-5 / 60) * 0.04 / (std::numbers::pi * std::pow(0.004, 4));
  EXPECT_NEAR(3 * drop / units.stress(), 0.009, 0.001);
}

TEST(Scaling, KnowsOpeningsSpinAndRest) {
  const Scaling vessel =
      scaling_of(periodic_cube, {"openings.in={type: flow_rate, flow_rate: pi/100, center: [0, 0.5, 0.5], "
                                 "normal: [1, 0, 0], radius: 0.1}"});
  EXPECT_DOUBLE_EQ(vessel.reference_velocity, 1);
  EXPECT_DOUBLE_EQ(vessel.reynolds, 20);
  EXPECT_DOUBLE_EQ(
      scaling_of(periodic_square, {"bodies.a={shape: circle, center: [0.5, 0.5], radius: 0.25, spin: -8}"})
          .reference_velocity,
      2);
  EXPECT_NEAR(scaling_of(periodic_square).tau, 1, 1e-12);
}

TEST(Scaling, RefusesWhatCannotWork) {
  const auto refusal = [](const Overrides& overrides) {
    return refusal_of([&] { scaling_of(channel_case, overrides); });
  };
  EXPECT_TRUE(mentions(refusal({"numerics.lattice_velocity=0.9"}), "set numerics.lattice_velocity to 0.042"));
  EXPECT_TRUE(mentions(refusal({"numerics.tau=3"}), "set numerics.tau to 0.63"));
  EXPECT_TRUE(mentions(refusal({"fluid.viscosity=1e-25"}), "above 0.5"));
  EXPECT_TRUE(mentions(refusal({"boundaries.x_min={type: pressure, pressure: 1e5}", "numerics.tau=1"}),
                       "lattice density"));
  EXPECT_TRUE(
      mentions(refusal({"boundaries.x_max.pressure=13300", "initial.pressure=0"}), "initial.pressure"));
}

}  // namespace
}  // namespace ostro
