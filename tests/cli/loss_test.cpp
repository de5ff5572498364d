// No command loses a user's file, and none passes over a write that failed.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>

#include "run/restart/checkpoint.hpp"
#include "tests/cli/program.hpp"

namespace ostro::test {
namespace {

using Arguments = std::vector<std::string>;

/// This case writes every kind of file, in few steps.
constexpr const char* small_stream = R"yaml(
name: small
domain: {size: [0.24, 0.12], spacing: 0.01}
fluid: {viscosity: 1e-3}
numerics: {time_step: 0.01}
boundaries: {x_min: {type: velocity, velocity: [0.03, 0]}, x_max: pressure, y_min: wall, y_max: wall}
bodies:
  - {name: rod, shape: circle, center: [0.06, 0.06], radius: 0.02}
  - {name: pin, shape: circle, center: [0.16, 0.06], radius: 0.02}
probes: [{name: wake, points: [[0.2, 0.03]]}]
statistics: {from: 0, every_steps: 10, profiles: [{name: across, along: y}]}
run: {steps: 40}
checkpoint: {every_steps: 20}
output: {every_steps: 20, images: [{name: p, field: pressure, width: 64}]}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

class Loss : public testing::Test {
 protected:
  Loss() { write_file(scratch / "small.yaml", small_stream); }

  /// See shim/faulty_disk.cpp.
  Outcome ostro(const Arguments& words, const std::string& fault = "", const std::string& file = "") {
    const auto preload = [&] {
      ::setenv("LD_PRELOAD", OSTRO_FAULTY_DISK, 1);
      ::setenv("ASAN_OPTIONS", "verify_asan_link_order=0", 1);
      ::setenv("FAULT", fault.c_str(), 1);
      ::setenv("FAULT_FILE", file.c_str(), 1);
    };
    return Program(scratch / ".", words, preload).finish();
  }
  Outcome run(const char* flag, const std::string& fault = "", const std::string& file = "") {
    return ostro({"run", "small.yaml", flag}, fault, file);
  }

  Scratch scratch;
  fs::path out = scratch / "out/small";
};

TEST_F(Loss, AnErrorThatIsReportedOnceIsNeverMissed) {
  ASSERT_EQ(ostro({"run", "small.yaml", "--out", "unbroken"}).code, 0);
  for (const char* call : {"write", "fsync", "close"})
    for (const std::string file :
         {"small/.ostro", "case.yaml", "history.csv", "wake.csv", "across.csv", "fields.pvd", "000000020.vti",
          "000000040.vti", "latest.ckpt", "rod.vtp", "summary.json", "frame_0", "p.png", "report.html"}) {
      SCOPED_TRACE(file + " at " + call);
      fs::remove_all(out);
      const Outcome outcome = run("--quiet", call, file);
      const bool is_warning = file == "frame_0" || file == "p.png" || file == "report.html";
      EXPECT_EQ(outcome.code, is_warning ? 0 : 4);
      EXPECT_TRUE(has(outcome.err, file) && has(outcome.err, "quota")) << outcome.err;
      EXPECT_TRUE(find_checkpoint(out).faults.empty());
      if (is_warning || std::string(call) != "close") continue;
      ASSERT_EQ(run("--resume").code, 0);
      EXPECT_EQ(results_in(out), results_in(scratch / "unbroken"));
    }
}

TEST_F(Loss, NorIsOneInAppendedRowsOrInTheFilesOfOtherCommands) {
  for (const char* call : {"write", "fsync", "close"}) {
    SCOPED_TRACE(call);
    ASSERT_EQ(run("--overwrite").code, 0);
    EXPECT_EQ(ostro({"report", out}, call, "report.html").code, 4);
    EXPECT_EQ(ostro({"run", "small.yaml", "--resume", "--set", "run.steps=60"}, call, "history.csv").code, 4);
    EXPECT_EQ(ostro({"new", "cavity"}, call, "cavity.yaml").code, 4);
    EXPECT_TRUE(
        has(ostro({"check", "small.yaml", "--set", "run.steps=1"}, call, "geometry.png").err, "quota"));
    EXPECT_FALSE(fs::exists(scratch / "cavity.yaml") || fs::exists(out / "geometry.png"));
    EXPECT_EQ(ostro({"sweep", "small.yaml", "--vary", "run.steps=1", "--out", "sweep", "--overwrite"}, call,
                    "sweep.csv")
                  .code,
              4);
  }
}

TEST_F(Loss, AFailedWriteToStandardOutputExitsFour) {
  const auto to_full_disk = [] { ::dup2(::open("/dev/full", O_WRONLY), STDOUT_FILENO); };
  for (const Arguments& words :
       std::vector<Arguments>{{"run", "small.yaml"},
                              {"check", "small.yaml"},
                              {"report", out},
                              {"sweep", "small.yaml", "--vary", "run.steps=1", "--out", "sweep"},
                              {"schema"},
                              {"new"},
                              {"--version"}}) {
    const Outcome outcome = Program(scratch / ".", words, to_full_disk).finish();
    EXPECT_EQ(outcome.code, 4) << words[0];
    EXPECT_TRUE(has(outcome.err, "cannot write standard output")) << outcome.err;
  }
  // The messages of a program without these streams must not land in its files.
  const auto before = results_in(out);
  const auto closed = [] {
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::close(descriptor);
  };
  EXPECT_EQ(Program(scratch / ".", {"run", "small.yaml", "--resume"}, closed).finish().code, 4);
  EXPECT_FALSE(has(read_file(out / ".ostro"), "Resuming"));
  EXPECT_EQ(results_in(out), before);
}

TEST_F(Loss, TheSummaryComesFirstAndASignalCutsTheSurfacesShort) {
  EXPECT_EQ(run("--quiet", "stop", "rod.vtp").code, 128 + SIGTERM);
  EXPECT_TRUE(has(read_file(out / "summary.json"), "before all surface files were written"));
  EXPECT_FALSE(fs::exists(out / "bodies/pin.vtp"));
  EXPECT_EQ(run("--resume").code, 0);
  EXPECT_TRUE(fs::exists(out / "bodies/pin.vtp"));

  // Even an output that never asks whether to stop is ended.
  EXPECT_EQ(run("--overwrite", "stall", "rod.vtp").code, 128 + SIGTERM);
  EXPECT_TRUE(has(read_file(out / "summary.json"), "\"finished\""));
  EXPECT_FALSE(fs::exists(out / "bodies/rod.vtp"));
  EXPECT_EQ(run("--resume").code, 0);
  for (const auto& file : digests_in(out)) EXPECT_FALSE(file.first.ends_with(".part")) << file.first;
}

TEST_F(Loss, AStudyCompletesTheFilesOfARunThatFailedAfterItsSummary) {
  const Arguments sweep{"sweep", "small.yaml", "--vary", "run.steps=20", "--resume"};
  const auto surfaces = [&] {
    return std::ranges::count_if(digests_in(out),
                                 [](const auto& file) { return file.first.ends_with(".vtp"); });
  };
  EXPECT_EQ(ostro(sweep, "close", "rod.vtp").code, 4);
  EXPECT_EQ(surfaces(), 0);
  EXPECT_EQ(ostro(sweep).code, 0);
  EXPECT_EQ(surfaces(), 2);
}

TEST_F(Loss, AFileInThePlaceOfAnyOfOstrosSurvives) {
  ASSERT_EQ(ostro({"run", "small.yaml", "--out", "first"}).code, 0);
  for (const auto& [name, digest] : digests_in(scratch / "first"))
    for (const char* flag : {"--overwrite", "--resume"}) {
      SCOPED_TRACE(name + " " + flag);
      fs::remove_all(out);
      fs::create_directories(out);
      fs::copy(scratch / "first", out, fs::copy_options::recursive);
      // The user's file has the same size and kind, so that only its digest differs.
      std::string theirs = read_file(out / name);
      theirs[name == ".ostro" ? 2 : theirs.size() - 2] ^= 1;
      write_file(out / name, theirs);
      const auto before = digests_in(out);
      const Outcome outcome = run(flag);
      const auto after = digests_in(out);
      if (outcome.code != 0) {
        EXPECT_EQ(outcome.code, 2) << outcome.err;
        EXPECT_EQ(after, before);
      } else if (read_file(out / name) != theirs) {
        const auto kept = std::ranges::find_if(
            after, [&, &name = name](const auto& file) { return file.second == before.at(name); });
        ASSERT_NE(kept, after.end());
        EXPECT_TRUE(has(outcome.err, kept->first)) << outcome.err;
      }
    }
}

TEST_F(Loss, AnEditedCaseInTheFolderIsRunAndKept) {
  ASSERT_EQ(run("--quiet").code, 0);
  std::string edited = "# Mine now.\n" + read_file(out / "case.yaml");
  edited.replace(edited.find("steps: 40"), 9, "steps: 50");
  write_file(out / "case.yaml", edited);
  write_file(out / "summary.json.part", "mine");
  for (const char* flag : {"--resume", "--overwrite", "--overwrite"})
    EXPECT_EQ(ostro({"run", out / "case.yaml", flag}).code, 0);
  EXPECT_TRUE(fs::exists(out / "fields/fields_000000050.vti"));
  EXPECT_EQ(run("--overwrite").code, 2);
  fs::remove(out / ".ostro");  // Without the list, a checkpoint does not make the file Ostro's.
  EXPECT_EQ(ostro({"run", "small.yaml", "--resume", "--set", "run.steps=60"}).code, 2);
  EXPECT_EQ(read_file(out / "case.yaml"), edited);
  EXPECT_EQ(read_file(out / "summary.json.part"), "mine");
}

TEST_F(Loss, CheckReplacesOnlyItsOwnPicture) {
  write_file(scratch / "geometry.png", "a scan");
  const auto check = [&] { return ostro({"check", "small.yaml", "--out", "."}).out; };
  for (int again = 0; again < 2; ++again) EXPECT_TRUE(has(check(), "geometry_2.png"));
  std::string edited = read_file(scratch / "geometry_2.png");
  edited[100] ^= 1;
  write_file(scratch / "geometry_2.png", edited);
  EXPECT_TRUE(has(check(), "geometry_3.png"));
  EXPECT_EQ(read_file(scratch / "geometry.png"), "a scan");
  EXPECT_EQ(read_file(scratch / "geometry_2.png"), edited);
}

TEST_F(Loss, StudiesAndReportsLeaveEditedFilesAlone) {
  const auto sweep = [&](const char* flag) {
    return ostro({"sweep", "small.yaml", "--vary", "run.steps=1", flag}).code;
  };
  ASSERT_EQ(sweep("--quiet"), 0);
  const std::string report = read_file(out / "report.html") + "<p>My remarks";
  write_file(out / "report.html", report);
  EXPECT_EQ(ostro({"report", out}).code, 2);
  EXPECT_EQ(sweep("--resume"), 0);
  EXPECT_EQ(sweep("--overwrite"), 0);
  EXPECT_EQ(read_file(out / "report.html"), report);
  const std::string table = read_file(out / "sweep.csv") + "2,measured\n";
  write_file(out / "sweep.csv", table);
  for (const char* flag : {"--resume", "--overwrite"}) EXPECT_EQ(sweep(flag), 2);
  EXPECT_EQ(read_file(out / "sweep.csv"), table);
}

}  // namespace
}  // namespace ostro::test
