// How the processes of one machine divide its cores.
#pragma once

#include <functional>
#include <vector>

#include "backend/host/cores.hpp"

namespace ostro {

/// Gives every process of the machine the claims of all, in the order of their ranks.
using ClaimExchange = std::function<std::vector<host::CoreClaim>(const host::CoreClaim& own)>;

/// Widens a launcher's default binding if it leaves cores idle. Then sets this process's number of threads,
/// unless OMP_NUM_THREADS names it. It must come before the first thread of OpenMP starts.
void take_share_of_cores(int rank_on_node, const ClaimExchange& exchange);

/// The same for a process on its own.
void take_all_cores();

}  // namespace ostro
