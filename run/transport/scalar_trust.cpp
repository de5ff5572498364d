// The checks on the temperature and the species.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "run/heat/heat_results.hpp"
#include "run/results/trust_checks.hpp"

namespace ostro {
namespace {

class ScalarCheck {
 public:
  ScalarCheck(const ScalarResults& results, const Summary& summary, const Job& job, Trust& trust)
      : results_(results), summary_(summary), job_(job), trust_(trust) {}

  void check_balance() {
    const double imbalance = std::abs(state_.balance.imbalance);
    trust_.doubt(verdict_for(imbalance, 1e-3, 0.1), all_paths_,
                 fmt::format("the balance of {} is off by {:.2g} %, although the scheme conserves it",
                             results_.is_heat() ? "heat" : results_.label, 100 * imbalance));
  }

  /// The scheme's diffusion falls with the square of the cell size where the field is smooth.
  void check_numerical_diffusion() {
    constexpr double harmless = 0.25;
    const double ratio = course_.numerical_diffusion;
    if (!(ratio > harmless)) return;
    // In a large-eddy simulation the scheme's smoothing of the smallest eddies is a part of their model. The
    // eddies then set the mixing, whatever the real diffusivity is.
    if (has_modelled_eddies()) {
      if (results_.is_heat() || ratio < 1) return;
      return trust_.doubt(
          Verdict::doubtful, paths_where(&ScalarQuantity::is_smoothed),
          fmt::format(
              "the numerical diffusion of {} outweighs the real one, and stands in for the eddies that "
              "are smaller than a cell. Its means and its balance still hold, and a finer grid shows how "
              "much its mixing moves",
              results_.label));
    }
    const std::string finding = ratio < 1 ? fmt::format("adds {:.0f} % to the real one", 100 * ratio)
                                : ratio < 1e3
                                    ? fmt::format("outweighs the real one, by a factor of {:.3g}", ratio)
                                    : "outweighs the real one by far";
    const double finer = std::sqrt(ratio / harmless);
    const std::string remedy =
        finer <= 4 ? grid_remedy(job_.flow, finer)
                   : grid_remedy(job_.flow, 2) +
                         ", or refine where the gradients are steep, and see how far they move";
    trust_.doubt(
        verdict_for(ratio, harmless, 4), paths_where(&ScalarQuantity::is_smoothed),
        fmt::format("the numerical diffusion of {} {}, so it comes out more evenly mixed than it is. "
                    "Its means and its balance still hold; {}",
                    results_.label, finding, remedy));
  }

  /// A layer that conducts the measured flux across a difference is conductivity times difference over flux
  /// thick. However thin the true one is, that comes to about half a cell.
  void check_layers() {
    constexpr double enough_cells = 2;
    double largest_flow = 0;
    for (const BoundaryState& wall : state_.boundaries)
      if (!wall.is_port) largest_flow = std::max(largest_flow, std::abs(wall.flow));
    std::optional<std::size_t> thinnest;
    double cells = enough_cells;
    for (std::size_t number = 0; number < state_.boundaries.size(); ++number) {
      const BoundaryState& wall = state_.boundaries[number];
      if (!wall.is_active_surface() || wall.is_modelled || !(std::abs(wall.flow) > 0.02 * largest_flow))
        continue;
      const double farthest = wall.flow > 0 ? state_.fluid.min : state_.fluid.max;
      const double difference =
          std::max(std::abs(wall.wet_mean - state_.fluid.mean), std::abs(wall.wet_mean - farthest) / 2);
      const double own =
          results_.conductivity * difference * wall.wet_area / std::abs(wall.flow) / wall.cell_size;
      if (difference < 1e-3 * state_.span() || !(own < cells)) continue;
      cells = own;
      thinnest = number;
    }
    if (!thinnest) return;
    trust_.doubt(
        verdict_for(-cells, -enough_cells, -enough_cells / 2), all_paths_,
        fmt::format("the {} on {} is at most {:.2g} cells thick, so the {} there is not resolved; {}",
                    results_.is_heat() ? "thermal boundary layer" : "boundary layer of " + results_.label,
                    state_.boundaries[*thinnest].name, cells,
                    results_.is_heat() ? "heat transfer" : "transfer",
                    grid_remedy(job_.flow, 1.5 * enough_cells / cells, thinnest)));
  }

  void check_settling() {
    const SteadyEstimate& estimate = course_.steadiness;
    const std::string distance = fmt::format("up to {:.2g} % from its steady state", 100 * estimate.distance);
    if (summary_.status == RunStatus::steady)
      return trust_.doubt(verdict_for(estimate.distance, 0.03, 0.15), all_paths_,
                          fmt::format("{} is {}; lower run.steady", results_.label, distance));
    if (estimate.is_closing_in && estimate.distance < 0.03) return;
    // A tunnel asks for a steady state or a tight mean, whichever its flow has.
    const bool asks_for_steady = job_.run.steady && summary_.status != RunStatus::converged;
    const bool skips_warming = results_.text({"heat", "solids"}) == "steady";
    if (asks_for_steady && estimate.is_closing_in && estimate.distance < 0.15)
      return doubt_settling(Verdict::doubtful, all_paths_, "is " + distance);
    if (asks_for_steady && !course_.drive_period &&
        (estimate.is_closing_in || estimate.change > 0.01 || !course_.has_constant_drive))
      doubt_settling(Verdict::doubtful, all_paths_, "run.steady asks for a steady state");
    if (!job_.run.steady && job_.run.confidence.empty() && are_solids_warming()) return doubt_warming();
    // Otherwise its course in time is the result.
    const bool is_stationary = course_.has_constant_drive || course_.drive_period;
    if (asks_for_steady || skips_warming || (course_.is_sustained && is_stationary))
      check_intervals(skips_warming);
  }

 private:
  [[nodiscard]] bool are_solids_warming() const {
    const ScalarBalance& balance = state_.balance;
    const double throughput = std::max({balance.entered, balance.left, std::abs(balance.generated)});
    return results_.text({"heat", "solids"}) == "transient" && course_.is_sustained &&
           course_.has_constant_drive && std::abs(balance.present_imbalance) > 0.03 &&
           std::abs(balance.stored) > 0.2 * throughput;
  }

  /// A case that asks for the true warming has got it. Any other may have wanted the settled state.
  void doubt_warming() {
    if (std::ranges::count(job_.flow.numerics.setup_picks, "heat.solids", &Pick::key) == 0) return;
    trust_.doubt(
        Verdict::doubtful, all_paths_,
        fmt::format("the solids are still {}, so the temperatures hold for this moment alone; for the "
                    "settled state, run again with run.steady, or if this course is what you want, set "
                    "heat.solids to transient",
                    state_.balance.stored > 0 ? "warming" : "cooling"));
  }

  [[nodiscard]] bool has_modelled_eddies() const {
    const Scaling& scaling = summary_.scaling;
    const bool is_turbulent = scaling.passage_reynolds > laminar_reynolds || scaling.buoyancy.is_turbulent;
    return summary_.numerics.smagorinsky && is_turbulent && !summary_.distance_to_steady;
  }

  void check_intervals(bool skips_warming) {
    std::map<Verdict, std::pair<double, std::vector<std::string>>> by_verdict;
    for (const ScalarQuantity& quantity : results_.quantities) {
      const std::string path = dotted(quantity.path);
      const auto is_met = [&](const ConfidenceResult& result) {
        return result.quantity == path && result.is_met();
      };
      if (!(quantity.size > 0) || std::ranges::any_of(summary_.confidence, is_met)) continue;
      const SignalStatistics signal = quantity.statistics.value_or(SignalStatistics());
      const double share = signal.interval / std::max({quantity.size, (signal.max - signal.min) / 2,
                                                       quantity.flow_of ? std::abs(signal.mean) : 0});
      if (std::isnan(share)) continue;
      auto& [widest, paths] =
          by_verdict[std::isfinite(share) ? verdict_for(share, 0.03, 0.15) : Verdict::doubtful];
      widest = std::max(widest, share);
      paths.push_back(path);
    }
    for (const auto& [severity, found] : by_verdict)
      doubt_settling(
          severity, found.second,
          (found.first < 1 ? fmt::format("its means are still uncertain by up to {:.2g} %", 100 * found.first)
                           : "its means are still as uncertain as they are large") +
              (skips_warming
                   ? ". The solids skip their slow warming, so the states on the way are not physical"
                   : ""));
  }

  void doubt_settling(Verdict severity, const std::vector<std::string>& paths, const std::string& how) {
    const auto takes_it_up = [](const BoundaryState& boundary) {
      return boundary.is_port || boundary.holds_value;
    };
    const ScalarBalance& balance = state_.balance;
    if (std::ranges::none_of(state_.boundaries, takes_it_up) && balance.decayed == 0 &&
        std::abs(balance.present_imbalance) > 1e-6)
      return trust_.doubt(severity, paths,
                          fmt::format("{} drifts for ever, since its sources and sinks differ by {:.2g} % "
                                      "and no port or fixed value takes up the rest",
                                      results_.label, 100 * std::abs(balance.present_imbalance)));
    trust_.doubt(
        severity, paths,
        fmt::format("{} has not settled, and {}; go on with --resume and a longer run.until or run.steps",
                    results_.label, how));
  }

  template <class Test>
  [[nodiscard]] std::vector<std::string> paths_where(Test test) const {
    std::vector<std::string> paths;
    for (const ScalarQuantity& quantity : results_.quantities)
      if (std::invoke(test, quantity)) paths.push_back(dotted(quantity.path));
    if (const ResultPath time = below(results_.root, {"mixing_time"}); std::isfinite(results_.number(time)))
      paths.push_back(dotted(time));
    for (const ProbeSummary& probe : summary_.probes) paths.push_back(dotted(path_of_probe(probe, results_)));
    return paths;
  }

  const ScalarResults& results_;
  const Summary& summary_;
  const Job& job_;
  Trust& trust_;
  const ScalarState& state_ = results_.state;
  const ScalarCourse& course_ = results_.course;
  const std::vector<std::string> all_paths_ = paths_where([](const ScalarQuantity&) { return true; });
};

}  // namespace

std::vector<std::string> results_of_scalars(const Summary& summary) {
  std::vector<std::string> paths;
  for (const ScalarResults& results : summary.scalars) {
    for (const ScalarQuantity& quantity : results.quantities) paths.push_back(dotted(quantity.path));
    if (const ResultPath time = below(results.root, {"mixing_time"}); std::isfinite(results.number(time)))
      paths.push_back(dotted(time));
    for (const ProbeSummary& probe : summary.probes) paths.push_back(dotted(path_of_probe(probe, results)));
  }
  return paths;
}

void check_scalars(const Summary& summary, const Job& job, Trust& trust) {
  for (const ScalarResults& results : summary.scalars) {
    ScalarCheck check(results, summary, job, trust);
    check.check_balance();
    check.check_numerical_diffusion();
    check.check_layers();
    check.check_settling();
    if (results.is_heat()) check_heat(results, job.flow, trust);
  }
}

}  // namespace ostro
