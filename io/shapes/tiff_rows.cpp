// Through libtiff itself: VTK's reader holds the whole stack, and lacks the 1-bit images of segmented scans.
#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <mutex>
#include <vector>

#include "io/shapes/image_rows.hpp"

namespace ostro {
namespace {

/// Keeps libtiff's first error and silences its warnings. Its handlers are global, so threads take turns.
class TiffMessages {
 public:
  TiffMessages() : errors_(TIFFSetErrorHandler(keep)), warnings_(TIFFSetWarningHandler(nullptr)) {
    first().clear();
  }
  TiffMessages(const TiffMessages&) = delete;
  TiffMessages& operator=(const TiffMessages&) = delete;
  ~TiffMessages() {
    TIFFSetErrorHandler(errors_);
    TIFFSetWarningHandler(warnings_);
  }

  static std::string& first() {
    static thread_local std::string message;
    return message;
  }

 private:
  static void keep(const char* /*module*/, const char* format, va_list arguments) {
    std::array<char, 200> text{};
    if (first().empty() && std::vsnprintf(text.data(), text.size(), format, arguments) > 0)
      first() = text.data();
  }

  static inline std::mutex mutex;
  std::lock_guard<std::mutex> lock_{mutex};
  TIFFErrorHandler errors_, warnings_;
};

struct TiffPage {
  std::uint32_t width = 0, height = 0;
  std::uint16_t bits = 1, samples = 1, format = SAMPLEFORMAT_UINT, planes = PLANARCONFIG_CONTIG;

  explicit TiffPage(TIFF* tiff) {
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planes);
  }

  [[nodiscard]] bool is_readable() const {
    const bool sized = format == SAMPLEFORMAT_IEEEFP ? bits == 32 || bits == 64 : bits > 0 && 64 % bits == 0;
    return sized && samples > 0 && (samples == 1 || planes == PLANARCONFIG_CONTIG);
  }

  template <class T>
  static double load(const std::uint8_t* row, std::size_t index) {
    T value;
    std::memcpy(&value, row + index * sizeof(T), sizeof(T));
    return double(value);
  }

  [[nodiscard]] double sample(const std::uint8_t* row, std::size_t index) const {
    if (format == SAMPLEFORMAT_IEEEFP) return bits == 32 ? load<float>(row, index) : load<double>(row, index);
    const bool is_signed = format == SAMPLEFORMAT_INT;
    switch (bits) {
      case 8:
        return is_signed ? load<std::int8_t>(row, index) : load<std::uint8_t>(row, index);
      case 16:
        return is_signed ? load<std::int16_t>(row, index) : load<std::uint16_t>(row, index);
      case 32:
        return is_signed ? load<std::int32_t>(row, index) : load<std::uint32_t>(row, index);
      case 64:
        return is_signed ? load<std::int64_t>(row, index) : load<std::uint64_t>(row, index);
      default:
        return (unsigned(row[index * bits / 8]) >> (8 - bits - index * bits % 8)) & ((1U << bits) - 1);
    }
  }

  /// A colour counts as the mean of red, green and blue.
  void decode(const std::uint8_t* row, std::span<double> values) const {
    for (std::size_t x = 0; x < values.size(); ++x) {
      const std::size_t first = x * samples;
      values[x] = sample(row, first);
      if (samples >= 3)
        values[x] = std::round((values[x] + sample(row, first + 1) + sample(row, first + 2)) / 3);
    }
  }
};

[[noreturn]] void refuse_tiff(const InputFile& file) {
  file.refuse("is truncated, damaged or not a TIFF file: " + TiffMessages::first());
}

void read_tiles(TIFF* tiff, const TiffPage& page, int z, const InputFile& file, const ImageRows& rows) {
  std::uint32_t tile_width = 0;
  std::uint32_t tile_height = 0;
  TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &tile_width);
  TIFFGetField(tiff, TIFFTAG_TILELENGTH, &tile_height);
  constexpr std::uint64_t most = 1U << 28U;
  if (TIFFTileRowSize64(tiff) * tile_height > TIFFTileSize64(tiff) || TIFFTileSize64(tiff) == 0 ||
      TIFFTileSize64(tiff) > most || std::uint64_t{tile_height} * page.width > most) {
    file.refuse("is damaged: its tiles have an impossible size");
  }
  std::vector<std::uint8_t> tile(TIFFTileSize64(tiff));
  std::vector<double> band(std::size_t{tile_height} * page.width);
  for (std::uint32_t top = 0; top < page.height; top += tile_height) {
    const std::uint32_t count = std::min(tile_height, page.height - top);
    for (std::uint32_t left = 0; left < page.width; left += tile_width) {
      if (TIFFReadTile(tiff, tile.data(), left, top, 0, 0) < 0) refuse_tiff(file);
      for (std::size_t y = 0; y < count; ++y) {
        page.decode(&tile[y * TIFFTileRowSize64(tiff)],
                    std::span(band).subspan(y * page.width + left, std::min(tile_width, page.width - left)));
      }
    }
    for (std::size_t y = 0; y < count; ++y)
      rows.row(int(top + y), z, std::span(band).subspan(y * page.width, page.width));
  }
}

void read_strips(TIFF* tiff, const TiffPage& page, int z, const InputFile& file, const ImageRows& rows) {
  const std::uint64_t needed = (std::uint64_t{page.width} * page.samples * page.bits + 7) / 8;
  if (TIFFScanlineSize64(tiff) < needed || page.samples > 4)
    file.refuse("has a colour model that Ostro does not read");
  std::vector<std::uint8_t> line(TIFFScanlineSize64(tiff));
  std::vector<double> values(page.width);
  for (std::uint32_t y = 0; y < page.height; ++y) {
    if (TIFFReadScanline(tiff, line.data(), y, 0) < 0) refuse_tiff(file);
    page.decode(line.data(), values);
    rows.row(int(y), z, values);
  }
}

/// ImageJ writes a stack of over 4 GB as one page, and only its description tells of the others.
void check_page_count(TIFF* tiff, int pages, const InputFile& file) {
  const char* description = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &description) == 0 || description == nullptr) return;
  const char* images = std::strstr(description, "\nimages=");
  const long announced = images == nullptr ? 0 : std::strtol(images + 8, nullptr, 10);
  if (pages == 1 && announced > 1) {
    file.refuse(fmt::format(
        "announces {} slices but has one page. Save it as an image sequence or as raw data", announced));
  }
}

}  // namespace

void read_tiff_rows(const InputFile& file, const ImageRows& rows) {
  const TiffMessages messages;
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(file.path.c_str(), "rm"), TIFFClose);
  if (!tiff) refuse_tiff(file);
  int pages = 1;
  while (TIFFLastDirectory(tiff.get()) == 0) {
    if (TIFFReadDirectory(tiff.get()) == 0) refuse_tiff(file);
    ++pages;
  }
  if (TIFFSetDirectory(tiff.get(), 0) == 0) refuse_tiff(file);
  check_page_count(tiff.get(), pages, file);
  const TiffPage first(tiff.get());
  rows.begin({int(first.width), int(first.height), pages});
  for (int z = 0; z < pages; ++z) {
    if (z > 0 && TIFFReadDirectory(tiff.get()) == 0) refuse_tiff(file);
    const TiffPage page(tiff.get());
    if (page.width != first.width || page.height != first.height) {
      file.refuse(fmt::format("has pages of different sizes: page {} is {} x {}, the first {} x {}", z + 1,
                              page.width, page.height, first.width, first.height));
    }
    if (!page.is_readable()) file.refuse("has a pixel type that Ostro does not read. Save it as 8-bit grey");
    if (!rows.wants_plane(z)) continue;
    (TIFFIsTiled(tiff.get()) != 0 ? read_tiles : read_strips)(tiff.get(), page, z, file, rows);
  }
}

}  // namespace ostro
