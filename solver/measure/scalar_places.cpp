#include "solver/measure/scalar_places.hpp"

#include <algorithm>

namespace ostro {

double finest_spacing(const Hierarchy& levels, const TransportMesh& mesh) {
  return levels.coarsest().domain().spacing / mesh.boxes.front().size;
}

Vec3 centroid_of(const Hierarchy& levels, const TransportMesh& mesh, const MeshNode& node) {
  Vec3 offset = finest_spacing(levels, mesh) * node.offset;
  if (mesh.dimensions == 2) offset.z = 0;
  return levels[node.level].domain().center_of(node.cell) + offset;
}

std::optional<Int3> cell_at_place(const PaddedBox& box, Place place) {
  if (holds_no_cell(box.owned) || place < box.first) return std::nullopt;
  const std::int64_t offset = place - box.first, layer = box.layer_step > 0 ? offset / box.layer_step : 0;
  const std::int64_t in_layer = offset - layer * box.layer_step;
  const Int3 cell =
      box.owned.begin + Int3{int(in_layer % box.row_step), int(in_layer / box.row_step), int(layer)};
  return box.owned.contains(cell) ? std::optional(cell) : std::nullopt;
}

Vec3 centroid_at_place(const Hierarchy& levels, const TransportMesh& mesh, Place place) {
  const std::span own = std::span(mesh.nodes).first(mesh.own_nodes);
  for (const std::span<const MeshNode> part : {own.first(mesh.fluid_nodes), own.subspan(mesh.fluid_nodes)}) {
    const auto node = std::ranges::lower_bound(part, place, {}, &MeshNode::place);
    if (node != part.end() && node->place == place) return centroid_of(levels, mesh, *node);
  }
  for (int level = 0; level < levels.size(); ++level) {
    if (const std::optional<Int3> cell = cell_at_place(mesh.boxes[level], place))
      return levels[level].domain().center_of(*cell);
  }
  return {};
}

std::optional<double> held_temperature(const Body& body, Vec3 position, double time) {
  if (!body.scalars.temperature) return std::nullopt;
  try {
    return (*body.scalars.temperature)(position, time);
  } catch (const Error&) {
    return std::nullopt;
  }
}

PlacePicker::PlacePicker(const Level& level, std::span<const Place> places, std::span<const Place> slots,
                         std::size_t size)
    : level_(&level),
      places_(level.device(), places),
      slots_(level.device(), slots),
      picked_(level.device(), size) {}

std::vector<double> PlacePicker::read(const double* values) const {
  if (places_.size() > 0) {
    level_->machine().fields->copy_values(values, places_.data(), picked_.data(), slots_.data(),
                                          int(places_.size()));
  }
  return picked_.to_host();
}

}  // namespace ostro
