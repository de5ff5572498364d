#include "io/shapes/voxel_file.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <map>

#include "io/shapes/image_rows.hpp"

namespace ostro {
namespace {

std::string size_text(Int3 size) {
  return size.z == 1 ? fmt::format("{} x {}", size.x, size.y)
                     : fmt::format("{} x {} x {}", size.x, size.y, size.z);
}

void check_extents(const InputFile& file, Int3 extents) {
  constexpr int longest = 1 << 20;
  constexpr double most_voxels = 64e9;  // 8 GB of bits
  if (std::min({extents.x, extents.y, extents.z}) < 1 ||
      std::max({extents.x, extents.y, extents.z}) > longest ||
      double(std::max(extents.x, CellMask::word_bits)) * extents.y * extents.z > most_voxels) {
    file.refuse(fmt::format("cannot have {} voxels: the limits are {} a side and {:g} in all",
                            size_text(extents), longest, most_voxels));
  }
}

/// Turns values into bits, and remembers a few of them for the error that a wrong `solid` deserves.
class Segmenter {
 public:
  /// Keeps the given rows, or all. It skips the other planes unless it is to see all values.
  Segmenter(const VoxelFile& request, const Location& where, const std::optional<CellBox>& rows = {},
            bool sees_all = false)
      : request_(request), file_{request.path, where}, rows_(rows), sees_all_(sees_all) {}

  [[nodiscard]] const VoxelFile& request() const { return request_; }
  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] bool wants_plane(int z) const {
    return sees_all_ || mask_.holds({0, mask_.held().begin.y, z});
  }

  void begin(Int3 extents) {
    check_extents(file_, extents);
    if (request_.cells && *request_.cells != extents) {
      file_.refuse(
          fmt::format("has {} voxels, but `cells` says {}", size_text(extents), size_text(*request_.cells)));
    }
    mask_ = CellMask(extents, rows_.value_or(CellBox{{}, extents}));
  }

  [[nodiscard]] Int3 extents() const { return mask_.extents(); }

  void add_row(int y, int z, std::span<const double> values) {
    const bool is_kept = mask_.holds({0, y, z});
    if (!is_kept && !sees_all_) return;
    const auto row = is_kept ? mask_.row(y, z) : std::span<CellMask::Word>();
    const bool named = request_.solid.has_value();
    const double mark = request_.solid.value_or(0);
    for (std::size_t x = 0; x < values.size(); ++x) {
      const bool solid = (values[x] == mark) == named;
      if (is_kept) row[x / CellMask::word_bits] |= CellMask::Word{solid} << (x % CellMask::word_bits);
      if (seen_.size() <= most_seen && (x == 0 || values[x] != values[x - 1]) &&
          std::find(seen_.begin(), seen_.end(), values[x]) == seen_.end()) {
        seen_.push_back(values[x]);
      }
    }
  }

  CellMask take() { return std::move(mask_); }

  /// For an image that is all solid or all fluid.
  [[noreturn]] void refuse_uniform(std::int64_t solid) const {
    std::string values;
    for (std::size_t index = 0; index < seen_.size(); ++index) {
      values += index == most_seen ? " and more" : fmt::format("{}{}", index == 0 ? "" : ", ", seen_[index]);
    }
    file_.refuse(
        fmt::format("has no {} voxel when {} is solid. Its values are {}. {}", solid == 0 ? "solid" : "fluid",
                    request_.solid ? fmt::format("{}", *request_.solid) : "every value but 0", values,
                    seen_.size() > most_seen ? "Segment the image first, and set `solid`"
                                             : "Set `solid` to one of them"));
  }

 private:
  static constexpr std::size_t most_seen = 8;

  const VoxelFile& request_;
  InputFile file_;
  std::optional<CellBox> rows_;
  bool sees_all_;
  CellMask mask_;
  std::vector<double> seen_;
};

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
  rows.begin(*cells);
  const bool wide = size != count;
  std::ifstream stream(file.path, std::ios::binary);
  std::vector<char> bytes(size / count * cells->x);
  std::vector<double> values(cells->x);
  for (int z = 0; z < cells->z; ++z) {
    if (!rows.wants_plane(z)) continue;
    stream.seekg(std::streamoff(size / cells->z * z));
    for (int y = 0; y < cells->y; ++y) {
      if (!stream.read(bytes.data(), std::streamsize(bytes.size()))) file.refuse("cannot be read to its end");
      for (std::size_t x = 0; x < values.size(); ++x) {
        values[x] =
            wide ? std::uint8_t(bytes[2 * x]) + 256 * std::uint8_t(bytes[2 * x + 1]) : std::uint8_t(bytes[x]);
      }
      rows.row(y, z, values);
    }
  }
}

bool is_picture(const InputFile& file) {
  const std::string extension = file.extension();
  return extension == ".tif" || extension == ".tiff" || extension == ".png";
}

void read_picture_rows(const InputFile& file, const ImageRows& rows) {
  if (file.checked_size() < 8) file.refuse("is truncated");
  (file.extension() == ".png" ? read_png_rows : read_tiff_rows)(file, rows);
}

/// The last number in a name.
std::optional<std::uint64_t> slice_number(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  name = name.substr(0, name.find_last_of(digits) + 1);
  name.remove_prefix(name.find_last_not_of(digits) + 1);
  std::uint64_t number = 0;
  const bool found = std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc{};
  return found ? std::optional(number) : std::nullopt;
}

/// The pictures in a folder, or those that match a name with a star, in the order of their numbers.
std::vector<InputFile> find_slices(const InputFile& stack, bool is_folder) {
  const std::string pattern = is_folder ? "*" : stack.path.filename().string();
  const std::string prefix = pattern.substr(0, pattern.find('*'));
  const std::string suffix = pattern.substr(prefix.size() + 1);
  const std::filesystem::path folder = is_folder ? stack.path : stack.path.parent_path();
  std::map<std::uint64_t, InputFile> numbered;
  std::error_code failure;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, failure)) {
    const InputFile slice{entry.path(), stack.where};
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.') || !is_picture(slice) || name.size() < prefix.size() + suffix.size() ||
        !name.starts_with(prefix) || !name.ends_with(suffix)) {
      continue;
    }
    const auto number = slice_number(name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()));
    if (number && !numbered.emplace(*number, slice).second) {
      stack.refuse(fmt::format("has two slices numbered {}. Name one series, as in `slice_*.tif`", *number));
    }
  }
  if (numbered.empty())
    stack.refuse("names no numbered .tif or .png slices. Paths are relative to the case file");
  std::vector<InputFile> slices;
  for (const auto& [number, slice] : numbered) {
    const std::uint64_t expected = numbered.begin()->first + slices.size();
    if (number != expected) stack.refuse(fmt::format("lacks slice {}", expected));
    slices.push_back(slice);
  }
  return slices;
}

void read_stack(std::span<const InputFile> slices, Segmenter& segmenter) {
  for (int z = 0; z < int(slices.size()); ++z) {
    if (z > 0 && !segmenter.wants_plane(z)) continue;
    const auto begin = [&](Int3 size) {
      if (z == 0) segmenter.begin({size.x, size.y, int(slices.size())});
      const Int3 expected{segmenter.extents().x, segmenter.extents().y, 1};
      if (size == expected) return;
      slices[z].refuse(fmt::format("has {} voxels, but a slice of this stack has {}", size_text(size),
                                   size_text(expected)));
    };
    read_picture_rows(slices[z], {begin, [&](int y, int /*z*/, std::span<const double> values) {
                                    segmenter.add_row(y, z, values);
                                  }});
  }
}

void read_image_file(Segmenter& segmenter) {
  const VoxelFile& file = segmenter.request();
  const InputFile& input = segmenter.file();
  const bool picture = is_picture(input);
  const ImageRows rows{[&](Int3 extents) { segmenter.begin(extents); },
                       [&](int y, int z, std::span<const double> values) {
                         const Int3 size = segmenter.extents();
                         segmenter.add_row(picture && size.z == 1 ? size.y - 1 - y : y, z, values);
                       },
                       [&](int z) { return segmenter.wants_plane(z); }};
  std::error_code failure;
  const bool is_folder = std::filesystem::is_directory(file.path, failure);
  if (is_folder || file.path.filename().string().find('*') != std::string::npos) {
    read_stack(find_slices(input, is_folder), segmenter);
  } else if (picture) {
    read_picture_rows(input, rows);
  } else if (input.extension() == ".raw") {
    read_raw_rows(input, file.cells, rows);
  } else if (input.checked_size() > 0 && input.extension() == ".vti") {
    read_vti_rows(input, rows);
  } else {
    input.refuse("is not an image that Ostro reads: use .raw, .tif, .vti or .png");
  }
}

CellMask read_some_rows(const VoxelFile& file, const Location& where, const CellBox& rows) {
  Segmenter segmenter(file, where, rows);
  read_image_file(segmenter);
  return segmenter.take();
}

}  // namespace

CellMask read_voxels(const VoxelFile& file, const Location& where) {
  Segmenter segmenter(file, where);
  read_image_file(segmenter);
  CellMask mask = segmenter.take();
  const std::int64_t solid = mask.count();
  if (solid == 0 || solid == volume(mask.extents())) segmenter.refuse_uniform(solid);
  return mask;
}

Voxels open_voxels(const VoxelFile& file, const Location& where, std::int64_t most_voxels) {
  Voxels image{std::make_shared<const CellMask>(read_some_rows(file, where, {}))};
  const Int3 extents = image.solid->extents();
  if (volume(extents) <= most_voxels) return {std::make_shared<const CellMask>(read_voxels(file, where))};

  const auto read = [file, where, extents](const CellBox& rows) {
    CellMask mask = read_some_rows(file, where, rows);
    if (mask.extents() != extents) InputFile{file.path, where}.refuse("has changed since the case was read");
    return mask;
  };
  image.file = std::make_shared<ImageSource>(ImageSource{read, most_voxels});
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> hash(XXH3_createState(),
                                                                             XXH3_freeState);
  XXH3_64bits_reset(hash.get());
  std::int64_t solid = 0;
  for (CellBox slab; slab.end != extents;) {
    slab = slab_from(image, extents, slab.end);
    const CellMask mask = read(slab);
    solid += mask.count();
    XXH3_64bits_update(hash.get(), mask.words().data(), mask.words().size_bytes());
  }
  image.file->digest = XXH3_64bits_digest(hash.get());
  if (solid > 0 && solid < volume(extents)) return image;
  Segmenter segmenter(file, where, CellBox{}, true);
  read_image_file(segmenter);
  segmenter.refuse_uniform(solid);
}

}  // namespace ostro
