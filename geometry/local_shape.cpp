#include "geometry/local_shape.hpp"

#include <utility>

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

/// Adds a convex shape, with only those of its half-spaces that cut the box.
void add_convex_shape(BoxContents& contents, const Box& box, ShapeInterior shape) {
  const int given = std::exchange(shape.half_count, 0);
  for (int index = 0; index < given; ++index) {
    const HalfSpace half = shape.halves[index];
    const double height = half.height(middle_of_box(box));
    const double reach = dot(half.normal, toward_corner(box, half.normal));
    if (height + reach <= on_surface) continue;
    if (height - reach >= -on_surface) return;
    shape.halves[shape.half_count++] = half;
  }
  for (const HalfSpace& half : std::span(shape.halves).first(shape.half_count))
    contents.patches.push_back({half, ConvexPolygon(half, box)});
  contents.interiors.push_back(shape);
}

bool lies_in_side_of(const Box& box, const ConvexPolygon& polygon) {
  const Box bounds = box_around(polygon.corners());
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.max[axis] <= box.min[axis] + on_surface || bounds.min[axis] >= box.max[axis] - on_surface)
      return true;
  }
  return false;
}

/// Counts the planes in which the patches lie, but stops at `most`.
int count_planes(std::span<const FlatPatch> patches, int most) {
  std::vector<HalfSpace> planes;
  for (const FlatPatch& patch : patches) {
    const auto holds_patch = [&](const HalfSpace& plane) {
      return patch.polygon.heights(plane).is_within(on_surface);
    };
    if (std::ranges::none_of(planes, holds_patch)) planes.push_back(patch.plane);
    if (int(planes.size()) == most) break;
  }
  return int(planes.size());
}

int longest_axis_of(Vec3 sides, int dimensions) {
  int longest = 0;
  for (int axis = 1; axis < dimensions; ++axis) {
    if (sides[axis] > sides[longest]) longest = axis;
  }
  return longest;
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
  return std::all_of(halves.begin(), halves.begin() + half_count,
                     [&](const HalfSpace& half) { return half.height(point) <= 0; });
}

LocalShape::LocalShape(const Scene& scene, const Instance& instance, Int3 cell,
                       std::span<const NearSurface> surfaces, AlignedWalls& aligned,
                       std::vector<ThinTriangle>& thin)
    : scene_(&scene),
      shape_(&scene.shape(instance.body)),
      flat_{.body = instance.body, .origin = to_real(cell - instance.shift)} {
  if (surfaces.empty()) return;
  const auto add_face = [&](Vec3 normal, double offset) {
    const HalfSpace half{normal, offset - dot(normal, flat_.origin)};
    flat_.halves[flat_.half_count++] = half;
    aligned.note(half);
  };
  is_convex_ = surfaces.front().facet < 0;
  if (!is_convex_) {
    read_facets(surfaces, aligned, thin);
  } else if (const auto box = solid_box_of(scene, instance.body)) {
    for (int axis = 0; axis < scene.domain().dimensions; ++axis) {
      const Vec3 normal = below_coordinate(axis, 0).normal;
      add_face(normal, box->max[axis]);
      add_face(-normal, -box->min[axis]);
    }
  } else if (const auto round = shape_->round_form(); round && round->half_length < unbounded) {
    for (const Vec3 normal : {round->axis, -round->axis})
      add_face(normal, dot(normal, round->center) + round->half_length);
  }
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
  } else if (const auto round = shape_->round_form()) {
    add_round(contents, box, *round);
  } else {
    add_convex_shape(contents, box, flat_);
  }
}

// The squared distance from the centre or the axis is quadratic in the step from the middle of the box. With
// its mean in place of the quadratic term, the surface is a plane, and the volume has no bias. For a sphere,
// and for a cylinder along an axis, the planes of neighbouring boxes meet without a gap.
void LocalShape::add_round(BoxContents& contents, const Box& box, const RoundForm& round) const {
  constexpr double boxes_per_radius = 3;
  const int dimensions = scene_->domain().dimensions;
  const Vec3 middle = middle_of_box(box), arm = flat_.origin + middle - round.center;
  const Vec3 radial = arm - dot(arm, round.axis) * round.axis;
  Vec3 across;  // These are the box's sides, as seen along the axis.
  for (int axis = 0; axis < dimensions; ++axis)
    across[axis] =
        (box.max[axis] - box.min[axis]) * std::sqrt(std::max(0.0, 1 - round.axis[axis] * round.axis[axis]));
  const double distance = norm(radial), reach = norm(box.max - box.min) * 0.6;
  if (distance > round.radius + reach) return;
  ShapeInterior shape = flat_;
  if (distance > round.radius - reach) {
    const int longest = longest_axis_of(across, dimensions);
    if (across[longest] > std::max(round.radius / boxes_per_radius, shortest_box_side)) {
      contents.split_axis = longest;
      return;
    }
    const double excess = distance * distance + dot(across, across) / 12 - round.radius * round.radius;
    if (distance == 0 && excess > 0) return;
    if (distance > 0) {
      const Vec3 normal = radial / distance;
      shape.halves[shape.half_count++] = {normal, dot(normal, middle) - excess / (2 * distance)};
    }
  }
  add_convex_shape(contents, box, shape);
}

void LocalShape::add_facets(BoxContents& contents, const Box& box) const {
  constexpr int always_exact = 2, most_exact = 8;  // These are numbers of planes.
  const std::size_t first = contents.patches.size();
  for (const FlatPatch& facet : facets_) {
    ConvexPolygon& polygon = contents.patches.emplace_back(facet).polygon;
    polygon.clip(box);
    if (polygon.empty() || lies_in_side_of(box, polygon)) contents.patches.pop_back();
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
    shape.halves[shape.half_count++] = *fitted;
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
  const double deviation = most_deviation * sides[longest_axis_of(sides, scene_->domain().dimensions)];
  for (const FlatPatch& patch : patches) {
    if (std::abs(dot(normal, patch.plane.normal)) < least_cosine ||
        !patch.polygon.heights(plane).is_within(deviation))
      return std::nullopt;
  }
  // The two faces of a thin plate fit one plane too, but they have the same on both sides.
  const Vec3 step = toward_corner(grown(box, -on_surface), normal);
  const bool is_front_inside = encloses(middle_of_box(box) + step);
  if (is_front_inside == encloses(middle_of_box(box) - step)) return std::nullopt;
  return is_front_inside ? plane.flipped() : plane;
}

}  // namespace ostro
