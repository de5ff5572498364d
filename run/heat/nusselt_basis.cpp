#include "run/heat/nusselt_basis.hpp"

#include <algorithm>

#include "run/results/coefficients.hpp"
#include "setup/estimate/periodic_flow.hpp"
#include "setup/estimate/reference_length.hpp"

namespace ostro {

NusseltBasis::NusseltBasis(const Case& flow, const Scaling& scaling, const ScalarState& state)
    : flow_(flow),
      scaling_(scaling),
      state_(state),
      flows_along_periodic_axes_(periodic_drive(flow).has_value()) {
  follow_stream();
  if (!has_stream_) find_hot_and_cold();
  for (std::size_t number = 0; number < state.boundaries.size(); ++number) {
    const BoundaryState& wall = state.boundaries[number];
    if (wall.is_no_slip && !is_immersed(number)) passage_area_ += wall.wet_area;
  }
}

void NusseltBasis::follow_stream() {
  double inflow = 0, outflow = 0, port_area = 0;
  for (const BoundaryState& port : state_.boundaries) {
    if (!port.is_port || port.volume_flow == 0) continue;
    const double rate = std::abs(port.volume_flow);
    (port.volume_flow > 0 ? inflow : outflow) += rate;
    (port.volume_flow > 0 ? inflow_temperature_ : outflow_temperature_) += rate * port.carried;
    port_area += port.wet_area;
  }
  has_stream_ = inflow > 1e-6 * scaling_.reference_velocity * port_area;
  if (!has_stream_) return;
  inflow_temperature_ /= inflow;
  outflow_temperature_ = outflow > 0 ? outflow_temperature_ / outflow : inflow_temperature_;
}

void NusseltBasis::find_hot_and_cold() {
  const std::vector<BoundaryState>& all = state_.boundaries;
  std::optional<WallPair> found;
  for (std::size_t number = 0; number < all.size(); ++number) {
    const BoundaryState& wall = all[number];
    if (!(wall.holds_value || wall.has_supply) || !(wall.area > 0)) continue;
    if (!found) found = {number, number};
    if (wall.surface.mean > all[found->hot].surface.mean) found->hot = number;
    if (wall.surface.mean < all[found->cold].surface.mean) found->cold = number;
  }
  // A source that lies within a conducting body gives off its heat through that body's surface.
  for (std::size_t number = 0; found && number < all.size(); ++number)
    if (all[number].conducts && all[number].flow > 0 &&
        all[number].surface.mean > all[found->hot].surface.mean)
      found->hot = number;
  if (!found) return;
  const BoundaryState &hot = all[found->hot], &cold = all[found->cold];
  const auto given_off = [](const BoundaryState& wall) {
    return wall.flow + (wall.conducts ? 0 : wall.flow_into_solids);
  };
  const bool differ = hot.surface.mean - cold.surface.mean > 1e-3 * state_.span();
  if (differ && ((hot.holds_value && cold.holds_value) || (given_off(hot) > 0 && given_off(cold) < 0)))
    pair_ = found;
}

bool NusseltBasis::is_immersed(std::size_t boundary) const {
  if (boundary >= flow_.bodies.size() || !flow_.bodies[boundary].is_obstacle()) return false;
  const bool is_passed = has_stream_ || flows_along_periodic_axes_;
  return !is_passed || !shapes_channel(flow_.bodies[boundary], flow_);
}

StatedValue NusseltBasis::length(std::size_t boundary) const {
  if (flow_.reference.length) return {*flow_.reference.length, "reference.length"};
  if (is_immersed(boundary)) return {size_of_body(flow_.bodies[boundary], flow_), "the body's size"};
  const std::size_t bodies = flow_.bodies.size();
  if (pair_) {
    const auto [first, second] = std::minmax(pair_->hot, pair_->cold);
    if (first >= bodies && second < bodies + flow_.faces.size() &&
        (first - bodies) / 2 == (second - bodies) / 2)
      return {side(int(first - bodies) / 2), "the distance between the hot and the cold wall"};
  } else if (passage_area_ > 0 && (flows_along_periodic_axes_ || (has_stream_ && scaling_.is_duct))) {
    return {4 * state_.fluid_volume / passage_area_, "the hydraulic diameter"};
  } else if (has_stream_) {
    for (int axis = 0; axis < flow_.domain.dimensions; ++axis)
      if (std::abs(flow_.reference.drag_direction[axis]) > 0.7)
        return {side(axis), "the wall's length along the stream"};
  }
  return {scaling_.reference_length, "the reference length"};
}

StatedValue NusseltBasis::difference(std::size_t boundary) const {
  const std::vector<BoundaryState>& all = state_.boundaries;
  const BoundaryState& wall = all[boundary];
  const double sign = wall.flow < 0 ? -1 : 1;
  if (const std::optional<double> given = flow_.reference.temperature_difference)
    return {sign * *given, "reference.temperature_difference"};
  if (pair_)
    return {sign * (all[pair_->hot].surface.mean - all[pair_->cold].surface.mean),
            "the hot surface minus the cold one"};
  if (flows_along_periodic_axes_ && !has_stream_)
    return {wall.wet_mean - state_.bulk, "the surface minus the fluid's bulk"};
  if (!has_stream_) return {wall.wet_mean - state_.fluid.mean, "the surface minus the fluid's mean"};

  const double at_inlet = wall.wet_mean - inflow_temperature_,
               at_outlet = wall.wet_mean - outflow_temperature_;
  if (is_immersed(boundary) || !scaling_.is_duct) return {at_inlet, "the surface minus the inflow"};
  // Along a wall of one temperature the difference decays exponentially. Under an even flux it stays the
  // same.
  if (!wall.holds_value || !(at_inlet * at_outlet > 0))
    return {(at_inlet + at_outlet) / 2, "the surface minus the mean of the inflow and the outflow"};
  const double excess = at_inlet / at_outlet - 1;
  return {excess == 0 ? at_inlet : at_outlet * excess / std::log1p(excess),
          "the log-mean of the surface minus the inflow and the outflow"};
}

StatedValue NusseltBasis::ambient() const {
  if (has_stream_) return {inflow_temperature_, "the inflow"};
  if (pair_) return {state_.boundaries[pair_->cold].surface.mean, "the coldest surface"};
  return {state_.fluid.mean, "the fluid's mean"};
}

}  // namespace ostro
