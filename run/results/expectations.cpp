#include "run/results/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/spelling.hpp"
#include "run/monitors/monitors.hpp"
#include "run/motion/motion_kinds.hpp"

namespace ostro {
namespace {

using Numbers = std::map<std::string, double>;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool starts_path(char letter) { return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z'; }

bool continues_path(char letter) {
  return starts_path(letter) || is_digit(letter) || letter == '_' || letter == '.' || letter == '[' ||
         letter == ']' || (letter & 0x80) != 0;
}

/// The path itself, or the same with closing indices written as ".3.0" instead of "[3][0]".
Numbers::const_iterator find_number(const Numbers& numbers, std::string path) {
  std::string indices;
  while (true) {
    const auto found = numbers.find(path + indices);
    const std::size_t dot = path.find_last_not_of("0123456789");
    if (found != numbers.end() || dot == std::string::npos || dot + 1 == path.size() || path[dot] != '.')
      return found;
    indices.insert(0, "[" + path.substr(dot + 1) + "]");
    path.resize(dot);
  }
}

std::string describe_unknown_path(const Numbers& numbers, const std::string& path, const char* holder) {
  for (const char* separator : {"[", "."})
    if (const auto inside = numbers.lower_bound(path + separator);
        inside != numbers.end() && inside->first.starts_with(path + separator))
      return fmt::format("{} is not one number; name one, such as {}", in_quotes(path), inside->first);
  std::vector<std::string> paths;
  paths.reserve(numbers.size());
  for (const auto& number : numbers) paths.push_back(number.first);
  const std::string nearest = nearest_word(path, paths);
  return fmt::format(
      "{} will have no {}{}", holder, in_quotes(path),
      nearest.empty() ? "; docs/reference/output.md lists its keys" : "; did you mean '" + nearest + "'?");
}

/// The quantity with each path replaced. Names may hold spaces and hyphens, so the longest known path wins.
std::string replace_paths(const Expectation& expected, const Numbers& numbers,
                          const std::function<std::string(double)>& replacement) {
  const std::string& text = expected.quantity;
  std::string formula;
  for (std::size_t at = 0; at < text.size();) {
    if (!starts_path(text[at]) || (at > 0 && (is_digit(text[at - 1]) || text[at - 1] == '.'))) {
      formula += text[at++];  // An operator or a part of a number.
      continue;
    }
    std::size_t word_end = at, path_end = at;
    while (word_end < text.size() && continues_path(text[word_end])) ++word_end;
    double value = 0;
    constexpr std::size_t longest_path = 400;
    for (std::size_t end = word_end; end <= std::min(text.size(), at + longest_path); ++end) {
      if (end < text.size() && continues_path(text[end])) continue;
      if (const auto found = find_number(numbers, text.substr(at, end - at)); found != numbers.end()) {
        path_end = end;
        value = found->second;
      }
    }
    const std::string word = text.substr(at, word_end - at);
    const std::size_t next = text.find_first_not_of(' ', word_end);
    if (path_end > at) {
      formula += "(" + replacement(value) + ")";
    } else if (word == "pi" || (next != std::string::npos && text[next] == '(')) {
      formula += word;
    } else {
      throw Error(ExitCode::bad_input,
                  describe_unknown_path(numbers, word, expected.at ? "history.csv" : summary_name),
                  expected.where);
    }
    at = std::max(word_end, path_end);
  }
  return formula;
}

BodySummary outline_body(const Body& body, const Case& flow) {
  BodyStatistics statistics{.cm = SignalStatistics(), .torque = Triple<SignalStatistics>()};
  BodySummary outline{.name = body.name, .rotor = rotor_of(body, flow)};
  if (body.moves()) {
    statistics.motion.emplace();
    outline.motion = {.morison = is_shaken(body, flow) ? std::optional(MorisonCoefficients()) : std::nullopt};
  }
  outline.statistics = statistics;
  return outline;
}

/// A summary with every key that a run of the job might have.
Summary outline_summary(const RunPlan& plan, const Monitors& monitors) {
  const Job& job = plan.job;
  Summary summary;
  summary.domain = job.flow.domain;
  summary.levels.resize(plan_levels(job.flow)->back().halvings + 1);
  if (!job.flow.bodies.empty()) summary.permeability = 0;
  summary.distance_to_steady = 0;
  if (job.run.steady) summary.velocity_change = 0;
  for (const std::string& name : port_names(job.flow)) summary.ports.push_back({name});
  for (const Body& body : job.flow.bodies) summary.bodies.push_back(outline_body(body, job.flow));
  if (rotor_in_vessel(job.flow)) summary.torque_balance.emplace();
  if (has_moving_bodies(job.flow)) summary.departure.emplace();
  for (int face = 0; face < 2 * summary.domain.dimensions; ++face)
    if (has_wall_model(job.flow, job.flow.faces[face])) summary.walls.push_back({face});
  for (const Probe& probe : job.flow.probes)
    summary.probes.push_back(
        {probe.name, probe.points, std::vector<FlowSample>(probe.points.size()),
         ProbeScalars(monitors.scalar_outline().size(), std::vector<double>(probe.points.size()))});
  summary.scalars = monitors.scalar_outline();
  for (ScalarResults& scalar : summary.scalars) {
    scalar.course = {.drive_period = 0, .steadiness = {.is_closing_in = true}, .statistics_from = 0};
    for (ScalarQuantity& quantity : scalar.quantities) quantity.statistics.emplace();
  }
  if (!summary.scalars.empty()) summary.frozen_since = 0;
  summary.statistics.emplace().ports.resize(summary.ports.size());
  if (plan.schedule.averages_fields) summary.averages.emplace();
  for (const PlaneProfile& profile : job.averages.profiles)
    summary.profiles.push_back(
        {profile.name, profile.axis, std::vector<PlaneAverage>(summary.domain.cells[profile.axis])});
  for (ProfileSummary& profile : summary.profiles)
    add_scalar_profiles(profile, job.flow, [&](int) { return std::vector<double>(profile.planes.size()); });
  summary.flow_values = monitors.flow_values(summary);
  summary.confidence.resize(job.run.confidence.size());
  summary.ranks.resize(job.flow.execution.ranks->count());
  return summary;
}

/// A row of the history by its columns, and by the paths that the same quantities have in the summary.
Numbers with_summary_paths(const HistoryRow& row) {
  Numbers numbers = row;
  for (const auto& [column, value] : row) {
    std::string path = column.find('.') == std::string::npos ? "flow." + column : column;
    if (path.size() > 2 && path[path.size() - 2] == '_')
      path.replace(path.size() - 2, 2, fmt::format("[{}]", path.back() - 'x'));
    numbers[path] = value;
  }
  return numbers;
}

void check_confidence(const Confidence& target, const Job& job) {
  std::vector<std::string> paths;
  for (const auto& source : mean_quantities(job.flow)) paths.push_back(source.first);
  if (has_scalars(job.flow)) {
    const RunPlan plan(job);
    const Monitors monitors(plan);
    for (const ScalarResults& scalar : monitors.scalar_outline())
      for (const ScalarQuantity& quantity : scalar.quantities) paths.push_back(dotted(quantity.path));
  }
  if (std::ranges::count(paths, target.quantity) > 0) return;
  const std::string nearest = nearest_word(target.quantity, paths);
  throw Error(
      ExitCode::bad_input,
      fmt::format(
          "{} has no error bar; {}", in_quotes(target.quantity),
          nearest.empty()
              ? "name a body's cd, cl, force[0] or power, a boundary's flow_rate or pressure, a heat_flow, "
                "nusselt "
                "or mixing, or "
                "the flow's mean_velocity[0], kinetic_energy, enstrophy, pressure_drop or permeability"
              : "did you mean '" + nearest + "'?"),
      target.where);
}

}  // namespace

void check_expectation_paths(const Job& job) {
  std::string faults;
  const auto note_fault = [&](const std::function<void()>& check) {
    try {
      check();
    } catch (const Error& fault) {
      faults += (faults.empty() ? "" : "\n") + std::string(fault.what());
    }
  };
  for (const Confidence& target : job.run.confidence) note_fault([&] { check_confidence(target, job); });
  Numbers numbers, row;
  if (!job.expectations.empty()) {
    const RunPlan plan(job);
    const Monitors monitors(plan);
    numbers = summary_numbers(outline_summary(plan, monitors));
    row = with_summary_paths(history_values(plan, monitors.history_cells(), blank_record_of(job.flow)));
  }
  for (const Expectation& expected : job.expectations)
    note_fault([&] {
      // A variable for each path has the formula parsed but not evaluated.
      const auto variable = [](double) { return "x"; };
      const Expression parsed(replace_paths(expected, expected.at ? row : numbers, variable), {},
                              expected.where);
    });
  if (!faults.empty()) throw Error(ExitCode::bad_input, faults);
}

std::vector<ExpectationResult> judge_expectations(const std::vector<Expectation>& expectations,
                                                  const Summary& summary) {
  if (expectations.empty()) return {};
  const Numbers numbers = summary_numbers(summary);
  std::vector<ExpectationResult> results;
  for (const Expectation& expected : expectations) {
    ExpectationResult& result = results.emplace_back(ExpectationResult{expected});
    try {
      const auto digits = [](double value) { return fmt::format("{}", value); };
      Numbers row;
      if (expected.at && summary.marked_rows.contains(*expected.at))
        row = with_summary_paths(summary.marked_rows.at(*expected.at));
      result.actual = Expression(replace_paths(expected, expected.at ? row : numbers, digits), {})();
    } catch (const Error&) {
      result.actual = std::numeric_limits<double>::quiet_NaN();
    }
    result.allowed = expected.tolerance * (expected.relative ? std::abs(expected.value) : 1);
    result.passed = std::abs(result.actual - expected.value) <= result.allowed;
  }
  return results;
}

void judge_expectations(const Job& job, Summary& summary, const std::filesystem::path& history) {
  Ranks& ranks = *job.flow.execution.ranks;
  for (const Expectation& expected : job.expectations)
    if (expected.at && !summary.marked_rows.contains(*expected.at) && !history.empty() && ranks.is_first())
      summary.marked_rows[*expected.at] =
          read_history_values(history, steps_for(*expected.at, summary.scaling.units.time_step));
  summary.expectations = judge_expectations(job.expectations, summary);
  for (ExpectationResult& result : summary.expectations) {
    result.actual = ranks.each(result.actual).front();
    result.passed = ranks.each(int(result.passed)).front() != 0;
  }
}

}  // namespace ostro
