// Images that are plain arrays of numbers: raw data, and NumPy's .npy, which has a header before them.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>

#include "io/shapes/image_rows.hpp"

namespace ostro {
namespace {

struct StoredArray {
  Int3 extents;
  BinaryNumber type;
  std::uint64_t offset = 0;  ///< The first number starts at this byte.
  bool z_fastest = false;
};

/// Hands over a row for each z from the numbers of one y, which lie in the file as a run along z for each x.
void read_transposed_rows(const InputFile& file, const StoredArray& array, const ImageRows& rows) {
  const auto [nx, ny, nz] = array.extents;
  const std::size_t run = array.type.bytes * nz;
  std::ifstream stream;
  stream.rdbuf()->pubsetbuf(nullptr, 0);  // Each seek would throw a buffer away.
  stream.open(file.path, std::ios::binary);
  // Several y lie side by side, and are read at once.
  const int band = int(std::clamp<std::size_t>((std::size_t{1} << 24U) / (run * nx), 1, ny));
  std::vector<char> bytes(run * band * nx);
  std::vector<double> values(nx);
  for (int first = 0; first < ny; first += band) {
    const int count = std::min(band, ny - first);
    for (std::size_t x = 0; x < values.size(); ++x) {
      stream.seekg(std::streamoff(array.offset + (x * ny + first) * run));
      if (!stream.read(&bytes[x * band * run], std::streamsize(count * run)))
        file.refuse("cannot be read to its end");
    }
    for (int y = 0; y < count; ++y) {
      for (int z = 0; z < nz; ++z) {
        if (!rows.wants_plane(z)) continue;
        for (std::size_t x = 0; x < values.size(); ++x)
          values[x] = array.type.load(&bytes[(x * band + y) * run + z * array.type.bytes]);
        rows.row(first + y, z, values);
      }
    }
  }
}

void read_array_rows(const InputFile& file, const StoredArray& array, const ImageRows& rows) {
  chosen_channel(file, rows, 1);
  rows.begin(array.extents);
  if (array.z_fastest) return read_transposed_rows(file, array, rows);
  std::ifstream stream(file.path, std::ios::binary);
  std::vector<char> bytes(array.type.bytes * array.extents.x);
  std::vector<double> values(array.extents.x);
  for (int z = 0; z < array.extents.z; ++z) {
    if (!rows.wants_plane(z)) continue;
    stream.seekg(std::streamoff(array.offset + bytes.size() * array.extents.y * z));
    for (int y = 0; y < array.extents.y; ++y) {
      if (!stream.read(bytes.data(), std::streamsize(bytes.size()))) file.refuse("cannot be read to its end");
      for (std::size_t x = 0; x < values.size(); ++x)
        values[x] = array.type.load(&bytes[x * array.type.bytes]);
      rows.row(y, z, values);
    }
  }
}

/// Returns what follows a key in the header, which is a Python dictionary.
std::string_view npy_entry(std::string_view header, std::string_view key, const InputFile& file) {
  const std::size_t start = header.find_first_not_of(": ", header.find(':', header.find(key)));
  if (start == std::string_view::npos) file.refuse(fmt::format("is damaged: its header lacks `{}`", key));
  return header.substr(start);
}

/// Parses a description such as '<u2'.
BinaryNumber npy_type(std::string_view description, const InputFile& file) {
  using enum BinaryNumber::Kind;
  if (description.size() > 4 && description[0] == description[4]) {
    const char kind = description[2];
    const BinaryNumber type{kind == 'f'   ? floating
                            : kind == 'i' ? signed_integer
                                          : unsigned_integer,
                            std::size_t(description[3] - '0'),
                            description[1] == '>' ? std::endian::big : std::endian::little};
    if (std::string_view("buif").find(kind) != std::string_view::npos && type.is_known()) return type;
  }
  file.refuse("holds a type that Ostro does not read. Save booleans, integers, float32 or float64");
}

/// Parses a shape such as (nz, ny, nx).
Int3 npy_extents(std::string_view shape, const InputFile& file) {
  shape = shape.substr(0, shape.find(')'));
  std::vector<int> lengths;
  for (std::size_t at = shape.find_first_of("0123456789"); at != std::string_view::npos;
       at = shape.find_first_of("0123456789", shape.find(',', at))) {
    std::from_chars(shape.data() + at, shape.data() + shape.size(), lengths.emplace_back());
  }
  const std::size_t axes = lengths.size();
  while (lengths.size() > 3 && lengths.back() == 1) lengths.pop_back();
  while (lengths.size() > 3 && lengths.front() == 1) lengths.erase(lengths.begin());
  if (lengths.size() == 2) return {lengths[1], lengths[0], 1};
  if (lengths.size() == 3) return {lengths[2], lengths[1], lengths[0]};
  file.refuse(fmt::format("holds an array with {} {}. Save one of the shape (nz, ny, nx) or (ny, nx)", axes,
                          axes == 1 ? "axis" : "axes"));
}

}  // namespace

void read_raw_rows(const InputFile& file, const std::optional<Int3>& cells, const ImageRows& rows) {
  const std::uint64_t size = file.checked_size();
  if (!cells) file.refuse("is raw data, which does not say how large it is. Give `cells: [nx, ny, nz]`");
  check_extents(file, *cells);
  const auto count = std::uint64_t(volume(*cells));
  if (size != count && size != 2 * count) {
    const auto side = std::uint64_t(std::llround(std::cbrt(double(size))));
    file.refuse(fmt::format(
        "has the wrong length: {} bytes, but {} voxels take {} bytes at 8 bits each, or {} at 16. {}", size,
        size_text(*cells), count, 2 * count,
        side * side * side == size ? fmt::format("It would fit `cells: [{0}, {0}, {0}]`", side)
                                   : "Check `cells`, and that the file is whole and has no header"));
  }
  read_array_rows(file, {*cells, {.bytes = size / count}}, rows);
}

void read_npy_rows(const InputFile& file, const ImageRows& rows) {
  const std::uint64_t size = file.checked_size();
  const std::string start = file.bytes(0, 12);
  if (start.size() < 12 || !start.starts_with("\x93NUMPY"))
    file.refuse("is truncated or not a NumPy file. Write it with numpy.save");
  const BinaryNumber length_field{.bytes = start[6] == 1 ? 2U : 4U};
  const std::uint64_t header_start = 8 + length_field.bytes;
  const auto header_length = std::uint64_t(length_field.load(&start[8]));
  if (header_start + header_length > size) file.refuse("is truncated within its header");
  const std::string header = file.bytes(header_start, std::min<std::uint64_t>(header_length, 4096));

  const StoredArray array{.extents = npy_extents(npy_entry(header, "shape", file), file),
                          .type = npy_type(npy_entry(header, "descr", file), file),
                          .offset = header_start + header_length,
                          .z_fastest = npy_entry(header, "fortran_order", file).starts_with("True")};
  check_extents(file, array.extents);
  const std::uint64_t needed = array.offset + array.type.bytes * volume(array.extents);
  if (size < needed) {
    file.refuse(fmt::format("is truncated: {} voxels take {} bytes, but it has {}", size_text(array.extents),
                            needed, size));
  }
  read_array_rows(file, array, rows);
}

}  // namespace ostro
