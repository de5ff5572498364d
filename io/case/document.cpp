#include "io/case/document.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <map>

#include "io/case/text_file.hpp"

namespace ostro {
namespace {

/// Quotes more than YAML asks for, so that a value can be pasted anywhere in a case.
void emit_text(YAML::Emitter& out, const std::string& text) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-/*^()% ";
  if (text.find_first_not_of(plain) != std::string::npos || text == "-") out << YAML::DoubleQuoted;
  out << text;
}

/// The first `block_levels` levels have a line for each entry.
void emit_node(YAML::Emitter& out, const CaseNode& node, int block_levels) {
  if (node.kind == CaseNode::Kind::scalar) return emit_text(out, node.text);
  const bool is_map = node.kind != CaseNode::Kind::list;
  const bool is_block = block_levels > 0 && std::ranges::any_of(node.children, &CaseNode::exists);
  out << (is_block ? YAML::Block : YAML::Flow) << (is_map ? YAML::BeginMap : YAML::BeginSeq);
  for (const CaseNode& child : node.children) {
    if (!child.exists()) continue;
    if (is_map) emit_text(out, child.key);
    emit_node(out, child, block_levels - 1);
  }
  out << (is_map ? YAML::EndMap : YAML::EndSeq);
}

std::string emitted(const CaseNode& node, int block_levels) {
  YAML::Emitter out;
  emit_node(out, node, block_levels);
  // The reader would make these spaces plain. They all stand in double quotes, where escapes are allowed.
  std::string text = out.c_str();
  for (const OddSpace& space : odd_spaces()) text = replaced(text, space.character, space.escape);
  return text;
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

std::string write_document(const CaseNode& root) { return emitted(root, 2) + "\n"; }
std::string write_value(const CaseNode& node) { return emitted(node, 0); }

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
