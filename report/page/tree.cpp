#include "report/page/tree.hpp"

#include <yaml-cpp/yaml.h>

#include <charconv>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/error.hpp"

namespace ostro::report {
namespace {

constexpr int deepest_level = 16;

const Tree& no_tree() {
  static const Tree nothing;
  return nothing;
}

Tree tree_from_json(const nlohmann::ordered_json& json, int depth) {
  Tree tree;
  if (json.is_null() || depth > deepest_level) return tree;
  tree.kind = json.is_object() ? Tree::Kind::map : json.is_array() ? Tree::Kind::list : Tree::Kind::scalar;
  if (json.is_string()) tree.text = json.get_ref<const std::string&>();
  if (json.is_boolean()) tree.text = json.get<bool>() ? "true" : "false";
  if (json.is_number()) tree.number = json.get<double>();
  if (json.is_number_integer()) tree.text = std::to_string(json.get<std::int64_t>());
  if (!json.is_structured()) return tree;
  for (auto item = json.begin(); item != json.end(); ++item) {
    tree.items.push_back(tree_from_json(*item, depth + 1));
    if (json.is_object()) tree.items.back().key = item.key();
  }
  return tree;
}

/// Aliases can make a short text a huge tree, so `budget` counts the nodes that may still be made.
Tree tree_from_yaml(const YAML::Node& node, int depth, int& budget) {
  Tree tree;
  if (node.IsNull() || depth > deepest_level || --budget < 0) return tree;
  if (node.IsScalar()) return {Tree::Kind::scalar, "", node.Scalar(), number_in(node.Scalar())};
  tree.kind = node.IsMap() ? Tree::Kind::map : Tree::Kind::list;
  for (const auto& item : node) {
    if (budget < 0) break;
    tree.items.push_back(node.IsMap() ? tree_from_yaml(item.second, depth + 1, budget)
                                      : tree_from_yaml(item, depth + 1, budget));
    if (node.IsMap()) tree.items.back().key = item.first.Scalar();
  }
  return tree;
}

}  // namespace

const Tree& Tree::operator[](std::string_view name) const {
  for (const Tree& item : items)
    if (item.key == name) return item;
  return no_tree();
}

const Tree& Tree::at(std::size_t index) const { return index < items.size() ? items[index] : no_tree(); }

std::string Tree::flow_text() const {
  if (kind != Kind::list && kind != Kind::map) return text;
  std::string inner;
  for (const Tree& item : items)
    inner += (inner.empty() ? "" : ", ") + (kind == Kind::map ? item.key + ": " : "") + item.flow_text();
  return kind == Kind::map ? "{" + inner + "}" : "[" + inner + "]";
}

std::string file_text(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

double number_in(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? value : NAN;
}

Tree read_json(const std::filesystem::path& file) {
  Tree tree = tree_from_json(nlohmann::ordered_json::parse(file_text(file), nullptr, false), 0);
  const double format = tree["format"].number;
  if (format > 1)
    throw Error(ExitCode::bad_input, "is of a later format than this Ostro reads. Use a newer one",
                {file.string()});
  if (format != 1)
    throw Error(ExitCode::bad_input, "is damaged, or not Ostro's. Run the case again to remake it",
                {file.string()});
  return tree;
}

Tree parse_yaml(const std::string& text) {
  int budget = 1'000'000;
  try {
    return tree_from_yaml(YAML::Load(text), 0, budget);
  } catch (const YAML::Exception&) {
    return {};
  }
}

}  // namespace ostro::report
