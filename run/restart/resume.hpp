// Whether, and from where, a job may go on in the folder of an earlier run.
#pragma once

#include <map>
#include <string>

#include "io/job.hpp"
#include "io/support/folder.hpp"
#include "run/restart/checkpoint.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {

inline constexpr const char* time_step_key = "time step";
inline constexpr const char* balanced_acceleration_key = "acceleration that pressure balances";
/// The note in a folder's list that holds physics_digest() of its run.
inline constexpr const char* physics_note = "physics";

/// All that must stay the same across a restart: Job::physics, and these two that follow from it.
std::map<std::string, std::string> physics_of(const Job& job, const Scaling& scaling);
std::string physics_digest(const Job& job, const Scaling& scaling);

/// What initial.from names, and the flow that lies there now.
RunLedger::Start start_of(const Job& job);
/// Warns if the folder of initial.from now holds another flow than the run in `folder` started from.
std::vector<std::string> start_warnings(const RunLedger::Start& start, const Job& job,
                                        const std::filesystem::path& folder);
/// Notes the bodies and openings in their order, and the points that torques are taken about.
void note_parts(const Case& flow, RunLedger& ledger);

/// Throws Error (bad input) that names what differs, if anything does, and the `source` of the saved flow.
void refuse_other_flow(const RunLedger& saved, const std::map<std::string, std::string>& physics,
                       const Case& flow, const std::string& source);

/// `search` is that of the folder. Writes nothing. Throws Error (bad input) if going on would mix two
/// different flows or lose a result.
void check_resume(const Job& job, const Scaling& scaling, const CheckpointSearch& search,
                  const OutputFolder& folder);

/// Finds the folder's checkpoint, if it has one, and checks that.
CheckpointSearch plan_resume(Job job, const OutputFolder& folder);

}  // namespace ostro
