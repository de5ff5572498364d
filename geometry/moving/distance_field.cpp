#include "geometry/moving/distance_field.hpp"

#include <fmt/format.h>

#include "geometry/moving/faceted_solid.hpp"
#include "geometry/parallel_for.hpp"

namespace ostro {
namespace {

/// The words of one row of bricks, which count their samples from the row's first.
struct BrickRow {
  std::vector<std::int32_t> words;
  std::vector<std::int16_t> samples;
};

class BrickSampler {
 public:
  BrickSampler(const FacetedSolid& solid, const DistanceTable& layout)
      : solid_(solid),
        origin_(to_doubles(layout.origin)),
        side_(1 / layout.bricks_per_cell),
        depth_(layout.is_planar ? 0 : 1),
        half_diagonal_(side_ / 2 * std::sqrt(2.0 + depth_)) {}

  BrickRow sample_row(int length, int y, int z) {
    BrickRow row;
    SurfaceFoot middle;
    for (int x = 0; x < length; ++x) {
      const Vec3 corner = origin_ + side_ * to_real({x, y, z}),
                 center = corner + side_ / 2 * to_real({1, 1, depth_});
      const auto clearance = [&] {
        return std::abs(middle.distance) - norm(center - middle.from) - half_diagonal_;
      };
      const auto is_far = [&] { return clearance() > band_at(middle.distance); };
      if (!is_far()) {
        middle = last_ = solid_.nearest(center, last_);
        middle.from = center;
      }
      if (is_far()) {
        row.words.push_back(4 * counts_of(std::copysign(clearance(), middle.distance)));
        continue;
      }
      const int level = sample_brick(corner, std::abs(middle.distance) < half_diagonal_);
      row.words.push_back(4 * std::int32_t(row.samples.size()) + level);
      for (const double value : values_) row.samples.push_back(counts_of(value));
    }
    return row;
  }

 private:
  static double band_at(double distance) {
    return 0.01 + (distance < 0 ? DistanceTable::inner_band : DistanceTable::outer_band);
  }
  static std::int16_t counts_of(double distance) {
    return std::int16_t(std::lround(distance / DistanceTable::sample_unit));
  }

  /// Halves the pitch until the new samples are nearly what the old ones foretell, and returns the level.
  int sample_brick(Vec3 corner, bool may_hold_surface) {
    values_.clear();
    for (int level = 0;; ++level) {
      const int parts = 1 << level;
      coarse_.swap(values_);
      values_.clear();
      bool is_resolved = level > 0;
      for_each_cell({{}, {parts + 1, parts + 1, depth_ * parts + 1}}, [&](Int3 place) {
        const double foretold = level > 0 ? interpolated(place, parts / 2 + 1) : 0;
        if (level > 0 && (place.x | place.y | place.z) % 2 == 0) return values_.push_back(foretold);
        const SurfaceFoot before = last_;
        last_ = solid_.nearest(corner + side_ / parts * to_real(place), before);
        const double distance = last_.distance;
        values_.push_back(distance);
        if (std::abs(distance) > band_at(distance) + side_ / parts) return;
        if (std::abs(distance - foretold) > side_ * (0.012 + 0.01 * std::abs(distance))) is_resolved = false;
        // A low step could hide between the samples of the first level.
        if (level == 1 && may_hold_surface && before.face >= 0 &&
            dot(solid_.normal_at(before), solid_.normal_at(last_)) < 0.9)
          is_resolved = false;
      });
      if (is_resolved || level == 3) return level;
    }
  }

  [[nodiscard]] double interpolated(Int3 place, int row) const {
    double sum = 0;
    for_each_cell({{}, {2, 2, 2}}, [&](Int3 up) {
      sum += coarse_[((place.z + up.z) / 2 * row + (place.y + up.y) / 2) * row + (place.x + up.x) / 2];
    });
    return sum / 8;
  }

  const FacetedSolid& solid_;
  Vec3 origin_;
  double side_;
  int depth_;  ///< It is 0 in 2D and 1 in 3D.
  double half_diagonal_;
  SurfaceFoot last_;
  std::vector<double> values_, coarse_;
};

[[noreturn]] void refuse_table(const Body& body, const OwnFrame& frame) {
  throw Error(
      ExitCode::bad_input,
      fmt::format("body '{}' is {:.0f} cells long, which is too large to follow as bodies move. Check "
                  "its unit, or leave out the parts that never enter the domain",
                  body.name, longest_side(frame.bounds)),
      body.where);
}

/// The bricks reach past the bands, or end at the frame's limits.
void lay_out_bricks(const Body& body, const OwnFrame& frame, DistanceTable& layout) {
  const double side = frame.dimensions == 2 || longest_side(frame.bounds) < 12 ? 2 : 4;
  const double margin = 0.5 + (body.fluid_inside ? DistanceTable::inner_band : DistanceTable::outer_band);
  layout.form = DistanceTable::Form::bricks;
  layout.bricks_per_cell = float(1 / side);
  layout.period = to_floats(frame.period);
  layout.bricks = {1, 1, 1};
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    const double low = std::max(frame.bounds.min[axis] - margin, frame.limits.min[axis]),
                 high = std::min(frame.bounds.max[axis] + margin, frame.limits.max[axis]);
    const double count = std::ceil((high - low) / side);
    if (count * double(volume(layout.bricks)) > 0x1p27) refuse_table(body, frame);
    layout.bricks[axis] = int(count);
    layout.origin[axis] = float(frame.period[axis] > 0 ? low : (low + high - count * side) / 2);
  }
}

std::vector<std::byte> tabulate(const Body& body, const Domain& domain, const OwnFrame& frame,
                                const DistanceTable& layout) {
  const FacetedSolid solid(body, domain, frame);
  const Int3 bricks = layout.bricks;
  std::vector<BrickRow> rows(std::size_t(bricks.y) * bricks.z);
  parallel_for(int(rows.size()), [&](int row) {
    rows[row] = BrickSampler(solid, layout).sample_row(bricks.x, row % bricks.y, row / bricks.y);
  });
  std::size_t first_sample = 2 * volume(bricks), total = first_sample;
  for (const BrickRow& row : rows) total += row.samples.size();
  if (total >= std::size_t{1} << 29U) refuse_table(body, frame);
  std::vector<std::byte> data(2 * total);
  auto next_word = data.begin();
  for (BrickRow& row : rows) {
    for (std::int32_t& word : row.words) word += (word & 3) == 0 ? 0 : 4 * std::int32_t(first_sample);
    next_word = std::ranges::copy(std::as_bytes(std::span(row.words)), next_word).out;
    std::ranges::copy(std::as_bytes(std::span(row.samples)), data.begin() + std::ptrdiff_t(2 * first_sample));
    first_sample += row.samples.size();
  }
  return data;
}

double farthest_vertex(std::span<const Vec3> vertices, const OwnFrame& frame, Vec3 center) {
  double radius = 0;
  for (const Vec3& vertex : vertices) radius = std::max(radius, norm(frame.from_metres(vertex) - center));
  return radius;
}

}  // namespace

DistanceField distance_field(const Body& body, const Domain& domain, double spacing) {
  const OwnFrame frame = own_frame(body, domain, spacing);
  const Vec3 center = 0.5 * (frame.bounds.min + frame.bounds.max);
  double radius = norm(frame.bounds.max - center);
  DistanceField field;
  DistanceTable& layout = field.layout;
  layout.is_complement = body.fluid_inside;
  layout.is_planar = domain.dimensions == 2;

  // A formula's ends are moved out of reach where the shape has none.
  constexpr double out_of_reach = 64;
  Box whole = frame.bounds;
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_flat = axis == domain.dimensions;
    if (is_flat || std::isfinite(frame.limits.min[axis])) whole.min[axis] -= out_of_reach;
    if (is_flat || std::isfinite(frame.limits.max[axis])) whole.max[axis] += out_of_reach;
  }
  if (const auto* sphere = std::get_if<Sphere>(&body.shape)) {
    radius = sphere->radius / spacing;
  } else if (const auto* cylinder = std::get_if<Cylinder>(&body.shape)) {
    const Vec3 along = cylinder->to - cylinder->from, axis = along / norm(along);
    const bool is_cut = frame.limits.min != all_space.min || frame.limits.max != all_space.max;
    const auto length_in = [&](const Box& box) {
      return is_cut ? std::abs(dot(box.max - box.min, axis)) : norm(along) / spacing;
    };
    layout.form = DistanceTable::Form::cylinder;
    layout.origin = to_floats(0.5 * (whole.min + whole.max));
    layout.axis = to_floats(axis);
    layout.half_size = to_floats({cylinder->radius / spacing, length_in(whole) / 2, 0});
    radius = std::hypot(cylinder->radius / spacing, length_in(frame.bounds) / 2);
  } else if (std::holds_alternative<Box>(body.shape)) {
    layout.form = DistanceTable::Form::box;
    layout.origin = to_floats(0.5 * (whole.min + whole.max));
    layout.half_size = to_floats(0.5 * (whole.max - whole.min));
  } else {
    if (const auto* mesh = std::get_if<Mesh>(&body.shape))
      radius = std::min(radius, farthest_vertex(mesh->surface->vertices, frame, center));
    lay_out_bricks(body, frame, layout);
    field.data = tabulate(body, domain, frame, layout);
  }
  layout.ball_center = to_floats(center);
  layout.ball_radius = float(radius);
  return field;
}

}  // namespace ostro
