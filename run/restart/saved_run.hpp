// A checkpoint in the first rank's memory.
#pragma once

#include <cstddef>
#include <vector>

#include "run/restart/checkpoint.hpp"

namespace ostro {

struct SavedRun {
  /// Both are collective. The time averages are copied if the ledger says that there are any.
  SavedRun(RunLedger saved_ledger, Simulation& simulation);
  void restore(Simulation& simulation, bool with_averages = false) const;

  RunLedger ledger;
  std::vector<std::byte> state, averages;
};

}  // namespace ostro
