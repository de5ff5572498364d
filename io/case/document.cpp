#include "io/case/document.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/spelling.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

std::string write_scalar(const std::string& text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-/*^()% ";
  const bool is_plain = !text.empty() && text.find_first_not_of(plain) == std::string::npos &&
                        text.back() != ' ' &&
                        std::string_view("*% ").find(text[0]) == std::string_view::npos && text != "-" &&
                        !text.starts_with("- ") && lower_case(text) != "null";
  if (is_plain) return text;
  std::string escaped;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    const auto code = static_cast<unsigned char>(letter);
    escaped += code < ' ' ? fmt::format("\\u{:04x}", code) : std::string(1, letter);
  }
  for (const OddSpace& space : odd_spaces()) escaped = replaced(escaped, space.character, space.escape);
  return '"' + escaped + '"';
}

std::string write_inline(const CaseNode& node) {
  if (node.kind == CaseNode::Kind::scalar) return write_scalar(node.text);
  const bool is_map = node.kind != CaseNode::Kind::list;
  std::string text;
  for (const CaseNode& child : node.children) {
    if (!text.empty()) text += ", ";
    if (is_map) text += write_scalar(child.key) + ": ";
    text += write_inline(child);
  }
  return is_map ? "{" + text + "}" : "[" + text + "]";
}

}  // namespace

const CaseNode& CaseNode::operator[](std::string_view name) const {
  static const CaseNode none;
  const auto found = std::ranges::find(children, name, &CaseNode::key);
  return found == children.end() ? none : *found;
}

Vec3 CaseNode::vector(Vec3 otherwise) const { return valid ? evaluate(expressions(), {}) : otherwise; }

VectorExpression CaseNode::expressions() const {
  VectorExpression components;
  for (std::size_t axis = 0; valid && axis < children.size(); ++axis)
    components.at(axis) = children[axis].value;
  return components;
}

std::string write_document(const CaseNode& root) {
  std::string text;
  for (const CaseNode& section : root.children) {
    text += section.key + ":";
    if (section.children.empty()) text += " " + write_inline(section);
    for (const CaseNode& entry : section.children) {
      text += section.kind == CaseNode::Kind::list ? "\n  - " : "\n  " + write_scalar(entry.key) + ": ";
      text += write_inline(entry);
    }
    text += "\n";
  }
  return text;
}

void Faults::throw_if_any() const {
  if (faults_.empty()) return;
  constexpr std::size_t most_listed = 50;
  std::multimap<int, std::string> sorted(faults_.begin(), faults_.end());
  std::string text;
  std::size_t listed = 0;
  for (const auto& [line, message] : sorted) {
    if (listed++ == most_listed) break;
    text += (text.empty() ? "" : "\n") + message;
  }
  if (sorted.size() > most_listed) text += fmt::format("\nand {} more", sorted.size() - most_listed);
  throw Error(ExitCode::bad_input, text);
}

}  // namespace ostro
