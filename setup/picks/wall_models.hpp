// Which walls follow the law of the wall, where a case leaves that to Ostro.
#pragma once

#include <functional>

#include "setup/boundary_layers.hpp"

namespace ostro {

/// Takes back what was picked for the walls, as Numerics::picks lists it.
void forget_wall_models(Case& flow);

/// Gives a model to those of the walls that leave it open for which `wants_model` holds. numerics.wall_model
/// gets what most of them get, and each of the others a key of its own. It follows forget_wall_models().
void pick_wall_models(Case& flow, const std::vector<BoundaryLayer>& layers,
                      const std::function<bool(const BoundaryLayer&)>& wants_model,
                      const std::function<std::string(const BoundaryLayer&)>& reason);

/// Says why BoundaryLayer::needs_model() is as it is.
std::string explain_wall_model(const BoundaryLayer& layer);

/// Whether the key is numerics.wall_model, or that of a wall.
inline bool is_wall_model_key(const std::string& key) { return key.ends_with(".wall_model"); }

}  // namespace ostro
