#include "report/picture/png_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <span>

#include "core/error.hpp"
#include "io/support/libpng.hpp"

namespace ostro::picture {
namespace {

png_const_bytep as_png_bytes(const char* text) { return reinterpret_cast<png_const_bytep>(text); }

std::string big_endian(std::uint32_t value) {
  std::string bytes(4, '\0');
  png_save_uint_32(reinterpret_cast<png_bytep>(bytes.data()), value);
  return bytes;
}

/// Returns the bytes that `calls` make libpng write.
std::string encoded(const std::function<void(png_structp, png_infop)>& calls) {
  std::string bytes;
  Libpng writer(bytes);
  if (!writer.attempt([&] { calls(writer.png, writer.info); }))
    throw Error(ExitCode::machine_failure, "cannot encode a picture: " + writer.error);
  return bytes;
}

std::string png_chunk(const char* type, std::string_view data) {
  return encoded([&](png_structp png, png_infop) {
    png_write_chunk(png, as_png_bytes(type), as_png_bytes(data.data()), data.size());
  });
}

/// Returns the file without its last chunk. If the pixels are compressed already, they are left out too.
std::string encoded_start(const Png& picture) {
  return encoded([&](png_structp png, png_infop info) {
    const bool is_indexed = !picture.palette.empty();
    png_set_IHDR(png, info, picture.width, picture.height, is_indexed ? 8 : 16,
                 is_indexed ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (is_indexed)
      png_set_PLTE(png, info, reinterpret_cast<png_const_colorp>(picture.palette.data()),
                   int(picture.palette.size() / 3));
    for (const auto& [keyword, text] : picture.notes) {
      const png_text note{PNG_ITXT_COMPRESSION_NONE, const_cast<char*>(keyword.c_str()),
                          const_cast<char*>(text.c_str())};
      png_set_text(png, info, &note, 1);
    }
    png_write_info(png, info);
    if (!picture.compressed.empty()) return;
    // Differences from the row above are small in a smooth field, and need no search for matches.
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_set_compression_strategy(png, Z_RLE);
    const std::size_t row_bytes = png_get_rowbytes(png, info);
    for (int y = 0; y < picture.height; ++y) png_write_row(png, &picture.pixels[y * row_bytes]);
  });
}

/// Returns the last two chunks of a sealed picture.
std::string sealed_end(std::uint64_t digest) {
  return png_chunk("tEXt", fmt::format("Ostro digest{}{:016x}", '\0', digest)) + png_chunk("IEND", "");
}

/// Takes the chunks that libpng was told to leave alone.
int take_chunk(png_structp png, png_unknown_chunkp chunk) {
  Png& picture = *static_cast<Png*>(png_get_user_chunk_ptr(png));
  const std::string_view type = reinterpret_cast<const char*>(chunk->name);
  if (type == "acTL" && chunk->size == 8) picture.frames = int(png_get_uint_32(chunk->data));
  if (type == "IDAT") picture.compressed.append(chunk->data, chunk->data + chunk->size);
  return 1;
}

}  // namespace

std::string Png::note(const std::string& keyword) const {
  const auto found = notes.find(keyword);
  return found == notes.end() ? "" : found->second;
}

std::string Png::bytes() const {
  return encoded_start(*this) + (compressed.empty() ? "" : png_chunk("IDAT", compressed)) +
         png_chunk("IEND", "");
}

std::optional<Png> read_png(const std::filesystem::path& file, PngContent content) {
  const std::int64_t file_bytes = size_and_time_of(file).size;
  if (file_bytes <= 0) return {};
  Png picture;
  Libpng reader(file);
  png_structp png = reader.png;
  png_infop info = reader.info;
  const bool has_header = reader.attempt([&] {
    png_set_chunk_malloc_max(png, file_bytes);
    png_set_read_user_chunk_fn(png, &picture, take_chunk);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, as_png_bytes("acTL\0fcTL\0fdAT\0IDAT"),
                                content == PngContent::compressed ? 4 : 3);
    png_read_info(png, info);
    if (content == PngContent::compressed) png_read_end(png, info);
  });
  if (!has_header) return {};
  picture.width = int(png_get_image_width(png, info));
  picture.height = int(png_get_image_height(png, info));
  const bool is_indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
  const std::size_t row_bytes = png_get_rowbytes(png, info);
  constexpr std::size_t best_compression = 1032;  // Deflate can reach no more, so a larger size is damage.
  if (png_get_channels(png, info) != 1 || png_get_bit_depth(png, info) != (is_indexed ? 8 : 16) ||
      png_get_interlace_type(png, info) != PNG_INTERLACE_NONE ||
      row_bytes * picture.height > best_compression * file_bytes)
    return {};

  png_colorp colors = nullptr;
  int count = 0;
  if (png_get_PLTE(png, info, &colors, &count) != 0)
    picture.palette.assign(reinterpret_cast<const char*>(colors), count * sizeof(png_color));
  png_textp notes = nullptr;
  count = png_get_text(png, info, &notes, nullptr);
  for (const png_text& note : std::span(notes, count)) picture.notes[note.key] = note.text;

  if (content != PngContent::pixels) return picture;
  picture.pixels.resize(row_bytes * picture.height);
  for (int y = 0; y < picture.height; ++y)
    if (!reader.attempt([&] { png_read_row(png, &picture.pixels[y * row_bytes], nullptr); })) return {};
  return picture;
}

void write_animation(NewFile& file, int count, const std::function<Png(int)>& frame) {
  const Png last = frame(count - 1);
  if (count == 1) return file.write(last.bytes());
  const int milliseconds = std::clamp(5000 / count, 40, 400);
  constexpr int last_milliseconds = 1000;
  file.write(encoded_start(last) + png_chunk("acTL", big_endian(count) + big_endian(0)) +
             png_chunk("IDAT", last.compressed));
  for (int number = 0; number < count; ++number) {
    const std::string place = big_endian(last.width) + big_endian(last.height) + std::string(8, '\0');
    // The delay is a fraction of a second, with 16 bits each for its numerator and its denominator.
    const std::string delay =
        big_endian((number == count - 1 ? last_milliseconds : milliseconds) << 16 | 1000);
    file.write(png_chunk("fcTL", big_endian(2 * number) + place + delay + std::string(2, '\0')) +
               png_chunk("fdAT", big_endian(2 * number + 1) + frame(number).compressed));
  }
  file.write(png_chunk("IEND", ""));
}

std::string sealed_png(std::string bytes) {
  bytes.resize(bytes.size() - png_chunk("IEND", "").size());
  return bytes + sealed_end(digest_of_text(bytes));
}

bool is_sealed_png(const std::filesystem::path& file) {
  std::string end = sealed_end(0);
  const std::int64_t before_end = size_and_time_of(file).size - std::ssize(end);
  if (before_end <= 0) return false;
  const File picture(file, O_RDONLY);
  picture.read(before_end, std::as_writable_bytes(std::span(end)));
  return end == sealed_end(picture.digest(before_end));
}

}  // namespace ostro::picture
