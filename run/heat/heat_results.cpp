#include "run/heat/heat_results.hpp"

#include <fmt/format.h>

#include "run/heat/nusselt_basis.hpp"

namespace ostro {
namespace {

class HeatLister {
 public:
  HeatLister(const Case& flow, const Scaling& scaling, ScalarResults& results)
      : flow_(flow), scaling_(scaling), results_(results) {}

  void list() {
    results_.add_range();
    add_hottest();
    for (std::size_t number = 0; number < state_.boundaries.size(); ++number) {
      const BoundaryState& boundary = state_.boundaries[number];
      if (!boundary.is_port && !boundary.is_active_surface()) continue;
      const ResultPath owner{boundary.group(), boundary.name};
      results_.add_flow(below(owner, {"heat_flow"}), number, scaling_.reference_length);
      if (boundary.is_port) {
        add_temperature(below(owner, {"temperature"}), boundary.carried);
      } else {
        add_surface(owner, number);
      }
      if (has_solids_ && !boundary.conducts)
        add_detail(below(owner, {"heat_flow_into_solids"}), boundary.flow_into_solids);
    }
    add_figures();
    results_.add_balance();
  }

 private:
  void add_detail(const ResultPath& path, double value) { results_.details.push_back({path, value}); }

  void add_stated(const ResultPath& owner, const std::string& key, const StatedValue& stated) {
    add_detail(below(owner, {key}), stated.value);
    results_.details.push_back({below(owner, {key + "_is"}), stated.meaning});
  }

  void add_temperature(const ResultPath& path, double value) {
    results_.quantities.push_back({path, value, span_});
  }

  void add_temperatures(const ResultPath& path, const MeasuredRange& range) {
    add_temperature(below(path, {"mean"}), range.mean);
    add_temperature(below(path, {"max"}), range.max);
    add_detail(below(path, {"min"}), range.min);
  }

  /// A heated surface is hotter than the cells beside it, so it is searched too.
  void add_hottest() {
    MeasuredRange hottest = state_.fluid;
    const BoundaryState* owner = nullptr;
    for (const BoundaryState& boundary : state_.boundaries) {
      if (!boundary.is_active_surface()) continue;
      for (const MeasuredRange& part : {boundary.inside, boundary.surface}) {
        if (!(part.max > hottest.max)) continue;
        hottest = part;
        owner = &boundary;
      }
    }
    add_temperature({"heat", "hottest", "temperature"}, hottest.max);
    results_.details.push_back({{"heat", "hottest", "position"}, hottest.highest_at});
    for (const bool is_body : {true, false}) {
      results_.details.push_back({{"heat", "hottest", is_body ? "body" : "boundary"}, std::monostate()});
      if (owner != nullptr && owner->is_body == is_body) results_.details.back().value = owner->name;
    }
  }

  /// The surface's heat flow is the last quantity.
  void add_surface(const ResultPath& owner, std::size_t number) {
    const BoundaryState& surface = state_.boundaries[number];
    const StatedValue length = basis_.length(number);
    StatedValue difference = basis_.difference(number);
    // Without a difference of temperature, a coefficient would be a quotient of roundings.
    const bool has_coefficient = surface.wet_area > 0 && std::abs(difference.value) > 1e-6 * span_;
    const double per_watt = has_coefficient ? 1 / (surface.wet_area * difference.value) : std::nan("");
    const double factor = per_watt * length.value / results_.conductivity;
    results_.quantities.push_back({.path = below(owner, {"nusselt"}),
                                   .value = factor * surface.flow,
                                   .size = std::abs(factor) * results_.quantities.back().size,
                                   .flow_of = number,
                                   .factor = factor,
                                   .is_derived = true});
    add_temperatures(below(owner, {"surface_temperature"}), surface.surface);
    if (surface.conducts) add_temperatures(below(owner, {"temperature"}), surface.inside);
    add_detail(below(owner, {"heat_transfer_coefficient"}), per_watt * surface.flow);
    add_detail(below(owner, {"wetted_area"}), surface.wet_area);
    difference.value = std::abs(difference.value);
    add_stated(below(owner, {"nusselt_basis"}), "length", length);
    add_stated(below(owner, {"nusselt_basis"}), "temperature_difference", difference);
    if (!surface.is_body) return;
    if (const std::optional<Expression>& power = flow_.bodies[number].power)
      add_resistance(owner, surface, (*power)({}, state_.time));
  }

  /// A body that absorbs heat is measured at its coldest point.
  void add_resistance(const ResultPath& owner, const BoundaryState& body, double power) {
    const double extreme = power > 0 ? std::fmax(body.inside.max, body.surface.max)
                                     : std::fmin(body.inside.min, body.surface.min);
    add_detail(below(owner, {"heating_power"}), power);
    results_.quantities.push_back(
        {.path = below(owner, {"thermal_resistance"}),
         .value = power != 0 ? (extreme - basis_.ambient().value) / power : std::nan(""),
         .size = span_ / std::abs(power),
         .is_derived = true});
  }

  void add_figures() {
    add_detail({"heat", "bulk"}, state_.bulk);
    add_detail({"heat", "rayleigh"}, scaling_.buoyancy.rayleigh);
    add_detail({"heat", "prandtl"}, flow_.viscosity / heat_.fluid.diffusivity());
    add_detail({"heat", "reference"}, heat_.reference);
    add_stated({"heat"}, "ambient", basis_.ambient());
    if (has_solids_)
      results_.details.push_back({{"heat", "solids"}, heat_.has_steady_solids ? "steady" : "transient"});
  }

  const Case& flow_;
  const Scaling& scaling_;
  ScalarResults& results_;
  const Heat& heat_ = *flow_.heat;
  const ScalarState& state_ = results_.state;
  const NusseltBasis basis_{flow_, scaling_, state_};
  const double span_ = state_.span();
  const bool has_solids_ = std::ranges::any_of(state_.boundaries, &BoundaryState::conducts);
};

}  // namespace

ScalarResults heat_results(const Case& flow, const Scaling& scaling, ScalarState state) {
  ScalarResults results{{"heat"}, "the temperature", std::move(state), flow.heat->fluid.conductivity};
  HeatLister(flow, scaling, results).list();
  return results;
}

void check_heat(const ScalarResults& heat, const Case& flow, Trust& trust) {
  double coldest = heat.state.fluid.min;
  for (const BoundaryState& boundary : heat.state.boundaries)
    coldest = std::fmin(coldest, boundary.inside.min);
  if (coldest < 0)
    trust.doubt(
        Verdict::unsound, trust.all_paths(),
        fmt::format("the temperature falls to {:.4g} K, which is below absolute zero; check the signs "
                    "and the units of the sources, powers and heat fluxes",
                    coldest));
  const double range = heat.state.fluid.max - heat.state.fluid.min;
  const double change = std::abs(flow.heat->expansion) * range;
  if (flow.heat->is_buoyant() && change > 0.2)
    trust.doubt(
        Verdict::doubtful, trust.all_paths(),
        fmt::format("over its range of {:.3g} K the fluid's density changes by {:.0f} %, which is too "
                    "much for the Boussinesq approximation. A real gas would differ by a few per "
                    "cent or more",
                    range, 100 * change));
}

}  // namespace ostro
