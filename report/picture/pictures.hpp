// The pictures of a run: the frames and animations of output.images, or else the final state for the report.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/job.hpp"
#include "io/support/own_files.hpp"
#include "solver/simulation.hpp"

namespace ostro {

/// Returns every file that Pictures may write, relative to the output folder. A '*' stands for a step.
std::vector<std::string> picture_names(const Job& job);

/// Every rank makes the same calls. The first draws and writes, on a thread of its own.
class Pictures {
 public:
  Pictures(const Job& job, OwnFiles& files, double time_step);
  Pictures(const Pictures&) = delete;
  Pictures& operator=(const Pictures&) = delete;
  ~Pictures();

  /// After a restore, this keeps the frames that an unbroken run would have by now, and removes the others.
  void resume(Simulation& simulation);
  /// Returns the first step after `step` at which a frame is due, or the largest integer if there is none.
  [[nodiscard]] std::int64_t next_pause(std::int64_t step) const;
  /// Copies the slices that are due, if any, and returns. Throws what the drawing thread threw.
  void write_due(Simulation& simulation);
  /// Waits until the frames so far are staged, as a checkpoint needs.
  void wait();
  /// However the run ended, this draws the last state, brings all frames to one colour range, and animates
  /// them. Returns false if `gives_up` cut that short. Every rank must get the same answers from it.
  bool finish(Simulation& simulation, const std::function<bool()>& gives_up = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ostro
