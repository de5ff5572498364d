#include "run/transport/scalar_results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace ostro {
namespace {

template <class Value>
const Value* find_detail(const std::vector<ScalarDetail>& details, const ResultPath& path) {
  const auto found = std::ranges::find(details, path, &ScalarDetail::path);
  return found == details.end() ? nullptr : std::get_if<Value>(&found->value);
}

}  // namespace

std::string dotted(const ResultPath& path) { return fmt::to_string(fmt::join(path, ".")); }

ResultPath below(ResultPath path, const ResultPath& more) {
  path.insert(path.end(), more.begin(), more.end());
  return path;
}

bool are_finite(const std::vector<ScalarResults>& scalars) {
  return std::ranges::all_of(scalars, [](const ScalarResults& results) { return results.state.is_finite; });
}

ResultPath keys_in_probe(const ScalarResults& results) {
  return results.is_heat() ? ResultPath{"temperature"} : results.root;
}

const ScalarQuantity* ScalarResults::quantity(const ResultPath& path) const {
  const auto found = std::ranges::find(quantities, path, &ScalarQuantity::path);
  return found == quantities.end() ? nullptr : &*found;
}

double ScalarResults::number(const ResultPath& path) const {
  if (const ScalarQuantity* followed = quantity(path)) return followed->value;
  const auto* found = find_detail<double>(details, path);
  return found != nullptr ? *found : std::nan("");
}

std::string ScalarResults::text(const ResultPath& path) const {
  const auto* found = find_detail<std::string>(details, path);
  return found != nullptr ? *found : "";
}

void ScalarResults::set_detail(const ResultPath& path, decltype(ScalarDetail::value) value) {
  std::erase_if(details, [&](const ScalarDetail& detail) { return detail.path == path; });
  details.push_back({path, std::move(value)});
}

void ScalarResults::add_range() {
  const double span = state.span();
  quantities.push_back({below(root, {"mean"}), state.fluid.mean, span});
  for (const auto& [key, value] : {std::pair{"min", state.fluid.min}, {"max", state.fluid.max}}) {
    // An extreme that an inlet or a wall holds cannot be smoothed away.
    const bool is_held =
        std::ranges::any_of(state.boundaries, [&, extreme = value](const BoundaryState& boundary) {
          return (boundary.holds_value || boundary.volume_flow > 0) &&
                 std::min(std::abs(boundary.surface.min - extreme),
                          std::abs(boundary.surface.max - extreme)) < 0.01 * span;
        });
    quantities.push_back({.path = below(root, {key}), .value = value, .size = span, .is_smoothed = !is_held});
  }
  quantities.push_back(
      {.path = below(root, {"deviation"}), .value = state.deviation, .size = span, .is_smoothed = true});
}

void ScalarResults::add_flow(const ResultPath& path, std::size_t boundary, double length) {
  const BoundaryState& own = state.boundaries[boundary];
  quantities.push_back(
      {path, own.flow, state.size_of_flow(own, conductivity * own.wet_area / length), boundary});
}

void ScalarResults::add_balance() {
  const ScalarBalance& balance = state.balance;
  const auto add = [&](const ResultPath& keys, double value) {
    details.push_back({below(below(root, {"balance"}), keys), value});
  };
  add({"entered"}, balance.entered);
  add({"left"}, balance.left);
  add({"generated"}, balance.generated);
  add({"decayed"}, balance.decayed);
  if (is_heat()) add({"skipped"}, balance.skipped);
  add({"stored"}, balance.stored);
  add({"imbalance"}, balance.imbalance);
  add({"present", "entering"}, balance.entering);
  add({"present", "leaving"}, balance.leaving);
  add({"present", "generating"}, balance.generating);
  add({"present", "decaying"}, balance.decaying);
  add({"present", "imbalance"}, balance.present_imbalance);
}

}  // namespace ostro
