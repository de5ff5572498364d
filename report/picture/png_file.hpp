// PNG and animated PNG (W3C PNG, third edition), chunk by chunk. Frames join an animation as they are,
// without being decoded, which libpng cannot do.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/support/files.hpp"

namespace ostro::picture {

struct Png {
  int width = 0, height = 0;
  std::string palette;  ///< Red, green and blue of each index. Without one, pixels are 16 bits of grey.
  std::string deflated_rows;
  std::map<std::string, std::string> notes;  ///< UTF-8 text, by keyword.
  int frames = 1;                            ///< Of an animation, whose still picture this is.

  [[nodiscard]] std::string note(const std::string& keyword) const;
  /// Rows from the top; 16-bit pixels have their high byte first.
  void set_pixels(std::span<const std::uint8_t> pixels);
  /// Empty if they are damaged, or were not stored by set_pixels.
  [[nodiscard]] std::vector<std::uint8_t> pixels() const;
  /// The file of the still picture.
  [[nodiscard]] std::string bytes() const;
};

/// Nothing if the file is absent, damaged, or of a kind that Png does not hold.
std::optional<Png> read_png(const std::filesystem::path& file, bool with_pixels = true);

/// An endless loop of `frame(0)` to `frame(count - 1)`, which share one size and palette. Programs that do
/// not animate show the last.
void write_animation(NewFile& file, int count, const std::function<Png(int)>& frame);

/// Adds to the bytes of any PNG a note with their digest. It shows that Ostro drew the picture, and that
/// nobody has changed it.
std::string sealed_png(std::string bytes);
bool is_sealed_png(const std::filesystem::path& file);

}  // namespace ostro::picture
