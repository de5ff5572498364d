// A moving body's shape where it is at some time, for pictures and files.
#pragma once

#include "core/domain.hpp"
#include "core/pose.hpp"
#include "geometry/body.hpp"

namespace ostro {

/// Returns the state of the body's periodic image whose middle lies in the domain.
BodyState image_in_domain(const Body& body, const Domain& domain, BodyState state);

/// Returns where a point of the shape, as the case gives it, has gone.
inline Vec3 moved_point(const Body& body, const BodyState& state, Vec3 given) {
  return state.to_domain(given - body.center);
}

/// Returns the shape of that image. A box becomes a polygon or a mesh, and a polygon must turn about z alone.
Shape moved_shape(const Body& body, const Domain& domain, const BodyState& state);

}  // namespace ostro
