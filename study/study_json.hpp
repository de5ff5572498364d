// What the JSON files of studies share. Only this folder's .cpp files include it, since the library is slow
// to compile.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "config_grid.h"
#include "run/results/trust_json.hpp"

namespace ostro {

using StudyJson = nlohmann::ordered_json;

inline StudyJson versioned_json(int format) {
  StudyJson json;
  json["format"] = format;
  json["version"] = config::version;
  return json;
}

inline StudyJson number_or_null(std::optional<double> number) {
  return number ? StudyJson(*number) : StudyJson();
}

inline std::string json_text(const StudyJson& json) {
  return json.dump(2, ' ', false, StudyJson::error_handler_t::replace) + "\n";
}

}  // namespace ostro
