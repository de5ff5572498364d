#include "run/run_destination.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/support/file_patterns.hpp"
#include "io/surface/scalar_surfaces.hpp"
#include "report/page/report.hpp"
#include "report/picture/pictures.hpp"
#include "run/monitors/snapshots.hpp"
#include "run/monitors/tables.hpp"
#include "run/restart/earlier_results.hpp"
#include "run/restart/resume.hpp"

namespace ostro {
namespace {

constexpr const char* study_list_name = ".runs";
/// The note in a folder's list with the step of the checkpoint that its run went on from.
constexpr const char* resumed_note = "resumed_at";
constexpr std::array checkpoint_names{latest_checkpoint_name, previous_checkpoint_name};

std::vector<std::string> output_names(const Job& job, const Scaling& scaling) {
  std::vector<std::string> names{summary_name, latest_checkpoint_name, previous_checkpoint_name};
  for (const std::string& name : table_names(job.flow)) names.push_back(name);
  for (const std::string& name : snapshot_names(job, scaling)) names.push_back(name);
  for (const std::string& name : picture_names(job)) names.push_back(name);
  for (const PlaneProfile& profile : job.averages.profiles) names.push_back(profile_table_name(profile.name));
  if (job.output.surfaces)
    for (const std::string& name : surface_names(job.flow)) names.push_back(name);
  return names;
}

/// Runs on the first rank. All throw its Error.
void check_on_first(Ranks& ranks, const std::function<void()>& check) {
  std::string message;
  ExitCode code = ExitCode::done;
  try {
    if (ranks.is_first()) check();
  } catch (const Error& error) {
    message = error.what();
    code = error.code();
  }
  code = ranks.each(code).front();
  ranks.broadcast(message);
  if (code != ExitCode::done) throw Error(code, message);
}

/// A sound checkpoint is Ostro's wherever it came from, and vouches for a folder that was copied without its
/// hidden list.
void adopt_checkpoint(const Checkpoint& checkpoint, const std::vector<std::string>& names,
                      OutputFolder& folder) {
  if (!folder.lists(resolved_case_name)) {
    const std::filesystem::path case_file = folder.root() / resolved_case_name;
    const std::uint64_t written = checkpoint.ledger.case_digest;
    if (written == 0) {
      folder.adopt_by_appearance({resolved_case_name});
    } else if (const std::int64_t size = size_and_time_of(case_file).size; size >= 0) {
      if (File(case_file, O_RDONLY).digest(size) == written) folder.adopt(resolved_case_name);
    }
    folder.adopt_by_appearance(names);
    folder.adopt_by_appearance({report_name});
  }
  const std::string name = checkpoint.file.lexically_relative(folder.root());
  if (!folder.is_own(name)) folder.adopt(name);
}

bool is_case_of(const std::filesystem::path& file, const Job& job) {
  try {
    return load_job(file).given_yaml == job.given_yaml;
  } catch (const Error&) {
    return false;
  }
}

/// The report and the pictures of the last state show a run that is about to go on. A series of frames stays.
void remove_last_pictures(OutputFolder& folder, const std::vector<std::string>& names) {
  const std::vector<std::string> listed = folder.names();
  std::set<std::string> animations;
  for (const std::string& name : listed) animations.insert(name.substr(0, name.rfind('/')) + ".png");
  for (const std::string& name : listed)
    if (std::filesystem::path(name).parent_path() == "images" && !animations.contains(name) &&
        std::ranges::count(names, name) == 0)
      folder.remove(name);
  folder.remove(report_name);
}

/// Computing a run again may be stopped or may fail, so its results wait until a run has ended at `last_step`
/// or later. If that is empty, they stay.
void keep_earlier_results(OutputFolder& folder, const std::string& last_step) {
  if (path_exists(folder.root() / earlier_results_folder / summary_name)) return;
  for (const std::string& name : folder.names())
    if (!name.starts_with(earlier_results_folder)) folder.move(name, earlier_results_folder + name);
  folder.set_note(earlier_steps_note, last_step);
  folder.commit();
}

}  // namespace

std::string surface_name(const Body& body) { return "bodies/" + file_name_for(body.name) + ".vtp"; }
std::string surface_name_of_face(int face) { return fmt::format("boundaries/{}.vtp", face_names.at(face)); }

std::vector<std::string> surface_names(const Case& flow) {
  std::vector<std::string> names(flow.bodies.size());
  std::ranges::transform(flow.bodies, names.begin(), surface_name);
  for (const int face : faces_with_surface_files(flow)) names.push_back(surface_name_of_face(face));
  return names;
}

RunDestination::RunDestination(const Job& job, std::filesystem::path root_folder, EarlierRun earlier_run)
    : root(std::move(root_folder)), earlier(earlier_run), names(output_names(job, derive_scaling(job.flow))) {
  Ranks& ranks = *job.flow.execution.ranks;
  check_on_first(ranks, [&] {
    const OutputFolder& output = folder.emplace(root);
    if (path_exists(root / study_list_name))
      throw Error(
          ExitCode::bad_input,
          fmt::format("{} holds a sweep or a grid study, not a run. Choose another --out", root.string()));
    if (earlier == EarlierRun::refuse && output.holds_results())
      throw Error(ExitCode::bad_input,
                  fmt::format("{} holds an earlier run. Go on with --resume, replace it with "
                              "--overwrite, or choose another --out",
                              root.string()));
  });
  if (earlier == EarlierRun::resume) search = find_checkpoint(root, ranks);
}

void RunDestination::admit(const Job& job) {
  check_on_first(*job.flow.execution.ranks, [&] {
    if (!folder) return;
    const std::optional<Checkpoint>& checkpoint = search.found;
    if (checkpoint) adopt_checkpoint(*checkpoint, names, *folder);
    keeps_case_file = folder->lists(resolved_case_name) && folder->is_foreign(resolved_case_name) &&
                      is_case_of(root / resolved_case_name, job);
    if (earlier == EarlierRun::resume) check_resume(job, derive_scaling(job.flow), search, *folder);
    if (!keeps_case_file) folder->refuse_foreign(resolved_case_name, ExitCode::bad_input);

    // Some files are set aside with a warning: a damaged checkpoint, and on a resume an edited table.
    std::set<std::string> set_aside;
    for (const char* name : checkpoint_names)
      if (checkpoint || looks_like_output(root / name) || size_and_time_of(root / name).size == 0)
        set_aside.insert(name);
    if (checkpoint)
      for (const auto& table : checkpoint->ledger.table_bytes) set_aside.insert(table.first);
    std::vector<std::string> needed = names;
    std::erase_if(needed, [&](const std::string& name) { return set_aside.contains(name); });
    folder->refuse_foreign_files(needed, checkpoint ? checkpoint->ledger.step : 0);
  });
}

std::vector<std::string> RunDestination::prepare(const Job& job, std::int64_t step) {
  std::vector<std::string> warnings;
  if (!folder) return warnings;
  folder->claim();
  folder->remove_partial_files(names);
  for (const std::string name : checkpoint_names) {
    if (!folder->is_foreign(name)) continue;
    warnings.push_back(fmt::format("{} is not as Ostro left it, and is kept as {}", (root / name).string(),
                                   folder->set_aside(name, name.substr(0, name.rfind('.')), ".kept.ckpt")));
  }
  if (search.found) {
    remove_last_pictures(*folder, names);
    // A damaged checkpoint must not become the previous one.
    if (!search.faults.empty()) folder->remove(latest_checkpoint_name);
  } else {
    const std::optional<StoredSummary> summary = read_stored_summary(root);
    if (earlier == EarlierRun::resume && summary && !summary->has_diverged)
      keep_earlier_results(*folder, step == 0 ? std::to_string(summary->steps) : "");
    if (earlier == EarlierRun::retry && !folder->note(resumed_note).empty())
      keep_earlier_results(*folder, folder->note(resumed_note));
    folder->clear(earlier == EarlierRun::overwrite ? "" : earlier_results_folder);
  }
  folder->set_incomplete(true);
  folder->set_note(resumed_note, search.found ? std::to_string(step) : "");
  folder->set_note(physics_note, physics_digest(job, derive_scaling(job.flow)));
  if (!keeps_case_file) folder->stage_text(resolved_case_name, job.resolved_yaml);
  return warnings;
}

}  // namespace ostro
