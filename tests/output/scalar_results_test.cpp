// The results of heat and species, against theory.
#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <numbers>

#include "run/results/expectations.hpp"
#include "run/run.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

constexpr const char* slab_of_fluid = R"yaml(
domain: {size: [2, 0.5], spacing: 1 / 8}
fluid: {viscosity: 0.1, density: 2, conductivity: 3, specific_heat: 15}
heat: {initial: 300}
boundaries:
  x_min: {type: wall, temperature: 320}
  x_max: {type: wall, temperature: 300}
  y_min: periodic
  y_max: periodic
probes: [{name: quarter, points: [[0.5, 0.25]]}]
run: {until: 1000, steady: 1e-5}
execution: {backend: cpu, threads: 1}
)yaml";

/// The stream carries 0.2 kg/s. Its walls are slippery, so the two halves of the dye move side by side.
constexpr const char* plug_flow = R"yaml(
parameters: {diffusivity: 2e-3}
domain: {size: [2, 1], spacing: 1 / 16}
fluid: {viscosity: 0.01, density: 2, conductivity: 4, specific_heat: 100}
heat: {initial: 300}
species: [{name: "a<b, c", diffusivity: diffusivity}]
boundaries:
  x_min: {type: velocity, velocity: [0.1, 0], temperature: 300, species: {"a<b, c": "y < 0.5 ? 3 : 1"}}
  x_max: pressure
  y_min: slip
  y_max: slip
run: {until: 600, steady: 1e-4}
output: {fields: []}
execution: {backend: cpu, threads: 1}
)yaml";

Summary run_scalars(const char* text, const fs::path& folder, const std::vector<std::string>& overrides = {},
                    EarlierRun earlier = EarlierRun::overwrite) {
  return run_job(parse_job(text, "case.yaml", overrides), folder, earlier);
}

TEST(ScalarResults, AStillSlabConductsWithANusseltNumberOfOne) {
  const Scratch folder;
  const Summary summary = run_scalars(slab_of_fluid, folder / "out");
  const auto numbers = summary_numbers(summary);
  EXPECT_EQ(summary.status, RunStatus::steady);
  EXPECT_EQ(summary.trust.verdict, Verdict::sound) << summary_text(summary);
  EXPECT_NEAR(numbers.at("boundaries.x_min.nusselt"), 1, 1e-5);
  EXPECT_NEAR(numbers.at("boundaries.x_max.nusselt"), 1, 1e-5);
  EXPECT_NEAR(numbers.at("boundaries.x_max.heat_flow"), -3 * 0.5 * 20 / 2.0, 2e-4);
  EXPECT_NEAR(numbers.at("heat.balance.stored"), 2 * 15 * 10, 0.01);
  EXPECT_NEAR(numbers.at("heat.balance.imbalance"), 0, 1e-6);
  EXPECT_NEAR(numbers.at("heat.hottest.temperature"), 320, 1e-6);
  EXPECT_NEAR(numbers.at("probes.quarter.temperature[0]"), 315, 1e-3);
  EXPECT_NEAR(read_columns(folder / "out/probes/quarter.csv").at("temperature").back(), 315, 1e-3);

  const Summary early = run_scalars(slab_of_fluid, folder / "out", {"run.until=2"});
  EXPECT_NE(early.trust.of("boundaries.x_min.nusselt"), Verdict::sound);
}

TEST(ScalarResults, AWarmingThatTheCaseAsksForIsSound) {
  const Scratch folder;
  std::vector<std::string> changes{"run={until: 20}", "domain.spacing=0.0625",
                                   "boundaries.x_min.temperature=300",
                                   "bodies=[{name: block, shape: box, min: [0.75, -1], max: [1.25, 1], "
                                   "power: 10, material: {conductivity: 6, "
                                   "density: 10, specific_heat: 100}}]"};
  EXPECT_EQ(run_scalars(slab_of_fluid, folder / "out", changes).trust.of("heat.mean"), Verdict::doubtful);
  changes.emplace_back("heat.solids=transient");
  const Summary asked = run_scalars(slab_of_fluid, folder / "out", changes);
  EXPECT_EQ(asked.trust.of("heat.mean"), Verdict::sound) << summary_text(asked);
}

// Each cosine across the stream decays as exp(-k x), where D k^2 + U k = D (n pi)^2.
TEST(ScalarResults, TwoStreamsMixAsDiffusionSays) {
  const Scratch folder;
  const Summary summary = run_scalars(plug_flow, folder / "out");
  double variance = 0;
  for (int mode = 1; mode < 20; mode += 2) {
    const double wave = mode * std::numbers::pi, decay = std::hypot(25, wave) - 25;
    variance += 8 / (wave * wave) * std::exp(-2 * decay * 2);
  }
  const auto json = nlohmann::json::parse(summary_json(summary));
  const auto at = [&](const char* port) { return json["boundaries"][port]["species"]["a<b, c"]; };
  EXPECT_NEAR(at("x_min")["mixing"], 0, 1e-3);
  EXPECT_NEAR(at("x_max")["mixing"], 1 - std::sqrt(variance), 0.01);
  EXPECT_NEAR(at("x_max")["mean"], 2, 1e-3);
  EXPECT_EQ(summary.trust.verdict, Verdict::sound) << summary_text(summary);
  const std::string page = read_file(folder / "out/report.html");
  EXPECT_TRUE(has(page, "Mixing of a&#60;b, c") && !has(page, "a<b"));
  EXPECT_TRUE(has(read_file(folder / "out/history.csv"), ",\"species.a<b, c.mean\","));
}

TEST(ScalarResults, NumericalDiffusionTouchesTheMixingButNotTheMean) {
  const Scratch folder;
  const Summary summary =
      run_scalars(plug_flow, folder / "out",
                  {"parameters.diffusivity=1e-8", "run.until=60", "run.steady=1e-2",
                   "bodies=[{name: rod, shape: circle, center: [0.7, 0.4], radius: 0.25}]"});
  EXPECT_EQ(summary.trust.of("boundaries.x_max.species.a<b, c.mixing"), Verdict::unsound);
  EXPECT_NE(summary.trust.of("boundaries.x_max.species.a<b, c.mean"), Verdict::unsound);
  EXPECT_TRUE(has(summary_text(summary), "outweighs the real one"));
}

TEST(ScalarResults, APulsingHeaterWarmsTheStreamByItsMeanPowerAcrossARestart) {
  const Scratch folder;
  std::vector<std::string> settings{
      "boundaries.y_min={type: wall, heat_flux: 50 + 40 * sin(pi * t / 5)}", "fluid.conductivity=0.5",
      "run={until: 200, confidence: {boundaries.x_max.temperature: 1e-9}}", "output.report=false"};
  const Summary whole = run_scalars(plug_flow, folder / "whole", settings);
  const auto numbers = summary_numbers(whole);
  EXPECT_NEAR(numbers.at("boundaries.y_min.statistics.heat_flow.mean"), 100, 0.1);
  // A little is conducted out through the inlet.
  const double carried = 100 + numbers.at("boundaries.x_min.statistics.heat_flow.mean");
  EXPECT_NEAR(numbers.at("boundaries.x_max.statistics.temperature.mean"), 300 + carried / (0.2 * 100), 0.01);
  EXPECT_NEAR(carried, 100, 10);

  std::vector<std::string> shorter = settings;
  shorter.emplace_back("run.until=77");
  run_scalars(plug_flow, folder / "split", shorter);
  EXPECT_EQ(summary_text(whole).find("nan"), std::string::npos);
  EXPECT_EQ(result_numbers(run_scalars(plug_flow, folder / "split", settings, EarlierRun::resume)),
            result_numbers(whole));
  EXPECT_EQ(results_in(folder / "split"), results_in(folder / "whole"));
}

TEST(ScalarResults, ExpectationsAreCheckedBeforeTheRun) {
  const auto check = [](const std::string& quantity) {
    check_expectation_paths(parse_job(slab_of_fluid, "case.yaml",
                                      {"expect=[{quantity: " + quantity + ", value: 1, tolerance: 1%}]"}));
  };
  check("boundaries.x_min.statistics.nusselt.mean / heat.balance.present.entering");
  EXPECT_THROW(check("boundaries.y_min.nusselt"), Error);
}

// The cosine decays as exp(-pi^2 D t / L^2), and its standard deviation is its height over the root of 2.
TEST(ScalarResults, TheMixingTimeCountsFromTheReleaseAndEndsTheRun) {
  const char* box = R"yaml(
domain: {size: [1, 0.125], spacing: 1 / 32}
fluid: {viscosity: 0.01}
species: [{name: dye, diffusivity: 0.01, initial: 1 + cos(pi * x), release: 7}]
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}
run: {until: 100, mixed: true}
output: {fields: []}
execution: {backend: cpu, threads: 1}
)yaml";
  constexpr double pi = std::numbers::pi;
  const Scratch scratch;
  const ScalarResults early = run_scalars(box, scratch / "out", {"run.until=20"}).scalars.at(0);
  EXPECT_TRUE(std::isnan(early.number({"species", "dye", "mixing_time"})));
  const Summary summary = run_scalars(box, scratch / "out", {}, EarlierRun::resume);
  EXPECT_EQ(summary.status, RunStatus::converged);
  EXPECT_NEAR(summary.scalars.at(0).number({"species", "dye", "mixing_time"}),
              std::log(1 / std::numbers::sqrt2 / 0.05) / (0.01 * pi * pi), 0.1);
}

}  // namespace
}  // namespace ostro::test
