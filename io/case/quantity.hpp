// A number as a case writes it: an expression of the parameters, and perhaps a unit.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/expression.hpp"
#include "io/case/document.hpp"
#include "io/case/unit.hpp"

namespace ostro {

struct Quantity {
  Expression value;                ///< In SI, if any unit is involved.
  std::optional<Unit> unit;        ///< Known if it has a unit, or is just a parameter that has one.
  std::vector<std::string> names;  ///< Of all that it uses: parameters, coordinates, functions.
};

/// A case's parameters.
struct Scope {
  Expression::Parameters values;
  std::map<std::string, Unit> units;  ///< Of those that have one.
  std::set<std::string> faulty;       ///< Already reported; they stand as 1.
  std::set<std::string> used;
};

/// A finite decimal number and nothing else. Leading zeros mean nothing.
std::optional<double> parse_plain_number(std::string_view text);

/// Nothing if it rests on a faulty parameter. Throws Error (bad input) at `where`.
std::optional<Quantity> parse_quantity(std::string_view text, Scope& scope, const Location& where);

/// Parameters may use each other in any order.
Scope resolve_parameters(const CaseNode& section, Faults& faults);

}  // namespace ostro
