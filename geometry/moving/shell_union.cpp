// A triangle is cut along the lines on which other shells meet it, so that each piece is wholly buried or
// wholly wetted. A point on either side of the piece then tells which, and where the solid lies.
#include "geometry/moving/shell_union.hpp"

#include <iterator>

#include "geometry/convex_polygon.hpp"
#include "geometry/mesh_topology.hpp"
#include "geometry/parallel_for.hpp"

namespace ostro {
namespace {

/// Faces nearer to each other than this coincide. It exceeds the most by which make_facets() moves a vertex.
constexpr double coincidence = 4e-3;

using Seam = std::array<Vec3, 2>;

Box bounds_in_metres(const OwnFrame& frame) {
  return {frame.pivot + frame.spacing * frame.bounds.min, frame.pivot + frame.spacing * frame.bounds.max};
}

/// A mesh gets no finer a grid than it needs, since make_facets() closes cracks of up to a tenth of a cell.
Domain grid_for_facets(const Shape& shape, Domain grid, const OwnFrame& frame) {
  if (std::holds_alternative<Box>(shape)) {  // make_facets() shortens a box that reaches far out of the grid.
    const Box box = bounds_in_metres(frame);
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      grid.origin[axis] = box.min[axis];
      grid.cells[axis] = 1 + int((box.max[axis] - box.min[axis]) / grid.spacing);
    }
  }
  const double size = longest_side(frame.bounds) * frame.spacing / grid.spacing;
  const double wanted = std::holds_alternative<Mesh>(shape) ? 100 : 4000;
  const double most = 0x1p26 / std::max({grid.cells.x, grid.cells.y, grid.cells.z});
  const int factor = int(std::max(1.0, std::min(std::ceil(wanted / size), most)));
  for (int axis = 0; axis < grid.dimensions; ++axis) grid.cells[axis] *= factor;
  grid.spacing /= factor;
  return grid;
}

/// Returns where a triangle crosses or touches the plane, unless it lies in it.
std::optional<Seam> seam_with(const HalfSpace& plane, const std::array<Vec3, 3>& corners) {
  std::array<double, 3> heights{};
  for (int corner = 0; corner < 3; ++corner) {
    const double height = plane.height(corners[corner]);
    heights[corner] = std::abs(height) < coincidence ? 0 : height;
  }
  std::array<Vec3, 6> ends;
  int count = 0;
  for (int from = 0; from < 3; ++from) {
    const int to = (from + 1) % 3;
    if (heights[from] == 0) ends[count++] = corners[from];
    if (heights[from] * heights[to] < 0)
      ends[count++] =
          corners[from] + heights[from] / (heights[from] - heights[to]) * (corners[to] - corners[from]);
  }
  return count == 2 ? std::optional(Seam{ends[0], ends[1]}) : std::nullopt;
}

/// Keeps the parts of the seams that lie in the half-space, and not in its plane.
std::vector<Seam> seams_within(std::span<const Seam> seams, const HalfSpace& half) {
  constexpr double rounding = 1e-5;
  std::vector<Seam> kept;
  for (auto [from, to] : seams) {
    if (half.height(from) > half.height(to)) std::swap(from, to);
    const double low = half.height(from), high = half.height(to);
    if (low > -rounding) continue;
    kept.push_back({from, high > 0 ? from + low / (low - high) * (to - from) : to});
  }
  return kept;
}

HalfSpace beside_line(Vec3 from, Vec3 to, Vec3 normal) {
  const Vec3 out = cross(to - from, normal);
  const Vec3 unit = out / (norm(out) + 1e-300);
  return {unit, dot(unit, from)};
}

/// Returns convex pieces of the triangle that no seam runs through.
std::vector<ConvexPolygon> cut_along(const std::array<Vec3, 3>& corners, Vec3 normal,
                                     std::vector<Seam> seams) {
  constexpr std::size_t most_corners = 10;  // This leaves room for the cuts at the frame's limits.
  for (int side = 0; side < 3 && !seams.empty(); ++side)
    seams = seams_within(seams, beside_line(corners[side], corners[(side + 1) % 3], normal));
  std::vector<ConvexPolygon> pieces;
  std::vector<std::pair<ConvexPolygon, std::vector<Seam>>> pending;
  pending.emplace_back(ConvexPolygon(corners), std::move(seams));
  while (!pending.empty()) {
    auto [piece, inside] = std::move(pending.back());
    pending.pop_back();
    if (piece.empty()) continue;
    const std::span<const Vec3> outline = piece.corners();
    Seam line{outline.front(), outline[outline.size() / 2]};
    if (outline.size() <= most_corners) {
      if (inside.empty()) {
        pieces.push_back(piece);
        continue;
      }
      std::swap(inside[inside.size() / 2], inside.back());
      line = inside.back();
      inside.pop_back();
    }
    const HalfSpace half = beside_line(line[0], line[1], normal);
    if (norm(half.normal) < 0.5) {
      if (outline.size() <= most_corners) pending.emplace_back(piece, std::move(inside));
      continue;
    }
    for (const HalfSpace& side : {half, half.flipped()}) {
      const ConvexPolygon part = piece.within(side);
      // A diagonal that takes no corner away lies along the side of a piece without area.
      if (outline.size() <= most_corners || part.corners().size() < outline.size())
        pending.emplace_back(part, seams_within(inside, side));
    }
  }
  return pieces;
}

bool lies_in_limit(const ConvexPolygon& piece, const OwnFrame& frame) {
  const Box box = box_around(piece.corners());
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    if (box.max[axis] <= frame.limits.min[axis] + frame.slack ||
        box.min[axis] >= frame.limits.max[axis] - frame.slack)
      return true;
  }
  return false;
}

}  // namespace

ShellUnion::ShellUnion(const Shape& shape, bool fluid_inside, const Domain& domain, const OwnFrame& frame)
    : frame_(frame),
      grid_(grid_for_facets(shape, domain, frame)),
      facets_(
          make_facets(std::holds_alternative<Box>(shape) ? Shape(bounds_in_metres(frame)) : shape, grid_)),
      has_lid_(facets_.shell_signs.size()),
      fluid_inside_(fluid_inside) {
  for (const Facet& facet : facets_.facets) {
    if (!facet.wall) has_lid_[facet.shell] = true;
  }
}

Vec3 ShellUnion::to_own(Vec3 point) const {
  Vec3 own = frame_.from_metres(to_metres(grid_, point));
  if (frame_.dimensions == 2) own.z = point.z;
  return own;
}

bool ShellUnion::is_solid(const std::vector<int>& shells) const {
  int depth = 0;
  for (const int shell : shells) depth += facets_.shell_signs[shell];
  return (depth > 0) != fluid_inside_;
}

bool ShellUnion::is_solid(Vec3 own) const {
  Vec3 point = to_grid(grid_, frame_.pivot + frame_.spacing * own);
  if (frame_.dimensions == 2) point.z = 0;
  return is_solid(facets_.shells_around(point));
}

void ShellUnion::add_wetted_parts(const Facet& facet, std::vector<WettedFace>& faces) const {
  const std::array<Vec3, 3> corners = facets_.corners_of(facet);
  Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  if (norm(normal) == 0) return;
  normal = normal / norm(normal);

  std::vector<Seam> seams;
  if (has_lid_.size() > 1 || has_lid_[facet.shell]) {
    facets_.tree.for_each_touching(grown(box_around(corners), coincidence), [&](int index) {
      const Facet& other = facets_.facets[index];
      if (facets_.shell_signs[other.shell] == 0 || (other.shell == facet.shell && other.wall && facet.wall))
        return;
      if (const auto seam = seam_with({normal, dot(normal, corners[0])}, facets_.corners_of(other)))
        seams.push_back(*seam);
    });
  }
  const bool is_thin_wall = facets_.shell_signs[facet.shell] == 0;
  for (const ConvexPolygon& piece : cut_along(corners, normal, std::move(seams))) {
    const AreaMoment size = piece.measure();
    if (size.area < 1e-12) continue;
    const std::vector<int> front = facets_.shells_around(size.centroid() + coincidence * normal),
                           back = facets_.shells_around(size.centroid() - coincidence * normal);
    if (is_solid(front) && is_solid(back)) continue;
    const bool is_sheet = !is_solid(front) && !is_solid(back);
    std::vector<int> crossed;
    std::ranges::set_symmetric_difference(front, back, std::back_inserter(crossed));
    if (is_sheet) {
      if (!facet.wall || !crossed.empty()) continue;
    } else if (is_thin_wall || crossed.front() < facet.shell) {
      continue;  // Of the faces of several shells that coincide, the first counts.
    }

    std::vector<Vec3> outline;
    for (const Vec3& corner : piece.corners()) outline.push_back(to_own(corner));
    ConvexPolygon own(outline);
    own.clip(frame_.limits);
    if (own.empty() || lies_in_limit(own, frame_)) continue;
    const std::span<const Vec3> fan = own.corners();
    for (std::size_t last = 2; last < fan.size(); ++last) {
      faces.push_back({{fan[0], fan[last - 1], fan[last]},
                       is_solid(front) ? -normal : normal,
                       is_sheet,
                       is_sheet && !is_thin_wall && !has_lid_[facet.shell]});
    }
  }
}

std::vector<WettedFace> ShellUnion::wetted_faces() const {
  constexpr std::size_t batch = 256;
  const std::size_t count = facets_.facets.size();
  std::vector<std::vector<WettedFace>> of_batches((count + batch - 1) / batch);
  parallel_for(int(of_batches.size()), [&](int index) {
    for (std::size_t facet = index * batch; facet < std::min(count, (index + 1) * batch); ++facet)
      add_wetted_parts(facets_.facets[facet], of_batches[index]);
  });
  std::vector<WettedFace> faces;
  faces.reserve(count);
  for (const auto& some : of_batches) faces.insert(faces.end(), some.begin(), some.end());
  return faces;
}

TriangleMesh ShellUnion::walls() const {
  TriangleMesh mesh;
  for (const Vec3& vertex : facets_.vertices) mesh.vertices.push_back(to_own(vertex));
  for (const Facet& facet : facets_.facets) {
    if (facet.wall) mesh.triangles.push_back(facet.corners);
  }
  weld(mesh);
  return mesh;
}

}  // namespace ostro
