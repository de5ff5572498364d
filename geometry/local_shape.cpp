#include "geometry/local_shape.hpp"

#include <numbers>

#include "geometry/facets.hpp"

namespace ostro {
namespace {

/// Boxes are halved until their sides are this short, in cells, at most.
constexpr double shortest_box_side = 1.0 / 16;

Vec3 middle_of_box(const Box& box) { return 0.5 * (box.min + box.max); }

/// Returns the step from the middle of the box to the corner that lies farthest along the direction.
Vec3 toward_corner(const Box& box, Vec3 direction) {
  const Vec3 half = 0.5 * (box.max - box.min);
  return {std::copysign(half.x, direction.x), std::copysign(half.y, direction.y),
          std::copysign(half.z, direction.z)};
}

int longest_axis_of(Vec3 sides, int dimensions) {
  int longest = 0;
  for (int axis = 1; axis < dimensions; ++axis) {
    if (sides[axis] > sides[longest]) longest = axis;
  }
  return longest;
}

/// Returns the most by which the height of a point of the box differs from that of its middle.
double reach_along(const Box& box, Vec3 normal) { return dot(normal, toward_corner(box, normal)); }

/// Adds a convex shape, with only those of its half-spaces that cut the box.
void add_convex_shape(BoxContents& contents, const Box& box, ShapeInterior shape) {
  constexpr std::size_t most_faces = 12;
  const Vec3 middle = middle_of_box(box);
  std::erase_if(shape.halves, [&](const HalfSpace& half) {
    return half.height(middle) + reach_along(box, half.normal) <= on_surface;
  });
  for (const HalfSpace& half : shape.halves) {
    if (half.height(middle) - reach_along(box, half.normal) >= -on_surface) return;
  }
  // Only a slender cylinder has so many faces in one box. Its section might have too many corners.
  const Vec3 sides = box.max - box.min;
  if (const int longest = longest_axis_of(sides, 3);
      shape.halves.size() > most_faces && sides[longest] > shortest_box_side) {
    contents.split_axis = longest;
    return;
  }
  for (const HalfSpace& half : shape.halves) {
    ConvexPolygon face(half, box);
    for (const HalfSpace& other : shape.halves) {
      if (&other != &half) face.clip(other);
    }
    if (!face.empty()) contents.patches.push_back({half, face});
  }
  contents.interiors.push_back(std::move(shape));
}

/// A cylinder is a prism of the same volume, with sides about a cell wide. Their number is a power of two, so
/// that a pipe's two walls mostly run parallel. Returns its caps, and the sides that face the cell.
std::vector<HalfSpace> faces_of_cylinder(const RoundForm& rod, Vec3 cell) {
  using std::numbers::pi;
  constexpr double widest_side = 1.25;
  double count = rod.radius < 2 * shortest_box_side ? 8 : 32;
  while (count * widest_side < 2 * pi * rod.radius) count *= 2;
  const double step = 2 * pi / count, apothem = rod.radius * std::sqrt(step / 2 / std::tan(step / 2));
  Vec3 first = cross(std::abs(rod.axis.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, rod.axis);
  first = first / norm(first);
  const Vec3 second = cross(rod.axis, first), arm = cell - rod.center;
  const double x = dot(arm, first), y = dot(arm, second), distance = std::hypot(x, y);
  // The whole cell lies within one cell of its centre.
  const double nearest = std::rint(std::atan2(y, x) / step);
  const int spread = int(distance > 1 ? std::asin(1 / distance) / step + 1 : count / 2);
  std::vector<HalfSpace> faces;
  for (int side = -spread; side <= spread && side + spread < count; ++side) {
    const double angle = (nearest + side) * step;
    const Vec3 normal = std::cos(angle) * first + std::sin(angle) * second;
    faces.push_back({normal, apothem - dot(normal, arm)});
  }
  if (rod.half_length == unbounded) return faces;
  for (const Vec3 normal : {rod.axis, -rod.axis})
    faces.push_back({normal, rod.half_length - dot(normal, arm)});
  return faces;
}

bool lies_in_side_of(const Box& box, const FlatPatch& patch) {
  const Box bounds = box_around(patch.polygon.corners()), inner = grown(box, -patch.tolerance);
  return !touch(bounds, inner);
}

/// Counts the planes in which the patches lie, but stops at `most`.
int count_planes(std::span<const FlatPatch> patches, int most) {
  std::vector<HalfSpace> planes;
  for (const FlatPatch& patch : patches) {
    const auto holds_patch = [&](const HalfSpace& plane) {
      return patch.polygon.heights(plane).is_within(patch.tolerance);
    };
    if (std::ranges::none_of(planes, holds_patch)) planes.push_back(patch.plane);
    if (int(planes.size()) == most) break;
  }
  return int(planes.size());
}

}  // namespace

void AlignedWalls::note(const HalfSpace& plane) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(plane.normal[axis]) < 1 - on_surface * on_surface) continue;
    const double coordinate = plane.offset / plane.normal[axis],
                 nearest = std::rint(steps * coordinate) / steps;
    if (std::abs(nearest) <= 0.5 && std::abs(coordinate - nearest) <= on_surface)
      bits_[axis] |= bit_of(nearest);
  }
}

bool ShapeInterior::contains(Vec3 point) const {
  if (exact != nullptr) return exact->enclose(origin + point).inside;
  return std::ranges::all_of(halves, [&](const HalfSpace& half) { return half.height(point) <= 0; });
}

LocalShape::LocalShape(const Scene& scene, const Instance& instance, Int3 cell,
                       std::span<const NearSurface> surfaces, AlignedWalls& aligned,
                       std::vector<ThinTriangle>& thin)
    : scene_(&scene),
      shape_(&scene.shape(instance.body)),
      flat_{.body = instance.body, .origin = to_real(cell - instance.shift)} {
  if (surfaces.empty()) return;
  is_convex_ = surfaces.front().facet < 0;
  if (!is_convex_) {
    read_facets(surfaces, aligned, thin);
  } else if (const auto box = solid_box_of(scene, instance.body)) {
    for (int axis = 0; axis < scene.domain().dimensions; ++axis) {
      flat_.halves.insert(flat_.halves.end(),
                          {below_coordinate(axis, box->max[axis] - flat_.origin[axis]),
                           below_coordinate(axis, box->min[axis] - flat_.origin[axis]).flipped()});
    }
  } else if (const auto round = shape_->round_form(); round && round->axis != Vec3{}) {
    flat_.halves = faces_of_cylinder(*round, flat_.origin);
  }
  for (const HalfSpace& half : flat_.halves) aligned.note(half);
}

void LocalShape::read_facets(std::span<const NearSurface> surfaces, AlignedWalls& aligned,
                             std::vector<ThinTriangle>& thin) {
  const Facets& all = *shape_->facets();
  // A flat sheet lies on its own lid, and a box comes here only if it has no thickness.
  const bool may_be_flat =
      std::holds_alternative<Box>(scene_->bodies()[flat_.body].shape) ||
      std::ranges::any_of(surfaces, [&](const NearSurface& near) { return !all.facets[near.facet].wall; });
  facets_.reserve(surfaces.size());
  for (const NearSurface& near : surfaces) {
    const Facet& facet = all.facets[near.facet];
    std::array<Vec3, 3> corners = all.corners_of(facet);
    for (Vec3& corner : corners) corner = corner - flat_.origin;
    const Vec3 twice_area = cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (twice_area == Vec3{}) continue;
    const Vec3 normal = twice_area / norm(twice_area);
    FlatPatch patch{{normal, dot(normal, corners[0])}, ConvexPolygon(corners)};
    patch.polygon.clip(grown(unit_cell, on_surface));
    if (patch.polygon.empty()) continue;
    aligned.note(patch.plane);
    if (facet.wall &&
        (all.shell_signs[facet.shell] == 0 || (may_be_flat && has_fluid_on_both_sides(patch)))) {
      thin.push_back({corners, patch.plane, flat_.body});
      has_thin_walls_ = true;
      patch.tolerance = thin_wall_tolerance;
    }
    facets_.push_back(patch);
  }
}

bool LocalShape::has_fluid_on_both_sides(const FlatPatch& patch) const {
  const AreaMoment size = patch.polygon.measure();
  if (size.area == 0) return false;
  const Vec3 point = flat_.origin + size.centroid(), step = 2 * on_surface * patch.plane.normal;
  const Enclosure front = shape_->enclose(point + step), back = shape_->enclose(point - step);
  return front.shells == back.shells && front.inside == is_complement(scene_->bodies()[flat_.body]);
}

void LocalShape::add_to(BoxContents& contents, const Box& box) const {
  if (!is_convex_) {
    add_facets(contents, box);
  } else if (const auto round = shape_->round_form(); round && round->axis == Vec3{}) {
    add_sphere(contents, box, *round);
  } else {
    add_convex_shape(contents, box, flat_);
  }
}

// The squared distance from the centre is quadratic in the step from the middle of the box. With its mean in
// place of the quadratic term, the surface is a plane, and the volume has no bias. That term is the same on
// both sides of a side, so the planes of neighbouring boxes meet without a gap.
void LocalShape::add_sphere(BoxContents& contents, const Box& box, const RoundForm& sphere) const {
  constexpr double boxes_per_radius = 3;
  const int dimensions = scene_->domain().dimensions;
  const Vec3 middle = middle_of_box(box), arm = flat_.origin + middle - sphere.center;
  Vec3 sides = box.max - box.min;
  if (dimensions == 2) sides.z = 0;
  const double distance = norm(arm), reach = 0.6 * norm(sides);
  if (distance > sphere.radius + reach) return;
  ShapeInterior shape = flat_;
  if (distance > sphere.radius - reach) {
    const int longest = longest_axis_of(sides, dimensions);
    if (sides[longest] > std::max(sphere.radius / boxes_per_radius, shortest_box_side)) {
      contents.split_axis = longest;
      return;
    }
    const double excess = distance * distance + dot(sides, sides) / 12 - sphere.radius * sphere.radius;
    if (distance == 0 && excess > 0) return;
    if (distance > 0) shape.halves.push_back({arm / distance, (dot(arm, middle) - excess / 2) / distance});
  }
  add_convex_shape(contents, box, std::move(shape));
}

void LocalShape::add_facets(BoxContents& contents, const Box& box) const {
  constexpr int always_exact = 2, most_exact = 8;  // These are numbers of planes.
  const std::size_t first = contents.patches.size();
  for (const FlatPatch& facet : facets_) {
    FlatPatch& patch = contents.patches.emplace_back(facet);
    patch.polygon.clip(box);
    if (patch.polygon.empty() || lies_in_side_of(box, patch)) contents.patches.pop_back();
  }
  const auto patches = std::span(contents.patches).subspan(first);
  ShapeInterior shape = flat_;
  if (patches.empty()) {
    if (encloses(middle_of_box(box))) contents.interiors.push_back(shape);
    return;
  }
  const int planes = count_planes(patches, most_exact + 1);
  if (const auto fitted =
          planes > always_exact && !has_thin_walls_ ? fitted_plane(patches, box) : std::nullopt) {
    contents.patches.resize(first);
    shape.halves.push_back(*fitted);
    add_convex_shape(contents, box, shape);
    return;
  }
  const Vec3 sides = box.max - box.min;
  const int longest = longest_axis_of(sides, scene_->domain().dimensions);
  if (planes > most_exact && sides[longest] > shortest_box_side) contents.split_axis = longest;
  shape.exact = shape_;
  contents.interiors.push_back(shape);
}

std::optional<HalfSpace> LocalShape::fitted_plane(std::span<const FlatPatch> patches, const Box& box) const {
  constexpr double least_cosine = 0.95, most_deviation = 0.05;  // The deviation is a share of the box's side.
  Vec3 area;
  AreaMoment all;
  for (const FlatPatch& patch : patches) {  // The triangles may be wound either way.
    const AreaMoment size = patch.polygon.measure();
    area += std::copysign(size.area, dot(area, patch.plane.normal)) * patch.plane.normal;
    all.add(size);
  }
  if (all.area == 0) return std::nullopt;
  const Vec3 normal = area / norm(area), sides = box.max - box.min;
  const HalfSpace plane{normal, dot(normal, all.centroid())};
  double deviation = 0;
  for (const FlatPatch& patch : patches) {
    if (std::abs(dot(normal, patch.plane.normal)) < least_cosine) return std::nullopt;
    const HeightRange heights = patch.polygon.heights(plane);
    deviation = std::max({deviation, heights.high, -heights.low});
  }
  if (deviation > most_deviation * sides[longest_axis_of(sides, scene_->domain().dimensions)])
    return std::nullopt;
  // With each corner on its true side, the pieces of neighbouring boxes are joined as the true ones are.
  for (const double x : {box.min.x, box.max.x}) {
    for (const double y : {box.min.y, box.max.y}) {
      for (const double z : {box.min.z, box.max.z}) {
        if (std::abs(plane.height({x, y, z})) <= deviation) return std::nullopt;
      }
    }
  }
  // The two faces of a thin plate fit one plane too, but they have the same on both sides.
  const Vec3 step = toward_corner(grown(box, -on_surface), normal);
  const bool is_front_inside = encloses(middle_of_box(box) + step);
  if (is_front_inside == encloses(middle_of_box(box) - step)) return std::nullopt;
  return is_front_inside ? plane.flipped() : plane;
}

}  // namespace ostro
