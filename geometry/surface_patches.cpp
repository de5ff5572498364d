#include "geometry/surface_patches.hpp"

#include <cmath>

#include "core/domain.hpp"

namespace ostro {

// Cubes far apart may share a key, so callers test the distance too.
std::uint64_t SurfacePatches::cube_at(Vec3 position) const {
  std::uint64_t key = 0;
  for (int axis = 0; axis < 3; ++axis)
    key = key * 2'097'169 + std::uint64_t(std::llround(position[axis] / size_));
  return key;
}

void SurfacePatches::add(Vec3 position, Vec3 normal) {
  constexpr double least_cosine = 0.995;
  // A rough surface has as many patches as samples, and searching them all would take quadratic time.
  constexpr int most_tries = 32;
  const std::uint64_t cube = cube_at(position);
  auto found = cubes_.find(cube);
  for (int tries = 0; tries < most_tries && found != cubes_.end() && found->first == cube; ++tries, ++found) {
    const Anchor& anchor = anchors_[found->second];
    const Vec3 offset = position - anchor.position;
    if (dot(normal, anchor.normal) >= least_cosine && std::abs(dot(offset, anchor.normal)) <= thickness_ &&
        dot(offset, offset) <= 3 * size_ * size_)
      return patches_.push_back(found->second);
  }
  cubes_.emplace(cube, std::uint32_t(anchors_.size()));
  anchors_.push_back({patches_.size(), position, normal});
  patches_.push_back(std::uint32_t(anchors_.size() - 1));
}

std::vector<std::size_t> SurfacePatches::neighbours(std::size_t patch) const {
  const Anchor& own = anchors_[patch];
  std::vector<std::size_t> found;
  for_each_cell({{-1, -1, -1}, {2, 2, 2}}, [&](Int3 step) {
    for (auto [other, end] = cubes_.equal_range(cube_at(own.position + size_ * to_real(step))); other != end;
         ++other) {
      const Anchor& anchor = anchors_[other->second];
      const Vec3 offset = anchor.position - own.position;
      const bool is_in_sheet = std::abs(dot(offset, own.normal)) <= 0.25 * norm(offset);
      if (other->second != patch && dot(anchor.normal, own.normal) >= 0.9 && is_in_sheet &&
          norm(offset) <= 4 * size_)
        found.push_back(other->second);
    }
  });
  return found;
}

}  // namespace ostro
