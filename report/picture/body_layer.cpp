// Outlines come from the true surfaces, and what is solid from the solver's cells. Near an outline, each
// pixel is solid or fluid like the closest cell centre that it can reach without crossing it. So the fill
// meets the outline, and stays right for overlapping bodies, thin plates and meshes with holes.
#include "report/picture/body_layer.hpp"

#include <cmath>

#include "report/picture/body_section.hpp"

namespace ostro::picture {
namespace {

class OutlinePen {
 public:
  OutlinePen(const SliceLayout& layout, std::vector<std::uint8_t>& coverage)
      : layout_(layout), coverage_(coverage), reach_(0.5 + std::max(0.7, layout.em / 20)) {}

  /// Pixels that are covered this much form an unbroken wall.
  static constexpr std::uint8_t wall = 170;

  /// Draws a line whose ends are given in pixels.
  void stroke(Vec3 from, Vec3 to) {
    const Int3 size{layout_.across.pixels, layout_.up.pixels, 1};
    const Vec3 whole = to - from;
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 2; ++axis) {
      const double low = -reach_ - from[axis], high = size[axis] + reach_ - from[axis];
      if (whole[axis] == 0) {
        if (low > 0 || high < 0) return;
        continue;
      }
      enter = std::max(enter, std::min(low / whole[axis], high / whole[axis]));
      leave = std::min(leave, std::max(low / whole[axis], high / whole[axis]));
    }
    if (!(enter < leave)) return;
    const int pieces = 1 + int((leave - enter) * norm(whole) / 8);
    const Vec3 piece = (leave - enter) / pieces * whole;
    for (int number = 0; number < pieces; ++number)
      stroke_piece(from + enter * whole + double(number) * piece, piece, size);
  }

  void stroke_in_metres(Vec3 from, Vec3 to) { stroke(in_pixels(from), in_pixels(to)); }

 private:
  [[nodiscard]] Vec3 in_pixels(Vec3 point) const {
    return {layout_.across.pixel_of(point[layout_.across.axis]), layout_.up.pixel_of(point[layout_.up.axis]),
            0};
  }

  void stroke_piece(Vec3 from, Vec3 piece, Int3 size) {
    CellBox near{{}, size};
    for (int axis = 0; axis < 2; ++axis) {
      near.begin[axis] = std::max(0, int(from[axis] + std::min(piece[axis], 0.0) - reach_));
      near.end[axis] = std::min(size[axis], int(from[axis] + std::max(piece[axis], 0.0) + reach_) + 1);
    }
    for_each_cell(near, [&](Int3 pixel) {
      std::uint8_t& coverage = coverage_[std::size_t(pixel.y) * size.x + pixel.x];
      if (coverage == 255) return;
      const Vec3 offset = Vec3{pixel.x + 0.5, pixel.y + 0.5, 0} - from;
      const double along = std::clamp(dot(offset, piece) / (dot(piece, piece) + 1e-12), 0.0, 1.0);
      const auto covered = std::uint8_t(255 * std::clamp(reach_ - norm(offset - along * piece), 0.0, 1.0));
      coverage = std::max(coverage, covered);
    });
  }

  const SliceLayout& layout_;
  std::vector<std::uint8_t>& coverage_;
  double reach_;
};

void trace_shapes(const Case& flow, const SliceLayout& layout, OutlinePen& pen) {
  const Domain& domain = flow.domain;
  const auto pixel_size = [](const PlotAxis& side) { return (side.high - side.low) / side.pixels; };
  // Tracing the circles of a packing finer than its pixels show would take much of a run's time.
  const bool is_packing = flow.bodies.size() > 100;
  const double resolution = is_packing ? std::min(pixel_size(layout.across), pixel_size(layout.up)) / 4 : 0;
  CellBox images{{}, {1, 1, 1}};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (!domain.periodic[axis]) continue;
    images.begin[axis] = -1;
    images.end[axis] = 2;
  }
  for_each_cell(images, [&](Int3 image) {
    Vec3 shift;
    for (int axis = 0; axis < 3; ++axis) shift[axis] = domain.spacing * image[axis] * domain.cells[axis];
    for (const Body& body : flow.bodies)
      cut_shape(body.shape, domain.dimensions, layout.normal, layout.position - shift[layout.normal],
                resolution, [&](Vec3 from, Vec3 to) { pen.stroke_in_metres(from + shift, to + shift); });
  });
}

Vec3 sample_in_pixels(const SliceLayout& layout, double column, double row) {
  return {layout.across.pixel_of(layout.across.first_sample + column * layout.across.sample_spacing),
          layout.up.pixel_of(layout.up.first_sample + row * layout.up.sample_spacing), 0};
}

/// Traces an image's walls by marching squares, half-way between solid and fluid cells.
void trace_voxels(const SliceLayout& layout, const std::vector<float>& solid, OutlinePen& pen) {
  const int columns = layout.across.samples, rows = layout.up.samples;
  const auto is_solid = [&](Int3 cell) {
    return solid[std::size_t(std::clamp(cell.y, 0, rows - 1)) * columns +
                 std::clamp(cell.x, 0, columns - 1)] > 0;
  };
  constexpr std::array<Int3, 4> corners{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}};
  for_each_cell({{-1, -1, 0}, {columns, rows, 1}}, [&](Int3 square) {
    std::array<Vec3, 4> ends;
    int count = 0;
    for (int side = 0; side < 4; ++side) {
      const Int3 from = square + corners[side], to = square + corners[(side + 1) % 4];
      if (is_solid(from) != is_solid(to))
        ends[count++] = sample_in_pixels(layout, (from.x + to.x) / 2.0, (from.y + to.y) / 2.0);
    }
    for (int end = 0; end < count; end += 2) pen.stroke(ends[end], ends[end + 1]);
  });
}

/// An outline that cuts a coarse cell leaves all of its samples in doubt. Returns the samples that are.
std::vector<std::uint8_t> samples_in_doubt(const std::vector<std::uint8_t>& is_cut,
                                           const std::vector<int>& widths, int columns) {
  std::vector<std::uint8_t> in_doubt = is_cut;
  const int rows = int(is_cut.size()) / columns;
  for (int sample = 0; sample < std::ssize(widths); ++sample) {
    if (is_cut[sample] == 0) continue;
    const int x = sample % columns, y = sample / columns, reach = widths[sample] / 2;
    for_each_cell({{std::max(x - reach, 0), std::max(y - reach, 0), 0},
                   {std::min(x + reach + 1, columns), std::min(y + reach + 1, rows), 1}},
                  [&](Int3 near) { in_doubt[near.y * columns + near.x] = 1; });
  }
  return in_doubt;
}

}  // namespace

BodyLayer::BodyLayer(const Case& flow, const SliceLayout& layout, const std::vector<float>& solid_samples,
                     const std::vector<int>& widths)
    : solid(std::size_t(layout.across.pixels) * layout.up.pixels), outline(solid.size()) {
  if (flow.bodies.empty()) return;
  const int width = layout.across.pixels, height = layout.up.pixels, columns = layout.across.samples;
  OutlinePen pen(layout, outline);
  trace_shapes(flow, layout, pen);
  const bool has_voxels = has_image(flow.bodies);
  // Around cells of a pixel or two, outlines would hide the pores.
  if (has_voxels && width >= 3 * columns) trace_voxels(layout, solid_samples, pen);

  std::vector<int> column_of(width);
  for (int x = 0; x < width; ++x) column_of[x] = int(std::lround(layout.across.sample_at(x)));
  const auto for_each_pixel = [&](auto visit) {
    for (int y = 0; y < height; ++y) {
      const int row_start = int(std::lround(layout.up.sample_at(y))) * columns;
      for (int x = 0; x < width; ++x) visit(y * width + x, row_start + column_of[x]);
    }
  };
  std::vector<std::uint8_t> is_cut(solid_samples.size()), is_open(solid.size());
  for_each_pixel([&](int pixel, int sample) { is_cut[sample] |= outline[pixel] > 0; });
  const std::vector<std::uint8_t> in_doubt = samples_in_doubt(is_cut, widths, columns);
  for_each_pixel([&](int pixel, int sample) {
    solid[pixel] = solid_samples[sample] > 0 || outline[pixel] >= OutlinePen::wall;
    is_open[pixel] = in_doubt[sample] != 0 && outline[pixel] < OutlinePen::wall;
  });

  const auto for_each_neighbour = [&](int pixel, auto visit) {
    if (pixel % width > 0) visit(pixel - 1);
    if (pixel % width < width - 1) visit(pixel + 1);
    if (pixel >= width) visit(pixel - width);
    if (pixel / width < height - 1) visit(pixel + width);
  };
  // The cells that stand for a thin moving blade lie beside it. So where bodies move, solid cells on an
  // outline start no fill, and whatever no fill reaches is solid.
  const bool has_motion = has_moving_bodies(flow);
  std::vector<int> queue;
  for_each_pixel([&](int pixel, int /*sample*/) {
    if (is_open[pixel] == 0) return;
    for_each_neighbour(pixel, [&](int next) {
      if (is_open[next] == 0 && outline[next] == 0) queue.push_back(next);
    });
  });
  for (int sample = 0; sample < std::ssize(is_cut); ++sample) {
    if (is_cut[sample] == 0 || (!widths.empty() && widths[sample] > 1)) continue;
    if (has_motion && solid_samples[sample] > 0) continue;
    const int row = sample / columns;
    const Vec3 center = sample_in_pixels(layout, sample % columns, row);
    const int pixel = std::min(int(center.y), height - 1) * width + std::min(int(center.x), width - 1);
    if (outline[pixel] > 0) continue;
    is_open[pixel] = 0;
    queue.push_back(pixel);
  }
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const int pixel = queue[head];
    for_each_neighbour(pixel, [&](int next) {
      if (is_open[next] == 0) return;
      is_open[next] = 0;
      solid[next] = solid[pixel];
      queue.push_back(next);
    });
  }
  if (has_motion) for_each_pixel([&](int pixel, int /*sample*/) { solid[pixel] |= is_open[pixel]; });

  // A surface inside another body is no wall. A slit that no cell centre lies in is closed to the solver too.
  const int reach = 3 + int(layout.em / 10);
  for_each_pixel([&](int pixel, int /*sample*/) {
    if (outline[pixel] == 0) return;
    const int x = pixel % width, y = pixel / width;
    bool is_wetted = false;
    for_each_cell({{std::max(x - reach, 0), std::max(y - reach, 0), 0},
                   {std::min(x + reach + 1, width), std::min(y + reach + 1, height), 1}},
                  [&](Int3 near) { is_wetted |= solid[near.y * width + near.x] == 0; });
    if (!is_wetted) outline[pixel] = 0;
  });
}

}  // namespace ostro::picture
