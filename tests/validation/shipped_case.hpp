// The shipped cases as the tests use them: loaded with overrides, on one thread, and run to their end.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "io/job.hpp"
#include "solver/simulation.hpp"

namespace ostro {

/// Loads cases/<name>.yaml, with overrides as --set takes them.
inline Job shipped_case(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return load_job(OSTRO_SOURCE_DIR "/cases/" + name + ".yaml", overrides);
}

inline Simulation start(Job job) {
  job.flow.execution.threads = 1;  // CTest runs tests side by side.
  return Simulation(std::move(job.flow));
}

inline void advance_to(Simulation& simulation, double time, const Simulation::StepObserver& observer = {}) {
  simulation.advance(std::llround(time / simulation.scaling().units.time_step) - simulation.step(), observer);
}

inline Simulation run_to_end(const Job& job) {
  Simulation simulation = start(job);
  advance_to(simulation, job.run.length.seconds.value());
  return simulation;
}

/// Calls `visit(cell centre, flow there)` for every fluid cell.
template <class Visit>
void for_each_fluid_cell(Simulation& simulation, const Visit& visit) {
  const Domain& domain = simulation.flow().domain;
  const FlowField<double> field = simulation.field<double>({{{}, domain.cells}});
  for (int z = 0; z < domain.cells.z; ++z) {
    for (int y = 0; y < domain.cells.y; ++y) {
      for (int x = 0; x < domain.cells.x; ++x) {
        const std::int64_t cell = domain.number_of({x, y, z});
        if (field.solid[cell] != 0) continue;
        const double* velocity = &field.velocity[3 * cell];
        visit(domain.center_of({x, y, z}),
              FlowSample{{velocity[0], velocity[1], velocity[2]}, field.pressure[cell]});
      }
    }
  }
}

/// Returns the largest of `measure(cell centre, flow there)` over the fluid; not a number if any value is
/// not.
template <class Measure>
double largest_over_fluid(Simulation& simulation, const Measure& measure) {
  double largest = 0;
  for_each_fluid_cell(simulation, [&](Vec3 position, const FlowSample& flow) {
    const double value = measure(position, flow);
    if (value > largest || std::isnan(value)) largest = value;
  });
  return largest;
}

/// Returns the largest difference from `exact(position)`, in m/s.
template <class Exact>
double velocity_error(Simulation& simulation, const Exact& exact) {
  return largest_over_fluid(simulation, [&](Vec3 position, const FlowSample& flow) {
    return norm(flow.velocity - exact(position));
  });
}

inline double relative_error(double value, double exact) { return std::abs(value / exact - 1); }

}  // namespace ostro
