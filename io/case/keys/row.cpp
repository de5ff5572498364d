#include "io/case/keys/row.hpp"

#include "io/case/text_file.hpp"

namespace ostro::key_table {
namespace {

std::vector<std::string> word_list(std::string_view words) {
  const std::vector<std::string_view> pieces = split_text(words, ' ');
  return {pieces.begin(), pieces.end()};
}

void exempt_from_physics(Key& key) {
  key.physics = Key::Physics::none;
  for (Key& inner : key.keys) exempt_from_physics(inner);
}

}  // namespace

Row::Row(std::string_view name, Key::Type type, std::string_view help, Key::Measure measure)
    : key{.name = std::string(name), .type = type, .help = std::string(help), .measure = measure} {}
Row& Row::words(std::string_view words) { return set(key.words, word_list(words)); }
Row& Row::words(const std::vector<std::string>& words) { return set(key.words, words); }
Row& Row::only_for(std::string_view variants) { return set(key.variants, word_list(variants)); }

Row& Row::with(const Row& row) {
  key.keys.push_back(row.key);
  if (key.physics == Key::Physics::none) exempt_from_physics(key.keys.back());
  return *this;
}

Row& Row::boundary(BoundaryPlace place) {
  for (Key& inner : key.keys) {
    if (const std::string kinds = boundary_names(place, inner.name); !kinds.empty())
      inner.variants = word_list(kinds);
  }
  return *this;
}

}  // namespace ostro::key_table
