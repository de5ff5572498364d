#include "run/restart/ledger_entries.hpp"

#include <cmath>
#include <stdexcept>

namespace ostro {
namespace {

/// JSON has no infinity and no NaN, so such a number is stored as {"not_finite": "-inf"}.
constexpr const char* not_finite_key = "not_finite";

void wrap_non_finite(nlohmann::json& value) {
  if (value.is_structured()) {
    for (nlohmann::json& part : value) wrap_non_finite(part);
  } else if (value.is_number_float() && !std::isfinite(value.get<double>())) {
    value = {{not_finite_key, std::to_string(value.get<double>())}};
  }
}

void unwrap_non_finite(nlohmann::json& value) {
  if (value.contains(not_finite_key)) {
    value = std::stod(value[not_finite_key].get<std::string>());
  } else if (value.is_structured()) {
    for (nlohmann::json& part : value) unwrap_non_finite(part);
  }
}

}  // namespace

void save_entry(RunLedger& ledger, const std::string& key, nlohmann::json value) {
  wrap_non_finite(value);
  if (!ledger.entries.emplace(key, value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))
           .second)
    throw std::logic_error("two monitors save their state as '" + key + "'");
}

nlohmann::json parse_entry(const std::string& text) {
  nlohmann::json value = nlohmann::json::parse(text);
  unwrap_non_finite(value);
  return value;
}

}  // namespace ostro
