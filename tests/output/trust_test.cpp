// The verdict must doubt each result that is wrong, and spare those that are right.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/sharp_edges.hpp"
#include "run/runner.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

/// Its pressure drop is 12 * 3 / Re.
constexpr const char* blown_channel = R"yaml(
parameters: {Re: 20}
domain: {size: [3, 1], spacing: 1 / 12}
fluid: {viscosity: 1 / Re, density: 1}
boundaries: {x_min: {type: velocity, velocity: [6 * y * (1 - y), 0]}, x_max: pressure, y_min: wall, y_max: wall}
run: {until: 40, steady: 1e-3}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

constexpr const char* slotted_plate = R"yaml(
parameters: {w: 1}
domain: {size: [60, 40], spacing: 1}
fluid: {viscosity: 0.1, density: 1}
boundaries: {x_min: {type: pressure, pressure: 1e-5}, x_max: pressure, y_min: slip, y_max: slip}
bodies:
  - {name: a, shape: box, min: [30.1, -1], max: [30.2, 20.5 - w / 2]}
  - {name: b, shape: box, min: [30.1, 20.5 + w / 2], max: [30.2, 41]}
run: {steps: 60000, steady: 1e-2}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

Summary judged(const char* text, const std::vector<std::string>& overrides = {}) {
  return Runner(parse_job(text, "case.yaml", overrides)).run();
}

/// Returns whether one reason holds both the words and the result.
bool blames(const Summary& summary, const std::string& words, const std::string& result) {
  return summary.trust.results.at(result) != Verdict::sound &&
         std::ranges::any_of(summary.trust.reasons, [&](const std::string& reason) {
           return has(reason, words) && (has(reason, result) || has(reason, "every result"));
         });
}

TEST(Trust, ARightDropIsSound) {
  const Summary summary = judged(blown_channel);
  EXPECT_NEAR(result_numbers(summary)["flow.pressure_drop"], 1.8, 0.02);
  EXPECT_EQ(summary.trust.verdict, Verdict::sound) << summary_text(summary);
  EXPECT_TRUE(summary.trust.reasons.empty());
  EXPECT_TRUE(has(summary_text(summary), "Pa  [sound]"));
}

TEST(Trust, AnUnresolvedWallSpoilsTheDropButNotTheGivenFlow) {
  const Summary summary = judged(blown_channel, {"parameters.Re=50000", "boundaries.x_min.velocity=[1, 0]",
                                                 "run={until: 20}", "numerics.wall_model=none"});
  EXPECT_TRUE(blames(summary, "set numerics.wall_model to log_law", "flow.pressure_drop"));
  EXPECT_EQ(summary.trust.results.at("flow.pressure_drop"), Verdict::unsound);
  EXPECT_TRUE(blames(summary, "boundary layer", "flow.pressure_drop"));
  EXPECT_EQ(summary.trust.results.at("boundaries.x_min.flow_rate"), Verdict::sound);
}

TEST(Trust, AModelledWallIsJudgedByTheCellsAcrossItsDuct) {
  const auto on = [](const char* grid) {
    return judged(blown_channel,
                  {"parameters.Re=50000", "boundaries.x_min.velocity=[1, 0]", "run={until: 20}", grid});
  };
  const Summary coarse = on("domain.spacing=1 / 12"), fine = on("domain.spacing=1 / 30");
  EXPECT_TRUE(blames(coarse, "12 cells across, which is too coarse", "flow.pressure_drop"));
  EXPECT_EQ(coarse.trust.results.at("boundaries.y_min"), Verdict::unsound);
  EXPECT_TRUE(blames(fine, "the friction is modelled", "flow.pressure_drop")) << summary_text(fine);
  EXPECT_FALSE(blames(fine, "boundary layer", "flow.pressure_drop"));
}

TEST(Trust, ASharpBodyIsNotDoubtedWithARoundOne) {
  const Summary summary =
      judged(blown_channel, {"parameters.Re=1e5", "domain={size: [8, 10], spacing: 0.125}",
                             "boundaries.x_min.velocity=[1, 0]", "run={until: 10}", "boundaries.y_min=slip",
                             "boundaries.y_max=slip",
                             ("bodies=[{name: square, shape: box, min: [2, 2], max: [3, 3]}, {name: rod, "
                              "shape: circle, center: [2.5, 7.5], radius: 0.5}]")});
  EXPECT_TRUE(blames(summary, "boundary layer", "bodies.rod.cd"));
  EXPECT_FALSE(blames(summary, "boundary layer", "bodies.square.cd"));
}

TEST(Trust, EdgesAreSharpOnAFewFlatFaces) {
  const auto polygon = [](int corners, double length) {
    Polygon outline;
    for (int corner = 0; corner < corners; ++corner) {
      const double angle = 0.3 + 2 * std::numbers::pi * corner / corners;
      outline.points.push_back({length * std::cos(angle), std::sin(angle), 0});
    }
    return outline;
  };
  EXPECT_TRUE(is_sharp_and_bluff(polygon(4, 1), {}, {1, 0, 0}));
  EXPECT_FALSE(is_sharp_and_bluff(polygon(4, 8), {}, {1, 0, 0}));
  EXPECT_FALSE(is_sharp_and_bluff(polygon(64, 1), {}, {1, 0, 0}));
  const Cylinder disc{{}, {0.1, 0, 0}, 1};
  EXPECT_TRUE(is_sharp_and_bluff(disc, {.dimensions = 3}, {1, 0, 0}));
  EXPECT_FALSE(is_sharp_and_bluff(disc, {.dimensions = 3}, {0, 1, 0}));
}

TEST(Trust, ASlotInAThinPlateIsDoubtedUntilItsFlowIsRight) {
  for (const double width : {0.2, 1.0, 3.0, 5.0, 13.0}) {
    const Summary summary = judged(slotted_plate, {fmt::format("parameters.w={}", width)});
    // The reference is Roscoe's flow through one slot, with Hasimoto's factor for a row of them.
    const double angle = std::numbers::pi * width / 80;
    const double exact =
        std::numbers::pi * width * width * 1e-5 / 3.2 * -2 * std::log(std::cos(angle)) / (angle * angle);
    const double error = std::abs(summary.ports[0].flow_rate / exact - 1);
    EXPECT_EQ(blames(summary, "narrowest gap", "boundaries.x_min.flow_rate"), error > 0.1)
        << width << ": " << error << summary_text(summary);
    EXPECT_EQ(summary.trust.results.at("flow.pressure_drop"), Verdict::sound);
  }
}

TEST(Trust, ThePressureRangeCountsOverTheWholeRun) {
  const Summary squeezed =
      judged(blown_channel, {"parameters.Re=2", "numerics.time_step=0.002", "run={until: 12}",
                             "boundaries.x_min.scale=0.1 + 4 * t * exp(-t * t)"});
  EXPECT_LT(squeezed.totals.density_variation, 0.01);
  EXPECT_TRUE(blames(squeezed, "pressure range", "flow.pressure_drop")) << summary_text(squeezed);
}

TEST(Trust, PortsThatDoNotBalanceAreDoubted) {
  const Summary summary =
      judged(blown_channel, {"boundaries.x_max={type: velocity, velocity: [0.95, 0]}", "run={until: 3}"});
  EXPECT_TRUE(blames(summary, "out of balance", "flow.pressure_drop")) << summary_text(summary);
}

TEST(Trust, BlockageTouchesTheBodyThatBlocks) {
  const Summary summary = judged(
      blown_channel, {"parameters.Re=5", "domain={size: [10, 10], spacing: 0.125}",
                      "boundaries.x_min.velocity=[1, 0]", "run={until: 1}",
                      ("bodies=[{name: big, shape: circle, center: [4, 3], radius: 1.5}, {name: small, "
                       "shape: circle, center: [4, 8], radius: 0.5}]")});
  EXPECT_TRUE(blames(summary, "blockage", "bodies.big.cd"));
  EXPECT_FALSE(blames(summary, "blockage", "bodies.small.cd"));
}

TEST(Trust, AFlowThatHasNotSettledIsDoubted) {
  // The flow is 37 % short of its end after 2 s, and 0.005 % after 20 s.
  const auto after = [](const char* run) {
    return judged(blown_channel, {"boundaries.x_min=periodic", "boundaries.x_max=periodic",
                                  "forcing.acceleration=[0.6, 0]", run});
  };
  EXPECT_TRUE(blames(after("run={until: 2}"), "not settled", "flow.mean_velocity"));
  EXPECT_TRUE(blames(after("run={until: 2, steady: 1e-3}"), "not settled", "flow.mean_velocity"));
  EXPECT_TRUE(blames(after("run={steps: 10}"), "too short", "flow.mean_velocity"));
  EXPECT_EQ(after("run={until: 20}").trust.verdict, Verdict::sound);
}

TEST(Trust, ACavityIsDoubtedWhileItsLayersAreThinnerThanACell) {
  const auto cavity = [](const char* cells) {
    return judged(unstable_cavity,
                  {"numerics=null", "fluid.viscosity=1e-3", "run={until: 150, steady: 1e-2}", cells});
  };
  EXPECT_TRUE(blames(cavity("domain.cells=[16, 16]"), "boundary layer", "flow.kinetic_energy"));
  EXPECT_EQ(cavity("domain.cells=[48, 48]").trust.verdict, Verdict::sound);
}

TEST(Trust, ADivergedRunIsUnsound) { EXPECT_EQ(judged(unstable_cavity).trust.verdict, Verdict::unsound); }

}  // namespace
}  // namespace ostro::test
