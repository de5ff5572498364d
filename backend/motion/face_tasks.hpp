// Where a body reaches through a face of the domain, that part of the face moves with it.
//
// The step has bounced the populations back as if the face were at rest. A moving wall would have added
// 6 w c . u to each, whose mass and momentum are added here, before the markers read the flow.
#pragma once

#include <algorithm>

#include "backend/motion/force_tasks.hpp"

namespace ostro {

template <Lattice L, class Precision>
struct MoveCoveredFace {
  using Real = typename Precision::Real;
  static constexpr bool frees_tiles = false;

  MotionJob job;

  [[nodiscard]] bool is_needed() const {
    return std::ranges::any_of(job.faces, [](FaceHold hold) { return hold != FaceHold::nothing; });
  }

  [[nodiscard]] OSTRO_INLINE bool wants_tile(Int3 first) const {
    const Int3 begin = first + job.sweep.origin, end = begin + BodyTiles::extents(L::dimensions);
    return begin.x <= 0 || end.x >= job.level_cells.x || begin.y <= 0 || end.y >= job.level_cells.y ||
           (L::dimensions == 3 && (begin.z <= 0 || end.z >= job.level_cells.z));
  }

  OSTRO_INLINE void operator()(Int3 cell, int owner, LoadTally& /*tally*/) const {
    if (!job.holds_flow(cell)) return;
    const Int3 in_level = cell_in_level(job, cell);
    for (int face = 0; face < 2 * L::dimensions; ++face) {
      const int axis = face / 2;
      if (job.faces[face] == FaceHold::nothing ||
          in_level[axis] != (face % 2 == 0 ? 0 : job.level_cells[axis] - 1))
        continue;
      Vec3 inward;
      inward[axis] = face % 2 == 0 ? 1 : -1;
      const NearBody near = job.body_at(in_level, owner);
      if (near.solid_share() > 0 && !job.bodies.shapes[near.index].is_free)
        move_face(cell, near, face, inward);
    }
  }

 private:
  OSTRO_INLINE void move_face(Int3 cell, const NearBody& near, int face, Vec3 inward) const {
    const Vec3 on_face = to_real(cell_in_level(job, cell)) - 0.5 * inward;
    const Real covered = job.bodies.measure(near.index, on_face, 1).solid_share();
    // A rigid motion has the same speed along a link at all of its points.
    const Vec3 rigid = job.bodies.velocity(near);
    const Real entering = covered * Real(dot(rigid, inward));
    const bool holds_all = job.faces[face] == FaceHold::all_flow;
    if (covered == 0 || (entering == 0 && !holds_all)) return;

    const StoredFlow<L, Precision> flow{job.sweep.target};
    const Place place = job.sweep.target.place_of(job.sweep.layout, cell);
    flow.calm(place, covered);  // The resting face has left a false stress.
    // A piston's hidden end has no pressure, and so bears no load.
    const bool is_hidden_end =
        entering != 0 && near.distance < -3 && !job.bodies.shapes[near.index].distance.is_complement;
    Moments<Real> change{is_hidden_end ? -flow.density(place) : entering, {}};
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      const Real held = axis == face / 2 ? 1 : holds_all ? Real(1.0 / 3) : 0;
      change.velocity[axis] = covered * held * Real(rigid[axis]);
    });
    flow.add(place, flow.velocity(place).velocity, change, job.seed_at<L, Precision>(cell) + 1);
  }
};

}  // namespace ostro
