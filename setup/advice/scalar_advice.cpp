#include "setup/advice/scalar_advice.hpp"

#include <fmt/format.h>

#include "setup/advice/grid_remedy.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/scalar_layers.hpp"
#include "setup/levels/spacings.hpp"

namespace ostro {
namespace {

constexpr double fewest_layer_cells = 1.5, advised_layer_cells = 3;
/// The share by which the density may vary while it counts as constant in all but the weight.
constexpr double most_density_change = 0.2;

bool exchanges(const Case& flow, const ScalarSurface& surface, std::size_t scalar) {
  if (surface.is_port()) return false;
  if (surface.fixed_value(flow, scalar) != nullptr) return true;
  if (!flow.heat || scalar > 0) return false;
  const std::optional<Expression>& flux = surface.conditions->heat_flux;
  return (flux && !flux->is_zero()) ||
         (surface.body != nullptr && (surface.body->power || surface.body->material));
}

/// Names the thinnest layer on a wall that has no model. It is empty if the grid resolves all.
std::string advise_on_wall_layers(const Case& flow, const FlowEstimate& estimate, std::size_t scalar,
                                  const std::string& name) {
  const double difference = flow.heat ? estimate.scalars[0].span() : 0;
  double fewest = fewest_layer_cells;
  std::string warning;
  for (const ScalarSurface& surface : scalar_surfaces(flow)) {
    if (!exchanges(flow, surface, scalar) || !surface.wall) continue;
    if (surface.face ? has_wall_model(flow, flow.faces.at(*surface.face))
                     : has_wall_model(flow, *surface.body))
      continue;
    const double thickness =
        scalar_layer_thickness(flow, estimate, surface, estimate.scalars[scalar].diffusivity, difference);
    // Without a flow there is no layer, however small a body is.
    if (thickness > 0.49 * size_of_surface(flow, surface) || thickness > fewest * flow.domain.spacing)
      continue;
    const double cells = thickness / (surface.face ? spacings_at_face(flow, *surface.face).finest
                                                   : spacing_at_body(flow, *surface.wall));
    if (cells >= fewest) continue;
    fewest = cells;
    warning = fmt::format(
        "{}: the layer of {} on {} is about {:.2g} cells thick, so what passes through that wall is not "
        "resolved; {}",
        grid_key(flow), name, surface.key, cells,
        grid_remedy(flow, advised_layer_cells / cells, surface.wall));
  }
  return warning;
}

/// Where laminar streams of different values meet, they mix by diffusion alone.
std::string advise_on_mixing_layer(const Case& flow, const FlowEstimate& estimate, std::size_t scalar,
                                   const std::string& name) {
  if (estimate.passage_reynolds > laminar_reynolds || !(estimate.forced_speed > 0)) return {};
  const Expression& initial =
      flow.heat && scalar == 0 ? flow.heat->initial : flow.species[scalar - (flow.heat ? 1 : 0)].initial;
  GivenRange inflow;
  for (const ScalarSurface& surface : scalar_surfaces(flow)) {
    if (!surface.is_port() || !surface.kind->is_inlet()) continue;
    const Expression* held = surface.fixed_value(flow, scalar);
    const Expression& value = held != nullptr ? *held : initial;
    if (!value.uses_time()) inflow.include(range_on(flow, surface, value));
  }
  const double time = longest_side(flow.domain) / estimate.forced_speed;
  const double cells = std::sqrt(4 * estimate.scalars[scalar].diffusivity * time) / finest_spacing(flow);
  if (inflow.width() == 0 || cells >= fewest_layer_cells) return {};
  return fmt::format(
      "{}: between the streams {} diffuses over only {:.2g} cells on its way through, so the grid will mix "
      "them more than diffusion does; {}",
      grid_key(flow), name, cells, grid_remedy(flow, advised_layer_cells / cells));
}

}  // namespace

std::vector<std::string> advise_on_scalars(const Case& flow, const FlowEstimate& estimate) {
  std::vector<std::string> warnings;
  const std::vector<std::string> names = scalar_names(flow);
  // Each kind of warning is given for the first scalar that earns it.
  for (const auto advise : {advise_on_wall_layers, advise_on_mixing_layer}) {
    for (std::size_t scalar = 0; scalar < estimate.scalars.size(); ++scalar) {
      if (estimate.scalars[scalar].span() == 0 || estimate.scalars[scalar].diffusivity == 0 ||
          estimate.is_still)
        continue;
      std::string warning =
          advise(flow, estimate, scalar, flow.heat && scalar == 0 ? "heat" : "'" + names[scalar] + "'");
      if (warning.empty()) continue;
      warnings.push_back(std::move(warning));
      break;
    }
  }
  if (!flow.heat || !flow.heat->is_buoyant()) return warnings;
  const double span = estimate.scalars[0].span(), change = std::abs(flow.heat->expansion) * span;
  if (change > most_density_change) {
    warnings.push_back(
        fmt::format("fluid.expansion: over the expected range of {:.3g} K the density changes by {:.0f} %, "
                    "but Ostro takes it as constant "
                    "in all but the weight (Boussinesq), so the results are rough; keep the range under "
                    "{:.2g} K, or in a "
                    "dimensionless case lower the expansion and raise forcing.gravity by the same factor",
                    span, 100 * change, span * most_density_change / change));
  }
  return warnings;
}

}  // namespace ostro
