// How the loop saves its state and takes it back: checkpoints, copies in memory, and rewind points.
#include <algorithm>

#include "io/support/file_patterns.hpp"
#include "run/restart/restated_coefficients.hpp"
#include "run/restart/resume.hpp"
#include "run/run_loop.hpp"

namespace ostro {
namespace {

constexpr double seconds_between_rewind_points = 10;

auto writer_into(std::vector<std::byte>& all) {
  return [&all](std::span<const std::byte> bytes) { all.insert(all.end(), bytes.begin(), bytes.end()); };
}

auto reader_of(const std::vector<std::byte>& all) {
  return [rest = std::span(all)](std::span<std::byte> bytes) mutable {
    if (bytes.size() > rest.size()) throw Error(ExitCode::bad_input, "the saved flow does not fit this grid");
    std::ranges::copy(rest.first(bytes.size()), bytes.begin());
    rest = rest.subspan(bytes.size());
  };
}

Rewind rewind_to(const std::shared_ptr<const SavedRun>& saved) {
  return {[saved](Simulation& simulation) { simulation.load_state(reader_of(saved->state)); }, 0,
          saved->ledger.step};
}

}  // namespace

void RunLoop::require_sound() {
  if (!divergence_ && !((measured_step_ >= 0 || look()) && check_totals())) find_divergence();
  if (divergence_) throw Error(ExitCode::diverged, divergence_->message);
}

void RunLoop::note_changes(const Job& changed, std::vector<std::string> settings) {
  if (changed.physics != job_.physics) {
    forget_rewind();
    settling_.note_change(simulation_.step());
  }
  const Execution execution = job_.flow.execution;
  job_.flow = changed.flow;
  job_.flow.execution = execution;
  job_.physics = changed.physics;
  job_.resolved_yaml = changed.resolved_yaml;
  ledger_.physics = physics_of(job_, scaling_);
  ledger_.settings = std::move(settings);
}

void RunLoop::fill_ledger() {
  ledger_.step = simulation_.step();
  ledger_.has_averages = schedule_.averages_fields && simulation_.averaged_samples() > 0;
  ledger_.sample_period = schedule_.samples.period();
  note_parts(job_.flow, ledger_);
  if (!ledger_.start.is_known) ledger_.start = start_of(job_);
  settling_.save(ledger_);
  statistics_.save(ledger_);
  dissipation_.save(ledger_);
}

// The simulation holds the ledger's flow, and its averages if it has any and the job wants them.
void RunLoop::adopt(const RunLedger& ledger) {
  ledger_ = ledger;
  statistics_.load(ledger);
  settling_.load(ledger);
  dissipation_.load(ledger);
  const std::int64_t start = steps_for(job_.run.statistics_from.value_or(0), scaling_.units.time_step);
  if (schedule_.averages_fields && (!ledger.has_averages || ledger.averages_from < start))
    simulation_.clear_averages();
  measured_step_ = sound_step_ = ledger.step;
  record_step_ = -1;
  divergence_.reset();
  since_rewind_point_ = {};
}

std::shared_ptr<const SavedRun> RunLoop::snapshot() {
  require_sound();
  fill_ledger();
  const auto saved = std::make_shared<SavedRun>();
  saved->ledger = ledger_;
  simulation_.save_state(writer_into(saved->state));
  if (ledger_.has_averages) simulation_.save_averages(writer_into(saved->averages));
  return saved;
}

void RunLoop::restore(const std::shared_ptr<const SavedRun>& saved) {
  if (!saved) throw Error(ExitCode::bad_input, "there is no saved run to restore");
  refuse_other_flow(saved->ledger, ledger_.physics, job_.flow, "the saved run");
  RunLedger ledger = saved->ledger;
  restate_coefficients(ledger, job_.flow, statistics_.scales());
  rewind_ = rewind_to(saved);
  rewind_.restore(simulation_);
  if (saved->ledger.has_averages && schedule_.averages_fields)
    simulation_.load_averages(reader_of(saved->averages));
  adopt(ledger);
}

void RunLoop::save_checkpoint(const std::filesystem::path& file) {
  const bool is_in_the_way =
      ranks_.is_first() && name_is_taken(file) && size_and_time_of(file).size != 0 && !is_checkpoint(file);
  if (ranks_.any(is_in_the_way))
    throw Error(ExitCode::bad_input, "is not a checkpoint, and is left as it is; name another file",
                {file.string()});
  require_sound();
  fill_ledger();
  // Such a file belongs to no folder's tables and snapshots.
  ledger_.table_bytes.clear();
  ledger_.snapshots.clear();
  write_checkpoint(ledger_, simulation_,
                   [&](const FileContent& content) { write_atomically(file, content); });
}

void RunLoop::restore(const Checkpoint& checkpoint) {
  refuse_other_flow(checkpoint.ledger, ledger_.physics, job_.flow, checkpoint.file.string());
  RunLedger ledger = checkpoint.ledger;
  restate_coefficients(ledger, job_.flow, statistics_.scales());
  checkpoint.restore(simulation_, schedule_.averages_fields);
  adopt(ledger);
  // The file may have been replaced or removed by the time that it is needed.
  const auto reread = [file = checkpoint.file, step = ledger_.step, this](Simulation& simulation) {
    const std::optional<Checkpoint> found = find_checkpoint(file, ranks_).found;
    if (found && found->ledger.step == step &&
        (found->ledger.physics == ledger_.physics || found->format < state_format))
      found->restore(simulation);
  };
  rewind_ = {reread, 0, ledger_.step};
}

void RunLoop::write_checkpoint_now() {
  if (!output_ || !job_.checkpoint.enabled || checkpoint_step_ == simulation_.step()) return;
  const Stopwatch writing;
  fill_ledger();
  output_->write_checkpoint(ledger_);
  const auto reread = [root = output_->root(), this](Simulation& simulation) {
    const std::optional<Checkpoint> found = find_checkpoint(root, ranks_).found;
    if (found && found->ledger.physics == ledger_.physics) found->restore(simulation);
  };
  rewind_ = {reread, writing.seconds(), ledger_.step};
  checkpoint_step_ = ledger_.step;
  checkpoint_is_late_ = false;
  since_checkpoint_ = since_rewind_point_ = {};
}

// Only a small grid, which is tested so seldom that a ruin fills it, is worth a copy in memory. Among ranks
// the first would have to hold it all.
void RunLoop::keep_rewind_point() {
  if (schedule_.divergence.period() <= 480 || ranks_.count() > 1 ||
      since_rewind_point_.seconds() < seconds_between_rewind_points)
    return;
  rewind_ = {};
  const auto saved = std::make_shared<SavedRun>();
  saved->ledger.step = simulation_.step();
  simulation_.save_state(writer_into(saved->state));
  rewind_ = rewind_to(saved);
  since_rewind_point_ = {};
}

}  // namespace ostro
