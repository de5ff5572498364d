#include <numbers>
#include <random>

#include "tests/study/study_fixture.hpp"

namespace ostro::test {
namespace {

class Converge : public StudyFixture {};

// The sum over a parabola's cells exceeds its integral by a term of exactly second order.
TEST_F(Converge, ExtrapolatesASlitsMeanVelocityToPoiseuilles) {
  for (const std::string ratio : {"2", "1.5"}) {
    const Outcome outcome = ostro({"converge", "slit.yaml", "--ratio", ratio, "--set", "domain.cells=[4,16]",
                                   "--set", "output.report=false", "--overwrite"});
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    const auto study = json_in("out/slit/convergence.json");
    const auto& mean = study["quantities"]["flow.mean_velocity[0]"];
    EXPECT_NEAR(mean["order"], 2, 1e-5);
    EXPECT_NEAR(mean["extrapolated"], 0.1, 1e-10);
    EXPECT_TRUE(mean["asymptotic"]);
    EXPECT_TRUE(mean["band"][0] < 0.1 && mean["band"][1] > 0.1);
    EXPECT_EQ(study["quantities"]["flow.mean_velocity[1]"]["verdict"], "unchanged");
    EXPECT_EQ(study["scaling"], "diffusive");
    EXPECT_NEAR(study["levels"][2]["tau"], study["levels"][0]["tau"], 1e-12);
  }
}

TEST_F(Converge, ScalesAllSpacingsOfARefinedCaseTogether) {
  const Outcome outcome = ostro({"converge", "slit.yaml", "--threads=1", "--set", "domain.cells=[4,16]",
                                 "--set", "refine=[{min: [0, 0], max: [1, 0.25], spacing: 0.04}]", "--set",
                                 "run={until: 15}", "--set", "output.report=false"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto study = json_in("out/slit/convergence.json");
  for (int level = 0; level < 3; ++level) {
    EXPECT_EQ(study["levels"][level]["spacing"], 1.0 / (32 << level));
    EXPECT_EQ(study["levels"][level]["coarsest_spacing"], 1.0 / (16 << level));
  }
  const auto& mean = study["quantities"]["flow.mean_velocity[0]"];
  EXPECT_NEAR(mean["order"], 2, 0.3);
  EXPECT_TRUE(mean["band"][0] < 0.1 && mean["band"][1] > 0.1) << mean;
}

TEST_F(Converge, BracketsTheDecayOfTaylorGreenVorticesAndEndsEveryLevelTogether) {
  const std::string vortices = OSTRO_SOURCE_DIR "/cases/taylor_green.yaml";
  const Outcome outcome = ostro({"converge", vortices, "--coarsen", "--threads=1", "--set",
                                 "parameters.N=128", "--set", "parameters.T=0.2503", "--out", "study"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto study = json_in("study/convergence.json");
  const auto& energy = study["quantities"]["flow.kinetic_energy"];
  const double exact = std::exp(-0.8 * std::numbers::pi * std::numbers::pi * 0.2503) / 4;
  EXPECT_TRUE(energy["band"][0] < exact && energy["band"][1] > exact) << energy;
  EXPECT_NEAR(energy["order"], 2, 0.15);
  EXPECT_TRUE(has(read_file(scratch / "study/report.html"), "flow.kinetic_energy"));
  EXPECT_TRUE(energy["reference"]["in_band"]);
  EXPECT_EQ(study["levels"][0]["cells"][0], 32);
  for (const auto& level : study["levels"])
    EXPECT_NEAR(level["steps"].get<double>() * level["time_step"].get<double>(), 0.2503, 1e-12);
}

TEST_F(Converge, AddsALevelToAStudyWithoutRepeatingTheOthers) {
  ASSERT_EQ(ostro({"converge", "slit.yaml", "--set", "run.steady=1e-10"}).code, 0);
  const auto before = digests_in(scratch / "out/slit/levels/3");
  ASSERT_EQ(ostro({"converge", "slit.yaml", "--set", "run.steady=1e-10", "--levels", "4", "--resume"}).code,
            0);
  EXPECT_EQ(digests_in(scratch / "out/slit/levels/3"), before);
  const auto study = json_in("out/slit/convergence.json");
  EXPECT_EQ(study["scaling"], "acoustic");
  EXPECT_NEAR(study["levels"][3]["mach"], study["levels"][0]["mach"], 1e-12);
  EXPECT_EQ(study["quantities"]["flow.mean_velocity[0]"]["values"].size(), 4);
  EXPECT_NEAR(study["quantities"]["flow.mean_velocity[0]"]["extrapolated"], 0.1, 1e-8);
}

TEST_F(Converge, GoesOnToALaterEndWithTheSameTimeSteps) {
  const auto converge = [&](const std::string& setting) {
    return ostro({"converge", "slit.yaml", "--set", "output.report=false", "--set", setting, "--resume"});
  };
  ASSERT_EQ(converge("run.until=1.01").code, 0);
  const auto before = json_in("out/slit/convergence.json")["levels"];
  const Outcome outcome = converge("run.until=2.5");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto after = json_in("out/slit/convergence.json")["levels"];
  EXPECT_EQ(after[2]["time_step"], before[2]["time_step"]);
  EXPECT_EQ(after[2]["steps"], 16 * after[0]["steps"].get<int>());
  EXPECT_NEAR(json_in("out/slit/levels/3/summary.json")["time"], 2.5, after[0]["time_step"].get<double>());
  EXPECT_EQ(converge("numerics.tau=0.7").code, 2);
}

TEST_F(Converge, SaysWhenASequenceIsNotAsymptotic) {
  // The fastest cell of a sheared slit lies half a cell from the wall, which is an error of first order.
  const Outcome outcome = ostro({"converge", "slit.yaml", "--set", "parameters.g=0", "--set",
                                 "boundaries.y_max={type: wall, velocity: [0.1, 0]}"});
  EXPECT_TRUE(has(outcome.out, "NOT ASYMPTOTIC: order 1.00")) << outcome.out;
  const auto speed = json_in("out/slit/convergence.json")["quantities"]["flow.max_speed"];
  EXPECT_FALSE(speed["asymptotic"]);
  EXPECT_EQ(speed["safety_factor"], 3);
  EXPECT_NEAR(speed["extrapolated"], 0.1, 1e-9);
}

TEST_F(Converge, BandsHoldTheExactAnswerOfRunsThatWereCutShort) {
  // The slit's slowest mode decays at about 1 / s, and its mean velocity is 0.1 m/s.
  std::mt19937_64 random(1);
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, double(random() >> 11) * 0x1p-53);
  };
  const int count =
      std::getenv("OSTRO_TEST_SEEDS") != nullptr ? std::stoi(std::getenv("OSTRO_TEST_SEEDS")) : 20;
  int held = 0;
  for (int seed = 0; seed < count; ++seed) {
    const std::string run = seed % 2 == 0
                                ? "{until: " + std::to_string(between(0.5, 15)) + "}"
                                : "{until: 30, steady: " + std::to_string(between(1e-5, 3e-2)) + "}";
    const bool is_sheared = seed % 4 >= 2;
    const Outcome outcome =
        ostro({"converge", "slit.yaml", "--overwrite", "--set", "run=" + run, "--set", "output.report=false",
               "--set", "checkpoint=false", "--set",
               seed % 3 == 0 ? "numerics=null" : "numerics.tau=" + std::to_string(between(0.6, 1)), "--set",
               is_sheared ? "parameters.g=0.06" : "parameters.g=0.12", "--set",
               is_sheared ? "boundaries.y_max={type: wall, velocity: [0.1, 0]}" : "boundaries.y_max=wall"});
    ASSERT_EQ(outcome.code, 0) << outcome.err;
    const auto quantities = json_in("out/slit/convergence.json")["quantities"];
    held += int(std::ranges::all_of(
        std::array{"flow.mean_velocity[0]", "flow.statistics.mean_velocity.mean[0]"}, [&](const char* path) {
          return quantities[path]["band"][0] < 0.1 && quantities[path]["band"][1] > 0.1;
        }));
  }
  std::printf("in %d of %d studies both bands hold the answer\n", held, count);
  EXPECT_GE(held, 0.9 * count);
}

TEST_F(Converge, GivesNoEstimateFromADivergedLevel) {
  const Outcome outcome = ostro({"converge", "unstable.yaml", "--coarsen", "--scaling", "acoustic"});
  EXPECT_EQ(outcome.code, 3) << outcome.err;
  const auto study = json_in("out/unstable/convergence.json");
  EXPECT_EQ(study["status"], "diverged");
  EXPECT_TRUE(study["quantities"].empty());
}

TEST_F(Converge, RefusesLevelsThatCannotBeMade) {
  expect_refusal({"converge", "slit.yaml", "--levels", "2"}, "--levels");
  expect_refusal({"converge", "slit.yaml", "--ratio", "1,5"}, "--ratio");
  expect_refusal({"converge", "slit.yaml", "--ratio", "1"}, "--ratio");
  expect_refusal({"converge", "slit.yaml", "--coarsen"}, "0.5 cells along x");
}

}  // namespace
}  // namespace ostro::test
