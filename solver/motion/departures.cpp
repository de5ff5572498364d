#include "solver/motion/departures.hpp"

#include "geometry/moving/shape_moments.hpp"
#include "geometry/placement.hpp"
#include "solver/level_places.hpp"

namespace ostro {

DepartureWatch::DepartureWatch(const Case& whole, const Level& level, const LevelShape& shape)
    : whole_(&whole), plan_(&level.plan()), body_(shape.body) {
  const Body& body = whole.bodies[body_];
  if (!body.is_free()) {
    const Box bounds = bounds_of(body.shape, whole.domain);
    for_each_cell({{}, {2, 2, 2}}, [&](Int3 side) {
      Vec3& corner = corners_.emplace_back();
      for (int axis = 0; axis < 3; ++axis)
        corner[axis] = (side[axis] == 0 ? bounds.min : bounds.max)[axis] - body.center[axis];
    });
    return;
  }
  corners_.push_back(shape_moments(body, whole.domain).centroid - body.center);
  if (plan_->is_alone() || shape.markers.empty()) return;
  // The outermost markers along the lattice's directions stand for the whole surface.
  for_each_cell({{-1, -1, -1}, {2, 2, 2}}, [&](Int3 direction) {
    const auto height = [&](const SurfacePoint& marker) {
      return dot(widened(marker.position), to_real(direction));
    };
    const SurfacePoint& outermost = *std::ranges::max_element(shape.markers, {}, height);
    outline_.push_back(level.domain().spacing * widened(outermost.position + outermost.normal));
  });
}

bool DepartureWatch::lies_beyond(const BodyState& state, int face) const {
  const Domain& domain = whole_->domain;
  const int axis = face / 2;
  return std::ranges::all_of(corners_, [&](Vec3 corner) {
    const double along = state.to_domain(corner)[axis] - domain.origin[axis];
    return face % 2 == 0 ? along < 0 : along > domain.cells[axis] * domain.spacing;
  });
}

std::optional<Departure> DepartureWatch::test(const BodyState& before, const BodyState& after) const {
  const Domain& domain = whole_->domain;
  for (int face = 0; face < 2 * domain.dimensions; ++face) {
    if (!domain.periodic[face / 2] && lies_beyond(after, face) && !lies_beyond(before, face))
      return Departure{body_, 0, face, after.position};
  }
  // A position that is no number is the flow's divergence, which the run reports as such.
  const bool has_strayed =
      std::isfinite(norm(after.position) + after.rotation.w) &&
      std::ranges::any_of(outline_, [&](Vec3 point) {
        return !is_active_at(*whole_, *plan_, periodic_image(domain, after.to_domain(point)));
      });
  return has_strayed ? std::optional(Departure{body_, 0, -1, after.position}) : std::nullopt;
}

}  // namespace ostro
