#include <fmt/format.h>

#include <cmath>

#include "io/output/startup_table.hpp"
#include "io/output/summary.hpp"

namespace ostro {
namespace {

constexpr std::size_t most_printed_items = 12;

std::string with_interval(double mean, double interval) {
  return fmt::format("{:.6g}{}", mean, std::isfinite(interval) ? fmt::format(" +- {:.2g}", interval) : "");
}

std::string with_interval(const SignalStatistics& signal) {
  return with_interval(signal.mean, signal.interval);
}

std::string with_intervals(const Triple<SignalStatistics>& vector, int dimensions) {
  return fmt::format("({}, {}{})", with_interval(vector.x), with_interval(vector.y),
                     dimensions == 3 ? ", " + with_interval(vector.z) : "");
}

/// Whether a mean says more than the last value does.
bool fluctuates(const SignalStatistics& signal, double scale) {
  return std::isfinite(signal.interval) && signal.max - signal.min > 1e-4 * std::abs(scale);
}

void add_body_rows(std::vector<TableRow>& rows, const BodySummary& body, int dimensions, bool is_steady) {
  const char* unit = dimensions == 2 ? "N/m" : "N";
  rows.push_back(
      {body.name,
       fmt::format("{}force {} {}",
                   body.has_coefficients ? fmt::format("cd {:.6g}, cl {:.6g}, ", body.cd, body.cl) : "",
                   format_vector(body.load.force, dimensions), unit)});
  if (!body.statistics || is_steady) return;
  const BodyStatistics& settled = *body.statistics;
  const double scale = std::hypot(settled.cd.mean, settled.cl.mean);
  if (!fluctuates(settled.cd, scale) && !fluctuates(settled.cl, scale)) return;
  const auto spread = [](const SignalStatistics& signal) {
    return fmt::format("{} ({:.5g} to {:.5g})", with_interval(signal), signal.min, signal.max);
  };
  const std::string since = fmt::format("from {:.4g} s", settled.from);
  if (!body.has_coefficients) {
    rows.push_back(
        {"", fmt::format("{}: mean force {} {}", since, with_intervals(settled.force, dimensions), unit)});
    return;
  }
  rows.push_back(
      {"", fmt::format("{}: mean cd {}, mean cl {}", since, spread(settled.cd), spread(settled.cl))});
  if (settled.periods > 1)
    rows.push_back({"", fmt::format("{} periods: Strouhal {:.5g}", settled.periods, settled.strouhal)});
}

void add_flow_rows(std::vector<TableRow>& rows, const Summary& summary) {
  const int dimensions = summary.domain.dimensions;
  const FlowTotals& totals = summary.totals;
  const FlowStatistics* means =
      summary.statistics && summary.status != RunStatus::steady ? &*summary.statistics : nullptr;
  const auto add_means = [&](const std::string& text) {
    rows.push_back({"", fmt::format("from {:.4g} s: {}", means->from, text)});
  };
  rows.push_back({"flow", fmt::format("mean velocity {} m/s, max speed {:.5g} m/s",
                                      format_vector(totals.mean_velocity, dimensions), totals.max_speed)});
  if (means != nullptr && fluctuates(means->kinetic_energy, means->kinetic_energy.mean))
    add_means(fmt::format("mean velocity {} m/s, kinetic energy {} m^2/s^2",
                          with_intervals(means->mean_velocity, dimensions),
                          with_interval(means->kinetic_energy)));
  // Elsewhere the energy changes by more than dissipation.
  const Dissipation& decay = summary.dissipation;
  const bool is_free = summary.domain.periodic.x && summary.domain.periodic.y && summary.scaling.push == 0;
  if (is_free && summary.ports.empty() && summary.bodies.empty() && decay.peak > 0)
    rows.push_back(
        {"dissipation",
         fmt::format("peak {:.6g} m^2/s^3 at t = {:.4g} s; of resolved vorticity {:.6g} at {:.4g} s",
                     decay.peak, decay.peak_time, summary.viscous_dissipation.peak,
                     summary.viscous_dissipation.peak_time)});
  rows.push_back({"density", fmt::format("variation {:.3g} %, mass drift {:.2g}",
                                         100 * totals.density_variation, totals.mass_drift)});
  if (summary.permeability) {
    rows.push_back({"permeability",
                    fmt::format("{:.6g} m^2 at porosity {:.4g}", *summary.permeability, totals.porosity)});
    if (means != nullptr && fluctuates(means->permeability, means->permeability.mean))
      add_means(fmt::format("mean {} m^2", with_interval(means->permeability)));
  }
  for (std::size_t number = 0; number < summary.ports.size(); ++number) {
    const PortFlow& port = summary.ports[number];
    rows.push_back({port.name, fmt::format("flow rate {:.6g} m^{}/s, pressure {:.6g} Pa", port.flow_rate,
                                           dimensions, port.pressure)});
    if (means == nullptr) continue;
    const auto& [flow_rate, pressure] = means->ports[number];
    const double speed = summary.scaling.reference_velocity;
    if (fluctuates(flow_rate, flow_rate.mean) ||
        fluctuates(pressure, summary.scaling.units.density * speed * speed))
      add_means(fmt::format("mean flow rate {} m^{}/s, mean pressure {} Pa", with_interval(flow_rate),
                            dimensions, with_interval(pressure)));
  }
}

void add_average_rows(std::vector<TableRow>& rows, const Summary& summary) {
  const int dimensions = summary.domain.dimensions;
  if (summary.averages)
    rows.push_back({"averages", fmt::format("{} samples from {:.4g} s", summary.averages->samples,
                                            summary.averages->from)});
  for (const ProfileSummary& profile : summary.profiles) {
    const ProfileFigures figures = figures_of(profile);
    rows.push_back({profile.name, fmt::format("bulk velocity {} m/s, peak rms {} m/s",
                                              format_vector(figures.bulk_velocity, dimensions),
                                              format_vector(figures.peak_rms_velocity, dimensions))});
  }
  for (const ConfidenceResult& result : summary.confidence)
    rows.push_back({"confidence", fmt::format("{} = {}, wanted +- {:.2g}", result.quantity,
                                              with_interval(result.mean, result.interval), result.wanted)});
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
  return fmt::format("  {}  {}{} {}{}\n", result.passed ? "pass" : "FAIL", expected.quantity,
                     expected.at ? fmt::format(" at t = {:g} s", *expected.at) : "", outcome,
                     expected.source.empty() ? "" : "  [" + expected.source + "]");
}

}  // namespace

std::string summary_text(const Summary& summary) {
  const int dimensions = summary.domain.dimensions;
  std::string text = fmt::format("{}: {} at t = {:.6g} s, after {} steps ({}, {:.0f} MLUPS)\n", summary.name,
                                 name_of(summary.status), summary.time, summary.steps,
                                 format_duration(summary.seconds), summary.mlups);
  if (summary.status == RunStatus::diverged) return text;

  std::vector<TableRow> rows;
  add_flow_rows(rows, summary);
  if (summary.bodies.size() <= most_printed_items)
    for (const BodySummary& body : summary.bodies)
      add_body_rows(rows, body, dimensions, summary.status == RunStatus::steady);
  for (const ProbeSummary& probe : summary.probes) {
    if (summary.probes.size() > most_printed_items || probe.samples.size() > 3) continue;
    for (std::size_t point = 0; point < probe.samples.size(); ++point)
      rows.push_back(
          {point == 0 ? probe.name : "", fmt::format("at {}: velocity {} m/s, pressure {:.6g} Pa",
                                                     format_vector(probe.points[point], dimensions),
                                                     format_vector(probe.samples[point].velocity, dimensions),
                                                     probe.samples[point].pressure)});
  }
  add_average_rows(rows, summary);
  text += format_table(rows);
  if (text.find(" +- ") != std::string::npos) text += "  (+- is the 95 % interval of a mean over time)\n";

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
