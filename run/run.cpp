#include "run/run.hpp"

#include <atomic>
#include <cmath>

#include "io/case/picked_job.hpp"
#include "run/restart/resume.hpp"
#include "run/restart/stored_numerics.hpp"
#include "run/results/expectations.hpp"
#include "run/run_loop.hpp"
#include "run/run_resources.hpp"
#include "run/startup_table.hpp"

namespace ostro {
namespace {

std::atomic<int> unsaved_runs = 0;

/// Gives the job the numerics of the checkpoint that it goes on from.
Summary run_once(Job& job, const std::filesystem::path& folder, EarlierRun earlier,
                 const RunCallbacks& callbacks) {
  // Whatever can refuse the job comes before the set-up, and that before the first write.
  RunDestination destination(job, folder, earlier);
  if (destination.search.found) adopt_numerics(*destination.search.found, job);
  destination.admit(job);

  const Scaling scaling = derive_scaling(job.flow);
  const std::int64_t disk_free = free_disk_bytes(folder);
  const std::string table = format_table(startup_table(job, scaling, require_run_resources(job), disk_free));
  callbacks.note(table.substr(0, table.size() - 1));
  std::vector<std::string> warnings = job.warnings;
  for (const std::string& warning : disk_warnings(job, scaling, disk_free)) warnings.push_back(warning);
  for (const std::string& warning : warnings) callbacks.warning(warning);

  MonitoredFlow flow(job, callbacks.setup, destination.search.found.has_value());
  return run_to_end(flow, &destination, callbacks, warnings);
}

}  // namespace

UnsavedWork::UnsavedWork() { ++unsaved_runs; }
UnsavedWork::~UnsavedWork() { --unsaved_runs; }
bool UnsavedWork::exists() { return unsaved_runs > 0; }

std::filesystem::path default_output_folder(const Job& job) {
  return std::filesystem::path("out") / file_name_for(job.flow.name);
}

Summary run_job(const Job& job, const std::filesystem::path& folder, EarlierRun earlier,
                const RunCallbacks& callbacks) {
  Job own = job;  // Other threads may be running the same job, and an expression serves one thread.
  check_expectation_paths(own);
  Summary summary = run_once(own, folder, earlier, callbacks);

  RunCallbacks again = callbacks;
  again.started = [] {};
  // A scalar that grows without bound in a calm flow has no place of onset, and no other scheme would help
  // it.
  while (summary.divergence && !std::isnan(summary.divergence->position.x)) {
    std::optional<Job> safer = safer_job(own, summary.time);
    if (!safer) break;
    try {
      require_run_resources(*safer);
    } catch (const Error& error) {
      summary.divergence->message +=
          std::string("\nOstro would start again with safer numerics, but ") + error.what();
      break;
    }
    own = std::move(*safer);
    summary = run_once(own, folder, EarlierRun::retry, again);
  }
  return summary;
}

}  // namespace ostro
