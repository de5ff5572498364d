#include "io/shapes/image_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/cell_mask.hpp"

namespace ostro {

std::string size_text(Int3 size) {
  return size.z == 1 ? fmt::format("{} x {}", size.x, size.y)
                     : fmt::format("{} x {} x {}", size.x, size.y, size.z);
}

void check_extents(const InputFile& file, Int3 extents) {
  constexpr int longest = 1 << 20;
  constexpr double most_voxels = 64e9;  // Their bits take 8 GB.
  if (std::min({extents.x, extents.y, extents.z}) < 1 ||
      std::max({extents.x, extents.y, extents.z}) > longest ||
      double(std::max(extents.x, CellMask::word_bits)) * extents.y * extents.z > most_voxels) {
    file.refuse(fmt::format("cannot have {} voxels: the limits are {} a side and {:g} in all",
                            size_text(extents), longest, most_voxels));
  }
}

int chosen_channel(const InputFile& file, const ImageRows& rows, int channels) {
  if (!rows.channel && channels > 1) {
    file.refuse(fmt::format(
        "has {0} channels. Say which one shows the solid, with `channel: 1` to `channel: {0}`", channels));
  }
  const int channel = rows.channel.value_or(1);
  if (channel > channels) {
    file.refuse(
        fmt::format("has {} channel{}, but `channel` says {}", channels, channels == 1 ? "" : "s", channel));
  }
  return channel - 1;
}

std::vector<double> palette_values(std::span<const std::array<int, 3>> colors, const ImageRows& rows) {
  const bool is_grey = std::ranges::all_of(
      colors, [](const std::array<int, 3>& color) { return color[0] == color[1] && color[1] == color[2]; });
  std::vector<double> values(colors.size());
  for (std::size_t entry = 0; entry < colors.size(); ++entry)
    values[entry] = is_grey ? colors[entry][0] : double(entry);
  if (!values.empty() && values[0] != 0) rows.palette_is_reordered();
  return values;
}

}  // namespace ostro
