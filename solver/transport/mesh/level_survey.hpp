// Goes through this rank's share of one level, and finds its plain cells, its nodes and the parts of its
// faces.
#pragma once

#include <span>
#include <vector>

#include "solver/transport/mesh/cell_kinds.hpp"
#include "solver/transport/mesh/mesh.hpp"
#include "solver/transport/mesh/seams.hpp"

namespace ostro {

/// One of this rank's volumes that has listed faces.
struct ListedVolume {
  JoinedVolume shape;
  std::uint8_t implied_faces = 0;
};

struct LevelSurvey {
  FaceParts parts;
  std::vector<SeamFace> seams;  ///< They lead to the parent level.
  std::vector<ListedVolume> nodes;
  std::vector<TransportMesh::PlainSolid> plain_solids;  ///< They rise by place.
};

/// Also sets the roles of the plain cells.
LevelSurvey survey_level(const MeshLevels& levels, const OpeningDiscs& openings, const LevelPieces& pieces,
                         const CellKinds& kinds, std::span<PlaceRole> roles);

}  // namespace ostro
