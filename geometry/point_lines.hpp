// The lines through the points of all cells along one lattice direction, and where they pierce a triangle.
// Seen along the direction the lines form a periodic pattern, which is binned once.
#pragma once

#include <array>
#include <vector>

#include "geometry/cell_points.hpp"
#include "geometry/triangle_lines.hpp"

namespace ostro {

/// The line of `point` in the cells LineFrame::cell_at({x, y, link}) meets a triangle at link = `along`.
struct PointPiercing {
  int x = 0, y = 0, point = 0;
  double along = 0;
};

class PointLines {
 public:
  PointLines(Int3 direction, int dimensions);

  [[nodiscard]] Int3 direction() const { return direction_; }
  [[nodiscard]] const LineFrame& frame() const { return frame_; }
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

  void pierce_strip(const std::array<Vec3, 3>& projected, std::int64_t strip, double low, double high,
                    std::vector<PointPiercing>& piercings) const;

  Int3 direction_;
  LineFrame frame_;
  const CellPoints* points_;
  std::array<Line, points_per_cell> lines_;  ///< They are sorted by strips in y, and then by bins in x.
  std::array<std::uint16_t, strips * bins + 1> first_line_{};
};

}  // namespace ostro
