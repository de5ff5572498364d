#include "run/restart/resume.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/case/document.hpp"
#include "io/support/files.hpp"
#include "run/restart/earlier_results.hpp"
#include "run/restart/stored_numerics.hpp"
#include "run/results/summary.hpp"
#include "run/startup_table.hpp"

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
  for (const auto& [key, value] : now) {
    if (!key.ends_with(".motion") || before.contains(key)) continue;
    const std::string body = key.substr(0, key.rfind('.'));
    if (before.contains(body + ".spin") && before.at(body + ".spin") != value_in(now, body + ".spin"))
      lines += fmt::format("  The surface of {} slid in place in that run, and now the body itself moves.\n",
                           body);
  }
  if (count > most_lines) lines += fmt::format("  and {} more\n", count - most_lines);
  return lines;
}

/// What the series and the state in a ledger take for granted, beyond the physics.
std::string describe_changed_parts(const RunLedger& saved, const Case& flow) {
  RunLedger now;
  note_parts(flow, now);
  std::string lines;
  const auto compare = [&](const char* key, const auto& before, const auto& names) {
    if (!before.empty() && before != names)
      lines += fmt::format("  {}: were in the order {}\n", key, fmt::join(before, ", "));
  };
  compare("bodies", saved.bodies, now.bodies);
  compare("openings", saved.openings, now.openings);
  return saved.pivots.empty() ? lines : lines + describe_changes(saved.pivots, now.pivots);
}

/// A folder that was moved holds the same flow, and one that was removed is no longer needed.
std::string describe_changed_start(const RunLedger::Start& before, const RunLedger::Start& now) {
  std::error_code unknown;
  if (!before.is_known || before.folder == now.folder ||
      (!before.state_hash.empty() && before.state_hash == now.state_hash) ||
      std::filesystem::equivalent(before.folder, now.folder, unknown))
    return "";
  const auto text_of = [](const std::string& folder) { return folder.empty() ? "not set" : folder; };
  return fmt::format("  initial.from: was {}, is now {}\n", text_of(before.folder), text_of(now.folder));
}

void refuse_changes(const std::string& changes, const std::filesystem::path& folder) {
  if (changes.empty()) return;
  throw Error(
      ExitCode::bad_input,
      fmt::format("cannot resume: {0} holds another flow\n{1}Undo the change, or start anew with "
                  "--overwrite, or start from that flow with --set initial.from={2} and another --out",
                  folder.string(), changes, std::filesystem::absolute(folder).string()));
}

void refuse_shorter_run(const Job& job, const Scaling& scaling, std::int64_t steps_taken,
                        const std::filesystem::path& folder) {
  const std::int64_t steps = planned_steps(job, scaling);
  if (steps >= steps_taken) return;
  throw Error(
      ExitCode::bad_input,
      fmt::format("cannot resume: the run in {} has taken {} steps (t = {:.6g} s), and this one would end "
                  "after {}. Raise run.until or run.steps, or start anew with --overwrite",
                  folder.string(), steps_taken, double(steps_taken) * scaling.units.time_step, steps));
}

[[noreturn]] void refuse_to_recompute(const std::filesystem::path& folder, const std::string& reason) {
  throw Error(
      ExitCode::bad_input,
      fmt::format("cannot resume: {} holds results but no checkpoint, so the run would start again, and "
                  "{}. Choose another --out, or replace them with --overwrite",
                  folder.string(), reason));
}

void refuse_other_outputs(const Job& earlier, const Job& job, const std::filesystem::path& folder) {
  const CaseNode before = parse_document(earlier.resolved_yaml, {}),
                 now = parse_document(job.resolved_yaml, {});
  for (const char* section : {"output", "probes", "statistics"}) {
    const auto text_of = [&](const CaseNode& root) {
      return root[section].exists()
                 ? write_document({.kind = CaseNode::Kind::map, .children = {root[section]}})
                 : "";
    };
    if (text_of(before) != text_of(now))
      refuse_to_recompute(folder,
                          fmt::format("with `{}` changed it would not write them all again", section));
  }
}

/// A run without a checkpoint is computed again, which must give back all that its folder holds.
void check_recomputing(const Job& job, const OutputFolder& folder) {
  const std::filesystem::path& root = folder.root();
  const std::optional<StoredSummary> summary = read_stored_summary(root);
  const std::int64_t steps_taken = summary ? summary->steps : last_history_step(root);
  if (!folder.holds_results() || (!summary && steps_taken == 0)) return;
  if (!path_exists(root / resolved_case_name))
    refuse_to_recompute(root, "without their case.yaml nothing shows that they are of this flow");

  const Job earlier = load_job(root / resolved_case_name);
  // The case.yaml of a run in which a body turned says so itself, and needs no pick.
  const auto turns_a_body = [](const Pick& pick) { return pick.key.ends_with(".motion.spin"); };
  if (std::ranges::any_of(earlier.flow.numerics.setup_picks, turns_a_body))
    refuse_to_recompute(root, "a `spin` that slid a surface in place in that run now turns the body itself");
  const Physics before = physics_of(earlier, derive_scaling(earlier.flow));
  Job alike = job;
  adopt_numerics(before, alike);
  const Scaling scaling = derive_scaling(alike.flow);
  refuse_changes(describe_changes(before, physics_of(alike, scaling)) +
                     describe_changed_start(start_of(earlier), start_of(job)),
                 root);
  const std::string digest = folder.note(physics_note);
  if (!digest.empty() && digest != physics_digest(alike, scaling))
    refuse_to_recompute(root, "their case, or a file that it names, has changed since");
  if (summary && summary->has_diverged) return;
  refuse_shorter_run(alike, scaling, steps_taken, root);
  if (summary) refuse_other_outputs(earlier, job, root);
}

}  // namespace

Physics physics_of(const Job& job, const Scaling& scaling) {
  Physics physics = job.physics;
  physics[time_step_key] = fmt::format("{:.12g} s", scaling.units.time_step);
  if (const Vec3 gravity = scaling.units.gravity; gravity != Vec3{})
    physics[balanced_acceleration_key] = fmt::format("[{}, {}, {}]", gravity.x, gravity.y, gravity.z);
  return physics;
}

std::string physics_digest(const Job& job, const Scaling& scaling) {
  std::string text;
  for (const auto& [key, value] : physics_of(job, scaling)) text += key + "=" + value + "\n";
  return fmt::format("{:016x}", digest_of_text(text));
}

RunLedger::Start start_of(const Job& job) {
  if (!job.initial_from) return {true};
  return {true, job.initial_from->string(),
          read_stored_summary(*job.initial_from).value_or(StoredSummary()).state_hash};
}

std::vector<std::string> start_warnings(const RunLedger::Start& start, const Job& job,
                                        const std::filesystem::path& folder) {
  const std::string hash = start_of(job).state_hash;
  std::error_code unknown;
  if (hash.empty() || start.state_hash.empty() || hash == start.state_hash ||
      std::filesystem::equivalent(start.folder, folder, unknown))
    return {};
  return {fmt::format("initial.from: {} holds another flow now than the one that this run started from",
                      start.folder)};
}

void note_parts(const Case& flow, RunLedger& ledger) {
  ledger.bodies.clear();
  ledger.openings.clear();
  for (const Body& body : flow.bodies) {
    ledger.bodies.push_back(body.name);
    ledger.pivots["bodies." + body.name + ".center"] =
        fmt::format("[{:.12g}, {:.12g}, {:.12g}]", body.center.x, body.center.y, body.center.z);
  }
  for (const Opening& opening : flow.openings) ledger.openings.push_back(opening.name);
}

void refuse_other_flow(const RunLedger& saved, const Physics& physics, const Case& flow,
                       const std::string& source) {
  std::string changes = describe_changes(saved.physics, physics);
  if (changes.empty()) changes = describe_changed_parts(saved, flow);
  if (!changes.empty())
    throw Error(ExitCode::bad_input,
                fmt::format("cannot go on: {} holds another flow\n{}Undo the change", source, changes));
}

void check_resume(const Job& job, const Scaling& scaling, const CheckpointSearch& search,
                  const OutputFolder& folder) {
  const std::filesystem::path& root = folder.root();
  if (search.found) {
    const RunLedger& ledger = search.found->ledger;
    refuse_changes(describe_changes(ledger.physics, physics_of(job, scaling)) +
                       describe_changed_start(ledger.start, start_of(job)),
                   root);
    refuse_changes(describe_changed_parts(ledger, job.flow), root);
    // The run may have gone past its checkpoint: with checkpoints turned off, or if the latest is lost.
    const StoredSummary summary = read_stored_summary(root).value_or(StoredSummary());
    refuse_shorter_run(job, scaling, std::max(ledger.step, summary.has_diverged ? 0 : summary.steps), root);
  } else if (!search.faults.empty()) {
    std::string message = "cannot resume: no checkpoint is sound\n";
    for (const std::string& fault : search.faults) message += "  " + fault + "\n";
    throw Error(ExitCode::bad_input, message + "Start anew with --overwrite");
  } else {
    check_recomputing(job, folder);
  }
}

CheckpointSearch plan_resume(Job job, const OutputFolder& folder) {
  CheckpointSearch search = find_checkpoint(folder.root(), *job.flow.execution.ranks);
  if (search.found) adopt_numerics(*search.found, job);
  check_resume(job, derive_scaling(job.flow), search, folder);
  return search;
}

}  // namespace ostro
