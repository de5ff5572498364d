#include "geometry/cell_partition.hpp"

#include <utility>

namespace ostro {
namespace {

class CellSplitter {
 public:
  CellSplitter(const Scene& scene, std::span<const NearSurface> surfaces, std::span<const BodyRun> runs)
      : scene_(scene) {
    const Int3 cell = surfaces.front().cell;
    for (const NearSurface& near : surfaces) {
      if (bodies_.empty() || bodies_.back() != near.instance.body) bodies_.push_back(near.instance.body);
    }
    for (const BodyRun& run : runs) {
      if (run.begin <= cell.x && cell.x < run.end && !std::ranges::binary_search(bodies_, run.body))
        background_ = run.body;
    }
    std::erase_if(bodies_, [&](int body) { return body < background_; });
    for (const int body : bodies_) add_shapes(body, cell, surfaces);
  }

  CellPartition split() {
    result_.tree.root = split_box(unit_cell);
    result_.parts.resize(box_of_leaf_.size());
    if (result_.tree.forks.empty()) {
      result_.parts.front() = {filling_at(0, {}), 1, {}, {}};
    } else {
      add_contacts(result_.tree.root);
      add_sides();
      fill_parts();
    }
    return std::move(result_);
  }

 private:
  /// An image of the body whose surface is far away may still hold the whole cell.
  void add_shapes(int body, Int3 cell, std::span<const NearSurface> surfaces) {
    for (const Instance& instance : scene_.instances_of(body)) {
      const auto is_own = [&](const NearSurface& near) {
        return near.instance.body == body && near.instance.image == instance.image;
      };
      const auto begin = std::ranges::find_if(surfaces, is_own);
      const std::span<const NearSurface> own(begin, std::find_if_not(begin, surfaces.end(), is_own));
      const Vec3 center = to_real(cell - instance.shift);
      if (!own.empty() || touch(scene_.shape(body).traits().bounds, {center, center}))
        shapes_.emplace_back(scene_, instance, cell, own, result_.aligned, result_.thin);
    }
  }

  int add_fork(const PlaneTree::Fork& fork) {
    result_.tree.forks.push_back(fork);
    return int(result_.tree.forks.size()) - 1;
  }

  int split_box(const Box& box) {
    BoxContents contents;
    for (const LocalShape& shape : shapes_) shape.add_to(contents, box);
    const int axis = contents.split_axis;
    if (axis < 0) {
      interiors_of_box_.push_back(std::move(contents.interiors));
      return split_by_patches(contents.patches);
    }
    Box low = box, high = box;
    low.max[axis] = high.min[axis] = (box.min[axis] + box.max[axis]) / 2;
    return add_fork({below_coordinate(axis, low.max[axis]), split_box(low), split_box(high), axis});
  }

  /// Patches that lie in one plane, within their tolerance, share it. So bodies in contact leave no gap.
  int split_by_patches(std::span<const FlatPatch> patches) {
    if (patches.empty()) {
      box_of_leaf_.push_back(int(interiors_of_box_.size()) - 1);
      return PlaneTree::link_to_leaf(int(box_of_leaf_.size()) - 1);
    }
    const FlatPatch& largest = *std::ranges::max_element(
        patches, {}, [](const FlatPatch& patch) { return patch.polygon.measure().area; });
    const HalfSpace plane = largest.plane;
    std::vector<FlatPatch> back, front;
    for (const FlatPatch& patch : patches) {
      if (&patch == &largest) continue;
      const HeightRange heights = patch.polygon.heights(plane);
      if (heights.low < -patch.tolerance) back.emplace_back(patch).polygon.clip(plane);
      if (heights.high > patch.tolerance) front.emplace_back(patch).polygon.clip(plane.flipped());
    }
    return add_fork({plane, split_by_patches(back), split_by_patches(front)});
  }

  /// A part is the sum of the cones from the cell's centre to its faces.
  void add_face(int leaf, const AreaMoment& size, double height) {
    const double dimensions = scene_.domain().dimensions;
    ConvexPart& part = result_.parts[leaf];
    part.volume += height * size.area / dimensions;
    part.moment += height / (dimensions + 1) * size.moment;
    part.surface.add(size);
  }

  void add_contacts(int link) {
    if (link < 0) return;
    const PlaneTree& tree = result_.tree;
    const PlaneTree::Fork& fork = tree.forks[link];
    const HalfSpace& plane = fork.plane;
    const bool is_seam = fork.halved_axis >= 0 && !result_.aligned.has(fork.halved_axis, plane.offset);
    ConvexPolygon section(plane, unit_cell);
    for (const HalfSpace& half : path_) section.clip(half);
    tree.for_each_part(fork.back, section, [&](int back, const ConvexPolygon& behind) {
      tree.for_each_part(fork.front, behind, [&](int front, const ConvexPolygon& polygon) {
        PartContact contact{back, front, plane.normal, polygon.measure(), filled_with_fluid, is_seam};
        add_face(back, contact.size, plane.offset);
        add_face(front, contact.size, -plane.offset);
        const ThinCover cover = thin_cover_of(polygon, plane.normal, result_.thin);
        if (cover.size.area > 0)
          result_.contacts.push_back({back, front, plane.normal, cover.size, cover.body});
        contact.size.add(cover.size, -1);
        if (contact.size.area > 0) result_.contacts.push_back(contact);
      });
    });
    path_.push_back(plane);
    add_contacts(fork.back);
    path_.back() = plane.flipped();
    add_contacts(fork.front);
    path_.pop_back();
  }

  void add_sides() {
    for (int side = 0; side < 2 * scene_.domain().dimensions; ++side) {
      result_.tree.for_each_part(result_.tree.root, side_of_cell(side / 2, 2 * (side % 2) - 1),
                                 [&](int leaf, const ConvexPolygon& polygon) {
                                   const AreaMoment size = polygon.measure();
                                   add_face(leaf, size, 0.5);
                                   result_.parts[leaf].side_area += size.area;
                                 });
    }
  }

  void fill_parts() {
    std::vector<ConvexPart>& parts = result_.parts;
    for (int leaf = 0; leaf < int(parts.size()); ++leaf) {
      // Unlike its own centroid, that of a part's surface is safe from rounding however thin the part is.
      if (parts[leaf].surface.area > 0)
        parts[leaf].filling = filling_at(leaf, parts[leaf].surface.centroid());
    }
    for (PartContact& contact : result_.contacts) {
      if (std::min(parts[contact.back].filling, parts[contact.front].filling) != filled_with_fluid)
        contact.thin_wall = filled_with_fluid;
    }
  }

  [[nodiscard]] Filling filling_at(int leaf, Vec3 point) const {
    for (int index = int(bodies_.size()) - 1; index >= 0; --index) {
      const int body = bodies_[index];
      const auto encloses = [&](const ShapeInterior& shape) {
        return shape.body == body && shape.contains(point);
      };
      if (std::ranges::any_of(interiors_of_box_[box_of_leaf_[leaf]], encloses) !=
          is_complement(scene_.bodies()[body]))
        return body;
    }
    return background_;
  }

  const Scene& scene_;
  Filling background_ = filled_with_fluid;  ///< The last body that holds the whole cell.
  std::vector<int> bodies_;                 ///< Later ones whose surfaces are near, in ascending order.
  std::vector<LocalShape> shapes_;
  std::vector<std::vector<ShapeInterior>> interiors_of_box_;
  std::vector<int> box_of_leaf_;
  std::vector<HalfSpace> path_;  ///< These bound the fork whose contacts are being found.
  CellPartition result_;
};

}  // namespace

ThinCover thin_cover_of(const ConvexPolygon& polygon, Vec3 normal, std::span<const ThinTriangle> triangles) {
  constexpr double nearness = 10 * thin_wall_tolerance, rounding = 1e-9;
  if (triangles.empty()) return {};
  ThinCover cover;
  std::vector<ConvexPolygon> open{polygon};  // Triangles may lie on each other, as those of a flat box do.
  for (const ThinTriangle& triangle : triangles) {
    const double cosine = dot(normal, triangle.plane.normal);
    if (std::abs(cosine) < 0.5) continue;
    const HeightRange heights = polygon.heights(triangle.plane);
    if (heights.low > nearness || heights.high < -nearness) continue;
    std::array<HalfSpace, 3> flanks;
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3 from = triangle.corners[corner];
      const Vec3 outward = cross(triangle.corners[(corner + 1) % 3] - from, cosine * normal);
      flanks[corner] = {outward, dot(outward, from)};
    }
    for (std::size_t index = open.size(); index-- > 0;) {
      ConvexPolygon overlap = open[index];
      for (const HalfSpace& flank : flanks) overlap.clip(flank);
      if (overlap.empty() || !overlap.heights(triangle.plane).is_within(nearness)) continue;
      cover.size.add(overlap.measure());
      cover.body = triangle.body;
      ConvexPolygon rest = std::exchange(open[index], {});
      for (const HalfSpace& flank : flanks) {
        if (rest.heights(flank).high > 0) open.push_back(rest.within(flank.flipped()));
        rest.clip(flank);
      }
    }
  }
  if (cover.size.area < rounding) return {};
  if (const AreaMoment whole = polygon.measure(); cover.size.area > whole.area - rounding) cover.size = whole;
  return cover;
}

CellPartition partition_cell(const Scene& scene, std::span<const NearSurface> surfaces,
                             std::span<const BodyRun> runs) {
  return CellSplitter(scene, surfaces, runs).split();
}

}  // namespace ostro
