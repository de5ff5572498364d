#include "geometry/facets.hpp"

#include <optional>

#include "geometry/mesh_topology.hpp"
#include "geometry/placement.hpp"
#include "geometry/triangle_lines.hpp"

namespace ostro {
namespace {

void build_tree(Facets& facets) {
  std::vector<Box> boxes;
  boxes.reserve(facets.facets.size());
  for (const Facet& facet : facets.facets) boxes.push_back(box_around(facets.corners_of(facet)));
  facets.tree = BoxTree(boxes);
}

/// Adds an upright rectangle over the line from a to b, through the whole domain.
void add_upright(Facets& facets, Vec3 a, Vec3 b, const Facet& like, const Domain& domain) {
  const int first = int(facets.vertices.size());
  for (const double z : {-0.5, domain.cells.z - 0.5}) {
    facets.vertices.push_back(to_fixed_point({a.x, a.y, z}));
    facets.vertices.push_back(to_fixed_point({b.x, b.y, z}));
  }
  facets.facets.push_back({{first, first + 1, first + 3}, like.shell, like.wall});
  facets.facets.push_back({{first, first + 3, first + 2}, like.shell, like.wall});
}

Facets prism_facets(std::span<const Vec3> outline, const Domain& domain) {
  Facets facets;
  for (std::size_t corner = 0; corner < outline.size(); ++corner) {
    add_upright(facets, outline[corner], outline[(corner + 1) % outline.size()], {}, domain);
  }
  return facets;
}

Facets box_facets(const Box& metres, const Domain& domain) {
  Vec3 low = to_grid(domain, metres.min);
  Vec3 high = to_grid(domain, metres.max);
  for (int axis = 0; axis < 3; ++axis) {  // A half-space may be written as a vast box.
    low[axis] = std::max(low[axis], -domain.cells[axis] - 2.0);
    high[axis] = std::min(high[axis], 2.0 * domain.cells[axis] + 1);
  }
  if (domain.dimensions == 2) {
    return prism_facets(std::array{low, Vec3{high.x, low.y}, high, Vec3{low.x, high.y}}, domain);
  }
  Facets facets;
  for (unsigned corner = 0; corner < 8; ++corner) {
    facets.vertices.push_back(
        to_fixed_point({(corner & 1U) != 0 ? high.x : low.x, (corner & 2U) != 0 ? high.y : low.y,
                        corner >= 4 ? high.z : low.z}));
  }
  constexpr std::array<int, 5> step{1, 2, 4, 1, 2};
  for (int axis = 0; axis < 3; ++axis) {
    for (const int base : {0, step[axis]}) {
      const int opposite = base + step[axis + 1] + step[axis + 2];
      facets.facets.push_back({{base, base + step[axis + 1], opposite}});
      facets.facets.push_back({{base, opposite, base + step[axis + 2]}});
    }
  }
  return facets;
}

/// Mesh files hold six or seven digits. What was meant to lie on a cell's face or centre is put there.
Vec3 snapped(Vec3 point) {
  for (int axis = 0; axis < 3; ++axis) {
    const double nearest = std::rint(2 * point[axis]) / 2;
    if (std::abs(point[axis] - nearest) < 1e-3) point[axis] = nearest;
  }
  return to_fixed_point(point);
}

/// A watertight shell that lies wholly inside an odd number of other watertight shells is a cavity. Points
/// along its edges are tried as well as its corners: an axle may have both ends buried in a fork.
void find_cavities(Facets& facets, const std::vector<bool>& watertight) {
  std::vector<std::optional<std::vector<int>>> containers(watertight.size());
  for (const Facet& facet : facets.facets) {
    auto& around = containers[facet.shell];
    const auto try_point = [&](Vec3 point) {
      if (!watertight[facet.shell] || (around && around->empty())) return;
      std::vector<int> shells = facets.shells_around(point);
      std::erase_if(shells, [&](int shell) {
        return shell == facet.shell || !watertight[shell] ||
               (around && !std::binary_search(around->begin(), around->end(), shell));
      });
      around = std::move(shells);
    };
    const auto corners = facets.corners_of(facet);
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3 edge = corners[(corner + 1) % 3] - corners[corner];
      const int pieces = int(std::clamp(norm(edge), 1.0, 64.0));
      for (int piece = 0; piece < pieces; ++piece) try_point(corners[corner] + double(piece) / pieces * edge);
    }
  }
  for (std::size_t shell = 0; shell < containers.size(); ++shell) {
    const auto& around = containers[shell];
    if (around && around->size() % 2 == 1) facets.shell_signs[shell] = -1;
  }
}

/// Returns the section just above z = 0, or just below for a mesh that ends there. A flat mesh gives its
/// rims.
Facets section_of(const Facets& solid, const Domain& domain) {
  Facets section;
  section.shell_signs = solid.shell_signs;
  section.open_edges = solid.open_edges;
  const Box bounds = box_around(solid.vertices);
  const bool flat = bounds.min.z == 0 && bounds.max.z == 0;
  const auto above = [&](Vec3 point) { return bounds.max.z > 0 ? point.z > 0 : point.z >= 0; };
  for (const Facet& facet : solid.facets) {
    const auto corners = solid.corners_of(facet);
    if (flat && !facet.wall) add_upright(section, corners[0], corners[1], {{}, facet.shell}, domain);
    std::array<Vec3, 2> ends;
    int count = 0;
    for (int corner = 0; corner < 3; ++corner) {
      Vec3 low = corners[corner];
      Vec3 high = corners[(corner + 1) % 3];
      if (above(low) == above(high)) continue;
      if (above(low)) std::swap(low, high);  // Both triangles at the edge must round alike.
      ends[count++] = low + low.z / (low.z - high.z) * (high - low);
    }
    if (count == 2) add_upright(section, ends[0], ends[1], facet, domain);
  }
  if (flat) section.open_edges = 0;
  return section;
}

Facets mesh_facets(const Mesh& source, const Domain& domain) {
  TriangleMesh mesh = *source.surface;
  for (Vec3& vertex : mesh.vertices) vertex = to_grid(domain, vertex);
  const double crack = widest_crack(mesh, 1);
  ClosedMesh closed = close_mesh(std::move(mesh), crack);

  Facets facets;
  facets.vertices = std::move(closed.mesh.vertices);
  for (Vec3& vertex : facets.vertices) vertex = snapped(vertex);
  facets.facets.reserve(closed.shell_of.size());
  const std::size_t kept = source.is_thin_wall ? closed.first_lid : closed.shell_of.size();
  for (std::size_t index = 0; index < kept; ++index) {
    facets.facets.push_back({closed.mesh.triangles[index], closed.shell_of[index], index < closed.first_lid});
  }
  facets.shell_signs.assign(closed.watertight.size(), 1);
  facets.open_edges = source.is_thin_wall ? 0 : closed.open_edges;
  for (std::size_t shell = 0; source.is_thin_wall && shell < closed.watertight.size(); ++shell) {
    if (!closed.watertight[shell]) facets.shell_signs[shell] = 0;
  }
  build_tree(facets);
  if (closed.watertight.size() > 1) find_cavities(facets, closed.watertight);
  return facets;
}

}  // namespace

std::vector<int> Facets::shells_around(Vec3 point) const {
  point = to_fixed_point(point);
  const LineFrame frame({1, 0, 0});
  std::vector<int> shells;
  tree.for_each_touching({point, {unbounded, point.y, point.z}}, [&](int index) {
    const auto [a, b, c] = corners_of(facets[index]);
    const auto piercing = pierce({frame.project(a), frame.project(b), frame.project(c)}, point.y, point.z);
    if (piercing && (piercing->tries & 1U) != 0 && piercing->point.z > point.x &&
        shell_signs[facets[index].shell] != 0) {
      toggle_shell(shells, facets[index].shell);
    }
  });
  return shells;
}

Facets make_facets(const Shape& shape, const Domain& domain) {
  Facets facets;
  if (const auto* mesh = std::get_if<Mesh>(&shape)) {
    facets = mesh_facets(*mesh, domain);
    if (domain.dimensions == 3) return facets;
    facets = section_of(facets, domain);
  } else if (const auto* polygon = std::get_if<Polygon>(&shape)) {
    std::vector<Vec3> outline = polygon->points;
    for (Vec3& point : outline) point = to_grid(domain, point);
    facets = prism_facets(outline, domain);
  } else {
    facets = box_facets(bounds_of(shape, domain), domain);
  }
  build_tree(facets);
  return facets;
}

}  // namespace ostro
