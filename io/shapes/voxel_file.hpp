// The solid voxels of raw, NumPy, TIFF, VTK and PNG files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "geometry/voxel_rows.hpp"

namespace ostro {

struct VoxelFile {
  /// A .raw, .npy, .tif, .tiff, .vti or .png file. A stack of numbered TIFF or PNG slices is named by its
  /// folder, or by a file name with one `*` where the number stands: `scan/slice_*.tif`.
  std::filesystem::path path;
  /// The image's extents, z being 1 in 2D. A .raw file needs them; any other is checked against them.
  std::optional<Int3> cells;
  /// The values of solid voxels. Without these or a threshold, every value but 0 is solid.
  std::vector<double> solid;
  /// Voxels at and above it are solid.
  std::optional<double> threshold;
  /// Whether to find the threshold from the image's histogram.
  bool picks_threshold = false;
  /// The channel to read from a picture that has several, counted from 1.
  std::optional<int> channel;
};

struct SegmentedImage {
  Voxels voxels;
  std::vector<std::string> warnings;
};

/// Raw data is x fastest, of 1 or 2 (little-endian) bytes a voxel. A stack is in the same order; a single
/// picture stands upright. An image of more than `most_voxels` is checked slab by slab and left in its file,
/// from which rows are read when they are needed: that is for runs on several ranks. Throws Error (bad
/// input), at `where`, for a file that is missing, damaged or of the wrong length, for a grey scan without a
/// threshold, and for an image that comes out all solid or all fluid.
SegmentedImage read_voxels(VoxelFile file, const Location& where = {},
                           std::optional<std::int64_t> most_voxels = std::nullopt);

}  // namespace ostro
