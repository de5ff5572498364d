// The scalars' entries of summary.json.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "run/results/summary.hpp"

namespace ostro {

/// Adds them to the boundaries, bodies and probes that `json` already has, and under sections of their own.
void add_scalars_json(nlohmann::ordered_json& json, const Summary& summary);

}  // namespace ostro
