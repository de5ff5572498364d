// Showing the moving bodies in a patch. The lattice holds fictitious fluid where they are.
#pragma once

#include "backend/grid/exact_sum.hpp"
#include "backend/grid/stencil.hpp"
#include "backend/motion/frame.hpp"

namespace ostro {

/// Whether a body covers the cell at `point`. A blade may pass between the centres of two cells, and then
/// covers the nearer one, or both if they are about as near.
OSTRO_INLINE bool covers_cell(const BodyFrame& frame, const NearBody& near, Vec3 point) {
  constexpr float slack = 0.05F;
  if (near.distance < 0) return true;
  if (!(near.distance < 0.5F + slack)) return false;
  return near.distance <= frame.measure(near.index, point - frame.normal(near)).distance + slack;
}

/// What becomes of a covered cell.
enum class Covering {
  solid,          ///< It counts as solid.
  body_velocity,  ///< It stays fluid, and gets the body's velocity.
  for_sums,       ///< It gets covered_mark, or counts as solid if it is a ghost.
};

struct MarkCovered {
  BodyFrame frame;
  Patch to;
  Covering covering = Covering::solid;
  const std::uint8_t* spared = nullptr;  ///< If it is set, it tells of each body whether to leave its cells.

  OSTRO_INLINE void operator()(Int3 cell) const {
    const std::int64_t index = to.index_of(cell);
    double& marks = to(FlowPlane::walls, index);
    if (marks == solid_mark) return;
    const Vec3 point = to_real(cell);
    const NearBody near = frame.nearest(point, 1);
    if (!covers_cell(frame, near, point)) return;
    if (spared != nullptr && spared[frame.shapes[near.index].body] != 0) return;
    if (covering == Covering::body_velocity) {
      const Vec3 velocity = frame.velocity(near);
      unroll<3>([&]<int axis>() OSTRO_LAMBDA { to(FlowPlane::velocity + axis, index) = velocity[axis]; });
    } else {
      marks = covering == Covering::for_sums && marks < ghost_mark ? covered_mark : solid_mark;
    }
  }
};

struct CountCovered {
  Patch flow;

  OSTRO_INLINE void operator()(Int3 cell, ExactSum& sum) const {
    if (flow(FlowPlane::walls, cell) == covered_mark) sum.add(1.0);
  }
};

}  // namespace ostro
