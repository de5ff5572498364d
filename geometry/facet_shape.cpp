// Shapes bounded by triangles. A point is inside if a ray to it has crossed a shell an odd number of times.
#include <fmt/format.h>

#include <tuple>

#include "geometry/facets.hpp"
#include "geometry/grid_shape.hpp"
#include "geometry/periodic_ends.hpp"
#include "geometry/point_lines.hpp"

namespace ostro {
namespace {

class FacetShape final : public GridShape {
 public:
  FacetShape(const Shape& shape, const Domain& domain) : facets_(make_facets(shape, domain)) {
    Traits traits{box_around(facets_.vertices)};
    traits.fills_surface = false;
    traits.several_shells = facets_.shell_signs.size() > 1;
    const Bool3 oblique = axes_of_oblique_step(domain, traits.bounds,
                                               [&](Vec3 point) { return FacetShape::enclose(point).inside; });
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      if (!domain.periodic[axis]) continue;
      traits.repeats[axis] = oblique[axis] || !spans(traits.bounds, domain, axis);
      if (!traits.repeats[axis]) open_ends(axis, domain.cells[axis]);
    }
    if (facets_.open_edges > 0) {
      traits.warning = fmt::format(
          "is not watertight: its mesh has {} open edges. Each hole was closed with a lid; check the solid "
          "in the output, or repair the mesh. For terrain give `solid: below`, and for a wall of no "
          "thickness "
          "`solid: none`",
          facets_.open_edges);
    }
    set_traits(traits);
  }

  void fill(const CellBox& cells, std::vector<Run>& runs) const override {
    for_each_inside(row_hits(cells), [&](const RowHit& entry, const RowHit& exit) {
      add_run(cells, exit.y, exit.z, entry.x - on_surface, exit.x + on_surface, runs);
    });
  }

  void fill_points(const CellBox& cells, const PointLines& lines,
                   std::vector<PointRun>& runs) const override {
    const std::vector<std::vector<RowHit>> hits = row_hits_of_points(cells, lines);
    for (int point = 0; point < points_per_cell; ++point) {
      for_each_inside(hits[point], [&](const RowHit& entry, const RowHit& exit) {
        add_point_run(cells, exit.y, exit.z, point, entry.x, exit.x, runs);
      });
    }
  }

  void cross_points(const CellBox& cells, const PointLines& lines,
                    std::vector<PointHit>& hits) const override {
    facets_.cross_points(cells, lines, hits);
  }

  [[nodiscard]] PointSet visible_points(Int3 cell, Vec3 eye, const CellPoints& points,
                                        PointSet asked) const override {
    return facets_.visible_points(cell, eye, points, asked);
  }

  void cross(const CellBox& cells, std::span<const Int3> directions,
             const CrossingSink& sink) const override {
    const Box window = grown(centers_of(cells), 1 + 2 * on_surface);
    std::vector<Piercing> piercings;
    facets_.tree.for_each_touching(window, [&](int index) {
      const Facet& facet = facets_.facets[index];
      const ClippedTriangle triangle(facets_.corners_of(facet), window);
      for (int direction = 0; direction < int(directions.size()); ++direction) {
        const LineFrame frame(directions[direction]);
        triangle.pierce_all(frame, piercings);
        for (const auto& [point, tries] : piercings) {
          if (std::abs(point.z) > largest_coordinate) continue;
          for (int link = int(std::floor(point.z - on_surface)); link <= point.z + on_surface; ++link) {
            sink({frame.cell_at({int(point.x), int(point.y), link}), direction, point.z - link,
                  facet.wall ? tries : std::uint8_t{0}, facet.wall});
          }
        }
      }
    });
  }

  [[nodiscard]] Enclosure enclose(Vec3 point) const override {
    int depth = 0;
    std::uint64_t digest = 0;
    for (const int shell : facets_.shells_around(point)) {
      depth += facets_.shell_signs[shell];
      digest = digest * 0x9E3779B97F4A7C15U + shell + 1;
    }
    return {depth > 0, digest};
  }

  [[nodiscard]] Tessellation tessellate(double /*edge*/) const override {
    Tessellation walls{{facets_.vertices, {}}, false};
    for (const Facet& facet : facets_.facets) {
      if (facet.wall) walls.mesh.triangles.push_back(facet.corners);
    }
    return walls;
  }

  [[nodiscard]] const Facets* facets() const override { return &facets_; }

 private:
  struct RowHit {
    int z, y;
    double x;
    const Facet* facet;
  };

  /// Returns where the rows, whole and moved aside by the first try, meet the facets, in the order of z, y
  /// and x.
  [[nodiscard]] std::vector<RowHit> row_hits(const CellBox& cells) const {
    Box window = centers_of(cells);
    window.min.x = -unbounded;
    window.max.x = unbounded;
    std::vector<RowHit> hits;
    std::vector<Piercing> piercings;
    facets_.tree.for_each_touching(window, [&](int index) {
      const Facet& facet = facets_.facets[index];
      if (facets_.shell_signs[facet.shell] == 0) return;
      ClippedTriangle(facets_.corners_of(facet), window).pierce_all(LineFrame({1, 0, 0}), piercings);
      for (const auto& [point, tries] : piercings) {
        const Int3 row{cells.begin.x, int(point.x), int(point.y)};
        if ((tries & 1U) != 0 && cells.contains(row)) hits.push_back({row.z, row.y, point.z, &facet});
      }
    });
    sort_hits(hits);
    return hits;
  }

  /// Returns the same for the rows through each of the cells' points.
  [[nodiscard]] std::vector<std::vector<RowHit>> row_hits_of_points(const CellBox& cells,
                                                                    const PointLines& lines) const {
    Box window = grown(centers_of(cells), 0.5);
    window.min.x = -unbounded;
    window.max.x = unbounded;
    std::vector<std::vector<RowHit>> hits(points_per_cell);
    std::vector<PointPiercing> piercings;
    facets_.tree.for_each_touching(window, [&](int index) {
      const Facet& facet = facets_.facets[index];
      if (facets_.shell_signs[facet.shell] == 0) return;
      lines.pierce(facets_.corners_of(facet), window, piercings);
      for (const auto& [y, z, point, x] : piercings) {
        if (cells.contains({cells.begin.x, y, z})) hits[point].push_back({z, y, x, &facet});
      }
    });
    for (std::vector<RowHit>& of_point : hits) sort_hits(of_point);
    return hits;
  }

  static void sort_hits(std::vector<RowHit>& hits) {
    std::sort(hits.begin(), hits.end(), [](const RowHit& a, const RowHit& b) {
      return std::tie(a.z, a.y, a.x, a.facet) < std::tie(b.z, b.y, b.x, b.facet);
    });
  }

  /// Calls visit(entry, exit) for each stretch of a row that lies inside.
  template <class Visit>
  void for_each_inside(const std::vector<RowHit>& hits, const Visit& visit) const {
    std::vector<int> shells;
    int depth = 0;
    const RowHit* entry = hits.data();
    for (const RowHit& hit : hits) {  // Each row ends outside every shell.
      const bool was_inside = depth > 0;
      const int shell = hit.facet->shell;
      depth += toggle_shell(shells, shell) ? facets_.shell_signs[shell] : -facets_.shell_signs[shell];
      if (!was_inside) entry = &hit;
      if (!was_inside || depth > 0) continue;
      // The lids of a flat sheet enclose nothing but rounding.
      if (hit.x - entry->x < 20 * on_surface && !(hit.facet->wall && entry->facet->wall)) continue;
      visit(*entry, hit);
    }
  }

  /// A shape that fills a period goes on beyond it: its ends in the periodic faces are no walls.
  void open_ends(int axis, int period) {
    for (Facet& facet : facets_.facets) {
      const Box box = box_around(facets_.corners_of(facet));
      if (box.max[axis] <= -0.5 + on_surface || box.min[axis] >= period - 0.5 - on_surface) {
        facet.wall = facet.wall && box.max[axis] - box.min[axis] > on_surface;
      }
    }
  }

  Facets facets_;
};

}  // namespace

std::unique_ptr<GridShape> make_facet_shape(const Shape& shape, const Domain& domain) {
  return std::make_unique<FacetShape>(shape, domain);
}

}  // namespace ostro
