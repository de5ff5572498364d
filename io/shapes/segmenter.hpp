// From an image's values to solid and fluid.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/cell_mask.hpp"
#include "io/shapes/input_file.hpp"
#include "io/shapes/voxel_file.hpp"

namespace ostro {

/// Applies a VoxelFile's `solid` or `threshold`, and checks that they suit the values that the image has.
class Segmenter {
 public:
  Segmenter(const VoxelFile& request, const Location& where);

  /// Sets the bits of the row's solid voxels. Refuses a value that is no number, and a large grey scan early.
  void segment(std::span<const double> values, std::span<CellMask::Word> row);

  /// This is called after the whole image. It refuses a grey scan without a threshold, and an image that is
  /// all solid or all fluid. Returns warnings about labels that may have been overlooked.
  [[nodiscard]] std::vector<std::string> review(std::int64_t solid_voxels) const;

 private:
  [[nodiscard]] bool is_solid(double value) const;
  void note(double value);
  /// Returns the values that `solid` does not name, in ascending order.
  [[nodiscard]] std::vector<double> unnamed_values() const;
  void refuse_if_grey() const;
  [[noreturn]] void refuse_uniform(bool all_solid) const;

  InputFile file_;
  std::vector<double> solid_;  ///< They are in ascending order.
  std::optional<double> threshold_;
  std::vector<double> seen_;  ///< The different values so far, up to a limit, in ascending order.
  double lowest_, highest_;
  std::int64_t voxels_ = 0;
};

/// Calls its argument with every row of an image.
using RowWalk = std::function<void(const std::function<void(std::span<const double>)>&)>;

struct PickedThreshold {
  double value = 0;
  /// The share of the values' variance that lies between the two classes: 1 for two values alone, 0.75 for
  /// an even spread and 0.64 for a single bell curve.
  double separation = 0;
};

/// Returns otsu's (1979) threshold, which makes that share greatest. In a gap between the values it takes the
/// middle.
PickedThreshold otsu_threshold(const RowWalk& walk, const InputFile& file);

}  // namespace ostro
