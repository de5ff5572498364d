#include "statistics/load_series.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "statistics/cycles.hpp"

namespace ostro {
namespace {

constexpr int drag_channel = 0, lift_channel = 1;
constexpr std::array coefficient_channels{drag_channel, lift_channel};

double mean_square(const BinnedSeries& series, int channel, double from, double midline) {
  double sum = 0, bins = 0;
  for (auto bin = std::size_t(std::max(from - series.begin(), 0.0) / series.width());
       bin < series.full_bins(); ++bin) {
    sum += std::pow(series.mean_of_bin(channel, bin) - midline, 2);
    ++bins;
  }
  return sum / std::max(bins, 1.0);
}

/// Whether they mark at least ten cycles, each within a quarter of their mean length.
bool beat_evenly(const std::vector<double>& rises) {
  if (rises.size() <= 10) return false;
  const double period = (rises.back() - rises.front()) / double(rises.size() - 1);
  const auto is_uneven = [&](double one, double next) { return std::abs(next - one - period) > period / 4; };
  return std::ranges::adjacent_find(rises, is_uneven) == rises.end();
}

/// The times after `from` at which a channel rises through the middle of its range. The range is that of the
/// steps after `range_from`. Empty unless they mark a lasting, regular oscillation.
std::vector<double> cycle_starts(const BinnedSeries& series, int channel, double from, double range_from) {
  const auto range = series.tally(channel, range_from, series.end());
  const auto other = series.tally(1 - channel, range_from, series.end());
  const double midline = (range.min + range.max) / 2, amplitude = (range.max - range.min) / 2;
  const double largest_force = std::max({-range.min, range.max, -other.min, other.max});
  if (!(amplitude > 1e-3 * largest_force)) return {};

  // A dip is half of a sine's amplitude. A turbulent wake has weak cycles among strong ones, which a smaller
  // dip finds, and their even beat tells them from ripples.
  std::vector<double> starts =
      rises_of(series, channel, from, midline, mean_square(series, channel, range_from, midline) / amplitude);
  if (!beat_evenly(starts)) starts = rises_of(series, channel, from, midline, amplitude / 2);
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

struct Cycles {
  int channel;
  std::vector<double> starts;
};

/// The oscillation is read from the lift, or from the drag where the lift is at rest.
Cycles load_cycles(const BinnedSeries& series, double from, double range_from) {
  const Cycles lift{lift_channel, cycle_starts(series, lift_channel, from, range_from)};
  return lift.starts.empty() ? Cycles{drag_channel, cycle_starts(series, drag_channel, from, range_from)}
                             : lift;
}

/// The batches are whole periods if the forces oscillate, and else 64 equal parts of the run.
double end_of_load_transient(const BinnedSeries& whole, const BinnedSeries& recent) {
  if (recent.begin() == 0) {
    const auto starts = load_cycles(recent, 0, recent.end() / 2).starts;
    if (starts.size() > 2) return settled_edge(recent, starts, coefficient_channels);
  }
  return settled_edge(whole, equal_parts(0, whole.end(), 64), coefficient_channels);
}

/// Whether an oscillation dies away, as the sound of a sudden start does: over the last three quarters of the
/// run its swing falls from each part to the next, and in the last part still by a good share of the mean
/// rate. One that comes down to a limit cycle falls ever more slowly.
bool is_ringing(const BinnedSeries& series, int channel, double period) {
  const double span = 0.75 * series.end();
  const int parts = std::min(6, int(span / period));
  if (parts < 2) return false;
  const std::vector<double> edges = equal_parts(series.end() - span, series.end(), parts);
  double total_fall = 0, fall = 0;
  for (int part = 1; part < parts; ++part) {
    fall = std::log(swing(series, channel, edges[part - 1], edges[part]) /
                    swing(series, channel, edges[part], edges[part + 1]));
    if (!(fall > (parts < 4 ? 0.1 : 0.01))) return false;
    total_fall += fall;
  }
  return fall > 0.3 * total_fall / (parts - 1);
}

/// Whether the lift swings ever wider, as it does while a wake goes unstable.
bool is_growing(const BinnedSeries& series, double from, double drag) {
  const double span = series.end() - from;
  const double late = swing(series, lift_channel, from + 0.75 * span, series.end());
  return late > 1e-5 * std::abs(drag) && late > 2 * swing(series, lift_channel, from, from + span / 2);
}

}  // namespace

LoadSeries::LoadSeries(double reference_steps, std::size_t bins, int force_components)
    : whole_(2 + force_components, bins, std::numeric_limits<double>::infinity()),
      recent_(2 + force_components, bins, reference_steps / 8) {}

void LoadSeries::add(double drag, double lift, Vec3 force) {
  const std::array values{drag, lift, force.x, force.y, force.z};
  whole_.add(values);
  recent_.add(values);
}

LoadStatistics LoadSeries::statistics(std::optional<double> from, const std::optional<Rhythm>& rhythm) const {
  LoadStatistics result;
  const double end = whole_.end();
  if (end == 0) return result;
  const std::optional<double> first_period =
      rhythm && !from ? settled_period(whole_, *rhythm, coefficient_channels) : std::nullopt;
  result.from = from           ? std::clamp(*from, 0.0, end - 1)
                : first_period ? *first_period
                               : end_of_load_transient(whole_, recent_);

  // An automatic start lies on a rise, which counts only if the dip before it is seen.
  const double range_from = std::max(result.from, recent_.begin());
  Cycles cycles = load_cycles(recent_, result.from, range_from);
  if (!from && !cycles.starts.empty())
    cycles = load_cycles(recent_, result.from - fitted_period(cycles.starts) / 2, range_from);

  const BinnedSeries& series = recent_.begin() <= result.from ? recent_ : whole_;
  std::vector<double> edges =
      equal_parts(result.from, end, std::clamp(int((end - result.from) / series.width()), 1, 128));
  if (!cycles.starts.empty()) {
    const double period = fitted_period(cycles.starts);
    const int periods = std::max(1, int((end - result.from) / period));
    // Each batch is a whole number of periods, so the oscillation itself adds nothing to the interval. A
    // single period can only be cut into parts, which overstates it.
    const int periods_per_batch = 1 + periods / 256, batches = periods / periods_per_batch;
    edges = equal_parts(std::max(end - batches * periods_per_batch * period, series.begin()), end,
                        periods > 1 ? batches : 16);
    // A faint swing of the drag alone is sound going to and fro, not a wake.
    const bool is_ripple =
        cycles.channel == drag_channel && swing(series, drag_channel, result.from, end) <
                                              0.02 * std::abs(series.mean(drag_channel, result.from, end));
    if (!is_ripple && !is_ringing(whole_, cycles.channel, period)) {
      result.frequency = 1 / period;
      result.periods = batches * periods_per_batch;
    }
  }
  const int driven_periods = rhythm ? rhythm->periods_between(result.from, end) : 0;
  if (driven_periods > 0) result.periods = driven_periods;
  const auto summarize = [&](int channel) {
    return rhythm && driven_periods > 0 ? summarize_periods(series, channel, result.from, *rhythm)
                                        : summarize_signal(series, channel, result.from, edges);
  };
  if (driven_periods == 0) result.edges = edges;
  if (driven_periods > 0) result.rhythm = rhythm;
  result.drag = summarize(drag_channel);
  result.lift = summarize(lift_channel);
  for (int channel = 2; channel < series.channels(); ++channel)
    result.force[channel - 2] = summarize(channel);
  result.is_growing = is_growing(series, result.from, result.drag.mean);
  return result;
}

double LoadSeries::amplitude(int channel, const LoadStatistics& loads) const {
  if (channel >= whole_.channels() || whole_.end() == 0) return 0;
  return amplitude_of(recent_.begin() <= loads.from ? recent_ : whole_, channel, loads.from,
                      loads.rhythm ? loads.rhythm->period : 0);
}

SignalStatistics summarize_like(const BinnedSeries& series, int channel, const LoadStatistics& loads) {
  if (series.end() <= series.begin()) return {};
  return loads.rhythm ? summarize_periods(series, channel, loads.from, *loads.rhythm)
                      : summarize_signal(series, channel, loads.from, loads.edges);
}

bool LoadSeries::grows_after(double from) const {
  const double end = whole_.end(), quarter = (end - from) / 4;
  if (quarter < 4 * whole_.width()) return false;
  double size = 0;
  for (int channel = 2; channel < whole_.channels(); ++channel)
    size = std::max(size, std::abs(whole_.mean(channel, end - quarter, end)));
  for (int channel = 2; channel < whole_.channels(); ++channel) {
    const double late = swing(whole_, channel, end - quarter, end);
    // A swing that is no longer faint shows in the intervals.
    if (late > 1e-5 * size && late < 0.1 * size &&
        late > 1.05 * swing(whole_, channel, end - 2 * quarter, end - quarter))
      return true;
  }
  return false;
}

std::vector<double> LoadSeries::save() const {
  std::vector<double> saved;
  whole_.save(saved);
  recent_.save(saved);
  return saved;
}

void LoadSeries::load(std::span<const double> saved) { recent_.load(whole_.load(saved)); }

}  // namespace ostro
