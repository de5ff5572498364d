// When a run writes its next checkpoint: at given steps, by the clock, or both.
#pragma once

#include <cmath>
#include <cstdint>

#include "io/support/schedule.hpp"
#include "run/stopwatch.hpp"

namespace ostro {

class CheckpointTimer {
 public:
  /// Never asks for a checkpoint.
  CheckpointTimer() = default;
  CheckpointTimer(const CheckpointSettings& settings, const Schedule& schedule)
      : is_enabled_(settings.enabled), cadence_(schedule.checkpoint) {
    constexpr double default_minutes = 30;
    if (settings.enabled && (settings.every_minutes || !settings.every_steps))
      longest_wait_ = 60 * settings.every_minutes.value_or(default_minutes);
  }

  [[nodiscard]] std::int64_t next_after(std::int64_t step) const { return cadence_.next_after(step); }
  [[nodiscard]] bool is_due(std::int64_t step) const { return is_late_ || cadence_.is_due(step); }
  /// Whether the clock asks for a checkpoint at once.
  [[nodiscard]] bool is_late() const { return is_late_; }
  /// Whether checkpoints are wanted, and the folder has none of this step.
  [[nodiscard]] bool lacks(std::int64_t step) const { return is_enabled_ && step != written_step_; }

  /// By this rank's clock. The ranks must decide alike, so all pass the first one's time to note_wait().
  [[nodiscard]] double seconds_waited() const { return waiting_.seconds(); }
  void note_wait(double seconds) { is_late_ = seconds >= longest_wait_; }
  void restart_clock() {
    waiting_ = {};
    is_late_ = false;
  }
  void note_written(std::int64_t step) {
    written_step_ = step;
    restart_clock();
  }

 private:
  bool is_enabled_ = false, is_late_ = false;
  Cadence cadence_;
  double longest_wait_ = HUGE_VAL;  ///< In seconds.
  std::int64_t written_step_ = -1;
  Stopwatch waiting_;
};

}  // namespace ostro
