// Gives the volumes their places and node numbers on this rank, and plans the traffic that other ranks' need.
#pragma once

#include <span>
#include <vector>

#include "solver/transport/mesh/halo_sources.hpp"
#include "solver/transport/mesh/level_survey.hpp"

namespace ostro {

/// Collective. Gives a mesh with nothing but its boxes, and no role for any place.
TransportMesh lay_out_boxes(const MeshLevels& levels);

/// Fills in a mesh's nodes, copies and traffic. All its calls that change the mesh are collective.
class MeshNumbering {
 public:
  MeshNumbering(const MeshLevels& levels, std::vector<ListedVolume> own_nodes, TransportMesh& mesh);

  void add_halos(std::span<const HaloSource> sources);
  /// Adds the other ranks' nodes and samples that these faces name. It is called once.
  void add_neighbours(std::span<const FacePart> faces);

  [[nodiscard]] std::uint32_t node_of(VolumeKey key) const;
  /// It serves this rank's volumes, and other ranks' samples. A plain cell is described as a node would be.
  [[nodiscard]] MeshNode volume_of(VolumeKey key) const;

 private:
  using KeysByRank = std::vector<std::vector<VolumeKey>>;

  /// Gives these volumes of other ranks new places here, and has their values sent. If they are nodes, their
  /// owners list them as such.
  std::vector<std::pair<VolumeKey, MeshNode>> borrow(std::vector<VolumeKey> keys, bool are_nodes);
  [[nodiscard]] Place center_place(VolumeKey key) const;

  const MeshLevels& levels_;
  TransportMesh& mesh_;
  std::vector<std::pair<VolumeKey, std::uint32_t>> nodes_;  ///< Both lists rise by key.
  std::vector<std::pair<VolumeKey, MeshNode>> samples_;
};

}  // namespace ostro
