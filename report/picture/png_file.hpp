// Ostro's pictures as PNG files. libpng reads and writes them, but knows no animation: the chunks for that
// follow the W3C's PNG specification, third edition. Frames join an animation without being decoded.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/support/files.hpp"

namespace ostro::picture {

struct Png {
  int width = 0, height = 0;
  /// The red, green and blue of each index. Without a palette, a pixel is 16 bits of grey, high byte first.
  std::string palette;
  std::vector<std::uint8_t> pixels;          ///< The rows run from the top down.
  std::string compressed;                    ///< If this is not empty, it stands in place of the pixels.
  std::map<std::string, std::string> notes;  ///< Each keyword has a text in UTF-8.
  int frames = 1;  ///< An animation has several, and the pixels are those of its still picture.

  [[nodiscard]] std::string note(const std::string& keyword) const;
  /// Returns the file of the still picture.
  [[nodiscard]] std::string bytes() const;
};

/// What is read of a file besides its size, palette and notes.
enum class PngContent { none, compressed, pixels };

/// Returns nothing if the file is absent, damaged, or of a kind that Png does not hold.
std::optional<Png> read_png(const std::filesystem::path& file, PngContent content = PngContent::compressed);

/// Writes an endless loop of `frame(0)` to `frame(count - 1)`, which are compressed and share one size and
/// palette. Programs that do not animate show the last frame.
void write_animation(NewFile& file, int count, const std::function<Png(int)>& frame);

/// Adds to the bytes of any PNG a note with their digest. It shows that Ostro drew the picture, and that
/// nobody has changed it.
std::string sealed_png(std::string bytes);
bool is_sealed_png(const std::filesystem::path& file);

}  // namespace ostro::picture
