// TIFF images are read with libtiff itself, because VTK's reader holds the whole stack, and lacks the 1-bit
// images of segmented scans.
#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <memory>
#include <mutex>
#include <vector>

#include "io/shapes/image_rows.hpp"
#include "io/shapes/tiff_stack.hpp"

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

[[noreturn]] void refuse_tiff(const InputFile& file) {
  file.refuse("is truncated, damaged or not a TIFF file: " + TiffMessages::first());
}

/// The tags of one directory.
struct TiffPage {
  std::uint32_t width = 0, height = 0, depth = 1;
  std::uint16_t bits = 1, samples = 1, format = SAMPLEFORMAT_UINT, planes = PLANARCONFIG_CONTIG;
  std::uint16_t photometric = PHOTOMETRIC_MINISBLACK, compression = COMPRESSION_NONE;

  explicit TiffPage(TIFF* tiff) {
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_IMAGEDEPTH, &depth);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_BITSPERSAMPLE, &bits);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLESPERPIXEL, &samples);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_SAMPLEFORMAT, &format);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_PLANARCONFIG, &planes);
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
  }

  [[nodiscard]] bool is_readable() const {
    const bool sized = format == SAMPLEFORMAT_IEEEFP
                           ? bits == 32 || bits == 64
                           : format <= SAMPLEFORMAT_VOID && bits > 0 && 64 % bits == 0;
    return sized && samples > 0 && samples <= 64;
  }
  /// Returns whether each sample has a plane of its own.
  [[nodiscard]] bool is_planar() const { return samples > 1 && planes == PLANARCONFIG_SEPARATE; }
  /// The samples of a pixel that lie side by side.
  [[nodiscard]] std::size_t interleaved() const { return is_planar() ? 1 : samples; }
  [[nodiscard]] std::uint64_t bytes_of(std::uint64_t pixels) const {
    return (pixels * interleaved() * bits + 7) / 8;
  }
};

/// Reads the pictures of the present directory.
class TiffPageReader {
 public:
  /// Without a sample, a colour counts as the mean of red, green and blue.
  TiffPageReader(TIFF* tiff, std::optional<int> sample, const InputFile& file, const ImageRows& rows)
      : tiff_(tiff), page_(tiff), file_(file), rows_(rows), values_(page_.width) {
    if (!page_.is_readable() || page_.photometric == PHOTOMETRIC_YCBCR)
      file.refuse("has a pixel type that Ostro does not read. Save it as 8-bit grey");
    using enum BinaryNumber::Kind;
    number_ = {page_.format == SAMPLEFORMAT_IEEEFP ? floating
               : page_.format == SAMPLEFORMAT_INT  ? signed_integer
                                                   : unsigned_integer,
               page_.bits / 8U, std::endian::native};
    (page_.is_planar() ? plane_ : sample_) = std::uint16_t(sample.value_or(0));
    takes_mean_ = !sample && page_.interleaved() >= 3;
    if (page_.photometric == PHOTOMETRIC_PALETTE) read_palette();
  }

  /// Hands over the picture that lies `layer` pictures behind the directory's first, as the slice z.
  void read(std::uint64_t layer, int z) {
    if (TIFFIsTiled(tiff_) != 0) return read_tiles(layer, z);
    if (layer == 0 && page_.depth == 1) return read_strips(z);
    read_behind(layer, z);
  }

 private:
  void read_palette() {
    std::uint16_t* red = nullptr;
    std::uint16_t* green = nullptr;
    std::uint16_t* blue = nullptr;
    if (page_.bits > 16 || page_.format != SAMPLEFORMAT_UINT ||
        TIFFGetField(tiff_, TIFFTAG_COLORMAP, &red, &green, &blue) == 0)
      return;
    std::vector<std::array<int, 3>> colors(std::size_t{1} << page_.bits);
    // Entries have 16 bits, but some programs write 8.
    bool is_wide = false;
    for (std::size_t entry = 0; entry < colors.size(); ++entry)
      is_wide = is_wide || std::max({red[entry], green[entry], blue[entry]}) > 255;
    const int divisor = is_wide ? 256 : 1;
    for (std::size_t entry = 0; entry < colors.size(); ++entry)
      colors[entry] = {red[entry] / divisor, green[entry] / divisor, blue[entry] / divisor};
    palette_ = palette_values(colors, rows_);
  }

  [[nodiscard]] double sample(const char* row, std::size_t index) const {
    const unsigned bits = page_.bits;
    if (bits >= 8) return number_.load(row + index * number_.bytes);
    return (unsigned(std::uint8_t(row[index * bits / 8])) >> (8 - bits - index * bits % 8)) &
           ((1U << bits) - 1);
  }

  void decode(const char* row, std::span<double> values) const {
    const std::size_t samples = page_.interleaved();
    for (std::size_t x = 0; x < values.size(); ++x) {
      const std::size_t first = x * samples;
      values[x] = sample(row, first + sample_);
      if (!palette_.empty()) {
        values[x] = palette_[std::size_t(values[x])];
      } else if (takes_mean_) {
        const double mean = (values[x] + sample(row, first + 1) + sample(row, first + 2)) / 3;
        values[x] = page_.format == SAMPLEFORMAT_IEEEFP ? mean : std::round(mean);
      }
    }
  }

  /// TIFFReadTile would decode only the first picture of a tile that has depth.
  void read_tile(std::uint32_t number, std::span<char> tile) const {
    std::string stored = file_.bytes(TIFFGetStrileOffset(tiff_, number),
                                     std::min(TIFFGetStrileByteCount(tiff_, number), 2 * tile.size() + 1024));
    if (TIFFReadFromUserBuffer(tiff_, number, stored.data(), std::ssize(stored), tile.data(),
                               std::ssize(tile)) == 0)
      refuse_tiff(file_);
  }

  void read_tiles(std::uint64_t layer, int z) {
    std::uint32_t tile_width = 0;
    std::uint32_t tile_height = 0;
    std::uint32_t tile_depth = 1;
    TIFFGetField(tiff_, TIFFTAG_TILEWIDTH, &tile_width);
    TIFFGetField(tiff_, TIFFTAG_TILELENGTH, &tile_height);
    TIFFGetFieldDefaulted(tiff_, TIFFTAG_TILEDEPTH, &tile_depth);
    if (layer >= page_.depth) file_.refuse("is truncated: it announces more slices than its tiles hold");
    constexpr std::uint64_t most = 1U << 28U;
    const std::uint64_t row_bytes = page_.bytes_of(tile_width);
    const double needed = double(row_bytes) * tile_height * tile_depth;
    if (needed == 0 || needed > most || std::uint64_t{tile_height} * page_.width > most) {
      file_.refuse("is damaged: its tiles have an impossible size");
    }
    std::vector<char> tile(row_bytes * tile_height * tile_depth);
    const char* picture = &tile[layer % tile_depth * tile_height * row_bytes];
    std::vector<double> band(std::size_t{tile_height} * page_.width);
    for (std::uint32_t top = 0; top < page_.height; top += tile_height) {
      const std::uint32_t count = std::min(tile_height, page_.height - top);
      for (std::uint32_t left = 0; left < page_.width; left += tile_width) {
        read_tile(TIFFComputeTile(tiff_, left, top, std::uint32_t(layer), plane_), tile);
        for (std::size_t y = 0; y < count; ++y) {
          decode(picture + y * row_bytes,
                 std::span(band).subspan(y * page_.width + left, std::min(tile_width, page_.width - left)));
        }
      }
      for (std::size_t y = 0; y < count; ++y)
        rows_.row(int(top + y), z, std::span(band).subspan(y * page_.width, page_.width));
    }
  }

  void read_strips(int z) {
    if (TIFFScanlineSize64(tiff_) != page_.bytes_of(page_.width))
      file_.refuse("has a colour model that Ostro does not read");
    std::vector<char> line(TIFFScanlineSize64(tiff_));
    for (std::uint32_t y = 0; y < page_.height; ++y) {
      if (TIFFReadScanline(tiff_, line.data(), y, plane_) < 0) refuse_tiff(file_);
      decode(line.data(), values_);
      rows_.row(int(y), z, values_);
    }
  }

  /// libtiff knows the strips of a directory's first picture only. The others follow them without a gap.
  void read_behind(std::uint64_t layer, int z) {
    if (page_.compression != COMPRESSION_NONE || page_.is_planar()) {
      file_.refuse(
          "has compressed or planar slices behind a single directory. Save it with one page for each slice");
    }
    std::vector<char> line(page_.bytes_of(page_.width));
    const std::uint64_t picture = line.size() * page_.height;
    const std::uint64_t first = TIFFGetStrileOffset(tiff_, 0);
    const std::uint64_t size = file_.checked_size();
    if (first > size || (size - first) / picture <= layer) {
      file_.refuse(fmt::format("is truncated: it announces more slices than the {} that it holds",
                               (size - std::min(first, size)) / picture));
    }
    number_.order = TIFFIsBigEndian(tiff_) != 0 ? std::endian::big : std::endian::little;
    std::ifstream stream(file_.path, std::ios::binary);
    stream.seekg(std::streamoff(first + layer * picture));
    for (std::uint32_t y = 0; y < page_.height; ++y) {
      if (!stream.read(line.data(), std::streamsize(line.size()))) file_.refuse("cannot be read to its end");
      decode(line.data(), values_);
      rows_.row(int(y), z, values_);
    }
  }

  TIFF* tiff_;
  TiffPage page_;
  const InputFile& file_;
  const ImageRows& rows_;
  BinaryNumber number_;
  std::uint16_t plane_ = 0, sample_ = 0;
  bool takes_mean_ = false;
  std::vector<double> palette_, values_;
};

/// Leaves the file at its first directory. Refuses pages that differ from it.
int count_tiff_pages(TIFF* tiff, const InputFile& file) {
  const TiffPage first(tiff);
  int pages = 1;
  while (TIFFLastDirectory(tiff) == 0) {
    if (TIFFReadDirectory(tiff) == 0) refuse_tiff(file);
    ++pages;
    const TiffPage page(tiff);
    if (page.width != first.width || page.height != first.height) {
      file.refuse(fmt::format("has pages of different sizes: page {} is {} x {}, the first {} x {}", pages,
                              page.width, page.height, first.width, first.height));
    }
    if (page.depth != first.depth || page.samples != first.samples)
      file.refuse(fmt::format("has other channels or another depth on page {} than on the first", pages));
  }
  if (TIFFSetDirectory(tiff, 0) == 0) refuse_tiff(file);
  return pages;
}

}  // namespace

void read_tiff_rows(const InputFile& file, const ImageRows& rows) {
  const TiffMessages messages;
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(file.path.c_str(), "rm"), TIFFClose);
  if (!tiff) refuse_tiff(file);
  const int pages = count_tiff_pages(tiff.get(), file);
  const TiffPage first(tiff.get());
  if (first.depth == 0 || first.samples == 0) file.refuse("is damaged: its first page holds no picture");
  const char* description = nullptr;
  TIFFGetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, &description);
  const TiffStack stack =
      describe_tiff_stack(description == nullptr ? "" : description,
                          {std::int64_t{pages} * first.depth, first.samples, rows.channel.has_value()}, file);

  // Channels are pictures of their own, or else the samples of a pixel.
  const int channel = stack.channels > 1 ? chosen_channel(file, rows, stack.channels) : 0;
  std::optional<int> sample;
  // A colour, or a grey with its opacity, gives one value, so the case need not name a channel.
  const bool has_one_value = !first.is_planar() && first.samples <= 4;
  if (!has_one_value || (rows.channel && stack.channels == 1))
    sample = chosen_channel(file, rows, first.samples);

  rows.begin({int(first.width), int(first.height), stack.slices});
  const std::int64_t pictures_a_page = pages == 1 ? stack.pictures() : first.depth;
  std::int64_t page = 0;
  for (int z = 0; z < stack.slices; ++z) {
    if (!rows.wants_plane(z)) continue;
    const std::int64_t picture = stack.picture_of(z, channel);
    for (; page < picture / pictures_a_page; ++page) {
      if (TIFFReadDirectory(tiff.get()) == 0) refuse_tiff(file);
    }
    TiffPageReader(tiff.get(), sample, file, rows).read(picture % pictures_a_page, z);
  }
}

}  // namespace ostro
