#include "backend/mpi/placement.hpp"

#include <omp.h>

#include <cstdlib>

#include "backend/mpi/launcher.hpp"

namespace ostro {

void take_share_of_cores(int rank_on_node, const ClaimExchange& exchange) {
  const std::vector<host::CoreClaim> bound = exchange(host::own_core_claim());
  cpu_set_t in_use{};
  for (const host::CoreClaim& claim : bound) CPU_OR(&in_use, &in_use, &claim.cores);
  if (const auto all = cores_before_default_binding(); all && CPU_COUNT(&in_use) < CPU_COUNT(&*all)) {
    const cpu_set_t part = host::part_of_cores(*all, rank_on_node, int(bound.size()));
    sched_setaffinity(0, sizeof part, &part);  // If this is refused, the binding stays as it was.
  }

  const std::vector<host::CoreClaim> claims = exchange(host::own_core_claim());
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  // With places, OpenMP has bound the first thread to one of them, and has counted the cores before that.
  const bool has_places = omp_get_num_places() > 0;
  omp_set_num_threads(has_places ? host::default_threads()
                                 : host::threads_for_claim(claims[rank_on_node], claims));
}

void take_all_cores() {
  take_share_of_cores(0, [](const host::CoreClaim& own) { return std::vector{own}; });
}

}  // namespace ostro
