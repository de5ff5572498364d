// --set KEY=VALUE
#pragma once

#include <string>

#include "io/case/document.hpp"

namespace ostro {

/// Replaces or adds the value at a dotted path, and drops the keys that exclude it. List items go by name or
/// by number from 0. The value null removes the key. Throws Error (bad input).
void apply_override(CaseNode& root, const std::string& assignment);

}  // namespace ostro
