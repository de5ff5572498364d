#include "geometry/surface_cells.hpp"

#include "geometry/convex_polygon.hpp"
#include "geometry/facets.hpp"
#include "geometry/placement.hpp"

namespace ostro {
namespace {

/// A surface touches a cell if it comes this near to the centre along each axis.
constexpr double touching_reach = 0.5 + on_surface;

void add_cells_of_box(const Box& box, const CellBox& cells, std::vector<Run>& runs) {
  const Box outer = grown(box, touching_reach), inner = grown(box, -touching_reach);
  for_each_row(cells_within(outer, cells), [&](int y, int z) {
    const bool is_hollow =
        touch(inner, {Vec3{-unbounded, double(y), double(z)}, Vec3{unbounded, double(y), double(z)}});
    add_run(cells, y, z, outer.min.x, is_hollow ? inner.min.x : outer.max.x, runs);
    if (is_hollow) add_run(cells, y, z, inner.max.x, outer.max.x, runs);
  });
}

void add_cells_of_triangle(const std::array<Vec3, 3>& corners, const CellBox& cells, std::vector<Run>& runs) {
  ConvexPolygon part(corners);
  part.clip(grown(centers_of(cells), touching_reach));
  if (part.empty()) return;
  for_each_row(cells_within(grown(box_around(part.corners()), touching_reach), cells), [&](int y, int z) {
    ConvexPolygon strip = part.within(below_coordinate(1, y + touching_reach));
    strip.clip(below_coordinate(1, y - touching_reach).flipped());
    if (strip.empty()) return;
    const Box reach = grown(box_around(strip.corners()), touching_reach);
    add_run(cells, y, z, reach.min.x, reach.max.x, runs);
  });
}

}  // namespace

std::optional<Box> solid_box_of(const Scene& scene, int body) {
  const Domain& domain = scene.domain();
  const Shape& shape = scene.bodies()[body].shape;
  if (!std::holds_alternative<Box>(shape)) return std::nullopt;
  const Box metres = bounds_of(shape, domain);
  Box box = grown(faces_of(domain), 2);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    box.min[axis] = to_grid(domain, metres.min)[axis];
    box.max[axis] = to_grid(domain, metres.max)[axis];
    if (box.max[axis] - box.min[axis] <= on_surface) return std::nullopt;
  }
  return box;
}

std::vector<NearSurface> surfaces_near(const Scene& scene, const CellBox& rows) {
  constexpr double round_reach = 1;  // Half a cell's diagonal, and the most by which a fitted plane strays.
  std::vector<NearSurface> near;
  std::vector<Run> runs;
  for (const Instance& instance : scene.instances_near(grown(centers_of(rows), round_reach))) {
    const GridShape& shape = scene.shape(instance.body);
    const CellBox cells{rows.begin - instance.shift, rows.end - instance.shift};
    const auto file_runs = [&](int facet) {
      for (const Run& run : runs) {
        for (int x = run.begin; x < run.end; ++x)
          near.push_back({Int3{x, run.y, run.z} + instance.shift, instance, facet});
      }
      runs.clear();
    };
    if (const auto box = solid_box_of(scene, instance.body)) {
      add_cells_of_box(*box, cells, runs);
    } else if (const Facets* facets = shape.facets()) {
      std::vector<int> indices;
      facets->tree.for_each_touching(grown(centers_of(cells), touching_reach),
                                     [&](int index) { indices.push_back(index); });
      std::ranges::sort(indices);
      for (const int index : indices) {
        add_cells_of_triangle(facets->corners_of(facets->facets[index]), cells, runs);
        file_runs(index);
      }
    } else {
      runs = shape.cells_near(cells_within(grown(shape.traits().bounds, round_reach), cells), round_reach);
    }
    file_runs(-1);
  }
  std::ranges::stable_sort(near, comes_before, &NearSurface::cell);
  return near;
}

}  // namespace ostro
