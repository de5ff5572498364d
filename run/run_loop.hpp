// The loop that takes a flow to the end of its case, with or without files.
#pragma once

#include <string>
#include <vector>

#include "run/monitored_flow.hpp"
#include "run/run_destination.hpp"

namespace ostro {

/// Without a destination it writes nothing. `warnings` are those that the caller has given already.
Summary run_to_end(MonitoredFlow& flow, RunDestination* destination, const RunCallbacks& callbacks,
                   std::vector<std::string> warnings = {});

}  // namespace ostro
