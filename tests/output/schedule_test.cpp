#include "io/support/schedule.hpp"

#include <gtest/gtest.h>

#include "tests/output/scratch.hpp"

namespace ostro {
namespace {

TEST(Schedule, SecondsRoundUpButNotForRoundingErrors) {
  EXPECT_EQ(steps_for(0.3, 0.1), 3);
  EXPECT_EQ(steps_for(0.07, 0.01), 7);
  EXPECT_EQ(steps_for(0.31, 0.1), 4);
}

TEST(Schedule, APeriodInSecondsDoesNotDrift) {
  const Cadence cadence(Span{.seconds = 1}, 0.3);
  std::int64_t step = 0;
  for (int count = 1; count <= 3000; ++count) {
    step = cadence.next_after(step);
    ASSERT_EQ(step, (10 * count + 2) / 3);
  }
}

TEST(Schedule, TheNextStepIsTheSameFromAnyStepBeforeIt) {
  for (const Cadence& cadence : {Cadence::widening(24, 7680), Cadence::widening(960, 1920), Cadence(7.3)}) {
    std::int64_t next = 0;
    for (std::int64_t step = 0; step < 100'000; ++step) {
      ASSERT_EQ(cadence.is_due(step), step == next) << step;
      if (step == next) next = cadence.next_after(step);
      ASSERT_EQ(cadence.next_after(step), next) << step;
    }
  }
}

TEST(Schedule, GivenStepsComeInOrderAndThenNoMore) {
  const Cadence cadence = Cadence::at({9, 4, 4});
  EXPECT_EQ(cadence.next_after(0), 4);
  EXPECT_EQ(cadence.next_after(4), 9);
  EXPECT_EQ(cadence.next_after(9), no_step);
  for (int step = 0; step < 12; ++step) EXPECT_EQ(cadence.is_due(step), step == 4 || step == 9) << step;
  EXPECT_TRUE(Cadence::at({0}).is_due(0));
}

TEST(Schedule, ChecksFallOnWholePassesAndAreSparse) {
  for (const char* spacing : {"0.01", "0.001", "0.0001"}) {
    const Job job = parse_job(test::pulsing_channel, "pulse.yaml",
                              {std::string("domain.spacing=") + spacing, "numerics.time_step=null"});
    const Schedule schedule(job, derive_scaling(job.flow));
    for (const Cadence& cadence : {schedule.divergence, schedule.history, schedule.steadiness})
      for (std::int64_t step = 0; step < 200'000; step = cadence.next_after(step)) ASSERT_EQ(step % 24, 0);
    EXPECT_GE(schedule.history.period(), 1920);
    EXPECT_EQ(schedule.divergence.next_after(0), 240);
    EXPECT_EQ(schedule.divergence.period() == 240, volume(job.flow.domain.cells) >= 1'000'000);
  }
}

}  // namespace
}  // namespace ostro
