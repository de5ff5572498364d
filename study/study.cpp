#include "study/study.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <set>

#include "io/case/text_file.hpp"
#include "report/page/report.hpp"
#include "run/restart/checkpoint.hpp"
#include "run/restart/warm_start.hpp"
#include "run/results/expectations.hpp"
#include "solver/simulation.hpp"
#include "study/study_folder.hpp"
#include "study/workers.hpp"

namespace ostro {
namespace {

/// Throws one Error for all the runs that failed their check. A fault that several share is told once.
void refuse_faulty_runs(const std::vector<PlannedRun>& runs, const std::vector<RunResult>& checks) {
  constexpr std::size_t most_told = 5;
  std::set<std::string> told;
  std::string message;
  std::size_t faulty = 0;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (checks[run].status != "failed") continue;
    ++faulty;
    if (told.size() < most_told && told.insert(checks[run].message).second)
      message += fmt::format("{}:\n  {}\n", runs[run].label, replaced(checks[run].message, "\n", "\n  "));
  }
  if (faulty > 0)
    throw Error(exit_code_of(checks), fmt::format("{}{} of {} runs cannot start, so nothing was written",
                                                  message, faulty, runs.size()));
}

/// Some faults show only once the geometry is on the grid.
void set_up_each(const Batch& batch, std::vector<RunResult>& checks, const StudyCallbacks& callbacks) {
  std::atomic<std::size_t> done = 0;
  const auto set_up = [&](std::size_t task) {
    const std::size_t run = batch.order[task];
    try {
      Job job = batch.runs[run].load(batch.machine);
      job.flow.execution.steps_per_pass = 1;
      batch.sharing.apply_to(job);
      // A run that goes on from a checkpoint no longer needs the flow that it started from.
      if (batch.earlier == EarlierRun::resume && find_checkpoint(batch.root / batch.runs[run].folder).found)
        job.initial_from.reset();
      start_simulation(job, {});
    } catch (const std::exception&) {
      checks[run] = failed_run();
    }
    ++done;
  };
  work_in_threads(
      batch.order.size(), batch.sharing.jobs + batch.sharing.spare_jobs, batch.sharing.threads, set_up,
      [&] { callbacks.progress(double(done) / double(batch.order.size()), "setting each run up"); });
}

}  // namespace

CaseVariants read_case_variants(const StudyRequest& request) {
  constexpr int limit_mebibytes = 4;
  const auto bytes =
      std::make_shared<const std::string>(read_small_file(request.case_file, limit_mebibytes, {}));
  return [bytes, file = request.case_file, common = request.overrides](const std::vector<std::string>& own) {
    std::vector<std::string> overrides = common;
    overrides.insert(overrides.end(), own.begin(), own.end());
    return parse_job(*bytes, file, overrides);
  };
}

Study run_study(const StudyRequest& request, std::vector<PlannedRun> planned,
                const std::vector<StudyTable>& tables, const StudyCallbacks& callbacks) {
  Study study{.runs = std::move(planned)};
  const std::vector<PlannedRun>& runs = study.runs;
  study.results.resize(runs.size());
  std::vector<std::string> table_names(tables.size());
  std::ranges::transform(tables, table_names.begin(), &StudyTable::name);

  // Whatever can refuse the study comes before the first write.
  std::optional<StudyFolder> folder;
  bool wants_report = false;
  std::vector<RunResult> checks(runs.size());
  std::vector<RunSize> sizes(runs.size()), sizes_to_do;
  Batch batch{.runs = runs, .sizes = sizes, .machine = request.machine, .earlier = request.earlier};
  for (std::size_t run = 0; run < runs.size(); ++run) {
    callbacks.progress(double(run) / double(runs.size()), "checking each run");
    std::optional<Job> job;
    try {
      job = runs[run].load(request.machine);
      check_expectation_paths(*job);
      sizes[run] = size_of(*job);
    } catch (const Error&) {
      checks[run] = failed_run();
      continue;
    }
    if (!folder) {
      wants_report = job->output.report;
      study.name = job->flow.name;
      study.description = job->description;
      study.folder = batch.root = request.folder.empty() ? default_output_folder(*job) : request.folder;
      folder.emplace(study.folder, table_names, request.earlier);
    }
    if (folder->admit(runs[run].folder, *job)) {
      study.results[run] = read_run_result(study.folder / runs[run].folder);
    } else {
      batch.order.push_back(run);
      sizes_to_do.push_back(sizes[run]);
    }
  }
  refuse_faulty_runs(runs, checks);
  folder->refuse_dropped_runs();
  batch.sharing = choose_sharing(sizes_to_do, request.machine);
  set_up_each(batch, checks, callbacks);
  refuse_faulty_runs(runs, checks);

  if (batch.order.size() > 1) {
    const std::size_t largest =
        std::ranges::max(batch.order, {}, [&](std::size_t run) { return sizes[run].resources.grid_bytes; });
    const Job job = runs[largest].load(request.machine);
    study.trials = try_sharings(job, sizes_to_do, request.machine, callbacks.should_stop);
    const bool is_timed = !study.trials.empty() && study.trials.front().mlups > 0;
    batch.sharing =
        is_timed ? study.trials.front().sharing : guess_sharing(job, sizes_to_do, request.machine);
  }
  const Resources& resources = sizes.front().resources;
  study.sharing = batch.sharing;
  study.backend = resources.backend;
  study.device = resources.device;
  if (!resources.note.empty()) callbacks.note(resources.note);
  if (batch.order.size() < runs.size())
    callbacks.note(
        fmt::format("{} of {} runs are done already", runs.size() - batch.order.size(), runs.size()));
  if (!batch.order.empty())
    callbacks.note(
        fmt::format("{} to run on {}, {} at a time", batch.order.size(), study.device, study.sharing.jobs));

  callbacks.started();
  folder->claim();
  // The tables of a long sweep are long: at most a twentieth of the time goes into them.
  auto next_write = std::chrono::steady_clock::now();
  const auto write_tables = [&] {
    const auto start = std::chrono::steady_clock::now();
    for (const StudyTable& table : tables) folder->files().write_text(table.name, table.text(study));
    next_write = start + std::chrono::seconds(1) + 20 * (std::chrono::steady_clock::now() - start);
  };
  write_tables();
  folder->files().remove(report_name);
  study.time = run_batch(batch, study.results, callbacks, [&] {
    if (std::chrono::steady_clock::now() >= next_write) write_tables();
  });
  const bool is_cut_short = std::ranges::any_of(study.results, [](const RunResult& result) {
    return result.status == "pending" || result.status == "interrupted";
  });
  study.status = is_cut_short ? "interrupted" : "finished";
  write_tables();
  if (wants_report && folder->files().is_foreign(report_name)) {
    callbacks.warning("no report was written, since report.html is not Ostro's");
  } else if (wants_report) {
    write_report(folder->files());
  }
  folder->files().close();
  return study;
}

}  // namespace ostro
