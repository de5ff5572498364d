#include "geometry/point_lines.hpp"

#include <numeric>

namespace ostro {
namespace {

/// Outlines are computed in floating point, and this covers their rounding.
constexpr double shadow_margin = 1e-5;

/// This is much quicker than std::floor where the processor has no instruction for it.
std::int64_t whole_below(double value) {
  const auto whole = std::int64_t(value);
  return whole - (double(whole) > value ? 1 : 0);
}

/// Returns the range of x that a convex outline covers from y = low to high.
std::array<double, 2> range_in_strip(std::span<const Vec3> outline, double low, double high) {
  std::array<double, 2> range{unbounded, -unbounded};
  Vec3 previous = outline.back();
  for (const Vec3& next : outline) {
    const auto [lower, upper] = previous.y < next.y ? std::pair(previous, next) : std::pair(next, previous);
    previous = next;
    if (lower.y > high || upper.y < low) continue;
    const double slope = upper.y > lower.y ? (upper.x - lower.x) / (upper.y - lower.y) : 0;
    const double first = lower.x + slope * std::max(0.0, low - lower.y);
    const double last = upper.x - slope * std::max(0.0, upper.y - high);
    range = {std::min({range[0], first, last}), std::max({range[1], first, last})};
  }
  return range;
}

/// Returns which side of the edge from a to b counts as its left, for a line that passes exactly through it.
bool takes_ties(Vec3 a, Vec3 b) { return std::pair(a.y, a.x) < std::pair(b.y, b.x); }

}  // namespace

PointLines::PointLines(Int3 direction, int dimensions)
    : direction_(direction), frame_(direction), points_(&cell_points(dimensions)) {
  const auto bin_of = [](const Line& line) { return int(line.at.y * strips) * bins + int(line.at.x * bins); };
  for (int point = 0; point < points_per_cell; ++point) {
    const Vec3 at = frame_.project((*points_)[point]);
    const int x = int(whole_below(at.x)), y = int(whole_below(at.y));
    lines_[point] = {at - to_real({x, y, 0}), x, y, point};
    ++first_line_[bin_of(lines_[point]) + 1];
  }
  std::ranges::stable_sort(lines_, {}, bin_of);
  std::partial_sum(first_line_.begin(), first_line_.end(), first_line_.begin());
}

void PointLines::pierce(const std::array<Vec3, 3>& corners, const Box& window,
                        std::vector<PointPiercing>& piercings) const {
  piercings.clear();
  const std::array projected{frame_.project(corners[0]), frame_.project(corners[1]),
                             frame_.project(corners[2])};
  const auto scan = [&](std::span<const Vec3> outline) {
    const Box shadow = grown(box_around(outline), shadow_margin);
    const bool is_wide = shadow.max.x - shadow.min.x > 0.6;
    const std::int64_t last = whole_below(shadow.max.y * strips);
    for (std::int64_t strip = whole_below(shadow.min.y * strips); strip <= last; ++strip) {
      const auto [low, high] = is_wide ? range_in_strip(outline, double(strip) / strips - shadow_margin,
                                                        double(strip + 1) / strips + shadow_margin)
                                       : std::array{shadow.min.x, shadow.max.x};
      if (low <= high) pierce_strip(projected, strip, low - shadow_margin, high + shadow_margin, piercings);
    }
  };
  if (longest_side(box_around(corners)) < 2) return scan(projected);

  const ClippedTriangle clipped(corners, window);
  std::vector<Vec3> outline;
  for (const Vec3& corner : clipped.outline()) outline.push_back(frame_.project(corner));
  if (!outline.empty()) scan(outline);
}

// The differences below are exact, and two triangles round the products of their common edge alike.
void PointLines::pierce_strip(const std::array<Vec3, 3>& projected, std::int64_t strip, double low,
                              double high, std::vector<PointPiercing>& piercings) const {
  const auto& [a, b, c] = projected;
  const std::int64_t y = whole_below(double(strip) / strips);
  const std::int64_t first_bin = whole_below(low * bins), last_bin = whole_below(high * bins);
  const std::uint16_t* first_line = &first_line_[(strip - y * strips) * bins];
  for (std::int64_t x = whole_below(low); x * bins <= last_bin; ++x) {
    const int begin = first_line[std::max<std::int64_t>(first_bin - x * bins, 0)];
    const int end = first_line[std::min<std::int64_t>(last_bin - x * bins + 1, bins)];
    for (int index = begin; index < end; ++index) {
      const Line& line = lines_[index];
      const double u = double(x) + line.at.x, v = double(y) + line.at.y;
      const double au = a.x - u, av = a.y - v, bu = b.x - u, bv = b.y - v, cu = c.x - u, cv = c.y - v;
      const double on_a = bu * cv - cu * bv, on_b = cu * av - au * cv, on_c = au * bv - bu * av;
      const double least = std::min({on_a, on_b, on_c}), most = std::max({on_a, on_b, on_c});
      if (least * most < 0) continue;
      if (least * most == 0) {
        const bool is_left = on_a == 0 ? takes_ties(b, c) : on_a > 0;
        if (least == most || is_left != (on_b == 0 ? takes_ties(c, a) : on_b > 0) ||
            is_left != (on_c == 0 ? takes_ties(a, b) : on_c > 0))
          continue;
      }
      const double depth = a.z + (on_b * (b.z - a.z) + on_c * (c.z - a.z)) / (on_a + on_b + on_c);
      piercings.push_back({int(x) - line.x, int(y) - line.y, line.point, depth - line.at.z});
    }
  }
}

}  // namespace ostro
