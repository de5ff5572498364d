// ostro check: what would run, and what looks wrong.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "config_grid.h"
#include "report/picture/geometry_picture.hpp"
#include "run/check_report.hpp"
#include "run/results/expectations.hpp"
#include "run/run.hpp"
#include "run/run_resources.hpp"
#include "run/startup_table.hpp"
#include "setup/advice/advice.hpp"
#include "setup/capabilities.hpp"
#include "solver/simulation.hpp"
#include "tools/commands.hpp"
#include "tools/standard_streams.hpp"
#include "tools/terminal.hpp"

namespace ostro {
namespace {

/// A larger grid is not allocated for a check. A part of it stands in for its speed.
constexpr std::int64_t largest_trial_bytes = std::int64_t{2} << 30;

/// Doubles the number of steps until they take a tenth of a second, or the run would be over.
double steps_a_second(Simulation& simulation, std::int64_t last_step) {
  for (std::int64_t steps = simulation.preferred_steps();; steps *= 2) {
    steps = std::min(steps, last_step - simulation.step());
    const auto start = std::chrono::steady_clock::now();
    simulation.advance(steps);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (taken.count() > 0.1 || simulation.step() == last_step) return double(steps) / taken.count();
  }
}

/// Returns the case without bodies, and with its longest sides halved until it is cheap to set up.
Case stand_in_for(Case flow, const Scaling& scaling) {
  flow.bodies.clear();
  flow.openings.clear();
  flow.probes.clear();
  flow.survey.reset();
  flow.execution.blocks = {};
  flow.numerics.lattice_velocity = flow.numerics.tau = std::nullopt;
  flow.numerics.time_step = scaling.units.time_step;
  flow.initial_velocity = flow.acceleration = {};
  flow.initial_pressure.reset();
  flow.perturbation.reset();
  flow.bulk_velocity.reset();
  flow.potential_start = flow.developed_start = flow.consistent_pressure = false;
  for (Face& face : flow.faces) face = {.type = face.kind().is_periodic() ? face.type : BoundaryType::wall};
  Int3& cells = flow.domain.cells;
  while (volume(cells) * bytes_per_update(flow.numerics) > largest_trial_bytes / 2) {
    int& longest = cells[cells.x > std::max(cells.y, cells.z) ? 0 : cells.y > cells.z ? 1 : 2];
    longest /= 2;
  }
  return flow;
}

class Checker {
 public:
  Checker(const Job& job, const CheckOptions& options, Terminal& terminal)
      : job_(job),
        flow_(job.flow),
        terminal_(terminal),
        folder_(options.out.empty() ? default_output_folder(job) : std::filesystem::path(options.out)) {}

  CheckReport check() {
    check_expectation_paths(job_);
    add_warnings(job_.warnings);
    report_.scaling = derive_scaling(flow_);
    report_.resources = require_run_resources(job_);
    // A build for one case has no kernels for a smaller stand-in.
    if (report_.resources.grid_bytes <= largest_trial_bytes || *config::case_name != '\0') {
      try_out();
    } else {
      estimate();
    }
    report_.seconds =
        double(planned_steps(job_, report_.scaling)) * double(report_.fluid_cells) / (1e6 * report_.mlups);
    report_.disk_free = free_disk_bytes(folder_);
    add_warnings(disk_warnings(job_, report_.scaling, report_.disk_free));
    return std::move(report_);
  }

 private:
  void add_warnings(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) {
      if (std::ranges::find(report_.warnings, warning) == report_.warnings.end())
        report_.warnings.push_back(warning);
    }
  }

  /// Sets the case up as a run would, so that every refusal of a run shows here.
  void try_out() {
    Simulation simulation(flow_, terminal_.progress());
    add_warnings(simulation.warnings());
    inspect(simulation.geometry());
    const std::int64_t steps = std::max<std::int64_t>(planned_steps(job_, report_.scaling), 1);
    report_.mlups = steps_a_second(simulation, steps) * double(report_.fluid_cells) / 1e6;
    report_.is_own_rate = true;
    draw(simulation.geometry());
  }

  void estimate() {
    const Voxelization geometry = voxelize(flow_.domain, flow_.bodies,
                                           lattice_velocities(flow_.numerics.lattice), terminal_.progress());
    inspect(geometry);
    Simulation stand_in(stand_in_for(flow_, report_.scaling));
    report_.mlups = steps_a_second(stand_in, INT64_MAX) * double(volume(stand_in.flow().domain.cells)) / 1e6;
    draw(geometry);
  }

  void inspect(const Voxelization& geometry) {
    report_.fluid_cells = volume(flow_.domain.cells) - geometry.solid.count();
    for (const BodyMeasures& body : geometry.bodies) report_.body_volumes.push_back(body.volume);
    add_warnings(geometry.warnings);
    add_warnings(advise(flow_, report_.scaling, geometry));
  }

  void draw(const Voxelization& geometry) {
    try {
      const std::filesystem::path file = geometry_picture_file(folder_);
      report_.legend = write_geometry_picture(file, flow_, geometry);
      report_.picture = file.string();
    } catch (const Error& error) {
      add_warnings({fmt::format("there is no picture of the geometry: {}", error.what())});
    }
  }

  const Job& job_;
  const Case& flow_;
  Terminal& terminal_;
  std::filesystem::path folder_;
  CheckReport report_;
};

}  // namespace

int check_command(const CheckOptions& options) {
  try {
    Terminal terminal;
    const Job job = load_job(options.case_file, options.overrides);
    const CheckReport report = Checker(job, options, terminal).check();
    terminal.clear();
    for (const std::string& warning : report.warnings) terminal.warn(warning);
    print_result(options.json ? check_json(job, report) : check_text(job, report));
    return int(ExitCode::done);
  } catch (const Error& error) {
    if (options.json) std::fputs(refusal_json(error).c_str(), stdout);
    throw;
  }
}

}  // namespace ostro
