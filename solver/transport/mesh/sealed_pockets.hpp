// Bodies that nearly touch may seal off a pocket of fluid between the cells' centres. The flow knows nothing
// of it. As a volume it would keep its first value for ever, or heat up without end.
#pragma once

#include <optional>

#include "solver/transport/mesh/level_pieces.hpp"

namespace ostro {

/// The cells of a pocket lie at most so far apart along each axis.
inline constexpr int widest_pocket = 2;

/// If a piece is part of such a pocket, it gives the body with the pocket's largest wall, which is to fill
/// it. A pocket beside a conducting body is a gap that resists heat, and stays fluid unless it is tiny.
std::optional<Filling> body_for_pocket(const MeshLevels& levels, const LevelPieces& pieces,
                                       const CutPiece& piece);

}  // namespace ostro
