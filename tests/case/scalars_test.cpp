// The keys of heat and species, and the numerics that are picked for them.
#include "io/case/live_job.hpp"
#include "setup/advice/scalar_advice.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "setup/picks/nudge.hpp"
#include "setup/transport/cadence.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

/// De Vahl Davis's cavity, with a thermal diffusivity of 1.
const std::string heated_cavity = R"(parameters: {Ra: 1.0e+5, Pr: 0.71}
domain: {size: [1, 1], cells: [64, 64]}
fluid: {viscosity: Pr, density: 1, conductivity: 1, specific_heat: 1, expansion: 0.01}
heat: 300.5
forcing: {gravity: [0, -100 * Ra * Pr]}
boundaries: {x_min: {type: wall, temperature: 301}, x_max: {type: wall, temperature: 300},
             y_min: wall, y_max: wall}
run: {until: 1}
)";

const std::string chip_in_duct = R"(domain: {size: [80 mm, 20 mm], spacing: 0.5 mm}
fluid: air
heat: {initial: 20 degC}
species: [{name: a=<b>, diffusivity: 0.2 cm2/s}, {name: dye, diffusivity: 1.0e-5, decay: 60 1/min}]
boundaries:
  x_min: {type: velocity, velocity: [0.2, 0], temperature: 77 degF, species: {a=<b>: 0, dye: 1}}
  x_max: pressure
  y_min: {type: wall, heat_flux: 0.1 W/cm^2}
  y_max: wall
bodies: [{name: chip, shape: circle, center: [0.02, 0.01], radius: 3 mm, material: aluminum, power: 10 mW/mm}]
run: {until: 10, steady: 1.0e-4}
)";

TEST(Scalars, AreReadInSiUnits) {
  const Case flow =
      load_text(chip_in_duct, {"bodies.chip.material.conductivity=1.67 W/(cm K)",
                               "fluid.specific_heat=1.1 kJ/kgK", "reference.temperature_difference=9 degF"})
          .flow;
  ASSERT_TRUE(flow.heat);
  EXPECT_EQ(flow.heat->initial(), 293.15);
  EXPECT_EQ(flow.heat->reference, 298.15);
  EXPECT_EQ(flow.heat->fluid.specific_heat, 1100);
  EXPECT_EQ(flow.reference.temperature_difference, 5);
  EXPECT_EQ(flow.species[1].decay, 1);
  EXPECT_EQ(flow.faces[0].scalars.species.at(1).value()(), 1);
  EXPECT_EQ(flow.faces[2].scalars.heat_flux.value()(), 1000);
  EXPECT_EQ(flow.bodies[0].power.value()(), 10);
  EXPECT_EQ(flow.bodies[0].material.value().conductivity, 167);
  EXPECT_EQ(flow.bodies[0].material.value().density, 2700);
}

// The values are CoolProp's, at 80 degC.
TEST(Scalars, PresetsFollowTheReferenceEquationsAtTheFilmTemperature) {
  for (const auto& [name, conductivity, specific_heat, expansion] :
       {std::tuple{"air", 0.030225, 1009.46, 2.8361e-3}, {"water", 0.66699, 4196.75, 6.4136e-4}}) {
    const Heat heat = load_text(chip_in_duct, {std::string("fluid=") + name, "heat=70 degC",
                                               "boundaries.x_min.temperature=90 degC"})
                          .flow.heat.value();
    EXPECT_NEAR(heat.fluid.conductivity / conductivity, 1, 0.004);
    EXPECT_NEAR(heat.fluid.specific_heat / specific_heat, 1, 0.001);
    EXPECT_NEAR(heat.expansion / expansion, 1, 0.003);
  }
}

TEST(Scalars, AKeyWithoutItsPhysicsIsRefused) {
  for (const auto& [setting, message] : std::vector<std::pair<std::string, std::string>>{
           {"heat=null", "case.yaml:6: boundaries.x_min.temperature: has no effect without 'heat'"},
           {"boundaries.x_min.species.dey=1", "did you mean 'dye'"},
           {"boundaries.y_max={type: wall, temperature: 300, heat_flux: 1}", "keep one"},
           {"boundaries.y_max={type: periodic, heat_flux: 1}", "comes back"},
           {"bodies.chip.spin=1", "cannot slide or spin"},
           {"bodies.chip.temperature=300", "together with 'temperature'"},
           {"bodies.chip.power=5 W", "per metre of span"},
           {"fluid={viscosity: 1.0e-5}", "fluid.conductivity: is missing"},
           {"heat=20", "degC"},
           {"heat=on", "to switch heat on"},
           {"species.dye.initial=5 mol/L", "bare numbers"},
           {"boundaries.y_max.temperature=-5", "-5 degC"},
           {"heat.initial=293 - 4000 * x", "absolute zero"},
           {"species.dye.name=Pressure", "name of a field"},
           {"heat.source=sin(x - t)", "times one of t"}})
    EXPECT_TRUE(mentions(refusal_of(chip_in_duct, {setting}), message));
  EXPECT_TRUE(mentions(refusal_of(heated_cavity, {"fluid.expansion=null"}), "forcing.gravity needs it"));
  EXPECT_TRUE(mentions(refusal_of(channel_case, {"forcing.gravity=[0, -9.81]"}), "forcing.acceleration"));
}

TEST(Scalars, DoubtfulTemperaturesGetAWarning) {
  EXPECT_TRUE(
      mentions(load_text(chip_in_duct, {"boundaries.y_max.temperature=60"}).warnings.at(0), "60 degC"));
  Overrides sum{"parameters={T: 20 degC, dT: 5 degC}", "boundaries.y_max.temperature=T + dT"};
  EXPECT_TRUE(mentions(load_text(chip_in_duct, sum).warnings.at(0), "difference in K"));
  sum[1] = "boundaries.y_max.temperature=T + (dT - T) * x";
  EXPECT_TRUE(load_text(chip_in_duct, sum).warnings.empty());
}

TEST(Scalars, TheResolvedCaseRepeatsTheRunAndValuesChangeBetweenSteps) {
  const Job job = load_text(chip_in_duct);
  EXPECT_EQ(load_text(job.resolved_yaml).physics, job.physics);
  LiveJob live(job);
  live.keep(live.read("boundaries.x_min.species.a=<b>", "0.5"));
  live.keep(live.read("bodies.chip.power", "2 * t"));
  const Job changed = live.changed(), reread = load_text(changed.resolved_yaml);
  for (const Case& flow : {changed.flow, reread.flow}) {
    EXPECT_EQ(flow.faces[0].scalars.species.at(0).value()(), 0.5);
    EXPECT_EQ(flow.bodies[0].power.value()({}, 3), 6);
  }
  EXPECT_EQ(live.settings()[0].substr(live.end_of_path(live.settings()[0])), "=0.5");
  EXPECT_TRUE(
      mentions(refusal_of([&] { live.read("boundaries.y_max.temperature", "300"); }), "cannot change"));
}

TEST(ScalarPicks, SolidsSkipTheirWarmingOnlyOnTheWayToASettledState) {
  const auto is_steady = [](const Overrides& overrides) {
    return load_text(chip_in_duct, overrides).flow.heat.value().has_steady_solids;
  };
  EXPECT_TRUE(is_steady({}));
  EXPECT_FALSE(is_steady({"run.steady=null"}));
  EXPECT_FALSE(is_steady({"bodies.chip.power=1 + sin(t)"}));
  EXPECT_NEAR(DriveTiming(load_text(chip_in_duct, {"bodies.chip.power=1 + sin(t)"}).flow, 0).period().value(),
              6.2832, 1e-3);
}

// The peaks are those of de Vahl Davis (1983) and Le Quere (1991).
TEST(ScalarPicks, TheCavitysSpeedIsBoundedAndOnlyTurbulenceGetsLes) {
  for (const auto& [rayleigh, peak] : {std::pair{1e3, 3.697}, {1e4, 19.62}, {1e6, 220.6}, {1e8, 2222.0}}) {
    const Case flow = load_text(heated_cavity, {"parameters.Ra=" + std::to_string(rayleigh)}).flow;
    const Scaling scaling = derive_scaling(flow);
    EXPECT_NEAR(scaling.buoyancy.rayleigh / rayleigh, 1, 1e-9);
    EXPECT_TRUE(scaling.peak_velocity > peak && scaling.peak_velocity < 2 * peak) << scaling.peak_velocity;
    EXPECT_FALSE(flow.numerics.smagorinsky);
    EXPECT_EQ(advise_on_scalars(flow, scaling).empty(), rayleigh < 1e8);
  }
  const Case fine = load_text(heated_cavity, {"parameters.Ra=1e10", "domain.cells=[512, 512]"}).flow;
  EXPECT_TRUE(fine.numerics.smagorinsky);
  EXPECT_FALSE(has_wall_model(fine));
  const Case coarse = load_text(heated_cavity, {"parameters.Ra=1e10", "domain.cells=[128, 128]"}).flow;
  EXPECT_TRUE(has_wall_model(coarse, coarse.faces[0]));
}

TEST(ScalarPicks, OnlyALayerThatIsHeatedFromBelowIsNudged) {
  for (const double floor : {301.0, 299.0}) {
    const Case flow =
        load_text(heated_cavity, {"parameters.Ra=2000", "heat=300", "boundaries.x_min=periodic",
                                  "boundaries.x_max=periodic", "boundaries.y_max.temperature=300",
                                  "boundaries.y_min.temperature=" + std::to_string(floor)})
            .flow;
    EXPECT_EQ(nudge_step(flow, derive_scaling(flow)).has_value(), floor > 300);
  }
}

TEST(ScalarPicks, AChipOnACooledBoardStaysCool) {
  const Case flow =
      load_text(
          chip_in_duct,
          {"boundaries.x_min=wall", "boundaries.x_max=wall", "boundaries.y_min.temperature=20 degC",
           "bodies=[{name: board, shape: box, min: [0, 0], max: [0.08, 0.002], material: fr4}, "
           "{name: chip, shape: box, min: [0.02, 0.002], max: [0.04, 0.004], material: copper, power: 10}]"})
          .flow;
  const double across_board = 10 * 0.002 / (0.343 * 0.02);
  EXPECT_NEAR(derive_scaling(flow).scalars.at(0).span() / across_board, 1.4, 0.6);
}

TEST(ScalarPicks, AStillFluidResolvesAPulseAndACycle) {
  for (const std::string source : {"t < 1e-5 ? 1 : 0", "sin(2 * pi * t / 1e-5)"}) {
    const Case flow =
        load_text(heated_cavity, {"forcing=null", "heat={initial: 300, source: '" + source + "'}"}).flow;
    const Scaling scaling = derive_scaling(flow);
    EXPECT_NEAR(scaling.units.time_step * transport_cadence(flow, scaling).interval, 1e-7, 0.15e-7) << source;
  }
}

// The source fills one cell, and is off at the start.
TEST(ScalarPicks, ASmallSourceCountsByItsPower) {
  const auto rise_with = [](const std::string& source) {
    const Case flow = load_text(heated_cavity, {"boundaries.x_min.temperature=300", "domain.cells=[128, 128]",
                                                "heat={initial: 300, source: '" + source + "'}"})
                          .flow;
    return derive_scaling(flow).scalars.at(0).span();
  };
  const double even = rise_with("1");
  EXPECT_GT(even, 0);
  EXPECT_NEAR(rise_with("(max(x, y) < 1 / 128 ? 128^2 : 0) * min(t, 1)") / even, 1, 0.01);
}

TEST(ScalarPicks, AStillFluidStepsAtThePaceOfDiffusion) {
  const Case flow =
      load_text(heated_cavity, {"forcing=null", "parameters.Pr=1000", "boundaries.x_min.heat_flux=7"}).flow;
  const Scaling scaling = derive_scaling(flow);
  EXPECT_NEAR(scaling.units.time_step * 64 * 64, 0.15, 0.017);
  EXPECT_NEAR(scaling.scalars.at(0).high, 307, 1e-9);  // q L / k above the cold wall.
}

}  // namespace
}  // namespace ostro
