#include "io/case/conform.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/spelling.hpp"
#include "io/case/key_walk.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

std::string child_path(const CaseNode& parent, const std::string& name) {
  const std::string shown = in_quotes(name);
  return (parent.where.key.empty() ? "" : parent.where.key + ".") + shown.substr(1, shown.size() - 2);
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// The dotted paths of all keys with this name, in a section and below.
void find_homes(const Key& section, const std::string& name, const std::string& path,
                std::vector<std::string>& homes) {
  for (const Key& key : section.keys) {
    if (key.name == name && !path.empty()) homes.push_back(path + name);
    find_homes(key, name, path + key.name + (key.form == Key::Form::list ? ".NAME." : "."), homes);
  }
}

std::string describe_unknown_key(const CaseNode& node, const Key& section, const Reading& reading) {
  if (node.kind == CaseNode::Kind::empty && is_digits(node.key.substr(0, 1))) {
    return "a comma ends a value inside { }; write a decimal point for a decimal comma, and no separators in "
           "thousands";
  }
  if (node.key.find_first_of(":=") != std::string::npos)
    return "write a colon and a space between a key and its value";
  if (node.kind == CaseNode::Kind::empty && node.key.find(')') != std::string::npos) {
    return "a comma ends a value inside { }; put an expression with commas in quotes";
  }
  if (&section == &case_keys() && reading.scope.values.contains(node.key))
    return "unknown key; did you mean 'parameters." + node.key + "'?";
  const std::string written = plain_key(node.key);
  if (written == "dynamic_viscosity" || written == "mu")
    return "unknown key; give it as 'viscosity' with its unit, such as 3.5 cP";
  if (written == "temperature" &&
      (section.name == "initial" || section.name == "heat" || section.name.empty()))
    return "unknown key here; did you mean 'heat.initial'?";
  if (written == "diameter" && section.find("radius") != nullptr)
    return "unknown key; give half of it as 'radius'";
  std::vector<std::string> names;
  for (const Key& key : section.keys) names.push_back(key.name);
  std::vector<std::string> homes;
  find_homes(case_keys(), written, "", homes);
  if (case_keys().find(written) != nullptr && homes.empty())
    return "unknown key here; it belongs at the top level, without indentation";
  if (homes.size() == 1 && nearest_word(written, names).empty())
    return "unknown key here; did you mean '" + homes[0] + "'?";
  return "unknown key" + suggest_keyword(written, names, "the keys here are");
}

/// Leaves only known keys, each once and spelt as the table does.
void settle_keys(CaseNode& node, const Key& section, Reading& reading, std::set<std::string>& misspelt) {
  std::vector<std::string> names;
  for (const Key& key : section.keys) names.push_back(key.name);
  std::map<std::string, int> lines;
  for (CaseNode& child : std::exchange(node.children, {})) {
    const Key* key = section.find(child.key);
    child.where.key = child_path(node, key != nullptr ? key->name : child.key);
    if (key == nullptr) {
      const bool only_holds_anchor =
          &section == &case_keys() &&
          (child.anchor != 0 || child.key.starts_with("x-") || child.key == "$schema");
      if (only_holds_anchor) continue;
      reading.faults.add(child.where, describe_unknown_key(child, section, reading));
      misspelt.insert(nearest_word(child.key, names));
    } else if (const auto [first, is_new] = lines.emplace(key->name, child.where.line); !is_new) {
      reading.faults.add(child.where,
                         fmt::format("is given twice, first on line {}; remove one", first->second));
    } else {
      // A section or list whose entries are all commented out is as good as left out.
      const bool is_container = key->type == Key::Type::section || key->is_free_map();
      if (child.kind == CaseNode::Kind::empty && (is_container || key->type == Key::Type::text)) continue;
      child.key = key->name;
      node.children.push_back(std::move(child));
    }
  }
}

/// Reports keys that are missing, that exclude each other, or that do not go with the section's variant.
void check_presence(CaseNode& node, const Key& section, Reading& reading,
                    const std::set<std::string>& misspelt) {
  const std::string variant = variant_of(node, section);
  for (const Key& key : section.keys) {
    const CaseNode& given = node[key.name];
    if (!key.applies_to(variant)) {
      if (given.exists() && !variant.empty())
        reading.faults.add(given.where, fmt::format("does not go with '{}'; {}", variant, key.remedy));
      continue;
    }
    const bool is_picked =
        !key.picked_by.empty() &&
        (node[key.picked_by].exists() || reading.sections.contains(key.picked_by) ||
         misspelt.contains(std::string(key.picked_by)) || (key.is_picked_for_motion && reading.has_motion));
    std::string rivals;
    bool is_first = true;
    bool is_covered = given.exists() || is_picked || misspelt.contains(key.name);
    for (const Key& other : section.keys) {
      if (key.group.empty() || other.group != key.group || &other == &key) continue;
      rivals += " or '" + other.name + "'";
      is_first = is_first && &key < &other;
      is_covered = is_covered || node[other.name].exists() || misspelt.contains(other.name);
      if (given.exists() && node[other.name].exists() && &other < &key) {
        reading.faults.add(given.where, "cannot be given together with '" + other.name + "'; keep one");
      }
    }
    if (key.is_required && is_first && !is_covered) {
      reading.faults.add({node.where.file, node.where.line, child_path(node, key.name)},
                         fmt::format("is missing; give it ({}){}", key.help, rivals));
    }
  }
}

void note_species(const CaseNode& list, Reading& reading) {
  for (const CaseNode& item : list.children) {
    for (const CaseNode& entry : item.children)
      if (plain_key(entry.key) == "name") reading.species.push_back(entry.text);
  }
}

/// The parameters, the species and the number of dimensions come first, since all other values rest on them.
void read_preliminaries(CaseNode& root, Reading& reading) {
  for (CaseNode& section : root.children) {
    section.where.key = plain_key(section.key);
    if (section.where.key == "parameters" && section.kind == CaseNode::Kind::map) {
      for (CaseNode& parameter : section.children) parameter.where.key = child_path(section, parameter.key);
      reading.scope = resolve_parameters(section, reading.faults);
    }
    if (section.kind != CaseNode::Kind::empty) reading.sections.insert(section.where.key);
    if (section.where.key == "bodies")
      reading.has_motion = std::ranges::any_of(section.children, [](const CaseNode& body) {
        return body["motion"].exists() || body["spin"].exists();
      });
    if (section.where.key == "species") note_species(section, reading);
    // A tunnel's stream tells, unless the domain's size does.
    const bool is_stream = section.where.key == "tunnel" && reading.dimensions == 0;
    if (section.where.key != "domain" && !is_stream) continue;
    for (const CaseNode& entry : section.children) {
      const bool tells =
          entry.kind == CaseNode::Kind::list && (entry.children.size() == 2 || entry.children.size() == 3);
      if (tells && plain_key(entry.key) == (is_stream ? "velocity" : "size"))
        reading.dimensions = int(entry.children.size());
    }
  }
}

void add_defaults(CaseNode& node, const Key& section, int dimensions) {
  for (const Key& key : section.keys) {
    if (node[key.name].exists()) continue;
    CaseNode usual = default_node(key, dimensions);
    if (usual.valid || !usual.children.empty()) node.children.push_back(std::move(usual));
  }
}

void conform_section(CaseNode& node, const Key& section, Reading& reading) {
  expand_shorthand(node, section);
  if (node.kind != CaseNode::Kind::map) {
    const bool lacks_space = node.text.find_first_of(":=") != std::string::npos;
    return reading.faults.add(
        node.where, lacks_space
                        ? "write a colon and a space between a key and its value"
                        : fmt::format("must be a map of keys, such as {{{}: ...}}", section.keys[0].name));
  }
  std::set<std::string> misspelt;
  if (&section == &case_keys()) read_preliminaries(node, reading);
  settle_keys(node, section, reading, misspelt);
  for (CaseNode& child : node.children) conform_entry(child, *section.find(child.key), reading);
  check_presence(node, section, reading, misspelt);
  add_defaults(node, section, reading.dimensions);
  node.valid = true;
}

void conform_value(CaseNode& node, const Key& key, Reading& reading) {
  if (key.type == Key::Type::section) return conform_section(node, key, reading);
  if (node.kind == CaseNode::Kind::empty)
    return reading.faults.add(node.where, fmt::format("has no value; give it ({})", key.help));
  if (node.kind != CaseNode::Kind::scalar) {
    return reading.faults.add(
        node.where,
        fmt::format("must be a single value ({}); put text with brackets or colons in quotes", key.help));
  }
  try {
    conform_scalar(node, key, reading);
  } catch (const Error& error) {
    reading.faults.add(node.where, error);
  }
}

/// Whether some commas have a space after them and others stand between digits, as in [0,5, 1].
bool has_decimal_commas(const CaseNode& list) {
  bool tight = false;
  bool loose = false;
  for (std::size_t i = 1; i < list.children.size(); ++i) {
    const CaseNode& left = list.children[i - 1];
    const CaseNode& right = list.children[i];
    const bool adjoins =
        right.where.line == left.where.line && right.column == left.column + int(left.text.size()) + 1;
    tight = tight || (adjoins && is_digits(right.text) && left.text.find('.') == std::string::npos);
    loose = loose || !adjoins;
  }
  return tight && loose;
}

/// `count` is 0 if either 2 or 3 will do.
void conform_vector(CaseNode& node, const Key& key, int count, Reading& reading) {
  const auto size = int(node.children.size());
  if (node.kind != CaseNode::Kind::list || (count == 0 ? size != 2 && size != 3 : size != count)) {
    std::string message = count == 0   ? "must be a list of 2 or 3 numbers, [x, y] or [x, y, z]"
                          : count == 2 ? "must be a list of 2 numbers, [x, y]"
                                       : "must be a list of 3 numbers, [x, y, z]";
    if (key.form == Key::Form::pair) message = "must be a list of 2 numbers, [low, high]";
    if (!key.words.empty()) message += ", or " + key.words[0];
    if (node.kind == CaseNode::Kind::list) message += fmt::format(", but has {}", size);
    if (size > std::max(count, 2)) {
      message +=
          "; commas part the components, so write decimal points, and put an expression with commas in "
          "quotes";
    }
    return reading.faults.add(node.where, message);
  }
  if (key.type == Key::Type::number && has_decimal_commas(node)) {
    reading.warnings.push_back(locate(
        node.where,
        fmt::format("is read as {} numbers; if a comma in it is a decimal comma, write a point", size)));
  }
  for (CaseNode& component : node.children) {
    component.where.key = node.where.key;
    conform_value(component, key, reading);
  }
  node.valid = std::ranges::all_of(node.children, &CaseNode::valid);
}

void conform_list(CaseNode& node, const Key& key, Reading& reading) {
  if (node.kind == CaseNode::Kind::scalar && key.form == Key::Form::list && key.type != Key::Type::section) {
    node = {.kind = CaseNode::Kind::list, .key = node.key, .children = {node}, .where = node.where};
  }
  if (node.kind != CaseNode::Kind::list || node.children.size() > key.most_items) {
    node.children.clear();
    return reading.faults.add(node.where,
                              node.kind == CaseNode::Kind::list
                                  ? fmt::format("has more than the limit of {} items", key.most_items)
                                  : "must be a list; start each item with '- ', or put them in [ ]");
  }
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    CaseNode& item = node.children[i];
    const bool is_named =
        item["name"].kind == CaseNode::Kind::scalar && fault_of_name(item["name"].text).empty();
    item.where.key = child_path(node, is_named ? item["name"].text : std::to_string(i));
    if (key.form == Key::Form::list) {
      conform_value(item, key, reading);
    } else {
      conform_vector(item, key, key.form == Key::Form::list_of_pairs ? 2 : reading.dimensions, reading);
    }
  }
  node.valid = std::ranges::all_of(node.children, &CaseNode::valid);
}

void conform_named_values(CaseNode& node, const Key& key, Reading& reading) {
  const bool holds_paths = key.type == Key::Type::tolerances;
  if (node.kind != CaseNode::Kind::map) {
    node.children.clear();
    return reading.faults.add(
        node.where, holds_paths
                        ? "must be a map of quantities and tolerances, such as {bodies.cylinder.cd: 0.5%}"
                        : "must be a map of species and their values, such as {dye: 1}");
  }
  std::map<std::string, int> lines;
  for (CaseNode& entry : node.children) {
    entry.where.key = child_path(node, entry.key);
    if (const auto [first, is_new] = lines.emplace(entry.key, entry.where.line); !is_new) {
      reading.faults.add(entry.where,
                         fmt::format("is given twice, first on line {}; remove one", first->second));
    } else if (holds_paths && entry.kind == CaseNode::Kind::map) {
      reading.faults.add(entry.where, "write the whole path as one key, as in {bodies.cylinder.cd: 0.5%}");
    } else if (entry.kind == CaseNode::Kind::empty && is_digits(entry.key.substr(0, 1))) {
      reading.faults.add(entry.where, describe_unknown_key(entry, key, reading));
    } else {
      conform_value(entry, key, reading);
    }
  }
  node.valid = true;
}

}  // namespace

void conform_entry(CaseNode& node, const Key& key, Reading& reading) {
  if (key.type == Key::Type::tolerances || key.type == Key::Type::amounts)
    return conform_named_values(node, key, reading);
  if (key.type == Key::Type::course) return conform_course(node, key, reading);
  if (key.type == Key::Type::axes) return conform_axes(node, key, reading);
  if (key.type == Key::Type::parameters) {
    if (node.kind != CaseNode::Kind::map)
      reading.faults.add(node.where, "must be a map of names and values, such as {U: 0.1}");
    return;
  }
  if (node.kind == CaseNode::Kind::scalar && key.type != Key::Type::word && key.type != Key::Type::text &&
      !key.words.empty()) {
    if (conform_word(node, key)) return;
    if (const std::string near = nearest_word(node.text, key.words);
        !near.empty() && !reading.scope.values.contains(node.text))
      return reading.faults.add(node.where,
                                "cannot be " + in_quotes(node.text) + "; did you mean '" + near + "'?");
  }
  const bool is_list = node.kind == CaseNode::Kind::list;
  switch (key.form) {
    case Key::Form::single:
      return conform_value(node, key, reading);
    case Key::Form::vector:
      return conform_vector(node, key, reading.dimensions, reading);
    case Key::Form::pair:
      return conform_vector(node, key, 2, reading);
    case Key::Form::triple:
      return conform_vector(node, key, 3, reading);
    case Key::Form::vector_or_triple:
      return conform_vector(node, key, node.children.size() == 3 ? 3 : reading.dimensions, reading);
    case Key::Form::single_or_vector:
      return is_list ? conform_vector(node, key, reading.dimensions, reading)
                     : conform_value(node, key, reading);
    case Key::Form::rotation:
      return reading.dimensions == 3 || (reading.dimensions == 0 && is_list)
                 ? conform_vector(node, key, 3, reading)
                 : conform_value(node, key, reading);
    default:
      return conform_list(node, key, reading);
  }
}

void expand_shorthand(CaseNode& node, const Key& key) {
  if (node.kind != CaseNode::Kind::scalar || key.shorthand.empty()) return;
  CaseNode value = node;
  value.key = key.shorthand;
  node = {.kind = CaseNode::Kind::map, .key = node.key, .children = {value}, .where = node.where};
}

CaseNode default_node(const Key& key, int dimensions) {
  using enum Key::Form;
  CaseNode node{.key = key.name};
  if (key.type == Key::Type::section && key.form == single &&
      std::ranges::none_of(key.keys, &Key::is_required))
    add_defaults(node, key, dimensions);
  if (key.default_text.empty()) return node;

  const CaseNode scalar{
      .kind = CaseNode::Kind::scalar, .key = key.name, .text = std::string(key.default_text)};
  const int components = key.form == triple || (key.form == rotation && dimensions == 3) ? 3
                         : key.form == vector || key.form == vector_or_triple ? std::max(dimensions, 2)
                         : key.form == pair                                   ? 2
                                                                              : 0;
  if (components == 0 || key.has_word(scalar.text)) {
    node = scalar;
  } else {
    node.kind = CaseNode::Kind::list;
    node.children.assign(components, scalar);
  }
  Reading reading{.dimensions = dimensions};
  conform_entry(node, key, reading);
  node.kind = CaseNode::Kind::absent;
  return node;
}

void conform(CaseNode& root, Reading& reading) { conform_section(root, case_keys(), reading); }

Scope conform_resolved(CaseNode& root) {
  Reading reading;
  conform(root, reading);
  return std::move(reading.scope);
}

}  // namespace ostro
