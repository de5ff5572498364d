// Files that an earlier version wrote.
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "run/run.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

class FormatOne : public testing::Test {
 protected:
  FormatOne() { fs::copy(stored, scratch / "out", fs::copy_options::recursive); }

  Summary resume(const std::vector<std::string>& overrides = {}) {
    return run_job(load_job(stored.string() + ".yaml", overrides), scratch / "out", EarlierRun::resume,
                   {.note = [&](const std::string& note) { notes += note; }});
  }

  const fs::path stored = fs::path(OSTRO_SOURCE_DIR) / "tests/output/format_1";
  Scratch scratch;
  std::string notes;
};

TEST_F(FormatOne, TheCheckpointLoadsAndTheSummaryKeepsItsKeys) {
  const Summary summary = resume();
  EXPECT_TRUE(has(notes, "Resuming at step 61"));
  const auto before = nlohmann::json::parse(read_file(stored / "summary.json")).flatten();
  const auto now = nlohmann::json::parse(summary_json(summary)).flatten();
  EXPECT_EQ(summary.state_hash, before.at("/state_hash").get<std::string>());
  for (const auto& [key, value] : before.items()) {
    if (key.starts_with("/warnings") || key.starts_with("/performance/trials")) continue;
    ASSERT_TRUE(now.contains(key)) << key;
    EXPECT_STREQ(now.at(key).type_name(), value.type_name()) << key;
  }
  for (const char* key : {"/bodies/rod/cd", "/boundaries/x_max/flow_rate", "/flow/mass_drift"})
    EXPECT_NEAR(now.at(key).get<double>() / before.at(key).get<double>(), 1, 1e-4) << key;
}

TEST_F(FormatOne, TheRunGoesOnToTheSteadyFlowOfAFreshRun) {
  const Summary summary = resume({"run.steps=20000"});
  EXPECT_TRUE(has(notes, "Resuming at step 61"));
  EXPECT_EQ(summary.status, RunStatus::steady);
  const Summary fresh = run_job(load_job(stored.string() + ".yaml", {"run.steps=20000"}), scratch / "fresh");
  EXPECT_NEAR(summary.bodies.at(0).cd / fresh.bodies.at(0).cd, 1, 1e-3);
  const auto steps = read_columns(scratch / "out/history.csv")["step"];
  EXPECT_EQ(std::vector(steps.begin(), steps.begin() + 4), std::vector<double>({0, 24, 48, 72}));
}

class LaterFormat : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Stored, LaterFormat, testing::Values("format_2", "format_3"));

TEST_P(LaterFormat, TheCheckpointBringsBackItsAveragesAndStatistics) {
  const fs::path stored = fs::path(OSTRO_SOURCE_DIR) / "tests/output" / GetParam();
  const Scratch scratch;
  fs::copy(stored, scratch / "out", fs::copy_options::recursive);
  std::string notes;
  const Summary summary = run_job(load_job(stored.string() + ".yaml"), scratch / "out", EarlierRun::resume,
                                  {.note = [&](const std::string& note) { notes += note; }});
  EXPECT_TRUE(has(notes, "Resuming at step 31"));
  const auto before = nlohmann::json::parse(read_file(stored / "summary.json")).flatten();
  const auto now = nlohmann::json::parse(summary_json(summary)).flatten();
  EXPECT_EQ(summary.state_hash, before.at("/state_hash").get<std::string>());
  // A rod in a fast stream is no porous sample, though a stored summary may give it a permeability.
  EXPECT_FALSE(summary.permeability);
  for (const auto& [key, value] : before.items())
    EXPECT_TRUE(now.contains(key) || key.starts_with("/warnings") || key.starts_with("/performance/trials") ||
                has(key, "/permeability"))
        << key;
  for (const char* key : {"/averages/samples", "/profiles/across/peak_rms_velocity/0", "/expect/0/actual",
                          "/flow/statistics/kinetic_energy/mean", "/bodies/rod/statistics/force/mean/0"})
    EXPECT_NEAR(now.at(key).get<double>() / before.at(key).get<double>(), 1, 1e-6) << key;
}

}  // namespace
}  // namespace ostro::test
