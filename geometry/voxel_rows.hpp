// An image's voxels, whether it lies in memory or was left in its file.
#pragma once

#include <memory>

#include "geometry/body.hpp"

namespace ostro {

/// An image of up to this many voxels, 4 MB of bits, is small enough for each rank to hold.
inline constexpr std::int64_t small_image_voxels = 1 << 25;

/// Returns a mask that holds at least these rows of the image. They may wrap.
std::shared_ptr<const CellMask> rows_of(const Voxels& image, const CellBox& rows);

/// Returns the slab of whole rows across the last axis that starts at the voxel's plane (its row, in a flat
/// image): as much of an image as is read at one time. The extents are its own, or those to which it is
/// sampled.
CellBox slab_from(const Voxels& image, Int3 extents, Int3 voxel);

/// Walks through an image in the order of z and y, with one slab in memory at a time.
class VoxelCursor {
 public:
  explicit VoxelCursor(const Voxels& image) : image_(image), rows_(image.solid) {}

  /// Returns a mask that holds the voxel, and the next one along each axis. It lasts until the next call.
  const CellMask& around(Int3 voxel) {
    if (!rows_->is_whole() && !slab_.contains(voxel)) load(voxel);
    return *rows_;
  }
  bool operator[](Int3 voxel) { return around(voxel)[voxel]; }

 private:
  void load(Int3 voxel);

  const Voxels& image_;
  std::shared_ptr<const CellMask> rows_;
  CellBox slab_;
};

/// Returns the mean length of straight paths through an image's fluid, 4 V / S for staircase surfaces, in
/// voxels.
double mean_pore_chord(const Voxels& image, int dimensions);

}  // namespace ostro
