#include "io/shapes/voxel_file.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "io/shapes/image_rows.hpp"
#include "io/shapes/segmenter.hpp"

namespace ostro {
namespace {

bool is_picture(const InputFile& file) {
  const std::string extension = file.extension();
  return extension == ".tif" || extension == ".tiff" || extension == ".png";
}

void read_picture_rows(const InputFile& file, const ImageRows& rows) {
  if (file.checked_size() < 8) file.refuse("is truncated");
  (file.extension() == ".png" ? read_png_rows : read_tiff_rows)(file, rows);
}

/// Returns the last number in a name.
std::optional<std::uint64_t> slice_number(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  name = name.substr(0, name.find_last_of(digits) + 1);
  name.remove_prefix(name.find_last_not_of(digits) + 1);
  std::uint64_t number = 0;
  const bool found = std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc{};
  return found ? std::optional(number) : std::nullopt;
}

/// Returns the pictures in a folder, or those that match a name with a star, in the order of their numbers.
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

void read_stack(std::span<const InputFile> slices, const ImageRows& rows) {
  Int3 first_size;
  for (int z = 0; z < int(slices.size()); ++z) {
    if (z > 0 && !rows.wants_plane(z)) continue;
    ImageRows slice = rows;
    slice.begin = [&](Int3 size) {
      if (z == 0) {
        first_size = {size.x, size.y, 1};
        rows.begin({size.x, size.y, int(slices.size())});
      }
      if (size == first_size) return;
      slices[z].refuse(fmt::format("has {} voxels, but a slice of this stack has {}", size_text(size),
                                   size_text(first_size)));
    };
    slice.row = [&](int y, int /*z*/, std::span<const double> values) { rows.row(y, z, values); };
    slice.wants_plane = [&](int /*z*/) { return rows.wants_plane(z); };
    read_picture_rows(slices[z], slice);
  }
}

/// Hands over the rows of any kind of image, numbered as the domain has them.
void read_image_rows(const VoxelFile& file, const Location& where, const ImageRows& wanted) {
  const InputFile input{file.path, where};
  std::error_code failure;
  const bool is_folder = std::filesystem::is_directory(file.path, failure);
  const bool is_stack = is_folder || file.path.filename().string().find('*') != std::string::npos;
  std::optional<int> top_row;  // It is set for a single picture, whose rows are flipped.
  ImageRows rows = wanted;
  rows.channel = file.channel;
  rows.begin = [&](Int3 extents) {
    check_extents(input, extents);
    if (file.cells && *file.cells != extents) {
      input.refuse(
          fmt::format("has {} voxels, but `cells` says {}", size_text(extents), size_text(*file.cells)));
    }
    if (!is_stack && is_picture(input) && extents.z == 1) top_row = extents.y - 1;
    wanted.begin(extents);
  };
  rows.row = [&](int y, int z, std::span<const double> values) {
    wanted.row(top_row ? *top_row - y : y, z, values);
  };

  const std::string extension = input.extension();
  if (is_stack) return read_stack(find_slices(input, is_folder), rows);
  if (is_picture(input)) return read_picture_rows(input, rows);
  if (extension == ".raw") return read_raw_rows(input, file.cells, rows);
  if (extension == ".npy") return read_npy_rows(input, rows);
  if (input.checked_size() > 0 && extension == ".vti") return read_vti_rows(input, rows);
  input.refuse(extension == ".npz" ? "is an archive of arrays. Write the image alone with numpy.save, as .npy"
                                   : "is not an image that Ostro reads: use .raw, .npy, .tif, .vti or .png");
}

/// Reads some rows of an image at a time, and remembers what it has met in all of them.
class MaskReader {
 public:
  MaskReader(const VoxelFile& file, const Location& where)
      : file_(file), where_(where), segmenter_(file, where) {}

  /// Reads the given rows, or all rows.
  CellMask read(const std::optional<CellBox>& kept) {
    CellMask mask;
    read_image_rows(file_, where_,
                    {.begin =
                         [&](Int3 extents) {
                           mask = CellMask(extents, kept.value_or(CellBox{{}, extents}));
                         },
                     .row =
                         [&](int y, int z, std::span<const double> values) {
                           if (mask.holds({0, y, z})) segmenter_.segment(values, mask.row(y, z));
                         },
                     .wants_plane =
                         [&](int z) {
                           return mask.holds({0, mask.held().begin.y, z});
                         },
                     .palette_is_reordered = [&] { palette_is_reordered_ = true; }});
    return mask;
  }

  /// Calls Segmenter::review. Each row must have been read once.
  [[nodiscard]] std::vector<std::string> review(std::int64_t solid_voxels) const {
    std::vector<std::string> warnings = segmenter_.review(solid_voxels);
    if (palette_is_reordered_ && file_.solid.empty() && !file_.threshold) {
      warnings.emplace_back(
          "the image's palette is grey, so its values are the grey levels, and all but black is taken as "
          "solid; "
          "if black is the solid, set `solid: 0`");
    }
    return warnings;
  }

 private:
  const VoxelFile& file_;
  const Location& where_;
  Segmenter segmenter_;
  bool palette_is_reordered_ = false;
};

SegmentedImage read_whole_image(const VoxelFile& file, const Location& where) {
  MaskReader reader(file, where);
  const auto mask = std::make_shared<const CellMask>(reader.read(std::nullopt));
  // GCC 12 destroys a nested aggregate twice if a later initialiser throws.
  std::vector<std::string> warnings = reader.review(mask->count());
  return {{mask}, std::move(warnings)};
}

SegmentedImage leave_in_file_if_large(const VoxelFile& file, const Location& where,
                                      std::int64_t most_voxels) {
  MaskReader reader(file, where);
  Voxels image{std::make_shared<const CellMask>(reader.read(CellBox{}))};
  const Int3 extents = image.solid->extents();
  if (volume(extents) <= most_voxels) return read_whole_image(file, where);

  const auto read = [file, where, extents](const CellBox& rows) {
    CellMask mask = MaskReader(file, where).read(rows);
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
    const CellMask mask = reader.read(slab);
    solid += mask.count();
    XXH3_64bits_update(hash.get(), mask.words().data(), mask.words().size_bytes());
  }
  image.file->digest = XXH3_64bits_digest(hash.get());
  std::vector<std::string> warnings = reader.review(solid);
  return {std::move(image), std::move(warnings)};
}

PickedThreshold pick_threshold(const VoxelFile& file, const Location& where) {
  const RowWalk walk = [&](const auto& visit) {
    read_image_rows(file, where,
                    {[](Int3 /*extents*/) {},
                     [&](int /*y*/, int /*z*/, std::span<const double> values) { visit(values); }});
  };
  return otsu_threshold(walk, {file.path, where});
}

}  // namespace

SegmentedImage read_voxels(VoxelFile file, const Location& where, std::optional<std::int64_t> most_voxels) {
  const PickedThreshold picked = file.picks_threshold ? pick_threshold(file, where) : PickedThreshold{};
  if (file.picks_threshold) file.threshold = picked.value;
  SegmentedImage image =
      most_voxels ? leave_in_file_if_large(file, where, *most_voxels) : read_whole_image(file, where);
  if (!file.picks_threshold) return image;
  image.voxels.picked_threshold = picked.value;
  constexpr double separation_of_even_spread = 0.75;
  if (picked.separation <= separation_of_even_spread) {
    image.warnings.push_back(
        fmt::format("the image's values do not fall into two clear groups, so the porosity rests on the "
                    "picked threshold of "
                    "{}; check it against the picture of the geometry, or give `threshold` a value",
                    picked.value));
  }
  return image;
}

}  // namespace ostro
