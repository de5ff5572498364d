#include "io/case/unit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <numbers>
#include <stdexcept>
#include <vector>

#include "core/spelling.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

struct UnitName {
  std::string_view spellings;  ///< Separated by spaces.
  Unit unit;
};

const std::vector<UnitName>& unit_names() {
  constexpr long double pi = std::numbers::pi_v<long double>;
  constexpr Dimension length{1};
  constexpr Dimension duration{0, 1};
  constexpr Dimension stress{-1, -2, 1};
  constexpr Dimension angle{0, 0, 0, 1};
  static const std::vector<UnitName> names{
      {"m meter meters metre metres", {1, length}},
      {"km", {1e3L, length}},
      {"dm", {1e-1L, length}},
      {"cm centimeter centimeters centimetre centimetres", {1e-2L, length}},
      {"mm millimeter millimeters millimetre millimetres", {1e-3L, length}},
      {"um micron microns micrometer micrometers micrometre micrometres", {1e-6L, length}},
      {"nm", {1e-9L, length}},
      {"in inch inches", {0.0254L, length}},
      {"ft foot feet", {0.3048L, length}},
      {"s sec secs second seconds sek Sekunden", {1, duration}},
      {"ms msec msecs msecond mseconds msek millis millisec millisecond milliseconds Millisekunden",
       {1e-3L, duration}},
      {"us usec micros microsec microsecond microseconds", {1e-6L, duration}},
      {"ns nsec nanosecond nanoseconds", {1e-9L, duration}},
      {"min mins minute minutes", {60, duration}},
      {"h hr hrs hour hours", {3600, duration}},
      {"day days", {86400, duration}},
      {"Hz", {1, {0, -1}}},
      {"kHz", {1e3L, {0, -1}}},
      {"bpm", {1 / 60.0L, {0, -1}}},
      {"kg", {1, {0, 0, 1}}},
      {"g", {1e-3L, {0, 0, 1}}},
      {"lb", {0.45359237L, {0, 0, 1}}},
      {"L l liter liters litre litres", {1e-3L, {3}}},
      {"mL ml cc milliliter milliliters millilitre millilitres", {1e-6L, {3}}},
      {"uL ul", {1e-9L, {3}}},
      {"nL nl", {1e-12L, {3}}},
      {"mps", {1, {1, -1}}},
      {"mph", {0.44704L, {1, -1}}},
      {"kph kmh", {1 / 3.6L, {1, -1}}},
      {"kt knot knots", {1852 / 3600.0L, {1, -1}}},
      {"N", {1, {1, -2, 1}}},
      {"Pa pascal", {1, stress}},
      {"mPa", {1e-3L, stress}},
      {"hPa mbar", {1e2L, stress}},
      {"kPa", {1e3L, stress}},
      {"MPa", {1e6L, stress}},
      {"bar", {1e5L, stress}},
      {"atm", {101325, stress}},
      {"psi", {6894.757293168361L, stress}},
      {"mmHg", {133.322387415L, stress}},
      {"Torr", {101325 / 760.0L, stress}},
      {"cmH2O", {98.0665L, stress}},
      {"St", {1e-4L, {2, -1}}},
      {"cSt", {1e-6L, {2, -1}}},
      {"cP centipoise mPas", {1e-3L, {-1, -1, 1}}},
      {"P poise", {1e-1L, {-1, -1, 1}}},
      {"Pas", {1, {-1, -1, 1}}},
      {"darcy", {9.869233e-13L, {2}}},
      {"mD", {9.869233e-16L, {2}}},
      {"rad", {1, angle}},
      {"deg degree degrees", {pi / 180, angle}},
      {"rev", {2 * pi, angle}},
      {"rpm", {pi / 30, {0, -1, 0, 1}}},
      {"% percent pct", {1e-2L, {}}}};
  return names;
}

/// Only a case's own values take these, and letter case counts. In a product a degree is a difference.
const std::vector<UnitName>& heat_unit_names() {
  constexpr Dimension power{2, -3, 1}, energy{2, -2, 1}, degree{.temperature = 1};
  static const std::vector<UnitName> names{{"W watt watts", {1, power}},
                                           {"uW", {1e-6L, power}},
                                           {"mW", {1e-3L, power}},
                                           {"kW", {1e3L, power}},
                                           {"MW", {1e6L, power}},
                                           {"J joule joules", {1, energy}},
                                           {"kJ", {1e3L, energy}},
                                           {"K kelvin degC", {1, degree}},
                                           {"degF", {1 / 1.8L, degree}},
                                           // W/mK and J/kgK are commonly written without a space.
                                           {"mK mdegC", {1, {.length = 1, .temperature = 1}}},
                                           {"kgK kgdegC", {1, {.mass = 1, .temperature = 1}}}};
  return names;
}

const Unit* look_up_heat_unit(std::string_view name) {
  for (const UnitName& entry : heat_unit_names())
    if (std::ranges::count(split_text(entry.spellings, ' '), name) > 0) return &entry.unit;
  return nullptr;
}

/// Letter case is free where it leaves no doubt, as it does in a single letter and between mPa and MPa.
const Unit* look_up_unit(std::string_view name) {
  using Index = std::map<std::string, const Unit*, std::less<>>;
  static const std::pair<Index, Index> both = [] {
    std::pair<Index, Index> indices;
    for (const UnitName& entry : unit_names()) {
      for (const std::string_view spelling : split_text(entry.spellings, ' ')) {
        indices.first.emplace(spelling, &entry.unit);
        const auto place = indices.second.emplace(lower_case(spelling), &entry.unit).first;
        if (place->second != &entry.unit || spelling.size() == 1) place->second = nullptr;
      }
    }
    return indices;
  }();
  const auto& [exact, caseless] = both;
  if (const auto found = exact.find(name); found != exact.end()) return found->second;
  const auto found = caseless.find(lower_case(name));
  return found == caseless.end() ? nullptr : found->second;
}

std::string describe_unknown_unit(std::string_view name) {
  std::vector<std::string> all;
  for (const auto* names : {&unit_names(), &heat_unit_names()}) {
    for (const UnitName& entry : *names)
      for (const std::string_view spelling : split_text(entry.spellings, ' ')) all.emplace_back(spelling);
  }
  const std::string nearest = name.size() > 2 ? nearest_word(name, all) : "";
  return in_quotes(name) + " is no known unit" +
         (nearest.empty() ? "; write products with *" : "; did you mean '" + nearest + "'?");
}

std::string with_plain_symbols(std::string_view text) {
  std::string plain(text);
  for (const auto& [from, to] : {std::pair{"\u00b5", "u"},
                                 {"\u03bc", "u"},
                                 {"\u00b0", "deg"},
                                 {"\u00b2", "2"},
                                 {"\u00b3", "3"},
                                 {"\u00b9", "1"},
                                 {"\u207b", "-"},
                                 {"\u2212", "-"},
                                 {"\u00b7", " "},
                                 {"**", ""},
                                 {"^", ""},
                                 {"*", " "},
                                 {".", " "},
                                 {"(", " "},
                                 {")", " "},
                                 {"/", " / "},
                                 {"mm Hg", "mmHg"}}) {
    plain = replaced(plain, from, to);
  }
  return plain.starts_with("1 /") ? plain.substr(1) : plain;
}

/// Nothing if the text is no unit; `unknown` then has the word at fault, if there is one.
std::optional<Unit> multiply_units(std::string_view text, bool takes_heat, std::string& unknown) {
  const std::string plain = with_plain_symbols(text);
  Unit product;
  int sign = 1;
  bool is_complete = false;
  for (std::string_view word : split_text(plain, ' ')) {
    if (word.empty()) continue;
    is_complete = word != "/";
    if (!is_complete) {
      sign = -1;
      continue;
    }
    unknown = word;
    int power = sign;
    if (word.back() >= '1' && word.back() <= '4') {
      power *= word.back() - '0';
      word.remove_suffix(1);
      if (word.ends_with('-')) power = -power;
      if (word.ends_with('-')) word.remove_suffix(1);
    }
    const Unit* found = look_up_unit(word);
    if (found == nullptr && takes_heat) found = look_up_heat_unit(word);
    if (found == nullptr) return std::nullopt;
    unknown.clear();
    const Unit& unit = *found;
    product.si_factor *= std::pow(unit.si_factor, power);
    Dimension& total = product.dimension;
    total = {total.length + power * unit.dimension.length, total.time + power * unit.dimension.time,
             total.mass + power * unit.dimension.mass, total.angle + power * unit.dimension.angle,
             total.temperature + power * unit.dimension.temperature};
  }
  return is_complete ? std::optional(product) : std::nullopt;
}

/// A scale of temperature stands alone, since its zero is not that of the others.
std::optional<Unit> temperature_scale(std::string_view text) {
  constexpr Dimension temperature{.temperature = 1};
  const std::string name = replaced(lower_case(with_plain_symbols(text)), " ", "");
  if (name == "k" || name == "kelvin") return Unit{1, temperature};
  if (name == "degc" || name == "c" || name == "celsius") return Unit{1, temperature, 273.15L};
  if (name == "degf" || name == "f" || name == "fahrenheit")
    return Unit{1 / 1.8L, temperature, 459.67L / 1.8L};
  return std::nullopt;
}

}  // namespace

double without_rounding_error(double value) {
  const std::string digits = fmt::format("{:.12g}", value);
  double rounded = value;
  std::from_chars(digits.data(), digits.data() + digits.size(), rounded);
  return std::abs(rounded - value) <= 5e-16 * std::abs(value) ? rounded : value;
}

double Unit::to_si(double value) const {
  if (si_offset != 0) return without_rounding_error(double(value * si_factor + si_offset));
  return si_factor == 1 ? value : without_rounding_error(double(value * si_factor));
}

std::optional<Unit> find_unit(std::string_view text) {
  std::string unknown;
  return multiply_units(text, false, unknown);
}

Unit parse_unit(std::string_view text) {
  if (const std::optional<Unit> scale = temperature_scale(text)) return *scale;
  std::string unknown;
  if (const std::optional<Unit> unit = multiply_units(text, true, unknown)) return *unit;
  if (unknown.empty()) throw std::invalid_argument(in_quotes(text) + " is no complete unit");
  if (unknown.find_first_not_of("0123456789+-,") == std::string::npos)
    throw std::invalid_argument("a unit comes once, at the end; give each part with a unit to a parameter");
  throw std::invalid_argument(describe_unknown_unit(unknown));
}

std::string describe_dimension(Dimension dimension) {
  static const std::vector<std::pair<Dimension, const char*>> nouns{
      {{}, "a pure number"},
      {{1}, "a length (m, mm)"},
      {{2}, "an area (m^2)"},
      {{3}, "a volume (m^3)"},
      {{0, 1}, "a time (s, ms, min)"},
      {{0, -1}, "a frequency (Hz)"},
      {{0, 0, 1}, "a mass (kg)"},
      {{1, -1}, "a velocity (m/s, km/h)"},
      {{1, -2}, "an acceleration (m/s^2)"},
      {{2, -1}, "an area per time (m^2/s, cSt)"},
      {{3, -1}, "a volume per time (m^3/s, L/min)"},
      {{-3, 0, 1}, "a density (kg/m^3)"},
      {{-1, -2, 1}, "a pressure (Pa, mmHg)"},
      {{-1, -1, 1}, "a dynamic viscosity (Pa s, cP)"},
      {{.temperature = 1}, "a temperature (K, degC)"},
      {{.temperature = -1}, "a share per degree (1/K)"},
      {{2, -2, 1}, "an energy (J)"},
      {{2, -3, 1}, "a power (W)"},
      {{1, -3, 1}, "a power per length (W/m)"},
      {{0, -3, 1}, "a heat flux (W/m^2)"},
      {{-1, -3, 1}, "a power per volume (W/m^3)"},
      {{1, -3, 1, 0, -1}, "a conductivity (W/(m K))"},
      {{2, -2, 0, 0, -1}, "a specific heat (J/(kg K))"},
      {{-1, 0, 1}, "a mass per length (kg/m)"},
      {{2, 0, 1}, "a moment of inertia (kg m^2)"},
      {{1, 0, 1}, "a moment of inertia per length (kg m)"},
      {{0, -2, 1}, "a stiffness (N/m)"},
      {{0, -1, 1}, "a damping (N s/m)"},
      {{2, -2, 1, -1}, "a torque per angle (N m/rad)"},
      {{1, -2, 1, -1}, "a force per angle (N/rad)"},
      {{2, -1, 1, -1}, "a torque per rate of turning (N m s/rad)"},
      {{1, -1, 1, -1}, "a force per rate of turning (N s/rad)"},
      {{0, 0, 0, 1}, "an angle (deg, rad)"},
      {{0, -1, 0, 1}, "a rate of turning (rad/s, rpm)"}};
  for (const auto& [known, noun] : nouns) {
    if (known == dimension) return noun;
  }
  return fmt::format("in m^{} s^{} kg^{} rad^{}{}", dimension.length, dimension.time, dimension.mass,
                     dimension.angle,
                     dimension.temperature == 0 ? "" : fmt::format(" K^{}", dimension.temperature));
}

}  // namespace ostro
