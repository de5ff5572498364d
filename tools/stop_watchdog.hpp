// Ends the program soon after a signal, in the phases that cannot be asked to stop.
#pragma once

#include <thread>

namespace ostro {

/// A noted signal ends the process, with 128 + its number, once no run has had anything to save for three
/// seconds. That covers set-ups in a study, replays of a divergence, and outputs after the summary.
class StopWatchdog {
 public:
  StopWatchdog();

 private:
  std::jthread thread_;
};

}  // namespace ostro
