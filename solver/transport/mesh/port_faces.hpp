// Makes the mesh's ports agree with the lattice's.
#pragma once

#include <optional>
#include <vector>

#include "solver/transport/mesh/face_parts.hpp"

namespace ostro {

/// Where the lattice has found the surface of each opening.
class OpeningDiscs {
 public:
  /// Collective.
  explicit OpeningDiscs(const MeshLevels& levels);

  /// The boundary number of the opening that takes this wall of a volume of fluid, if one does. The wall is
  /// measured from the centre of the volume's cell.
  [[nodiscard]] std::optional<int> opening_at(VolumeKey volume, const PartShape& wall, int boundary) const;

 private:
  struct Disc {
    const Opening* opening;
    int boundary, level;
    double height, tolerance;  ///< As in Crossings::caps.
  };

  const MeshLevels& levels_;
  std::vector<Disc> discs_;
};

/// Gives each of this rank's cells with a link through a port a part of that port, of no area. Returns their
/// volumes, some of them several times.
std::vector<VolumeKey> add_linked_ports(const MeshLevels& levels, int level, FaceParts& parts);

}  // namespace ostro
