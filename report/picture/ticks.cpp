#include "report/picture/ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ostro::picture {
namespace {

int decade_of(double value) { return int(std::floor(std::log10(value) + 1e-9)); }

std::string typeset_number(const std::string& plain) {
  const std::size_t mark = plain.find('e');
  const std::string tidy = mark == std::string::npos ? plain
                                                     : plain.substr(0, mark + 1) +
                                                           std::to_string(std::stoi(plain.substr(mark + 1)));
  std::string text;
  for (const char letter : tidy) text += letter == '-' ? "−" : std::string(1, letter);
  return text;
}

}  // namespace

double round_step(double step) {
  const double power = std::pow(10.0, decade_of(step));
  for (const double factor : {1, 2, 5})
    if (factor * power >= step * (1 - 1e-9)) return factor * power;
  return 10 * power;
}

std::vector<Tick> ticks_between(double low, double high, double length, double room, double room_per_letter) {
  const double span = high - low, size = std::max(std::abs(low), std::abs(high));
  if (!std::isfinite(span) || !(span > 1e-14 * size) || size < 1e-290) return {};
  const bool plain = size >= 1e-3 && size < 1e7;
  std::vector<Tick> ticks;
  for (double step = round_step(span * room / length);; step = round_step(1.5 * step)) {
    std::vector<Tick> wider;
    std::size_t letters = 0;
    for (auto count = std::int64_t(std::ceil(low / step - 1e-6)); double(count) <= high / step + 1e-6;
         ++count) {
      const double value = double(count) * step;
      const int decimals =
          std::max(0, (plain ? 0 : decade_of(std::max(std::abs(value), step))) - decade_of(step));
      const std::string label = count == 0 ? "0"
                                : plain    ? fmt::format("{:.{}f}", value, decimals)
                                           : fmt::format("{:.{}e}", value, decimals);
      letters = std::max(letters, label.size());
      wider.push_back({value, typeset_number(label)});
    }
    if (wider.size() < 2 && !ticks.empty()) return ticks;
    ticks = std::move(wider);
    if (ticks.size() < 2 || step / span * length >= room + room_per_letter * double(letters)) return ticks;
  }
}

std::string number_text(double value, int digits) {
  return std::isfinite(value) ? typeset_number(fmt::format("{:.{}g}", value + 0.0, digits)) : "–";
}

}  // namespace ostro::picture
