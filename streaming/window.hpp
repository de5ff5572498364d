// A block window: a tile with a halo `depth` cells wide, which takes `depth` steps on one read and one write.
#pragma once

#include "core/vector.hpp"

namespace ostro {

inline constexpr int most_steps_per_pass = 8;

struct Window {
  int depth = 1;
  Int3 tile;       ///< The cells that one window owns. It marches along the last axis of the case.
  int kernel = 0;  ///< Which of a back end's kernels has this shape.
};

}  // namespace ostro
