#include "setup/estimate/scalar_estimate.hpp"

#include <numbers>

#include "setup/estimate/buoyancy.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/sample_points.hpp"
#include "setup/estimate/scalar_layers.hpp"
#include "setup/motion/motion_estimate.hpp"

namespace ostro {
namespace {

constexpr double time_constants_to_settle = 5;

/// The rate at which the flow flushes the fluid and the walls that hold a value renew it, 1/s. With neither,
/// a stirrer or diffusion evens it out.
double renewal_rate(const Case& flow, const FlowEstimate& estimate, std::size_t scalar, double diffusivity,
                    double difference) {
  double renewed = estimate.flow_rate;
  for (const ScalarSurface& surface : scalar_surfaces(flow)) {
    const bool renews =
        surface.is_port() ? estimate.flow_rate == 0 : surface.fixed_value(flow, scalar) != nullptr;
    // A draught fills a small part of the ports, half of which let it in.
    if (renews && surface.is_port()) renewed += surface.area * estimate.buoyancy.peak_speed / 20;
    if (renews && diffusivity > 0)
      renewed += surface.area * diffusivity /
                 scalar_layer_thickness(flow, estimate, surface, diffusivity, difference);
  }
  if (renewed == 0 && estimate.motion && estimate.motion->stirs_turbulence) {
    // A turbine of a third of its tank's size blends it to 5 % in about 30 turns, which are three time
    // constants.
    const MotionFigures& rotor = estimate.motion->leading();
    return norm(rotor.spin) / (2 * std::numbers::pi) * std::pow(rotor.length / longest_side(flow.domain), 2);
  }
  return renewed > 0 ? renewed / volume_of_domain(flow.domain)
                     : diffusivity * std::pow(std::numbers::pi / longest_side(flow.domain), 2);
}

ScalarEstimate estimate_species(const Case& flow, const FlowEstimate& estimate, const Species& species) {
  const std::size_t scalar = estimate.scalars.size();
  GivenRange range = range_in_domain(flow, species.initial);
  for (const ScalarSurface& surface : scalar_surfaces(flow))
    if (const Expression* value = surface.fixed_value(flow, scalar))
      range.include(range_on(flow, surface, *value));
  if (species.decay > 0 || range.is_empty()) range.include({0, 0});
  const double difference = flow.heat ? estimate.scalars[0].span() : 0;
  const double rate = species.decay + renewal_rate(flow, estimate, scalar, species.diffusivity, difference);
  const GivenRange source = range_of_source(flow, species.source);
  const double time = rate > 0 ? 1 / rate : estimate.reference_time();
  return {.low = range.low + std::min(source.low, 0.0) * time,
          .high = range.high + std::max(source.high, 0.0) * time,
          .diffusivity = species.diffusivity,
          .settling_time = time_constants_to_settle / rate};
}

void take_buoyant_flow(const Case& flow, FlowEstimate& estimate) {
  BuoyancyEstimate& buoyancy = estimate.buoyancy;
  estimate.peak_velocity = std::max(estimate.peak_velocity, buoyancy.peak_speed);
  estimate.expected_pressure = std::max(estimate.expected_pressure, buoyancy.pressure);
  // A stream keeps its place as the scale of the coefficients, however slow it is.
  const double typical = buoyancy.peak_speed / 2;
  buoyancy.drives_flow = typical > estimate.forced_speed && estimate.flow_rate == 0 && !flow.bulk_velocity;
  if (!buoyancy.drives_flow) return;
  estimate.passage_reynolds = estimate.forced_speed * estimate.reference_length / flow.viscosity;
  estimate.reference_length = buoyancy.length;
  estimate.reference_velocity = flow.reference.velocity.value_or(typical);
}

void take_still_fluid(const Case& flow, std::optional<double> length, FlowEstimate& estimate) {
  estimate.is_still = estimate.peak_velocity == 0 && estimate.pressure_span == 0 &&
                      estimate.expected_pressure == 0 && !flow.perturbation && !has_moving_bodies(flow) &&
                      !any_boundary(flow, &BoundaryKind::is_port) &&
                      std::ranges::all_of(flow.acceleration, &Expression::is_zero);
  if (!estimate.is_still) return;
  if (!flow.reference.length) estimate.reference_length = length.value_or(estimate.reference_length);
  double slowest = HUGE_VAL;
  for (const ScalarEstimate& scalar : estimate.scalars)
    if (scalar.diffusivity > 0) slowest = std::min(slowest, scalar.diffusivity);
  if (slowest < HUGE_VAL)
    estimate.reference_velocity = round_to_digits(slowest / estimate.reference_length, 3);
}

}  // namespace

void estimate_scalars(const Case& flow, FlowEstimate& estimate) {
  std::optional<double> length;
  if (flow.heat) {
    const TemperatureRange temperatures = estimate_temperatures(flow, estimate);
    if (flow.heat->is_buoyant())
      estimate.buoyancy = estimate_buoyancy(flow, temperatures, estimate.forced_speed);
    const double diffusivity = flow.heat->fluid.diffusivity();
    const double fluid_time = 1 / renewal_rate(flow, estimate, 0, diffusivity, temperatures.all.width());
    estimate.scalars.push_back(
        {.low = temperatures.all.low,
         .high = temperatures.all.high,
         .diffusivity = diffusivity,
         .settling_time = time_constants_to_settle * (fluid_time + temperatures.solid_time)});
    length = thermal_length(flow, temperatures);
  }
  for (const Species& species : flow.species)
    estimate.scalars.push_back(estimate_species(flow, estimate, species));

  take_buoyant_flow(flow, estimate);
  take_still_fluid(flow, length, estimate);
  estimate.reynolds = estimate.reference_velocity * estimate.reference_length / flow.viscosity;
  for (ScalarEstimate& scalar : estimate.scalars) {
    scalar.prandtl = flow.viscosity / scalar.diffusivity;
    if (estimate.peak_velocity == 0) continue;
    scalar.peclet = estimate.reynolds * scalar.prandtl;
    scalar.cell_peclet = estimate.peak_velocity * flow.domain.spacing / scalar.diffusivity;
  }
}

}  // namespace ostro
