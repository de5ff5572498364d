#include <csignal>

#include "tests/study/study_fixture.hpp"

namespace ostro::test {
namespace {

class Sweep : public StudyFixture {};
class SweepGpu : public StudyFixture {};

TEST_F(Sweep, WritesARowForEachVariantInTheOrderGiven) {
  const Outcome outcome = ostro({"sweep", "slit.yaml", "--vary", "parameters.g=0.24,-0.12", "--vary",
                                 "domain.cells=[4,16],[2,8]", "--jobs", "3"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto sweep = json_in("out/slit/sweep.json");
  std::istringstream table(read_file(scratch / "out/slit/sweep.csv"));
  std::string line;
  std::getline(table, line);
  EXPECT_TRUE(line.starts_with("variant,status,parameters.g,domain.cells,flow.mean_velocity[0],")) << line;
  std::size_t row = 0;
  for (const double g : {0.24, -0.12}) {
    for (const int cells : {16, 8}) {
      const double exact = g * (1 + 0.5 / (cells * cells)) / 1.2;
      EXPECT_NEAR(sweep["variants"][row++]["results"]["flow.mean_velocity[0]"], exact, 1e-10);
      std::getline(table, line);
      EXPECT_TRUE(line.starts_with(std::to_string(row) + ",finished,")) << line;
      EXPECT_NEAR(std::stod(line.substr(line.find("]\",") + 3)), exact, 1e-10);
    }
  }
  EXPECT_FALSE(std::getline(table, line));
  EXPECT_TRUE(has(read_file(scratch / "out/slit/report.html"), "parameters.g"));
  EXPECT_EQ(sweep["performance"]["jobs"], 3);
  EXPECT_GT(sweep["performance"]["mlups"], 0);
}

TEST_F(Sweep, ShowsEachVerdictAndWarningInItsTablesAndReport) {
  const Outcome outcome =
      ostro({"sweep", "slit.yaml", "--set", "run.steady=1e-4", "--vary", "run.until=30,1"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto variants = json_in("out/slit/sweep.json")["variants"];
  EXPECT_EQ(variants[0]["trust"]["verdict"], "sound");
  EXPECT_EQ(variants[1]["trust"]["results"]["flow.kinetic_energy"], "unsound");
  EXPECT_TRUE(has(outcome.out, "[unsound]")) << outcome.out;
  EXPECT_TRUE(has(read_file(scratch / "out/slit/sweep.csv"), ",unsound,\"unsound: the flow has not settled"));
  const std::string report = read_file(scratch / "out/slit/report.html");
  for (const char* words :
       {"badge bad\">unsound", "badge good\">sound", "has not settled", "before the flow was steady"})
    EXPECT_TRUE(has(report, words)) << words;
  EXPECT_FALSE(has(report, "badge good\">finished"));
}

TEST_F(Sweep, GivesEachVariantTheHashOfItsSingleRun) {
  write_file(scratch / "rows.csv", "bodies.rod.radius,boundaries.x_max.pressure\n0.02,\n0.03,1\n,2\n");
  const Outcome outcome = ostro({"sweep", "pulse.yaml", "--rows", "rows.csv", "--jobs", "3"});
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const auto variants = json_in("out/pulse/sweep.json")["variants"];
  ostro({"run", "pulse.yaml", "--set", "bodies.rod.radius=0.02", "--out", "single"});
  const auto single = json_in("single/summary.json");
  EXPECT_EQ(variants[0]["state_hash"], single["state_hash"]);
  EXPECT_EQ(variants[0]["results"]["bodies.rod.cd"], single["bodies"]["rod"]["cd"]);
  EXPECT_NE(variants[1]["state_hash"], single["state_hash"]);
  EXPECT_TRUE(has(read_file(scratch / "out/pulse/sweep.csv"), ",set:boundaries.x_max.pressure,bodies.rod."));
}

TEST_F(SweepGpu, SharesTheDeviceWithoutChangingABit) {
  const auto hashes_on = [&](const std::string& backend, const std::string& depth) {
    const Outcome outcome =
        ostro({"sweep", "pulse.yaml", "--vary", "bodies.rod.radius=0.02,0.022,0.024,0.026,0.028,0.03",
               "--set", "domain.spacing=0.0025", "--set", "numerics.time_step=0.0025", "--set",
               "execution.steps_per_pass=" + depth, "--backend", backend, "--overwrite"});
    std::vector<std::string> hashes;
    if (outcome.code != 0) return hashes;
    const auto sweep = json_in("out/pulse/sweep.json");
    for (const auto& variant : sweep["variants"]) hashes.push_back(variant["state_hash"]);
    return hashes;
  };
  if (ostro({"run", "slit.yaml", "--backend", "cuda"}).code != 0) GTEST_SKIP() << "no GPU";
  const auto expected = hashes_on("cpu", "1");
  ASSERT_EQ(expected.size(), 6);
  for (const char* depth : {"1", "4"}) EXPECT_EQ(hashes_on("cuda", depth), expected) << depth;
}

TEST_F(Sweep, MarksADivergedVariantAndGoesOn) {
  const Outcome outcome = ostro({"sweep", "unstable.yaml", "--vary", "fluid.viscosity=1e-5,0.01", "--set",
                                 "run.steps=3000", "--jobs", "1"});
  EXPECT_EQ(outcome.code, 3);
  const std::string table = read_file(scratch / "out/unstable/sweep.csv");
  EXPECT_TRUE(has(table, "\n1,diverged,1e-5,,,") && has(table, "\n2,finished,0.01,")) << table;
  EXPECT_TRUE(has(outcome.err, "variant 1 (fluid.viscosity=1e-5)")) << outcome.err;
}

TEST_F(Sweep, ExitsWithOneIfAnExpectationFails) {
  EXPECT_EQ(ostro({"sweep", "slit.yaml", "--vary", "parameters.g=0.12,0.24", "--set",
                   "expect=[{quantity: 2 * flow.max_speed, value: 0.3, tolerance: 5%}]"})
                .code,
            1);
  const auto variants = json_in("out/slit/sweep.json")["variants"];
  EXPECT_EQ(variants[0]["expect"], "passed");
  EXPECT_EQ(variants[1]["expect"], "failed");
  EXPECT_NEAR(variants[1]["results"]["2 * flow.max_speed"], 0.6, 0.01);
}

TEST_F(Sweep, ChecksEveryVariantBeforeItWrites) {
  expect_refusal({"sweep", "slit.yaml"}, "nothing to vary");
  expect_refusal({"sweep", "slit.yaml", "--vary", "parameters.nu=0.1,0.2,-1"},
                 "variant 3 (parameters.nu=-1)");
  expect_refusal({"sweep", "slit.yaml", "--vary", "fluid.viscosty=1,2"}, "2 of 2 runs cannot start");
  expect_refusal({"sweep", "slit.yaml", "--rows", "absent.csv"}, "absent.csv");
  expect_refusal({"sweep", "pulse.yaml", "--vary", "bodies.rod.radius=0.03,5"}, "variant 2");
}

TEST_F(Sweep, ResumesAfterCtrlCToTheSameTable) {
  std::vector<std::string> command{"sweep",  "pulse.yaml",
                                   "--vary", "bodies.rod.radius=0.02,0.025,0.03",
                                   "--jobs", "1",
                                   "--set",  "run={steps: 12000}",
                                   "--set",  "output={fields: []}",
                                   "--set",  "probes=null"};
  Program stopped(scratch / "", command);
  ASSERT_TRUE(stopped.await_file(scratch / "out/pulse/variants/002/history.csv"));
  stopped.send(SIGINT);
  ASSERT_EQ(stopped.finish().code, 128 + SIGINT);
  const auto before = json_in("out/pulse/sweep.json");
  EXPECT_EQ(before["status"], "interrupted");
  EXPECT_EQ(before["variants"][0]["status"], "finished");
  EXPECT_NE(before["variants"][2]["status"], "finished");
  const auto first_written = fs::last_write_time(scratch / "out/pulse/variants/001/summary.json");

  EXPECT_EQ(ostro(command).code, 2);
  command.emplace_back("--resume");
  ASSERT_EQ(ostro(command).code, 0);
  EXPECT_EQ(fs::last_write_time(scratch / "out/pulse/variants/001/summary.json"), first_written);
  command.back() = "--out=whole";
  ASSERT_EQ(ostro(command).code, 0);
  EXPECT_EQ(read_file(scratch / "out/pulse/sweep.csv"), read_file(scratch / "whole/sweep.csv"));
}

TEST_F(Sweep, NeverMixesOrLosesResults) {
  const auto sweep = [&](const std::string& values, const std::string& flag) {
    return ostro({"sweep", "slit.yaml", "--vary", "parameters.g=" + values, flag}).code;
  };
  ASSERT_EQ(sweep("0.1,0.2", "--quiet"), 0);
  write_file(scratch / "out/slit/variants/002/notes.txt", "mine");
  const auto files = digests_in(scratch / "out");
  EXPECT_EQ(sweep("0.2,0.1", "--resume"), 2);
  EXPECT_EQ(sweep("0.1", "--resume"), 2);
  EXPECT_EQ(sweep("0.1,oops", "--overwrite"), 2);
  EXPECT_EQ(ostro({"converge", "slit.yaml", "--resume"}).code, 2);
  EXPECT_EQ(ostro({"run", "slit.yaml"}).code, 2);
  fs::create_directory(scratch / "empty");
  EXPECT_EQ(ostro({"sweep", "slit.yaml", "--vary", "initial.from=empty", "--overwrite"}).code, 2);
  EXPECT_EQ(digests_in(scratch / "out"), files);

  EXPECT_EQ(sweep("0.1,0.2,0.3", "--resume"), 0);
  EXPECT_EQ(json_in("out/slit/sweep.json")["variants"][2]["status"], "finished");
  EXPECT_EQ(sweep("0.15", "--overwrite"), 0);
  EXPECT_FALSE(fs::exists(scratch / "out/slit/variants/003"));
  EXPECT_FALSE(fs::exists(scratch / "out/slit/variants/002/summary.json"));
  EXPECT_EQ(read_file(scratch / "out/slit/variants/002/notes.txt"), "mine");
}

}  // namespace
}  // namespace ostro::test
