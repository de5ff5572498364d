// The case format as data. A key is declared once, in keys/. The reader's checks, its default, the schema,
// the resume check and what may change between steps all follow from that declaration.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/case/unit.hpp"
#include "setup/case.hpp"

namespace ostro {

/// A live key that sets one of the ScalarConditions of a face, an opening or a body.
template <class Part>
struct ScalarMember {
  std::optional<Expression> ScalarConditions::*member = nullptr;  ///< Null for the species.

  bool operator==(const ScalarMember&) const = default;
};

struct Key {
  enum class Type : std::uint8_t {
    section,
    parameters,
    number,
    count,
    tolerance,   ///< A number, or a percentage.
    tolerances,  ///< A map from paths into summary.json to tolerances.
    amounts,     ///< A map from the names of species to their values.
    factor,      ///< An expression, or the path of a table.
    course,      ///< An expression of t or a table for each component, or one table for all.
    flag,
    axes,  ///< A flag for all of the key's words, or some of them.
    word,
    text,
    name,  ///< Text that is safe as a file's name.
    path,
    unit  ///< Of length.
  };
  enum class Form : std::uint8_t {
    single,
    vector,  ///< One for each dimension of the case.
    single_or_vector,
    pair,
    triple,
    vector_or_triple,
    rotation,  ///< One in 2D, three in 3D.
    list,
    list_of_vectors,
    list_of_pairs
  };
  struct Range {
    double low = -1e30, high = 1e30;
    bool excludes_low = false;

    [[nodiscard]] bool holds(double value) const {
      return (excludes_low ? value > low : value >= low) && value <= high;
    }
  };
  struct Measure {
    std::optional<Dimension> dimension = Dimension{};  ///< Not set if any will do.
    double bare_unit = 1;                              ///< What a number without a unit counts, in SI.
    bool per_span_in_2d = false;
    bool is_difference = false;  ///< Whether 10 degC is 10 K.
  };
  /// How the resume check learns that the key has changed.
  enum class Physics : std::uint8_t {
    by_value,  ///< It compares the key's value.
    derived,   ///< It compares what the value comes to, such as the grid, the time step or a placed mesh.
    none       ///< The key does not decide the populations, and may change on a restart.
  };
  /// The members of a Case and its parts that the solver can take anew between steps.
  using Member =
      std::variant<Expression Face::*, VectorExpression Face::*, Waveform Face::*, Expression Opening::*,
                   VectorExpression Opening::*, Waveform Opening::*, Vec3 Body::*, VectorExpression Case::*,
                   std::optional<Vec3> Case::*, std::optional<Expression> Body::*, ScalarMember<Face>,
                   ScalarMember<Opening>, ScalarMember<Body>, Vec3 Motion::*, Courses Motion::*>;

  std::string name;
  Type type = Type::number;
  std::string help;
  Form form = Form::single;
  Measure measure;
  Range range;
  std::string_view variables;      ///< Which of x, y, z and t an expression may use.
  std::vector<std::string> words;  ///< The choices of a word; for other types, what may stand for a value.
  bool is_required = false;        ///< Where it applies. Within a group, one of the group is.
  /// A key beside it, or a top-level section, that picks it if it is left out. It is then not required.
  std::string_view picked_by;
  bool is_picked_for_motion = false;  ///< Whether a body's `motion` does the same.
  std::string_view group;             ///< Keys of one section and group exclude each other.
  /// The section's variants to which it applies; empty for all. A section's variant is its type or shape, or
  /// else the key that it has of the group "variant".
  std::vector<std::string> variants;
  std::string_view remedy = "remove it";  ///< For a section of another variant.
  std::string_view shorthand;             ///< The key of this section that a lone value stands for.
  std::size_t most_items = 100'000;
  std::vector<Key> keys;  ///< Of a section.
  /// What the reader takes if the key is left out. For a vector it is each component. It is empty if there is
  /// none.
  std::string_view default_text;
  Physics physics = Physics::by_value;
  /// Whether the resume check has an entry for it at its default too. Released checkpoints have one for some
  /// keys. With one for a new key, those checkpoints would be refused.
  bool is_always_recorded = false;
  std::optional<Member> live_member;  ///< What it sets, if it may change between steps.

  /// Ignores letter case, and reads - and space as _. Null if there is none.
  [[nodiscard]] const Key* find(std::string_view written) const;
  [[nodiscard]] bool has_word(std::string_view word) const;
  /// Whether the case chooses the keys of its map.
  [[nodiscard]] bool is_free_map() const {
    return type == Type::parameters || type == Type::tolerances || type == Type::amounts;
  }
  [[nodiscard]] bool selects_variant() const { return name == "type" || group == "variant"; }
  [[nodiscard]] bool applies_to(std::string_view variant) const;
};

/// The section that is the whole case.
const Key& case_keys();

/// Turns "a b c" into "a, b or c".
std::string listed_choices(std::string_view words);

/// Like suggest(), but it knows what other programs call things: no_slip is a wall, and nu the viscosity.
std::string suggest_keyword(std::string_view written, const std::vector<std::string>& candidates,
                            std::string_view introduction);

/// A key as the table spells it, given any letter case and - or space for _.
std::string plain_key(std::string_view written);

}  // namespace ostro
