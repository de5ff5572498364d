#include "report/page/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/support/text.hpp"
#include "report/page/style.hpp"
#include "report/picture/ticks.hpp"

namespace ostro::report {

Html::Html(const std::string& text) : markup_(xml_text(text)) {}

Html Html::raw(std::string markup) {
  Html html;
  html.markup_ = std::move(markup);
  return html;
}

Html& Html::operator+=(const Html& more) {
  markup_ += more.markup_;
  return *this;
}

Html element(const std::string& opening, const Html& content) {
  return Html::raw("<" + opening + ">" + content.markup() + "</" + opening.substr(0, opening.find(' ')) +
                   ">");
}

Html element_if_any(const std::string& opening, const Html& content) {
  return content.empty() ? Html() : element(opening, content) + "\n";
}

Html badge(const std::string& text, Tone tone) {
  constexpr std::array classes{"good", "doubtful", "bad", "plain"};
  return element_if_any(fmt::format(R"(span class="badge {}")", classes.at(std::size_t(tone))), text);
}

bool has_ended_well(const std::string& status) {
  return status == "finished" || status == "steady" || status == "converged" || status == "departed";
}

Html status_badge(const std::string& status) {
  // That a run has ended says nothing of its results, so only their verdict is green.
  if (has_ended_well(status)) return badge(status, Tone::plain);
  return badge(status, status == "passed"                           ? Tone::good
                       : status == "diverged" || status == "failed" ? Tone::bad
                                                                    : Tone::doubtful);
}

std::string with_interval(double mean, double interval) {
  if (!std::isfinite(mean) || !std::isfinite(interval) || interval <= 1e-8 * std::abs(mean))
    return picture::number_text(mean);
  // Two digits of the interval, and the mean down to the same place.
  const int place = int(std::floor(std::log10(interval))) - 1;
  const int digits = mean == 0 ? 0 : int(std::floor(std::log10(std::abs(mean)))) - place + 1;
  if (place >= -6 && place <= 0 && digits <= 8) {
    const std::string size = fmt::format("{:.{}f}", std::abs(mean), -place);
    const bool is_negative = mean < 0 && size.find_first_not_of("0.") != std::string::npos;
    return fmt::format("{}{} ± {:.{}f}", is_negative ? "−" : "", size, interval, -place);
  }
  return picture::number_text(mean, std::clamp(digits, 2, 8)) + " ± " + picture::number_text(interval, 2);
}

std::string percent_text(double share) {
  if (!std::isfinite(share)) return picture::number_text(share);
  return picture::number_text(std::abs(share) < 0.1 ? 100 * share : std::round(100 * share),
                              std::abs(share) < 0.1 ? 2 : 4) +
         " %";
}

Html breakable(const std::string& path) {
  const Html escaped(path);
  std::string markup;
  for (const char letter : escaped.markup()) markup += letter == '.' ? ".<wbr>" : std::string(1, letter);
  return Html::raw(markup);
}

std::string count_text(double count) {
  if (!std::isfinite(count)) return "";
  std::string text = fmt::format("{:.0f}", count);
  if (text.size() > 4)
    for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, "\u202F");
  return text;
}

std::string joined(const std::vector<std::string>& parts, std::string_view between) {
  std::string text;
  for (const std::string& part : parts)
    if (!part.empty()) text.append(text.empty() ? "" : between).append(part);
  return text;
}

Html Table::html() const {
  if (rows.empty()) return {};
  std::vector<bool> is_used(heads.size());
  for (const std::vector<Html>& row : rows)
    for (std::size_t column = 0; column < row.size(); ++column)
      if (!row[column].empty()) is_used.at(column) = true;
  const auto line = [&](const std::string& cell, const std::vector<Html>& contents) {
    Html cells;
    for (std::size_t column = 0; column < heads.size(); ++column)
      if (is_used[column])
        cells += element(cell + (alignment.at(column) == 'r' ? R"( class="n")" : ""),
                         column < contents.size() ? contents[column] : Html());
    return element("tr", cells) + "\n";
  };
  Html body;
  for (const std::vector<Html>& row : rows) body += line("td", row);
  Html table = element(R"(div class="scroll")",
                       element("table", element("thead", line("th", heads)) + element("tbody", body)));
  constexpr std::size_t longest_open = 100;
  if (rows.size() <= longest_open) return table;
  return element("details", element("summary", fmt::format("All {} rows", rows.size())) + table);
}

Html fact_list(const std::string& heading, const std::vector<std::pair<std::string, std::string>>& facts) {
  Html list;
  for (const auto& [name, value] : facts)
    if (!value.empty()) list += element("dt", name) + element("dd", value);
  return list.empty() ? list : element_if_any("div", element("h3", heading) + element("dl", list));
}

Html tile(const std::string& label, const std::string& value, const std::string& remark,
          const Html& verdict) {
  const std::size_t split = std::min(value.find(" ± "), value.size());
  return element_if_any("div", element("span", label) + element("b", value.substr(0, split)) +
                                   element_if_any("span", value.substr(split)) +
                                   element("small", verdict + remark));
}

Html section(const std::string& heading, const Html& content) {
  return content.empty() ? content : element_if_any("section", element("h2", heading) + content);
}

Html remark(const std::string& text) { return element_if_any(R"(p class="remark")", text); }

std::string Page::text() const {
  const Html head = Html::raw(R"(<meta charset="utf-8">)" + std::string(generator_tag) + R"(
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
)") + element("title", name + " – " + kind) +
                    element("style", Html::raw(style_sheet));
  const Html header = element(R"(p class="kind")", kind) + element("h1", name) +
                      element_if_any(R"(p class="lead")", description) + element_if_any("p", badges);
  const Html footer = joined({"Computed with Ostro", version}, " ") + ". All values are in SI units.";
  const Html page =
      element("head", head) +
      element("body", element("header", header) + element("main", body) + element("footer", footer));
  return "<!DOCTYPE html>\n" + element(R"(html lang="en")", page).markup() + "\n";
}

}  // namespace ostro::report
