// A free body lives on the one level on which it starts.
#pragma once

#include <optional>

#include "setup/case.hpp"

namespace ostro {

/// So many of its level's cells must lie round a free body. The kernel of its markers reaches two.
inline constexpr int free_body_spare_cells = 3;

/// A point at which a free body, moved by `shift`, or the spare cells round it, would lie on another level
/// than the body's middle does at the start. The case must have several levels.
std::optional<Vec3> point_off_level(const Case& flow, std::size_t body, Vec3 shift = {});

/// Throws Error (bad input) for a free body that has such a point at the start.
void check_free_bodies_on_levels(const Case& flow);

}  // namespace ostro
