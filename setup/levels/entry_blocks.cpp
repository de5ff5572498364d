// A surface is first marked in grains, which are small blocks. That takes a time in proportion to its
// triangles and its area. The blocks within reach of those grains then make the band.
#include <algorithm>
#include <cmath>

#include "geometry/moving/moved_shape.hpp"
#include "geometry/placement.hpp"
#include "geometry/scene.hpp"
#include "setup/levels/free_levels.hpp"
#include "setup/levels/level_plan.hpp"
#include "setup/levels/refinements.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/motion/path.hpp"
#include "setup/motion/sweep.hpp"

namespace ostro {
namespace {

/// A band is about so many grains thick, and at most a grain thicker than it need be.
constexpr double grains_in_reach = 10;

/// The part of a convex polygon on one side of a plane across an axis. `side` is 1 or -1.
std::vector<Vec3> part_beyond(std::span<const Vec3> polygon, int axis, double plane, double side) {
  std::vector<Vec3> part;
  part.reserve(polygon.size() + 1);
  for (std::size_t corner = 0; corner < polygon.size(); ++corner) {
    const Vec3 from = polygon[corner], to = polygon[(corner + 1) % polygon.size()];
    const double here = side * (from[axis] - plane), there = side * (to[axis] - plane);
    if (here >= 0) part.push_back(from);
    if (here * there >= 0) continue;
    part.push_back(from + here / (here - there) * (to - from));
    part.back()[axis] = plane;
  }
  return part;
}

/// Cuts the polygon into strips whose boxes are one grain wide along two axes, and adds those boxes.
void mark_polygon(std::span<const Vec3> polygon, int grain, BlockSet& grains) {
  const Box whole = box_of({{}, grains.grid().cells});
  Box box = box_around(polygon);
  if (!touch(box, grown(whole, on_surface))) return;
  const Vec3 size = box.max - box.min;
  std::array axes{0, 1, 2};
  std::ranges::sort(axes, {}, [&](int axis) { return std::pair(size[axis], axis); });
  for (const int axis : {axes[1], axes[0]}) {
    const double plane = grain * std::round((box.min[axis] + box.max[axis]) / (2 * grain));
    if (size[axis] <= grain / 2.0 || plane <= box.min[axis] || plane >= box.max[axis]) continue;
    for (const double side : {-1, 1}) mark_polygon(part_beyond(polygon, axis, plane, side), grain, grains);
    return;
  }
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::clamp(box.min[axis], 0.0, whole.max[axis] - on_surface);
    box.max[axis] = std::clamp(box.max[axis], 0.0, whole.max[axis]);
  }
  grains.add(box);
}

BlockSet grains_of(const Scene& scene, int grain) {
  const Domain& grid = scene.domain();
  BlockSet grains(grid, grain);
  const TriangleMesh mesh = scene.shape(0).tessellate(level_block).mesh;
  for (const Instance& instance : scene.instances_of(0)) {
    const Vec3 shift = to_real(instance.shift) + Vec3{0.5, 0.5, 0.5};
    for (const auto& [a, b, c] : mesh.triangles) {
      std::array corners{mesh.vertices[a] + shift, mesh.vertices[b] + shift, mesh.vertices[c] + shift};
      if (grid.dimensions == 2) corners[0].z = corners[1].z = corners[2].z = 0;
      mark_polygon(corners, grain, grains);
    }
  }
  return grains;
}

BlockSet band_of(const Scene& scene, double reach) {
  const BlockSet grains = grains_of(scene, int(std::clamp(std::round(reach / grains_in_reach), 1.0, 1e6)));
  BlockSet band(scene.domain(), level_block);
  for (const CellBox& run : grains.runs()) band.add(box_of(run), reach);
  return band;
}

/// The blocks of the window in which the shape holds any of the first row of cells.
BlockSet interior_of(const Scene& scene, const CellBox& window) {
  BlockSet interior(scene.domain(), level_block);
  std::vector<Run> runs;
  for (int z = window.begin.z; z < window.end.z; z += level_block) {
    for (int y = window.begin.y; y < window.end.y; y += level_block) {
      for (const Instance& instance : scene.instances_of(0)) {
        const Int3 shift = instance.shift;
        runs.clear();
        scene.shape(0).fill({Int3{window.begin.x, y, z} - shift, Int3{window.end.x, y + 1, z + 1} - shift},
                            runs);
        for (const Run& run : runs)
          interior.add(box_of({{run.begin + shift.x, y, z}, {run.end + shift.x, y + 1, z + 1}}));
      }
    }
  }
  return interior;
}

/// Solid counts only within the band's box, since it would otherwise enlarge the level for nothing.
BlockSet band_and_solid(const Body& body, const Domain& grid, double reach) {
  const Scene scene(grid, {&body, 1});
  BlockSet blocks = band_of(scene, reach);
  if (blocks.empty()) return blocks;
  const CellBox window = blocks.bounds();
  BlockSet solid = interior_of(scene, window);
  if (body.fluid_inside) {
    const BlockSet fluid = std::exchange(solid, BlockSet(grid, level_block));
    solid.add(box_of(window));
    solid.remove(fluid);
  }
  blocks.add(solid);
  return blocks;
}

BlockSet band_and_interior(const Body& outline, const Domain& grid, double reach) {
  const Scene scene(grid, {&outline, 1});
  BlockSet blocks = band_of(scene, reach);
  BlockSet hull(grid, level_block);
  hull.add(in_cells(bounds_of(outline.shape, grid), grid));
  if (!hull.empty()) blocks.add(interior_of(scene, hull.bounds()));
  return blocks;
}

/// The centres of the cubes of side `grain` that the part of a body's surface within `bounds` meets, in the
/// body's own frame.
std::vector<Vec3> grains_on_body(Body body, const Box& bounds, double grain, int dimensions) {
  Domain own{.dimensions = dimensions, .spacing = grain};
  for (int axis = 0; axis < dimensions; ++axis) {
    own.cells[axis] = int((bounds.max[axis] - bounds.min[axis]) / grain) + 3;
    own.origin[axis] = (bounds.min[axis] + bounds.max[axis] - own.cells[axis] * grain) / 2;
  }
  body.motion.reset();
  body.is_among_levels = true;
  std::vector<Vec3> centers;
  for (const CellBox& run : grains_of(Scene(own, {&body, 1}), 1).runs())
    for_each_cell(run, [&](Int3 cell) { centers.push_back(own.center_of(cell) - body.center); });
  return centers;
}

/// Moves the grains of the body's surface along its path. They grow with the path, so that the work is
/// limited.
BlockSet band_of_path(const Body& body, const Domain& grid, const MotionFigures& figures, double reach) {
  constexpr double most_moved_grains = 3e6;
  const Box whole = bounds_of(Voxels{}, grid), near = grown(whole, longest_side(whole));
  Box bounds = bounds_of(body.shape, grid);
  Vec3 size{1, 1, 1};
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    bounds.min[axis] = std::max(bounds.min[axis], near.min[axis]);
    bounds.max[axis] = std::min(bounds.max[axis], near.max[axis]);
    size[axis] = (bounds.max[axis] - bounds.min[axis]) / grid.spacing;
  }
  const double area =
      2 * (grid.dimensions == 2 ? size.x + size.y : size.x * size.y + size.y * size.z + size.z * size.x);
  const double stride = figures.length / 4;
  const double path = double(states_along_path(body, grid, figures, stride).size()) * stride / grid.spacing;
  const int grain =
      int(std::clamp(std::ceil(std::pow(area * path / most_moved_grains, 1.0 / grid.dimensions)), 1.0, 1e6));

  const std::vector<Vec3> surface = grains_on_body(body, bounds, grain * grid.spacing, grid.dimensions);
  BlockSet grains(grid, grain);
  for (const TimedState& at : states_along_path(body, grid, figures, grain * grid.spacing)) {
    for (const Vec3 own : surface) {
      Vec3 point = (at.state.to_domain(own) - grid.origin) / grid.spacing;
      for (int axis = 0; axis < grid.dimensions; ++axis)
        if (grid.periodic[axis]) point[axis] -= grid.cells[axis] * std::floor(point[axis] / grid.cells[axis]);
      grains.add({point, point});
    }
  }
  // The surface lies within half a diagonal of a grain's centre, and between two states within half a grain
  // more.
  const double slack = (std::sqrt(grid.dimensions) + 1) / 2 * grain;
  BlockSet band(grid, level_block);
  for (const CellBox& run : grains.runs()) band.add(box_of(run), reach + slack);
  return band;
}

BlockSet blocks_of_free_body(const Body& body, const Domain& grid, const MotionFigures& figures,
                             double reach) {
  Box swept = in_cells(swept_bounds(body, grid, figures), grid);
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double length = grid.cells[axis];
    const bool goes_round = grid.periodic[axis] && swept.max[axis] - swept.min[axis] >= length;
    swept.min[axis] = goes_round ? 0 : std::max(swept.min[axis], -length);
    swept.max[axis] = goes_round ? length : std::min(swept.max[axis], 2 * length);
  }
  BlockSet blocks(grid, level_block);
  blocks.add(swept, std::max(reach, free_body_spare_cells + 1.0));
  return blocks;
}

}  // namespace

BlockSet blocks_of(const Refinement& entry, const Case& flow, const MotionEstimate* motion) {
  const Domain grid = halved(flow.domain, halvings_for(flow.domain.spacing, entry.spacing));
  const double reach = std::min(entry.within.value_or(0) / grid.spacing, norm(to_real(grid.cells)));
  Body body = entry.body ? flow.bodies[*entry.body]
                         : Body{.name = entry.where.key, .shape = entry.shape, .where = entry.where};
  if (body.is_free()) return blocks_of_free_body(body, grid, motion->of_body(entry.body.value()), reach);
  const BlockSet swept = body.moves() ? band_of_path(body, grid, motion->of_body(entry.body.value()), reach)
                                      : BlockSet(grid, level_block);
  if (body.moves()) body.shape = moved_shape(body, grid, state_on_path(body, 0));
  body.motion.reset();
  BlockSet blocks(grid, level_block);
  if (const auto* sphere = std::get_if<Sphere>(&body.shape); sphere != nullptr && !body.fluid_inside) {
    blocks.add(in_cells({sphere->center, sphere->center}, grid), sphere->radius / grid.spacing + reach);
  } else if (entry.body) {
    blocks = band_and_solid(body, grid, reach);
  } else if (const auto* box = std::get_if<Box>(&body.shape)) {
    blocks.add(in_cells(*box, grid), reach);
  } else {
    blocks = band_and_interior(body, grid, reach);
  }
  blocks.add(swept);
  if (blocks.empty()) {
    throw Error(ExitCode::bad_input,
                entry.body ? "no part of this body's surface lies in the domain; remove the entry"
                           : "no part of this shape lies in the domain; check its position and its units",
                entry.where);
  }
  return blocks;
}

}  // namespace ostro
