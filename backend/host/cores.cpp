#include "backend/host/cores.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

#include "backend/host/text_files.hpp"

namespace ostro::host {

cpu_set_t cores_of(pid_t process) {
  cpu_set_t cores{};
  sched_getaffinity(process, sizeof cores, &cores);
  return cores;
}

cpu_set_t part_of_cores(const cpu_set_t& cores, int part, int parts) {
  std::vector<std::array<std::int64_t, 3>> places;  // Each is a socket, a core and a hardware thread.
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &cores)) continue;
    const std::filesystem::path folder = "/sys/devices/system/cpu/cpu" + std::to_string(cpu) + "/topology";
    places.push_back({number_in_file(folder / "physical_package_id").value_or(INT64_MAX),
                      number_in_file(folder / "core_id").value_or(cpu), cpu});
  }
  std::ranges::sort(places);
  const std::size_t begin = places.size() * part / parts, end = places.size() * (part + 1) / parts;
  cpu_set_t chosen{};
  for (std::size_t place = begin; place < std::min(std::max(end, begin + 1), places.size()); ++place)
    CPU_SET(places[place][2], &chosen);
  return chosen;
}

CoreClaim own_core_claim(const ControlGroups& groups) {
  const CpuQuota quota = groups.cpu_quota().value_or(CpuQuota{});
  return {cores_of(0), quota.cores, std::filesystem::hash_value(quota.group)};
}

int threads_for_claim(const CoreClaim& own, std::span<const CoreClaim> all) {
  const auto on_same_cores = std::ranges::count_if(all, [&](CoreClaim other) {
    CPU_AND(&other.cores, &other.cores, &own.cores);
    return CPU_COUNT(&other.cores) > 0;
  });
  // A machine may have more cores than a set can hold.
  int threads =
      on_same_cores > 0 ? CPU_COUNT(&own.cores) / int(on_same_cores) : omp_get_num_procs() / int(all.size());
  if (own.quota > 0) {
    const auto under_same_quota = int(std::ranges::count(all, own.quota_group, &CoreClaim::quota_group));
    threads = std::min(threads, int(std::ceil(own.quota)) / under_same_quota);
  }
  return std::max(threads, 1);
}

int default_threads() {
  static const std::optional<CpuQuota> quota = ControlGroups::own().cpu_quota();
  if (!quota || std::getenv("OMP_NUM_THREADS") != nullptr) return omp_get_max_threads();
  return std::min(omp_get_max_threads(), int(std::ceil(quota->cores)));
}

ThreadCount::ThreadCount(int threads) : before_(omp_get_max_threads()) {
  omp_set_num_threads(threads > 0 ? threads : default_threads());
}

ThreadCount::~ThreadCount() { omp_set_num_threads(before_); }

}  // namespace ostro::host
