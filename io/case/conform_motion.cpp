// The values of `motion` that have several forms. Each part of them is conformed as a plainer key.
#include <fmt/format.h>

#include <algorithm>

#include "io/case/conform.hpp"

namespace ostro {
namespace {

Key plainer_key(Key key, Key::Type type, Key::Form form = Key::Form::single) {
  key.type = type;
  key.form = form;
  return key;
}

bool is_list_node(const CaseNode& node) { return node.kind == CaseNode::Kind::list; }

void conform_table_rows(CaseNode& node, const Key& key, int components, Reading& reading) {
  if (node.children.size() < 2 || node.children.size() > key.most_items)
    return reading.faults.add(node.where, fmt::format("a table has 2 to {} rows", key.most_items));
  const Key time{.help = "a time", .measure = {Dimension{0, 1}}},
      value{.help = key.help, .measure = key.measure};
  const char* columns = components == 1 ? "[t, value]" : components == 2 ? "[t, x, y]" : "[t, x, y, z]";
  for (CaseNode& row : node.children) {
    row.where.key = node.where.key;
    if (!is_list_node(row) || int(row.children.size()) != components + 1)
      return reading.faults.add(row.where, fmt::format("each row of this table must be {}", columns));
    for (CaseNode& cell : row.children) {
      cell.where.key = node.where.key;
      conform_entry(cell, &cell == row.children.data() ? time : value, reading);
    }
    row.valid = std::ranges::all_of(row.children, &CaseNode::valid);
  }
  node.valid = std::ranges::all_of(node.children, &CaseNode::valid);
}

void conform_components(CaseNode& node, const Key& key, int components, Reading& reading) {
  if (is_inline_table(node)) return conform_table_rows(node, key, components, reading);
  if (components == 1 && is_list_node(node)) {
    return reading.faults.add(node.where,
                              "must be one expression of t, a CSV file, or rows such as [[0, 0], [1, 0.5]]");
  }
  if (!is_list_node(node)) {
    conform_entry(node, plainer_key(key, Key::Type::factor), reading);
    if (components == 1 || !node.valid || names_a_table(node)) return;
    node.valid = false;
  }
  // The plain vector's fault says how many components there must be.
  if (int(node.children.size()) != components)
    return conform_entry(node, plainer_key(key, Key::Type::factor, Key::Form::vector), reading);
  for (CaseNode& component : node.children) {
    component.where.key = node.where.key;
    conform_components(component, key, 1, reading);
  }
  node.valid = std::ranges::all_of(node.children, &CaseNode::valid);
}

}  // namespace

bool is_inline_table(const CaseNode& course) {
  if (!is_list_node(course) || course.children.empty()) return false;
  const CaseNode& first = course.children[0];
  return is_list_node(first) && std::ranges::none_of(first.children, is_list_node);
}

void conform_course(CaseNode& node, const Key& key, Reading& reading) {
  if (reading.dimensions == 0) return;
  const bool is_turn_in_2d = key.form == Key::Form::rotation && reading.dimensions == 2;
  conform_components(node, key, is_turn_in_2d ? 1 : reading.dimensions, reading);
}

void conform_axes(CaseNode& node, const Key& key, Reading& reading) {
  if (is_list_node(node))
    return conform_entry(node, plainer_key(key, Key::Type::word, Key::Form::list), reading);
  if (node.kind == CaseNode::Kind::scalar) {
    if (conform_word(node, key)) return;
    Reading trial;
    conform_entry(node, Key{.type = Key::Type::flag}, trial);
  }
  if (!node.valid)
    reading.faults.add(node.where, "must be true, false, or a list of some of x, y, z, rx, ry and rz");
}

}  // namespace ostro
