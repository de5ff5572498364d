#include "run/run_plan.hpp"

#include <algorithm>

#include "run/startup_table.hpp"

namespace ostro {

RunPlan::RunPlan(const Job& planned, const Simulation& simulation)
    : job(planned),
      scaling(simulation.scaling()),
      last_step(planned_steps(job, scaling)),
      review(review_case(job.flow, scaling, simulation.geometry())),
      force_scales(ostro::force_scales(simulation)),
      nudge_step(simulation.nudge_step()) {}

RunPlan::RunPlan(const Job& planned)
    : job(planned),
      scaling(derive_scaling(job.flow)),
      last_step(planned_steps(job, scaling)),
      force_scales(job.flow.bodies.size()) {}

bool RunPlan::has_step_records() const {
  return !job.flow.bodies.empty() || std::ranges::any_of(job.flow.probes, &Probe::every_step);
}

}  // namespace ostro
