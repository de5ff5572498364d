// What stands behind a public Simulation.
#pragma once

#include "library/changed_case.hpp"
#include "ostro/simulation.hpp"

namespace ostro::api {

struct __attribute__((visibility("hidden"))) Simulation::State {
  explicit State(Job job) : loaded(std::move(job)), runner(loaded) {}

  Job loaded;  ///< Without the values changed since.
  Runner runner;
  ChangedCase changes{runner};
  /// A low guess, until steps have been timed.
  double steps_per_second = 2e7 / double(volume(runner.job().flow.domain.cells));
};

}  // namespace ostro::api
