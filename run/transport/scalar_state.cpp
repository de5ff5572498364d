#include "run/transport/scalar_state.hpp"

#include <algorithm>

#include "run/transport/surface_sums.hpp"
#include "setup/boundary_view.hpp"
#include "solver/simulation.hpp"
#include "solver/transport/transport.hpp"

namespace ostro {
namespace {

bool is_temperature(const Case& flow, int scalar) { return flow.heat && scalar == 0; }

void note_conditions(const Case& flow, int scalar, const ScalarConditions& given, BoundaryState& boundary) {
  if (is_temperature(flow, scalar)) {
    boundary.holds_value = given.temperature.has_value();
    boundary.has_supply = boundary.has_supply || given.heat_flux;
  } else {
    boundary.holds_value = !given.species.empty() && given.species.at(scalar - (flow.heat ? 1 : 0));
  }
}

/// Where next to nothing has passed, the imbalance is a share of `held`.
ScalarBalance balance_of(const ScalarLedger& ledger, double amount, double held,
                         const std::vector<BoundaryState>& boundaries) {
  ScalarBalance balance{.entered = ledger.entered,
                        .left = ledger.left,
                        .generated = ledger.generated,
                        .decayed = ledger.decayed,
                        .skipped = ledger.skipped,
                        .stored = amount - ledger.initial_amount,
                        .generating = ledger.generation,
                        .decaying = ledger.decay};
  const double passed =
      std::max({ledger.entered, ledger.left, std::abs(ledger.generated), std::abs(ledger.decayed)});
  const double scale = passed > 1e-6 * held ? passed : held;
  if (scale > 0) balance.imbalance = (amount - ledger.expected_amount()) / scale;

  for (const BoundaryState& boundary : boundaries) {
    const double net = boundary.conducts ? 0 : boundary.flow + boundary.flow_into_solids;
    (net > 0 ? balance.entering : balance.leaving) += std::abs(net);
  }
  const double gain = balance.entering + std::max(ledger.generation, 0.0) + std::max(-ledger.decay, 0.0);
  const double loss = balance.leaving + std::max(-ledger.generation, 0.0) + std::max(ledger.decay, 0.0);
  if (gain + loss > 0) balance.present_imbalance = (gain - loss) / std::max(gain, loss);
  return balance;
}

MeasuredRange range_of(const ScalarSpread& spread) {
  if (spread.volume == 0) return {};
  return {spread.mean, spread.least, spread.greatest, spread.place_of_greatest};
}

ScalarState measure_scalar(Simulation& simulation, int scalar, const ScalarFigures& figures) {
  const Case& flow = simulation.flow();
  Transport& transport = *simulation.transport();
  ScalarState state = describe_scalar(flow, scalar);
  state.fluid = range_of(figures.fluid);
  state.fluid_volume = figures.fluid.volume;
  state.deviation = std::sqrt(figures.fluid.variance);
  state.bulk = figures.fluid.bulk;
  for (std::size_t body = 0; body < figures.bodies.size(); ++body)
    state.boundaries[body].inside = range_of(figures.bodies[body]);
  const ScalarContent content = transport.content(scalar);
  const ScalarLedger& ledger = transport.ledger(scalar);
  state.time = ledger.time;
  state.real_smoothing = content.real_smoothing;
  state.numerical_smoothing = content.numerical_smoothing;
  state.is_finite = has_finite_means(figures) && std::isfinite(content.amount + ledger.expected_amount());
  if (!state.is_finite) return state;

  for (std::size_t number = 0; number < ledger.boundaries.size(); ++number) {
    BoundaryState& boundary = state.boundaries.at(number);
    boundary.flow = ledger.boundaries[number].into_fluid;
    boundary.flow_into_solids = ledger.boundaries[number].into_solids;
    boundary.total = ledger.boundaries[number].total_into_fluid;
  }
  sum_over_surfaces(transport.surfaces(scalar), simulation, state.boundaries);
  // Heat counts from a reference, but it is rounded as the temperature itself is.
  const double rounded = is_temperature(flow, scalar)
                             ? flow.heat->fluid.capacity() * state.fluid_volume * flow.heat->reference
                             : 0;
  state.balance = balance_of(ledger, content.amount, std::max(content.magnitude, 1e-3 * std::abs(rounded)),
                             state.boundaries);
  return state;
}

}  // namespace

double ScalarState::span() const {
  double low = fluid.min, high = fluid.max;
  for (const BoundaryState& boundary : boundaries) {
    low = std::fmin(low, std::fmin(boundary.surface.min, boundary.inside.min));
    high = std::fmax(high, std::fmax(boundary.surface.max, boundary.inside.max));
  }
  return std::max(high - low, 1e-5 * std::max(std::abs(low), std::abs(high)));
}

double ScalarState::size_of_flow(const BoundaryState& boundary, double conductance) const {
  // The heat that a port carries depends on the reference temperature, so it is no measure for a wall's.
  double largest = std::max(std::abs(balance.generating), 1e-3 * conductance * (fluid.max - fluid.min));
  for (const BoundaryState& other : boundaries)
    if (boundary.is_port || !other.is_port) largest = std::max(largest, std::abs(other.flow));
  return std::max({std::abs(boundary.flow), largest / 10, 1e-5 * conductance * std::abs(fluid.mean)});
}

bool has_finite_means(const ScalarFigures& figures) {
  const auto is_finite = [](const ScalarSpread& spread) { return std::isfinite(spread.mean); };
  return is_finite(figures.fluid) && std::ranges::all_of(figures.bodies, is_finite);
}

ScalarState describe_scalar(const Case& flow, int scalar) {
  const bool is_heat = is_temperature(flow, scalar);
  ScalarState state;
  for (const Body& body : flow.bodies) {
    state.boundaries.push_back({.name = body.name,
                                .is_body = true,
                                .is_no_slip = true,
                                .is_modelled = has_wall_model(flow, body),
                                .conducts = is_heat && body.material,
                                .has_supply = is_heat && body.power});
    note_conditions(flow, scalar, body.scalars, state.boundaries.back());
  }
  for (int number = 0; number < std::ssize(flow.faces); ++number) {
    const Face& face = flow.faces[number];
    BoundaryState& boundary = state.boundaries.emplace_back(BoundaryState{face_names[number]});
    if (number >= 2 * flow.domain.dimensions) continue;
    boundary.is_port = face.kind().is_port();
    boundary.is_no_slip = face.kind().is_wall();
    boundary.is_modelled = has_wall_model(flow, face);
    note_conditions(flow, scalar, face.scalars, boundary);
  }
  for (const Opening& opening : flow.openings) {
    state.boundaries.push_back({.name = opening.name, .is_port = opening.kind().is_port()});
    note_conditions(flow, scalar, opening.scalars, state.boundaries.back());
  }
  return state;
}

std::vector<ScalarState> measure_scalars(Simulation& simulation) {
  if (!has_scalars(simulation.flow())) return {};
  const std::vector<ScalarFigures> figures = simulation.scalar_figures();
  std::vector<ScalarState> states(figures.size());
  for (int scalar = 0; scalar < std::ssize(states); ++scalar)
    states[scalar] = measure_scalar(simulation, scalar, figures[scalar]);
  return states;
}

}  // namespace ostro
