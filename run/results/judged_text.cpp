#include "run/results/judged_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ostro {

std::string with_interval(double mean, double interval) {
  return fmt::format("{:.6g}{}", mean, std::isfinite(interval) ? fmt::format(" +- {:.2g}", interval) : "");
}

std::string with_interval(const SignalStatistics& signal) {
  return with_interval(signal.mean, signal.interval);
}

bool fluctuates(const SignalStatistics& signal, double scale) {
  return std::isfinite(signal.interval) && signal.max - signal.min > 1e-4 * std::abs(scale);
}

std::string with_verdicts(const Trust& trust, const std::vector<JudgedText>& parts) {
  const auto verdict = [&](const JudgedText& part) { return trust.of(part.path); };
  const bool agree = std::ranges::count(parts, verdict(parts.front()), verdict) == std::ssize(parts);
  std::string line;
  for (const JudgedText& part : parts) {
    line += (line.empty() ? "" : ", ") + part.text;
    if (!agree || &part == &parts.back()) line += fmt::format("  [{}]", name_of(verdict(part)));
  }
  return line;
}

}  // namespace ostro
