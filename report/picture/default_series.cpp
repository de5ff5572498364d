#include "report/picture/default_series.hpp"

#include <algorithm>
#include <cmath>

namespace ostro::picture {
namespace {

/// Returns the axis across which to cut. That is z, unless that would miss the openings, the length of a
/// duct, or all that varies in a thin box.
int telling_normal(const Case& flow) {
  const Int3 cells = flow.domain.cells;
  if (flow.openings.size() > 1) {
    const Opening &first = flow.openings.front(), &last = flow.openings.back();
    const auto misfit = [&](int axis) {
      return std::abs(last.center[axis] - first.center[axis]) / first.radius + std::abs(first.normal[axis]) +
             std::abs(last.normal[axis]);
    };
    return std::min({2, 1, 0}, [&](int a, int b) { return misfit(a) < misfit(b) - 1e-6; });
  }
  for (const int axis : {2, 1, 0}) {
    const int others = std::min(cells[(axis + 1) % 3], cells[(axis + 2) % 3]);
    if (flow.domain.periodic[axis] && cells[axis] <= 8 && 2 * cells[axis] <= others) return axis;
  }
  return !flow.domain.periodic.z && cells.z > std::max(cells.x, cells.y) ? 1 : 2;
}

/// Returns the layer of cells that passes through the first opening or a lone body, or else the middle layer.
int telling_layer(const Case& flow, int normal) {
  const Domain& domain = flow.domain;
  std::optional<Vec3> point;
  if (flow.bodies.size() == 1 && !flow.bodies[0].is_image()) point = flow.bodies[0].center;
  if (!flow.openings.empty()) point = flow.openings[0].center;
  const double layer = point ? ((*point)[normal] - domain.origin[normal]) / domain.spacing : -1;
  return layer >= 0 && layer < domain.cells[normal] ? int(layer) : domain.cells[normal] / 2;
}

}  // namespace

std::vector<ImageSeries> default_series(const Case& flow) {
  ImageSeries slice;
  slice.region.box.end = flow.domain.cells;
  const bool is_3d = flow.domain.dimensions == 3;
  if (is_3d) {
    slice.normal = telling_normal(flow);
    slice.region.box.begin[slice.normal] = telling_layer(flow, slice.normal);
    slice.region.box.end[slice.normal] = slice.region.box.begin[slice.normal] + 1;
  }
  std::vector<ImageSeries> all;
  for (const char* field : {"velocity", "pressure", "vorticity"}) {
    slice.name = slice.field = field;
    all.push_back(slice);
  }
  if (is_3d) all.back().component = slice.normal;
  return all;
}

}  // namespace ostro::picture
