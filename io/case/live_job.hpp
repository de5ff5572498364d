// A job whose inflows, pressures, motions, heating and forcing change while it runs. The table of
// keys says which keys may, and which member of the Case each one sets.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/case/conform.hpp"
#include "io/case/key_walk.hpp"
#include "io/job.hpp"

namespace ostro {

/// A key of one case that can change between steps.
struct LiveKey {
  std::string path;
  const Key* key = nullptr;
  std::vector<std::size_t> route;  ///< To its section in the document. See KeyPlace.
  std::size_t part = 0;            ///< The number of its face, opening or body.
  std::size_t components = 1;
  std::size_t species = 0;  ///< For the value of one species, its number.

  [[nodiscard]] Error fault(const std::string& message) const {
    return {ExitCode::bad_input, message, {.key = path}};
  }
};

/// A new value for such a key.
struct Change {
  const LiveKey* target = nullptr;
  VectorExpression components;                   ///< A scalar is the first.
  std::vector<std::pair<double, double>> table;  ///< Of a scale.
  bool repeat = false;                           ///< Whether that table starts again at its end.
  std::string yaml;                              ///< As it was given. It is empty if numbers were.
  Courses courses;                               ///< Of a displacement or an angle.
  CaseNode node;                                 ///< That text, conformed.

  /// Sets the member that the key's declaration names.
  void write_to(Expression& member) const { member = components[0]; }
  void write_to(VectorExpression& member) const { member = components; }
  void write_to(std::optional<Expression>& member) const { member = components[0]; }
  void write_to(Vec3& member) const;
  void write_to(std::optional<Vec3>& member) const { write_to(member.emplace()); }
  void write_to(Waveform& member) const;
  void write_to(Courses& member) const { member = courses; }
};

/// The face, opening, body or motion with this number, or the case itself, as `Part` says.
template <class Part>
auto& part_of(auto& flow, std::size_t number) {
  if constexpr (std::is_same_v<Part, Face>) {
    return flow.faces.at(number);
  } else if constexpr (std::is_same_v<Part, Opening>) {
    return flow.openings.at(number);
  } else if constexpr (std::is_same_v<Part, Body>) {
    return flow.bodies.at(number);
  } else if constexpr (std::is_same_v<Part, Motion>) {
    return flow.bodies.at(number).motion.value();
  } else {
    return flow;
  }
}

/// The value within a part that a live key sets.
template <class Value, class Part>
auto& value_in(auto& part, Value Part::*member, const LiveKey& /*key*/) {
  return part.*member;
}
template <class Part>
auto& value_in(auto& part, ScalarMember<Part> condition, const LiveKey& key) {
  return condition.member != nullptr ? part.scalars.*condition.member : part.scalars.species.at(key.species);
}

/// The same within a case.
template <class Value, class Part>
auto& value_in_case(auto& flow, Value Part::*member, const LiveKey& key) {
  return value_in(part_of<Part>(flow, key.part), member, key);
}
template <class Part>
auto& value_in_case(auto& flow, ScalarMember<Part> condition, const LiveKey& key) {
  return value_in(part_of<Part>(flow, key.part), condition, key);
}

/// The job as it was loaded, and the last change to each key since.
class LiveJob {
 public:
  /// Takes a job as load_job gives it. No mesh, image or table is read again.
  explicit LiveJob(Job loaded);
  LiveJob(const LiveJob&) = delete;
  LiveJob& operator=(const LiveJob&) = delete;

  /// Reads and checks a YAML value for the key at a dotted path, written as in a case. A table's path starts
  /// from the working folder. Throws Error (bad input).
  Change read(std::string_view path, std::string_view yaml);
  /// The same for a number or a vector in SI units. It parses and formats nothing.
  Change read(std::string_view path, std::span<const double> numbers);

  /// Keeps a change that the solver has taken.
  void keep(Change change);
  void forget_changes() { changes_.clear(); }

  [[nodiscard]] const Job& loaded() const { return loaded_; }
  /// The oldest comes first.
  [[nodiscard]] const std::list<Change>& changes() const { return changes_; }
  /// The changes as KEY=VALUE, with digits that read back as the same bits.
  [[nodiscard]] std::vector<std::string> settings() const;
  /// The place of the equals sign in one of those. A name may hold one too.
  [[nodiscard]] std::size_t end_of_path(std::string_view setting) const;
  /// The job with the changes. It also states the time step, reference velocity and magic number, which came
  /// from the first values and stay.
  [[nodiscard]] Job changed() const;

 private:
  void add_key(const KeyPlace& place);
  void add_motion_key(const KeyPlace& place);
  [[nodiscard]] const LiveKey& find(std::string_view path) const;
  void check(const Change& change);
  [[nodiscard]] CaseNode changed_document() const;

  Job loaded_;
  CaseNode document_;  ///< The loaded job's resolved case, conformed.
  Scope scope_;
  std::map<std::string, LiveKey, std::less<>> keys_;
  std::list<Change> changes_;
  std::map<std::size_t, Vec3> round_axes_;  ///< For each body, the last spin about which it was found round.
};

}  // namespace ostro
