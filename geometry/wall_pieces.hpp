// A first look at the walls, along the grid's axes: the cells that they touch, and the nearly flat pieces of
// wall under the hat function of each vertex. The vertices are the cells' centres.
#pragma once

#include <vector>

#include "geometry/point_cover.hpp"

namespace ostro {

/// Its sums are weighted by area and by the hat function.
struct WallPiece {
  Int3 vertex;
  std::uint16_t body = 0;
  Triple<std::int8_t> image;
  float area = 0;
  Float3 normal_sum;
  Float3 moment;  ///< It is taken about the vertex.

  [[nodiscard]] Float3 normal() const { return normal_sum / std::sqrt(dot(normal_sum, normal_sum)); }
  [[nodiscard]] Float3 center() const { return moment / area; }
  /// The other piece's vertex lies `step` from this one's.
  void add(const WallPiece& other, Int3 step = {});
};

/// Returns whether two pieces continue each other: they belong to one body, their normals lie within the
/// angle of the cosine, and there is no step between them. The vertex of b lies `step` from that of a.
bool continue_each_other(const WallPiece& a, const WallPiece& b, float cosine, Int3 step = {});

struct WallSurvey {
  std::vector<Int3> touched;  ///< These cells hold some wall. They are in no order, and may repeat.
  /// In these cells a wall may lie between two fluid points. They are sorted by z, y and x.
  std::vector<Int3> divided;
  std::vector<WallPiece> pieces;  ///< They are sorted by vertex.
};

WallSurvey survey_walls(const PointCover& cover);

}  // namespace ostro
