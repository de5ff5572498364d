// What a launcher tells a process through its environment, before MPI is touched.
#pragma once

#include <sched.h>

#include <optional>

namespace ostro {

/// How many processes were started together with this one, itself included. 0 without a launcher, and
/// with OSTRO_USE_MPI=0.
int launched_processes();

/// Whether srun started them with neither PMIx nor PMI-2, through which they could find each other. It is
/// false with OSTRO_USE_MPI=1.
bool launched_by_plain_srun();

/// Tells the user that a task of srun runs by itself.
void note_lone_task();

/// The cores of mpirun itself, if it bound this process to fewer of them without being asked to. Open MPI
/// binds each of one or two ranks to a single core, which suits programs without threads.
std::optional<cpu_set_t> cores_before_default_binding();

}  // namespace ostro
