#include "io/case/key_walk.hpp"

namespace ostro {
namespace {

struct KeyWalk {
  const std::function<void(const KeyPlace&)>& visit;
  std::vector<std::size_t> route;

  void through(const CaseNode& node, const Key& section, const std::string& prefix, std::size_t part) {
    const std::string variant = variant_of(node, section);
    for (const Key& key : section.keys) {
      const CaseNode& child = node[key.name];
      if (key.type != Key::Type::section) {
        visit({key, node, prefix + key.name, route, part, key.applies_to(variant)});
      } else if (!child.children.empty()) {
        route.push_back(std::size_t(&child - node.children.data()));
        // The faces are the sections within a top-level section, in the table's order.
        const std::size_t number = route.size() == 2 ? std::size_t(&key - section.keys.data()) : part;
        const std::string path = prefix + key.name + ".";
        key.form == Key::Form::list ? through_items(child, key, path) : through(child, key, path, number);
        route.pop_back();
      }
    }
  }

  void through_items(const CaseNode& list, const Key& key, const std::string& prefix) {
    for (std::size_t number = 0; number < list.children.size(); ++number) {
      const CaseNode& item = list.children[number];
      route.push_back(number);
      through(item, key, prefix + item["name"].word(std::to_string(number)) + ".", number);
      route.pop_back();
    }
  }
};

}  // namespace

void for_each_key(const CaseNode& root, const Key& table, const std::function<void(const KeyPlace&)>& visit) {
  KeyWalk{visit}.through(root, table, "", 0);
}

std::string variant_of(const CaseNode& node, const Key& section) {
  for (const Key& key : section.keys) {
    if (key.selects_variant() && node[key.name].exists())
      return key.type == Key::Type::word ? node[key.name].word() : key.name;
  }
  return {};
}

}  // namespace ostro
