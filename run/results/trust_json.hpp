// A verdict as the summary and the studies write it. For .cpp files only: the library is slow to compile.
#pragma once

#include <nlohmann/json.hpp>

#include "run/results/trust.hpp"

namespace ostro {

inline nlohmann::ordered_json trust_json(const Trust& trust) {
  nlohmann::ordered_json json;
  json["verdict"] = name_of(trust.verdict);
  json["reasons"] = trust.reasons;
  json["results"] = nlohmann::ordered_json::object();
  for (const auto& [path, verdict] : trust.results) json["results"][path] = name_of(verdict);
  return json;
}

}  // namespace ostro
