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
    : direction_(direction), points_(&cell_points(dimensions)) {
  const LineFrame frame(direction);
  projected_axes_ = {frame.project({1, 0, 0}), frame.project({0, 1, 0}), frame.project({0, 0, 1})};
  steps_across_ = {frame.cell_at({1, 0, 0}), frame.cell_at({0, 1, 0})};
  const auto bin_of = [](const Line& line) {
    return 2 * bins * int(line.at.y * strips) + int(line.at.x * bins);
  };
  for (int number = 0; number < int(lines_.size()); ++number) {
    const int point = number / 2;
    const Vec3 at = project((*points_)[point]);
    const int x = int(whole_below(at.x)) - number % 2, y = int(whole_below(at.y));
    lines_[number] = {at - to_real({x, y, 0}), x, y, point};
    ++first_line_[bin_of(lines_[number]) + 1];
  }
  std::ranges::stable_sort(lines_, {}, bin_of);
  std::partial_sum(first_line_.begin(), first_line_.end(), first_line_.begin());
}

void PointLines::pierce(const std::array<Vec3, 3>& corners, const Box& window,
                        std::vector<PointPiercing>& piercings) const {
  piercings.clear();
  const std::array projected{project(corners[0]), project(corners[1]), project(corners[2])};
  Candidates candidates;
  const auto scan = [&](std::span<const Vec3> outline) {
    const Box shadow = grown(box_around(outline), shadow_margin);
    const bool is_wide = shadow.max.x - shadow.min.x > 0.6;
    const std::int64_t last = whole_below(shadow.max.y * strips);
    for (std::int64_t strip = whole_below(shadow.min.y * strips); strip <= last; ++strip) {
      const auto [low, high] = is_wide ? range_in_strip(outline, double(strip) / strips - shadow_margin,
                                                        double(strip + 1) / strips + shadow_margin)
                                       : std::array{shadow.min.x, shadow.max.x};
      if (low > high) continue;
      const std::int64_t first_bin = whole_below((low - shadow_margin) * bins);
      const std::int64_t last_bin = whole_below((high + shadow_margin) * bins);
      for (std::int64_t bin = first_bin; bin <= last_bin; bin += bins) {
        if (candidates.count > points_per_cell) settle(projected, candidates, piercings);
        sift(projected, strip, bin, int(std::min<std::int64_t>(last_bin - bin + 1, bins)), candidates);
      }
    }
    settle(projected, candidates, piercings);
  };
  if (longest_side(box_around(corners)) < 2) return scan(projected);

  const ClippedTriangle clipped(corners, window);
  std::vector<Vec3> outline;
  for (const Vec3& corner : clipped.outline()) outline.push_back(project(corner));
  if (!outline.empty()) scan(outline);
}

// The differences below are exact, and two triangles round the products of their common edge alike. The loop
// has no branch, since none could be predicted.
inline void PointLines::sift(const std::array<Vec3, 3>& projected, std::int64_t strip, std::int64_t first_bin,
                             int bin_count, Candidates& candidates) const {
  const auto row = int(strip & (strips - 1)), column = int(first_bin & (bins - 1));
  const auto x = int((first_bin - column) / bins), y = int((strip - row) / strips);
  const Vec3 a = projected[0] - to_real({x, y, 0}), b = projected[1] - to_real({x, y, 0}),
             c = projected[2] - to_real({x, y, 0});
  const std::uint16_t* first_line = &first_line_[2 * bins * row + column];
  int count = candidates.count;
  for (int index = first_line[0], end = first_line[bin_count]; index < end; ++index) {
    const double u = lines_[index].at.x, v = lines_[index].at.y;
    const double au = a.x - u, av = a.y - v, bu = b.x - u, bv = b.y - v, cu = c.x - u, cv = c.y - v;
    const double on_a = bu * cv - cu * bv, on_b = cu * av - au * cv, on_c = au * bv - bu * av;
    candidates.found[count] = {on_a, on_b, on_c, x, y, index};
    count += std::min(std::min(on_a * on_b, on_b * on_c), on_c * on_a) >= 0 ? 1 : 0;
  }
  candidates.count = count;
}

inline void PointLines::settle(const std::array<Vec3, 3>& projected, Candidates& candidates,
                               std::vector<PointPiercing>& piercings) const {
  const auto& [a, b, c] = projected;
  for (const auto& [on_a, on_b, on_c, x, y, index] : std::span(candidates.found).first(candidates.count)) {
    const double sum = on_a + on_b + on_c;
    if (on_a * on_b * on_c == 0) {
      const auto is_left = [](double side, Vec3 from, Vec3 to) {
        return side == 0 ? takes_ties(from, to) : side > 0;
      };
      if (sum == 0 || is_left(on_a, b, c) != is_left(on_b, c, a) ||
          is_left(on_a, b, c) != is_left(on_c, a, b))
        continue;
    }
    const Line& line = lines_[index];
    PointPiercing& piercing = piercings.emplace_back();
    piercing.x = x - line.x;
    piercing.y = y - line.y;
    piercing.point = line.point;
    piercing.along = a.z + (on_b * (b.z - a.z) + on_c * (c.z - a.z)) / sum - line.at.z;
  }
  candidates.count = 0;
}

}  // namespace ostro
