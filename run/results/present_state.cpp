#include "run/results/present_state.hpp"

#include <sys/resource.h>

namespace ostro {
namespace {

std::int64_t peak_resident_bytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{usage.ru_maxrss} * 1024;
}

}  // namespace

void set_last_values(BodySummary& body, const ForceScale& scale, const BodyLoad& load,
                     const BodyState& state) {
  body.load = load;
  body.cd = scale.cd(load.force);
  body.cl = scale.cl(load.force);
  body.cm = scale.cm(load.torque);
  if (body.motion) body.motion->state = state;
}

std::vector<BodySummary> body_summaries(const RunPlan& plan, const Simulation& simulation,
                                        const FlowRecord& record) {
  const Case& flow = plan.job.flow;
  const std::vector<BodyLoad> loads = simulation.loads();
  const std::vector<BodyState> states = simulation.body_states();
  // The grains of a porous sample stand in no free stream, so their cd and cl mean nothing.
  const bool is_sample =
      record.permeability && record.permeability->sample.fills_section && !flow.reference.area;
  std::vector<BodySummary> bodies;
  bodies.reserve(loads.size());
  for (std::size_t number = 0; number < loads.size(); ++number) {
    const Body& body = flow.bodies[number];
    bodies.push_back({.name = body.name,
                      .volume = simulation.body_measures()[number].volume,
                      .has_coefficients = has_coefficients(body, flow) && !is_sample});
    if (body.moves()) bodies.back().motion.emplace();
    set_last_values(bodies.back(), plan.force_scales[number], loads[number], states[number]);
  }
  return bodies;
}

std::vector<LevelSummary> level_summaries(const Simulation& simulation) {
  std::vector<LevelSummary> levels(simulation.plan(simulation.level_count() - 1).halvings + 1);
  for (int level = 0; level < simulation.level_count(); ++level) {
    const LevelPlan& plan = simulation.plan(level);
    const std::int64_t active = plan.is_alone() ? volume(plan.domain.cells) : plan.active.count();
    LevelSummary& entry = levels[plan.halvings];
    entry.spacing = plan.domain.spacing;
    entry.time_step = simulation.scaling_of(level).units.time_step;
    entry.cells += simulation.active_cells(level);
    entry.solid_cells += active - simulation.active_cells(level);
  }
  return levels;
}

Summary present_state(const RunPlan& plan, Simulation& simulation, const FlowRecord& record,
                      RunStatus status) {
  const Case& flow = simulation.flow();
  Summary summary{.name = flow.name,
                  .description = plan.job.description,
                  .status = status,
                  .steps = simulation.step(),
                  .time = simulation.time(),
                  .domain = flow.domain,
                  .numerics = flow.numerics,
                  .scaling = plan.scaling,
                  .state_hash = simulation.state_hash(),
                  .bodies = body_summaries(plan, simulation, record)};
  summary.levels = level_summaries(simulation);
  summary.numerics.wall_model = has_wall_model(flow);
  if (status == RunStatus::diverged) {
    summary.totals = simulation.totals();
    summary.ports = measure_ports(simulation);
  }
  summary.execution = simulation.execution();
  summary.ranks = flow.execution.ranks->each(RankUsage{peak_resident_bytes(), summary.execution.exchange});
  const auto samples = simulation.probes();
  std::vector<ProbeScalars> scalars = simulation.scalar_probes();
  scalars.resize(samples.size());
  for (std::size_t probe = 0; probe < samples.size(); ++probe)
    summary.probes.push_back(
        {flow.probes[probe].name, flow.probes[probe].points, samples[probe], scalars[probe]});
  return summary;
}

}  // namespace ostro
