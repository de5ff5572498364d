#include "solver/transport/mesh_records.hpp"

#include "backend/motion/frame.hpp"
#include "backend/transport/face_flux.hpp"
#include "setup/transport/cadence.hpp"
#include "solver/transport/gradient_weights.hpp"

namespace ostro {
namespace {

Vec3 unit_normal(const MeshFace& face) { return face.area / std::max(norm(face.area), 1e-100); }

/// A point far aside and hardly behind its face would make the step unstable.
double depth_behind(const MeshFace& face, int side) {
  const Vec3 arm = side == 0 ? face.from_first : -face.from_second;
  return std::max({dot(arm, unit_normal(face)), 0.3 * norm(arm), 0.005});
}

class RecordMaker {
 public:
  RecordMaker(const Hierarchy& levels, const TransportMesh& mesh, std::span<const ScalarModel> models)
      : flow_(levels.flow()),
        units_(mesh_units(levels)),
        mesh_(mesh),
        heat_(models.front()),
        is_held_(boundary_count(flow_)) {
    for (const ScalarModel& model : models) {
      for (std::size_t number = 0; number < is_held_.size(); ++number) {
        const FaceRule rule = model.boundaries[number].rule;
        if (rule == FaceRule::fixed || rule == FaceRule::conjugate) is_held_[number] = true;
      }
    }
    for (const auto& solid : heat_.solids) {
      if (solid) fastest_solid_ = std::max(fastest_solid_, solid->conductivity / solid->capacity);
    }
  }

  MeshRecords make() {
    made_.faces.reserve(mesh_.faces.size());
    for (const MeshFace& face : mesh_.faces) made_.faces.push_back(face_record(face));
    for (std::uint32_t number = 0; number < mesh_.nodes.size(); ++number) add_node(number);
    made_.nodes.push_back({.first_face = std::uint32_t(made_.node_faces.size()),
                           .first_neighbour = std::uint32_t(made_.neighbours.size())});
    share_capacities();
    return std::move(made_);
  }

 private:
  FaceRecord face_record(const MeshFace& face) {
    const Vec3 normal = unit_normal(face);
    const double first = depth_behind(face, 0), second = depth_behind(face, 1);
    FaceRecord record{{{face.first, float(first), narrowed(face.from_first - first * normal)},
                       {face.second, float(second), narrowed(face.from_second + second * normal)}},
                      narrowed(normal),
                      float(norm(face.area))};
    if (mesh_.nodes[face.first].filling != filled_with_fluid) return record;
    if (face.boundary < 0) {
      record.flow = FaceFlow::between_cells;
      return record;
    }
    const ScalarBoundary boundary = ScalarBoundary::of(flow_, face.boundary);
    if (boundary.kind.is_port())
      record.flow = boundary.kind.is_inlet() ? FaceFlow::inlet : FaceFlow::open_port;
    if (face.sample_height > 0 && boundary.kind.is_wall()) {
      const Body* body = boundary.body;
      const Vec3 velocity = body != nullptr ? body->surface_velocity(face.position)
                                            : evaluate(boundary.face->velocity, face.position);
      record.wall_law = std::uint32_t(made_.wall_laws.size());
      made_.wall_laws.push_back(
          {face.sample, float(face.sample_height),
           float((body != nullptr ? body->finish : boundary.face->finish).roughness / units_.spacing),
           float(face.wetted), narrowed(velocity / units_.velocity())});
    }
    return record;
  }

  void add_node(std::uint32_t number) {
    const MeshNode& node = mesh_.nodes[number];
    NodeRecord& record = made_.nodes.emplace_back(
        NodeRecord{node.place, std::uint32_t(made_.node_faces.size()), std::uint32_t(made_.neighbours.size()),
                   std::uint8_t(node.level), node.implied_faces, std::uint16_t(std::max(node.filling, 0)), 0,
                   float(node.volume)});
    if (number >= mesh_.own_nodes) return;
    for (const std::uint32_t face : mesh_.faces_of(node))
      made_.node_faces.push_back(2 * face + (mesh_.faces[face].first == number ? 0 : 1));
    add_neighbours(number);
    const double size = mesh_.boxes[node.level].size;
    const double implied = count_bits(node.implied_faces) * (mesh_.dimensions == 3 ? size : 1);
    if (node.filling == filled_with_fluid) return size_fluid(node, implied, record);
    size_solid(node, implied, record);
  }

  void add_neighbours(std::uint32_t number) {
    const MeshNode& node = mesh_.nodes[number];
    const PaddedBox& box = mesh_.boxes[node.level];
    const std::size_t first = made_.neighbours.size();
    offsets_.clear();
    for (int side = 0; side < 6; ++side) {
      if ((node.implied_faces >> side & 1U) == 0) continue;
      const int sign = side % 2 == 0 ? -1 : 1;
      made_.neighbours.push_back({node.place + sign * box.step_along(side / 2)});
      offsets_.push_back(to_real(sign * box.size * axis_step(side / 2)));
    }
    for (const std::uint32_t listed : mesh_.faces_of(node)) {
      const MeshFace& face = mesh_.faces[listed];
      const std::uint32_t other = face.first == number ? face.second : face.first;
      if (other == no_node || mesh_.nodes[other].filling != node.filling) continue;
      made_.neighbours.push_back({mesh_.nodes[other].place});
      offsets_.push_back((face.first == number ? 1.0 : -1.0) * (face.from_first - face.from_second));
    }
    weigh_neighbours(offsets_);
    for (std::size_t k = 0; k < offsets_.size(); ++k)
      made_.neighbours[first + k].weight = narrowed(offsets_[k]);
  }

  /// A small volume gets the capacity that the step needs, and a lower gain for its potential.
  void size_fluid(const MeshNode& node, double implied, NodeRecord& record) const {
    double diffusing = implied, flowing = implied;
    for (const std::uint32_t number : mesh_.faces_of(node)) {
      const FaceRecord& face = made_.faces[number];
      const bool is_inner = face.flow == FaceFlow::between_cells;
      const double conductance = face.area / face.span();
      if (is_inner || is_held_[mesh_.faces[number].boundary]) diffusing += conductance;
      if (is_inner || face.flow == FaceFlow::open_port) flowing += conductance;
      if (face.wall_law != FaceRecord::no_law) record.wall_area += float(mesh_.faces[number].wetted);
    }
    const double capacity = std::max({node.volume, diffusing / stiffest_, 1e-6});
    record.capacity = float(capacity);
    record.cleaning_gain = float(std::min(1.0, 6 * capacity / (flowing + 1e-100)));
  }

  /// What passes to the fluid is held through a step's stages, so the capacity must stand it in one.
  void size_solid(const MeshNode& node, double implied, NodeRecord& record) {
    const ScalarModel::Solid solid = heat_.solids[node.filling].value_or(ScalarModel::Solid{});
    const double diffusivity = heat_.diffusivity / units_.viscosity();
    double dry = implied * solid.conductivity * diffusivity, wet = 0, modelled = 0;
    for (const std::uint32_t number : mesh_.faces_of(node)) {
      const MeshFace& face = mesh_.faces[number];
      (number >= mesh_.fluid_faces ? dry
       : face.sample_height > 0    ? modelled
                                   : wet) += solid_conductance(mesh_, face, heat_, diffusivity);
    }
    const double per_rate = 1 / (stiffest_ * diffusivity);
    const double capacity =
        heat_.has_steady_solids
            ? steady_node_margin * (dry + wet + modelled)
            : std::max({solid.capacity * node.volume, dry * per_rate / fastest_solid_,
                        wet * per_rate * std::min(1.0, solid.capacity / std::min(solid.conductivity, 1.0)) +
                            longest_interval * modelled});
    record.capacity = float(std::max(capacity, 1e-20));
    made_.stiffest_solid = std::max(made_.stiffest_solid, (dry + wet + modelled) / record.capacity);
  }

  void share_capacities() {
    Ranks& ranks = *flow_.execution.ranks;
    std::vector<std::vector<float>> capacities(ranks.count());
    for (const MeshTraffic& traffic : mesh_.traffic) {
      for (const std::uint32_t node : traffic.sent_nodes)
        capacities[traffic.rank].push_back(made_.nodes[node].capacity);
    }
    capacities = ranks.trade(capacities);
    for (const MeshTraffic& traffic : mesh_.traffic) {
      for (std::size_t k = 0; k < traffic.received_nodes.size(); ++k)
        made_.nodes[traffic.received_nodes[k]].capacity = capacities[traffic.rank][k];
    }
    made_.stiffest_solid = std::ranges::max(ranks.each(made_.stiffest_solid));
  }

  const Case& flow_;
  const Units& units_;
  const TransportMesh& mesh_;
  const ScalarModel& heat_;
  std::vector<bool> is_held_;  ///< Whether any scalar diffuses through the boundary.
  double stiffest_ = stiffest_volume(flow_), fastest_solid_ = 0;
  std::vector<Vec3> offsets_;
  MeshRecords made_;
};

}  // namespace

MeshRecords make_mesh_records(const Hierarchy& levels, const TransportMesh& mesh,
                              std::span<const ScalarModel> models) {
  return RecordMaker(levels, mesh, models).make();
}

double solid_conductance(const TransportMesh& mesh, const MeshFace& face, const ScalarModel& heat,
                         double diffusivity) {
  const auto resistance = [&](int side) {
    const Filling filling = mesh.nodes[side == 0 ? face.first : face.second].filling;
    const double conduction = depth_behind(face, side) / diffusivity;
    if (filling == filled_with_fluid)
      return face.sample_height > 0 ? std::min(conduction, 1 / fastest_wall_transfer) : conduction;
    const std::optional<ScalarModel::Solid>& solid = heat.solids[filling];
    return conduction / (solid ? solid->conductivity : 1);
  };
  if (face.second != no_node) return norm(face.area) / (resistance(0) + resistance(1));
  const ScalarModel::Boundary& boundary = heat.boundaries[face.boundary];
  return boundary.rule == FaceRule::fixed && boundary.reaches_solids ? norm(face.area) / resistance(0) : 0;
}

}  // namespace ostro
