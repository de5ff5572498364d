#include "run/runner.hpp"

#include "run/restart/stored_numerics.hpp"
#include "run/results/expectations.hpp"
#include "run/run_loop.hpp"

namespace ostro {
namespace {

Checkpoint checkpoint_at(const std::filesystem::path& path, Ranks& ranks) {
  const CheckpointSearch search = find_checkpoint(path, ranks);
  if (!search.found)
    throw Error(ExitCode::bad_input,
                search.faults.empty() ? "there is no checkpoint at " + path.string() : search.faults.front());
  return *search.found;
}

/// A runner that is set up cannot take other numerics, so a checkpoint with others is refused later.
void restate_physics(Checkpoint& checkpoint, Job job) { adopt_numerics(checkpoint, job); }

}  // namespace

Runner::Runner(Job job, const Progress& progress) {
  check_expectation_paths(job);
  loop_ = std::make_unique<RunLoop>(std::move(job), progress);
}

Runner::Runner(Runner&& other) noexcept = default;
Runner& Runner::operator=(Runner&& other) noexcept = default;
Runner::~Runner() = default;

void Runner::step(std::int64_t steps) { loop_->step(steps); }
Summary Runner::run(const RunCallbacks& callbacks) { return loop_->run(nullptr, callbacks); }

Summary Runner::run(const std::filesystem::path& folder, EarlierRun earlier, const RunCallbacks& callbacks) {
  RunDestination destination(job(), folder, earlier);
  if (destination.search.found) restate_physics(*destination.search.found, job());
  destination.admit(job());
  return loop_->run(&destination, callbacks);
}

Summary Runner::summary() { return loop_->summary(); }
std::vector<BodySummary> Runner::bodies() const { return loop_->bodies(); }
std::shared_ptr<const SavedRun> Runner::snapshot() { return loop_->snapshot(); }
void Runner::restore(const std::shared_ptr<const SavedRun>& saved) { loop_->restore(saved); }
void Runner::save_checkpoint(const std::filesystem::path& file) { loop_->save_checkpoint(file); }

void Runner::load_checkpoint(const std::filesystem::path& path) {
  Checkpoint checkpoint = checkpoint_at(path, *job().flow.execution.ranks);
  restate_physics(checkpoint, job());
  loop_->restore(checkpoint);
}

const Job& Runner::job() const { return loop_->job(); }
const std::vector<std::string>& Runner::warnings() const { return loop_->warnings(); }
Simulation& Runner::simulation() { return loop_->simulation(); }

Simulation& Runner::simulation_to_change() {
  loop_->forget_rewind();
  return loop_->simulation();
}

void Runner::note_changes(const Job& changed, std::vector<std::string> settings) {
  loop_->note_changes(changed, std::move(settings));
}

std::vector<std::string> checkpoint_settings(const std::filesystem::path& path) {
  return checkpoint_at(path, Ranks::alone()).ledger.settings;
}

std::optional<Job> job_for_checkpoint(Job job, const std::filesystem::path& path) {
  std::optional<Checkpoint> checkpoint = find_checkpoint(path).found;
  if (!checkpoint || !adopt_numerics(*checkpoint, job)) return std::nullopt;
  return job;
}

}  // namespace ostro
