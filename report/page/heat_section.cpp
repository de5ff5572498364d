// The report on heat: the hottest point, heat flows, Nusselt numbers and the balance.
#include <fmt/format.h>

#include <algorithm>

#include "report/page/scalar_parts.hpp"
#include "report/picture/ticks.hpp"

namespace ostro::report {
namespace {

std::string in_kelvin_and_celsius(double kelvin) {
  // A case whose temperatures are mere differences has no use for degrees Celsius.
  const std::string text = picture::number_text(kelvin) + " K";
  return kelvin < 150 ? text : text + " (" + picture::number_text(kelvin - 273.15, 4) + " °C)";
}

std::string owner_of_hottest(const JsonView& hottest) {
  const std::string name = hottest["body"].text() + hottest["boundary"].text();
  return name.empty() ? "the fluid" : name;
}

class HeatReport {
 public:
  explicit HeatReport(const RunFolder& run) : run_(run), heat_(run.summary["heat"]) {}

  [[nodiscard]] Html facts() const {
    const JsonView hottest = heat_["hottest"];
    std::vector<std::string> position;
    for (const JsonView& part : hottest["position"].items())
      position.push_back(picture::number_text(part.number(), 4));
    const auto figure = [&](const char* key) {
      return heat_[key].number() > 0 ? picture::number_text(heat_[key].number(), 4) : "";
    };
    const auto temperature = [&](const char* key) { return in_kelvin_and_celsius(heat_[key].number()); };
    return element(
        R"(div class="facts")",
        fact_list("Hottest point", {{"Temperature", in_kelvin_and_celsius(hottest["temperature"].number())},
                                    {"Of", owner_of_hottest(hottest)},
                                    {"Position (m)", joined(position, ",\u2002")}}) +
            fact_list("The fluid", {{"Mean", temperature("mean")},
                                    {"Lowest", temperature("min")},
                                    {"Highest", temperature("max")},
                                    {"Prandtl number", figure("prandtl")},
                                    {"Rayleigh number", figure("rayleigh")}}));
  }

  [[nodiscard]] Html surfaces() const {
    Table flows{
        {"", "Into the fluid (" + watts_ + ")", "Into solids (" + watts_ + ")", "Mean on the surface (K)",
         "Highest there (K)", "Highest inside (K)", "Resistance (" + resistance_ + ")"},
        "lrrrrrr"};
    Table transfer{
        {"", "Nusselt number", "h\u00A0(W/m²\u00A0K)", "On the length", "And the temperature difference"},
        "lrrll"};
    for (const auto& [group, owner] : boundaries_and_bodies(run_)) {
      if (!owner["surface_temperature"].exists()) continue;
      const auto cell = [&, place = std::vector{group, owner.key}](std::vector<std::string> keys) {
        keys.insert(keys.begin(), place.begin(), place.end());
        return result(keys).cell();
      };
      flows.rows.push_back(
          {owner.key, cell({"heat_flow"}),
           std::abs(owner["heat_flow_into_solids"].number()) > 0 ? cell({"heat_flow_into_solids"}) : "",
           cell({"surface_temperature", "mean"}), cell({"surface_temperature", "max"}),
           cell({"temperature", "max"}), cell({"thermal_resistance"})});
      if (!has_nusselt(owner)) continue;
      const auto stated = [basis = owner["nusselt_basis"]](const std::string& key, const char* unit) {
        return fmt::format("{} {}: {}", picture::number_text(basis[key].number(), 4), unit,
                           basis[key + "_is"].text());
      };
      transfer.rows.push_back({owner.key, cell({"nusselt"}), cell({"heat_transfer_coefficient"}),
                               stated("length", "m"), stated("temperature_difference", "K")});
    }
    const bool has_resistance =
        std::ranges::any_of(flows.rows, [](const auto& row) { return !row.back().empty(); });
    const std::string resistance =
        fmt::format("A resistance is the rise of a body's hottest point for each watt, above {}, at {}.",
                    heat_["ambient_is"].text(), in_kelvin_and_celsius(heat_["ambient"].number()));
    return headed("Walls and bodies", flows.html() + remark(has_resistance ? resistance : "")) +
           headed("Heat transfer", transfer.html());
  }

  [[nodiscard]] Html ports() const {
    Table table{{"", "Temperature, weighted by flow (K)", "Heat flow into the fluid (" + watts_ + ")"},
                "lrr"};
    for (const JsonView& port : ports_of(run_))
      table.rows.push_back({port.key, result({"boundaries", port.key, "temperature"}).cell(),
                            result({"boundaries", port.key, "heat_flow"}).cell()});
    if (table.rows.empty()) return {};
    return headed("Ports", table.html() + remark("The heat that a stream carries counts from " +
                                                 in_kelvin_and_celsius(heat_["reference"].number()) + "."));
  }

  [[nodiscard]] Html balance() const {
    const char* skipping =
        "The solids skip their slow warming. The settled state is the true one, but the way to it, which the "
        "histories show, is not physical. Set heat.solids to transient to follow it.";
    return headed("Balance", balance_table(heat_, run_.per_span("J", "J/m"), watts_) +
                                 remark(heat_["solids"].text() == "steady" ? skipping : ""));
  }

  [[nodiscard]] Html histories() const {
    HistoryChart temperatures = scalar_chart("Temperature (K)", heat_);
    HistoryChart flows = scalar_chart("Heat flow into the fluid (" + watts_ + ")", heat_, true);
    HistoryChart nusselt = scalar_chart("Nusselt number", heat_, true);
    add_line(temperatures, "hottest point", result({"heat", "hottest", "temperature"}));
    add_line(temperatures, "the fluid's mean", result({"heat", "mean"}));
    for (const auto& [group, owner] : boundaries_and_bodies(run_)) {
      if (owner["flow_rate"].number() < 0)
        add_line(temperatures, owner.key, result({group, owner.key, "temperature"}));
      if (!owner["surface_temperature"].exists()) continue;
      add_line(temperatures, owner.key, result({group, owner.key, "temperature", "mean"}));
      add_line(flows, owner.key, result({group, owner.key, "heat_flow"}));
      if (has_nusselt(owner)) add_line(nusselt, owner.key, result({group, owner.key, "nusselt"}));
    }
    return history_charts(run_, {temperatures, flows, nusselt, balance_chart(run_, heat_, {"heat"}, watts_)});
  }

  /// The surface that gives off the most heat stands for all.
  [[nodiscard]] std::vector<Html> tiles() const {
    std::vector<Html> tiles;
    std::pair<std::string, JsonView> main;
    for (const auto& [group, owner] : boundaries_and_bodies(run_))
      if (owner["surface_temperature"].exists() &&
          !(owner["heat_flow"].number() <= main.second["heat_flow"].number()))
        main = {group, owner};
    const auto add = [&](const char* key, const std::string& label) {
      if (const ScalarResult found = result({main.first, main.second.key, key}); found.exists())
        tiles.push_back(found.tile(label, main.second.key));
    };
    const JsonView surface = main.second["surface_temperature"];
    // The hottest point is no result where it lies on a surface of one temperature.
    if (surface["min"].number() != heat_["hottest"]["temperature"].number())
      tiles.push_back(result({"heat", "hottest", "temperature"})
                          .tile("Hottest point (K)", owner_of_hottest(heat_["hottest"])));
    if (has_nusselt(main.second)) add("nusselt", "Nusselt number");
    for (const JsonView& body : run_.summary["bodies"].items()) {
      if (!body["thermal_resistance"].exists()) continue;
      tiles.push_back(result({"bodies", body.key, "thermal_resistance"})
                          .tile("Thermal resistance (" + resistance_ + ")", body.key));
      return tiles;
    }
    add("heat_flow", "Heat flow (" + watts_ + ")");
    return tiles;
  }

 private:
  [[nodiscard]] ScalarResult result(const std::vector<std::string>& keys) const {
    return {run_, heat_, keys};
  }

  /// A body that only passes heat on has a net flow of next to nothing.
  static bool has_nusselt(const JsonView& owner) {
    return owner["nusselt"].exists() &&
           (!owner["temperature"].exists() || std::abs(owner["nusselt"].number()) > 1e-2);
  }

  static Html headed(const char* heading, const Html& content) {
    return content.empty() ? content : element("h3", heading) + content;
  }

  const RunFolder& run_;
  const JsonView heat_;
  const std::string watts_ = run_.per_span("W", "W/m"), resistance_ = run_.per_span("K/W", "K m/W");
};

}  // namespace

Html heat_section(const RunFolder& run) {
  if (!run.summary["heat"].exists()) return {};
  const HeatReport report(run);
  return section("Heat", report.facts() + report.surfaces() + report.ports() +
                             remark_on_means(run, run.summary["heat"]) + report.balance() +
                             report.histories());
}

std::vector<Html> heat_tiles(const RunFolder& run) {
  return run.summary["heat"].exists() ? HeatReport(run).tiles() : std::vector<Html>();
}

}  // namespace ostro::report
