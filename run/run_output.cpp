#include "run/run_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/surface/scalar_surfaces.hpp"
#include "report/page/report.hpp"
#include "run/monitors/wall_means.hpp"

namespace ostro {

RunOutput::RunOutput(RunDestination& destination, const RunPlan& plan, const HistoryCells& cells,
                     Simulation& simulation, const RunCallbacks& callbacks)
    : job_(plan.job),
      simulation_(simulation),
      callbacks_(callbacks),
      ranks_(*job_.flow.execution.ranks),
      folder_(destination.folder ? &*destination.folder : nullptr),
      unopened_(destination.root),
      files_(folder_ != nullptr ? *folder_ : unopened_),
      tables_(folder_, plan, cells, simulation.step()),
      snapshots_(files_, job_, simulation.scaling()),
      pictures_(std::in_place, job_, files_, simulation.scaling().units.time_step) {
  const std::optional<Checkpoint>& checkpoint = destination.search.found;
  for (const std::string& warning : destination.prepare(job_, simulation.step())) callbacks.warning(warning);
  if (checkpoint) {
    snapshots_.reopen(checkpoint->ledger);
    for (const std::string& warning : tables_.reopen(checkpoint->ledger)) callbacks.warning(warning);
  } else {
    tables_.create();
  }
  files_.commit();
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
  if (since_flush_.seconds() < seconds_between_flushes_ && tables_.waiting_bytes() < (4 << 20)) return;
  const Stopwatch flushing;
  tables_.flush();
  snapshots_.keep_up();
  // Each table waits for the disk. With many tables or a slow disk, that is held to a fiftieth of the time.
  seconds_between_flushes_ = std::clamp(50 * flushing.seconds(), 1.0, 60.0);
  since_flush_ = {};
}

void RunOutput::write_checkpoint(RunLedger& ledger) {
  tables_.save(ledger);
  snapshots_.save(ledger);
  draw(std::mem_fn(&Pictures::wait));
  ledger.case_digest = digest_of_text(job_.resolved_yaml);
  ostro::write_checkpoint(ledger, simulation_, [&](const FileContent& content) {
    files_.commit();  // All that the checkpoint counts on comes before it.
    files_.write(latest_checkpoint_name, content, previous_checkpoint_name);
  });
}

void RunOutput::write_last_rows(const HistoryCells& cells, const StepRecord* departure) {
  tables_.add_last_rows(simulation_, cells, departure);
  tables_.approve();
}

void RunOutput::note_divergence() {
  tables_.finish();
  snapshots_.finish();
  unsaved_.reset();
}

std::filesystem::path RunOutput::write_diverged() { return root() / snapshots_.write_diverged(simulation_); }

void RunOutput::write_summary(const Summary& summary) {
  tables_.finish();
  if (folder_ != nullptr) {
    if (has_ended(summary.status)) {
      // Surfaces of an earlier end must not pass for this one's, should a stop leave some unwritten.
      const std::vector<std::string> names = surface_names(job_.flow);
      const std::set surfaces(names.begin(), names.end());
      files_.remove_all([&](const std::string& name) { return surfaces.contains(name); });
      for (const ProfileSummary& profile : summary.profiles)
        files_.stage_text(profile_table_name(profile.name),
                          profile_table(profile, summary.domain.dimensions));
    }
    files_.write_text(summary_name, summary_json(summary));
  }
  ranks_.barrier();
  if (job_.checkpoint.enabled) unsaved_.reset();  // Otherwise only the snapshots hold the flow.
}

void RunOutput::draw(const std::function<void(Pictures&)>& action) {
  try {
    if (pictures_) action(*pictures_);
  } catch (const std::exception& fault) {
    if (ranks_.count() > 1) throw;  // The others may be waiting for this rank within the action.
    late_warnings_.push_back(fmt::format("output.images: the pictures are incomplete: {}", fault.what()));
    pictures_.reset();
  }
}

double RunOutput::seconds_since_stop() {
  if (!since_stop_ && ranks_.any(callbacks_.should_stop())) since_stop_.emplace();
  return since_stop_ ? ranks_.each(since_stop_->seconds()).front() : -1;
}

bool RunOutput::write_surfaces(const Summary& summary, const WallMeans& means) {
  const std::vector<Body>& bodies = job_.flow.bodies;
  const ScalarSurfaces scalars(simulation_);
  for (const int face : faces_with_surface_files(job_.flow))
    if (folder_ != nullptr) files_.stage_text(surface_name_of_face(face), scalars.face_text(face));
  const auto write = [&](std::size_t body, const SurfaceData& data) {
    if (folder_ == nullptr) return;
    const std::string name = surface_name(bodies[body]);
    files_.stage_text(name, polydata_text(data.surface, data.stresses, means.on_surface(summary, body, data),
                                          scalars.on_body(body, data), data.velocities));
    if (callbacks_.setup) callbacks_.setup("writing surfaces", double(body + 1) / double(bodies.size()));
    if (!data.surface.complete)
      late_warnings_.push_back(
          fmt::format("output.surfaces: {} holds only the middle of the image, whose whole surface "
                      "is too large. Set it to false to write none",
                      name));
  };
  const bool is_whole = measure_body_surfaces(simulation_, write, [&] { return seconds_since_stop() >= 0; });
  files_.commit();
  if (!is_whole)
    late_warnings_.emplace_back(
        "output.surfaces: the run was stopped before all surface files were written. --resume writes them");
  return is_whole;
}

bool RunOutput::finish_pictures() {
  constexpr double seconds_allowed_after_stop = 1.5;
  bool is_whole = true;
  draw([&](Pictures& pictures) {
    is_whole =
        pictures.finish(simulation_, [&] { return seconds_since_stop() > seconds_allowed_after_stop; });
  });
  if (!is_whole)
    late_warnings_.emplace_back(
        "output.images: the run was stopped before its frames were animated. --resume does that");
  return is_whole;
}

std::vector<std::string> RunOutput::write_slow_outputs(Summary summary, const WallMeans& means,
                                                       bool is_stopping) {
  if (is_stopping) since_stop_.emplace();
  const bool is_at_end = has_ended(summary.status);
  if (is_at_end) snapshots_.write_all(simulation_);
  const auto finish_snapshots = [&] {
    snapshots_.finish();
    ranks_.barrier();
    unsaved_.reset();
  };
  // A refined snapshot takes seconds, so the surfaces are made meanwhile if a checkpoint holds the flow.
  const bool overlaps = simulation_.level_count() > 1 && job_.checkpoint.enabled;
  if (!overlaps) finish_snapshots();
  const bool has_surfaces = !is_at_end || !job_.output.surfaces || write_surfaces(summary, means);
  if (overlaps) finish_snapshots();
  const bool is_whole = finish_pictures() && has_surfaces;

  std::size_t warnings_written = 0;
  const auto add_late_warnings = [&] {
    if (warnings_written == late_warnings_.size()) return;
    for (; warnings_written < late_warnings_.size(); ++warnings_written)
      summary.warnings.push_back(late_warnings_[warnings_written]);
    files_.write_text(summary_name, summary_json(summary));
  };
  if (folder_ != nullptr) {
    add_late_warnings();
    try {
      if (job_.output.report) write_report(files_);
    } catch (const std::exception& fault) {
      late_warnings_.push_back(fmt::format("output.report: no report was written: {}", fault.what()));
    }
    add_late_warnings();
    const std::string earlier_steps = folder_->note(earlier_steps_note);
    if (is_at_end && is_whole && !earlier_steps.empty() && summary.steps >= std::stoll(earlier_steps)) {
      folder_->remove_all([](const std::string& name) { return name.starts_with(earlier_results_folder); });
      folder_->set_note(earlier_steps_note, "");
    }
    folder_->set_incomplete(!is_whole);
    folder_->close();
  }
  ranks_.barrier();
  return late_warnings_;
}

}  // namespace ostro
