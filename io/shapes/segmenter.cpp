#include "io/shapes/segmenter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace ostro {
namespace {

/// An image with more values than this, besides those that `solid` names, is taken for a grey scan.
constexpr std::size_t most_unnamed_labels = 8;
constexpr std::size_t most_counted_values = 2000;
constexpr double no_value_yet = std::numeric_limits<double>::infinity();

std::string list_values(std::span<const double> values) {
  std::string text;
  for (const double value : values.first(std::min(values.size(), 2 * most_unnamed_labels)))
    text += fmt::format("{}{:.9g}", text.empty() ? "" : ", ", value);
  return values.size() > 2 * most_unnamed_labels ? text + " and more" : text;
}

void require_finite_voxel(double value, const InputFile& file) {
  if (!std::isfinite(value))
    file.refuse("has voxels that are not finite numbers. Give them the value of solid or of fluid");
}

double with_seven_digits(double value) {
  const std::string text = fmt::format("{:.7g}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace

Segmenter::Segmenter(const VoxelFile& request, const Location& where)
    : file_{request.path, where},
      solid_(request.solid),
      threshold_(request.threshold),
      lowest_(no_value_yet),
      highest_(-no_value_yet) {
  std::ranges::sort(solid_);
}

bool Segmenter::is_solid(double value) const {
  if (threshold_) return value >= *threshold_;
  return solid_.empty() ? value != 0 : std::ranges::binary_search(solid_, value);
}

void Segmenter::note(double value) {
  require_finite_voxel(value, file_);
  lowest_ = std::min(lowest_, value);
  highest_ = std::max(highest_, value);
  if (threshold_ || seen_.size() == most_counted_values) return;
  const auto place = std::ranges::lower_bound(seen_, value);
  if (place == seen_.end() || *place != value) seen_.insert(place, value);
}

void Segmenter::segment(std::span<const double> values, std::span<CellMask::Word> row) {
  bool solid = false;
  for (std::size_t x = 0; x < values.size(); ++x) {
    if (x == 0 || values[x] != values[x - 1]) {
      note(values[x]);
      solid = is_solid(values[x]);
    }
    row[x / CellMask::word_bits] |= CellMask::Word{solid} << (x % CellMask::word_bits);
  }
  voxels_ += std::ssize(values);
  constexpr std::int64_t enough_voxels = 1 << 22;
  if (voxels_ > enough_voxels && seen_.size() > solid_.size() + most_unnamed_labels) refuse_if_grey();
}

std::vector<double> Segmenter::unnamed_values() const {
  std::vector<double> values;
  std::ranges::set_difference(seen_, solid_, std::back_inserter(values));
  return values;
}

void Segmenter::refuse_if_grey() const {
  if (unnamed_values().size() <= most_unnamed_labels) return;
  file_.refuse(
      fmt::format("is a grey image, not a segmented one: it has {} or more grey levels, from {:.7g} to "
                  "{:.7g}. {} the value at "
                  "and above which a voxel is solid as `threshold`, or `threshold: auto`; add `inside: "
                  "fluid` if the solid is "
                  "dark. If the values number the grains and 0 is pore, give `threshold: 1`",
                  seen_.size(), lowest_, highest_, solid_.empty() ? "Give" : "In place of `solid`, give"));
}

void Segmenter::refuse_uniform(bool all_solid) const {
  const char* lacking = all_solid ? "fluid" : "solid";
  if (threshold_) {
    file_.refuse(
        fmt::format("has no {} voxel with a threshold of {:.9g}. Its values go from {:.9g} to {:.9g}. Set "
                    "`threshold` between them",
                    lacking, *threshold_, lowest_, highest_));
  }
  file_.refuse(
      fmt::format("has no {} voxel when {} is solid. Its values are {}. Set `solid` to one or more of them",
                  lacking, solid_.empty() ? "every value but 0" : list_values(solid_), list_values(seen_)));
}

std::vector<std::string> Segmenter::review(std::int64_t solid_voxels) const {
  refuse_if_grey();
  if (solid_voxels == 0 || solid_voxels == voxels_) refuse_uniform(solid_voxels != 0);
  std::vector<std::string> warnings;
  if (threshold_) return warnings;
  if (solid_.empty() && seen_.size() > 2) {
    warnings.push_back(
        fmt::format("the image has the values {}, and all but 0 are taken as solid; list the solid ones in "
                    "`solid`, or give a `threshold`",
                    list_values(seen_)));
  }
  if (const std::vector<double> fluid = unnamed_values(); !solid_.empty() && fluid.size() > 1) {
    std::vector<double> example = solid_;
    example.push_back(fluid.back());
    warnings.push_back(
        fmt::format("the values {} of the image are all taken as fluid; if one of them is solid, list it "
                    "too, as in `solid: [{}]`",
                    list_values(fluid), list_values(example)));
  }
  std::vector<double> absent;
  std::ranges::set_difference(solid_, seen_, std::back_inserter(absent));
  std::erase_if(absent, [&](double value) { return std::ranges::binary_search(seen_, value); });
  if (!absent.empty()) {
    warnings.push_back(fmt::format("`solid` lists {}, which the image lacks; its values are {}",
                                   list_values(absent), list_values(seen_)));
  }
  return warnings;
}

PickedThreshold otsu_threshold(const RowWalk& walk, const InputFile& file) {
  double lowest = no_value_yet;
  double highest = -no_value_yet;
  bool all_whole = true;
  walk([&](std::span<const double> values) {
    for (const double value : values) {
      require_finite_voxel(value, file);
      lowest = std::min(lowest, value);
      highest = std::max(highest, value);
      all_whole = all_whole && value == std::floor(value);
    }
  });
  require_finite_voxel(highest - lowest, file);
  constexpr int bins = 1 << 16;
  const bool bin_for_each_value = all_whole && highest - lowest < bins;
  const double width = bin_for_each_value ? 1 : (highest - lowest) / (bins - 1);
  if (lowest == highest || width == 0)
    file.refuse(fmt::format("has the single value {:.9g}, so no threshold parts it", lowest));
  std::vector<double> counts(bins);
  walk([&](std::span<const double> values) {
    for (const double value : values)
      ++counts[std::size_t(std::clamp((value - lowest) / width, 0.0, bins - 1.0))];
  });

  double total = 0;
  double mean = 0;
  double variance = 0;
  for (int bin = 0; bin < bins; ++bin) {
    total += counts[bin];
    mean += counts[bin] * bin;
  }
  mean /= total;
  for (int bin = 0; bin < bins; ++bin) variance += counts[bin] * (bin - mean) * (bin - mean) / total;

  double below = 0;
  double excess = 0;  // The sum of (bin - mean) over the voxels below the cut.
  double best = 0;
  int first_cut = 1;
  int last_cut = 1;
  for (int cut = 1; cut < bins; ++cut) {
    below += counts[cut - 1];
    excess += counts[cut - 1] * (cut - 1 - mean);
    if (below == total) break;
    const double between = excess * excess / (below * (total - below));
    if (between > best) first_cut = cut;
    if (between > best || (last_cut == cut - 1 && counts[cut - 1] == 0)) last_cut = cut;
    best = std::max(best, between);
  }
  const int middle = (first_cut + last_cut + 1) / 2;
  const double threshold = lowest + width * middle;
  const double rounded = with_seven_digits(threshold);
  return {!bin_for_each_value && std::abs(rounded - threshold) < width ? rounded : threshold,
          best / variance};
}

}  // namespace ostro
