// Domains, bodies and checks that the geometry tests share.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "geometry/voxelize.hpp"

namespace ostro::testing {

/// Returns a domain with cells of 1 m from the origin. It is 2D if `cells.z` is 1.
Domain unit_domain(Int3 cells, Bool3 periodic = {});
Body body_of(Shape shape, bool fluid_inside = false);
Body body_of(TriangleMesh mesh, bool fluid_inside = false);

/// Voxelizes with D2Q9 or D3Q19. It also checks what the engine relies on: links are in order, every link
/// from fluid to solid is listed, and a link between fluid cells is listed in both directions or neither.
Voxelization checked_voxelize(const Domain& domain, const std::vector<Body>& bodies);
Voxelization checked_voxelize(const Domain& domain, const std::vector<Body>& bodies,
                              std::span<const Int3> velocities);
/// Returns the rest velocity, and the pairs of steps along up to `axes` axes at once: 2 gives D2Q9 and D3Q19,
/// and 3 gives D3Q27.
std::vector<Int3> velocities_within(int dimensions, int axes);

Vec3 cut_point(const Domain& domain, const Voxelization& geometry, const CutLink& link);
/// Returns whether uncut links lead from one fluid cell to another.
bool connected(const Domain& domain, const Voxelization& geometry, Int3 from, Int3 to);
::testing::AssertionResult same_grid(const Voxelization& a, const Voxelization& b, double tolerance = 1e-5);
void for_each_cell(Int3 cells, const std::function<void(Int3)>& visit);

TriangleMesh box_mesh(Vec3 low, Vec3 high);
/// Returns the faces of a cube, each in `pieces` by `pieces` squares, blown up to a sphere.
TriangleMesh sphere_mesh(Vec3 center, double radius, int pieces);
TriangleMesh merged(TriangleMesh a, const TriangleMesh& b);

/// Whether the call throws Error (bad input) with all these words in its message.
::testing::AssertionResult refuses(const std::function<void()>& call, const std::vector<std::string>& words);

/// A temporary folder, which is removed with the object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  [[nodiscard]] std::filesystem::path write(const std::string& name, const std::string& bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace ostro::testing
