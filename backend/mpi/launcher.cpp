#include "backend/mpi/launcher.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>

#include "backend/host/cores.hpp"
#include "backend/host/text_files.hpp"

namespace ostro {
namespace {

bool has_any_variable(std::initializer_list<const char*> names) {
  return std::ranges::any_of(names, [](const char* name) { return std::getenv(name) != nullptr; });
}

bool use_of_mpi_is(char digit) {
  const char* wanted = std::getenv("OSTRO_USE_MPI");
  return wanted != nullptr && wanted[0] == digit;
}

}  // namespace

// Open MPI's mpirun; those of MPICH and Intel; srun.
int launched_processes() {
  if (use_of_mpi_is('0')) return 0;
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) return int(std::strtol(value, nullptr, 10));
  }
  return 0;
}

bool launched_by_plain_srun() {
  return has_any_variable({"SLURM_STEP_NUM_TASKS"}) && !use_of_mpi_is('1') &&
         !has_any_variable({"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_SIZE"});
}

void note_lone_task() {
  std::fputs(
      "note: this task of srun runs by itself. To share one run among the tasks, use srun --mpi=pmix\n",
      stderr);
}

// Open MPI 4 hands on each of its options for binding and mapping as a variable.
std::optional<cpu_set_t> cores_before_default_binding() {
  if (!has_any_variable({"OMPI_MCA_orte_bound_at_launch"}) ||
      has_any_variable({"OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_set",
                        "OMPI_MCA_hwloc_base_cpu_list", "OMPI_MCA_rmaps_base_mapping_policy",
                        "OMPI_MCA_rmaps_base_cpus_per_rank", "OMPI_MCA_orte_rankfile",
                        "OMPI_MCA_rmaps_rank_file_path", "OMP_PLACES", "OMP_PROC_BIND", "GOMP_CPU_AFFINITY"}))
    return std::nullopt;
  // The process that mpirun starts leads a process group. It may be a script that starts this one.
  const auto launcher = host::number_in_file("/proc/" + std::to_string(getpgrp()) + "/status", "PPid");
  if (!launcher) return std::nullopt;
  const cpu_set_t all = host::cores_of(pid_t(*launcher)), own = host::cores_of(0);
  if (CPU_COUNT(&all) <= CPU_COUNT(&own)) return std::nullopt;
  return all;
}

}  // namespace ostro
