#include "run/transport/scalar_monitor.hpp"

#include <algorithm>
#include <set>

#include "run/heat/heat_results.hpp"
#include "run/restart/ledger_entries.hpp"
#include "run/species/species_results.hpp"
#include "setup/boundary_view.hpp"
#include "setup/transport/cadence.hpp"

namespace ostro {
namespace {

/// Of many bodies, only the first are followed. What passes a far field tells of the box, and is not.
std::vector<ScalarQuantity> followed_quantities(const std::vector<ScalarQuantity>& all, const Case& flow) {
  const std::vector<BoundaryView> far_fields = boundaries_with(flow, &BoundaryKind::is_far_field);
  std::vector<ScalarQuantity> followed;
  std::set<std::string> bodies;
  for (const ScalarQuantity& quantity : all) {
    if (quantity.path.front() == "boundaries" &&
        std::ranges::count(far_fields, quantity.path[1], &BoundaryView::name) > 0)
      continue;
    const bool is_of_body = quantity.path.front() == "bodies";
    if (is_of_body && bodies.size() < most_listed_bodies) bodies.insert(quantity.path[1]);
    if (!is_of_body || bodies.contains(quantity.path[1])) followed.push_back(quantity);
  }
  return followed;
}

/// A program may heat another wall between steps, but the history and the series must keep their columns. So
/// the quantities become those of `followed`, and any others become details.
void keep_to(const std::vector<ScalarQuantity>& followed, ScalarResults& results) {
  std::vector<ScalarQuantity> kept(followed.size());
  for (std::size_t number = 0; number < kept.size(); ++number) kept[number].path = followed[number].path;
  for (ScalarQuantity& quantity : results.quantities) {
    if (const auto place = std::ranges::find(kept, quantity.path, &ScalarQuantity::path);
        place != kept.end()) {
      *place = std::move(quantity);
    } else {
      results.details.push_back({quantity.path, quantity.value});
    }
  }
  results.quantities = std::move(kept);
}

/// For each scalar, the step at which it takes its initial values.
std::vector<std::int64_t> initial_steps(const RunPlan& plan) {
  std::vector<std::int64_t> steps(plan.job.flow.heat ? 1 : 0);
  for (const Species& species : plan.job.flow.species)
    steps.push_back(release_step(species.release, plan.scaling.units.time_step));
  return steps;
}

Cadence initial_samples(const RunPlan& plan) {
  if (!has_scalars(plan.job.flow)) return {};
  std::set<std::int64_t> steps{0};
  for (const std::int64_t step : initial_steps(plan)) steps.insert(step);
  return Cadence::at({steps.begin(), steps.end()});
}

}  // namespace

ScalarMonitor::ScalarMonitor(const RunPlan& plan) : Monitor(initial_samples(plan)), plan_(plan) {
  const Case& flow = plan.job.flow;
  for (int scalar = 0; scalar < std::ssize(scalar_names(flow)); ++scalar) {
    ScalarResults& blank = outline_.emplace_back(results_of(flow, scalar, describe_scalar(flow, scalar)));
    keep_to(followed_quantities(blank.quantities, flow), blank);
  }
}

ScalarResults ScalarMonitor::results_of(const Case& flow, int scalar, ScalarState state) const {
  if (flow.heat && scalar == 0) return heat_results(flow, plan_.scaling, std::move(state));
  MeasuredRange initial;
  if (scalar < std::ssize(initial_ranges_))
    initial = {.min = initial_ranges_[scalar][0], .max = initial_ranges_[scalar][1]};
  return species_results(flow.species[scalar - (flow.heat ? 1 : 0)], plan_.scaling, std::move(state),
                         initial);
}

std::vector<ScalarResults> ScalarMonitor::present_results(Simulation& simulation) const {
  std::vector<ScalarState> states = measure_scalars(simulation);
  std::vector<ScalarResults> results(states.size());
  for (int scalar = 0; scalar < std::ssize(states); ++scalar) {
    results[scalar] = results_of(simulation.flow(), scalar, std::move(states[scalar]));
    keep_to(outline_[scalar].quantities, results[scalar]);
  }
  return results;
}

void ScalarMonitor::measure(Simulation& simulation, FlowRecord& record) {
  record.scalars = present_results(simulation);
}

void ScalarMonitor::sample(Simulation& /*simulation*/, const FlowRecord& record) {
  const std::vector<std::int64_t> steps = initial_steps(plan_);
  initial_ranges_.resize(steps.size());
  for (std::size_t scalar = 0; scalar < steps.size(); ++scalar) {
    const MeasuredRange& fluid = record.scalars[scalar].state.fluid;
    if (record.step == 0 || record.step == steps[scalar]) initial_ranges_[scalar] = {fluid.min, fluid.max};
  }
}

void ScalarMonitor::add_cells(const FlowRecord& record, HistoryCells& cells) const {
  for (const ScalarResults& results : record.scalars.empty() ? outline_ : record.scalars) {
    for (const ScalarQuantity& quantity : results.quantities)
      cells.after_forces.push_back({dotted(quantity.path), quantity.value});
    for (const ResultPath& keys : std::initializer_list<ResultPath>{{"stored"},
                                                                    {"imbalance"},
                                                                    {"present", "entering"},
                                                                    {"present", "leaving"},
                                                                    {"present", "generating"},
                                                                    {"present", "decaying"}}) {
      const ResultPath path = below(below(results.root, {"balance"}), keys);
      cells.after_forces.push_back({dotted(path), results.number(path)});
    }
  }
}

void ScalarMonitor::report(Simulation& /*simulation*/, const FlowRecord& record, Summary& summary) const {
  summary.scalars = record.scalars;
}

void ScalarMonitor::save(RunLedger& ledger) const {
  if (!outline_.empty()) save_entry(ledger, "initial_scalar_ranges", initial_ranges_);
}

void ScalarMonitor::load(const RunLedger& ledger) {
  load_entry(ledger, "initial_scalar_ranges", initial_ranges_);
}

}  // namespace ostro
