// The forces of moving bodies on the stored flow, for both back ends. boundary/immersed_wall.hpp has the
// rule.
#pragma once

#include "backend/motion/stored_flow.hpp"

namespace ostro {

/// A halo's cell across a periodic face counts as its owner, so that both round alike.
OSTRO_INLINE Int3 cell_in_level(const MotionJob& job, Int3 cell) {
  cell += job.sweep.origin;
  unroll<3>([&]<int axis>() OSTRO_LAMBDA {
    if (cell[axis] < 0 || cell[axis] >= job.level_cells[axis])
      cell[axis] = modulo(cell[axis], job.level_cells[axis]);
  });
  return cell;
}

/// A thread's share of the loads. It adds up the terms of one body at a time.
struct LoadTally {
  LoadSum* totals = nullptr;
  int shape = 0;
  LoadSum sum;

  OSTRO_INLINE void add(int to_shape, Vec3 arm, Vec3 force) {
    if (to_shape != shape) hand_in();
    shape = to_shape;
    sum.add(arm, force);
  }
  OSTRO_INLINE void hand_in() {
    unroll<LoadSum::size>([&]<int k>() OSTRO_LAMBDA {
      if (sum.counts[k] != 0) fetch_and_add(&totals[shape].counts[k], sum.counts[k]);
    });
    sum = {};
  }
};

template <Lattice L, class Precision>
struct PullMarker {
  using Real = typename Precision::Real;

  MotionJob job;
  bool only_predicts = false;

  OSTRO_INLINE void operator()(std::uint32_t item, LoadTally& tally) const {
    const BodyPoint marker = job.points[item];
    if (only_predicts && !job.bodies.shapes[marker.shape].is_free) return;
    const PlacedPoint<L::dimensions, Real> placed(job, marker);
    const Vec3 wall = job.bodies.states[marker.shape].velocity_at(placed.arm);
    placed.for_each_image(job, [&](const PointCells<L::dimensions>& cells) OSTRO_LAMBDA {
      using Row = RowValues<Real>;
      Row phi(0), weight(0), slip[3] = {phi, phi, phi};
      cells.for_each_row(job, placed.phi, [&](const MarkerRow<Real>& row) OSTRO_LAMBDA {
        const Moments<Row> m = StoredFlow<L, Precision>{job.sweep.target}.velocity(row);
        unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
          slip[axis] = slip[axis] + row.phi * (Row(Real(wall[axis])) - m.velocity[axis]);
        });
        phi = phi + row.phi;
        weight = weight + row.phi * Row::from([&](int x) OSTRO_LAMBDA {
                            return Real(job.skin[row.places[x]].weight);
                          });
      });
      const Real open = phi.sum();
      if (open == 0) return;
      const Triple<Real> force = Real(marker.area) *
                                 marker_strength(Real(1 / SkinCell::weight_counts) * weight.sum(), open) *
                                 Triple<Real>{slip[0].sum(), slip[1].sum(), slip[2].sum()};
      const Vec3 given = only_predicts ? double{open} * Vec3{force.x, force.y, force.z}
                                       : spread_over(cells, placed.phi, Real(SkinCell::force_counts) * force);
      if (cells.is_owned) tally.add(marker.shape, placed.arm, -given);
    });
  }

 private:
  /// Returns the force that the cells get, after its rounding.
  [[nodiscard]] OSTRO_INLINE Vec3 spread_over(const PointCells<L::dimensions>& cells,
                                              const Real (&kernel)[3][marker_width],
                                              Triple<Real> counts) const {
    Triple<int> sum;
    // A force that is too large or not finite must give the same bits on every back end.
    if (!(dot(counts, counts) < Real(0x1p60))) return {};
    cells.for_each_row(job, kernel, [&](const MarkerRow<Real>& row) OSTRO_LAMBDA {
      unroll<marker_width>([&]<int x>() OSTRO_LAMBDA {
        const Real phi = row.phi.of[x];
        const Triple<int> own{nearest_whole(phi * counts.x), nearest_whole(phi * counts.y),
                              L::dimensions == 3 ? nearest_whole(phi * counts.z) : 0};
        sum += own;
        SkinCell& cell = job.skin[row.places[x]];
        const std::int64_t both = own.x + own.y * (std::int64_t{1} << 32);
        fetch_and_add(&cell.across, static_cast<unsigned long long>(both));
        if constexpr (L::dimensions == 3) fetch_and_add(&cell.along, own.z);
      });
    });
    return Vec3{double(sum.x), double(sum.y), double(sum.z)} / SkinCell::force_counts;
  }
};

template <Lattice L, class Precision>
struct ApplyToCell {
  using Real = typename Precision::Real;
  using Sites = Scheme<L, void, NativePrecision<Real>, true>;

  static constexpr bool frees_tiles = true;

  MotionJob job;

  [[nodiscard]] OSTRO_INLINE bool wants_tile(Int3 /*first*/) const { return true; }

  OSTRO_INLINE void operator()(Int3 cell, int owner, LoadTally& tally) const {
    const Sweep& sweep = job.sweep;
    const GridLayout& layout = sweep.layout;
    if (!job.holds_flow(cell)) return;
    const Place place = sweep.target.place_of(layout, cell);
    const SkinCell skin = job.skin[place];
    const bool is_pulled = skin.across != 0 || skin.along != 0;
    if (is_pulled || skin.weight != 0) job.skin[place] = {};

    const NearBody near = job.body_at(cell_in_level(job, cell), owner);
    const bool is_covered = near.solid_share() > 0;
    if (!is_pulled && !is_covered) return;

    const StoredFlow<L, Precision> flow{sweep.target};
    const Moments<Real> m = flow.velocity(place);
    const auto x = int(std::uint32_t(skin.across));
    const auto y = int(std::uint32_t((skin.across - static_cast<unsigned long long>(std::int64_t{x})) >> 32));
    const auto unit = Real(1 / SkinCell::force_counts);
    Moments<Real> change{0, {unit * Real(x), unit * Real(y), unit * Real(skin.along)}};
    if (is_covered) drive_core(cell, near, m, change, tally);
    flow.add(place, m.velocity, change, job.seed_at<L, Precision>(cell));
  }

 private:
  /// What accelerates the fluid within a body is no load of the real fluid, and neither is the force that the
  /// lattice gives it.
  OSTRO_INLINE void drive_core(Int3 cell, const NearBody& near, const Moments<Real>& m, Moments<Real>& change,
                               LoadTally& tally) const {
    const BodyState &now = job.bodies.states[near.index], &before = job.before[near.index];
    const Vec3 rigid = now.velocity_at(near.arm);
    const MovingShape& shape = job.bodies.shapes[near.index];

    const Real share = core_share(Real(-near.distance), Real(job.core_viscosity), shape.is_light);
    const Site<Real> site = Sites::own_site(job.sweep, cell);
    const Vec3 acceleration = now.velocity - before.velocity + cross(now.spin - before.spin, near.arm) +
                              cross(now.spin, cross(now.spin, near.arm));
    Vec3 load;
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      const Real force = share * (Real(rigid[axis]) - m.velocity[axis] - change.velocity[axis]);
      change.velocity[axis] += force;
      load[axis] = near.solid_share() * (acceleration[axis] - site.force[axis]) - force;
    });
    if (!job.owned.contains(cell)) return;
    tally.add(near.index, near.arm, shape.distance.is_complement ? load_of_rim(cell, near, load) : load);
  }

  /// The fluid outside a drum is pushed about by the box. Only a rim of it counts, which fades out from 3
  /// to 5.5 cells deep, with the pressure that the rest puts on that.
  [[nodiscard]] OSTRO_INLINE Vec3 load_of_rim(Int3 cell, const NearBody& near, Vec3 load) const {
    constexpr double width = 2.5;
    const double part = (near.distance + 5.5) / width;
    if (part <= 0 || part >= 1) return part <= 0 ? Vec3{} : load;
    const Buffer& target = job.sweep.target;
    const double pressure =
        StoredFlow<L, Precision>{target}.density(target.place_of(job.sweep.layout, cell)) / 3;
    return part * part * (3 - 2 * part) * load -
           6 / width * part * (1 - part) * pressure * job.bodies.normal(near);
  }
};

}  // namespace ostro
