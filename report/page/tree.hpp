// JSON and YAML as one forgiving tree. What a file lacks reads as nothing, so that a report can be made of a
// folder of any version, however its run ended.
#pragma once

#include <cmath>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace ostro::report {

struct Tree {
  enum class Kind { nothing, scalar, list, map };

  Kind kind = Kind::nothing;
  std::string key;      ///< In the map that holds it.
  std::string text;     ///< Of a scalar.
  double number = NAN;  ///< Of a scalar that is a number.
  std::vector<Tree> items;

  const Tree& operator[](std::string_view name) const;
  [[nodiscard]] const Tree& at(std::size_t index) const;
  [[nodiscard]] bool exists() const { return kind != Kind::nothing; }
  [[nodiscard]] bool is_true() const { return text == "true"; }
  /// On one line, as YAML's flow style has it.
  [[nodiscard]] std::string flow_text() const;
};

/// Empty if the file cannot be read.
std::string file_text(const std::filesystem::path& file);
/// NaN unless all of the text is a number.
double number_in(std::string_view text);

/// Throws Error (bad input) if the file is damaged, or of a later format.
Tree read_json(const std::filesystem::path& file);
/// Nothing if the text is not YAML.
Tree parse_yaml(const std::string& text);

}  // namespace ostro::report
