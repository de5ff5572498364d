// A lattice of cubes about the pivot cuts the faces into shreds. The shreds in one cube that face the same
// way make a patch, and a small patch joins the nearest large one.
#include "geometry/moving/face_cover.hpp"

#include <set>

#include "core/cell_mask.hpp"
#include "geometry/convex_polygon.hpp"
#include "geometry/parallel_for.hpp"

namespace ostro {
namespace {

constexpr double cover_pitch = 0.95, least_patch_area = 0.35;
/// The cosine of the largest angle between faces that share a patch.
constexpr double patch_cosine = 0.75;

struct CoverPatch {
  Int3 cube;
  AreaMoment size;
  Vec3 area_vector;

  void add(const CoverPatch& other) {
    size.add(other.size);
    area_vector += other.area_vector;
  }
  [[nodiscard]] bool faces_like(const CoverPatch& other) const {
    return dot(area_vector, other.area_vector) > patch_cosine * norm(area_vector) * norm(other.area_vector);
  }
};

/// Calls visit(cube, size) for each shred of the polygon. The cube's coordinates past `axis` are known.
template <class Visit>
void for_each_shred(ConvexPolygon rest, Int3 cube, int axis, const Visit& visit) {
  if (rest.empty()) return;
  if (axis < 0) return visit(cube, rest.measure());
  constexpr double rounding = 1e-6;
  const Box box = box_around(rest.corners());
  cube[axis] = int(std::floor(box.min[axis] / cover_pitch + rounding));
  for (; cube[axis] + 1 < box.max[axis] / cover_pitch - rounding; ++cube[axis]) {
    const HalfSpace below = below_coordinate(axis, (cube[axis] + 1) * cover_pitch);
    for_each_shred(rest.within(below), cube, axis - 1, visit);
    rest.clip(below.flipped());
  }
  for_each_shred(rest, cube, axis - 1, visit);
}

/// Leaves the patches in the order of their cubes.
void join_within_cubes(std::vector<CoverPatch>& patches) {
  std::ranges::stable_sort(patches, comes_before, &CoverPatch::cube);
  auto kept = patches.begin(), first_of_cube = kept;
  for (const CoverPatch& patch : patches) {
    if (first_of_cube->cube != patch.cube) first_of_cube = kept;
    const auto like =
        std::find_if(first_of_cube, kept, [&](const CoverPatch& old) { return old.faces_like(patch); });
    if (like == kept) {
      *kept++ = patch;
    } else {
      like->add(patch);
    }
  }
  patches.erase(kept, patches.end());
}

std::vector<CoverPatch> patches_in_cubes(std::span<const WettedFace> faces, int dimensions) {
  constexpr std::size_t batch = 512;
  std::vector<std::vector<CoverPatch>> of_batches((faces.size() + batch - 1) / batch);
  parallel_for(int(of_batches.size()), [&](int index) {
    std::vector<CoverPatch>& patches = of_batches[index];
    for (const WettedFace& face :
         faces.subspan(index * batch, std::min(batch, faces.size() - index * batch))) {
      for_each_shred(ConvexPolygon(face.corners), {}, dimensions - 1,
                     [&](Int3 cube, const AreaMoment& whole) {
                       if (whole.area < 1e-12) return;
                       AreaMoment size;
                       size.add(whole, face.is_doubled ? 0.5 : 1);
                       patches.push_back({cube, size, size.area * face.normal});
                       if (face.is_sheet) patches.push_back({cube, size, -size.area * face.normal});
                     });
    }
    join_within_cubes(patches);
  });
  std::vector<CoverPatch> patches;
  for (const auto& some : of_batches) patches.insert(patches.end(), some.begin(), some.end());
  join_within_cubes(patches);
  return patches;
}

/// Returns the nearest patch within a cell that faces the same way and that `takes` accepts, or the patch
/// itself.
template <class Takes>
std::size_t host_of(std::span<const CoverPatch> patches, std::size_t small, const Takes& takes) {
  const CoverPatch& patch = patches[small];
  std::size_t host = small;
  double least = 0.9;
  for_each_row({patch.cube - Int3{1, 1, 1}, patch.cube + Int3{2, 2, 2}}, [&](int y, int z) {
    auto other =
        std::ranges::lower_bound(patches, Int3{patch.cube.x - 1, y, z}, comes_before, &CoverPatch::cube);
    for (; other != patches.end() && comes_before(other->cube, {patch.cube.x + 2, y, z}); ++other) {
      const auto index = std::size_t(other - patches.begin());
      const double distance = norm(other->size.centroid() - patch.size.centroid());
      if (distance >= least || !takes(index) || !other->faces_like(patch)) continue;
      least = distance;
      host = index;
    }
  });
  return host;
}

}  // namespace

std::vector<SurfacePoint> cover_faces(std::span<const WettedFace> faces, int dimensions) {
  const std::vector<CoverPatch> patches = patches_in_cubes(faces, dimensions);
  // All choose among the patches as they were, which keeps a shape's symmetry.
  std::vector<CoverPatch> joined = patches;
  const auto is_large = [&](std::size_t index) { return patches[index].size.area >= least_patch_area; };
  for (std::size_t index = 0; index < patches.size(); ++index) {
    const std::size_t host = is_large(index) ? index : host_of(patches, index, is_large);
    if (host == index) continue;
    joined[host].add(patches[index]);
    joined[index].size = {};
  }
  std::vector<SurfacePoint> points;
  for (const CoverPatch& patch : joined) {
    if (patch.size.area < 1e-9) continue;
    Vec3 centroid = patch.size.centroid();
    if (dimensions == 2) centroid.z = 0;
    points.push_back({to_floats(centroid), to_floats(patch.area_vector / norm(patch.area_vector)),
                      float(patch.size.area)});
  }
  return points;
}

std::vector<SurfacePoint> points_on_sharp_edges(const FacetedSolid& solid, const OwnFrame& frame) {
  const TriangleMesh mesh = solid.shells().walls();
  std::vector<std::array<std::int32_t, 3>>
      wings;  // Each has an edge's ends, and the third corner of a triangle.
  for (const auto& corners : mesh.triangles) {
    for (int side = 0; side < 3; ++side) {
      const auto [low, high] = std::minmax(corners[side], corners[(side + 1) % 3]);
      wings.push_back({low, high, corners[(side + 2) % 3]});
    }
  }
  std::ranges::sort(wings);

  std::vector<SurfacePoint> points;
  std::set<std::array<long, 3>> taken;
  for (auto wing = wings.begin(); wing != wings.end();) {
    const auto [low, high, third] = *wing;
    Vec3 from = mesh.vertices[low], to = mesh.vertices[high], out;
    const Vec3 along = (to - from) / norm(to - from);
    for (; wing != wings.end() && (*wing)[0] == low && (*wing)[1] == high; ++wing) {
      const Vec3 across = cross(along, cross(along, mesh.vertices[(*wing)[2]] - from));
      out += across / (norm(across) + 1e-300);
    }
    if (norm(out) < 0.5) continue;  // The faces turn by less than 29 degrees.
    out = out / norm(out);
    if (frame.dimensions == 2) {
      if (std::abs(along.z) < 0.999999) continue;
      from.z = 0;
      to = from;
    }
    const int parts = int(std::ceil(norm(to - from)));
    for (int part = 0; part <= parts; ++part) {
      const Vec3 point = from + double(part) / std::max(parts, 1) * (to - from);
      if (!touch(frame.limits, {point, point}) || solid.nearest(point + 0.05 * out).distance < 0.045)
        continue;
      if (taken.insert({std::lround(8 * point.x), std::lround(8 * point.y), std::lround(8 * point.z)}).second)
        points.push_back({to_floats(point), to_floats(out), 0});
    }
  }
  return points;
}

}  // namespace ostro
