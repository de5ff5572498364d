// PNG images are read with libpng itself, because VTK's reader lets it print to the terminal.
#include <cmath>
#include <vector>

#include "io/shapes/image_rows.hpp"
#include "io/support/libpng.hpp"

namespace ostro {
namespace {

class PngReader {
 public:
  explicit PngReader(const InputFile& file) : file_(file), reader_(file.path) {}

  void read(const ImageRows& rows) {
    guarded([&] {
      png_read_info(png_, info_);
      white_ = png_get_bit_depth(png_, info_) < 16 ? 255 : 65535;
      png_set_packing(png_);
      passes_ = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) read_palette(rows);
    if (rows.channel) channel_ = chosen_channel(file_, rows, png_get_channels(png_, info_));
    const int height = int(png_get_image_height(png_, info_));
    const int width = int(png_get_image_width(png_, info_));
    rows.begin({width, height, 1});

    // An interlaced picture comes in several passes over all its rows.
    const std::size_t row_bytes = png_get_rowbytes(png_, info_);
    const std::size_t pitch = passes_ > 1 ? row_bytes : 0;
    if (pitch * height > (1U << 30U))
      file_.refuse("is too large for an interlaced PNG. Save it without interlacing");
    std::vector<png_byte> bytes(row_bytes + pitch * height);
    std::vector<double> values(width);
    for (int pass = 1; pass <= passes_; ++pass) {
      for (int y = 0; y < height; ++y) {
        guarded([&] { png_read_row(png_, &bytes[y * pitch], nullptr); });
        if (pass < passes_) continue;
        decode(&bytes[y * pitch], values);
        rows.row(y, 0, values);
      }
    }
  }

 private:
  template <class Calls>
  void guarded(const Calls& calls) {
    if (!reader_.attempt(calls)) file_.refuse("is truncated, damaged or not a PNG file: " + reader_.error);
  }

  /// A transparent entry counts as white.
  void read_palette(const ImageRows& rows) {
    png_colorp entries = nullptr;
    int count = 0;
    png_get_PLTE(png_, info_, &entries, &count);
    png_bytep opacities = nullptr;
    int opacity_count = 0;
    png_get_tRNS(png_, info_, &opacities, &opacity_count, nullptr);
    std::vector<std::array<int, 3>> colors(count, {255, 255, 255});
    for (int entry = 0; entry < count; ++entry) {
      if (entry < opacity_count && opacities[entry] < 128) continue;
      colors[entry] = {entries[entry].red, entries[entry].green, entries[entry].blue};
    }
    palette_ = palette_values(colors, rows);
  }

  /// A colour counts as the mean of red, green and blue, and what is transparent as white.
  void decode(const png_byte* row, std::span<double> values) const {
    const std::size_t channels = png_get_channels(png_, info_);
    const auto sample = [&](std::size_t index) {
      return white_ > 255 ? 256.0 * row[2 * index] + row[2 * index + 1] : row[index];
    };
    for (std::size_t x = 0; x < values.size(); ++x) {
      const std::size_t first = x * channels;
      values[x] = sample(first + channel_.value_or(0));
      if (!palette_.empty()) {
        if (row[x] >= palette_.size())
          file_.refuse("is damaged: a pixel has a colour that its palette lacks");
        values[x] = palette_[row[x]];
      }
      if (channel_) continue;
      if (channels >= 3) values[x] = std::round((values[x] + sample(first + 1) + sample(first + 2)) / 3);
      if (channels % 2 == 0 && sample(first + channels - 1) < white_ / 2) values[x] = white_;
    }
  }

  const InputFile& file_;
  Libpng reader_;
  png_structp png_ = reader_.png;
  png_infop info_ = reader_.info;
  int passes_ = 1;
  double white_ = 255;
  std::vector<double> palette_;
  std::optional<int> channel_;
};

}  // namespace

void read_png_rows(const InputFile& file, const ImageRows& rows) { PngReader(file).read(rows); }

}  // namespace ostro
