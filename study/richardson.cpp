#include "study/richardson.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace ostro {
namespace {

/// An observed order this near to the scheme's counts as asymptotic.
constexpr double order_margin = 0.5;
/// Below this order the extrapolation grows without bound, and means nothing.
constexpr double lowest_order = 0.5;
/// Roache's factor for an order that three grids confirm. It is 3 otherwise.
constexpr double confirmed_safety_factor = 1.25;

}  // namespace

const char* name_of(Trend trend) {
  constexpr std::array names{"asymptotic",  "unchanged", "within_error_bars",
                             "oscillating", "diverging", "unexpected_order"};
  return names.at(std::size_t(trend));
}

GridError estimate_grid_error(const GridSequence& sequence) {
  const std::size_t finest = sequence.values.size() - 1;
  const auto interval = [&](std::size_t level) {
    return sequence.intervals.empty() ? 0 : sequence.intervals[level];
  };
  const auto change_to = [&](std::size_t level) {
    return sequence.values[level] - sequence.values[level - 1];
  };
  const auto is_noise = [&](std::size_t level) {
    return std::abs(change_to(level)) <=
           std::max(sequence.rounding, std::hypot(interval(level), interval(level - 1)));
  };
  const double fine = sequence.values[finest], last = change_to(finest), earlier = change_to(finest - 1);
  const auto error_at_order = [&](double order) { return last / (std::pow(sequence.ratio, order) - 1); };
  const double largest_change = std::max(std::abs(last), std::abs(earlier));

  GridError estimate;
  double error = largest_change;
  if (largest_change <= sequence.rounding) {
    estimate.message = "the same on the finest three grids, to rounding";
  } else if (is_noise(finest)) {
    estimate.trend = Trend::within_error_bars;
    // A small last change may be luck, so the one before it counts too, scaled to this grid.
    const double gain = std::pow(sequence.ratio, scheme_order);
    error = std::max(std::abs(last), std::abs(earlier) / gain) / (gain - 1);
    estimate.message = interval(finest) > sequence.rounding
                           ? "the finest grids differ by less than their error bars, so no order shows; run "
                             "longer, or lower run.steady"
                           : "the finest grids differ by no more than rounding, so no order shows";
  } else if (last * earlier < 0 && !is_noise(finest - 1)) {
    estimate.trend = Trend::oscillating;
    estimate.message = "it rises on one refinement and falls on the other; add a finer level";
  } else if (std::abs(last) >= std::abs(earlier) || last * earlier < 0) {
    estimate.trend = Trend::diverging;
    estimate.message =
        "the change does not shrink with refinement, so the band is only a guess; add a finer level";
  } else {
    const double order = std::log(earlier / last) / std::log(sequence.ratio);
    estimate.order = order;
    if (order >= lowest_order) estimate.extrapolated = fine + error_at_order(order);
    error = std::abs(error_at_order(std::clamp(order, lowest_order, scheme_order)));
    if (std::abs(order - scheme_order) <= order_margin) {
      estimate.trend = Trend::asymptotic;
      estimate.safety_factor = confirmed_safety_factor;
      estimate.message = fmt::format("order {:.2f} is near the scheme's {:g}", order, scheme_order);
    } else {
      estimate.trend = Trend::unexpected_order;
      // A high order is more likely a last change that is small by luck.
      if (order > scheme_order) error *= std::pow(sequence.ratio, order - scheme_order);
      estimate.message =
          fmt::format("order {:.2f} is far from the scheme's {:g}, so the band is widened; add a finer level",
                      order, scheme_order);
    }
  }
  estimate.uncertainty = estimate.safety_factor * error + interval(finest);
  if (std::abs(fine) > sequence.rounding && estimate.trend != Trend::diverging)
    estimate.gci = estimate.uncertainty / std::abs(fine);
  return estimate;
}

}  // namespace ostro
