#include <fmt/format.h>

#include <algorithm>

#include "report/page/chart.hpp"
#include "report/page/sections.hpp"
#include "report/picture/ticks.hpp"

namespace ostro::report {
namespace {

using picture::number_text;

Html verdict_badge(const JsonView& quantity) {
  std::string verdict = quantity["verdict"].text();
  std::replace(verdict.begin(), verdict.end(), '_', ' ');
  return badge(verdict, quantity["asymptotic"].is_true() ? Tone::good
                        : verdict == "unchanged"         ? Tone::plain
                                                         : Tone::doubtful);
}

ChartPoint band_of(const JsonView& quantity) {
  const double low = quantity["band"].at(0).number(), high = quantity["band"].at(1).number();
  return {0, (low + high) / 2, (high - low) / 2};
}

Chart convergence_chart(const JsonView& levels, const JsonView& quantity) {
  Chart chart{
      .title = quantity.key, .x_label = "spacing (m)", .caption = quantity["message"].text(), .x_from = 0.0};
  Curve computed{"computed", {}, Stroke::dotted_line}, fit{"", {}, Stroke::line, 7};
  for (std::size_t level = 0; level < quantity["values"].size(); ++level)
    computed.points.push_back({levels.at(level)["spacing"].number(), quantity["values"].at(level).number(),
                               quantity["intervals"].at(level).number()});
  const double limit = quantity["extrapolated"].number(), order = quantity["order"].number();
  if (!computed.points.empty() && std::isfinite(limit + order)) {
    const ChartPoint finest = computed.points.back();
    for (int part = 0; part <= 16; ++part)
      fit.points.push_back({finest.x * part / 16, limit + (finest.y - limit) * std::pow(part / 16.0, order)});
    fit.name = "order " + number_text(order, 3);
  }
  if (const ChartPoint band = band_of(quantity); std::isfinite(band.y))
    chart.curves.push_back({"error band", {band}, Stroke::horizontal, 0});
  chart.curves.insert(chart.curves.end(), {fit, computed});
  if (const JsonView reference = quantity["reference"]; reference.exists())
    chart.curves.push_back({reference["source"].text().empty() ? "expected" : reference["source"].text(),
                            {{0, reference["value"].number()}},
                            Stroke::rings,
                            Curve::ink});
  return chart;
}

std::vector<Html> quantity_row(const JsonView& quantity) {
  const JsonView values = quantity["values"], reference = quantity["reference"];
  std::vector<Html> row{breakable(quantity.key),
                        number_text(values.at(values.size() - 1).number()),
                        number_text(quantity["order"].number(), 3),
                        number_text(quantity["extrapolated"].number()),
                        percent_text(quantity["gci"].number()),
                        verdict_badge(quantity)};
  if (reference.exists())
    row.insert(row.end(),
               {number_text(reference["value"].number()),
                reference["in_band"].is_true() ? badge("in band", Tone::good) : badge("outside", Tone::bad)});
  return row;
}

Html level_table(const JsonView& levels) {
  Table table{
      {"Level", "Status", "Trust", "Cells", "Spacing (m)", "Time step (s)", "τ", "Mach", "Steps", "Seconds"},
      "rllrrrrrrr"};
  for (const JsonView& level : levels.items()) {
    std::vector<std::string> cells;
    for (const JsonView& count : level["cells"].items()) cells.push_back(count.text());
    table.rows.push_back({std::to_string(table.rows.size() + 1), status_badge(level["status"].text()),
                          trust_badge(level["trust"]["verdict"].text()), joined(cells, " × "),
                          number_text(level["spacing"].number(), 4),
                          number_text(level["time_step"].number(), 4), number_text(level["tau"].number(), 4),
                          number_text(level["mach"].number(), 3), count_text(level["steps"].number()),
                          number_text(level["seconds"].number(), 3)});
  }
  return table.html();
}

}  // namespace

Page grid_study_page(const std::filesystem::path& folder, const JsonView& study) {
  const JsonView levels = study["levels"];
  Page page{"Grid study", study["name"].text(), study["description"].text(), study["version"].text(),
            status_badge(study["status"].text())};
  const JsonView trust = levels.at(levels.size() - 1)["trust"];
  page.badges += trust_badge(trust["verdict"].text());
  page.badges +=
      badge(fmt::format("{} levels, {} scaling", levels.size(), study["scaling"].text()), Tone::plain);

  // The file lists the main quantities first. Those with a reference go before them, and the rest are folded
  // away.
  std::vector<JsonView> quantities = study["quantities"].items();
  std::stable_partition(quantities.begin(), quantities.end(),
                        [](const JsonView& one) { return one["reference"].exists(); });
  Table table{{"Quantity", "Finest", "Order", "Extrapolated", "GCI", "Verdict", "Reference", ""}, "lrrrrlrl"};
  Table others = table;
  std::vector<Chart> charts;
  Html tiles;
  for (const JsonView& quantity : quantities) {
    constexpr std::size_t main_rows = 6, most_charts = 12, most_tiles = 3;
    const bool is_main = quantity["reference"].exists() || table.rows.size() < main_rows;
    (is_main ? table : others).rows.push_back(quantity_row(quantity));
    if (!is_main || quantity["verdict"].text() == "unchanged" || charts.size() == most_charts) continue;
    charts.push_back(convergence_chart(levels, quantity));
    if (charts.size() <= most_tiles && std::isfinite(band_of(quantity).y))
      tiles += tile(quantity.key, with_interval(band_of(quantity).y, band_of(quantity).error),
                    quantity["asymptotic"].is_true() ? "asymptotic" : "not shown to be asymptotic",
                    trust_badge(verdict_on(trust, quantity.key)));
  }
  const Html folded =
      others.rows.empty()
          ? Html()
          : element("details", element("summary", fmt::format("{} more quantities", others.rows.size())) +
                                   others.html());
  const char* method =
      "The order is that observed on the three finest grids, and the value is extrapolated to zero spacing "
      "after "
      "Richardson. The grid-convergence index (GCI) is the half-width of the error band, over the finest "
      "value. It is "
      "a rough guide only, unless the verdict is asymptotic.";
  page.body = element_if_any(R"(div class="tiles")", tiles) +
              section("How far to trust the finest grid", trust_notices(trust)) +
              warnings_section(study["warnings"]) +
              section("Results", table.rows.empty() ? Html() : table.html() + remark(method) + folded) +
              section("Convergence", chart_grid(charts)) + section("Levels", level_table(levels));
  if (levels.size() > 0) {
    const RunFolder finest(folder / levels.at(levels.size() - 1)["folder"].text());
    page.body += pictures_section("Fields on the finest grid", finest) +
                 setup_section("Set-up of the finest grid", finest);
  }
  return page;
}

}  // namespace ostro::report
