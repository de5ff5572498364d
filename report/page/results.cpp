// Results with their error bars, and how they compare with what the case expects.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "report/page/sections.hpp"
#include "report/picture/ticks.hpp"

namespace ostro::report {
namespace {

using picture::number_text;

struct Result {
  std::string owner, label, unit;
  double last = NAN, mean = NAN, interval = NAN, least = NAN, most = NAN;
  int priority = 0;  ///< Results above 0 may head the page, the highest first.
  std::string verdict;
  const char* basis = nullptr;  ///< What a tile says of it, if it is neither a last value nor a mean.

  [[nodiscard]] std::string name() const { return unit.empty() ? label : label + " (" + unit + ")"; }
};

bool spins(const RunFolder& run, const std::string& name) {
  return std::ranges::any_of(run.settings["bodies"].children, [&](const CaseNode& body) {
    return body["name"].text == name && body["spin"].exists();
  });
}

class ResultList {
 public:
  explicit ResultList(const RunFolder& run) : trust_(run.summary["trust"]) {
    const JsonView& summary = run.summary;
    for (const JsonView& body : summary["bodies"].items()) {
      group_ = "bodies.";
      const int priority = has_coefficients(body) && summary["bodies"].size() <= 2 ? 3 : 0;
      if (has_coefficients(body)) {
        add(body, "cd", "Drag coefficient", "", priority);
        add(body, "cl", "Lift coefficient", "", priority);
        add(body, "cm", "Pitching moment coefficient", "");
        if (const double strouhal = body["statistics"]["strouhal"].number(); strouhal > 0)
          results.push_back({.owner = body.key,
                             .label = "Strouhal number",
                             .mean = strouhal,
                             .priority = priority,
                             .verdict = verdict_on(trust_, group_ + body.key + ".strouhal")});
      }
      add(body, "force", "Force", run.per_span("N", "N/m"));
      const bool is_rotor = spins(run, body.key) || body["power_number"].exists();
      add(body, "torque", "Torque", run.per_span("N m", "N"),
          summary["bodies"].size() <= 2 && is_rotor && !body["position"].exists() ? 3 : 0);
      if (is_rotor || body["position"].exists()) add_motion(run, body);
      if (summary["numerics"]["les"].number() > 0 && !body["position"].exists()) add_y_plus(body);
    }
    const std::vector<JsonView> ports = ports_of(run);
    const JsonView flow = summary["flow"];
    group_.clear();
    add(flow, "pressure_drop", "Pressure drop", "Pa", 2);
    group_ = "boundaries.";
    if (ports.size() == 2 && !flow["pressure_drop"].exists()) {  // Older summaries lack it.
      const bool first_is_inlet = ports[0]["flow_rate"].number() >= ports[1]["flow_rate"].number();
      const JsonView &inlet = ports[first_is_inlet ? 0 : 1], &outlet = ports[first_is_inlet ? 1 : 0];
      const JsonView high = inlet["statistics"]["pressure"], low = outlet["statistics"]["pressure"];
      // The sum of the intervals holds however the two are correlated.
      results.push_back({.owner = inlet.key + " to " + outlet.key,
                         .label = "Pressure drop",
                         .unit = "Pa",
                         .last = inlet["pressure"].number() - outlet["pressure"].number(),
                         .mean = high["mean"].number() - low["mean"].number(),
                         .interval = high["interval"].number() + low["interval"].number(),
                         .priority = 2});
    }
    for (const JsonView& port : ports) {
      add(port, "flow_rate", "Flow rate", run.per_span("m³/s", "m²/s"),
          port["flow_rate"].number() > 0 ? 2 : 0);
      add(port, "pressure", "Pressure", "Pa");
    }
    for (const JsonView& wall : summary["boundaries"].items()) {
      for (std::size_t axis = 0; axis < std::min<std::size_t>(wall["wall_shear"].size(), 3); ++axis)
        results.push_back({.owner = wall.key,
                           .label = std::string("Wall shear ") + "xyz"[axis],
                           .unit = "Pa",
                           .last = wall["wall_shear"].at(axis).number(),
                           .mean = wall["mean_wall_shear"].at(axis).number(),
                           .verdict = verdict_on(trust_, group_ + wall.key)});
      add_y_plus(wall);
    }
    group_.clear();
    add_mean(flow, "torque_balance", "Share of the rotor's torque on the other bodies", 2,
             flow["torque_balance"], flow["torque_balance_interval"]);
    add(flow, "permeability", "Permeability", "m²", 4);
    if (flow["porosity"].number() < 1)
      add(flow, flow["sample_porosity"].exists() ? "sample_porosity" : "porosity", "Porosity", "",
          flow["permeability"].exists() ? 4 : 0);
    add(flow, "mean_velocity", "Mean velocity", "m/s");
    add(flow, "max_speed", "Highest speed", "m/s", 1);
    add(flow, "kinetic_energy", "Kinetic energy", "m²/s²", 1);
    add(flow, "enstrophy", "Enstrophy", "1/s²", 1);
    if (ports.empty() && summary["bodies"].size() == 0 && flow["peak_dissipation"].number() > 0) {
      add(flow, "peak_dissipation", "Peak dissipation", "m²/s³");
      add(flow, "peak_dissipation_time", "Time of peak dissipation", "s");
    }
    add(flow, "velocity_change", "Residual", "");
    add(flow, "distance_to_steady", "Distance to the steady state, at most", "");
    add(flow, "frozen_since", "Steady, and no longer stepped, since", "s");
    add(flow, "mass_drift", "Mass drift", "");
    add(flow, "density_variation", "Density variation", "");
  }

  std::vector<Result> results;

 private:
  void add_motion(const RunFolder& run, const JsonView& body) {
    const JsonView statistics = body["statistics"], morison = body["morison"];
    const int lead = body["position"].exists() && run.summary["bodies"].size() <= 12 ? 4 : 0;
    const bool is_rotor = body["power_number"].exists();
    add(body, "power", "Power", run.per_span("W", "W/m"), lead > 0 && (is_rotor || morison.exists()) ? 3 : 0);
    add(body, "power_number", "Power number", "", lead);
    add(body, "thrust", "Thrust", "N", lead > 0 ? 2 : 0);
    add_mean(body, "morison", "Morison's drag coefficient", lead, morison["cd"], morison["cd_interval"]);
    add_mean(body, "morison", "Morison's inertia coefficient", lead, morison["ci"], morison["ci_interval"]);
    if (body["peak_speed"].number() > 0) {
      add(body, "position", "Position", "m");
      add(body, "velocity", "Velocity", "m/s");
      bool swings = false;
      for (std::size_t axis = 0; axis < run.dimensions(); ++axis) {
        const JsonView frequency = statistics["position"]["frequency"].at(axis);
        if (!(frequency.number() > 0)) continue;
        swings = true;
        const int priority = morison.exists() ? 0 : lead;
        add_mean(body, "position", fmt::format("Amplitude {} (m)", "xyz"[axis]), priority,
                 statistics["position"]["amplitude"].at(axis));
        add_mean(body, "position", fmt::format("Frequency {} (Hz)", "xyz"[axis]), priority, frequency);
      }
      add_mean(body, "peak_speed", "Peak speed (m/s)", swings || has_coefficients(body) ? 0 : lead,
               body["peak_speed"], {}, "whole run");
    }
    if (!body["angle"].exists() || body["angle"].number() == 0) return;
    const std::size_t first = results.size();
    add(body, "angle", "Angle", "rad");
    // An angle that keeps growing has no mean.
    for (Result& angle : std::span(results).subspan(first))
      if (angle.interval > (angle.most - angle.least) / 2) angle.mean = angle.interval = NAN;
    add(body, "spin", "Spin", "rad/s");
  }

  /// Adds a result that has no last value. `key` names its verdict.
  void add_mean(const JsonView& owner, const char* key, const std::string& label, int priority,
                const JsonView& mean, const JsonView& interval = {}, const char* basis = nullptr) {
    if (!mean.exists()) return;
    results.push_back({.owner = owner.key,
                       .label = label,
                       .mean = mean.number(),
                       .interval = interval.number(),
                       .priority = priority,
                       .verdict = verdict_on(trust_, group_ + owner.key + "." + key),
                       .basis = basis});
  }

  void add_y_plus(const JsonView& wall) {
    if (!wall["y_plus"].exists()) return;
    results.push_back({.owner = wall.key, .label = "Mean y+", .last = wall["y_plus"]["mean"].number()});
    results.push_back({.owner = wall.key, .label = "Highest y+", .last = wall["y_plus"]["max"].number()});
  }

  void add(const JsonView& owner, const char* key, const std::string& label, const std::string& unit,
           int priority = 0) {
    const JsonView value = owner[key], statistics = owner["statistics"][key];
    if (!value.exists()) return;
    const bool is_vector = value.is_array();
    for (std::size_t axis = 0; axis < (is_vector ? std::min<std::size_t>(value.size(), 3) : 1); ++axis) {
      const auto part = [&](const JsonView& whole) { return (is_vector ? whole.at(axis) : whole).number(); };
      results.push_back({owner.key, is_vector ? label + ' ' + "xyz"[axis] : label, unit, part(value),
                         part(statistics["mean"]), part(statistics["interval"]), part(statistics["min"]),
                         part(statistics["max"]), priority,
                         verdict_on(trust_, group_ + owner.key + "." + key)});
    }
  }

  JsonView trust_;
  std::string group_;  ///< What stands before the owner's name in the paths of the results being added.
};

std::string number_if_any(double value, int digits = 6) {
  return std::isnan(value) ? "" : number_text(value, digits);
}

/// A steady flow's answer is its last state: a mean would only blur it with the approach.
bool is_steady(const RunFolder& run) { return run.summary["status"].text() == "steady"; }

Html confidence_table(const JsonView& targets) {
  Table table{{"Asked for", "Mean ± interval", "Wanted ±", ""}, "lrrl"};
  for (const JsonView& target : targets.items())
    table.rows.push_back(
        {target["quantity"].text(), with_interval(target["mean"].number(), target["interval"].number()),
         number_text(target["wanted"].number(), 2),
         target["met"].is_true() ? badge("met", Tone::good) : badge("not met", Tone::doubtful)});
  return table.rows.empty() ? Html() : element("h3", "Confidence") + table.html();
}

}  // namespace

std::vector<JsonView> ports_of(const RunFolder& run) {
  std::vector<JsonView> ports = run.summary["boundaries"].items();
  std::erase_if(ports, [](const JsonView& boundary) {
    return !boundary["pressure"].exists() && !boundary["flow_rate"].exists();
  });
  return ports;
}

Html main_results(const RunFolder& run) {
  if (run.summary["status"].text() == "diverged") return {};
  std::vector<Result> results = ResultList(run).results;
  Html tiles;
  int count = 0;
  for (const std::vector<Html>& of_scalars : {heat_tiles(run), species_tiles(run)})
    for (const Html& one : of_scalars) {
      tiles += one;
      ++count;
    }
  for (int priority = 4; priority > 0; --priority)
    for (const Result& result : results) {
      if (result.priority != priority || count >= 4) continue;
      ++count;
      const bool as_mean = std::isnan(result.last) || (!std::isnan(result.interval) && !is_steady(run));
      const std::string value = as_mean && result.interval > 0
                                    ? with_interval(result.mean, result.interval)
                                    : number_text(as_mean ? result.mean : result.last, 5);
      const char* basis = result.basis != nullptr ? result.basis
                          : !as_mean              ? "last step"
                          : result.interval > 0   ? "mean, 95\u00A0%"
                                                  : "mean";
      tiles += tile(result.name(), value, joined({result.owner == "flow" ? "" : result.owner, basis}, " · "),
                    trust_badge(result.verdict));
    }
  return element_if_any(R"(div class="tiles")", tiles);
}

Html results_section(const RunFolder& run) {
  Table table{{"", "Last step", "Mean ± interval", "Lowest", "Highest", "Trust"}, "lrrrrl"};
  const ResultList list(run);
  const std::string* owner = nullptr;
  bool has_means = false;
  for (const Result& result : list.results) {
    has_means |= !std::isnan(result.mean);
    if (owner == nullptr || *owner != result.owner) table.rows.push_back({element("b", result.owner)});
    table.rows.push_back({result.name(), number_if_any(result.last),
                          std::isnan(result.mean) ? "" : with_interval(result.mean, result.interval),
                          number_if_any(result.least, 5), number_if_any(result.most, 5),
                          trust_badge(result.verdict)});
    owner = &result.owner;
  }
  if (list.results.empty()) return {};
  const bool has_loads =
      std::ranges::any_of(list.results, [](const Result& result) { return result.owner != "flow"; });
  const char* means =
      "Means cover the settled part of the run, shaded in the histories. Their 95 % intervals hold the "
      "scatter in "
      "time and what is left of the transient, not the error of the grid: ostro converge estimates that.";
  return section(
      "Results",
      table.html() +
          remark(joined(
              {has_means ? means : "",
               has_loads ? run.per_span("", "Forces, torques and flow rates are per metre of span.") : ""},
              " ")) +
          confidence_table(run.summary["confidence"]));
}

Html expectations_section(const RunFolder& run) {
  Table table{{"", "Quantity", "Result", "Expected", "Difference", "Allowed", "Source"}, "llrrrrl"};
  Table failures = table;
  for (const JsonView& entry : run.summary["expect"].items()) {
    const double actual = entry["actual"].number(), expected = entry["value"].number();
    const double allowed = entry["tolerance"].number();
    const bool in_percent = std::abs(expected) > allowed;
    const auto gap = [&](double size) {
      return in_percent ? percent_text(size / std::abs(expected)) : number_text(size, 2);
    };
    const std::string when = entry["at"].exists() ? " at " + number_text(entry["at"].number()) + " s" : "";
    table.rows.push_back({status_badge(entry["passed"].is_true() ? "passed" : "failed"),
                          breakable(entry["quantity"].text()) + when, number_text(actual),
                          number_text(expected), gap(actual - expected), "± " + gap(allowed),
                          entry["source"].text()});
    if (!entry["passed"].is_true()) failures.rows.push_back(table.rows.back());
  }
  constexpr std::size_t longest_open = 12;
  if (table.rows.size() <= longest_open) return section("Expectations", table.html());
  const std::string count = fmt::format("All {} expectations, of which {} passed", table.rows.size(),
                                        table.rows.size() - failures.rows.size());
  return section("Expectations",
                 failures.html() + element("details", element("summary", count) + table.html()));
}

}  // namespace ostro::report
