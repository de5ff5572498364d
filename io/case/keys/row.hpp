// How the files of this folder write the table of keys: a Row for each key, and a function for each section.
#pragma once

#include "io/case/keys.hpp"
#include "setup/boundary_kinds.hpp"

namespace ostro::key_table {

/// One row of the table. Word lists are separated by spaces.
struct Row {
  Key key;

  Row(std::string_view name, Key::Type type, std::string_view help, Key::Measure measure = {});
  Row& as(Key::Form form) { return set(key.form, form); }
  Row& vector() { return as(Key::Form::vector); }
  Row& list(std::size_t most) { return as(Key::Form::list).set(key.most_items, most); }
  Row& within(double low, double high) { return set(key.range, Key::Range{low, high}); }
  Row& above(double low) { return set(key.range, Key::Range{.low = low, .excludes_low = true}); }
  Row& up_to(double high) { return positive().set(key.range.high, high); }
  Row& positive() { return above(0); }
  Row& of(std::string_view variables) { return set(key.variables, variables); }
  Row& words(std::string_view words);
  Row& words(const std::vector<std::string>& words);
  Row& required() { return set(key.is_required, true); }
  Row& required_without(std::string_view picker) { return required().set(key.picked_by, picker); }
  Row& or_motion() { return set(key.is_picked_for_motion, true); }
  Row& group(std::string_view group) { return set(key.group, group); }
  Row& only_for(std::string_view variants);
  Row& elsewhere(std::string_view remedy) { return set(key.remedy, remedy); }
  Row& shorthand(std::string_view name) { return set(key.shorthand, name); }
  Row& with(const Row& row);
  /// Makes this section a face or an opening. A key that some kinds of boundary take is then for those alone.
  Row& boundary(BoundaryPlace place);
  Row& by_default(std::string_view text) { return set(key.default_text, text); }
  Row& always_recorded() { return set(key.is_always_recorded, true); }
  Row& derived() { return set(key.physics, Key::Physics::derived); }
  /// For a section, this holds for all the keys that it is then given.
  Row& no_physics() { return set(key.physics, Key::Physics::none); }
  Row& live(Key::Member member) { return set(key.live_member, std::optional(member)); }

 private:
  template <class T>
  Row& set(T& member, const T& value) {
    member = value;
    return *this;
  }
};

std::vector<std::string> preset_words(const auto& presets) {
  std::vector<std::string> names;
  names.reserve(presets.size());
  for (const auto& preset : presets) names.emplace_back(preset.name);
  return names;
}

using enum Key::Type;
inline constexpr Key::Measure metres{Dimension{1}};
inline constexpr Key::Measure seconds{Dimension{0, 1}};
inline constexpr Key::Measure speed{Dimension{1, -1}};
inline constexpr Key::Measure pascals{Dimension{-1, -2, 1}};
inline constexpr Key::Measure kelvins{Dimension{.temperature = 1}};
inline constexpr Key::Measure conductivity{Dimension{1, -3, 1, 0, -1}};
inline constexpr Key::Measure specific_heat{Dimension{2, -2, 0, 0, -1}};
inline constexpr Key::Measure turning_rate{Dimension{0, -1, 0, 1}};
inline constexpr Key::Measure any_unit{std::nullopt};
inline constexpr double most_steps = 1e15;
inline constexpr double most_cells_on_an_axis = 1e8;

// flow_rows.cpp
Row tunnel_rows();
Row domain_rows();
Row fluid_rows();
Row heat_rows();
Row species_rows();
Row reference_rows();
Row numerics_rows();
Row initial_rows();
Row forcing_rows();

// surface_rows.cpp
Row boundary_rows();
Row body_rows();
Row refine_rows();
Row opening_rows();

// motion_rows.cpp
Row motion_rows();

// run_rows.cpp
Row run_rows();
Row statistics_rows();
Row probe_rows();
Row output_rows();
Row checkpoint_rows();
Row execution_rows();
Row expect_rows();

}  // namespace ostro::key_table
