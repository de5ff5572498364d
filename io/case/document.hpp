// A case file as a tree of plain text that remembers where each piece was written.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/expression.hpp"
#include "io/case/unit.hpp"

namespace ostro {

/// Stands as the file of what was given on the command line.
inline constexpr std::string_view command_line = "--set";

struct CaseNode {
  enum class Kind : std::uint8_t { absent, empty, scalar, list, map };
  Kind kind = Kind::absent;
  std::string key;  ///< Under which its map holds it.
  std::string text;
  std::vector<CaseNode> children;  ///< In the order written, repeated keys too.
  Location where;
  int column = 0;
  std::size_t anchor = 0;  ///< Zero if it has none. At the top level, also if no alias uses it.
  bool is_new = false;     ///< Whether --set added it.

  // Filled in by conform().
  /// Whether it has a value that fits its key, given or by default. A valid section may still hold faulty
  /// keys.
  bool valid = false;
  Expression value;          ///< Of a number or a flag, in the key's unit.
  std::optional<Unit> unit;  ///< In which a number is written, if it has one.

  /// Whether the case gives it. A default does not exist.
  [[nodiscard]] bool exists() const { return kind != Kind::absent; }
  [[nodiscard]] bool is_faulty() const { return exists() && !valid; }
  /// An absent node if there is none.
  const CaseNode& operator[](std::string_view name) const;

  [[nodiscard]] double number(double otherwise = 0) const { return valid ? value() : otherwise; }
  [[nodiscard]] std::string word(const std::string& otherwise = {}) const { return valid ? text : otherwise; }
  [[nodiscard]] Vec3 vector(Vec3 otherwise = {}) const;
  [[nodiscard]] VectorExpression expressions() const;
};

/// Expands aliases and merge keys. Throws Error (bad input) for broken YAML and for a text beyond the limits.
CaseNode parse_document(std::string_view text, const std::string& file);

/// YAML that parses to the same tree, less the defaults. Each entry of a top-level section has a line.
std::string write_document(const CaseNode& root);
/// The same for one value, on one line.
std::string write_value(const CaseNode& node);

/// Every fault of a case, to be reported together.
class Faults {
 public:
  void add(const Location& where, const std::string& message) {
    add(where, Error(ExitCode::bad_input, message, where));
  }
  /// For an error that already names its place.
  void add(const Location& where, const Error& error) { faults_.emplace_back(where.line, error.what()); }
  [[nodiscard]] bool empty() const { return faults_.empty(); }
  /// One fault a line, in the file's order.
  void throw_if_any() const;

 private:
  std::vector<std::pair<int, std::string>> faults_;
};

}  // namespace ostro
