#include "io/case/case_schema.hpp"

#include <nlohmann/json.hpp>

#include "io/case/keys.hpp"
#include "io/case/quantity.hpp"

namespace ostro {
namespace {

using Schema = nlohmann::ordered_json;

Schema schema_of_key(const Key& key);

Schema schema_with(const std::string& keyword, Schema value) {
  Schema schema;
  schema[keyword] = std::move(value);
  return schema;
}

Schema schema_of_types(const std::vector<std::string>& types) { return schema_with("type", types); }
Schema either_schema(Schema first, Schema second) {
  return schema_with("anyOf", Schema::array({std::move(first), std::move(second)}));
}
Schema schema_requiring(const std::string& name) { return schema_with("required", Schema::array({name})); }

Schema schema_of_words(const Key& key) {
  Schema schema = schema_with("enum", key.words);
  for (const std::string& word : key.words) {
    if (const auto number = parse_plain_number(word)) schema["enum"].push_back(int(*number));
  }
  return schema;
}

/// A number within the key's range, or text: an expression, perhaps with a unit.
Schema schema_of_number(const Key& key) {
  Schema schema = schema_of_types({key.type == Key::Type::count ? "integer" : "number", "string"});
  const Key::Range open;
  if (key.range.low != open.low)
    schema[key.range.excludes_low ? "exclusiveMinimum" : "minimum"] = key.range.low;
  if (key.range.high != open.high) schema["maximum"] = key.range.high;
  return schema;
}

Schema schema_of_list(Schema item, std::size_t least, std::size_t most) {
  Schema schema = schema_of_types({"array"});
  schema["items"] = std::move(item);
  schema["minItems"] = least;
  schema["maxItems"] = most;
  return schema;
}

/// Holds for a section that is one of the key's variants. See Key::variants.
Schema schema_of_variants(const Key& key, const Key& section) {
  Schema choices;
  for (const Key& selector : section.keys) {
    if (!selector.selects_variant()) continue;
    Schema choice = schema_requiring(selector.name);
    for (const std::string& word : selector.words) {
      if (key.applies_to(word)) choice["properties"][selector.name]["enum"].push_back(word);
    }
    const bool is_variant = selector.words.empty() && key.applies_to(selector.name);
    if (is_variant || choice.contains("properties")) choices.push_back(choice);
  }
  return schema_with("anyOf", choices);
}

/// Whether a section elsewhere in the case may pick the key. The top level then holds its rule.
bool is_picked_from_outside(const Key& key, const Key& section) {
  return !key.picked_by.empty() && section.find(key.picked_by) == nullptr;
}

/// Holds for a case that picks the key.
Schema picker_schema(const Key& key) {
  Schema picker = schema_requiring(std::string(key.picked_by));
  if (!key.is_picked_for_motion) return picker;
  Schema moving = schema_requiring("bodies");
  moving["properties"]["bodies"] = {
      {"type", "array"}, {"contains", either_schema(schema_requiring("motion"), schema_requiring("spin"))}};
  return either_schema(picker, moving);
}

/// When the key must be there, and what it does not go with.
void add_presence_rules(const Key& key, const Key& section, Schema& schema) {
  Schema group = Schema::array({schema_requiring(key.name)});
  if (section.find(key.picked_by) != nullptr) group.push_back(picker_schema(key));
  bool leads_group = true;
  for (const Key& other : section.keys) {
    if (key.group.empty() || other.group != key.group || &other == &key) continue;
    schema["dependencies"][key.name]["allOf"].push_back(schema_with("not", schema_requiring(other.name)));
    group.push_back(schema_requiring(other.name));
    leads_group = leads_group && &key < &other;
  }
  if (!key.variants.empty()) {
    // Where a section need not name its variant, its reader tells that from the keys.
    Schema rule = schema_of_variants(key, section), selectors;
    for (const Key& other : section.keys)
      if (other.selects_variant() && !other.is_required) selectors.push_back(schema_requiring(other.name));
    if (!selectors.empty()) rule["anyOf"].push_back(schema_with("not", schema_with("anyOf", selectors)));
    schema["dependencies"][key.name]["allOf"].push_back(rule);
  }
  if (!key.is_required || !leads_group) return;
  const Schema present = group.size() == 1 ? group[0] : schema_with("anyOf", group);
  Schema rule = present;
  if (!key.variants.empty()) {
    rule = schema_with("if", schema_of_variants(key, section));
    rule["if"]["type"] = "object";
    rule["then"] = present;
  }
  schema["allOf"].push_back(rule);
}

Schema schema_of_section(const Key& section) {
  Schema schema = schema_of_types({"object"});
  schema["additionalProperties"] = false;
  for (const Key& key : section.keys) {
    schema["properties"][key.name] = schema_of_key(key);
    if (!is_picked_from_outside(key, section)) add_presence_rules(key, section, schema);
    for (const Key& inner : key.keys) {
      if (!is_picked_from_outside(inner, key)) continue;
      Schema rules = Schema::object();
      add_presence_rules(inner, key, rules);
      if (rules.contains("dependencies"))
        schema["properties"][key.name]["dependencies"].update(rules["dependencies"]);
      schema["allOf"].push_back(
          either_schema(picker_schema(inner), schema_with("properties", schema_with(key.name, rules))));
    }
  }
  if (section.shorthand.empty()) return schema;
  return either_schema(schema_of_key(*section.find(section.shorthand)), schema);
}

Schema schema_of_value(const Key& key) {
  using enum Key::Type;
  switch (key.type) {
    case section:
      return schema_of_section(key);
    case parameters:
    case tolerances:
    case amounts: {
      Schema schema = schema_of_types({"object", "null"});
      schema["additionalProperties"] = schema_of_number(key);
      return schema;
    }
    case word:
      return schema_of_words(key);
    case flag:
    case axes:
      return schema_with("enum", Schema::array({true, false, "yes", "no", "on", "off", "none"}));
    case text:
    case name:
      return schema_of_types({"string", "number"});
    case path:
    case unit:
      return schema_of_types({"string"});
    default:
      return schema_of_number(key);
  }
}

/// A formula or a file, or else rows of numbers, for all components or for each.
Schema schema_of_course(const Key& key, const Schema& value) {
  const Schema one = either_schema(value, schema_of_list(schema_of_list(value, 2, 4), 2, key.most_items));
  return either_schema(one, schema_of_list(one, 2, 3));
}

Schema schema_of_form(const Key& key) {
  using enum Key::Form;
  Schema value = schema_of_value(key);
  if (key.type == Key::Type::course) return schema_of_course(key, value);
  if (key.type == Key::Type::axes) return either_schema(value, schema_of_list(schema_of_words(key), 1, 6));
  switch (key.form) {
    case single:
      break;
    case vector:
    case vector_or_triple:
      return schema_of_list(value, 2, 3);
    case single_or_vector:
      return either_schema(value, schema_of_list(value, 2, 3));
    case pair:
      return schema_of_list(value, 2, 2);
    case triple:
      return schema_of_list(value, 3, 3);
    case rotation:
      return either_schema(value, schema_of_list(value, 3, 3));
    case list_of_vectors:
    case list_of_pairs:
      return schema_of_list(schema_of_list(value, 2, key.form == list_of_pairs ? 2 : 3), 1, key.most_items);
    case list:
      if (key.type != Key::Type::section)
        return either_schema(schema_of_list(value, 0, key.most_items), value);
      return schema_of_list(value, 0, key.most_items);
  }
  return value;
}

Schema schema_of_key(const Key& key) {
  Schema schema = schema_of_form(key);
  if (key.type != Key::Type::word && !key.words.empty()) schema = either_schema(schema_of_words(key), schema);
  // A section whose entries are all commented out is as good as left out.
  if (key.type == Key::Type::section && !key.is_required && schema.contains("type"))
    schema["type"].push_back("null");
  schema["description"] = key.help;
  const bool shows_default = key.form == Key::Form::single && !key.is_required && !key.has_word("auto");
  if (shows_default && !key.default_text.empty()) {
    const Schema number_or_flag = Schema::parse(key.default_text, nullptr, false);
    schema["default"] = number_or_flag.is_discarded() ? Schema(key.default_text) : number_or_flag;
  }
  return schema;
}

}  // namespace

std::string case_schema() {
  Schema schema = schema_with("$schema", "http://json-schema.org/draft-07/schema#");
  schema["title"] = "Ostro case";
  schema.update(schema_of_section(case_keys()));
  schema["properties"]["$schema"] = schema_of_types({"string"});
  schema["patternProperties"]["^x-"] = true;
  // Only a species brings fields of other names than the usual ones.
  const Schema names = schema["properties"]["output"]["properties"]["fields"]["anyOf"][0];
  Schema& usual = schema["else"]["properties"]["output"]["properties"];
  usual["fields"] = either_schema(names, schema_of_list(names, 0, 100));
  usual["images"]["items"]["properties"]["field"] = names;
  schema["if"]["required"] = Schema::array({"species"});
  return schema.dump(1) + "\n";
}

}  // namespace ostro
