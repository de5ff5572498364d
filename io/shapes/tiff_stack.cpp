#include "io/shapes/tiff_stack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <vector>

namespace ostro {
namespace {

/// An axis along which the pictures are ordered.
struct StackAxis {
  char name = 'Z';  ///< C for channels, T for time, ? if the file does not name it.
  int length = 1;
};

/// The slowest axis comes first.
using StackAxes = std::vector<StackAxis>;

std::string_view text_after(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + key.size());
}

int count_after(std::string_view text, std::string_view key) {
  text = text_after(text, key);
  int count = 1;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return std::max(count, 1);
}

double pictures_along(const StackAxes& axes) {
  double pictures = 1;
  for (const StackAxis& axis : axes) pictures *= axis.length;
  return pictures;
}

StackAxes imagej_axes(std::string_view description) {
  const int images = count_after(description, "\nimages=");
  const StackAxes axes{{'T', count_after(description, "\nframes=")},
                       {'Z', count_after(description, "\nslices=")},
                       {'C', count_after(description, "\nchannels=")}};
  return pictures_along(axes) == images ? axes : StackAxes{{'Z', images}};
}

StackAxes ome_axes(std::string_view description, int samples) {
  StackAxes axes;
  for (const char name : text_after(description, "DimensionOrder=\"XY").substr(0, 3)) {
    const int length = count_after(description, fmt::format(" Size{}=\"", name));
    axes.insert(axes.begin(), {name, name == 'C' ? std::max(length / samples, 1) : length});
  }
  return axes;
}

/// Parses JSON such as {"shape": [8, 2, 64, 64], "axes": "ZCYX"}. The last axes are those of one picture.
StackAxes tifffile_axes(std::string_view description, int samples) {
  std::string_view shape = text_after(text_after(description, "\"shape\""), "[");
  shape = shape.substr(0, shape.find(']'));
  const std::string_view names = text_after(text_after(description, "\"axes\""), "\"");
  StackAxes axes;
  for (; !shape.empty(); shape = text_after(shape, ",")) {
    shape.remove_prefix(std::min(shape.find_first_not_of(' '), shape.size()));
    axes.push_back({axes.size() < names.size() ? names[axes.size()] : '?', count_after(shape, "")});
  }
  if (samples == 1 && axes.size() > 3 && axes.back().length == 1) axes.pop_back();
  axes.resize(axes.size() - std::min<std::size_t>(axes.size(), samples > 1 ? 3 : 2));
  return axes;
}

/// Returns no axes if the description names none, or describes a stack that spans several files.
StackAxes described_axes(std::string_view description, const TiffContents& contents, const InputFile& file) {
  const auto held = double(contents.pictures);
  if (description.find("\nimages=") != std::string_view::npos) {
    const StackAxes axes = imagej_axes(description);
    if (held > 1 && held < pictures_along(axes)) {
      file.refuse(
          fmt::format("is truncated: it announces {} pictures, but has {}", pictures_along(axes), held));
    }
    return held <= pictures_along(axes) ? axes : StackAxes();
  }
  if (description.find("<OME") != std::string_view::npos) {
    const StackAxes axes = ome_axes(description, contents.samples);
    const bool is_mixed = std::ranges::count_if(axes, [](StackAxis axis) { return axis.length > 1; }) > 1;
    if (held > 1 && held != pictures_along(axes) && is_mixed) {
      file.refuse(fmt::format(
          "has {} pictures of an OME image of {}, with several channels or times. Save one stack in one file",
          held, pictures_along(axes)));
    }
    return held == pictures_along(axes) ? axes : StackAxes();
  }
  const StackAxes axes = tifffile_axes(description, contents.samples);
  const bool lies_behind = held == 1 && description.find("\"truncated\": true") != std::string_view::npos;
  return lies_behind || held == pictures_along(axes) ? axes : StackAxes();
}

}  // namespace

TiffStack describe_tiff_stack(std::string_view description, const TiffContents& contents,
                              const InputFile& file) {
  StackAxes axes = described_axes(description, contents, file);
  if (axes.empty()) axes = {{'Z', int(std::min<std::int64_t>(contents.pictures, 1'000'000'000))}};
  std::erase_if(axes, [](StackAxis axis) { return axis.length == 1; });
  if (axes.empty()) return {};
  if (axes.size() == 1) {
    // Programs often label the slices of a plain stack as frames or as channels.
    constexpr int most_true_channels = 4;
    const bool of_channels =
        axes[0].name == 'C' && (contents.wants_channel || axes[0].length <= most_true_channels);
    return of_channels ? TiffStack{.channels = axes[0].length} : TiffStack{.slices = axes[0].length};
  }
  if (axes.size() == 2 && axes[0].name == '?' && axes[0].length != axes[1].length)
    std::ranges::min_element(axes, {}, &StackAxis::length)->name = 'C';
  if (axes.size() == 2 && axes[1].name == 'C') return {axes[0].length, axes[1].length};
  if (axes.size() == 2 && axes[0].name == 'C') return {axes[1].length, axes[0].length, false};
  std::string lengths;
  for (const StackAxis& axis : axes)
    lengths += fmt::format("{}{}", lengths.empty() ? "" : " x ", axis.length);
  file.refuse(fmt::format(
      "holds {} pictures: a series of stacks, such as one for each time. Save one stack alone", lengths));
}

}  // namespace ostro
