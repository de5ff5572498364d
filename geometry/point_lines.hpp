// The lines through the points of all cells along one lattice direction, and where they pierce a triangle.
// Seen along the direction the lines form a periodic pattern, which is binned once.
#pragma once

#include <array>
#include <vector>

#include "geometry/cell_points.hpp"
#include "geometry/triangle_lines.hpp"

namespace ostro {

/// The line of `point` in the cells PointLines::cell_at(x, y, link) meets a triangle at link = `along`.
struct PointPiercing {
  int x = 0, y = 0, point = 0;
  double along = 0;
};

class PointLines {
 public:
  PointLines(Int3 direction, int dimensions);

  [[nodiscard]] Int3 direction() const { return direction_; }
  [[nodiscard]] Int3 cell_at(int x, int y, int link) const {
    return x * steps_across_[0] + y * steps_across_[1] + link * direction_;
  }
  [[nodiscard]] const CellPoints& points() const { return *points_; }

  /// Replaces `piercings` by those in the window, and perhaps a few just outside it. A line through the edge
  /// between two triangles pierces exactly one of them.
  void pierce(const std::array<Vec3, 3>& corners, const Box& window,
              std::vector<PointPiercing>& piercings) const;

 private:
  static constexpr int strips = 8, bins = 32;

  struct Line {
    Vec3 at;  ///< This is the projected point, less the whole numbers in `x` and `y`.
    int x = 0, y = 0, point = 0;
  };

  /// The lines that pass through a triangle or its edges.
  struct Candidates {
    struct Found {
      double on_a, on_b, on_c;  ///< These are barycentric weights, times twice the triangle's area.
      int x, y, line;
    };

    int count = 0;
    std::array<Found, 2 * points_per_cell + 1> found;
  };

  /// This is LineFrame::project().
  [[nodiscard]] Vec3 project(Vec3 point) const {
    return point.x * projected_axes_[0] + point.y * projected_axes_[1] + point.z * projected_axes_[2];
  }
  /// Adds the candidates in at most one period of a strip.
  void sift(const std::array<Vec3, 3>& projected, std::int64_t strip, std::int64_t first_bin, int bin_count,
            Candidates& candidates) const;
  /// Takes all candidates away, and appends those that count.
  void settle(const std::array<Vec3, 3>& projected, Candidates& candidates,
              std::vector<PointPiercing>& piercings) const;

  Int3 direction_;
  const CellPoints* points_;
  std::array<Vec3, 3> projected_axes_;
  std::array<Int3, 2> steps_across_;
  /// These cover two periods in x. They are sorted by strips in y, and then by bins in x.
  std::array<Line, std::size_t{2} * points_per_cell> lines_;
  std::array<std::uint16_t, 2 * strips * bins + 1> first_line_{};
};

}  // namespace ostro
