#include "run/runner.hpp"

#include "run/restart/stored_numerics.hpp"
#include "run/results/expectations.hpp"
#include "run/results/present_state.hpp"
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
  flow_ = std::make_unique<MonitoredFlow>(std::move(job), progress);
}

Runner::Runner(Runner&& other) noexcept = default;
Runner& Runner::operator=(Runner&& other) noexcept = default;
Runner::~Runner() = default;

void Runner::step(std::int64_t steps) { flow_->step(steps); }
Summary Runner::run(const RunCallbacks& callbacks) { return run_to_end(*flow_, nullptr, callbacks); }

Summary Runner::run(const std::filesystem::path& folder, EarlierRun earlier, const RunCallbacks& callbacks) {
  RunDestination destination(job(), folder, earlier);
  if (destination.search.found) restate_physics(*destination.search.found, job());
  destination.admit(job());
  return run_to_end(*flow_, &destination, callbacks);
}

Summary Runner::summary() { return flow_->summary(); }
std::vector<BodySummary> Runner::bodies() const {
  return body_summaries(flow_->plan(), flow_->simulation(), flow_->monitors().record());
}
std::shared_ptr<const SavedRun> Runner::snapshot() { return flow_->snapshot(); }
void Runner::restore(const std::shared_ptr<const SavedRun>& saved) { flow_->restore(saved); }
void Runner::save_checkpoint(const std::filesystem::path& file) { flow_->save_checkpoint(file); }

void Runner::load_checkpoint(const std::filesystem::path& path) {
  Checkpoint checkpoint = checkpoint_at(path, *job().flow.execution.ranks);
  restate_physics(checkpoint, job());
  flow_->restore(checkpoint);
}

const Job& Runner::job() const { return flow_->job(); }
const std::vector<std::string>& Runner::warnings() const { return flow_->warnings(); }
Simulation& Runner::simulation() { return flow_->simulation(); }

Simulation& Runner::simulation_to_change() {
  flow_->replay().forget();
  return flow_->simulation();
}

void Runner::note_changes(const Job& changed, std::vector<std::string> settings) {
  flow_->note_changes(changed, std::move(settings));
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
