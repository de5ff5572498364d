// The faces between levels. The fine side gives their shapes, and the owner of the coarse cell finds the
// piece behind each. The coarse cell's own faces toward covered cells are left out of the mesh.
#pragma once

#include <span>
#include <vector>

#include "solver/transport/mesh/level_pieces.hpp"

namespace ostro {

/// Its reference point is the centre of the coarse cell, and its area points into that cell.
struct SeamFace {
  VolumeKey coarse_cell = no_volume;  ///< The key of that cell's piece 0.
  PartSide fine;
  PartShape shape;
  /// What the fine level sees behind the face, and any thin wall in it.
  Filling behind = filled_with_fluid, thin_wall = filled_with_fluid;
};

/// Converts a face of a level to cells of the finest level.
PartShape part_shape(const CutFace& face, const MeshLevels& levels, int level);

/// For a face from an active piece to a cell outside its level's region.
SeamFace seam_face(const MeshLevels& levels, const LevelPieces& fine, const CutFace& face);

/// Collective. Takes each rank's seam faces toward this level. Where the two levels see a wall differently,
/// the walls within the coarse cell make up for it, so this must come before the coarse level's own faces are
/// used.
void add_seams(const MeshLevels& levels, LevelPieces& coarse, std::vector<SeamFace> faces, FaceParts& parts);

}  // namespace ostro
