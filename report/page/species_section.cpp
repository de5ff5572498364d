// The report on species: their values, their mixing and their balance.
#include <fmt/format.h>

#include "report/page/scalar_parts.hpp"
#include "report/picture/ticks.hpp"

namespace ostro::report {
namespace {

Html species_report(const RunFolder& run, const JsonView& species) {
  const std::string volume = run.per_span("value × m³", "value × m²"), rate = volume + "/s";
  const auto of_fluid = [&](const char* key) {
    return ScalarResult(run, species, {"species", species.key, key});
  };
  Table table{{"", "Mean", "Lowest", "Highest", "Mixing", "Flow into the fluid (" + rate + ")"}, "lrrrrr"};
  table.rows.push_back({"All the fluid", of_fluid("mean").cell(), of_fluid("min").cell(),
                        of_fluid("max").cell(), of_fluid("mixing").cell()});
  HistoryChart means = scalar_chart("Mean", species), mixing = scalar_chart("Mixing", species);
  add_line(means, "all the fluid", of_fluid("mean"));
  add_line(mixing, "all the fluid", of_fluid("mixing"));
  for (const auto& entry : boundaries_and_bodies(run)) {
    const JsonView& owner = entry.second;
    if (!owner["species"][species.key].exists()) continue;
    const auto of_owner = [&](const char* key) {
      return ScalarResult(run, species, {entry.first, owner.key, "species", species.key, key});
    };
    table.rows.push_back(
        {owner.key, of_owner("mean").cell(), "", "", of_owner("mixing").cell(), of_owner("flow").cell()});
    if (!(owner["flow_rate"].number() < 0)) continue;
    add_line(means, owner.key, of_owner("mean"));
    add_line(mixing, owner.key, of_owner("mixing"));
  }
  const std::string meaning = fmt::format(
      "A port's values are weighted by flow. Mixing is 1 where the value is uniform, and 0 where fluids of "
      "{} "
      "and {} lie side by side. Numerical diffusion is {} of the real one.",
      picture::number_text(species["unmixed"]["low"].number(), 4),
      picture::number_text(species["unmixed"]["high"].number(), 4),
      species["numerical_diffusion"].exists() ? percent_text(species["numerical_diffusion"].number())
                                              : "all");
  std::vector<HistoryChart> charts{means, mixing,
                                   balance_chart(run, species, {"species", species.key}, rate)};
  Html mixing_time;
  if (const std::string stated = species["mixing_time_is"].text(); !stated.empty()) {
    const ScalarResult time = of_fluid("mixing_time");
    mixing_time = remark(time.exists() ? fmt::format("The mixing time is {} s, {}.", time.text(4), stated)
                                       : "There is no mixing time, since " + stated + ".");
    HistoryChart& variation =
        *charts.insert(charts.begin(), {{.title = "Coefficient of variation", .log_y = true}});
    add_line(variation, "all the fluid", of_fluid("variation"));
  }
  return element("h3", species.key) + table.html() + mixing_time + remark(meaning) +
         remark_on_means(run, species) + balance_table(species, volume, rate) + history_charts(run, charts);
}

}  // namespace

Html species_section(const RunFolder& run) {
  Html parts;
  for (const JsonView& species : run.summary["species"].items()) parts += species_report(run, species);
  return section("Species", parts);
}

// These are of the main outlet, or else of all the fluid.
std::vector<Html> species_tiles(const RunFolder& run) {
  const std::vector<JsonView> all = run.summary["species"].items();
  if (all.empty()) return {};
  const JsonView& species = all.front();
  std::vector<std::string> keys{"species", species.key, ""};
  std::string owner;
  double outflow = 0;
  for (const JsonView& port : ports_of(run)) {
    if (!(-port["flow_rate"].number() > outflow)) continue;
    outflow = -port["flow_rate"].number();
    owner = port.key;
    keys = {"boundaries", owner, "species", species.key, ""};
  }
  std::vector<Html> tiles;
  if (const ScalarResult time(run, species, {"species", species.key, "mixing_time"}); time.exists())
    tiles.push_back(time.tile("Mixing time of " + species.key + " (s)", ""));
  for (const auto& [key, label] : {std::pair{"mixing", "Mixing of "}, {"mean", "Mean of "}}) {
    keys.back() = key;
    tiles.push_back(ScalarResult(run, species, keys).tile(label + species.key, owner));
  }
  return tiles;
}

}  // namespace ostro::report
