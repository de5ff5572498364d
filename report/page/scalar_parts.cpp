#include "report/page/scalar_parts.hpp"

#include <fmt/format.h>

#include "report/picture/ticks.hpp"

namespace ostro::report {
namespace {

/// A scalar that is closing in on a steady state, or whose course in time is the result, has no use for
/// means.
bool keeps_fluctuating(const RunFolder& run, const JsonView& scalar) {
  return run.summary["status"].text() != "steady" && !scalar["distance_to_steady"].exists() &&
         (scalar["has_constant_drive"].is_true() || scalar["drive_period"].exists());
}

}  // namespace

ScalarResult::ScalarResult(const RunFolder& run, const JsonView& scalar, const std::vector<std::string>& keys)
    : path_(joined(keys, ".")), verdict_(run.summary["trust"]["results"][path_].text()) {
  JsonView owner = run.summary;
  for (std::size_t key = 0; key + 1 < keys.size(); ++key) owner = owner[keys[key]];
  const JsonView statistics = owner["statistics"][keys.back()];
  last_ = owner[keys.back()].number();
  mean_ = statistics["mean"].number();
  interval_ = statistics["interval"].number();
  shows_mean_ = keeps_fluctuating(run, scalar) && std::isfinite(interval_);
}

std::string ScalarResult::text(int digits) const {
  return !exists() ? "" : shows_mean_ ? with_interval(mean_, interval_) : picture::number_text(last_, digits);
}

Html ScalarResult::cell() const {
  if (!exists() || verdict_.empty() || verdict_ == "sound") return text();
  return trust_badge(verdict_) + " " + text();
}

Html ScalarResult::tile(const std::string& label, const std::string& owner) const {
  return report::tile(label, text(5), joined({owner, shows_mean_ ? "mean, 95\u00A0%" : "last step"}, " · "),
                      trust_badge(verdict_));
}

HistoryChart scalar_chart(const std::string& title, const JsonView& scalar, bool has_violent_start) {
  HistoryChart result{{.title = title}};
  if (!scalar["distance_to_steady"].exists())
    result.chart.shaded_from = scalar["statistics"]["from"].number();
  if (has_violent_start) result.chart.start_up_until = 0;
  return result;
}

void add_line(HistoryChart& chart, const std::string& name, const ScalarResult& result) {
  constexpr std::size_t most_scalar_lines = 8;
  if (!result.exists()) return;
  if (chart.columns.size() == most_scalar_lines) {
    chart.chart.caption = fmt::format("The first {} only.", most_scalar_lines);
    return;
  }
  chart.chart.curves.push_back({name, {}, Stroke::line, int(chart.columns.size())});
  chart.columns.push_back(result.path());
}

Html balance_table(const JsonView& scalar, const std::string& amount_unit, const std::string& flow_unit) {
  const JsonView balance = scalar["balance"], present = balance["present"];
  Table table{{"", "Since the start (" + amount_unit + ")", "Now (" + flow_unit + ")"}, "lrr"};
  const auto add = [&](const char* label, const char* key, double flow, bool is_always_shown = false) {
    const double amount = balance[key].number();
    if (is_always_shown || std::abs(amount) > 0)
      table.rows.push_back(
          {label, picture::number_text(amount), std::isnan(flow) ? "" : picture::number_text(flow)});
  };
  const auto now = [&](const char* key) { return present[key].number(); };
  add("Entered", "entered", now("entering"), true);
  add("Left", "left", now("leaving"), true);
  add("Generated", "generated", now("generating"));
  add("Decayed", "decayed", now("decaying"));
  add("Given to the solids, to skip their slow warming", "skipped", NAN);
  add("Stored", "stored", now("entering") + now("generating") - now("leaving") - now("decaying"), true);
  if (std::abs(now("imbalance")) < 0.5)
    table.rows.push_back({"Stored, as a share of the throughput", "", percent_text(now("imbalance"))});
  const double imbalance = balance["imbalance"].number();
  table.rows.push_back(
      {element("b", "Imbalance"),
       badge(percent_text(imbalance), std::abs(imbalance) <= 1e-3 ? Tone::good : Tone::bad)});
  return table.html();
}

HistoryChart balance_chart(const RunFolder& run, const JsonView& scalar, const std::vector<std::string>& keys,
                           const std::string& flow_unit) {
  HistoryChart chart = scalar_chart("Balance (" + flow_unit + ")", scalar, true);
  for (const auto& [amount, flow] : {std::pair{"entered", "entering"},
                                     {"left", "leaving"},
                                     {"generated", "generating"},
                                     {"decayed", "decaying"}}) {
    std::vector<std::string> path = keys;
    path.insert(path.end(), {"balance", "present", flow});
    if (std::abs(scalar["balance"][amount].number()) > 0) add_line(chart, flow, {run, scalar, path});
  }
  return chart;
}

Html remark_on_means(const RunFolder& run, const JsonView& scalar) {
  if (!keeps_fluctuating(run, scalar) || !scalar["statistics"]["from"].exists()) return {};
  return remark(fmt::format("Values with ± are means from t = {} s, with their 95 % intervals.",
                            picture::number_text(scalar["statistics"]["from"].number(), 4)));
}

std::vector<std::pair<std::string, JsonView>> boundaries_and_bodies(const RunFolder& run) {
  std::vector<std::pair<std::string, JsonView>> owners;
  for (const char* group : {"bodies", "boundaries"})
    for (const JsonView& owner : run.summary[group].items()) owners.emplace_back(group, owner);
  return owners;
}

}  // namespace ostro::report
