// Faces between pieces become faces between volumes. Each part is made once, by any rank, and the owner of
// its first volume puts the parts together. Lengths are in cells of the finest level.
#pragma once

#include <vector>

#include "solver/transport/mesh/mesh_levels.hpp"

namespace ostro {

class OpeningDiscs;

/// What lies on one side of a face. The face and both its sides are measured from one reference point.
struct PartSide {
  VolumeKey volume = no_volume;  ///< A body that does not conduct has none.
  Filling filling = filled_with_fluid;
  Int3 doubled_center;  ///< Twice the way to the centre of the volume's cell, which makes it whole.
};

struct PartShape {
  Vec3 area;  ///< It points away from the first side.
  Vec3 centroid;
  double wetted = 0;

  [[nodiscard]] PartShape turned() const { return {-area, centroid, wetted}; }
};

/// A face of the mesh, or a part of one. Its reference point is the centre of the first volume's cell.
struct FacePart {
  VolumeKey first = no_volume, second = no_volume;
  int boundary = -1;    ///< As in MeshFace.
  Int3 doubled_center;  ///< That of the second, which tells its periodic images apart.
  PartShape shape;
  bool is_wet = true;               ///< Whether the first is fluid.
  bool is_wall = false;             ///< Such parts stay apart unless they face the same way.
  Triple<std::int8_t> sample_step;  ///< From the first's cell to the sample's, in cells of their level.
  VolumeKey sample = no_volume;     ///< As in MeshFace.
};

/// Sorts faces into those between volumes and those on boundaries. One thread at a time may use it.
class FaceParts {
 public:
  FaceParts(const MeshLevels& levels, const OpeningDiscs& openings) : levels_(levels), openings_(openings) {}

  void add_between(const PartSide& first, const PartSide& second, const PartShape& shape,
                   Filling thin_wall = filled_with_fluid);
  /// The boundary is a body, a face of the domain or an opening. An opening takes the walls on its disc.
  void add_on_boundary(const PartSide& side, const PartShape& shape, int boundary);
  /// Takes over all of another's.
  void take(FaceParts& other);

  /// Collective. Gives the whole faces of which this rank owns the first volume, in an order that follows
  /// from the faces alone. It keeps no parts.
  [[nodiscard]] std::vector<FacePart> joined();

 private:
  /// The opening that takes this wall of the fluid, or else the wall's own boundary.
  [[nodiscard]] int boundary_at(const PartSide& fluid, const PartShape& shape, int boundary) const;
  [[nodiscard]] bool is_port(int boundary) const;

  const MeshLevels& levels_;
  const OpeningDiscs& openings_;
  std::vector<FacePart> parts_;
};

}  // namespace ostro
