// Groups the samples of a surface that is much finer than the grid, so that one can stand for its neighbours.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/vector.hpp"

namespace ostro {

/// A patch is the samples in one cube of space that lie in the tangent plane of the first of them, its
/// anchor, and face the same way. So the two sides of a thin plate, and the faces at a crease, never share a
/// patch.
class SurfacePatches {
 public:
  struct Anchor {
    std::size_t sample = 0;
    Vec3 position, normal;
  };

  /// A cube has sides of `size`, and a sample may lie `thickness` off the plane.
  SurfacePatches(double size, double thickness) : size_(size), thickness_(thickness) {}

  /// Takes samples 0, 1, 2 and so on. The normal has unit length.
  void add(Vec3 position, Vec3 normal);

  /// Each patch has one anchor.
  [[nodiscard]] const std::vector<Anchor>& anchors() const { return anchors_; }
  [[nodiscard]] std::size_t patch_of(std::size_t sample) const { return patches_[sample]; }
  /// Returns the other patches in the cubes around this one's that continue its sheet of the surface.
  [[nodiscard]] std::vector<std::size_t> neighbours(std::size_t patch) const;

 private:
  [[nodiscard]] std::uint64_t cube_at(Vec3 position) const;

  double size_, thickness_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> cubes_;
  std::vector<Anchor> anchors_;
  std::vector<std::uint32_t> patches_;
};

}  // namespace ostro
