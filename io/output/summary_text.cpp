#include <fmt/core.h>

#include <cmath>

#include "io/output/startup_table.hpp"
#include "io/output/summary.hpp"

namespace ostro {
namespace {

constexpr std::size_t most_printed_items = 12;

void add_body_rows(std::vector<TableRow>& rows, const BodySummary& body, int dimensions) {
  rows.push_back(
      {body.name, fmt::format("cd {:.6g}, cl {:.6g}, force {} {}", body.cd, body.cl,
                              format_vector(body.load.force, dimensions), dimensions == 2 ? "N/m" : "N")});
  if (!body.statistics || body.statistics->strouhal == 0) return;
  const BodyStatistics& settled = *body.statistics;
  const auto spread = [](const SignalStatistics& signal) {
    return fmt::format("{:.5g} ({:.5g} to {:.5g})", signal.mean, signal.min, signal.max);
  };
  rows.push_back(
      {"", fmt::format("from {:.4g} s, {} periods: Strouhal {:.5g}, mean cd {}, mean cl {}", settled.from,
                       settled.periods, settled.strouhal, spread(settled.cd), spread(settled.cl))});
}

std::string expectation_line(const ExpectationResult& result) {
  const Expectation& expected = result.expected;
  const double error = result.actual - expected.value;
  const std::string margin =
      expected.relative ? fmt::format("{:+.3g} %, allowed {:.3g} %", 100 * error / std::abs(expected.value),
                                      100 * expected.tolerance)
                        : fmt::format("{:+.3g}, allowed {:.3g}", error, expected.tolerance);
  const std::string outcome =
      std::isnan(result.actual)
          ? fmt::format("has no value in this run, expected {:.6g}", expected.value)
          : fmt::format("= {:.6g}, expected {:.6g} ({})", result.actual, expected.value, margin);
  return fmt::format("  {}  {} {}{}\n", result.passed ? "pass" : "FAIL", expected.quantity, outcome,
                     expected.source.empty() ? "" : "  [" + expected.source + "]");
}

}  // namespace

std::string summary_text(const Summary& summary) {
  const int dimensions = summary.domain.dimensions;
  std::string text = fmt::format("{}: {} at t = {:.6g} s, after {} steps ({}, {:.0f} MLUPS)\n", summary.name,
                                 name_of(summary.status), summary.time, summary.steps,
                                 format_duration(summary.seconds), summary.mlups);
  if (summary.status == RunStatus::diverged) return text;

  const FlowTotals& totals = summary.totals;
  std::vector<TableRow> rows{
      {"flow", fmt::format("mean velocity {} m/s, max speed {:.5g} m/s",
                           format_vector(totals.mean_velocity, dimensions), totals.max_speed)},
      {"density", fmt::format("variation {:.3g} %, mass drift {:.2g}", 100 * totals.density_variation,
                              totals.mass_drift)}};
  if (summary.permeability)
    rows.push_back({"permeability",
                    fmt::format("{:.6g} m^2 at porosity {:.4g}", *summary.permeability, totals.porosity)});
  for (const PortFlow& port : summary.ports)
    rows.push_back({port.name, fmt::format("flow rate {:.6g} m^{}/s, pressure {:.6g} Pa", port.flow_rate,
                                           dimensions, port.pressure)});
  if (summary.bodies.size() <= most_printed_items)
    for (const BodySummary& body : summary.bodies) add_body_rows(rows, body, dimensions);
  for (const ProbeSummary& probe : summary.probes) {
    if (summary.probes.size() > most_printed_items || probe.samples.size() > 3) continue;
    for (std::size_t point = 0; point < probe.samples.size(); ++point)
      rows.push_back(
          {point == 0 ? probe.name : "", fmt::format("at {}: velocity {} m/s, pressure {:.6g} Pa",
                                                     format_vector(probe.points[point], dimensions),
                                                     format_vector(probe.samples[point].velocity, dimensions),
                                                     probe.samples[point].pressure)});
  }
  text += format_table(rows);

  int passed = 0;
  for (const ExpectationResult& result : summary.expectations) {
    text += expectation_line(result);
    passed += result.passed ? 1 : 0;
  }
  if (!summary.expectations.empty())
    text += fmt::format("{} of {} expectations met\n", passed, summary.expectations.size());
  return text;
}

}  // namespace ostro
