#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "run/heat/heat_results.hpp"
#include "run/motion/motion_text.hpp"
#include "run/results/coefficients.hpp"
#include "run/results/judged_text.hpp"
#include "run/results/summary.hpp"
#include "run/species/species_results.hpp"
#include "run/startup_table.hpp"

namespace ostro {
namespace {

constexpr std::size_t most_printed_items = 12;

std::string with_intervals(const Triple<SignalStatistics>& vector, int dimensions) {
  return fmt::format("({}, {}{})", with_interval(vector.x), with_interval(vector.y),
                     dimensions == 3 ? ", " + with_interval(vector.z) : "");
}

std::string y_plus_text(const YPlus& y_plus) {
  return fmt::format("y+ {:.4g} on average, and {:.4g} at most", y_plus.mean, y_plus.max);
}

void add_wall_rows(std::vector<TableRow>& rows, const Summary& summary) {
  for (const WallSummary& wall : summary.walls) {
    const std::string name = face_names.at(wall.face);
    const std::string text =
        fmt::format("mean wall shear {} Pa, {}", format_vector(wall.mean_shear, summary.domain.dimensions),
                    y_plus_text(wall.y_plus));
    rows.push_back({name, with_verdicts(summary.trust, {{text, "boundaries." + name}})});
  }
}

void add_body_rows(std::vector<TableRow>& rows, const BodySummary& body, const Summary& summary) {
  const int dimensions = summary.domain.dimensions;
  const bool is_steady = summary.status == RunStatus::steady;
  const char* unit = dimensions == 2 ? "N/m" : "N";
  const std::string prefix = "bodies." + body.name;
  std::vector<JudgedText> parts;
  if (body.has_coefficients)
    parts = {{fmt::format("cd {:.6g}", body.cd), prefix + ".cd"},
             {fmt::format("cl {:.6g}", body.cl), prefix + ".cl"}};
  // A moment that is zero by symmetry would only show its rounding.
  const auto shows = [&](double cm) {
    return body.has_coefficients && std::abs(cm) > 1e-3 * std::abs(body.cd);
  };
  if (shows(body.cm)) parts.push_back({fmt::format("cm {:.6g}", body.cm), prefix + ".cm"});
  parts.push_back(
      {fmt::format("force {} {}", format_vector(body.load.force, dimensions), unit), prefix + ".force"});
  rows.push_back({body.name, with_verdicts(summary.trust, parts)});
  // A torque that is zero by symmetry would only show its rounding.
  if (const Vec3 torque = body.load.torque;
      norm(torque) > 1e-5 * norm(body.load.force) * summary.scaling.reference_length) {
    const std::string text = dimensions == 2 ? fmt::format("torque {:.6g} N m/m", torque.z)
                                             : fmt::format("torque {} N m", format_vector(torque, 3));
    rows.push_back({"", with_verdicts(summary.trust, {{text, prefix + ".torque"}})});
  }
  if (!body.motion && (summary.numerics.smagorinsky || summary.numerics.wall_model))
    rows.push_back({"", y_plus_text(body.y_plus)});
  if (!body.statistics || is_steady) return;
  const BodyStatistics& settled = *body.statistics;
  if (summary.torque_balance && settled.torque && !body.rotor &&
      fluctuates(settled.torque->z + settled.torque->x + settled.torque->y, norm(body.load.torque)))
    rows.push_back({"", dimensions == 2
                            ? fmt::format("mean torque {} N m/m", with_interval(settled.torque->z))
                            : fmt::format("mean torque {} N m", with_intervals(*settled.torque, 3))});
  // A body that falls or rises has no settled part to take a mean over.
  if (body.motion && !summary.is_to_settle && settled.periods == 0) return;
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
  if (settled.cm && shows(settled.cm->mean)) rows.push_back({"", "mean cm " + spread(*settled.cm)});
  if (settled.periods > 1 && settled.strouhal > 0)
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
  const auto add_judged = [&](const std::string& label, const std::vector<JudgedText>& parts) {
    rows.push_back({label, with_verdicts(summary.trust, parts)});
  };
  add_judged("flow", {{fmt::format("mean velocity {} m/s, max speed {:.5g} m/s",
                                   format_vector(totals.mean_velocity, dimensions), totals.max_speed),
                       "flow.mean_velocity"}});
  if (means != nullptr && fluctuates(means->kinetic_energy, means->kinetic_energy.mean))
    add_means(fmt::format("mean velocity {} m/s, kinetic energy {} m^2/s^2",
                          with_intervals(means->mean_velocity, dimensions),
                          with_interval(means->kinetic_energy)));
  if (summary.frozen_since)
    rows.push_back({"", fmt::format("it was steady from {:.4g} s, and was not stepped after that",
                                    *summary.frozen_since)});
  if (summary.has_bulk_velocity()) {
    add_judged("friction",
               {{fmt::format("pressure gradient {:.6g} Pa/m, driving acceleration {:.6g} m/s^2, at a bulk "
                             "speed of {:.6g} m/s",
                             summary.flow_value("pressure_gradient"),
                             summary.flow_value("driving_acceleration"), summary.flow_value("bulk_speed")),
                 "flow.pressure_gradient"}});
    if (means != nullptr && fluctuates(means->pressure_gradient, means->pressure_gradient.mean))
      add_means(fmt::format("mean {} Pa/m, {} m/s^2", with_interval(means->pressure_gradient),
                            with_interval(means->driving_acceleration)));
  }
  // Elsewhere the energy changes by more than dissipation.
  const double peak = summary.flow_value("peak_dissipation");
  const bool is_free = summary.domain.periodic.x && summary.domain.periodic.y && summary.scaling.push == 0;
  if (is_free && summary.ports.empty() && summary.bodies.empty() && peak > 0)
    rows.push_back(
        {"dissipation",
         fmt::format("peak {:.6g} m^2/s^3 at t = {:.4g} s; of resolved vorticity {:.6g} at {:.4g} s", peak,
                     summary.flow_value("peak_dissipation_time"),
                     summary.flow_value("peak_viscous_dissipation"),
                     summary.flow_value("peak_viscous_dissipation_time"))});
  rows.push_back({"density", fmt::format("variation {:.3g} %, mass drift {:.2g}",
                                         100 * totals.density_variation, totals.mass_drift)});
  if (summary.permeability) {
    add_judged("permeability",
               {{fmt::format("{:.6g} m^2 at porosity {:.4g}", *summary.permeability, summary.sample.porosity),
                 "flow.permeability"}});
    if (means != nullptr && fluctuates(means->permeability, means->permeability.mean))
      add_means(fmt::format("mean {} m^2", with_interval(means->permeability)));
  }
  const double speed = summary.scaling.reference_velocity,
               stress = summary.scaling.units.density * speed * speed;
  // A free stream has no pressure drop, and what passes a far field has no verdict.
  const auto is_result = [&](const std::string& path) {
    return summary.trust.results.empty() || summary.trust.results.contains(path);
  };
  if (summary.ports.size() > 1 && is_result("flow.pressure_drop")) {
    add_judged("pressure drop",
               {{fmt::format("{:.6g} Pa", through_flow(summary.ports).pressure_drop), "flow.pressure_drop"}});
    if (means != nullptr && fluctuates(means->pressure_drop, std::max(stress, means->pressure_drop.mean)))
      add_means(fmt::format("mean {} Pa", with_interval(means->pressure_drop)));
  }
  for (std::size_t number = 0; number < summary.ports.size(); ++number) {
    const PortFlow& port = summary.ports[number];
    const std::string prefix = "boundaries." + port.name;
    if (!is_result(prefix + ".flow_rate")) continue;
    add_judged(port.name,
               {{fmt::format("flow rate {:.6g} m^{}/s", port.flow_rate, dimensions), prefix + ".flow_rate"},
                {fmt::format("pressure {:.6g} Pa", port.pressure), prefix + ".pressure"}});
    if (means == nullptr) continue;
    const auto& [flow_rate, pressure] = means->ports[number];
    if (fluctuates(flow_rate, flow_rate.mean) || fluctuates(pressure, stress))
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

void add_probe_rows(std::vector<TableRow>& rows, const ProbeSummary& probe, const Summary& summary) {
  const int dimensions = summary.domain.dimensions;
  for (std::size_t point = 0; point < probe.samples.size(); ++point) {
    const FlowSample& sample = probe.samples[point];
    const std::string reading = fmt::format("velocity {} m/s, pressure {:.6g} Pa",
                                            format_vector(sample.velocity, dimensions), sample.pressure);
    std::vector<JudgedText> parts;
    if (!std::isnan(sample.pressure)) parts.push_back({reading, "probes." + probe.name});
    if (std::isnan(sample.pressure) && !std::isnan(sample.velocity.x))
      parts.push_back({"inside a moving body", "probes." + probe.name});
    for (std::size_t scalar = 0; scalar < summary.scalars.size(); ++scalar) {
      const ScalarResults& results = summary.scalars[scalar];
      if (const double value = probe.scalars[scalar][point]; !std::isnan(value))
        parts.push_back(
            {fmt::format("{} {:.6g}{}", keys_in_probe(results).back(), value, results.is_heat() ? " K" : ""),
             dotted(path_of_probe(probe, results))});
    }
    const std::string text = parts.empty() ? "inside a solid" : with_verdicts(summary.trust, parts);
    rows.push_back({point == 0 ? probe.name : "",
                    fmt::format("at {}: {}", format_vector(probe.points[point], dimensions), text)});
  }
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
  std::string text = fmt::format("{}: {} at t = {:.6g} s, after {} steps ({}, {:.0f} MLUPS)\n", summary.name,
                                 name_of(summary.status), summary.time, summary.steps,
                                 format_duration(summary.seconds), summary.mlups);
  if (summary.status == RunStatus::diverged) return text;
  if (summary.departure) text += "  " + summary.departure->message + "\n";

  std::vector<TableRow> rows;
  for (const ScalarResults& scalar : summary.scalars)
    (scalar.is_heat() ? add_heat_rows : add_species_rows)(rows, scalar, summary);
  add_flow_rows(rows, summary);
  add_wall_rows(rows, summary);
  if (summary.bodies.size() <= most_listed_bodies)
    for (const BodySummary& body : summary.bodies) {
      add_body_rows(rows, body, summary);
      add_motion_rows(rows, body, summary);
    }
  if (summary.torque_balance) {
    const std::string share = with_interval(scaled(100, *summary.torque_balance));
    rows.push_back({"torque balance", with_verdicts(summary.trust, {{"the other bodies take up " + share +
                                                                         " % of the rotor's torque",
                                                                     "flow.torque_balance"}})});
  }

  for (const ProbeSummary& probe : summary.probes)
    if (summary.probes.size() <= most_printed_items && probe.samples.size() <= 3)
      add_probe_rows(rows, probe, summary);
  add_average_rows(rows, summary);
  rows.push_back({"trust", name_of(summary.trust.verdict)});
  for (const std::string& reason : summary.trust.reasons) rows.push_back({"", reason});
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
