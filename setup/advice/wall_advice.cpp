// Warnings about walls that lack a model, and about those whose model the grid cannot serve.
#include <fmt/format.h>

#include <algorithm>

#include "boundary/wall_law.hpp"
#include "setup/advice/advice.hpp"
#include "setup/advice/turbulence.hpp"
#include "setup/capabilities.hpp"

namespace ostro {
namespace {

/// Grains under this many wall units lie in the viscous layer, and add no friction (Nikuradse 1933).
constexpr double smooth_wall_units = 3;
/// Under this cell Reynolds number the grid resolves the flow, and the errors of stored moments show.
constexpr double resolved_cell_reynolds = 16;

std::string advise_on_roughness(const BoundaryLayer& layer) {
  const double cells = layer.finish.roughness / layer.spacing;
  if (cells > wall_sample_height) {
    return fmt::format(
        "{}.roughness: the grain is {:.3g} cells high, but the law of the wall holds only above it, and is "
        "asked at {:g} cells; check the unit, or give such obstacles as bodies",
        layer.key, cells, wall_sample_height);
  }
  if (cells == 0 || layer.wall_units > unresolved_wall_units || cells * layer.wall_units < smooth_wall_units)
    return {};
  return fmt::format(
      "{}.roughness: a cell is only about {:g} wall units, so the wall model gives way to a smooth wall "
      "without slip, and the roughness has little effect; give the grains as bodies, or use a coarser grid",
      layer.key, layer.wall_units);
}

}  // namespace

std::vector<std::string> advise_on_wall_models(const Case& flow, const Scaling& scaling,
                                               std::span<const BoundaryLayer> layers) {
  std::vector<std::string> warnings;
  // Each kind of warning is given for the first wall that earns it.
  const auto warn_once = [&](const auto& advise) {
    for (const BoundaryLayer& layer : layers)
      if (std::string warning = advise(layer); !warning.empty())
        return warnings.push_back(std::move(warning));
  };
  warn_once([&](const BoundaryLayer& layer) {
    if (layer.has_model || !layer.needs_model()) return std::string();
    // A thermal layer that is too thin has a warning of its own.
    if (layer.thermal_cells && layer.wall_units <= unresolved_wall_units) return std::string();
    return fmt::format(
        "numerics.wall_model: a cell is about {:.0f} wall units wide on {}, which has no wall model, so its "
        "friction and all that depends on it cannot be trusted; {}, or {}",
        layer.wall_units, layer.name, wall_model_remedy(flow, layer),
        grid_remedy(flow, layer.wall_units / 4, layer.wall));
  });
  warn_once([&](const BoundaryLayer& layer) {
    if (!layer.has_model || !layer.needs_model() || layer.lacking_fineness() <= 1) return std::string();
    return fmt::format("{}: {}, which is too coarse for the wall model; {}",
                       flow.refine.empty() ? "domain.spacing" : grid_key(flow), layer.describe_cells(),
                       grid_remedy(flow, 2 * layer.lacking_fineness(), layer.wall));
  });
  warn_once([&](const BoundaryLayer& layer) { return advise_on_roughness(layer); });

  const double cell_reynolds = peak_cell_reynolds(flow, scaling);
  if (stores_moments(flow.numerics) && !layers.empty() && cell_reynolds < resolved_cell_reynolds) {
    warnings.push_back(fmt::format(
        "numerics.collision: moments is meant for coarse turbulent flow, and at a cell Reynolds number of "
        "{:.3g} the other collisions are more exact; leave numerics.collision, les and wall_model to auto, "
        "and give no roughness",
        cell_reynolds));
  }
  return warnings;
}

}  // namespace ostro
