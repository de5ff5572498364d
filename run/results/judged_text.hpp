// Numbers in words, with their intervals and verdicts, for the printed summary.
#pragma once

#include <string>
#include <vector>

#include "run/results/trust.hpp"
#include "statistics/batches.hpp"

namespace ostro {

std::string with_interval(double mean, double interval);
std::string with_interval(const SignalStatistics& signal);

/// Whether a mean says more than the last value does.
bool fluctuates(const SignalStatistics& signal, double scale);

/// A number in words, and its path in the summary.
struct JudgedText {
  std::string text, path;
};

/// Joins the parts, with one verdict at the end where they agree, and else one beside each.
std::string with_verdicts(const Trust& trust, const std::vector<JudgedText>& parts);

}  // namespace ostro
