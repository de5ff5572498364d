// The boundary layer that each wall will have, from the classical laws. Picks, advice and the verdict on a
// run all judge a wall by it.
#pragma once

#include <string>
#include <vector>

#include "setup/estimate/flow_estimate.hpp"

namespace ostro {

/// The law of the wall takes over from the resolved shear at about this many wall units a cell.
inline constexpr double unresolved_wall_units = 12;

struct BoundaryLayer {
  /// A body's place in the case. The six faces follow the bodies.
  std::size_t wall = 0;
  std::string key;   ///< Its section in the case file.
  std::string name;  ///< What messages call it.
  WallFinish finish;
  bool has_model = false, is_image = false;
  bool moves = false;  ///< Whether it is a body that moves through the grid, and so can have no model.

  /// The largest cell along the wall, m. That is where it most needs a model.
  double spacing = 0;
  bool is_in_duct = false;  ///< Whether the layer fills a passage, or else grows along the wall.
  bool is_turbulent = false;
  double reynolds = 0;  ///< On a duct's hydraulic diameter, or on the wall's length along the flow.
  // These take the layer to be turbulent. A face counts its finest cells, which lie where it matters.
  double cells = 0;            ///< Across the duct, or along the wall.
  double thickness_cells = 0;  ///< Of the layer, at the wall's end.
  double wall_units = 0;       ///< The size of a cell.
  /// Where buoyancy makes the layer turbulent and the wall passes heat, the cells across its thermal layer.
  std::optional<double> thermal_cells;

  [[nodiscard]] bool needs_model() const {
    const bool is_unresolved = wall_units > unresolved_wall_units || thermal_cells.value_or(1) < 1;
    return !is_image && !moves && (finish.roughness > 0 || (is_turbulent && is_unresolved));
  }
  /// How many times finer the grid must be before a wall model is of any use. Up to 1, it is fine enough.
  [[nodiscard]] double lacking_fineness() const;
  /// Says "the duct is 12 cells across", or the like for a body.
  [[nodiscard]] std::string describe_cells() const;
};

/// Returns the layers of the bodies, and then those of the wall faces.
std::vector<BoundaryLayer> boundary_layers(const Case& flow, const FlowEstimate& estimate);

/// Says which keys give this wall a model.
std::string wall_model_remedy(const Case& flow, const BoundaryLayer& layer);

/// The section of a wall in the case file, as --set takes it.
std::string key_of_wall(const Case& flow, std::size_t wall);

}  // namespace ostro
