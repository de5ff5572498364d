// The nodes and faces of a mesh, as the kernels take them.
#pragma once

#include "solver/refine/hierarchy.hpp"
#include "solver/transport/mesh/mesh.hpp"
#include "solver/transport/scalar_model.hpp"

namespace ostro {

struct MeshRecords {
  std::vector<NodeRecord> nodes;  ///< One more follows the mesh's.
  std::vector<GradientTerm> neighbours;
  std::vector<std::uint32_t> node_faces;
  std::vector<FaceRecord> faces;
  std::vector<WallLawRecord> wall_laws;
  /// The greatest conductance of any rank's solid node, over its capacity.
  double stiffest_solid = 0;
};

/// The flow at one of the finest level's steps is the mesh's unit.
inline const Units& mesh_units(const Hierarchy& levels) { return levels[levels.size() - 1].units(); }

/// A steady solid has no capacity but this many times what a step needs. Its nodes need more, for their
/// gradients.
inline constexpr double steady_cell_margin = 1.1, steady_node_margin = 1.5;

/// Collective. The first model is the only one that may have solids.
MeshRecords make_mesh_records(const Hierarchy& levels, const TransportMesh& mesh,
                              std::span<const ScalarModel> models);

/// What a face of a solid volume conducts, in the mesh's units. On a modelled wall it is the most that it
/// may.
double solid_conductance(const TransportMesh& mesh, const MeshFace& face, const ScalarModel& heat,
                         double diffusivity);

}  // namespace ostro
