#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/expression_tokens.hpp"
#include "io/case/sections.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

constexpr std::size_t most_probe_points = 1'000'000;
constexpr double rounding_margin = 1e-6;  ///< Cells.

Span read_span(const CaseNode& seconds, const CaseNode& steps, const Span& otherwise = {}) {
  if (seconds.valid) return {.seconds = seconds.number()};
  if (steps.valid) return {.steps = std::int64_t(steps.number())};
  return otherwise;
}

Span read_period(const CaseNode& section, const Span& otherwise = {}) {
  return read_span(section["every"], section["every_steps"], otherwise);
}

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
    const auto count = int(node["count"].number(100));
    for (int i = 0; i < count; ++i) {
      const double share = double(i) / std::max(count - 1, 1);
      probe.points.push_back(
          {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share), std::lerp(from.z, to.z, share)});
    }
  }
  return probe;
}

/// The cells whose centres lie in the box.
void cut_to_box(const CaseNode& box, const Domain& domain, Reading& reading, CellBox& cells) {
  if (!box["min"].valid || !box["max"].valid) return;
  const Vec3 low = (box["min"].vector() - domain.origin) / domain.spacing;
  const Vec3 high = (box["max"].vector() - domain.origin) / domain.spacing;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const auto clamped = [&](double index) {
      return int(std::clamp(index, 0.0, double(domain.cells[axis])));
    };
    cells.begin[axis] = clamped(std::ceil(low[axis] - 0.5 - rounding_margin));
    cells.end[axis] = clamped(std::floor(high[axis] + 0.5 + rounding_margin));
    if (cells.end[axis] <= cells.begin[axis]) {
      reading.faults.add(
          box.where,
          fmt::format("holds no cell of the domain along {}; for a plane use 'slice'", "xyz"[axis]));
    }
  }
}

Region read_region(const CaseNode& section, const Domain& domain, Reading& reading) {
  Region region{{{}, domain.cells}};
  cut_to_box(section["box"], domain, reading, region.box);
  for (const CaseNode& cut : section["slice"].children) {
    if (!cut.valid) continue;
    const int axis = cut.key[0] - 'x';
    Vec3 point = domain.origin;
    point[axis] = cut.number();
    if (axis >= domain.dimensions) {
      reading.faults.add(cut.where, "a 2D case has no z; remove it");
    } else if (check_inside(cut, point, domain, rounding_margin, reading)) {
      const auto cell = int((point[axis] - domain.origin[axis]) / domain.spacing + rounding_margin);
      region.box.begin[axis] = std::min(cell, domain.cells[axis] - 1);
      region.box.end[axis] = region.box.begin[axis] + 1;
    }
  }
  const CaseNode& stride = section["stride"];
  region.stride = read_counts(stride, stride.kind == CaseNode::Kind::scalar ? int(stride.number(1)) : 1);
  if (domain.dimensions == 2) region.stride.z = 1;
  return region;
}

void read_output(const CaseNode& section, const Domain& domain, Reading& reading, OutputSettings& output) {
  output.every = read_period(section);
  output.history_every = read_period(section["history"]);
  output.surfaces = section["surfaces"].number(1) != 0;
  output.region = read_region(section, domain, reading);
  if (section["fields"].valid) output.fields.clear();
  for (const CaseNode& field : section["fields"].children) {
    if (std::ranges::find(output.fields, field.text) == output.fields.end())
      output.fields.push_back(field.text);
  }
  for (const CaseNode& view : section["views"].children) {
    output.views.push_back(
        {view["name"].word(), read_region(view, domain, reading), read_period(view, output.every)});
  }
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
                          .relative = trimmed(tolerance.text).ends_with('%'),
                          .source = node["source"].word(),
                          .where = node.where};
  // A parameter such as `margin: 2%` is a percentage too.
  const auto parameter = reading.scope.dimensions.find(std::string(trimmed(tolerance.text)));
  if (parameter != reading.scope.dimensions.end() && parameter->second == Dimension{})
    expectation.relative = true;
  if (expectation.relative && node["value"].valid && expectation.value == 0) {
    reading.faults.add(tolerance.where, "a percentage of 0 is 0; give an absolute tolerance");
  }
  return expectation;
}

}  // namespace

void read_plan(const CaseNode& root, const std::optional<Domain>& domain, Reading& reading, Job& job) {
  const CaseNode& run = root["run"];
  job.run = {read_span(run["until"], run["steps"]), optional_number(run["steady"]),
             optional_number(root["statistics"]["from"])};
  if (job.run.statistics_from && job.run.length.seconds &&
      *job.run.statistics_from > *job.run.length.seconds) {
    reading.warnings.push_back(
        locate(root["statistics"]["from"].where, "lies after run.until, so this run gathers no statistics"));
  }
  if (root["initial"]["from"].valid) job.initial_from = root["initial"]["from"].text;

  const CaseNode& checkpoint = root["checkpoint"];
  job.checkpoint = {checkpoint["enabled"].number(1) != 0, optional_number(checkpoint["every_minutes"]),
                    read_period(checkpoint).steps};
  for (const CaseNode& node : root["expect"].children)
    job.expectations.push_back(read_expectation(node, reading));

  check_item_names(root["probes"], reading);
  check_item_names(root["output"]["views"], reading);
  if (!domain) return;
  read_output(root["output"], *domain, reading, job.output);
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
