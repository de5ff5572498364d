// Probes and plane averages, over the values that the case expects of them.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/support/csv_reader.hpp"
#include "io/support/files.hpp"
#include "report/page/sections.hpp"
#include "report/page/thinned_line.hpp"
#include "report/picture/ticks.hpp"

namespace ostro::report {
namespace {

constexpr std::size_t most_profiles = 24;

/// The places of a profile's entries along its chart.
struct Abscissa {
  std::string label;
  std::vector<double> places;
};

/// Returns the one coordinate that varies, or else the way from point to point.
Abscissa abscissa_of(const JsonView& points) {
  std::vector<std::size_t> varying;
  for (std::size_t axis = 0; axis < std::min<std::size_t>(points.at(0).size(), 3); ++axis)
    if (std::ranges::any_of(points.items(), [&](const JsonView& point) {
          const double first = points.at(0).at(axis).number();
          return std::abs(point.at(axis).number() - first) > 1e-12 * std::abs(first);
        }))
      varying.push_back(axis);
  Abscissa result{varying.size() == 1 ? fmt::format("{} (m)", "xyz"[varying[0]])
                                      : "distance along the probe (m)"};
  for (std::size_t at = 0; at < points.size(); ++at) {
    double step = 0;
    for (const std::size_t axis : varying)
      step = std::hypot(step, points.at(at).at(axis).number() - points.at(at - 1).at(axis).number());
    result.places.push_back(varying.size() == 1 ? points.at(at).at(varying[0]).number()
                            : at == 0           ? 0
                                                : result.places.back() + step);
  }
  return result;
}

/// `values` lie at `path` in the summary, and have an entry for each place: a number, or a list of
/// components.
Chart profile_chart(const RunFolder& run, const std::string& title, const std::string& path,
                    const JsonView& values, const Abscissa& abscissa) {
  std::map<std::string, JsonView> expected;
  for (const JsonView& entry : run.summary["expect"].items())
    if (!entry["at"].exists()) expected[entry["quantity"].text()] = entry;
  Chart chart{title, abscissa.label};
  const std::size_t components = std::min<std::size_t>(values.at(0).size(), 6);
  constexpr std::array tensor_parts{"xx", "yy", "zz", "xy", "yz", "xz"};
  Curve references{"", {}, Stroke::rings, Curve::ink};
  std::set<std::string> sources;
  for (std::size_t part = 0; part < std::max<std::size_t>(components, 1); ++part) {
    if (components == 6 && run.dimensions() == 2 && std::string(tensor_parts[part]).ends_with('z')) continue;
    std::vector<ChartPoint> points;
    for (std::size_t at = 0; at < abscissa.places.size(); ++at) {
      const double place = abscissa.places[at];
      if (!std::isfinite(place)) continue;
      points.push_back({place, (components > 0 ? values.at(at).at(part) : values.at(at)).number()});
      const auto found = expected.find(components > 0 ? fmt::format("{}[{}][{}]", path, at, part)
                                                      : fmt::format("{}[{}]", path, at));
      if (found == expected.end()) continue;
      const JsonView& entry = found->second;
      references.points.push_back({place, entry["value"].number(), entry["tolerance"].number()});
      sources.insert(entry["source"].text().empty() ? "expected" : entry["source"].text());
    }
    std::sort(points.begin(), points.end(),
              [](const ChartPoint& a, const ChartPoint& b) { return a.x < b.x; });
    ThinnedLine line;
    for (const ChartPoint& point : points) line.add(point.x, point.y);
    const std::string name =
        components == 0 ? "" : std::string(tensor_parts[part]).substr(components == 6 ? 0 : 1);
    chart.curves.push_back(
        {name, line.points(), points.size() <= 40 ? Stroke::dotted_line : Stroke::line, int(part)});
  }
  references.name = sources.size() <= 2 ? joined({sources.begin(), sources.end()}, "; ") : "expected";
  chart.curves.push_back(references);
  return chart;
}

/// The temperature or a species, as a probe or a profile has it.
struct ProbedScalar {
  std::string key, title;  ///< The first is its column, and its path below the probe.
  JsonView values;
};

std::vector<ProbedScalar> scalars_of(const JsonView& probe) {
  std::vector<ProbedScalar> scalars;
  if (probe["temperature"].exists())
    scalars.push_back({"temperature", "temperature (K)", probe["temperature"]});
  for (const JsonView& species : probe["species"].items())
    scalars.push_back({"species." + species.key, species.key, species});
  return scalars;
}

/// Adds charts of the values at a probe's few points over time.
void add_probe_histories(const RunFolder& run, const JsonView& probe, std::vector<Chart>& charts) {
  CsvReader table(run.path / "probes" / (file_name_for(probe.key) + ".csv"));
  const std::size_t time = table.column("time"), point = table.column("point");
  std::vector columns{table.column("velocity_x"), table.column("velocity_y"), table.column("velocity_z"),
                      table.column("pressure")};
  const std::size_t first_scalar = columns.size();
  const std::vector<ProbedScalar> scalars = scalars_of(probe);
  std::vector<Chart> scalar_charts;
  for (const ProbedScalar& scalar : scalars) {
    columns.push_back(table.column(scalar.key));
    scalar_charts.push_back({probe.key + ": " + scalar.title, "time (s)"});
  }
  std::vector lines(probe["points"].size(), std::vector<ThinnedLine>(columns.size()));
  double end = 0;
  while (table.next()) {
    const double number = table[point];
    if (!(number >= 0 && number < double(lines.size()))) continue;
    end = table[time];
    for (std::size_t part = 0; part < columns.size(); ++part)
      lines[std::size_t(number)][part].add(end, table[columns[part]]);
  }
  Chart velocity{probe.key + ": velocity (m/s)", "time (s)"},
      pressure{probe.key + ": pressure (Pa)", "time (s)"};
  pressure.start_up_until = end / 5;
  for (std::size_t number = 0; number < lines.size(); ++number) {
    const std::string name = lines.size() > 1 ? fmt::format("point {}", number) : "";
    for (std::size_t axis = 0; axis < run.dimensions(); ++axis)
      velocity.curves.push_back({joined({name, {"xyz"[axis]}}, ", "), lines[number][axis].points(),
                                 Stroke::line, int(velocity.curves.size())});
    pressure.curves.push_back({name, lines[number][3].points(), Stroke::line, int(number)});
    for (std::size_t scalar = 0; scalar < scalars.size(); ++scalar)
      scalar_charts[scalar].curves.push_back(
          {name, lines[number][first_scalar + scalar].points(), Stroke::line, int(number)});
  }
  charts.insert(charts.end(), {velocity, pressure});
  charts.insert(charts.end(), scalar_charts.begin(), scalar_charts.end());
}

std::string vector_text(const JsonView& vector) {
  std::vector<std::string> parts;
  for (const JsonView& part : vector.items()) parts.push_back(picture::number_text(part.number(), 5));
  return joined(parts, ",\u2002");
}

Html omission(const std::vector<JsonView>& all) {
  return remark(all.size() > most_profiles
                    ? fmt::format("Charts of the first {} of {}.", most_profiles, all.size())
                    : "");
}

}  // namespace

Html probes_section(const RunFolder& run) {
  std::vector<Chart> charts;
  Table table{{"Probe", "Point", "Position (m)", "Velocity (m/s)", "Pressure (Pa)"}, "lrrrr"};
  const std::vector<JsonView> probes = run.summary["probes"].items();
  for (const ProbedScalar& scalar : scalars_of(probes.empty() ? JsonView() : probes.front())) {
    table.heads.emplace_back(scalar.key == "temperature" ? "Temperature (K)" : scalar.title);
    table.alignment += 'r';
  }
  for (std::size_t number = 0; number < probes.size(); ++number) {
    const JsonView &probe = probes[number], points = probe["points"];
    if (points.size() <= 2) {
      for (std::size_t at = 0; at < points.size(); ++at) {
        table.rows.push_back({probe.key, std::to_string(at), vector_text(points.at(at)),
                              vector_text(probe["velocity"].at(at)),
                              picture::number_text(probe["pressure"].at(at).number())});
        for (const ProbedScalar& scalar : scalars_of(probe))
          table.rows.back().emplace_back(picture::number_text(scalar.values.at(at).number()));
        table.rows.back().resize(table.heads.size());
      }
      if (number < most_profiles) add_probe_histories(run, probe, charts);
    } else if (number < most_profiles) {
      const Abscissa abscissa = abscissa_of(points);
      for (const auto& [key, unit] : {std::pair{"velocity", "m/s"}, {"pressure", "Pa"}})
        charts.push_back(profile_chart(run, fmt::format("{}: {} ({})", probe.key, key, unit),
                                       "probes." + probe.key + "." + key, probe[key], abscissa));
      for (const ProbedScalar& scalar : scalars_of(probe))
        charts.push_back(profile_chart(run, probe.key + ": " + scalar.title,
                                       "probes." + probe.key + "." + scalar.key, scalar.values, abscissa));
    }
  }
  return section("Probes", chart_grid(charts) + omission(probes) + table.html());
}

Html plane_profiles_section(const RunFolder& run) {
  std::vector<Chart> charts;
  for (const JsonView& profile : run.summary["profiles"].items()) {
    Abscissa abscissa{profile["along"].text() + " (m)"};
    for (const JsonView& position : profile["position"].items()) abscissa.places.push_back(position.number());
    for (const auto& [key, title] : {std::pair{"velocity", "mean velocity (m/s)"},
                                     {"pressure", "mean pressure (Pa)"},
                                     {"rms_velocity", "rms velocity (m/s)"},
                                     {"reynolds_stress", "Reynolds stress (m²/s²)"}})
      charts.push_back(profile_chart(run, profile.key + ": " + title, "profiles." + profile.key + "." + key,
                                     profile[key], abscissa));
    const std::string path = "profiles." + profile.key;
    if (profile["temperature"].exists())
      charts.push_back(profile_chart(run, profile.key + ": mean temperature (K)", path + ".temperature",
                                     profile["temperature"], abscissa));
    for (const JsonView& species : profile["species"].items())
      charts.push_back(profile_chart(run, profile.key + ": mean " + species.key,
                                     path + ".species." + species.key, species, abscissa));
    for (const ProbedScalar& scalar : scalars_of(profile))
      charts.push_back(profile_chart(run, profile.key + ": mean " + scalar.title,
                                     "profiles." + profile.key + "." + scalar.key, scalar.values, abscissa));
  }
  const Html grid = chart_grid(charts);
  if (grid.empty()) return {};
  const JsonView averages = run.summary["averages"];
  return section("Plane averages",
                 remark(fmt::format("Over each plane's fluid cells, and over {} samples from t = {} s.",
                                    count_text(averages["samples"].number()),
                                    picture::number_text(averages["from"].number()))) +
                     grid);
}

}  // namespace ostro::report
