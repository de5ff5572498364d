// format_1/ holds a sweep and a grid study of the slit, as the first version of each format has them.
#include "tests/study/study_fixture.hpp"

namespace ostro::test {
namespace {

class StudyFormat : public StudyFixture {
 protected:
  StudyFormat() {
    fs::copy(OSTRO_SOURCE_DIR "/tests/study/format_1", scratch / "", fs::copy_options::recursive);
  }

  /// Every key of a stored file must still be written.
  static void expect_keys(const nlohmann::json& stored, const nlohmann::json& fresh) {
    const auto stored_keys = stored.flatten(), fresh_keys = fresh.flatten();
    for (auto key = stored_keys.begin(); key != stored_keys.end(); ++key)
      EXPECT_TRUE(fresh_keys.contains(key.key())) << key.key();
  }
};

TEST_F(StudyFormat, AStoredSweepResumes) {
  const auto stored = json_in("sweep/sweep.json");
  EXPECT_EQ(ostro({"sweep", "slit.yaml", "--vary", "parameters.g=0.2", "--out", "sweep", "--resume"}).code,
            2);
  const Outcome outcome =
      ostro({"sweep", "slit.yaml", "--vary", "parameters.g=0.12,0.24", "--out", "sweep", "--resume"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto fresh = json_in("sweep/sweep.json");
  EXPECT_EQ(fresh["variants"][0]["state_hash"], stored["variants"][0]["state_hash"]);
  expect_keys(stored, fresh);
}

TEST_F(StudyFormat, AStoredGridStudyKeepsItsKeysAndGetsAReport) {
  ASSERT_EQ(ostro({"converge", "slit.yaml", "--set", "output.report=false"}).code, 0);
  expect_keys(json_in("grids/convergence.json"), json_in("out/slit/convergence.json"));
  const Outcome outcome = ostro({"report", "grids"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_TRUE(has(read_file(scratch / "grids/report.html"), "flow.kinetic_energy"));
}

TEST_F(StudyFormat, AStoredGridStudyResumesWithItsOwnNumerics) {
  const auto stored = json_in("unpicked/levels/3/summary.json");
  const Outcome outcome =
      ostro({"converge", "unpicked.yaml", "--ratio", "1.5", "--out", "unpicked", "--resume"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto fresh = json_in("unpicked/levels/3/summary.json");
  EXPECT_EQ(fresh["state_hash"], stored["state_hash"]);
  EXPECT_EQ(fresh["units"]["time_step"], stored["units"]["time_step"]);
}

}  // namespace
}  // namespace ostro::test
