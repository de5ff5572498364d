// ostro check: what would run, and what looks wrong.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdio>
#include <deque>

#include "config_grid.h"
#include "geometry/box_tree.hpp"
#include "geometry/moving/shape_moments.hpp"
#include "geometry/placement.hpp"
#include "report/picture/geometry_picture.hpp"
#include "run/check_report.hpp"
#include "run/results/expectations.hpp"
#include "run/run.hpp"
#include "run/run_resources.hpp"
#include "run/startup_table.hpp"
#include "setup/advice/advice.hpp"
#include "setup/capabilities.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/sample_points.hpp"
#include "setup/levels/level_plan.hpp"
#include "setup/levels/spacings.hpp"
#include "solver/simulation.hpp"
#include "tools/commands.hpp"
#include "tools/standard_streams.hpp"
#include "tools/terminal.hpp"

namespace ostro {
namespace {

/// A larger grid is not allocated for a check. A part of it stands in for its speed.
constexpr std::int64_t largest_trial_bytes = std::int64_t{2} << 30;

/// Nor is a refined case whose single step would keep a CPU for long.
constexpr double most_trial_updates_on_cpu = 2e7;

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
  // The finest level does most of the work.
  const LevelPlan finest = plan_levels(flow)->back();
  flow.domain.cells = finest.domain.cells;
  flow.bodies.clear();
  flow.openings.clear();
  flow.probes.clear();
  flow.survey.reset();
  flow.refine.clear();
  flow.levels.reset();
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

std::int64_t active_fluid_cells(const LevelPlan& plan, const CellMask& solid) {
  if (plan.is_alone()) return volume(plan.domain.cells) - solid.count();
  std::int64_t count = 0;
  for (std::size_t word = 0; word < solid.words().size(); ++word)
    count += std::popcount(plan.active.words()[word] & ~solid.words()[word]);
  return count;
}

/// Whether a level's box holds all of the body that lies in the domain.
bool holds_body(const Domain& level, const Domain& whole, const Body& body) {
  const Box own = bounds_of(body.shape, whole), domain = bounds_of(Voxels{}, whole);
  const Box box = grown(bounds_of(Voxels{}, level), level.spacing / 2);
  for (int axis = 0; axis < whole.dimensions; ++axis) {
    if (std::max(own.min[axis], domain.min[axis]) < box.min[axis] ||
        std::min(own.max[axis], domain.max[axis]) > box.max[axis])
      return false;
  }
  return true;
}

/// No grid holds a moving body, so its volume is that of its shape.
double volume_of_moving_body(const Body& body, const Domain& domain) {
  const double enclosed = shape_moments(body, domain).volume;
  return body.fluid_inside ? std::max(0.0, volume_of_domain(domain) - enclosed) : enclosed;
}

class Checker {
 public:
  Checker(const Job& job, const CheckOptions& options, Terminal& terminal)
      : job_(job),
        flow_(job.flow),
        options_(options),
        terminal_(terminal),
        folder_(options.out.empty() ? default_output_folder(job) : std::filesystem::path(options.out)) {}

  CheckReport check() {
    check_expectation_paths(job_);
    add_warnings(job_.warnings);
    report_.scaling = derive_scaling(flow_);
    report_.resources = require_run_resources(job_);
    // A build for one case has no kernels for a smaller stand-in.
    const Resources& resources = report_.resources;
    const bool is_slow = resources.levels.size() > 1 && resources.backend == "cpu" &&
                         resources.updates_per_step > most_trial_updates_on_cpu;
    if ((resources.grid_bytes <= largest_trial_bytes && !is_slow) || *config::case_name != '\0') {
      try_out();
    } else {
      estimate();
    }
    report_.updates = double(planned_steps(job_, report_.scaling)) * updates_per_step_;
    report_.seconds = report_.updates / (1e6 * report_.mlups);
    for (const double factor : {1.5, 2.0}) price_coarser_tunnel(factor);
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
    std::vector<const Voxelization*> geometries;
    geometries.reserve(simulation.level_count());
    for (int level = 0; level < simulation.level_count(); ++level)
      geometries.push_back(&simulation.geometry(level));
    inspect(geometries);
    for (const BodyMeasures& body : simulation.body_measures()) report_.body_volumes.push_back(body.volume);
    const std::int64_t steps = std::max<std::int64_t>(planned_steps(job_, report_.scaling), 1);
    report_.mlups = steps_a_second(simulation, steps) * updates_per_step_ / 1e6;
    report_.is_own_rate = true;
    draw(geometries);
  }

  void estimate() {
    const LevelPlans plans = plan_levels(flow_);
    std::deque<Voxelization> levels;
    std::vector<const Voxelization*> geometries;
    for (const LevelPlan& plan : *plans) {
      geometries.push_back(&levels.emplace_back(
          voxelize(plan.domain, plan.is_alone() ? flow_.bodies : case_of_level(flow_, plan).bodies,
                   lattice_velocities(flow_.numerics.lattice), terminal_.progress())));
      add_warnings(levels.back().warnings);
    }
    inspect(geometries);
    // Each body's volume comes from the finest level whose box holds it.
    for (std::size_t body = 0; body < flow_.bodies.size(); ++body) {
      std::size_t level = plans->size() - 1;
      while (level > 0 && !holds_body((*plans)[level].domain, flow_.domain, flow_.bodies[body])) --level;
      const Body& own = flow_.bodies[body];
      report_.body_volumes.push_back(own.moves() ? volume_of_moving_body(own, flow_.domain)
                                                 : levels[level].bodies[body].volume);
    }
    Simulation stand_in(stand_in_for(flow_, report_.scaling));
    report_.mlups = steps_a_second(stand_in, INT64_MAX) * double(volume(stand_in.flow().domain.cells)) / 1e6;
    draw(geometries);
  }

  void inspect(std::span<const Voxelization* const> geometries) {
    const LevelPlans plans = plan_levels(flow_);
    double fluid_volume = 0;
    for (std::size_t level = 0; level < plans->size(); ++level) {
      const LevelPlan& plan = (*plans)[level];
      const std::int64_t cells = active_fluid_cells(plan, geometries[level]->solid);
      report_.fluid_cells += cells;
      updates_per_step_ += double(cells) * plan.substeps();
      fluid_volume += double(cells) * plan.cell_share();
    }
    report_.porosity = fluid_volume / double(volume(flow_.domain.cells));
    add_warnings(review_case(flow_, report_.scaling, geometries).warnings);
  }

  void price_coarser_tunnel(double factor) {
    if (!flow_.is_tunnel) return;
    const double finest = finest_spacing(flow_), spacing = round_to_digits(factor * finest, 2);
    std::vector<std::string> overrides = options_.overrides;
    overrides.push_back(fmt::format("tunnel.spacing={}", spacing));
    try {
      const Job job = load_job(options_.case_file, overrides);
      // The case's own keys may leave that spacing nothing to change.
      if (finest_spacing(job.flow) < 1.01 * finest) return;
      const Resources resources = survey_run_resources(job);
      const double updates =
          double(planned_steps(job, derive_scaling(job.flow))) * resources.updates_per_step;
      report_.coarser.push_back(
          {spacing, updates, updates / (1e6 * report_.mlups), device_memory(resources).needed});
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a grid that cannot be had is not offered.
    }
  }

  void draw(std::span<const Voxelization* const> geometries) {
    try {
      const std::filesystem::path file = geometry_picture_file(folder_);
      const Scaling scaling = derive_scaling(flow_);
      const double duration = double(planned_steps(job_, scaling)) * scaling.units.time_step;
      report_.legend = write_geometry_picture(file, flow_, geometries, duration);
      report_.picture = file.string();
    } catch (const Error& error) {
      add_warnings({fmt::format("there is no picture of the geometry: {}", error.what())});
    }
  }

  const Job& job_;
  const Case& flow_;
  const CheckOptions& options_;
  Terminal& terminal_;
  std::filesystem::path folder_;
  CheckReport report_;
  double updates_per_step_ = 0;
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
