// Cuts the walls of a case, and checks what the kernels rely on.
#pragma once

#include <gtest/gtest.h>

#include "solver/physics/cut_walls.hpp"

namespace ostro::testing {

struct CutCase {
  Voxelization geometry;
  Crossings crossings;  ///< These are the links that the nodes leave to other rules.
  CutWalls walls;
};

/// Returns a case with cells of 1 m and modelled walls. Its faces are periodic, or else slip.
Case modelled_case(Int3 cells, Bool3 periodic, std::vector<Body> bodies);
CutCase cut_case(const Case& flow, const CellBox& owned);
inline CutCase cut_case(const Case& flow) { return cut_case(flow, {{}, flow.domain.cells}); }

/// Whether each node gets its whole volume in each direction, all that leaves a node arrives somewhere, all
/// that bounces belongs to patches that move no mass, and the samples are sound.
::testing::AssertionResult is_sound(const Case& flow, const CutCase& cut);

double fluid_volume(const CutCase& cut);
double wetted_area(const CutCase& cut);
/// Returns the normal of the plane in which the patch slides.
Vec3 sliding_normal(const CutPatch& patch);

}  // namespace ostro::testing
