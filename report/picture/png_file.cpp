#include "report/picture/png_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <new>

namespace ostro::picture {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
constexpr std::uint8_t filter_up = 2;

std::string big_endian(std::uint32_t value, int bytes = 4) {
  std::string text;
  for (int byte = bytes - 1; byte >= 0; --byte) text += char(value >> (8 * byte));
  return text;
}

std::uint32_t number_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t value = 0;
  for (const char byte : bytes.substr(offset, 4)) value = value << 8 | std::uint8_t(byte);
  return value;
}

std::uint32_t checksum_of(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string png_chunk(const char* type, const std::string& data) {
  const std::string checked = type + data;
  return big_endian(data.size()) + checked + big_endian(checksum_of(checked));
}

/// Bit depth, colour type, and the default compression, filtering and order of rows.
std::string pixel_format(bool indexed) { return {indexed ? "\x08\x03\0\0\0" : "\x10\0\0\0\0", 5}; }

/// All that comes before the pixels.
std::string png_head(const Png& png) {
  std::string bytes(png_signature);
  bytes +=
      png_chunk("IHDR", big_endian(png.width) + big_endian(png.height) + pixel_format(!png.palette.empty()));
  if (!png.palette.empty()) bytes += png_chunk("PLTE", png.palette);
  for (const auto& [keyword, text] : png.notes)
    bytes += png_chunk("iTXt", keyword + std::string(5, '\0') + text);
  return bytes;
}

std::size_t row_bytes_of(const Png& png) { return std::size_t(png.width) * (png.palette.empty() ? 2 : 1); }

/// The last two chunks of a sealed picture.
std::string sealed_end(std::uint64_t digest) {
  return png_chunk("tEXt", fmt::format("Ostro digest{}{:016x}", '\0', digest)) + png_chunk("IEND", "");
}

}  // namespace

std::string Png::note(const std::string& keyword) const {
  const auto found = notes.find(keyword);
  return found == notes.end() ? "" : found->second;
}

// Differences from the row above are small in a smooth field, and need no search for matches.
void Png::set_pixels(std::span<const std::uint8_t> pixels) {
  const std::size_t row_bytes = row_bytes_of(*this);
  std::vector<std::uint8_t> filtered((row_bytes + 1) * height);
  std::uint8_t* next = filtered.data();
  for (std::size_t start = 0; start < pixels.size(); start += row_bytes) {
    *next++ = filter_up;
    for (std::size_t at = start; at < start + row_bytes; ++at)
      *next++ = pixels[at] - (start == 0 ? 0 : pixels[at - row_bytes]);
  }
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) != Z_OK) throw std::bad_alloc();
  deflated_rows.resize(deflateBound(&stream, filtered.size()));
  stream.next_in = filtered.data();
  stream.avail_in = filtered.size();
  stream.next_out = reinterpret_cast<Bytef*>(deflated_rows.data());
  stream.avail_out = deflated_rows.size();
  deflate(&stream, Z_FINISH);  // Cannot fail with that much room.
  deflated_rows.resize(stream.total_out);
  deflateEnd(&stream);
}

std::vector<std::uint8_t> Png::pixels() const {
  const std::size_t row_bytes = row_bytes_of(*this);
  std::vector<std::uint8_t> filtered((row_bytes + 1) * height), result(row_bytes * height);
  uLongf size = filtered.size();
  const auto* source = reinterpret_cast<const Bytef*>(deflated_rows.data());
  if (uncompress(filtered.data(), &size, source, deflated_rows.size()) != Z_OK || size != filtered.size())
    return {};
  const std::uint8_t* next = filtered.data();
  for (std::size_t start = 0; start < result.size(); start += row_bytes) {
    if (*next++ != filter_up) return {};
    for (std::size_t at = start; at < start + row_bytes; ++at)
      result[at] = *next++ + (start == 0 ? 0 : result[at - row_bytes]);
  }
  return result;
}

std::string Png::bytes() const {
  return png_head(*this) + png_chunk("IDAT", deflated_rows) + png_chunk("IEND", "");
}

std::optional<Png> read_png(const std::filesystem::path& file, bool with_pixels) {
  std::error_code error;
  const std::uintmax_t file_bytes = std::filesystem::file_size(file, error);
  if (error) return {};
  std::ifstream stream(file, std::ios::binary);
  const auto take = [&](std::size_t count) {
    std::string bytes(count, '\0');
    stream.read(bytes.data(), std::streamsize(count));
    return bytes;
  };
  if (take(png_signature.size()) != png_signature) return {};
  Png png;
  while (true) {
    const std::size_t length = number_at(take(4), 0);
    const std::string type = take(4);
    if (!stream || length > file_bytes) return {};
    if (type == "IDAT" ? !with_pixels : !png.deflated_rows.empty()) break;
    const std::string data = take(length);
    if (number_at(take(4), 0) != checksum_of(type + data) || !stream) return {};
    if (type == "IHDR") {
      if (length != 13 || (data.substr(8) != pixel_format(true) && data.substr(8) != pixel_format(false)))
        return {};
      png.width = int(number_at(data, 0));
      png.height = int(number_at(data, 4));
    }
    if (type == "PLTE") png.palette = data;
    if (type == "acTL") png.frames = int(number_at(data, 0));
    if (type == "IDAT") png.deflated_rows += data;
    if (const std::size_t end = data.find('\0'); type == "iTXt" && end < length && end + 5 <= length)
      png.notes[data.substr(0, end)] = data.substr(end + 5);
  }
  if (png.width <= 0 || png.height <= 0) return {};
  return png;
}

void write_animation(NewFile& file, int count, const std::function<Png(int)>& frame) {
  const Png last = frame(count - 1);
  if (count == 1) return file.write(last.bytes());
  const int milliseconds = std::clamp(5000 / count, 40, 400);
  constexpr int last_milliseconds = 1000;
  file.write(png_head(last) + png_chunk("acTL", big_endian(count) + big_endian(0)) +
             png_chunk("IDAT", last.deflated_rows));
  for (int number = 0; number < count; ++number) {
    const std::string place = big_endian(last.width) + big_endian(last.height) + std::string(8, '\0');
    const std::string delay =
        big_endian(number == count - 1 ? last_milliseconds : milliseconds, 2) + big_endian(1000, 2);
    file.write(png_chunk("fcTL", big_endian(2 * number) + place + delay + std::string(2, '\0')) +
               png_chunk("fdAT", big_endian(2 * number + 1) + frame(number).deflated_rows));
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
