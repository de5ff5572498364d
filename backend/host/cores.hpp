// Which cores a process runs on, and how many threads it starts.
#pragma once

#include <sched.h>
#include <sys/types.h>

#include <span>

#include "backend/host/control_groups.hpp"

namespace ostro::host {

/// The cores that a process may run on; 0 stands for this process. The set is empty if that is unknown.
cpu_set_t cores_of(pid_t process);

/// One of `parts` nearly equal parts of a set. The hardware threads of a core, and the cores of a socket,
/// are kept together. With more parts than cores, several get the same core.
cpu_set_t part_of_cores(const cpu_set_t& cores, int part, int parts);

/// What decides the threads of one of a machine's processes.
struct CoreClaim {
  cpu_set_t cores{};
  double quota = 0;             ///< In cores; 0 if there is none.
  std::size_t quota_group = 0;  ///< Equal for processes that share a quota.
};

CoreClaim own_core_claim(const ControlGroups& groups = ControlGroups::own());

/// Processes that may run on the same cores divide them, and those under one quota divide that. `all`
/// includes `own`.
int threads_for_claim(const CoreClaim& own, std::span<const CoreClaim> all);

/// OpenMP's number of threads, within the CPU quota unless OMP_NUM_THREADS names it.
int default_threads();

/// While it lives, the loops that the calling thread starts use this many threads; default_threads() for 0.
class ThreadCount {
 public:
  explicit ThreadCount(int threads);
  ThreadCount(const ThreadCount&) = delete;
  ThreadCount& operator=(const ThreadCount&) = delete;
  ~ThreadCount();

 private:
  int before_;
};

}  // namespace ostro::host
