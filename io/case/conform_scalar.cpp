#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "core/expression_tokens.hpp"
#include "core/spelling.hpp"
#include "io/case/conform.hpp"
#include "io/case/text_file.hpp"
#include "setup/estimate/prescribed.hpp"

namespace ostro {
namespace {

Error fault_at(const CaseNode& node, const std::string& message) {
  return {ExitCode::bad_input, message, node.where};
}

void check_variables(const CaseNode& node, const Key& key, const Quantity& quantity, int dimensions) {
  for (const std::string& name : quantity.names) {
    if (name == "z" && dimensions == 2)
      throw fault_at(node, in_quotes(node.text) + " uses z, but the case is 2D");
    if ((name != "x" && name != "y" && name != "z" && name != "t") ||
        key.variables.find(name) != std::string_view::npos) {
      continue;
    }
    const char* allowed = key.variables.empty() ? "must be a constant"
                          : name == "t"         ? "may vary with x, y and z only"
                                                : "may vary with t only";
    throw fault_at(node, fmt::format("{} uses {}, but this value {}", in_quotes(node.text), name, allowed));
  }
}

void check_dimension(const CaseNode& node, const Key::Measure& measure, const Quantity& quantity,
                     int dimensions) {
  if (!measure.dimension || !quantity.unit || (measure.per_span_in_2d && dimensions == 0)) return;
  Dimension wanted = *measure.dimension;
  const bool is_per_span = measure.per_span_in_2d && dimensions == 2;
  if (is_per_span) --wanted.length;
  const Dimension given = quantity.unit->dimension;
  if (given == wanted || (node.key == "viscosity" && given == dynamic_viscosity)) return;
  // A torsion spring is as often given in N m as in N m/rad.
  if (wanted.angle == -1 && given == Dimension{wanted.length, wanted.time, wanted.mass}) return;
  std::string message = fmt::format("{} is {}, but this key takes {}", in_quotes(node.text),
                                    describe_dimension(given), describe_dimension(wanted));
  if (is_per_span) message += ": in 2D it is per metre of span";
  if (node.key == "viscosity") message += " or " + describe_dimension(dynamic_viscosity);
  throw fault_at(node, message);
}

/// A formula is taken as kinematic, which one such as 2 * mu is not.
void check_viscosity_formula(const CaseNode& node, const Quantity& quantity, const Scope& scope) {
  if (quantity.unit || node.text.find_first_of("/^") != std::string::npos) return;
  for (const std::string& name : quantity.names) {
    if (!scope.units.contains(name) || scope.units.at(name).dimension != dynamic_viscosity) continue;
    throw fault_at(node,
                   fmt::format("{} is a formula, so it must be kinematic, but {} is a dynamic viscosity; "
                               "divide it by the density",
                               in_quotes(node.text), name));
  }
}

void check_range(const CaseNode& node, const Key::Range& range, double value) {
  const std::string written = in_quotes(node.text);
  if (range.excludes_low && value <= range.low) {
    throw fault_at(node, fmt::format("must be above {:g}, but is {}", range.low, written));
  }
  if (value < range.low)
    throw fault_at(node, fmt::format("must be at least {:g}, but is {}", range.low, written));
  if (value > range.high)
    throw fault_at(node, fmt::format("must be at most {:g}, but is {}", range.high, written));
}

/// A parameter in degC holds an absolute temperature, so a sum of two counts the scale's zero twice. A
/// formula that uses them rightly rises by one degree when they all do.
void warn_of_added_temperatures(const CaseNode& node, const Quantity& quantity, Reading& reading) {
  Scope warmer = reading.scope;
  std::set<std::string> names;
  for (const std::string& name : quantity.names) {
    if (warmer.units.contains(name) && warmer.units[name].si_offset != 0 && names.insert(name).second)
      warmer.values[name] += 1;
  }
  if (names.size() < 2) return;
  constexpr Vec3 point{0.43, 0.41, 0.47};
  try {
    const double rise = parse_quantity(node.text, warmer, node.where).value().value(point, 0.37) -
                        quantity.value(point, 0.37);
    if (std::abs(rise - 1) < 1e-6) return;
  } catch (const Error&) {
    return;  // The formula has no value there.
  }
  reading.warnings.push_back(
      locate(node.where,
             "adds parameters in degC or degF, each of which holds an absolute temperature; "
             "give a difference in K"));
}

void check_temperature(CaseNode& node, const Key::Measure& measure, const Quantity& quantity,
                       Reading& reading) {
  if (measure.is_difference) {
    if (quantity.unit) node.value = round_to_digits(node.value() - double(quantity.unit->si_offset), 10);
    return;
  }
  warn_of_added_temperatures(node, quantity, reading);
  if (!node.value.is_constant() || node.value() > 0) return;
  throw fault_at(
      node,
      in_quotes(node.text) + " is not above absolute zero" +
          (quantity.unit ? "; check its unit"
                         : fmt::format("; a bare number is in kelvin, so write one in Celsius as {:g} degC",
                                       node.value())));
}

double whole_number(const CaseNode& node, double value) {
  const std::size_t point = node.text.find('.');
  if (point <= 3 && node.text.substr(point) == ".000" && value > 0 && parse_plain_number(node.text)) {
    throw fault_at(node, fmt::format("{} may mean {:g} or {:g}; write it without the point",
                                     in_quotes(node.text), value, 1000 * value));
  }
  if (std::abs(value - std::round(value)) > 1e-6) {
    throw fault_at(node,
                   fmt::format("must be a whole number, but {} is {:.10g}", in_quotes(node.text), value));
  }
  return std::round(value);
}

/// What helps more than the parser's own fault, for the keys of heat and species. It is empty for the others.
std::string remedy_for_unread(const CaseNode& node, const Key& key, const Error& error) {
  constexpr std::array<std::string_view, 6> switches{"true", "on", "yes", "false", "off", "no"};
  if (node.where.key == "heat.initial" && std::ranges::count(switches, lower_case(node.text)) > 0)
    return "is no temperature; write heat: {initial: 20 degC} to switch heat on, and leave it out to switch "
           "it off";
  if (key.measure.dimension == Dimension{.temperature = -1} && node.text.ends_with("/K"))
    return "cannot be read; write the unit as in 3.4e-3 1/K";
  const bool is_of_species = !key.measure.dimension && !key.variables.empty();
  if (is_of_species && std::string_view(error.what()).find("no known unit") != std::string_view::npos)
    return "has an unknown unit; a species' unit is your own, so write all its values as bare numbers";
  return {};
}

std::optional<Quantity> read_quantity(const CaseNode& node, const Key& key, Reading& reading) {
  try {
    return parse_quantity(node.text, reading.scope, node.where);
  } catch (const Error& error) {
    const std::string remedy = remedy_for_unread(node, key, error);
    if (remedy.empty()) throw;
    throw fault_at(node, in_quotes(node.text) + " " + remedy);
  }
}

void conform_number(CaseNode& node, const Key& key, Reading& reading) {
  const std::optional<Quantity> quantity = read_quantity(node, key, reading);
  if (!quantity) return;
  check_variables(node, key, *quantity, reading.dimensions);
  check_dimension(node, key.measure, *quantity, reading.dimensions);
  if (node.key == "viscosity") check_viscosity_formula(node, *quantity, reading.scope);
  node.value = quantity->value;
  node.unit = quantity->unit;
  if (key.measure.dimension == Dimension{.temperature = 1})
    check_temperature(node, key.measure, *quantity, reading);
  if (node.value.is_constant()) {
    // Degrees and minutes: what comes through a unit is in SI, and a bare number is not.
    const bool is_in_si =
        quantity->unit || std::ranges::any_of(quantity->names, [&](const auto& name) {
          const auto found = reading.scope.units.find(name);
          return found != reading.scope.units.end() && found->second.dimension == key.measure.dimension;
        });
    if (is_in_si && key.measure.bare_unit != 1)
      node.value = without_rounding_error(node.value() / key.measure.bare_unit);
    if (key.type == Key::Type::count) node.value = whole_number(node, node.value());
    check_range(node, key.range, node.value());
  }
  node.valid = true;
}

double read_flag(const CaseNode& node) {
  const std::string word = lower_case(trimmed(node.text));
  if (word == "true" || word == "yes" || word == "on") return 1;
  if (word == "false" || word == "no" || word == "off" || word == "none") return 0;
  throw fault_at(node, "must be true or false, but is " + in_quotes(node.text));
}

double read_length_unit(const CaseNode& node) {
  try {
    const Unit unit = parse_unit(node.text);
    if (unit.dimension == Dimension{1}) return unit.to_si(1);
  } catch (const std::invalid_argument&) {  // NOLINT(bugprone-empty-catch): the message below serves both.
  }
  throw fault_at(node, in_quotes(node.text) + " is no unit of length; use m, cm, mm, um, in or ft");
}

/// Relative to the case file. What is not found there may have Windows' separators or, if typed on the
/// command line, start from the working folder.
std::string absolute_path(const CaseNode& node, const std::filesystem::path& folder) {
  if (node.text.empty() || node.text.size() > 4096 || node.text.find('\0') != std::string::npos) {
    throw fault_at(node, in_quotes(node.text) + " is no file's name");
  }
  std::error_code ignored;
  const std::string slashed = replaced(node.text, "\\", "/");
  std::vector<std::filesystem::path> places{folder / node.text, folder / slashed};
  if (node.where.file == command_line) places.push_back(std::filesystem::absolute(slashed, ignored));
  for (const std::filesystem::path& place : places) {
    if (std::filesystem::exists(place, ignored)) return place.string();
  }
  return places[1].string();
}

/// No expression ends in a point and a word.
bool has_extension(const std::string& text) {
  const std::string lower = lower_case(trimmed(text));
  const std::size_t point = lower.rfind('.');
  return point != std::string::npos && point > 0 && lower.size() - point >= 4 &&
         lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz", point + 1) == std::string::npos;
}

/// A factor is a table if a file has its name, and an expression otherwise.
void conform_factor(CaseNode& node, const Key& key, Reading& reading) {
  const bool may_be_path = !node.text.empty() && node.text.size() <= 4096;
  const std::string path = may_be_path ? absolute_path(node, reading.folder) : "";
  std::error_code ignored;
  const bool is_file = !reading.folder.empty() && std::filesystem::is_regular_file(path, ignored);
  try {
    conform_number(node, key, reading);
  } catch (const Error&) {
    const std::string word(trimmed(node.text));
    const bool is_unknown_word = !word.empty() && word.find_first_of(" +*^()<>?") == std::string::npos &&
                                 !reading.scope.values.contains(word) && word.size() > 2 &&
                                 number_length(word) == 0;
    if (!may_be_path ||
        !(is_file || has_extension(word) || word.starts_with('/') || word.starts_with("./"))) {
      if (!is_unknown_word) throw;
      throw fault_at(node, in_quotes(word) +
                               " is neither a file beside the case, nor a parameter or an expression of t");
    }
    node.text = path;
    node.valid = true;
    return;
  }
  if (!is_file || parse_plain_number(node.text)) return;
  node.valid = false;
  throw fault_at(node, fmt::format("{0} is both a file and an expression; write './{1}' or '({1})'",
                                   in_quotes(node.text), node.text));
}

}  // namespace

bool names_a_table(const CaseNode& scale) { return scale.valid && scale.text.starts_with('/'); }

std::string fault_of_name(const std::string& text) {
  if (trimmed(text).size() != text.size() || text.empty())
    return "a name cannot be empty, or start or end with a space";
  if (text.size() > 200) return "a name is at most 200 bytes long";
  const auto is_unsafe = [](char letter) {
    return letter == '/' || letter == '\\' || letter == '\x7f' || static_cast<unsigned char>(letter) < ' ';
  };
  if (text[0] == '.' || std::ranges::any_of(text, is_unsafe)) {
    return in_quotes(text) + " cannot name a file; leave out /, \\, control characters and a leading point";
  }
  return {};
}

bool conform_word(CaseNode& node, const Key& key) {
  const std::optional<double> number = parse_plain_number(node.text);
  const std::string written = number ? fmt::format("{}", *number) : plain_key(node.text);
  for (const std::string& word : key.words) {
    if (lower_case(word) != written) continue;
    node.text = word;
    return node.valid = true;
  }
  return false;
}

void conform_scalar(CaseNode& node, const Key& key, Reading& reading) {
  switch (key.type) {
    case Key::Type::word:
      if (conform_word(node, key)) return;
      throw fault_at(node, "cannot be " + in_quotes(node.text) +
                               suggest_keyword(node.text, key.words, "the choices are"));
    case Key::Type::flag:
      node.value = read_flag(node);
      break;
    case Key::Type::unit:
      node.value = read_length_unit(node);
      break;
    case Key::Type::name:
      if (const std::string fault = fault_of_name(node.text); !fault.empty()) throw fault_at(node, fault);
      break;
    case Key::Type::text:
      break;
    case Key::Type::factor:
      return conform_factor(node, key, reading);
    case Key::Type::path:
      node.text = absolute_path(node, reading.folder);
      break;
    default:
      return conform_number(node, key, reading);
  }
  node.valid = true;
}

}  // namespace ostro
