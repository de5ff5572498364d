#include "report/page/histories.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "io/support/csv_reader.hpp"
#include "io/support/text.hpp"
#include "report/page/thinned_line.hpp"

namespace ostro::report {
namespace {

constexpr std::size_t most_lines = 8;
constexpr const char* energy_residual = "energy residual";

struct HistoryColumn {
  std::size_t index = 0;
  bool is_total = false;      ///< Such a column repeats itself in rows that only have fresh forces.
  bool starts_empty = false;  ///< It is measured during a step, so step 0 has none.
  ThinnedLine line;
};

/// A run that was killed has no summary, but its case names the bodies.
std::vector<JsonView> bodies_of(const RunFolder& run) {
  if (run.summary.exists()) return run.summary["bodies"].items();
  std::vector<JsonView> bodies;
  for (const CaseNode& body : run.settings["bodies"].children) bodies.push_back({.key = body["name"].text});
  return bodies;
}

/// Makes a chart with a line for each of `owners`, and with the mean if there is only one.
HistoryChart chart_of_owners(const std::string& title, const std::string& group,
                             const std::vector<JsonView>& owners, const std::string& key, int axis = -1) {
  HistoryChart result{{.title = title}};
  for (const JsonView& owner : owners) {
    if (result.columns.size() == most_lines) {
      result.chart.caption = fmt::format("The first {} of {}.", most_lines, owners.size());
      break;
    }
    result.chart.curves.push_back({owner.key, {}, Stroke::line, int(result.columns.size())});
    result.columns.push_back(group + "." + owner.key + "." + key +
                             (axis < 0 ? "" : std::string("_") + "xyz"[axis]));
  }
  if (owners.size() == 1) {
    const JsonView statistics = owners[0]["statistics"];
    const auto part = [&](const char* name) {
      return (axis < 0 ? statistics[key][name] : statistics[key][name].at(axis)).number();
    };
    if (!std::isnan(part("mean")))
      result.chart.curves.push_back(
          {"mean", {{0, part("mean"), part("interval")}}, Stroke::horizontal, Curve::ink});
  }
  if (!owners.empty()) result.chart.shaded_from = owners[0]["statistics"]["from"].number();
  result.chart.start_up_until = 0;
  return result;
}

/// Whether any of the bodies has more than rounding in a component of a result, against the other components.
bool shows_motion(const std::vector<JsonView>& bodies, const std::string& key, int axis) {
  return std::ranges::any_of(bodies, [&](const JsonView& body) {
    const JsonView statistics = body["statistics"][key];
    const auto size = [&](int component) {
      const auto part = [&](const char* name) {
        return std::abs((component < 0 ? statistics[name] : statistics[name].at(component)).number());
      };
      const JsonView last = component < 0 ? body[key] : body[key].at(component);
      return std::fmax(std::fmax(part("min"), part("max")), std::abs(last.number()));
    };
    // A body that has come to rest has moved before.
    if (key == "velocity" &&
        body["peak_speed"].number() > 100 * std::fmax(size(0), std::fmax(size(1), size(2))))
      return true;
    return !(size(axis) <= (axis < 0 ? 0 : 1e-3 * std::fmax(size(0), std::fmax(size(1), size(2)))));
  });
}

void plan_motion(const RunFolder& run, const CsvReader& table, std::vector<HistoryChart>& charts) {
  const std::vector<JsonView> bodies = bodies_of(run);
  std::vector<JsonView> moving = bodies;
  std::erase_if(moving, [&](const JsonView& body) {
    return table.column("bodies." + body.key + ".power") >= table.names().size();
  });
  if (moving.empty()) return;
  const auto add = [&](const std::vector<JsonView>& owners, const char* key, const char* title,
                       const std::string& unit, int axis) {
    const std::string name = axis < 0 ? title : fmt::format("{} {}", title, "xyz"[axis]);
    charts.push_back(chart_of_owners(fmt::format("{} ({})", name, unit), "bodies", owners, key, axis));
    // The start of a motion is a part of the result, and a place has no level to keep.
    if (unit != "m" && unit != "m/s" && unit != "rad" && unit != "rad/s") return;
    charts.back().chart.start_up_until.reset();
    if (unit == "m" || unit == "rad") charts.back().chart.curves.resize(charts.back().columns.size());
  };
  for (int axis = 0; axis < int(run.dimensions()); ++axis) {
    if (!shows_motion(moving, "velocity", axis)) continue;
    add(moving, "position", "Position", "m", axis);
    add(moving, "velocity", "Velocity", "m/s", axis);
  }
  const std::vector<int> axes = run.dimensions() == 2 ? std::vector{-1} : std::vector{0, 1, 2};
  const bool are_rotors =
      std::ranges::all_of(moving, [](const JsonView& body) { return body["power_number"].exists(); });
  for (const int axis : axes) {
    if (are_rotors || !shows_motion(moving, "spin", axis)) continue;
    add(moving, "angle", "Angle", "rad", axis);
    add(moving, "spin", "Spin", "rad/s", axis);
  }
  add(moving, "power", "Power", run.per_span("W", "W/m"), -1);
  for (const int axis : axes)
    if (shows_motion(moving, "torque", axis))
      add(are_rotors ? bodies : moving, "torque", "Torque", run.per_span("N m", "N"), axis);
}

std::vector<HistoryChart> plan_history(const RunFolder& run, const CsvReader& table) {
  const bool has_residual = table.column("velocity_change") < table.names().size();
  std::vector<HistoryChart> charts;
  plan_motion(run, table, charts);
  std::vector<JsonView> in_stream, others;
  for (const JsonView& body : bodies_of(run)) (has_coefficients(body) ? in_stream : others).push_back(body);
  charts.push_back(chart_of_owners("Drag coefficient", "bodies", in_stream, "cd"));
  charts.push_back(chart_of_owners("Lift coefficient", "bodies", in_stream, "cl"));
  if (run.settings["tunnel"].exists())
    charts.push_back(chart_of_owners("Pitching moment coefficient", "bodies", in_stream, "cm"));
  for (int axis = 0; axis < int(run.dimensions()); ++axis)
    charts.push_back(chart_of_owners(fmt::format("Force {} ({})", "xyz"[axis], run.per_span("N", "N/m")),
                                     "bodies", others, "force", axis));

  HistoryChart residual{{.title = "Residual", .curves = {{}}, .log_y = true},
                        {has_residual ? "velocity_change" : energy_residual}};
  residual.chart.caption = fmt::format("The relative change of the {} per reference time.",
                                       has_residual ? "velocity field" : "kinetic energy");
  if (const double limit = parse_number(run.settings["run"]["steady"].text); limit > 0)
    residual.chart.curves.push_back({"run.steady", {{0, limit}}, Stroke::horizontal, Curve::ink});
  charts.push_back(residual);
  const double from = run.summary["flow"]["statistics"]["from"].number();
  charts.push_back(
      {{.title = "Kinetic energy (m²/s²)", .curves = {{}}, .shaded_from = from}, {"kinetic_energy"}});

  const std::vector<JsonView> ports = ports_of(run);
  charts.push_back(chart_of_owners("Flow rate into the fluid (" + run.per_span("m³/s", "m²/s") + ")",
                                   "boundaries", ports, "flow_rate"));
  charts.push_back(chart_of_owners("Pressure (Pa)", "boundaries", ports, "pressure"));
  if (ports.empty()) {
    charts.push_back({{.title = "Highest speed (m/s)", .curves = {{}}}, {"max_speed"}});
    charts.push_back({{.title = "Enstrophy (1/s²)", .curves = {{}}, .shaded_from = from}, {"enstrophy"}});
  }
  const std::vector<JsonView> expected = run.summary["expect"].items();
  if (std::any_of(expected.begin(), expected.end(), [](const JsonView& entry) {
        return entry["quantity"].text().find("dissipation") != std::string::npos;
      }))
    charts.push_back(
        {{.title = "Dissipation (m²/s³)", .curves = {{"−dE/dt"}, {"2 ν × enstrophy", {}, Stroke::line, 1}}},
         {"dissipation", "viscous_dissipation"}});
  return charts;
}

/// Returns the last time.
double read_history(CsvReader& table, double reference_time, std::map<std::string, HistoryColumn>& columns) {
  const std::size_t time = table.column("time"), step = table.column("step");
  const std::size_t totals_step = table.column("totals_step"), energy = table.column("kinetic_energy");
  ThinnedLine& residual = columns[energy_residual].line;
  for (auto& [name, column] : columns) {
    column.index = table.column(name);
    column.is_total = !name.starts_with("bodies.") || column.index > table.column("dissipation");
    column.starts_empty =
        name.find('.') != std::string::npos || name == "velocity_change" || name == "dissipation";
  }
  ChartPoint last_energy{NAN, NAN};
  double now = 0;
  while (table.next()) {
    now = table[time];
    const bool is_fresh = !(table[totals_step] < table[step]), is_start = table[step] == 0;
    for (auto& [name, column] : columns)
      if ((is_fresh || !column.is_total) && !(is_start && column.starts_empty))
        column.line.add(now, table[column.index]);
    if (!is_fresh) continue;
    const double change =
        std::abs(1 - last_energy.y / table[energy]) * reference_time / (now - last_energy.x);
    if (change > 0) residual.add(now, change);
    last_energy = {now, table[energy]};
  }
  return now;
}

}  // namespace

Html history_charts(const RunFolder& run, std::vector<HistoryChart> plans) {
  CsvReader table(run.path / "history.csv");
  std::map<std::string, HistoryColumn> columns;
  for (const HistoryChart& plan : plans)
    for (const std::string& name : plan.columns) columns[name];
  const JsonView units = run.summary["units"];
  const double end =
      read_history(table, units["reference_length"].number() / units["reference_velocity"].number(), columns);

  std::vector<Chart> charts;
  for (auto& [chart, names] : plans) {
    Curve references{"", {}, Stroke::rings, Curve::ink};
    for (std::size_t line = 0; line < names.size(); ++line) {
      chart.curves[line].points = columns[names[line]].line.points();
      for (const JsonView& entry : run.summary["expect"].items()) {
        const std::string quantity = entry["quantity"].text();
        if (!entry["at"].exists() || (quantity != names[line] && quantity != "flow." + names[line])) continue;
        references.points.push_back(
            {entry["at"].number(), entry["value"].number(), entry["tolerance"].number()});
        references.name = entry["source"].text().empty() ? "expected" : entry["source"].text();
      }
    }
    if (names.empty() || chart.curves[0].points.size() < 3) continue;  // So few points show no trend.
    chart.curves.push_back(references);
    chart.x_label = "time (s)";
    chart.x_from = 0;
    if (chart.start_up_until) chart.start_up_until = end / 5;
    charts.push_back(std::move(chart));
  }
  return chart_grid(charts);
}

Html history_section(const RunFolder& run) {
  const CsvReader table(run.path / "history.csv");
  return section("Histories", history_charts(run, plan_history(run, table)));
}

}  // namespace ostro::report
