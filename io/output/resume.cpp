#include "io/output/resume.hpp"

#include <fmt/format.h>

#include "io/output/startup_table.hpp"
#include "io/output/stored_numerics.hpp"
#include "io/output/summary.hpp"
#include "io/support/files.hpp"

namespace ostro {
namespace {

using Physics = std::map<std::string, std::string>;

/// A line for each key that differs. A reference velocity may have been written out, or left to be estimated.
std::string describe_changes(const Physics& before, const Physics& now) {
  Physics all = before;
  all.insert(now.begin(), now.end());
  const auto value_in = [](const Physics& physics, const std::string& key) {
    const auto found = physics.find(key);
    return found == physics.end() ? "not set" : found->second;
  };
  std::string lines;
  int count = 0;
  constexpr int most_lines = 12;
  for (const auto& [key, any_value] : all) {
    const std::string was = value_in(before, key), is = value_in(now, key);
    if (key == "reference.velocity" && before.contains(key) != now.contains(key)) continue;
    if (was != is && ++count <= most_lines) lines += fmt::format("  {}: was {}, is now {}\n", key, was, is);
  }
  if (count > most_lines) lines += fmt::format("  and {} more\n", count - most_lines);
  return lines;
}

void refuse_changed_physics(const Physics& before, const Physics& now, const std::filesystem::path& folder) {
  if (describe_changes(before, now).empty()) return;
  throw Error(
      ExitCode::bad_input,
      fmt::format("cannot resume: {0} holds another flow\n{1}Undo the change, or start anew with "
                  "--overwrite, or start from that flow with --set initial.from={2} and another --out",
                  folder.string(), describe_changes(before, now),
                  std::filesystem::absolute(folder).string()));
}

}  // namespace

Physics physics_of(const Job& job, const Scaling& scaling) {
  Physics physics = job.physics;
  physics[time_step_key] = fmt::format("{:.12g} s", scaling.units.time_step);
  if (const Vec3 gravity = scaling.units.gravity; gravity != Vec3{})
    physics[balanced_acceleration_key] = fmt::format("[{}, {}, {}]", gravity.x, gravity.y, gravity.z);
  return physics;
}

void refuse_other_flow(const Physics& saved, const Physics& now, const std::string& source) {
  if (!describe_changes(saved, now).empty())
    throw Error(ExitCode::bad_input, fmt::format("cannot go on: {} holds another flow\n{}Undo the change",
                                                 source, describe_changes(saved, now)));
}

void check_resume(const Job& job, const Scaling& scaling, const CheckpointSearch& search,
                  const std::filesystem::path& folder) {
  if (search.found) {
    const RunLedger& ledger = search.found->ledger;
    refuse_changed_physics(ledger.physics, physics_of(job, scaling), folder);
    if (const std::int64_t steps = planned_steps(job, scaling); steps < ledger.step)
      throw Error(
          ExitCode::bad_input,
          fmt::format(
              "cannot resume: the run in {} has taken {} steps (t = {:.6g} s), and this one would end "
              "after {}. Raise run.until or run.steps, or start anew with --overwrite",
              folder.string(), ledger.step, double(ledger.step) * scaling.units.time_step, steps));
  } else if (!search.faults.empty()) {
    std::string message = "cannot resume: no checkpoint is sound\n";
    for (const std::string& fault : search.faults) message += "  " + fault + "\n";
    throw Error(ExitCode::bad_input, message + "Start anew with --overwrite");
  } else if (path_exists(folder / summary_name) && path_exists(folder / resolved_case_name)) {
    // A run that ended without a checkpoint is computed again, which must not lose another flow's result.
    const Job earlier = load_job(folder / resolved_case_name);
    const Physics before = physics_of(earlier, derive_scaling(earlier.flow));
    Job alike = job;
    adopt_numerics(before, alike);
    refuse_changed_physics(before, physics_of(alike, derive_scaling(alike.flow)), folder);
  }
}

CheckpointSearch plan_resume(Job job, const std::filesystem::path& folder) {
  CheckpointSearch search = find_checkpoint(folder, *job.flow.execution.ranks);
  if (search.found) adopt_numerics(*search.found, job);
  check_resume(job, derive_scaling(job.flow), search, folder);
  return search;
}

}  // namespace ostro
