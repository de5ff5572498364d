// Closed tubes along a path, for generated cases.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/vector.hpp"

namespace ostro {

struct TubeStation {
  Vec3 center, tangent;
  double radius = 0;
};

/// A tube's path lies in one plane.
using Tube = std::vector<TubeStation>;

/// Returns an OBJ file with a shell for each tube. `normal` is that of their plane. Each section has its
/// circle's area, or with `exact_width` its width in that plane.
std::string tubes_as_obj(std::span<const Tube> tubes, Vec3 normal, bool exact_width);

}  // namespace ostro
