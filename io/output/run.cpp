#include "io/output/run.hpp"

#include <fmt/core.h>

#include "io/output/expectations.hpp"
#include "io/output/resume.hpp"
#include "io/output/run_loop.hpp"
#include "io/output/startup_table.hpp"
#include "io/output/warm_start.hpp"
#include "io/surface/surface_file.hpp"
#include "solver/advice.hpp"

namespace ostro {
namespace {

std::string surface_name(const Body& body) { return "bodies/" + file_name_for(body.name) + ".vtp"; }

/// Every file that the job may write.
std::vector<std::string> output_names(const Job& job, const Scaling& scaling) {
  std::vector<std::string> names{resolved_case_name, summary_name, latest_checkpoint_name,
                                 previous_checkpoint_name, Snapshots::diverged_name};
  for (const std::string& table : table_names(job.flow))
    names.insert(names.end(), {table, RunTables::set_aside_name(table, "*")});
  for (const SnapshotSeries& series : snapshot_series(job, scaling))
    names.insert(names.end(), {series.index_name(), series.file_name("*")});
  if (job.output.surfaces)
    for (const Body& body : job.flow.bodies) names.push_back(surface_name(body));
  return names;
}

/// The job's flow at step 0.
Simulation start_simulation(const Job& job, const Progress& progress) {
  if (!job.initial_from) return Simulation(job.flow, progress);
  const PlacedField earlier = read_earlier_flow(*job.initial_from, job.flow);
  Simulation simulation(job.flow, progress);
  const double level = simulation.scaling().units.pressure_level;
  simulation.start_from([&](Vec3 position) { return interpolate(earlier, position, level); });
  return simulation;
}

Rewind rewind_to_start(const Job& job, const std::filesystem::path& folder, double setup_seconds) {
  std::error_code unknown;
  if (job.initial_from && std::filesystem::equivalent(*job.initial_from, folder, unknown)) return {};
  const auto restore = [&job](Simulation& simulation) {
    { const Simulation freed = std::move(simulation); }  // There may be no room for two.
    simulation = start_simulation(job, {});
  };
  return {restore, setup_seconds, 0};
}

/// Returns warnings.
std::vector<std::string> write_surfaces(const Job& job, const std::filesystem::path& folder,
                                        Simulation& simulation) {
  std::vector<std::string> warnings;
  for (std::size_t body = 0; body < job.flow.bodies.size(); ++body) {
    const std::string name = surface_name(job.flow.bodies[body]);
    write_atomically(folder / name, [&](const std::filesystem::path& partial) {
      if (!write_body_surface(simulation, body, partial))
        warnings.push_back(
            fmt::format("output.surfaces: {} holds only the middle of the image, whose whole surface "
                        "is too large. Set it to false to write none",
                        name));
    });
  }
  return warnings;
}

}  // namespace

std::filesystem::path default_output_folder(const Job& job) {
  return std::filesystem::path("out") / file_name_for(job.flow.name);
}

Summary run_job(const Job& job, const std::filesystem::path& folder, EarlierRun earlier,
                const RunCallbacks& callbacks) {
  const Stopwatch setup;
  std::vector<std::string> warnings;
  const auto warn = [&](const std::vector<std::string>& more) {
    for (const std::string& warning : more) {
      if (std::find(warnings.begin(), warnings.end(), warning) != warnings.end()) continue;
      warnings.push_back(warning);
      callbacks.warning(warning);
    }
  };

  // Whatever can refuse the job comes before the first write.
  check_expectation_paths(job);
  const Scaling scaling = derive_scaling(job.flow);
  const std::vector<std::string> names = output_names(job, scaling);
  OutputFolder output(folder);
  if (earlier == EarlierRun::refuse && output.holds_results())
    throw Error(ExitCode::bad_input,
                fmt::format("{} holds an earlier run. Go on with --resume, replace it with "
                            "--overwrite, or choose another --out",
                            folder.string()));
  const CheckpointSearch search =
      earlier == EarlierRun::resume ? plan_resume(job, scaling, folder) : CheckpointSearch();
  const std::optional<Checkpoint>& checkpoint = search.found;
  // A sound checkpoint vouches for a folder that was copied without its hidden list.
  if (!checkpoint || output.holds_results()) output.refuse_foreign_files(names);

  const std::int64_t disk_free = free_disk_bytes(folder);
  const std::string table = format_table(startup_table(job, scaling, survey_resources(job.flow), disk_free));
  callbacks.note(table.substr(0, table.size() - 1));
  warn(job.warnings);
  warn(disk_warnings(job, scaling, disk_free));

  Simulation simulation =
      checkpoint ? Simulation(job.flow, callbacks.setup) : start_simulation(job, callbacks.setup);
  warn(simulation.geometry().warnings);
  warn(simulation.warnings());
  warn(advise(job.flow, scaling, simulation.geometry()));
  if (checkpoint) {
    checkpoint->restore(simulation);
    for (const std::string& fault : search.faults) warn({fault + ". Going back to the previous checkpoint"});
    callbacks.note(fmt::format("Resuming at step {} (t = {:.6g} s)", simulation.step(), simulation.time()));
  } else if (earlier == EarlierRun::resume) {
    callbacks.note(fmt::format("{} holds no checkpoint yet: starting from step 0", folder.string()));
  }

  callbacks.started();
  output.claim();
  if (!checkpoint) output.clear();
  output.declare(names);
  // A damaged checkpoint must not become the previous one.
  if (!search.faults.empty()) remove_file(folder / latest_checkpoint_name);
  write_text_file(folder / resolved_case_name, job.resolved_yaml);
  RunLoop loop(job, output, simulation, callbacks);
  if (checkpoint) {
    loop.resume(*checkpoint);
  } else {
    loop.begin(rewind_to_start(job, folder, setup.seconds()));
  }
  const double setup_seconds = setup.seconds();

  Summary summary = loop.run();
  summary.setup_seconds = setup_seconds;
  warn(summary.warnings);
  if (summary.status == RunStatus::finished || summary.status == RunStatus::steady) {
    if (job.output.surfaces) warn(write_surfaces(job, folder, simulation));
    summary.expectations = judge_expectations(job.expectations, summary);
  }
  summary.warnings = warnings;
  write_text_file(folder / summary_name, summary_json(summary));
  return summary;
}

}  // namespace ostro
