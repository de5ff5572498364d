// The calls of the public Simulation that set the flow up, move it or store it.
#include "config_grid.h"
#include "io/case/picked_job.hpp"
#include "library/state.hpp"

namespace ostro::api {

struct SavedMoment {
  std::shared_ptr<const SavedRun> run;
  std::vector<std::string> settings;
};

const char* version() { return config::version; }

Simulation::Simulation(std::unique_ptr<State> state) : state_(std::move(state)) {}
Simulation::Simulation(const std::filesystem::path& file, const std::vector<std::string>& overrides)
    : Simulation(std::make_unique<State>(load_job(file, overrides))) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation Simulation::from_text(std::string_view text, const std::filesystem::path& file,
                                 const std::vector<std::string>& overrides) {
  return Simulation(std::make_unique<State>(parse_job(text, file, overrides)));
}

void Simulation::step(std::int64_t count, const ShouldStop& should_stop) {
  Runner& runner = state_->runner;
  if (!should_stop) return runner.step(count);
  do {
    const std::int64_t slice = state_->pace.next_slice(runner.simulation(), count);
    state_->pace.time(slice, [&] { runner.step(slice); });
    count -= slice;
  } while (count > 0 && !should_stop());
}

std::string Simulation::run(const Output& output, const ShouldStop& should_stop) {
  if (output.resume && output.overwrite)
    throw Error(ExitCode::bad_input, "resume and overwrite exclude each other");
  if (output.out.empty() && (output.resume || output.overwrite))
    throw Error(ExitCode::bad_input, "resume and overwrite need an output folder: give `out`");
  const EarlierRun earlier = output.resume      ? EarlierRun::resume
                             : output.overwrite ? EarlierRun::overwrite
                                                : EarlierRun::refuse;
  RunCallbacks callbacks;
  if (should_stop) callbacks.should_stop = should_stop;

  const auto run_on = [&](State& state, EarlierRun with) {
    state.changes.tell_runner();
    return output.out.empty() ? state.runner.run(callbacks) : state.runner.run(output.out, with, callbacks);
  };
  // Only a run that the case alone describes can start again.
  const bool is_fresh = state_->runner.simulation().step() == 0 && state_->changes.settings().empty();
  Summary summary;
  if (std::optional<Job> stored =
          output.resume ? job_for_checkpoint(state_->changes.loaded(), output.out) : std::nullopt) {
    auto resumed = std::make_unique<State>(std::move(*stored));
    resumed->changes.load_with(state_->changes.settings(), [] {});
    summary = run_on(*resumed, earlier);
    state_ = std::move(resumed);
  } else {
    summary = run_on(*state_, earlier);
  }
  while (summary.divergence && is_fresh) {
    std::optional<Job> safer = safer_job(state_->changes.loaded(), summary.time);
    if (!safer) break;
    state_ = std::make_unique<State>(std::move(*safer));
    summary = run_on(*state_, EarlierRun::retry);
  }
  if (summary.divergence) throw Error(ExitCode::diverged, summary.divergence->message);
  return summary_json(summary);
}

void Simulation::set(std::string_view path, std::string_view yaml) { state_->changes.set(path, yaml); }
void Simulation::set(std::string_view path, std::span<const double> numbers) {
  state_->changes.set(path, numbers);
}

Snapshot Simulation::snapshot() {
  state_->changes.tell_runner();
  return std::make_shared<SavedMoment>(SavedMoment{state_->runner.snapshot(), state_->changes.settings()});
}

void Simulation::restore(const Snapshot& snapshot) {
  if (!snapshot) throw Error(ExitCode::bad_input, "cannot restore an empty snapshot");
  state_->changes.load_with(snapshot->settings, [&] { state_->runner.restore(snapshot->run); });
}

void Simulation::save_checkpoint(const std::filesystem::path& file) {
  state_->changes.tell_runner();
  state_->runner.save_checkpoint(file);
}

void Simulation::load_checkpoint(const std::filesystem::path& path) {
  std::optional<Job> stored = job_for_checkpoint(state_->changes.loaded(), path);
  std::unique_ptr<State> other = stored ? std::make_unique<State>(std::move(*stored)) : nullptr;
  State& state = other ? *other : *state_;
  state.changes.load_with(checkpoint_settings(path), [&] { state.runner.load_checkpoint(path); });
  if (other) state_ = std::move(other);
}

}  // namespace ostro::api
