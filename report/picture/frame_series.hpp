// The files of one series of pictures. Nothing here touches the simulation.
#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/support/own_files.hpp"
#include "io/support/schedule.hpp"
#include "report/picture/coarse_cells.hpp"
#include "report/picture/frame.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro::picture {

inline constexpr const char* images_folder = "images";
/// The note in which each picture states what it shows, its colours and its size.
inline constexpr const char* look_keyword = "Ostro look";

/// The names are relative to the output folder. With "*" for the step, a name is a pattern for all steps.
struct SeriesNames {
  explicit SeriesNames(const std::string& series);
  /// Names the animation, or the only picture.
  [[nodiscard]] std::string whole() const { return folder + ".png"; }
  [[nodiscard]] std::string frame(const std::string& step) const {
    return folder + "/frame_" + step + ".png";
  }
  [[nodiscard]] std::string values(const std::string& step) const {
    return folder + "/values/values_" + step + ".png";
  }

  std::string folder;
};

class FrameSeries {
 public:
  /// Without a cadence the series is one picture, and has no folder of frames.
  FrameSeries(const ImageSeries& series, const Case& flow, OwnFiles& files, Cadence cadence);

  [[nodiscard]] const ImageSeries& settings() const { return series_; }
  [[nodiscard]] const FieldKind& kind() const { return kind_; }
  [[nodiscard]] const SliceLayout& layout() const { return layout_; }
  [[nodiscard]] const Cadence& cadence() const { return cadence_; }

  /// Takes up the frames on the disk that are due up to `step`, and removes the others. Returns whether there
  /// is one of `step` itself.
  bool reopen(std::int64_t step);
  /// Takes the cells of the layout's region that have no value, which `add` and `finish` need. If bodies
  /// move, each frame has its own instead.
  void set_bodies(const Case& flow, std::vector<float> solid);
  /// Draws a frame in about the colour range of the frames so far. The files are staged, and not yet
  /// committed.
  void add(std::int64_t step, double time, const NamedField<double>& field, BodyPlaces places = {});
  /// Redraws the frames whose colour range is not the final one, and writes the animation. Once `cancelled`
  /// is set, it soon returns false.
  bool finish(const std::atomic<bool>& cancelled = false);

 private:
  [[nodiscard]] std::string frame_name(std::int64_t step) const;
  [[nodiscard]] std::string values_name(std::int64_t step) const;
  [[nodiscard]] std::optional<SliceValues> read_values(std::int64_t step, PngContent content) const;
  [[nodiscard]] ColorScale scale() const;
  [[nodiscard]] std::string look_of(const ColorScale& colors) const;
  [[nodiscard]] BodyLayer moved_bodies(const Case& flow, const BodyPlaces& places) const;
  void draw(const std::string& name, const SliceValues& values, const ColorScale& colors) const;

  ImageSeries series_;
  FieldKind kind_;
  SliceLayout layout_;
  OwnFiles& files_;
  SeriesNames names_;
  Cadence cadence_;
  FrameLabels labels_;
  bool is_signed_ = true;
  std::string
      subject_;  ///< The field and the cells, which tell this series' files from those of a changed case.
  LevelPlans plans_;
  std::vector<float> solid_;
  std::vector<int> cell_widths_;
  std::optional<BodyLayer> bodies_;
  std::optional<Case> moving_case_;  ///< It is set instead of `bodies_` if any move.
  std::set<std::int64_t> steps_;
  std::map<std::int64_t, ValueRange> typical_ranges_;
  ColorScale running_scale_;
  std::size_t ranges_in_running_scale_ = 0;
};

}  // namespace ostro::picture
