#include "io/output/force_statistics.hpp"

#include <algorithm>

namespace ostro {

ForceStatistics::ForceStatistics(const Simulation& simulation)
    : time_step_(simulation.scaling().units.time_step),
      reference_steps_(simulation.scaling().reference_time() / time_step_),
      scales_(force_scales(simulation)) {
  // A packing of thousands of bodies gets coarser series, to keep them all within some tens of megabytes.
  const std::size_t bins =
      std::clamp<std::size_t>((1 << 18) / std::max<std::size_t>(scales_.size(), 1), 128, 8192);
  series_.assign(scales_.size(), LoadSeries(reference_steps_, bins));
}

std::vector<BodySummary> ForceStatistics::bodies(const Simulation& simulation) const {
  const std::vector<BodyLoad> loads = simulation.loads();
  std::vector<BodySummary> bodies;
  bodies.reserve(loads.size());
  for (std::size_t body = 0; body < loads.size(); ++body)
    bodies.push_back({simulation.flow().bodies[body].name, simulation.geometry().bodies[body].volume,
                      loads[body], scales_[body].cd(loads[body].force), scales_[body].cl(loads[body].force)});
  return bodies;
}

BodyStatistics ForceStatistics::statistics(std::size_t body, std::optional<double> from) const {
  const LoadStatistics found =
      series_[body].statistics(from ? std::optional(*from / time_step_) : std::nullopt);
  return {from.value_or(found.from * time_step_), found.drag, found.lift, found.frequency * reference_steps_,
          found.periods};
}

void ForceStatistics::save(RunLedger& ledger) const {
  ledger.load_series.clear();
  for (const LoadSeries& series : series_) ledger.load_series.push_back(series.save());
}

void ForceStatistics::load(const RunLedger& ledger) {
  for (std::size_t body = 0; body < series_.size(); ++body) series_[body].load(ledger.load_series.at(body));
}

}  // namespace ostro
