// Finds this rank's control volumes near a point, on all levels.
#pragma once

#include <functional>

#include "solver/measure/scalar_places.hpp"

namespace ostro {

struct NearbyVolume {
  int level = 0;
  Place place = 0;
  Filling filling = filled_with_fluid;
  Vec3 offset;  ///< From the point to its centroid, straight through any periodic face, in m.
  const MeshNode* node = nullptr;  ///< It is null for a plain cell.
};

class VolumeFinder {
 public:
  VolumeFinder(const Hierarchy& levels, const TransportMesh& mesh);

  /// Visits the volumes of the cells whose centres lie within `reach` of their own cells along each axis.
  void for_each_near(Vec3 point, double reach, const std::function<void(const NearbyVolume&)>& visit) const;
  /// What lies at the centre of one of this rank's active cells.
  [[nodiscard]] Filling filling_of(int level, Int3 cell) const;

 private:
  const Hierarchy& levels_;
  const TransportMesh& mesh_;
  std::vector<const MeshNode*> nodes_;  ///< By level, z, y and x.
};

}  // namespace ostro
