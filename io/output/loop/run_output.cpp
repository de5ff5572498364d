#include "io/output/loop/run_output.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/output/resume.hpp"
#include "io/report/report.hpp"
#include "io/surface/surface_file.hpp"

namespace ostro {
namespace {

constexpr const char* study_list_name = ".runs";

std::string surface_name(const Body& body) { return "bodies/" + file_name_for(body.name) + ".vtp"; }

std::vector<std::string> output_names(const Job& job, const Scaling& scaling) {
  std::vector<std::string> names{resolved_case_name, summary_name, latest_checkpoint_name,
                                 previous_checkpoint_name};
  for (const std::string& table : table_names(job.flow))
    names.insert(names.end(), {table, RunTables::set_aside_name(table, "*")});
  for (const std::string& name : snapshot_names(job, scaling)) names.push_back(name);
  for (const std::string& name : picture_names(job)) names.push_back(name);
  for (const PlaneProfile& profile : job.averages.profiles) names.push_back(profile_table_name(profile.name));
  if (job.output.surfaces)
    for (const Body& body : job.flow.bodies) names.push_back(surface_name(body));
  return names;
}

/// The report and the pictures of the last state show a run that is about to go on. A series of frames stays.
void remove_last_pictures(const OutputFolder& folder, const std::vector<std::string>& names) {
  for (const std::string& name : folder.owned()) {
    const std::string frames = name.substr(0, name.rfind('.')) + "/";
    const auto is_frame = [&](const std::string& other) { return other.starts_with(frames); };
    const bool is_dropped_picture = name.starts_with("images/") && name.find('*') == std::string::npos &&
                                    std::ranges::count(names, name) == 0 &&
                                    std::ranges::none_of(folder.owned(), is_frame);
    if (is_dropped_picture || name == report_name) remove_file(folder.root() / name);
  }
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

}  // namespace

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
    if (earlier == EarlierRun::resume) check_resume(job, derive_scaling(job.flow), search, root);
    // A sound checkpoint vouches for a folder that was copied without its hidden list.
    if (folder && (!search.found || folder->holds_results())) folder->refuse_foreign_files(names);
  });
}

RunOutput::RunOutput(RunDestination& destination, const Job& job, const Schedule& schedule,
                     Simulation& simulation, const RunCallbacks& callbacks)
    : job_(job),
      simulation_(simulation),
      ranks_(*job.flow.execution.ranks),
      root_(destination.root),
      tables_(root_, job, schedule, simulation),
      snapshots_(root_, job, simulation.scaling()),
      folder_(destination.folder ? &*destination.folder : nullptr),
      pictures_(std::in_place, job, root_, simulation.scaling().units.time_step) {
  const std::optional<Checkpoint>& checkpoint = destination.search.found;
  if (folder_ != nullptr) {
    folder_->claim();
    if (!checkpoint) folder_->clear();
    if (checkpoint) remove_last_pictures(*folder_, destination.names);
    folder_->declare(destination.names);
    // A damaged checkpoint must not become the previous one.
    if (!destination.search.faults.empty()) remove_file(root_ / latest_checkpoint_name);
    write_text_file(root_ / resolved_case_name, job.resolved_yaml);
  }
  if (checkpoint) {
    snapshots_.reopen(checkpoint->ledger);
    for (const std::string& warning : tables_.reopen(checkpoint->ledger)) callbacks.warning(warning);
  } else {
    tables_.create();
  }
  ranks_.barrier();  // No rank writes before the folder is ready.
  if (checkpoint) draw([&](Pictures& pictures) { pictures.resume(simulation_); });
}

std::int64_t RunOutput::next_pause(std::int64_t step) const {
  return std::min({tables_.next_pause(step), snapshots_.next_pause(step),
                   pictures_ ? pictures_->next_pause(step) : no_step});
}

void RunOutput::write_due() {
  snapshots_.write_due(simulation_);
  draw([&](Pictures& pictures) { pictures.write_due(simulation_); });
}

void RunOutput::keep_up() {
  snapshots_.publish();
  if (since_flush_.seconds() < 1 && tables_.waiting_bytes() < (4 << 20)) return;
  tables_.flush();
  snapshots_.throw_if_failed();
  since_flush_ = {};
}

void RunOutput::write_checkpoint(RunLedger& ledger) {
  tables_.save(ledger);
  snapshots_.save(ledger);
  draw(std::mem_fn(&Pictures::wait));
  ostro::write_checkpoint(root_ / latest_checkpoint_name, ledger, simulation_,
                          root_ / previous_checkpoint_name);
}

void RunOutput::write_last_state(const FlowRecord& record) {
  snapshots_.write_all(simulation_);
  tables_.add_last_rows(simulation_, record);
  tables_.approve();
}

std::filesystem::path RunOutput::write_diverged() { return root_ / snapshots_.write_diverged(simulation_); }

std::vector<std::string> RunOutput::write_results(const Summary& summary) {
  if (ranks_.is_first())
    for (const ProfileSummary& profile : summary.profiles)
      write_profile_table(root_, profile, summary.domain.dimensions);
  std::vector<std::string> warnings;
  for (std::size_t body = 0; job_.output.surfaces && body < job_.flow.bodies.size(); ++body) {
    const std::string name = surface_name(job_.flow.bodies[body]);
    const auto write = [&](const std::filesystem::path& partial) {
      if (!write_body_surface(simulation_, body, partial))
        warnings.push_back(
            fmt::format("output.surfaces: {} holds only the middle of the image, whose whole surface "
                        "is too large. Set it to false to write none",
                        name));
    };
    if (ranks_.is_first()) {
      write_atomically(root_ / name, write);
    } else {
      write({});
    }
  }
  return warnings;
}

void RunOutput::finish() {
  tables_.flush();
  snapshots_.finish();
}

void RunOutput::draw(const std::function<void(Pictures&)>& action) {
  try {
    if (pictures_) action(*pictures_);
  } catch (const std::exception& fault) {
    if (ranks_.count() > 1) throw;  // The others may be waiting for this rank within the action.
    drawing_faults_.push_back(fmt::format("output.images: the pictures are incomplete: {}", fault.what()));
    pictures_.reset();
  }
}

std::vector<std::string> RunOutput::write_summary(Summary summary) {
  if (folder_ != nullptr) write_text_file(root_ / summary_name, summary_json(summary));
  draw([&](Pictures& pictures) { pictures.finish(simulation_); });
  if (folder_ != nullptr && job_.output.report) {
    try {
      write_report(root_);
      // Listed only now, since a report.html of the user's own is left alone and stops no run.
      folder_->declare({report_name});
    } catch (const std::exception& fault) {
      drawing_faults_.push_back(fmt::format("output.report: no report was written: {}", fault.what()));
    }
  }
  if (!drawing_faults_.empty()) {
    summary.warnings.insert(summary.warnings.end(), drawing_faults_.begin(), drawing_faults_.end());
    write_text_file(root_ / summary_name, summary_json(summary));
  }
  ranks_.barrier();
  return drawing_faults_;
}

}  // namespace ostro
