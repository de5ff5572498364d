// What the field kernels do to one cell, for both back ends.
#pragma once

#include <cstring>

#include "backend/field_kernels.hpp"
#include "backend/grid/scramble.hpp"
#include "backend/moments/codecs.hpp"
#include "collision/recursive_populations.hpp"
#include "streaming/pull.hpp"

namespace ostro {

template <Lattice L, class Precision>
struct Field : FieldView {
  using Stored = typename Precision::Stored;
  using Real = typename Precision::Real;
  static constexpr int values = MomentCodec<Precision> ? CellMoments<L, Real>::count : L::directions;
  static_assert((L::dimensions + 1) * sizeof(Real) <= values * sizeof(Stored), "moments fit the scratch");

  [[nodiscard]] OSTRO_INLINE bool is_fluid(Int3 cell) const {
    return solid == nullptr || !has_cell(solid, layout, cell);
  }
  [[nodiscard]] OSTRO_INLINE Place place_of(Int3 cell) const { return populations.place_of(layout, cell); }
  [[nodiscard]] OSTRO_INLINE Stored& stored(int direction, Place place) const {
    return populations.direction<Stored>(direction)[place];
  }
  [[nodiscard]] OSTRO_INLINE Real decoded(int value, Place place) const {
    if constexpr (MomentCodec<Precision>) {
      return MomentAccess<L, Precision>{populations}.value(value, place);
    } else {
      return Precision::decode(stored(value, place));
    }
  }
  /// These are of the stored values, in which the velocity is half a force ahead.
  [[nodiscard]] OSTRO_INLINE Moments<Real> moments(Int3 cell) const {
    if constexpr (MomentCodec<Precision>) {
      return MomentAccess<L, Precision>{populations}.measured(place_of(cell));
    } else {
      return PopulationReader<L, Precision>{layout, populations}.moments(cell);
    }
  }
  /// The velocity's components, then the density.
  [[nodiscard]] OSTRO_INLINE Real& staged(int moment, Place place) const {
    return static_cast<Real*>(scratch)[moment * populations.stride + place];
  }

  [[nodiscard]] OSTRO_INLINE Real excess(Int3 cell) const {
    return *buoyancy.excess_at<Real>(layout.place_of(cell));
  }

  [[nodiscard]] OSTRO_INLINE Real half_force(int axis, Int3 cell) const {
    const Real given = half_given_force(axis, cell);
    return buoyancy.exists() ? given + Real(0.5) * excess(cell) * buoyancy.per_kelvin<Real>(axis) : given;
  }

  [[nodiscard]] OSTRO_INLINE Real half_given_force(int axis, Int3 cell) const {
    if (zone.force == nullptr || !zone.holds(layout, cell)) return Real(0.5) * Real(force[axis]);
    return Real(0.5) * Real(force_in_zone[axis]) *
           static_cast<const Real*>(zone.force)[axis * zone.stride + zone.place_of(layout, cell)];
  }

  [[nodiscard]] OSTRO_INLINE Moments<Real> flow(Int3 cell) const {
    Moments<Real> m = moments(cell);
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA { m.velocity[axis] -= half_force(axis, cell); });
    return m;
  }

  template <class Value>
  OSTRO_INLINE void stage(Int3 cell, const Moments<Value>& m) const {
    const Place place = place_of(cell);
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA { staged(axis, place) = Real(m.velocity[axis]); });
    staged(L::dimensions, place) = Real(m.density);
  }

  [[nodiscard]] OSTRO_INLINE Moments<Real> staged_flow(Place place) const {
    return {staged(L::dimensions, place),
            {staged(0, place), staged(1, place), L::dimensions == 3 ? staged(2, place) : Real(0)}};
  }

  /// gradient[a][b] = d u_b / d x_a of the staged field: central differences, one-sided beside a boundary.
  OSTRO_INLINE void staged_gradient(Int3 cell, Real (&gradient)[3][3]) const {
    unroll<L::dimensions>([&]<int a>() OSTRO_LAMBDA {
      constexpr Int3 step{a == 0, a == 1, a == 2};
      const Int3 above = layout.neighbour(cell, step), below = layout.neighbour(cell, -step);
      const bool has_above = !layout.crosses_wall(cell, step) && is_fluid(above);
      const bool has_below = !layout.crosses_wall(cell, -step) && is_fluid(below);
      const Place high = place_of(has_above ? above : cell), low = place_of(has_below ? below : cell);
      const Real per_cell = has_above && has_below ? Real(0.5) : Real(1);
      unroll<L::dimensions>(
          [&]<int b>() OSTRO_LAMBDA { gradient[a][b] = per_cell * (staged(b, high) - staged(b, low)); });
    });
  }

  /// The block's cell for a point of the grid. It may lie outside the block.
  [[nodiscard]] OSTRO_INLINE Int3 cell_at(const CellGrid& grid, Int3 point) const {
    return grid.begin + Int3{point.x * grid.stride.x, point.y * grid.stride.y, point.z * grid.stride.z} -
           origin;
  }
};

template <class Field>
struct StageGivenMoments {
  Field field;
  CellBox box;
  const Moments<double>* moments;
  bool uniform;

  OSTRO_INLINE void operator()(Int3 cell) const {
    if (field.is_fluid(cell))
      field.stage(cell, moments[uniform ? 0 : number_in(box.extents(), cell - box.begin)]);
  }
};

/// f* = f_eq(rho, u + F/2) - (tau - 1) 3 w (c c - I/3) : grad u, the first-order Chapman-Enskog state.
template <Lattice L, class Precision>
struct Initialise {
  using Real = typename Precision::Real;
  Field<L, Precision> field;
  Real tau;
  bool is_recursive;

  OSTRO_INLINE void operator()(Int3 cell) const {
    if (!field.is_fluid(cell)) return;
    const Place place = field.place_of(cell);
    Moments<Real> m = field.staged_flow(place);
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA { m.velocity[axis] += field.half_force(axis, cell); });
    Real gradient[3][3] = {};
    field.staged_gradient(cell, gradient);
    const Real divergence = gradient[0][0] + gradient[1][1] + gradient[2][2];
    const Zone& zone = field.zone;
    const Real own_tau =
        zone.omega != nullptr && zone.holds(field.layout, cell)
            ? Real(1) / static_cast<const Real*>(zone.omega)[zone.place_of(field.layout, cell)]
            : tau;
    CellMoments<L, Real> own;
    own.density() = m.density;
    for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA {
      if constexpr (a == b) own.velocity(a) = m.velocity[a];
      const Real mean = a == b ? Real(2.0 / L::dimensions) * divergence : Real(0);
      own.stress(a, b) = (Real(1) - own_tau) / Real(3) * (gradient[a][b] + gradient[b][a] - mean);
    });
    if constexpr (MomentCodec<Precision>) {
      MomentAccess<L, Precision>{field.populations}.write(place, own,
                                                          rounding_seed(cell + field.origin, ~0U));
    } else if (is_recursive) {
      Populations<L, Real> f;
      recursive_populations(own, f);
      for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { field.stored(i, place) = Precision::encode(f[i]); });
    } else {
      for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
        const Real along[3] = {project<L, i>(gradient[0]), project<L, i>(gradient[1]),
                               project<L, i>(gradient[2])};
        const auto w = Real(weight<L, i>);
        const Real stress = (Real(1) - own_tau) * w * (Real(3) * project<L, i>(along) - divergence);
        field.stored(i, place) = Precision::encode(equilibrium(w, velocity<L, i>(), m) + stress);
      });
    }
  }
};

template <Lattice L, class Precision>
struct TakeMean {
  Field<L, Precision> field;

  OSTRO_INLINE void operator()(Int3 cell) const {
    if (!field.is_fluid(cell)) return;
    const Place place = field.place_of(cell);
    const Buffer other{field.scratch, field.populations.stride};
    for (int i = 0; i < L::directions; ++i) {
      const auto before = Precision::decode(other.direction<typename Precision::Stored>(i)[place]);
      field.stored(i, place) = Precision::encode((field.decoded(i, place) + before) / 2);
    }
  }
};

template <Lattice L, class Precision>
struct HashCell {
  Field<L, Precision> field;
  Int3 domain_cells;

  OSTRO_INLINE void operator()(Int3 cell, HashSums& sums) const {
    if (!field.is_fluid(cell)) return;
    const Place place = field.place_of(cell);
    std::uint64_t digest = scramble(golden_gamma + number_in(domain_cells, cell + field.origin));
    unroll<Field<L, Precision>::values>([&]<int i>() OSTRO_LAMBDA {
      const double value = double(field.decoded(i, place)) + 0.0;  // -0 counts as 0.
      std::uint64_t bits = 0;
      if (value == value) std::memcpy(&bits, &value, sizeof bits);  // Devices differ in their NaNs.
      digest = scramble((digest + golden_gamma) ^ bits);
    });
    sums.add({digest, scramble(digest + golden_gamma)});
  }
};

template <Lattice L, class Precision>
struct PickMoments {
  Field<L, Precision> field;
  CellPicks picks;
  Moments<double>* moments;

  OSTRO_INLINE void operator()(Int3 entry) const {
    const Int3 cell = field.layout.cell_of(picks.cells[entry.x]);
    const auto m = field.moments(cell);
    Moments<double> picked{m.density, {m.velocity[0], m.velocity[1], m.velocity[2]}};
    if (field.buoyancy.exists()) field.buoyancy.take_half_from(picked.velocity, field.excess(cell));
    moments[picks.slots[entry.x]] = picked;
  }
};

template <Lattice L, class Precision>
struct CompareVelocity {
  Field<L, Precision> field;
  CellPicks picks;
  typename Precision::Real* remembered;

  OSTRO_INLINE void operator()(Int3 entry, ChangeSums& sums) const {
    const auto m = field.flow(field.layout.cell_of(picks.cells[entry.x]));
    ChangeSums cell;
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      const double u = m.velocity[axis];
      cell.speed_squared += u * u;
      if (remembered == nullptr) return;
      auto& before = remembered[std::int64_t{picks.slots[entry.x]} * L::dimensions + axis];
      cell.change_squared += (u - before) * (u - before);
      before = m.velocity[axis];
    });
    cell.unbounded_cells = cell.speed_squared < 1 ? 0 : 1;
    sums.add(cell);
  }
};

template <class Field>
struct ReadFlow {
  Field field;
  Patch to;

  OSTRO_INLINE void operator()(Int3 cell) const {
    const bool fluid = field.is_fluid(cell);
    const auto m = fluid ? field.flow(cell) : Moments<typename Field::Real>{};
    const std::int64_t index = to.index_of(cell);
    to(FlowPlane::walls, index) = fluid ? 0 : solid_mark;
    unroll<3>([&]<int axis>() OSTRO_LAMBDA { to(FlowPlane::velocity + axis, index) = m.velocity[axis]; });
    to(FlowPlane::density, index) = m.density;
  }
};

/// Saves to `values`, or loads from it if it is const.
template <Lattice L, class Precision, class Value>
struct MoveStored {
  Field<L, Precision> field;
  CellGrid grid;
  Value* values;

  OSTRO_INLINE void operator()(Int3 point) const {
    const Int3 cell = field.cell_at(grid, point);
    if (!field.owned.contains(cell) || !field.is_fluid(cell)) return;
    const Place place = field.place_of(cell);
    constexpr int count = Field<L, Precision>::values;
    Value* own = values + number_in(grid.extents, point) * count;
    for (int i = 0; i < count; ++i) {
      if constexpr (std::is_const_v<Value>) {
        field.stored(i, place) = own[i];
      } else {
        own[i] = field.stored(i, place);
      }
    }
  }
};

/// Over (entry, direction).
template <class Value>
struct CopyPlaces {
  Buffer from, to;
  const Place *from_places, *to_places;

  OSTRO_INLINE void operator()(Int3 entry) const {
    to.direction<Value>(entry.y)[to_places[entry.x]] = from.direction<Value>(entry.y)[from_places[entry.x]];
  }
};

}  // namespace ostro
