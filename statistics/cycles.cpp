#include "statistics/cycles.hpp"

#include <algorithm>
#include <cmath>

namespace ostro {

std::vector<double> rises_of(const BinnedSeries& series, int channel, double from, double midline,
                             double dip) {
  std::vector<double> rises;
  bool dipped = false;
  const auto first = std::size_t(std::ceil(std::max(from - series.begin(), 0.0) / series.width()));
  for (std::size_t bin = first; bin + 1 < series.full_bins(); ++bin) {
    const double here = series.mean_of_bin(channel, bin) - midline;
    const double next = series.mean_of_bin(channel, bin + 1) - midline;
    dipped = dipped || here < -dip;
    if (!dipped || next < 0) continue;
    rises.push_back(series.begin() + (double(bin) + 0.5 + here / (here - next)) * series.width());
    dipped = false;
  }
  return rises;
}

double fitted_period(const std::vector<double>& starts) {
  double moment = 0, spread = 0;
  for (std::size_t cycle = 0; cycle < starts.size(); ++cycle) {
    const double offset = double(cycle) - double(starts.size() - 1) / 2;
    moment += offset * (starts[cycle] - starts.front());
    spread += offset * offset;
  }
  return moment / spread;
}

double swing(const BinnedSeries& series, int channel, double from, double to) {
  const auto range = series.tally(channel, from, to);
  return range.max - range.min;
}

double amplitude_of(const BinnedSeries& series, int channel, double from, double period) {
  const double end = series.end();
  const int periods = period > 0 ? int((end - from + 1) / period) : 0;
  if (periods == 0) return swing(series, channel, from, end) / 2;
  double sum = 0;
  for (int back = 0; back < periods; ++back)
    sum += swing(series, channel, end - (back + 1) * period, end - back * period);
  return sum / (2 * periods);
}

}  // namespace ostro
