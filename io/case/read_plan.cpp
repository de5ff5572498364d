#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/expression_tokens.hpp"
#include "io/case/sections.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

constexpr std::size_t most_probe_points = 1'000'000;

Probe read_probe(const CaseNode& node, const Domain& domain, Reading& reading) {
  Probe probe{.name = node["name"].word(), .where = node.where};
  const auto is_inside = [&](const CaseNode& point) {
    return point.valid && check_inside(point, point.vector(), domain, rounding_margin, reading);
  };
  if (node["points"].valid && node["points"].children.empty())
    reading.faults.add(node["points"].where, "needs at least one point");
  for (const CaseNode& point : node["points"].children) {
    if (is_inside(point)) probe.points.push_back(point.vector());
  }
  const bool starts_inside = is_inside(node["from"]);
  if (is_inside(node["to"]) && starts_inside) {
    const Vec3 from = node["from"].vector();
    const Vec3 to = node["to"].vector();
    const auto count = int(node["count"].number());
    for (int i = 0; i < count; ++i) {
      const double share = double(i) / std::max(count - 1, 1);
      probe.points.push_back(
          {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share), std::lerp(from.z, to.z, share)});
    }
  }
  return probe;
}

/// Writes in the value of each parameter that stands alone, and so is no step of a path.
std::string with_parameter_values(std::string_view text, Scope& scope) {
  std::string result;
  while (!text.empty()) {
    const std::string word(text.substr(
        0, std::max<std::size_t>(
               {name_length(text), number_length(text.substr(0, text[0] == '.' ? 0 : text.size())), 1})));
    text.remove_prefix(word.size());
    const bool is_step = result.ends_with('.') || text.starts_with('.') || text.starts_with('[');
    const auto found = is_step ? scope.values.end() : scope.values.find(word);
    if (found != scope.values.end()) scope.used.insert(word);
    result += found == scope.values.end() ? word : fmt::format("({})", found->second);
  }
  return result;
}

Expectation read_expectation(const CaseNode& node, Reading& reading) {
  const CaseNode& tolerance = node["tolerance"];
  Expectation expectation{.quantity = with_parameter_values(trimmed(node["quantity"].word()), reading.scope),
                          .value = node["value"].number(),
                          .tolerance = tolerance.number(),
                          .relative = is_percentage(tolerance, reading.scope),
                          .source = node["source"].word(),
                          .where = node.where,
                          .at = optional_number(node["at"])};
  if (expectation.relative && node["value"].valid && expectation.value == 0) {
    reading.faults.add(tolerance.where, "a percentage of 0 is 0; give an absolute tolerance");
  }
  return expectation;
}

}  // namespace

bool is_percentage(const CaseNode& tolerance, const Scope& scope) {
  const std::string text(trimmed(tolerance.text));
  const auto parameter = scope.units.find(text);
  return text.ends_with('%') ||
         (parameter != scope.units.end() && parameter->second.dimension == Dimension{});
}

void read_plan(const CaseNode& root, const std::optional<Domain>& domain, Reading& reading, Job& job) {
  const CaseNode& run = root["run"];
  job.run = {read_span(run["until"], run["steps"]), optional_number(run["steady"]),
             optional_number(root["statistics"]["from"])};
  job.run.ends_when_mixed = run["mixed"].number() != 0;
  if (root["initial"]["from"].valid) job.initial_from = root["initial"]["from"].text;

  const CaseNode& checkpoint = root["checkpoint"];
  job.checkpoint = {checkpoint["enabled"].number() != 0, optional_number(checkpoint["every_minutes"]),
                    read_period(checkpoint).steps};
  for (const CaseNode& node : root["expect"].children) {
    job.expectations.push_back(read_expectation(node, reading));
    if (run["until"].valid && node["at"].number() > run["until"].number())
      reading.warnings.push_back(
          locate(node["at"].where, "lies after run.until, so this run cannot meet it"));
  }

  check_item_names(root["probes"], reading);
  check_item_names(root["output"]["views"], reading);
  check_item_names(root["output"]["images"], reading);
  if (domain) read_output(root["output"], *domain, job.flow, reading, job.output);
  read_statistics(root, reading, job);
  if (!domain) return;
  std::size_t points = 0;
  for (const CaseNode& node : root["probes"].children) {
    job.flow.probes.push_back(read_probe(node, *domain, reading));
    job.output.probe_every.push_back(read_period(node));
    points += job.flow.probes.back().points.size();
    if (points > most_probe_points)
      return reading.faults.add(node.where, "the probes pass the limit of 1,000,000 points in all");
  }
}

}  // namespace ostro
