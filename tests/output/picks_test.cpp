// The numerics that Ostro picks: what a run says of them, and what a resume and a divergence do to them.
#include <gtest/gtest.h>

#include "run/run.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

constexpr const char* plain_channel = R"yaml(
parameters: {Re: 10}
domain: {size: [4, 1], cells: [48, 12]}
fluid: {viscosity: 1 / Re}
boundaries: {x_min: {type: velocity, velocity: [1, 0]}, x_max: pressure, y_min: wall, y_max: wall}
run: {steps: 200}
output: {fields: [], report: false}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

Job channel_with(const std::vector<std::string>& overrides) {
  return parse_job(plain_channel, "channel.yaml", overrides);
}

TEST(Picks, FollowTheReynoldsNumberAndKeepLesForTurbulence) {
  const Numerics slow = channel_with({}).flow.numerics,
                 fast = channel_with({"parameters.Re=2000"}).flow.numerics;
  EXPECT_EQ(slow.collision, "trt");
  EXPECT_EQ(fast.collision, "cumulant");
  EXPECT_FALSE(slow.smagorinsky || fast.smagorinsky);
  EXPECT_TRUE(channel_with({"parameters.Re=1e5"}).flow.numerics.smagorinsky);
}

TEST(Picks, YieldToWhatTheCaseGives) {
  const Job job =
      channel_with({"parameters.Re=1e5", "initial.velocity=[0.5, 0]",
                    "numerics={collision: regularized, les: none, time_step: 0.001, outlets: fixed}"});
  EXPECT_EQ(job.flow.numerics.collision, "regularized");
  EXPECT_FALSE(job.flow.numerics.smagorinsky || job.flow.potential_start);
  EXPECT_EQ(job.flow.numerics.time_step, 0.001);
  EXPECT_EQ(job.flow.numerics.outlets, Outlets::fixed);
  EXPECT_TRUE(channel_with({}).flow.potential_start);
  EXPECT_FALSE(channel_with({"boundaries.x_min.ramp=1"}).flow.potential_start);
}

TEST(Picks, ArePrintedAndTheResolvedCaseRepeatsTheRun) {
  const Scratch scratch;
  std::string notes;
  const Summary first = run_job(channel_with({"parameters.Re=800"}), scratch / "first", EarlierRun::overwrite,
                                {.note = [&](const std::string& note) { notes += note; }});
  EXPECT_TRUE(has(notes, "numerics.les: none (Re 1600 is laminar)")) << notes;
  const Job resolved = load_job(scratch / "first/case.yaml");
  EXPECT_TRUE(resolved.flow.numerics.picks.empty());
  EXPECT_EQ(run_job(resolved, scratch / "second").state_hash, first.state_hash);
}

TEST(Picks, AResumeKeepsTheCheckpointsSchemeAndStep) {
  const Scratch scratch;
  const std::string other = "numerics={collision: cumulant, lattice_velocity: 0.013, outlets: absorbing}";
  run_job(channel_with({other, "run.steps=77"}), scratch / "out");
  const Summary resumed = run_job(channel_with({}), scratch / "out", EarlierRun::resume);
  EXPECT_EQ(resumed.state_hash, run_job(channel_with({other}), scratch / "unbroken").state_hash);
}

TEST(Picks, GiveWayToSaferOnesAfterADivergenceUnlessTheyAreForced) {
  // The pressure drives the flow far past the speed that the case claims.
  const std::vector<std::string> misled{"fluid.viscosity=1e-3", "reference.velocity=0.01", "run.until=150",
                                        "boundaries.x_min={type: pressure, pressure: 0.3}"};
  const Scratch scratch;
  const Job job = channel_with(misled);
  const Summary summary = run_job(job, scratch / "out");
  EXPECT_EQ(summary.status, RunStatus::finished);
  EXPECT_TRUE(std::ranges::any_of(
      summary.warnings, [](const std::string& warning) { return has(warning, "started again with"); }));
  EXPECT_EQ(run_job(load_job(scratch / "out/case.yaml"), scratch / "again").state_hash, summary.state_hash);
  EXPECT_EQ(run_job(parse_job(job.resolved_yaml, "forced.yaml"), scratch / "forced").status,
            RunStatus::diverged);
}

}  // namespace
}  // namespace ostro::test
