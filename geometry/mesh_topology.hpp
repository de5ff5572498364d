// How a mesh's triangles hang together: shared vertices, shells and holes. Winding plays no part.
#pragma once

#include <cstdint>
#include <vector>

#include "geometry/body.hpp"

namespace ostro {

/// Merges vertices with equal coordinates, and drops unused vertices and collapsed triangles.
void weld(TriangleMesh& mesh);

/// A mesh in which every edge of a shell belongs to an even number of that shell's triangles, so that a ray
/// from a point crosses the shell an odd number of times if and only if the point is inside.
struct ClosedMesh {
  TriangleMesh mesh;
  std::size_t first_lid = 0;  ///< Triangles from here on close holes. Their first two corners are on the rim.
  std::vector<int> shell_of;  ///< Each triangle has the number of its shell.
  std::vector<bool> watertight;  ///< For each shell: whether it needed no lid.
  /// It counts the edges that have a single triangle, but not those along cracks.
  std::int64_t open_edges = 0;
};

/// This test is quick, since it sorts nothing. Returns false if every edge of the welded mesh belongs to an
/// even number of triangles.
bool may_have_holes(const TriangleMesh& mesh);

/// Returns the widest gap that counts as a crack: a tenth of a cell, and a thousandth of the mesh's size.
double widest_crack(const TriangleMesh& mesh, double cell);

/// Drops repeated triangles, pulls cracks up to `crack` wide together and puts a fan over each remaining
/// hole.
ClosedMesh close_mesh(TriangleMesh mesh, double crack);

}  // namespace ostro
