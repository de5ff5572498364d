#include "setup/boundary_layers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/placement.hpp"
#include "setup/capabilities.hpp"
#include "setup/estimate/buoyancy.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/scalar_layers.hpp"
#include "setup/friction_laws.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/motion/motion_estimate.hpp"

namespace ostro {
namespace {

/// The wall model samples the flow three cells from the wall, and needs some flow beyond that.
constexpr double least_cells_across_duct = 16, least_cells_along_wall = 48;

class LayerEstimator {
 public:
  LayerEstimator(const Case& flow, const FlowEstimate& estimate)
      : flow_(flow), estimate_(estimate), box_(bounds_of(Voxels{}, flow.domain)) {
    for (int axis = 1; axis < flow.domain.dimensions; ++axis)
      if (std::abs(stream_[axis]) > std::abs(stream_[flow_axis_])) flow_axis_ = axis;
  }

  [[nodiscard]] BoundaryLayer of_body(std::size_t number) const {
    const Body& body = flow_.bodies[number];
    BoundaryLayer layer{number,      key_of_wall(flow_, number),  "'" + body.name + "'",
                        body.finish, has_wall_model(flow_, body), body.is_image()};
    layer.spacing = spacing_at_body(flow_, number);
    const Box bounds = bounds_of(body.shape, flow_.domain);
    if (body.moves()) {
      const MotionFigures& figures = estimate_.motion->of_body(number);
      layer.moves = true;
      layer.finish = {.has_model = false};
      grow_along(layer, std::max(figures.length, layer.spacing),
                 std::max(estimate_.reference_velocity, figures.surface_speed));
    } else if (estimate_.periodic.is_duct ||
               (flows_through_ && (!body.is_obstacle() || lines_channel(bounds)))) {
      const bool is_plane =
          flow_.domain.dimensions == 2 || body.is_obstacle() || std::holds_alternative<Polygon>(body.shape);
      const double diameter = passage_diameter((is_plane ? 2 : 1) * estimate_.reference_length);
      fill_duct(layer, diameter, is_plane ? diameter / 2 : diameter);
    } else {
      const double rim_speed = norm(body.velocity) + norm(body.spin) * longest_of(bounds) / 2;
      grow_along(layer, std::max(length_of(bounds), layer.spacing),
                 std::max(estimate_.reference_velocity, rim_speed));
    }
    return layer;
  }

  [[nodiscard]] BoundaryLayer of_face(int number) const {
    const Face& face = flow_.faces[number];
    const std::size_t wall = flow_.bodies.size() + number;
    BoundaryLayer layer{wall, key_of_wall(flow_, wall), std::string("the wall ") + face_names.at(number),
                        face.finish, has_wall_model(flow_, face)};
    const SpacingRange spacings = spacings_at_face(flow_, number);
    layer.spacing = spacings.coarsest;
    const int axis = number / 2;
    const bool has_opposite_wall = flow_.faces[number % 2 == 0 ? number + 1 : number - 1].kind().is_wall();
    if (flow_.domain.periodic[flow_axis_] || (flows_through_ && estimate_.is_duct)) {
      // An open channel is half of one between two walls.
      const double width = (box_.max[axis] - box_.min[axis]) * (has_opposite_wall ? 1 : 2);
      const double diameter = passage_diameter(2 * width);
      fill_duct(layer, diameter, std::ranges::all_of(flow_.bodies, &Body::is_obstacle) ? width : diameter);
    } else {
      grow_along(layer, std::max(length_of(box_), layer.spacing), estimate_.reference_velocity);
    }
    layer.cells *= spacings.coarsest / spacings.finest;
    layer.thickness_cells *= spacings.coarsest / spacings.finest;
    return layer;
  }

 private:
  [[nodiscard]] double passage_diameter(double otherwise) const {
    return estimate_.passage_diameter > 0 ? estimate_.passage_diameter : otherwise;
  }

  /// Whether an obstacle is the wall of a channel, whose layer has no start within the domain.
  [[nodiscard]] bool lines_channel(const Box& bounds) const {
    const bool low = bounds.min[flow_axis_] <= box_.min[flow_axis_],
               high = bounds.max[flow_axis_] >= box_.max[flow_axis_];
    return flow_.domain.periodic[flow_axis_] ? low && high : estimate_.is_duct && (low || high);
  }

  [[nodiscard]] double side_of(const Box& bounds, int axis) const {
    return std::min(bounds.max[axis], box_.max[axis]) - std::max(bounds.min[axis], box_.min[axis]);
  }
  [[nodiscard]] double longest_of(const Box& bounds) const {
    return std::max({side_of(bounds, 0), side_of(bounds, 1), side_of(bounds, 2)});
  }
  /// The length along the flow of the ellipsoid within the box.
  [[nodiscard]] double length_of(const Box& bounds) const {
    if (!flows_through_) return longest_of(bounds);
    Vec3 along;
    for (int axis = 0; axis < flow_.domain.dimensions; ++axis)
      along[axis] = stream_[axis] * side_of(bounds, axis);
    return norm(along);
  }

  void fill_duct(BoundaryLayer& layer, double diameter, double width) const {
    const double speed = estimate_.passage_speed > 0 ? estimate_.passage_speed : estimate_.reference_velocity;
    layer.is_in_duct = true;
    layer.reynolds = round_to_digits(speed * diameter / flow_.viscosity, 2);
    layer.is_turbulent = layer.reynolds > turbulent_reynolds;
    layer.cells = width / layer.spacing;
    layer.thickness_cells = layer.cells / 2;
    // The walls of a periodic duct carry the whole of a force.
    const bool is_forced = estimate_.periodic.is_duct && estimate_.push > 0 && !flow_.bulk_velocity;
    take_friction(layer, speed,
                  is_forced ? estimate_.push * diameter / (2 * speed * speed)
                            : darcy_friction_factor(layer.reynolds, layer.finish.roughness / diameter) / 4);
  }

  void grow_along(BoundaryLayer& layer, double length, double speed) const {
    layer.reynolds = round_to_digits(speed * length / flow_.viscosity, 2);
    layer.is_turbulent = layer.reynolds > transition_reynolds;
    layer.cells = length / layer.spacing;
    const double friction = plate_friction_coefficient(layer.reynolds, layer.finish.roughness / length);
    // The momentum thickness is half of the friction coefficient times the length, and 7/72 of the layer.
    layer.thickness_cells = 36.0 / 7 * friction * layer.cells;
    take_friction(layer, speed, friction);
  }

  void take_friction(BoundaryLayer& layer, double speed, double coefficient) const {
    layer.wall_units =
        round_to_digits(speed * std::sqrt(coefficient / 2) * layer.spacing / flow_.viscosity, 2);
  }

  const Case& flow_;
  const FlowEstimate& estimate_;
  Box box_;
  Vec3 stream_ = flow_.reference.drag_direction;
  int flow_axis_ = 0;
  bool flows_through_ = estimate_.push > 0 || estimate_.periodic.direction != Vec3{} ||
                        any_boundary(flow_, &BoundaryKind::is_port) ||
                        !std::ranges::all_of(flow_.initial_velocity, &Expression::is_zero);
};

/// Natural convection turns a layer turbulent at a Reynolds number far below that of a plate in a stream.
void heed_buoyancy(const Case& flow, const FlowEstimate& estimate, std::vector<BoundaryLayer>& layers) {
  const ScalarEstimate& heat = estimate.scalars.front();
  for (const ScalarSurface& surface : scalar_surfaces(flow)) {
    const auto layer = std::ranges::find(layers, surface.wall, &BoundaryLayer::wall);
    if (layer == layers.end()) continue;
    const bool passes_heat = surface.conditions->temperature || surface.conditions->heat_flux ||
                             (surface.body != nullptr && (surface.body->power || surface.body->material));
    const bool encloses = surface.body == nullptr || !surface.body->is_obstacle();
    const double grashof = estimate.buoyancy.acceleration * std::pow(size_of_surface(flow, surface), 3) /
                           std::pow(flow.viscosity, 2);
    if (!(passes_heat || estimate.buoyancy.drives_flow) || !(encloses || grashof > turbulent_grashof))
      continue;
    layer->is_turbulent = true;
    if (passes_heat)
      layer->thermal_cells =
          scalar_layer_thickness(flow, estimate, surface, heat.diffusivity, heat.span()) / layer->spacing;
  }
}

/// A rotor's jet brings its turbulence to every wall, whatever the wall's length or the flow through the
/// ports.
void heed_stirring(const Case& flow, const FlowEstimate& estimate, std::vector<BoundaryLayer>& layers) {
  const MotionFigures& rotor = estimate.motion->leading();
  const double friction_velocity =
      rotor.surface_speed * std::sqrt(plate_friction_coefficient(rotor.reynolds) / 2);
  for (BoundaryLayer& layer : layers) {
    layer.is_turbulent = true;
    layer.wall_units = round_to_digits(friction_velocity * layer.spacing / flow.viscosity, 2);
  }
}

}  // namespace

double BoundaryLayer::lacking_fineness() const {
  return is_in_duct ? least_cells_across_duct / cells
                    : std::max(least_cells_along_wall / cells, 1 / thickness_cells);
}

std::string BoundaryLayer::describe_cells() const {
  if (is_in_duct) return fmt::format("the duct of {} is {:.0f} cells across", name, cells);
  return fmt::format("{} is {:.0f} cells long, and its boundary layer is about {:.2g} cells thick", name,
                     cells, thickness_cells);
}

std::vector<BoundaryLayer> boundary_layers(const Case& flow, const FlowEstimate& estimate) {
  const LayerEstimator estimator(flow, estimate);
  std::vector<BoundaryLayer> layers;
  layers.reserve(flow.bodies.size() + flow.faces.size());
  for (std::size_t body = 0; body < flow.bodies.size(); ++body) layers.push_back(estimator.of_body(body));
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face)
    if (flow.faces[face].kind().is_wall()) layers.push_back(estimator.of_face(face));
  if (estimate.motion && estimate.motion->stirs_turbulence) heed_stirring(flow, estimate, layers);
  if (estimate.buoyancy.is_turbulent) heed_buoyancy(flow, estimate, layers);
  return layers;
}

std::string wall_model_remedy(const Case& flow, const BoundaryLayer& layer) {
  const Numerics& numerics = flow.numerics;
  std::string remedy =
      fmt::format("set {}.wall_model to log_law", layer.finish.has_model ? layer.key : "numerics");
  if (!numerics.automatic.collision && !stores_moments(numerics))
    remedy += " and numerics.collision to moments";
  if (!numerics.automatic.les && !numerics.smagorinsky) remedy += ", with numerics.les at auto";
  return remedy;
}

std::string key_of_wall(const Case& flow, std::size_t wall) {
  if (wall >= flow.bodies.size())
    return std::string("boundaries.") + face_names.at(wall - flow.bodies.size());
  const std::string& name = flow.bodies[wall].name;
  const bool fits_a_path = name.find_first_of("[]=") == std::string::npos;
  return "bodies." + (fits_a_path ? name : std::to_string(wall));
}

}  // namespace ostro
