// Readers that hand an image over row by row, so that only one bit a voxel is ever held.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/vector.hpp"
#include "io/shapes/binary_number.hpp"
#include "io/shapes/input_file.hpp"

namespace ostro {

struct ImageRows {
  /// It is called once, before any row, and may throw.
  std::function<void(Int3 extents)> begin;
  /// Rows are numbered as the file stores them, and come in any order.
  std::function<void(int y, int z, std::span<const double> values)> row;
  /// Whether any row of a plane is needed. A reader may leave out the others.
  std::function<bool(int z)> wants_plane = [](int /*z*/) { return true; };
  /// It is called for a picture whose palette is grey, if the entry numbered 0 is not black.
  std::function<void()> palette_is_reordered = [] {};
  /// The channel to read, counted from 1.
  std::optional<int> channel;
};

void read_tiff_rows(const InputFile& file, const ImageRows& rows);
void read_png_rows(const InputFile& file, const ImageRows& rows);
void read_vti_rows(const InputFile& file, const ImageRows& rows);
void read_npy_rows(const InputFile& file, const ImageRows& rows);
void read_raw_rows(const InputFile& file, const std::optional<Int3>& cells, const ImageRows& rows);

// Several readers share the following functions.

/// Returns a text such as "4 x 5 x 6", or "4 x 5" for a single picture.
std::string size_text(Int3 size);
/// Refuses extents beyond the limits.
void check_extents(const InputFile& file, Int3 extents);

/// Returns the channel to read, counted from 0. Refuses a choice that the image lacks, and several without a
/// choice.
int chosen_channel(const InputFile& file, const ImageRows& rows, int channels);

/// Returns the value of each entry of a palette: its grey value if all entries are grey, and otherwise its
/// number, since the colours then only tell labels apart. Red, green and blue go from 0 to 255.
std::vector<double> palette_values(std::span<const std::array<int, 3>> colors, const ImageRows& rows);

}  // namespace ostro
