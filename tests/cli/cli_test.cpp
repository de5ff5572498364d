// `ostro run` as a user, a scheduler and a failing machine meet it.
#include <gtest/gtest.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <random>

#include "io/fields/image_file.hpp"
#include "run/restart/checkpoint.hpp"
#include "tests/cli/program.hpp"

namespace ostro::test {
namespace {

using Words = std::vector<std::string>;

class Cli : public testing::Test {
 protected:
  Cli() { write_file(scratch / "pulse.yaml", pulsing_channel); }

  static Words run_words(const Words& more) {
    Words words{"run", "pulse.yaml"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
  Outcome ostro(const Words& words) { return Program(scratch / ".", words).finish(); }
  Outcome run(const Words& more = {}, const std::function<void()>& prepare = {}) {
    return Program(scratch / ".", run_words(more), prepare).finish();
  }
  static nlohmann::json summary_in(const fs::path& folder) {
    return nlohmann::json::parse(read_file(folder / "summary.json"));
  }
  [[nodiscard]] std::int64_t checkpoint_step() const {
    const CheckpointSearch search = find_checkpoint(out);
    EXPECT_EQ(search.faults, Words());
    return search.found ? search.found->ledger.step : 0;
  }
  /// Opens each snapshot, and throws if one is broken.
  void open_listed_snapshots() const {
    for (const char* index : {"fields.pvd", "views/coarse.pvd"})
      for (const fs::path& file : listed_in(out / index)) read_image_file(file);
  }
  void expect_same_as(const char* unbroken) const {
    EXPECT_EQ(results_in(out), results_in(scratch / unbroken));
    for (const char* key : {"state_hash", "steps", "flow", "bodies", "probes"})
      EXPECT_EQ(summary_in(out)[key].dump(), summary_in(scratch / unbroken)[key].dump());
  }

  Scratch scratch;
  fs::path out = scratch / "out/pulse";
};

TEST_F(Cli, HelpAndVersion) {
  EXPECT_TRUE(ostro({"--version"}).out.starts_with("ostro 0."));
  for (const std::string command : {"run", "check", "bench"}) {
    const Outcome help = ostro({command, "--help"});
    EXPECT_EQ(help.code, 0);
    EXPECT_TRUE(has(help.out, "Example") && has(help.out, "  ostro " + command));
  }
}

TEST_F(Cli, ARunFillsItsFolderAndKeepsResultsApartFromProgress) {
  const Outcome outcome = run({"--set", "domain={size: [0.48, 0.2], cells: [48, 20]}", "--threads", "1"});
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_TRUE(outcome.out.starts_with("pulse: finished at t = 10 s, after 1000 steps"));
  for (const char* label : {"dx", "dt", "tau", "Mach", "Re", "memory", "disk"})
    EXPECT_TRUE(has(outcome.err, "\n  " + std::string(label) + " ")) << label;
  EXPECT_FALSE(has(outcome.err, "\r") || has(outcome.err, "\x1b"));
  for (const char* name :
       {"fields/fields_000001000.vti", "probes/line.csv", "bodies/rod.vtp", "checkpoint/latest.ckpt"})
    EXPECT_TRUE(fs::exists(out / name)) << name;

  const Outcome again = ostro({"run", "--quiet", "--out", "again", out / "case.yaml"});
  EXPECT_FALSE(has(again.err, "tau "));
  expect_same_as("again");
}

TEST_F(Cli, AFailedExpectationExitsOne) {
  const Outcome outcome = run(
      {"--set",
       "expect=[{quantity: steps, value: 1000, tolerance: 1}, {quantity: time, value: 9, tolerance: 5%}]"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_TRUE(has(outcome.out, "pass  steps") && has(outcome.out, "FAIL  time = 10"));
  EXPECT_FALSE(summary_in(out)["expect"][1]["passed"].get<bool>());
}

TEST_F(Cli, BadInputExitsTwoAndWritesNothing) {
  for (const Words& words : std::vector<Words>{
           {},
           {"rn"},
           {"run"},
           {"run", "absent.yaml"},
           run_words({"--backend", "gpu"}),
           run_words({"--threads", "-1"}),
           run_words({"--resume", "--overwrite"}),
           run_words({"--set", "fluid.viscosty=1"}),
           run_words({"--set", "numerics.time_step=1"}),
           run_words({"--set", "bodies.rod.center=[150,90]"}),
           run_words({"--set", "expect=[{quantity: bodies.rod.cdd, value: 1, tolerance: 1}]"})}) {
    const Outcome outcome = ostro(words);
    EXPECT_EQ(outcome.code, 2) << outcome.err;
    EXPECT_TRUE(outcome.out.empty() && !outcome.err.empty());
    EXPECT_FALSE(fs::exists(scratch / "out"));
  }
}

TEST_F(Cli, DivergenceExitsThreeAndSaysWhenWhereAndWhatToChange) {
  write_file(scratch / "pulse.yaml", unstable_cavity);
  const Outcome outcome = run({"--out", out, "--set", "output.fields=[]"});
  EXPECT_EQ(outcome.code, 3);
  for (const char* words : {"diverged at t = ", ") m, ", " boundary ", "domain.spacing"})
    EXPECT_TRUE(has(outcome.err, words)) << outcome.err;
  EXPECT_EQ(summary_in(out)["status"].get<std::string>(), "diverged");
  EXPECT_NO_THROW(read_image_file(out / "fields/diverged.vti"));
  EXPECT_FALSE(has(read_file(out / "history.csv"), "nan"));
}

TEST_F(Cli, OverwriteIsNeededAndRemovesOnlyOstrosFiles) {
  ASSERT_EQ(run().code, 0);
  const Words theirs{"notes.txt", "probes/measured.csv", "fields/fields_best.vti", "bodies/cad.vtp"};
  for (const std::string& name : theirs) write_file(out / name, "mine");
  const auto before = digests_in(out);
  const Outcome refused = run();
  EXPECT_EQ(refused.code, 2);
  EXPECT_TRUE(has(refused.err, "--overwrite"));
  EXPECT_EQ(run({"--overwrite", "--set", "bodies.rod.center=[150,90]"}).code, 2);
  EXPECT_EQ(digests_in(out), before);

  ASSERT_EQ(run({"--overwrite", "--set", "output={fields: [], report: false}", "--set", "probes=null",
                 "--set", "bodies=null", "--set", "checkpoint=false"})
                .code,
            0);
  for (const std::string& name : theirs) EXPECT_EQ(read_file(out / name), "mine");
  EXPECT_EQ(digests_in(out).size(), theirs.size() + 4);
}

TEST_F(Cli, AUsersOwnCaseYamlIsNeverReplaced) {
  write_file(scratch / "case.yaml", pulsing_channel);
  EXPECT_EQ(ostro({"run", "case.yaml", "--out", ".", "--overwrite"}).code, 2);
  EXPECT_EQ(read_file(scratch / "case.yaml"), pulsing_channel);
}

TEST_F(Cli, SignalsCheckpointAndNoSecondRunSharesTheFolder) {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGUSR2}) {
    fs::remove_all(out);
    fs::remove_all(scratch / "unbroken");
    const Words sparse{"--set", "output.every_steps=5000", "--set", "output.views=null"};
    const auto with = [&](Words words) {
      words.insert(words.end(), sparse.begin(), sparse.end());
      return words;
    };
    Program endless(scratch / ".", run_words(with({"--set", "run.steps=1e9"})));
    ASSERT_TRUE(endless.await_file(out / "fields.pvd"));
    if (signal == SIGINT)
      for (const char* flag : {"--overwrite", "--resume"}) {
        const Outcome second = run({flag});
        EXPECT_EQ(second.code, 2);
        EXPECT_TRUE(has(second.err, "another run is using"));
      }
    endless.send(signal);
    EXPECT_EQ(endless.finish().code, 128 + signal);
    EXPECT_EQ(summary_in(out)["status"].get<std::string>(), "interrupted");
    const auto steps = summary_in(out)["steps"].get<std::int64_t>();
    EXPECT_EQ(checkpoint_step(), steps);

    const std::string length = "run.steps=" + std::to_string(steps + 301);
    EXPECT_EQ(run(with({"--set", length, "--resume"})).code, 0);
    EXPECT_EQ(run(with({"--set", length, "--out", "unbroken"})).code, 0);
    expect_same_as("unbroken");
  }
}

TEST_F(Cli, FiftyKillsLoseNothingButTheStepsSinceACheckpoint) {
  const Words busy{"--resume", "--set", "checkpoint.every_steps=37", "--set", "output.every_steps=45"};
  Words reference = busy;
  reference.insert(reference.end(), {"--out", "unbroken"});
  ASSERT_EQ(run(reference).code, 0);

  std::mt19937 random(1);
  std::int64_t safe_step = 0;
  for (int kills = 0; kills < 50;) {
    Program program(scratch / ".", run_words(busy));
    ASSERT_TRUE(program.await(safe_step > 0 ? "Resuming at step" : "starting from step 0"))
        << program.finish().err;
    ::usleep(random() % 20'000);
    program.send(SIGKILL);
    const Outcome outcome = program.finish();
    if (outcome.code == 0) {  // The run ended before it was killed, so the chain of kills starts again.
      expect_same_as("unbroken");
      fs::remove_all(out);
      safe_step = 0;
      continue;
    }
    ASSERT_EQ(outcome.code, -SIGKILL) << outcome.err;
    ++kills;
    ASSERT_NO_THROW(open_listed_snapshots());
    const std::int64_t step = checkpoint_step();
    ASSERT_GE(step, safe_step);
    safe_step = step;
    if (step < 1000) continue;
    ASSERT_EQ(run(busy).code, 0);
    expect_same_as("unbroken");
    fs::remove_all(out);
    safe_step = 0;
  }
  ASSERT_EQ(run(busy).code, 0);
  expect_same_as("unbroken");
}

TEST_F(Cli, AFullDiskExitsFourAndLosesNothing) {
  ASSERT_EQ(run({"--out", "unbroken"}).code, 0);
  const auto size_of = [&](const char* name) { return fs::file_size(scratch / "unbroken" / name); };
  const auto snapshot = size_of("fields/fields_000000500.vti");
  // No file may pass the limit, so in turn the case, a table, a snapshot, its last bytes and a checkpoint
  // fail.
  for (const rlim_t limit :
       {rlim_t{100}, size_of("probes/wake.csv") / 2, snapshot / 2, snapshot - 3, snapshot + 20'000}) {
    SCOPED_TRACE(limit);
    fs::remove_all(out);
    ASSERT_EQ(run({"--set", "run.steps=301"}).code, 0);
    const Outcome outcome = run({"--resume"}, [limit] {
      const rlimit both{limit, limit};
      ::setrlimit(RLIMIT_FSIZE, &both);
    });
    EXPECT_EQ(outcome.code, 4);
    EXPECT_TRUE(has(outcome.err, "error: cannot write out/pulse/") && has(outcome.err, "--resume"))
        << outcome.err;
    EXPECT_FALSE(has(outcome.err, "vtk")) << outcome.err;
    EXPECT_NO_THROW(open_listed_snapshots());
    EXPECT_NO_THROW(read_columns(out / "probes/wake.csv"));
    EXPECT_EQ(checkpoint_step(), 301);
    for (const auto& file : digests_in(out)) EXPECT_FALSE(file.first.ends_with(".part")) << file.first;
    ASSERT_EQ(run({"--resume"}).code, 0);
    expect_same_as("unbroken");
  }
}

TEST_F(Cli, AnUnwritableFolderExitsFour) {
  EXPECT_EQ(run({"--out", "pulse.yaml/results"}).code, 4);
  fs::create_directory(scratch / "out");
  fs::permissions(scratch / "out", fs::perms::owner_read | fs::perms::owner_exec);
  constexpr int still_privileged = 99;
  const Outcome outcome = run({}, [] {
    // Root may write anywhere, until it gives that right up.
    if (::geteuid() == 0 && ::prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0) != 0)
      ::_exit(still_privileged);
  });
  if (outcome.code == still_privileged) GTEST_SKIP() << "root cannot be kept from writing here";
  EXPECT_EQ(outcome.code, 4);
  EXPECT_TRUE(has(outcome.err, "cannot write to out/pulse: Permission denied")) << outcome.err;
}

}  // namespace
}  // namespace ostro::test
