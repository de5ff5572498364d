// Whether, and from where, a job may go on in the folder of an earlier run.
#pragma once

#include <map>
#include <string>

#include "io/job.hpp"
#include "io/output/checkpoint.hpp"
#include "solver/scaling.hpp"

namespace ostro {

inline constexpr const char* time_step_key = "time step";
inline constexpr const char* balanced_acceleration_key = "acceleration that pressure balances";

/// All that must stay the same across a restart: Job::physics, and these two that follow from it.
std::map<std::string, std::string> physics_of(const Job& job, const Scaling& scaling);

/// Throws Error (bad input) that names what differs, if anything does, and the `source` of the saved flow.
void refuse_other_flow(const std::map<std::string, std::string>& saved,
                       const std::map<std::string, std::string>& now, const std::string& source);

/// `search` is that of the folder. Writes nothing. Throws Error (bad input) if going on would mix two
/// different flows or lose a result.
void check_resume(const Job& job, const Scaling& scaling, const CheckpointSearch& search,
                  const std::filesystem::path& folder);

/// Finds the folder's checkpoint, if it has one, and checks that.
CheckpointSearch plan_resume(Job job, const std::filesystem::path& folder);

inline constexpr const char* resolved_case_name = "case.yaml";

}  // namespace ostro
