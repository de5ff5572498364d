#include "solver/statistics.hpp"

#include <cmath>
#include <limits>

namespace ostro {
namespace {

constexpr int drag_channel = 0, lift_channel = 1;

/// The times after `from` at which a channel rises through the middle of its range. The range is that of the
/// steps after `range_from`. Empty unless they mark a lasting, regular oscillation.
std::vector<double> cycle_starts(const BinnedSeries& series, int channel, double from, double range_from) {
  const auto range = series.tally(channel, range_from, series.end());
  const auto other = series.tally(1 - channel, range_from, series.end());
  const double level = (range.min + range.max) / 2, amplitude = (range.max - range.min) / 2;
  const double largest_force = std::max({-range.min, range.max, -other.min, other.max});
  if (!(amplitude > 1e-3 * largest_force)) return {};

  // A rise counts only after a clear dip, so that ripples on the way do not.
  std::vector<double> starts;
  bool dipped = false;
  const auto first = std::size_t(std::ceil(std::max(from - series.begin(), 0.0) / series.width()));
  for (std::size_t bin = first; bin + 1 < series.full_bins(); ++bin) {
    const double here = series.mean_of_bin(channel, bin) - level;
    const double next = series.mean_of_bin(channel, bin + 1) - level;
    dipped = dipped || here < -amplitude / 2;
    if (!dipped || next < 0) continue;
    starts.push_back(series.begin() + (double(bin) + 0.5 + here / (here - next)) * series.width());
    dipped = false;
  }
  if (starts.size() < 2) return {};

  // Keep the last run of cycles of like length: what came before it, such as start-up ringing, is no
  // shedding.
  const std::size_t last = starts.size() - 1;
  std::size_t kept = last - 1;
  const auto mean_period = [&] { return (starts[last] - starts[kept]) / double(last - kept); };
  while (kept > 0 && std::abs(std::log2((starts[kept] - starts[kept - 1]) / mean_period())) < 1.1) --kept;
  const double period = mean_period();
  const bool lasting = series.end() - starts[last] < 1.5 * period &&
                       series.end() - starts[kept] + 1.5 * period > (series.end() - range_from) / 2;
  if (!lasting || period < 4 * series.width()) return {};
  starts.erase(starts.begin(), starts.begin() + std::ptrdiff_t(kept));
  return starts;
}

/// Of the lift, or of the drag where the lift is at rest.
std::vector<double> load_cycle_starts(const BinnedSeries& series, double from, double range_from) {
  const auto starts = cycle_starts(series, lift_channel, from, range_from);
  return starts.empty() ? cycle_starts(series, drag_channel, from, range_from) : starts;
}

/// How many leading values to drop: the MSER rule of White (1997), which seeks the least
/// marginal standard error of the rest. One stray value is not to cost half the run, so this takes the fewest
/// that bring the squared error within twice its least. The last quarter, and at least three values, always
/// stay.
std::size_t transient_length(const std::vector<double>& values) {
  const std::size_t fewest = std::max<std::size_t>(3, values.size() / 4);
  std::size_t best = 0;
  double least = std::numeric_limits<double>::infinity(), sum = 0, squares = 0;
  for (std::size_t count = 1; count <= values.size(); ++count) {
    const double value = values[values.size() - count] - values.back();
    sum += value;
    squares += value * value;
    const auto n = double(count);
    const double error = std::max(squares - sum * sum / n, 0.0) / (n * n);
    if (count < fewest || error > 2 * least) continue;
    least = std::min(least, error);
    best = values.size() - count;
  }
  return best;
}

/// The first of `edges` after which neither the means nor the ranges of the batches between them drift.
double settled_edge(const BinnedSeries& series, const std::vector<double>& edges) {
  std::size_t first = 0;
  for (const int channel : {drag_channel, lift_channel}) {
    std::vector<double> means, ranges;
    for (std::size_t batch = 0; batch + 1 < edges.size(); ++batch) {
      const auto part = series.tally(channel, edges[batch], edges[batch + 1]);
      means.push_back(part.sum / (edges[batch + 1] - edges[batch]));
      ranges.push_back(part.max - part.min);
    }
    first = std::max({first, transient_length(means), transient_length(ranges)});
  }
  return edges[first];
}

/// The batches are whole periods if the forces oscillate, and else 64 equal parts of the run.
double end_of_transient(const BinnedSeries& whole, const BinnedSeries& recent) {
  if (recent.begin() == 0) {
    const auto starts = load_cycle_starts(recent, 0, recent.end() / 2);
    if (starts.size() > 2) return settled_edge(recent, starts);
  }
  constexpr int batches = 64;
  std::vector<double> edges;
  for (int batch = 0; batch <= batches; ++batch) edges.push_back(whole.end() * batch / batches);
  return settled_edge(whole, edges);
}

/// The least-squares slope of the times against their numbers.
double fitted_period(const std::vector<double>& starts) {
  double moment = 0, spread = 0;
  for (std::size_t cycle = 0; cycle < starts.size(); ++cycle) {
    const double offset = double(cycle) - double(starts.size() - 1) / 2;
    moment += offset * (starts[cycle] - starts.front());
    spread += offset * offset;
  }
  return moment / spread;
}

}  // namespace

LoadSeries::LoadSeries(double reference_steps, std::size_t bins)
    : whole_(bins, std::numeric_limits<double>::infinity()), recent_(bins, reference_steps / 8) {}

void LoadSeries::add(double drag, double lift) {
  whole_.add({drag, lift});
  recent_.add({drag, lift});
}

LoadStatistics LoadSeries::statistics(std::optional<double> from) const {
  LoadStatistics result;
  const double end = whole_.end();
  if (end == 0) return result;
  result.from = from ? std::clamp(*from, 0.0, end - 1) : end_of_transient(whole_, recent_);

  // An automatic start lies on a rise, which counts only if the dip before it is seen.
  const double range_from = std::max(result.from, recent_.begin());
  auto starts = load_cycle_starts(recent_, result.from, range_from);
  if (!from && !starts.empty())
    starts = load_cycle_starts(recent_, result.from - fitted_period(starts) / 2, range_from);

  const BinnedSeries& series = recent_.begin() <= result.from ? recent_ : whole_;
  double mean_from = result.from;
  if (!starts.empty()) {
    const double period = fitted_period(starts);
    result.frequency = 1 / period;
    result.periods = std::max(1, int((end - result.from) / period));
    mean_from = std::max(end - result.periods * period, series.begin());
  }
  const auto summarize = [&](int channel) {
    const auto settled = series.tally(channel, result.from, end);
    return SignalStatistics{series.tally(channel, mean_from, end).sum / (end - mean_from), settled.min,
                            settled.max};
  };
  result.drag = summarize(drag_channel);
  result.lift = summarize(lift_channel);
  return result;
}

std::vector<double> LoadSeries::save() const {
  std::vector<double> saved;
  whole_.save(saved);
  recent_.save(saved);
  return saved;
}

void LoadSeries::load(std::span<const double> saved) { recent_.load(whole_.load(saved)); }

}  // namespace ostro
