// Read access to a parsed JSON file. Whatever the file lacks reads as an absent value and throws nothing, so
// that a report can be made of a folder of any version, however its run ended.
#pragma once

#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace ostro::report {

struct JsonView {
  std::string key;  ///< The name of the value in the object that holds it.
  std::shared_ptr<const nlohmann::ordered_json>
      value;  ///< It keeps the whole document alive, and may be null.

  JsonView operator[](std::string_view name) const;
  [[nodiscard]] JsonView at(std::size_t index) const;
  /// Returns the entries of an array or the members of an object, in the file's order.
  [[nodiscard]] std::vector<JsonView> items() const;
  [[nodiscard]] std::size_t size() const;

  [[nodiscard]] bool exists() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_true() const { return text() == "true"; }
  /// Returns a string, a flag or a whole number as text, and an empty text for anything else.
  [[nodiscard]] std::string text() const;
  /// Returns NaN for anything but a number.
  [[nodiscard]] double number() const;
};

/// Reads one of Ostro's JSON files. Throws Error (bad input) if it is damaged, or of a later format.
JsonView read_json(const std::filesystem::path& file);

}  // namespace ostro::report
