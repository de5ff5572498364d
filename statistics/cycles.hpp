// The cycles of a signal that oscillates: when they start, how long they are and how wide they swing.
#pragma once

#include <vector>

#include "statistics/binned_series.hpp"

namespace ostro {

/// The times after `from` at which a channel rises through `midline`. A rise counts only after the signal has
/// been `dip` below it, so that ripples are not taken for periods.
std::vector<double> rises_of(const BinnedSeries& series, int channel, double from, double midline,
                             double dip);

/// The least-squares slope of two or more times against their numbers.
double fitted_period(const std::vector<double>& starts);

/// The highest value between two steps less the lowest.
double swing(const BinnedSeries& series, int channel, double from, double to);

/// Half of the swing within a period, as a mean over the whole periods after `from`. Without a period, or
/// without a whole one, it is half of the swing of all those steps.
double amplitude_of(const BinnedSeries& series, int channel, double from, double period);

}  // namespace ostro
