// What a whole run needs of the machine: the flow, its start, and all that the run writes.
#pragma once

#include "io/job.hpp"
#include "solver/resources.hpp"

namespace ostro {

/// Both are collective, and throw as survey_resources and require_resources do.
Resources survey_run_resources(const Job& job);
Resources require_run_resources(const Job& job);

}  // namespace ostro
