// What a run must keep to be resumed: the value of every key that decides the populations.
#pragma once

#include <map>
#include <string>

#include "io/case/document.hpp"
#include "io/case/keys.hpp"

namespace ostro {

/// Dotted keys and their values, in a form that is the same however a case writes them. Checkpoints store it.
using PhysicsEntries = std::map<std::string, std::string>;

/// The entries of the keys that count by their value, from a document that conforms to `table`.
PhysicsEntries physics_by_value(const CaseNode& root, const Key& table, int dimensions);

/// Job::physics. `root` is the conformed document of `flow`, with its picks.
PhysicsEntries describe_physics(const CaseNode& root, const Case& flow);

}  // namespace ostro
