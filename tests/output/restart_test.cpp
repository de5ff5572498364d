#include <gtest/gtest.h>

#include "run/monitors/divergence.hpp"
#include "run/restart/checkpoint.hpp"
#include "run/restart/warm_start.hpp"
#include "run/runner.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

class Restart : public testing::Test {
 protected:
  Summary run(const char* folder, const std::vector<std::string>& overrides = {},
              const char* text = pulsing_channel, const RunCallbacks& callbacks = {}) {
    return run_job(parse_job(text, scratch / "pulse.yaml", overrides), scratch / folder, EarlierRun::resume,
                   callbacks);
  }

  /// Returns the message of a resume that is refused, which must leave the folder as it was.
  std::string refusal(const std::vector<std::string>& overrides) {
    const auto before = digests_in(scratch / "out");
    try {
      run("out", overrides);
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ExitCode::bad_input);
      EXPECT_EQ(digests_in(scratch / "out"), before);
      return error.what();
    }
    return "not refused";
  }

  void expect_as_unbroken(const Summary& resumed) {
    fs::remove_all(scratch / "unbroken");
    const Summary unbroken = run("unbroken");
    EXPECT_EQ(resumed.state_hash, unbroken.state_hash);
    EXPECT_EQ(results_in(scratch / "out"), results_in(scratch / "unbroken"));
    EXPECT_EQ(result_numbers(resumed), result_numbers(unbroken));
  }

  void flip_a_bit(const char* name, double where) {
    std::string bytes = read_file(scratch / "out" / name);
    bytes.at(std::size_t(where * double(bytes.size() - 1))) ^= 4;
    write_file(scratch / "out" / name, bytes);
  }

  Scratch scratch;
};

TEST_F(Restart, ExtendingAtOddAndEvenStepsEqualsAnUnbrokenRun) {
  // They include steps with a row of forces, a full row, a probe row and a snapshot.
  for (const int steps : {1, 48, 101, 250, 333, 334, 720, 721, 999})
    run("out", {"run.steps=" + std::to_string(steps)});
  expect_as_unbroken(run("out"));
  expect_as_unbroken(run("out"));  // Nothing is left to do.
}

TEST_F(Restart, ExtendingAtARowOfForcesAloneEqualsAnUnbrokenRun) {
  const Summary unbroken = run("unbroken", {"run.steps=3000"});
  run("out", {"run.steps=2448"});
  EXPECT_EQ(run("out", {"run.steps=3000"}).state_hash, unbroken.state_hash);
  EXPECT_EQ(results_in(scratch / "out"), results_in(scratch / "unbroken"));
}

TEST_F(Restart, AStoppedRunGoesOn) {
  int calls = 0;
  const Summary stopped = run("out", {}, pulsing_channel, {.should_stop = [&] { return ++calls >= 5; }});
  EXPECT_EQ(stopped.status, RunStatus::interrupted);
  EXPECT_LT(stopped.steps, 1000);
  expect_as_unbroken(run("out"));
}

TEST_F(Restart, ExecutionAndOutputsMayChange) {
  run("out", {"run.steps=301", "execution={backend: cpu, threads: 2, blocks: [3, 2], steps_per_pass: 4}"});
  run("out", {"run.steps=502", "execution.storage=sparse", "execution.steps_per_pass=1", "probes=null"});
  const Summary resumed = run("out", {"run.steady=null"});
  EXPECT_EQ(resumed.state_hash, run("unbroken").state_hash);
  // Without a steady stop the history has a column less, so its earlier rows are set aside.
  EXPECT_EQ(read_columns(scratch / "out/history.before_502.csv")["step"].back(), 502);
  EXPECT_EQ(read_columns(scratch / "out/history.csv")["step"].back(), 1000);
}

TEST_F(Restart, ADamagedCheckpointFallsBackToThePreviousOne) {
  for (const double where : {0.0, 0.002, 0.5, 1.0}) {
    fs::remove_all(scratch / "out");
    run("out", {"run.steps=600", "checkpoint.every_steps=175"});
    flip_a_bit(latest_checkpoint_name, where);
    const Summary resumed = run("out");
    EXPECT_TRUE(has(resumed.warnings.back() + summary_json(resumed), "latest.ckpt is damaged"));
    expect_as_unbroken(resumed);
    // The previous checkpoint is still whole.
    fs::resize_file(scratch / "out" / latest_checkpoint_name, 10);
    EXPECT_EQ(find_checkpoint(scratch / "out").found.value_or(Checkpoint()).ledger.step, 525);
  }
  flip_a_bit(previous_checkpoint_name, 0.5);
  EXPECT_TRUE(has(refusal({}), "no checkpoint is sound"));
}

TEST_F(Restart, AChangedFlowIsRefusedByItsKey) {
  run("out", {"run.steps=100"});
  EXPECT_TRUE(has(refusal({"fluid.viscosity=6e-4"}), "fluid.viscosity: was 0.0005, is now 0.0006"));
  EXPECT_TRUE(has(refusal({"bodies.rod.radius=0.031"}), "bodies.rod.radius"));
  EXPECT_TRUE(has(refusal({"domain.spacing=0.02"}), "domain."));
  EXPECT_TRUE(has(refusal({"numerics.precision=fp64"}), "numerics.precision"));
  EXPECT_TRUE(has(refusal({"run.steps=99"}), "has taken 100 steps"));
}

TEST_F(Restart, ADefaultTimeStepThatHasChangedGivesWayToTheCheckpoints) {
  // This stands for a version whose default time step was 0.008 s.
  const auto old_version = [&](const char* folder, const char* steps) {
    Job job = parse_job(pulsing_channel, scratch / "pulse.yaml", {"numerics=null", steps});
    job.flow.numerics.time_step = 0.008;
    return run_job(job, scratch / folder);
  };
  old_version("out", "run.steps=100");
  const Summary resumed = run("out", {"numerics=null", "run.steps=200"});
  const Summary unbroken = old_version("unbroken", "run.steps=200");
  EXPECT_EQ(resumed.time, 1.6);
  EXPECT_EQ(resumed.state_hash, unbroken.state_hash);
  const Summary warm = run("warm", {"run.steps=1", "initial.from=" + (scratch / "out").string()});
  EXPECT_NEAR(warm.totals.kinetic_energy / unbroken.totals.kinetic_energy, 1, 0.05);
}

TEST_F(Restart, AStudysFolderIsRefused) {
  fs::create_directory(scratch / "out");
  write_file(scratch / "out/.runs", "");
  EXPECT_TRUE(has(refusal({}), "holds a sweep or a grid study"));
}

TEST_F(Restart, GoingOnWithLessLeavesNoStaleReportAndSaysWhatIsDropped) {
  run("out", {"run.steps=200", "output={fields: [mean_velocity]}"});
  ASSERT_TRUE(fs::exists(scratch / "out/report.html") && !fs::is_empty(scratch / "out/images"));
  EXPECT_TRUE(has(summary_json(run("out", {"run.steps=201"})), "time averages any more"));
  EXPECT_TRUE(!fs::exists(scratch / "out/report.html") && fs::is_empty(scratch / "out/images"));
}

TEST_F(Restart, WithoutACheckpointOnlyTheSameFlowStartsAfresh) {
  run("out", {"run.steps=100", "checkpoint=false"});
  EXPECT_TRUE(has(refusal({"fluid.viscosity=6e-4"}), "fluid.viscosity"));
  expect_as_unbroken(run("out"));
}

TEST_F(Restart, WithoutACheckpointNoResultIsLost) {
  run("out");
  fs::remove_all(scratch / "out/checkpoint");
  EXPECT_TRUE(has(refusal({"run.steps=400"}), "has taken 1000 steps"));
  EXPECT_TRUE(has(refusal({"output.every_steps=500"}), "`output` changed"));
  EXPECT_TRUE(has(refusal({"probes=null"}), "`probes` changed"));

  // While the run is computed again, the finished one waits beside it.
  const auto finished = results_in(scratch / "out");
  const std::string summary = read_file(scratch / "out/summary.json");
  run("out", {}, pulsing_channel, {.should_stop = [] { return true; }});
  EXPECT_EQ(results_in(scratch / "out/before_resume"), finished);
  run("out", {"run.steps=400"});
  EXPECT_EQ(read_file(scratch / "out/before_resume/summary.json"), summary);
  expect_as_unbroken(run("out"));
  EXPECT_FALSE(fs::exists(scratch / "out/before_resume"));

  fs::remove_all(scratch / "out/checkpoint");
  fs::remove(scratch / "out/summary.json");
  EXPECT_TRUE(has(refusal({"run.steps=400"}), "has taken 1000 steps"));
  EXPECT_TRUE(has(refusal({"fluid.viscosity=6e-4"}), "fluid.viscosity"));
}

TEST_F(Restart, ARunThatWentPastItsCheckpointIsNotCutBack) {
  run("out", {"run.steps=100"});
  run("out", {"run.steps=600", "checkpoint=false"});
  EXPECT_TRUE(has(refusal({"run.steps=200"}), "has taken 600 steps"));
}

TEST_F(Restart, AChangedStartIsRefusedAndAMovedOneIsNot) {
  const auto from = [&](const char* folder) { return "initial.from=" + (scratch / folder).string(); };
  run("early", {"run.steps=50"});
  run("late", {"run.steps=100"});
  for (const char* checkpoint : {"checkpoint=false", "checkpoint=true"}) {
    run("out", {"run.steps=20", from("early"), checkpoint});
    EXPECT_TRUE(has(refusal({from("late")}), "initial.from: was " + (scratch / "early").string()));
    EXPECT_TRUE(has(refusal({}), "is now not set"));
  }
  fs::rename(scratch / "early", scratch / "moved");
  EXPECT_EQ(run("out", {"run.steps=30", from("moved")}).steps, 30);
  EXPECT_THROW(run("late", {from("moved")}), Error);
}

TEST_F(Restart, AnotherReferenceGivesTheCoefficientsOfAnUnbrokenRun) {
  const std::string oblique = "reference.drag_direction=[0.8, 0.6]",
                    across = "reference.lift_direction=[-0.6, 0.8]";
  using Changes = std::vector<std::string>;
  for (auto [before, after] : {std::pair{Changes{}, Changes{"reference.area=0.1"}},
                               {{oblique, across}, {oblique, across, "reference.area=0.1"}},
                               {{oblique, across}, {"reference.lift_direction=[0, -1]"}}}) {
    for (const char* folder : {"out", "unbroken"}) fs::remove_all(scratch / folder);
    before.emplace_back("run.steps=432");
    for (Changes* changes : {&before, &after})
      changes->insert(changes->end(), {"statistics.from=2",
                                       "expect=[{quantity: bodies.rod.cd, at: 3, value: 1, tolerance: 1}]"});
    run("out", before);
    const auto resumed = result_numbers(run("out", after));
    for (const auto& [path, value] : result_numbers(run("unbroken", after)))
      if (std::isfinite(value)) {
        EXPECT_NEAR(resumed.at(path), value, 1e-9 * std::abs(value)) << path;
      }
    auto history = read_columns(scratch / "out/history.csv");
    auto unbroken = read_columns(scratch / "unbroken/history.csv");
    ASSERT_EQ(history["step"], unbroken["step"]);
    for (const char* column : {"bodies.rod.cd", "bodies.rod.cl"})
      for (std::size_t row = 0; row < history["step"].size(); ++row)
        EXPECT_NEAR(history[column].at(row), unbroken[column].at(row), 1e-8);
  }
  // Along a new oblique direction the means follow too, and the extremes nearly.
  const auto turned = result_numbers(run("out", {oblique, across, "statistics.from=2"}));
  fs::remove_all(scratch / "unbroken");
  const auto expected = result_numbers(run("unbroken", {oblique, across, "statistics.from=2"}));
  const std::string cd = "bodies.rod.statistics.cd.";
  EXPECT_NEAR(turned.at(cd + "mean") / expected.at(cd + "mean"), 1, 1e-6);
  EXPECT_NEAR(turned.at(cd + "max") / expected.at(cd + "max"), 1, 1e-2);
}

TEST_F(Restart, AnAverageNeverMixesSamplesOfTwoIntervals) {
  const auto sampled = [](const std::string& statistics) {
    return std::vector<std::string>{"output={fields: [mean_velocity], report: false}",
                                    "statistics=" + statistics};
  };
  auto first = sampled("{from: 0, every_steps: 10}");
  first.emplace_back("run.steps=200");
  run("out", first);
  EXPECT_TRUE(has(refusal(sampled("{from: 0, every_steps: 50}")), "a sample every 10 steps"));
  EXPECT_EQ(summary_numbers(run("out", sampled("{from: 2.25, every_steps: 50}"))).at("averages.samples"), 16);
}

TEST_F(Restart, ARetryAfterADivergenceKeepsTheRunThatWasExtended) {
  run("out", {"run.steps=50"}, unstable_cavity);
  ASSERT_EQ(run("out", {}, unstable_cavity).status, RunStatus::diverged);
  const auto checkpoints = digests_in(scratch / "out/checkpoint");
  run_job(parse_job(unstable_cavity, "u.yaml", {"run.steps=10"}), scratch / "out", EarlierRun::retry);
  EXPECT_EQ(digests_in(scratch / "out/before_resume/checkpoint"), checkpoints);
}

TEST_F(Restart, BodiesKeepTheirStatisticsInAnyOrder) {
  const std::string rod = "{name: rod, shape: circle, center: [0.15, 0.09], radius: 0.03}";
  const auto pin = [](const std::string& more = "") {
    return "{name: pin, shape: box, min: [0.22, 0.13], max: [0.25, 0.16]" + more + "}";
  };
  const std::string first = "bodies=[" + rod + ", " + pin() + "]",
                    swapped = "bodies=[" + pin() + ", " + rod + "]";
  run("out", {first, "run.steps=400"});
  EXPECT_THROW(Runner(parse_job(pulsing_channel, "p.yaml", {swapped})).load_checkpoint(scratch / "out"),
               Error);
  EXPECT_TRUE(has(refusal({"bodies=[" + rod + ", " + pin(", center: [0, 0]") + "]"}), "bodies.pin.center"));
  const Summary resumed = run("out", {swapped});
  EXPECT_EQ(result_numbers(resumed), result_numbers(run("unbroken", {first})));
  EXPECT_EQ(results_in(scratch / "out"), results_in(scratch / "unbroken"));
}

TEST_F(Restart, AnEditedTableIsKeptEachTime) {
  run("out", {"run.steps=100"});
  for (const std::string aside : {"history.before_100.csv", "history.before_100.2.csv"}) {
    const std::string edited = read_file(scratch / "out/history.csv") + "# my remark\n";
    write_file(scratch / "out/history.csv", edited);
    run("out", {"run.steps=100"});
    run_job(parse_job(pulsing_channel, "p.yaml", {"run.steps=100"}), scratch / "out", EarlierRun::overwrite);
    EXPECT_EQ(read_file(scratch / "out" / aside), edited);
  }
}

TEST_F(Restart, ASavedCheckpointReplacesOnlyACheckpoint) {
  Runner runner(parse_job(pulsing_channel, "p.yaml"));
  write_file(scratch / "case.yaml", pulsing_channel);
  EXPECT_THROW(runner.save_checkpoint(scratch / "case.yaml"), Error);
  EXPECT_EQ(read_file(scratch / "case.yaml"), pulsing_channel);
  runner.save_checkpoint(scratch / "saved");
  runner.step(3);
  runner.save_checkpoint(scratch / "saved");
  EXPECT_EQ(find_checkpoint(scratch / "saved").found.value_or(Checkpoint()).ledger.step, 3);
}

TEST_F(Restart, AFolderCopiedWithoutHiddenFilesGoesOn) {
  run("out", {"run.steps=100"});
  fs::remove(scratch / "out/.ostro");
  expect_as_unbroken(run("out"));
}

TEST_F(Restart, DivergenceIsTracedToItsOnsetAndSparesTheCheckpoints) {
  const Summary replayed = run("a", {}, unstable_cavity);
  ASSERT_EQ(replayed.status, RunStatus::diverged);
  EXPECT_FALSE(fs::exists(scratch / "a/checkpoint"));
  // A run that is tested at every step needs no replay to find the onset.
  const Summary watched =
      run("b", {"checkpoint.every_steps=50", "output.history.every_steps=1"}, unstable_cavity);
  EXPECT_EQ(replayed.steps, watched.steps);
  const Divergence divergence = replayed.divergence.value_or(Divergence());
  EXPECT_LT(norm(divergence.position - watched.divergence.value_or(Divergence()).position), 0.1);
  EXPECT_TRUE(has(divergence.message, "set numerics.collision to cumulant")) << divergence.message;
  EXPECT_EQ(read_image_file(listed_in(scratch / "a/fields.pvd").at(0)).field.pressure.size(), 32U * 32);

  const auto checkpoints = digests_in(scratch / "b/checkpoint");
  EXPECT_EQ(find_checkpoint(scratch / "b").found.value_or(Checkpoint()).ledger.step,
            (watched.steps - 1) / 50 * 50);
  EXPECT_EQ(run("b", {}, unstable_cavity).steps, replayed.steps);
  EXPECT_EQ(digests_in(scratch / "b/checkpoint"), checkpoints);
}

TEST(Divergence, WithoutAReplayThePlaceIsTheMiddleOfTheRuin) {
  Simulation simulation(parse_job(unstable_cavity, "blob.yaml", {"domain.cells=[200,200]"}).flow);
  simulation.start_from([](Vec3 position) {
    return FlowSample{{}, norm(position - Vec3{0.3, 0.6, 0}) < 0.01 ? std::nan("") : 0};
  });
  simulation.advance(40);
  const Divergence divergence = diagnose_divergence(simulation, false, {});
  EXPECT_LT(norm(divergence.position - Vec3{0.3, 0.6, 0}), 0.01);
  EXPECT_TRUE(has(divergence.message, "in open fluid, 0.3 m from boundary x_min")) << divergence.message;
}

TEST_F(Restart, AWarmStartAtAnotherResolutionBeginsNearTheAnswer) {
  const std::vector<std::string> steady{"boundaries.x_min={type: velocity, velocity: [0.04, 0]}",
                                        "run={until: 40}"};
  const auto finer = [&](const char* folder, const std::string& from) {
    auto overrides = steady;
    overrides.insert(overrides.end(), {"domain.spacing=0.005", "numerics.time_step=0.005", "run={steps: 2}",
                                       "initial.from=" + (scratch / from).string()});
    return run(folder, overrides);
  };
  const Summary coarse = run("coarse", steady);
  const Summary from_checkpoint = finer("a", "coarse");
  fs::remove_all(scratch / "coarse/checkpoint");
  const Summary from_snapshot = finer("b", "coarse");
  fs::remove_all(scratch / "coarse");
  fs::remove_all(scratch / "a/fields");
  for (const Summary& fine : {from_checkpoint, from_snapshot, finer("c", "a")}) {
    EXPECT_NEAR(fine.totals.kinetic_energy / coarse.totals.kinetic_energy, 1, 0.02);
    EXPECT_NEAR(fine.probes[0].samples[0].velocity.x / coarse.probes[0].samples[0].velocity.x, 1, 0.02);
    EXPECT_NEAR(fine.probes[0].samples[0].pressure / coarse.probes[0].samples[0].pressure, 1, 0.05);
  }
  fs::create_directory(scratch / "empty");
  EXPECT_THROW(finer("d", "empty"), Error);
  EXPECT_FALSE(fs::exists(scratch / "d"));
}

TEST(WarmStart, IsExactForALinearFlowAndIgnoresSolidCells) {
  PlacedField earlier{{1, 2, 0}, {0.5, 0.5, 0.5}, {}, {{{{}, {4, 3, 1}}}}};
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 4; ++column) {
      const bool solid = column == 3;
      earlier.field.velocity.insert(earlier.field.velocity.end(), {1 + 0.5 * column, 2 + 0.5 * row, 0});
      earlier.field.pressure.push_back(solid ? 0 : 100);
      earlier.field.solid.push_back(solid ? 1 : 0);
    }
  EXPECT_LT(norm(interpolate(earlier, {1.7, 2.9, 0}, 0).velocity - Vec3{1.7, 2.9, 0}), 1e-14);
  for (const double x : {-5.0, 2.3, 2.5, 9.0})
    EXPECT_NEAR(interpolate(earlier, {x, 2.2, 0}, 0).pressure, 100, 1e-12);
}

}  // namespace
}  // namespace ostro::test
