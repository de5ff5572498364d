#include "report/picture/default_series.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/placement.hpp"
#include "io/support/level_grids.hpp"
#include "report/picture/framing.hpp"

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
  if (const auto mover = std::ranges::find_if(flow.bodies, &Body::moves); mover != flow.bodies.end())
    return normal_to_motion(flow, *mover);
  return !flow.domain.periodic.z && cells.z > std::max(cells.x, cells.y) ? 1 : 2;
}

/// Returns the place, in cells, of the first opening, a moving body, one with a power or a lone one, or else
/// the middle.
double telling_layer(const Case& flow, int normal) {
  const Domain& domain = flow.domain;
  std::optional<Vec3> point;
  if (flow.bodies.size() == 1 && !flow.bodies[0].is_image()) point = flow.bodies[0].center;
  // What gives off heat matters most.
  const auto heats = [](const Body& body) { return body.is_obstacle() && body.power; };
  if (const auto heater = std::ranges::find_if(flow.bodies, heats); heater != flow.bodies.end())
    point = heater->center;
  if (const auto mover = std::ranges::find_if(flow.bodies, &Body::moves); mover != flow.bodies.end())
    point = telling_point_of(*mover, domain);
  if (!flow.openings.empty()) point = flow.openings[0].center;
  const double layer = point ? ((*point)[normal] - domain.origin[normal]) / domain.spacing : -1;
  return layer >= 0 && layer < domain.cells[normal] ? layer : domain.cells[normal] / 2.0;
}

ImageSeries whole_slice(const Case& flow, int normal) {
  const Domain& domain = flow.domain;
  ImageSeries slice{.region = {{{}, domain.cells}}};
  Box& cutout = slice.cutout.emplace(bounds_of(Voxels{}, domain));
  if (domain.dimensions == 2) return slice;
  slice.normal = normal;
  const double layer = telling_layer(flow, normal);
  slice.region.box.begin[normal] = int(layer);
  slice.region.box.end[normal] = int(layer) + 1;
  cutout.min[normal] = cutout.max[normal] = domain.origin[normal] + layer * domain.spacing;
  return slice;
}

ImageSeries telling_slice(const Case& flow) {
  if (const std::optional<SideView> view = flow.openings.empty() ? side_view(flow) : std::nullopt)
    return {.region = {cells_of_cutout(flow.domain, view->cutout)},
            .normal = view->normal,
            .cutout = view->cutout};
  return whole_slice(flow, telling_normal(flow));
}

}  // namespace

std::vector<ImageSeries> default_series(const Case& flow) {
  ImageSeries slice = telling_slice(flow);
  std::vector<ImageSeries> all;
  for (const char* field : {"velocity", "pressure", "vorticity"}) {
    slice.name = slice.field = field;
    all.push_back(slice);
  }
  if (flow.domain.dimensions == 3) all.back().component = slice.normal;
  const auto mover = std::ranges::find_if(flow.bodies, &Body::moves);
  const std::optional<int> axis = mover != flow.bodies.end() ? rotor_axis(*mover) : std::nullopt;
  if (axis && *axis != slice.normal) {
    all.push_back(whole_slice(flow, *axis));
    all.back().name = "velocity-at-rotor";
    all.back().field = "velocity";
  }
  constexpr std::size_t most_pictures = 12;
  for (const std::string& name : scalar_names(flow)) {
    slice.name = slice.field = name;
    if (all.size() < most_pictures) all.push_back(slice);
  }
  return all;
}

}  // namespace ostro::picture
