#include "setup/picks/wall_models.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace ostro {
namespace {

WallFinish& finish_of(Case& flow, std::size_t wall) {
  return wall < flow.bodies.size() ? flow.bodies[wall].finish
                                   : flow.faces.at(wall - flow.bodies.size()).finish;
}

const char* wall_model_name(bool has_model) { return has_model ? "log_law" : "none"; }

}  // namespace

void forget_wall_models(Case& flow) {
  if (!flow.numerics.automatic.wall_model) return;
  flow.numerics.wall_model = false;
  std::set<std::string> picked;
  for (const Pick& pick : flow.numerics.picks) picked.insert(pick.key);
  for (std::size_t wall = 0; wall < flow.bodies.size() + flow.faces.size(); ++wall)
    if (picked.contains(key_of_wall(flow, wall) + ".wall_model")) finish_of(flow, wall).has_model.reset();
}

void pick_wall_models(Case& flow, const std::vector<BoundaryLayer>& layers,
                      const std::function<bool(const BoundaryLayer&)>& wants_model,
                      const std::function<std::string(const BoundaryLayer&)>& reason) {
  std::vector<BoundaryLayer> open = layers;
  std::erase_if(open, [](const BoundaryLayer& layer) { return layer.finish.has_model.has_value(); });
  Numerics& numerics = flow.numerics;
  numerics.wall_model = 2 * std::ranges::count_if(open, wants_model) > std::ssize(open);
  const auto is_usual = [&](const BoundaryLayer& layer) { return wants_model(layer) == numerics.wall_model; };
  const auto example = std::ranges::find_if(open, is_usual);
  numerics.picks.push_back({"numerics.wall_model", wall_model_name(numerics.wall_model),
                            example != open.end() ? reason(*example) : "no wall leaves it open"});
  for (const BoundaryLayer& layer : open) {
    if (is_usual(layer)) continue;
    finish_of(flow, layer.wall).has_model = !numerics.wall_model;
    numerics.picks.push_back(
        {layer.key + ".wall_model", wall_model_name(!numerics.wall_model), reason(layer)});
  }
}

std::string explain_wall_model(const BoundaryLayer& layer) {
  if (layer.is_image) return "a voxel image has no surface to model";
  if (layer.finish.roughness > 0) return layer.name + " is rough";
  if (!layer.is_turbulent)
    return fmt::format("the layer on {} is laminar, at Re {:g}", layer.name, layer.reynolds);
  if (const double cells = layer.thermal_cells.value_or(1); cells < 1)
    return fmt::format("buoyancy makes the layer on {} turbulent, and its heat passes within {:.2g} cells",
                       layer.name, cells);
  return fmt::format("the layer on {} is turbulent, {} a cell is about {:g} wall units", layer.name,
                     layer.needs_model() ? "and" : "but", layer.wall_units);
}

}  // namespace ostro
