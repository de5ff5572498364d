#include "run/transport/scalar_statistics.hpp"

#include <algorithm>

#include "run/restart/ledger_entries.hpp"

namespace ostro {
namespace {

/// The paths of all channels, which tell whether a checkpoint's series are still those of the case.
std::vector<ResultPath> channel_paths(const std::vector<ScalarResults>& outline) {
  std::vector<ResultPath> paths;
  for (const ScalarResults& results : outline)
    for (const ScalarQuantity& quantity : results.quantities) paths.push_back(quantity.path);
  return paths;
}

}  // namespace

ScalarStatistics::ScalarStatistics(const RunPlan& plan, const Settling& settling,
                                   const RunStatistics& statistics, const ScalarMonitor& monitor)
    : Monitor(has_scalars(plan.job.flow) ? plan.schedule.samples : Cadence()),
      plan_(plan),
      settling_(settling),
      statistics_(statistics),
      monitor_(monitor) {
  for (const ScalarResults& results : monitor.outline())
    records_.push_back({SampledSeries(results.quantities.size(), 0)});
}

void ScalarStatistics::add_sample(Record& record, std::int64_t step, const ScalarResults& results) const {
  const ScalarState& state = results.state;
  const double time = double(step) * plan_.scaling.units.time_step;
  const bool has_totals = !record.totals.empty() && time > record.time;
  // The books run ahead of the flow by a part of their last step.
  const auto total_of = [&](const BoundaryState& boundary) {
    return boundary.total - boundary.flow * (state.time - time);
  };
  std::vector<double> values, totals;
  for (const ScalarQuantity& quantity : results.quantities) {
    const std::size_t channel = values.size();
    totals.push_back(quantity.flow_of ? total_of(state.boundaries[*quantity.flow_of]) : 0);
    values.push_back(quantity.flow_of && has_totals
                         ? quantity.factor * (totals[channel] - record.totals[channel]) / (time - record.time)
                         : quantity.value);
  }
  record.series.add(step, std::move(values));
  record.time = time;
  record.totals = std::move(totals);
}

void ScalarStatistics::sample(Simulation& simulation, const FlowRecord& record) {
  for (std::size_t scalar = 0; scalar < records_.size(); ++scalar)
    add_sample(records_[scalar], simulation.step(), record.scalars[scalar]);
}

SampledSeries ScalarStatistics::with_sample(int scalar, const FlowRecord& record) const {
  Record extended = records_[scalar];
  add_sample(extended, record.step, record.scalars[scalar]);
  return extended.series;
}

// The rounding of a result that stands still has no transient, but may look like one.
double ScalarStatistics::start_of(int scalar, const SampledSeries& series,
                                  const ScalarResults& results) const {
  const double middle = (series.begin() + series.end()) / 2;
  std::vector<int> channels;
  for (int channel = 0; channel < std::ssize(results.quantities); ++channel) {
    const ScalarQuantity& quantity = results.quantities[channel];
    if (!quantity.is_derived && series.range(channel, middle) > 1e-5 * quantity.size)
      channels.push_back(channel);
  }
  return channels.empty() ? middle
                          : series.end_of_transient(channels, settling_.timing_of_scalar(scalar).rhythm);
}

void ScalarStatistics::add_means(int scalar, const FlowRecord& record, ScalarResults& results) const {
  const SampledSeries series = with_sample(scalar, record);
  if (series.end() <= series.begin()) return;
  const std::optional<double> given = statistics_.given_start(series.end());
  const double start = given ? std::max(*given, series.begin()) : start_of(scalar, series, results);
  results.course.statistics_from = start * plan_.scaling.units.time_step;
  for (int channel = 0; channel < std::ssize(results.quantities); ++channel)
    results.quantities[channel].statistics =
        series.statistics(channel, start, settling_.timing_of_scalar(scalar).rhythm);
}

void ScalarStatistics::report(Simulation& /*simulation*/, const FlowRecord& record, Summary& summary) const {
  for (int scalar = 0; scalar < std::ssize(records_); ++scalar)
    add_means(scalar, record, summary.scalars[scalar]);
}

std::optional<MeanEstimate> ScalarStatistics::estimate(const std::string& path, const FlowRecord& record,
                                                       std::optional<double> from) const {
  for (int scalar = 0; scalar < std::ssize(records_); ++scalar) {
    const ScalarResults& results = record.scalars[scalar];
    const auto found = std::ranges::find_if(
        results.quantities, [&](const ScalarQuantity& quantity) { return dotted(quantity.path) == path; });
    if (found == results.quantities.end()) continue;
    const SampledSeries series = with_sample(scalar, record);
    const Settling::Timing& timing = settling_.timing_of_scalar(scalar);
    if (series.end() <= series.begin()) return MeanEstimate{{found->value, found->value, found->value}};
    const double start = from ? std::max(*from, series.begin()) : start_of(scalar, series, results);
    // A mean says nothing of a drive that is still to change.
    return MeanEstimate{series.statistics(int(found - results.quantities.begin()), start, timing.rhythm),
                        start, !timing.rhythm && timing.constant_from > start};
  }
  return std::nullopt;
}

bool ScalarStatistics::are_within(double share, const FlowRecord& record) const {
  for (int scalar = 0; scalar < std::ssize(records_); ++scalar) {
    ScalarResults results = record.scalars[scalar];
    add_means(scalar, record, results);
    if (std::ranges::any_of(results.quantities, [&](const ScalarQuantity& quantity) {
          return quantity.path.front() == "bodies" && !quantity.is_derived &&
                 quantity.statistics.value_or(SignalStatistics()).interval > share * quantity.size;
        }))
      return false;
  }
  return true;
}

void ScalarStatistics::save(RunLedger& ledger) const {
  if (records_.empty()) return;
  std::vector<std::pair<double, std::vector<double>>> books;
  for (const Record& record : records_) {
    ledger.load_series.push_back(record.series.save());
    books.emplace_back(record.time, record.totals);
  }
  save_entry(ledger, "sampled_scalar_totals", books);
  save_entry(ledger, "scalar_channels", channel_paths(monitor_.outline()));
}

void ScalarStatistics::load(const RunLedger& ledger) {
  std::vector<std::pair<double, std::vector<double>>> books;
  std::vector<ResultPath> paths;
  load_entry(ledger, "sampled_scalar_totals", books);
  load_entry(ledger, "scalar_channels", paths);
  const bool fits = paths == channel_paths(monitor_.outline());
  for (std::size_t scalar = 0; scalar < records_.size(); ++scalar) {
    Record& record = records_[scalar];
    record = {SampledSeries(monitor_.outline()[scalar].quantities.size(), ledger.step)};
    if (!fits) continue;
    record.series.load(ledger.load_series.at(ledger.load_series.size() - records_.size() + scalar));
    std::tie(record.time, record.totals) = books.at(scalar);
  }
}

}  // namespace ostro
