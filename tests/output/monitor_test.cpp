// What the run loop promises to every monitor, and the small parts that it is made of.
#include <gtest/gtest.h>

#include <cmath>

#include "run/monitored_flow.hpp"
#include "run/restart/checkpoint_timer.hpp"
#include "run/restart/ledger_entries.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

TEST(LedgerEntries, ComeBackFromACheckpointToTheLastBit) {
  const Scratch scratch;
  Simulation simulation(parse_job(pulsing_channel, "pulse.yaml").flow);
  const auto write = [&](const RunLedger& ledger) {
    write_checkpoint(ledger, simulation,
                     [&](const FileContent& content) { write_atomically(scratch / "file", content); });
  };
  const std::map<std::string, std::vector<double>> saved{
      {"a \"b\"", {0.1 + 0.2, 5e-324, HUGE_VAL, -HUGE_VAL}}};
  RunLedger ledger;
  save_entry(ledger, "extremes", saved);
  save_entry(ledger, "unknown", std::nan(""));
  write(ledger);

  const RunLedger read = find_checkpoint(scratch / "file").found.value_or(Checkpoint()).ledger;
  std::map<std::string, std::vector<double>> loaded;
  double unknown = 0, absent = 1;
  load_entry(read, "extremes", loaded);
  load_entry(read, "unknown", unknown);
  load_entry(read, "absent", absent);
  EXPECT_EQ(loaded, saved);
  EXPECT_TRUE(std::isnan(unknown));
  EXPECT_EQ(absent, 0);

  EXPECT_THROW(save_entry(ledger, "extremes", 1), std::logic_error);
  save_entry(ledger, "step", 1);
  EXPECT_THROW(write(ledger), std::logic_error);
}

TEST(Monitors, NameTheSameResultsWithoutASimulation) {
  const Job job = parse_job(pulsing_channel, "pulse.yaml");
  const auto names_of = [](const Monitors& monitors, const Summary& summary) {
    const HistoryCells cells = monitors.history_cells();
    std::vector<std::string> names;
    for (const auto& part : {cells.before_forces, cells.after_forces, monitors.flow_values(summary)})
      for (const NamedValue& named : part) names.push_back(named.name);
    return names;
  };
  const RunPlan plan(job);
  MonitoredFlow flow(job, {});
  flow.step(50);
  const Summary summary = flow.summary();
  EXPECT_EQ(names_of(Monitors(plan), {}), names_of(flow.monitors(), summary));
}

TEST(History, AValueBetweenRowsGoesByTheStepAtWhichItWasMeasured) {
  const Scratch scratch;
  // The energy, the force and the dissipation all equal the step of their measurement.
  write_file(scratch / "history.csv",
             "time,step,kinetic_energy,totals_step,bodies.rod.cd,dissipation\n"
             "0,0,0,0,0,0\n1,10,0,0,10,0\n2,20,0,0,20,0\n3,30,30,30,30,30\n");
  const HistoryRow row = read_history_values(scratch / "history.csv", 15);
  for (const char* column : {"kinetic_energy", "bodies.rod.cd", "dissipation"})
    EXPECT_DOUBLE_EQ(row.at(column), 15) << column;
}

TEST(Pace, SlicesAreWholePassesThatFitTheTime) {
  const Simulation simulation(parse_job(pulsing_channel, "pulse.yaml").flow);
  ASSERT_EQ(simulation.execution().steps_per_pass, 2);
  const auto slice = [&](double rate, std::int64_t left) {
    return Pace{0.5, rate}.next_slice(simulation, left);
  };
  EXPECT_EQ(slice(50, 1000), 24);
  EXPECT_EQ(slice(50, 7), 7);
  EXPECT_EQ(slice(0.01, 1000), 2);
  EXPECT_EQ(slice(1e300, 1000), 1000);
}

TEST(CheckpointTimer, GoesByTheClockUnlessOnlyStepsAreGiven) {
  const auto timer_for = [](const std::string& settings) {
    const Job job = parse_job(pulsing_channel, "pulse.yaml", {"checkpoint=" + settings});
    return CheckpointTimer(job.checkpoint, RunPlan(job).schedule);
  };
  CheckpointTimer by_clock = timer_for("{every_minutes: 2}"), by_steps = timer_for("{every_steps: 100}");
  by_clock.note_wait(119);
  EXPECT_FALSE(by_clock.is_due(7));
  by_clock.note_wait(120);
  EXPECT_TRUE(by_clock.is_due(7));
  by_clock.note_written(7);
  EXPECT_FALSE(by_clock.is_due(7) || by_clock.lacks(7));
  EXPECT_TRUE(by_clock.lacks(8));
  by_steps.note_wait(1e6);
  EXPECT_FALSE(by_steps.is_due(99));
  EXPECT_TRUE(by_steps.is_due(100));
}

}  // namespace
}  // namespace ostro::test
