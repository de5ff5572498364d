// A job whose numerics Ostro has picked.
#pragma once

#include <optional>

#include "io/job.hpp"

namespace ostro {

/// Brings Job::physics and Job::resolved_yaml in line with the picks of the job's flow.
void record_picks(Job& job);

/// The job with safer picks, and a warning that says so, for a run that diverged at `time`. Nothing if the
/// case leaves Ostro no safer ones.
std::optional<Job> safer_job(const Job& job, double time);

}  // namespace ostro
