#include "geometry/moving/faceted_solid.hpp"

#include "geometry/convex_polygon.hpp"

namespace ostro {
namespace {

/// The boxes of long triangles overlap, which slows every search. The corners also get the normal's winding.
void add_in_short_pieces(WettedFace face, std::vector<WettedFace>& faces) {
  constexpr double longest = 16;
  std::vector<ConvexPolygon> pending{ConvexPolygon(face.corners)};
  while (!pending.empty()) {
    const ConvexPolygon piece = pending.back();
    pending.pop_back();
    const std::span<const Vec3> fan = piece.corners();
    const Box box = box_around(fan);
    if (const double length = longest_side(box); length > longest) {
      int axis = 0;
      while (box.max[axis] - box.min[axis] < length) ++axis;
      const HalfSpace half = below_coordinate(axis, (box.min[axis] + box.max[axis]) / 2);
      pending.insert(pending.end(), {piece.within(half), piece.within(half.flipped())});
      continue;
    }
    for (std::size_t last = 2; last < fan.size(); ++last) {
      face.corners = {fan[0], fan[last - 1], fan[last]};
      const double twice_area = dot(cross(fan[last - 1] - fan[0], fan[last] - fan[0]), face.normal);
      if (twice_area < 0) std::swap(face.corners[1], face.corners[2]);
      if (std::abs(twice_area) > 1e-14) faces.push_back(face);
    }
  }
}

bool is_beside_edge(const WettedFace& face, int edge, Vec3 point) {
  const Vec3 from = face.corners[edge];
  return dot(cross(face.corners[(edge + 1) % 3] - from, point - from), face.normal) < -1e-13;
}

Vec3 nearest_on_segment(Vec3 from, Vec3 to, Vec3 point) {
  const Vec3 along = to - from;
  return from + std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0) * along;
}

}  // namespace

FacetedSolid::FacetedSolid(const Body& body, const Domain& domain, const OwnFrame& frame)
    : frame_(frame), shells_(body.shape, body.fluid_inside, domain, frame) {
  for (const WettedFace& face : shells_.wetted_faces()) add_in_short_pieces(face, faces_);
  own_faces_ = faces_.size();
  const Box reach = grown(frame.limits, farthest);
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t count = frame.period[axis] > 0 ? faces_.size() : 0;
    for (std::size_t index = 0; index < 2 * count; ++index) {
      WettedFace image = faces_[index / 2];
      for (Vec3& corner : image.corners)
        corner[axis] += index % 2 == 0 ? frame.period[axis] : -frame.period[axis];
      if (touch(box_around(image.corners), reach)) faces_.push_back(image);
    }
  }
  std::vector<Box> boxes;
  boxes.reserve(faces_.size());
  for (const WettedFace& face : faces_) boxes.push_back(box_around(face.corners));
  tree_ = BoxTree(boxes);
}

SurfaceFoot FacetedSolid::nearest(Vec3 point, const SurfaceFoot& close_by) const {
  const Vec3 at = frame_.within_limits(point);
  SurfaceFoot foot{at, at};
  double squared = farthest * farthest;
  bool is_over_face = false;
  const auto try_face = [&](int index) {
    const WettedFace& face = faces_[index];
    const double height = dot(at - face.corners[0], face.normal);
    if (height * height >= squared) return;
    const auto offer = [&](Vec3 candidate, bool is_inner) {
      const double found = dot(at - candidate, at - candidate);
      if (found >= squared) return;
      squared = found;
      foot.point = candidate;
      foot.face = index;
      is_over_face = is_inner;
    };
    bool is_inner = true;
    for (int edge = 0; edge < 3; ++edge) {
      if (!is_beside_edge(face, edge, at)) continue;
      is_inner = false;
      offer(nearest_on_segment(face.corners[edge], face.corners[(edge + 1) % 3], at), false);
    }
    if (is_inner) offer(at - height * face.normal, true);
  };
  if (close_by.face >= 0) try_face(close_by.face);
  tree_.for_each_nearer(at, squared, try_face);

  foot.distance = std::sqrt(squared);
  bool is_solid = false;
  if (foot.distance + std::abs(close_by.distance) > norm(at - close_by.from) + 0.01 &&
      close_by.distance != 0) {
    is_solid = close_by.distance < 0;  // No surface lies between two balls that overlap.
  } else if (is_over_face) {
    is_solid = !faces_[foot.face].is_sheet && dot(at - foot.point, normal_at(foot)) < 0;
  } else {
    is_solid = shells_.is_solid(at);
  }
  if (is_solid) foot.distance = -foot.distance;
  foot.point += point - at;
  return foot;
}

double FacetedSolid::way_out(Vec3 start, Vec3 direction, double most) const {
  constexpr double stride = 2;  // A short window meets few boxes.
  double way = most;
  for (double done = 0; done < way; done += stride) {
    const Box window = box_around(std::array{start + done * direction, start + (done + stride) * direction});
    tree_.for_each_touching(grown(window, 1e-6), [&](int index) {
      const WettedFace& face = faces_[index];
      const double approach = dot(direction, face.normal);
      if (approach < 1e-6 || face.is_sheet) return;
      const double length = dot(face.corners[0] - start, face.normal) / approach;
      const Vec3 met = start + length * direction;
      if (length > 0 && length < way && !is_beside_edge(face, 0, met) && !is_beside_edge(face, 1, met) &&
          !is_beside_edge(face, 2, met))
        way = length;
    });
  }
  return way;
}

}  // namespace ostro
