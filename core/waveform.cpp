#include "core/waveform.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ostro {
namespace {

double interpolate_table(const std::vector<std::pair<double, double>>& table, double time, bool repeat) {
  const double start = table.front().first;
  const double period = table.back().first - start;
  if (repeat && period > 0) time -= period * std::floor((time - start) / period);
  const auto after = std::ranges::upper_bound(table, time, {}, &std::pair<double, double>::first);
  if (after == table.begin()) return table.front().second;
  if (after == table.end()) return table.back().second;
  const auto before = after - 1;
  return std::lerp(before->second, after->second, (time - before->first) / (after->first - before->first));
}

}  // namespace

double Waveform::operator()(double time) const {
  double factor = scale({}, time);
  if (!table.empty()) factor *= interpolate_table(table, time, repeat);
  if (ramp > 0 && time < ramp) {
    const double rise = std::sin(std::numbers::pi / 2 * std::max(time, 0.0) / ramp);
    factor *= rise * rise;
  }
  return factor;
}

}  // namespace ostro
