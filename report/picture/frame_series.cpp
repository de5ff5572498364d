#include "report/picture/frame_series.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cmath>

#include "geometry/moving/moved_shape.hpp"
#include "io/support/file_patterns.hpp"
#include "report/picture/ticks.hpp"

namespace ostro::picture {
namespace {

constexpr const char* subject_keyword = "Ostro subject";
constexpr const char* places_keyword = "Ostro bodies";

std::string quantity_label(const ImageSeries& series, const FieldKind& kind, int components) {
  if (kind.scalar >= 0 && !kind.is_temperature())  // A species keeps the name that the user gave it.
    return kind.is_time_average ? "Mean " + kind.name.substr(kind.name.find('_') + 1) : kind.name;
  std::string label = series.field == "q_criterion" ? "Q-criterion" : series.field;
  std::replace(label.begin(), label.end(), '_', ' ');
  if (label[0] >= 'a') label[0] = char(label[0] - 'a' + 'A');
  constexpr std::array tensor_parts{"xx", "yy", "zz", "xy", "yz", "xz"};
  if (components > 1 && !series.component) label += " magnitude";
  if (components > 1 && series.component)
    label += " " + std::string(tensor_parts.at(*series.component)).substr(components == 6 ? 0 : 1);
  std::string unit(kind.unit);
  for (std::size_t at = 0; (at = unit.find("^2")) != std::string::npos;) unit.replace(at, 2, "²");
  return unit.empty() ? label : label + " (" + unit + ")";
}

/// Returns one number for each cell. Huge values become NaN and tiny ones zero, so that no colour range
/// overflows.
std::vector<double> shown_values(const NamedField<double>& field, std::optional<int> component) {
  std::vector<double> values(field.values.size() / field.components);
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    const double* parts = &field.values[cell * field.components];
    const double value = field.components == 1 ? parts[0]
                         : component           ? parts[*component]
                                               : norm({parts[0], parts[1], parts[2]});
    values[cell] = std::abs(value) > 1e100 ? NAN : std::abs(value) < 1e-100 ? 0 : value;
  }
  return values;
}

struct AnimationCancelled : std::exception {};

}  // namespace

SeriesNames::SeriesNames(const std::string& series)
    : folder(std::string(images_folder) + "/" + file_name_for(series)) {
  // The frames of "a.png" must not take the place of the animation of "a".
  if (folder.ends_with(".png")) folder.replace(folder.size() - 4, 1, "%2E");
}

FrameSeries::FrameSeries(const ImageSeries& series, const Case& flow, OwnFiles& files, Cadence cadence)
    : series_(series),
      kind_(field_kind_named(series.field, flow)),
      layout_(series, flow),
      files_(files),
      names_(series.name),
      cadence_(std::move(cadence)),
      plans_(plan_levels(flow)) {
  const int components = kind_.components(flow.domain.dimensions);
  const bool is_normal_stress = components == 6 && series.component.value_or(0) < 3;
  is_signed_ = !((components > 1 && !series.component) || is_normal_stress || kind_.is_never_negative);
  labels_ = {flow.name, quantity_label(series, kind_, components)};
  if (flow.domain.dimensions == 3) {
    const double position = std::abs(layout_.position) < 1e-6 * flow.domain.spacing ? 0 : layout_.position;
    labels_.title += fmt::format(",  {} = {} m", "xyz"[layout_.normal], number_text(position));
  }
  if (layout_.stretched) labels_.title += "  (not to scale)";
  subject_ = labels_.quantity;
  for (const Int3 part : {layout_.region.box.begin, layout_.region.box.end, layout_.region.stride})
    subject_ += fmt::format(" {},{},{}", part.x, part.y, part.z);
  if (layout_.halvings > 0) subject_ += fmt::format(" /{}", 1 << layout_.halvings);
}

std::string FrameSeries::frame_name(std::int64_t step) const { return names_.frame(padded_step(step)); }
std::string FrameSeries::values_name(std::int64_t step) const { return names_.values(padded_step(step)); }

std::optional<SliceValues> FrameSeries::read_values(std::int64_t step, PngContent content) const {
  const std::optional<Png> png = read_png(files_.root() / values_name(step), content);
  if (!png || png->note(subject_keyword) != subject_ || png->width != layout_.across.samples ||
      png->height != layout_.up.samples)
    return {};
  std::optional<SliceValues> values = slice_values_from(*png);
  if (!values || !moving_case_ || content == PngContent::none) return values;
  std::optional<BodyPlaces> places =
      BodyPlaces::from_text(png->note(places_keyword), moving_case_->bodies.size(), values->codes.size());
  if (!places) return {};
  values->places = std::move(*places);
  return values;
}

bool FrameSeries::reopen(std::int64_t step) {
  steps_.clear();
  typical_ranges_.clear();
  std::set<std::int64_t> found = steps_on_disk(files_.root(), names_.frame("*"));
  found.merge(steps_on_disk(files_.root(), names_.values("*")));
  for (const std::int64_t earlier : found) {
    // Frames of an earlier cadence stay. Only the one that ended the last run goes, unless it was due anyway.
    if (earlier > step || (earlier == step && !cadence_.is_due(step))) {
      files_.remove(frame_name(earlier));
      files_.remove(values_name(earlier));
      continue;
    }
    steps_.insert(earlier);
    if (const auto values = read_values(earlier, PngContent::none))
      typical_ranges_[earlier] = values->typical;
  }
  return steps_.contains(step);
}

void FrameSeries::set_bodies(const Case& flow, std::vector<float> solid) {
  solid_ = layout_.in_rows(std::move(solid));
  cell_widths_ = cell_widths(*plans_, layout_);
  if (has_moving_bodies(flow)) {
    moving_case_ = flow;
  } else {
    bodies_.emplace(flow, layout_, solid_, cell_widths_);
  }
}

BodyLayer FrameSeries::moved_bodies(const Case& flow, const BodyPlaces& places) const {
  Case moved = flow;
  for (std::size_t number = 0; number < moved.bodies.size(); ++number) {
    if (Body& body = moved.bodies[number]; body.moves())
      body.shape = moved_shape(body, flow.domain, places.states.at(number));
  }
  return {moved, layout_, places.solid, cell_widths_};
}

ColorScale FrameSeries::scale() const {
  std::vector<ValueRange> ranges;
  ranges.reserve(typical_ranges_.size());
  for (const auto& [step, range] : typical_ranges_) ranges.push_back(range);
  const Shown shown = kind_.scalar < 0         ? Shown::flow
                      : kind_.is_temperature() ? Shown::temperature
                                               : Shown::species;
  return choose_color_scale(series_, is_signed_, ranges, shown);
}

std::string FrameSeries::look_of(const ColorScale& colors) const {
  return fmt::format("{}; {} {} {}; {}x{}", subject_, colors.range.low, colors.range.high,
                     colors.diverging    ? "diverging"
                     : colors.is_thermal ? "thermal"
                                         : "sequential",
                     layout_.width, layout_.height);
}

void FrameSeries::draw(const std::string& name, const SliceValues& values, const ColorScale& colors) const {
  Png png;
  if (moving_case_) {
    png = draw_frame(layout_, moved_bodies(*moving_case_, values.places), values, colors, labels_);
  } else if (bodies_) {
    png = draw_frame(layout_, *bodies_, values, colors, labels_);
  } else {
    return;
  }
  png.notes[look_keyword] = look_of(colors);
  files_.stage_text(name, png.bytes());
}

void FrameSeries::add(std::int64_t step, double time, const NamedField<double>& field, BodyPlaces places) {
  if (moving_case_) solid_ = places.solid = layout_.in_rows(std::move(places.solid));
  // Gradients peak in thin layers at walls and corners, which would leave the rest of the picture blank.
  const bool is_gradient = kind_.unit.starts_with("1/");
  std::optional<ValueRange> shown;
  if (series_.range) shown = {(*series_.range)[0], (*series_.range)[1]};
  std::vector<double> samples = layout_.in_rows(shown_values(field, series_.component));
  blend_coarse_cells(samples, cell_widths_, solid_, layout_.across.samples);
  SliceValues values = make_slice_values(std::move(samples), solid_, layout_.across.samples, time,
                                         is_gradient        ? 0.015
                                         : kind_.scalar < 0 ? 0.001
                                                            : 0,
                                         shown);
  values.places = std::move(places);
  typical_ranges_[step] = values.typical;
  if (!cadence_.is_set()) return draw(names_.whole(), values, scale());
  if (!series_.range) {
    Png png = to_png(values);
    png.notes[subject_keyword] = subject_;
    if (moving_case_) png.notes[places_keyword] = values.places.text();
    files_.stage_text(values_name(step), png.bytes());
  }
  // Finding the range takes a pass over all frames, so a long series does it ever less often.
  if (typical_ranges_.size() > ranges_in_running_scale_ + ranges_in_running_scale_ / 64) {
    running_scale_ = scale();
    ranges_in_running_scale_ = typical_ranges_.size();
  }
  draw(frame_name(step), values, running_scale_);
  steps_.insert(step);
}

bool FrameSeries::finish(const std::atomic<bool>& cancelled) {
  files_.commit();
  const ColorScale colors = scale();
  std::vector<std::filesystem::path> frames;
  for (const std::int64_t step : steps_) {
    if (cancelled) return false;
    const std::string name = frame_name(step);
    if (files_.is_foreign(name)) continue;
    const std::optional<Png> drawn = read_png(files_.root() / name);
    if (!drawn || drawn->note(look_keyword) != look_of(colors)) {
      const std::optional<SliceValues> values = read_values(step, PngContent::pixels);
      if (!values) continue;  // A frame drawn with other settings stays, but is not animated.
      draw(name, *values, colors);
    }
    frames.push_back(files_.root() / name);
  }
  if (frames.empty()) return true;
  files_.commit();
  const auto frame = [&](int number) {
    if (cancelled) throw AnimationCancelled();
    std::optional<Png> png = read_png(frames[number]);
    if (!png) fail_on_file("read", frames[number], EIO);
    return std::move(*png);
  };
  try {
    files_.write(names_.whole(), [&](NewFile& file) { write_animation(file, int(frames.size()), frame); });
  } catch (const AnimationCancelled&) {
    return false;
  }
  return true;
}

}  // namespace ostro::picture
