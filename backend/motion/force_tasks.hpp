// The forces of moving bodies on the stored flow, for both back ends. boundary/immersed_wall.hpp has the
// rule.
#pragma once

#include "backend/coupling/coupling_tasks.hpp"
#include "backend/motion/point_tasks.hpp"

namespace ostro {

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
      if (sum.counts[k] != 0) add_shared(&totals[shape].counts[k], sum.counts[k]);
    });
    sum = {};
  }
};

/// Reads and changes the flow of single cells, whatever they store.
template <Lattice L, class Precision>
struct StoredFlow {
  using Real = typename Precision::Real;
  using Stored = typename Precision::Stored;

  const Buffer& buffer;

  /// Gives a population, or the number that stands for a moment.
  static OSTRO_INLINE Real number(Stored stored) {
    if constexpr (MomentCodec<Precision>) {
      return Real(stored);
    } else {
      return Precision::decode(stored);
    }
  }

  [[nodiscard]] OSTRO_INLINE Moments<Real> velocity(Place place) const {
    return stored_velocity<L, Precision, Real>(
        [&](int k) OSTRO_LAMBDA { return number(buffer.direction<Stored>(k)[place]); });
  }

  [[nodiscard]] OSTRO_INLINE Moments<RowValues<Real>> velocity(const MarkerRow<Real>& row) const {
    const auto read = [&](const auto& place_at) OSTRO_LAMBDA {
      return stored_velocity<L, Precision, RowValues<Real>>([&](int k) OSTRO_LAMBDA {
        const Stored* values = buffer.direction<Stored>(k);
        return RowValues<Real>::from([&](int x) OSTRO_LAMBDA { return number(values[place_at(x)]); });
      });
    };
#ifndef __CUDA_ARCH__
    if (row.is_whole) return read([&](int x) OSTRO_LAMBDA { return std::size_t{row.places[0]} + x; });
#endif
    return read([&](int x) OSTRO_LAMBDA { return row.places[x]; });
  }

  [[nodiscard]] OSTRO_INLINE Real density(Place place) const {
    if constexpr (MomentCodec<Precision>) {
      return MomentAccess<L, Precision>{buffer}.value(0, place);
    } else {
      Real sum = 0;
      for (int i = 0; i < L::directions; ++i) sum += number(buffer.direction<Stored>(i)[place]);
      return sum;
    }
  }

  /// Takes a share out of all that is no equilibrium.
  OSTRO_INLINE void calm(Place place, Real share) const {
    if constexpr (MomentCodec<Precision>) {
      using Cell = CellMoments<L, float>;
      Cell m = MomentAccess<L, Precision>{buffer}.read(place);
      for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA { m.stress(a, b) *= 1 - share; });
      MomentAccess<L, Precision>{buffer}.template write<Cell::first_stress>(place, m, 0);
    } else {
      Populations<L, Real> f;
      for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { f[i] = number(buffer.direction<Stored>(i)[place]); });
      const Moments<Real> m = moments_of<L>(f);
      for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
        const Real balanced = equilibrium(Real(weight<L, i>), ostro::velocity<L, i>(), m);
        buffer.direction<Stored>(i)[place] = Precision::encode(f[i] + share * (balanced - f[i]));
      });
    }
  }

  /// Only the equilibrium changes (Kupershtokh et al. 2009, Comput. Math. Appl. 58, 965).
  OSTRO_INLINE void add(Place place, const Real (&old)[3], const Moments<Real>& change,
                        std::uint32_t seed) const {
    if constexpr (MomentCodec<Precision>) {
      const MomentAccess<L, Precision> access{buffer};
      CellMoments<L, float> m{};
      m.density() = access.value(0, place) + change.density;
      unroll<L::dimensions>([&]<int axis>()
                                OSTRO_LAMBDA { m.velocity(axis) = old[axis] + change.velocity[axis]; });
      access.template write<0, 1 + L::dimensions>(place, m, seed);
    } else {
      Real sum[3] = {}, isotropic = change.density;
      unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
        sum[axis] = old[axis] + old[axis] + change.velocity[axis];
        isotropic -= Real(1.5) * sum[axis] * change.velocity[axis];
      });
      for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
        const Real added = isotropic + project<L, i>(change.velocity) * (3 + Real(4.5) * project<L, i>(sum));
        Stored& f = buffer.direction<Stored>(i)[place];
        f = Precision::encode(Precision::decode(f) + Real(weight<L, i>) * added);
      });
    }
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
        add_shared(&cell.across, static_cast<unsigned long long>(own.x + own.y * (std::int64_t{1} << 32)));
        if constexpr (L::dimensions == 3) add_shared(&cell.along, own.z);
      });
    });
    return Vec3{double(sum.x), double(sum.y), double(sum.z)} / SkinCell::force_counts;
  }
};

template <Lattice L, class Precision>
struct ApplyToCell {
  using Real = typename Precision::Real;
  using Sites = Scheme<L, void, NativePrecision<Real>, true>;

  MotionJob job;

  OSTRO_INLINE void operator()(Int3 cell, int owner, LoadTally& tally) const {
    const Sweep& sweep = job.sweep;
    const GridLayout& layout = sweep.layout;
    if (!CellBox{{}, layout.cells}.contains(cell) ||
        (job.closed != nullptr && has_cell(job.closed, layout, cell)))
      return;
    const Place place = sweep.target.place_of(layout, cell);
    const SkinCell skin = job.skin[place];
    const bool is_pulled = skin.across != 0 || skin.along != 0;
    if (is_pulled || skin.weight != 0) job.skin[place] = {};

    const Int3 in_level = cell + sweep.origin;
    const Vec3 point = to_real(in_level);
    const NearBody near = owner == BodyTiles::several_owners ? job.bodies.nearest(point, 1)
                                                             : job.bodies.measure(owner - 1, point, 1);
    const bool is_covered = near.solid_share() > 0;
    if (!is_pulled && !is_covered) return;

    const StoredFlow<L, Precision> flow{sweep.target};
    const Moments<Real> m = flow.velocity(place);
    const auto x = int(std::uint32_t(skin.across));
    const auto y = int(std::uint32_t((skin.across - static_cast<unsigned long long>(std::int64_t{x})) >> 32));
    const auto unit = Real(1 / SkinCell::force_counts);
    Moments<Real> change{0, {unit * Real(x), unit * Real(y), unit * Real(skin.along)}};
    if (is_covered) drive_core(cell, near, m, change, tally);
    flow.add(place, m.velocity, change, ~rounding_seed(wrapped(in_level), sweep.rows.force->step));
  }

 private:
  /// A halo's cell must round as its owner does.
  [[nodiscard]] OSTRO_INLINE Int3 wrapped(Int3 cell) const {
    if constexpr (std::is_same_v<Precision, Moments16>)
      unroll<L::dimensions>([&]<int axis>()
                                OSTRO_LAMBDA { cell[axis] = modulo(cell[axis], job.level_cells[axis]); });
    return cell;
  }

  /// What accelerates the fluid within a body is no load of the real fluid, and neither is the force that the
  /// lattice gives it.
  OSTRO_INLINE void drive_core(Int3 cell, const NearBody& near, const Moments<Real>& m, Moments<Real>& change,
                               LoadTally& tally) const {
    const BodyState &now = job.bodies.states[near.index], &before = job.before[near.index];
    const Vec3 rigid = now.velocity_at(near.arm);
    const MovingShape& shape = job.bodies.shapes[near.index];
    if (!shape.is_free) pass_through_faces(cell, near, rigid, change);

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

  /// Where a body reaches through a face, the face moves with it. Deep within, the pressure there tends to
  /// zero as fast as the body passes, so that a piston's hidden end bears no load.
  OSTRO_INLINE void pass_through_faces(Int3 cell, const NearBody& near, Vec3 rigid,
                                       Moments<Real>& change) const {
    const Int3 in_level = cell + job.sweep.origin;
    for (int face = 0; face < 2 * L::dimensions; ++face) {
      const int axis = face / 2;
      if (job.faces[face] == FaceHold::nothing ||
          in_level[axis] != (face % 2 == 0 ? 0 : job.level_cells[axis] - 1))
        continue;
      Vec3 inward;
      inward[axis] = face % 2 == 0 ? 1 : -1;
      const Real covered = job.bodies.measure(near.index, to_real(in_level) - 0.5 * inward, 1).solid_share();
      // A rigid motion has the same speed along a link at all of its points.
      const Real entering = covered * Real(dot(rigid, inward));
      if (covered == 0 || (entering == 0 && job.faces[face] == FaceHold::normal_flow)) continue;
      // The face has bounced the populations back as if it were at rest, which leaves a false stress.
      const Buffer& target = job.sweep.target;
      const StoredFlow<L, Precision> flow{target};
      const Place place = target.place_of(job.sweep.layout, cell);
      flow.calm(place, covered);
      change.density += entering;
      if (near.distance < -3 && !job.bodies.shapes[near.index].distance.is_complement)
        change.density -= (entering < 0 ? -entering : entering) * flow.density(place);
      unroll<L::dimensions>([&]<int part>() OSTRO_LAMBDA {
        const Real held = part == axis ? 1 : job.faces[face] == FaceHold::all_flow ? Real(1.0 / 3) : 0;
        change.velocity[part] += covered * held * Real(rigid[part]);
      });
    }
  }
};

}  // namespace ostro
