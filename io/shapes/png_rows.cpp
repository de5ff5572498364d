// Through libpng itself, because VTK's reader lets it print to the terminal.
#include <png.h>

#include <csetjmp>
#include <cstdio>
#include <memory>
#include <vector>

#include "io/shapes/image_rows.hpp"

namespace ostro {
namespace {

class PngReader {
 public:
  explicit PngReader(const InputFile& file)
      : file_(file),
        stream_(std::fopen(file.path.c_str(), "rb"), [](std::FILE* stream) { return std::fclose(stream); }),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  void read(const ImageRows& rows) {
    if (!stream_ || info_ == nullptr) file_.refuse("cannot be read");
    guarded([&] {
      png_init_io(png_, stream_.get());
      png_read_info(png_, info_);
      if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) png_set_expand(png_);
      white_ = png_get_bit_depth(png_, info_) < 16 ? 255 : 65535;
      png_set_packing(png_);
      passes_ = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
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
  [[noreturn]] static void fail(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->error_ = message;
    png_longjmp(png, 1);
  }

  /// libpng reports an error by jumping back here, so `calls` must own nothing.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) file_.refuse("is truncated, damaged or not a PNG file: " + error_);
    calls();
  }

  /// A colour counts as the mean of red, green and blue, and what is transparent as white.
  void decode(const png_byte* row, std::span<double> values) const {
    const std::size_t channels = png_get_channels(png_, info_);
    const auto sample = [&](std::size_t index) {
      return white_ > 255 ? 256.0 * row[2 * index] + row[2 * index + 1] : row[index];
    };
    for (std::size_t x = 0; x < values.size(); ++x) {
      const std::size_t first = x * channels;
      values[x] = sample(first);
      if (channels >= 3) values[x] = std::round((values[x] + sample(first + 1) + sample(first + 2)) / 3);
      if (channels % 2 == 0 && sample(first + channels - 1) < white_ / 2) values[x] = white_;
    }
  }

  const InputFile& file_;
  std::string error_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
  png_structp png_;
  png_infop info_;
  int passes_ = 1;
  double white_ = 255;
};

}  // namespace

void read_png_rows(const InputFile& file, const ImageRows& rows) { PngReader(file).read(rows); }

}  // namespace ostro
