// How a monitor keeps its state in a checkpoint. Each entry becomes a key of the header. Its value is a
// number or a text, or standard containers of them, and comes back to the last bit.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "run/restart/checkpoint.hpp"

namespace ostro {

/// Throws std::logic_error if the key is taken.
void save_entry(RunLedger& ledger, const std::string& key, nlohmann::json value);

nlohmann::json parse_entry(const std::string& text);

/// A checkpoint that is older than the key lacks it, and the value is then zero or empty.
template <class Value>
void load_entry(const RunLedger& ledger, const std::string& key, Value& value) {
  const auto entry = ledger.entries.find(key);
  value = entry == ledger.entries.end() ? Value() : parse_entry(entry->second).template get<Value>();
}

}  // namespace ostro
