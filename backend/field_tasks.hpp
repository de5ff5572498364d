// What the field kernels do to one cell, for both back ends.
#pragma once

#include <cstring>

#include "backend/field_kernels.hpp"
#include "streaming/pull.hpp"

namespace ostro {

template <Lattice L, class Precision>
struct Field : FieldView {
  using Stored = typename Precision::Stored;
  using Real = typename Precision::Real;
  static_assert((L::dimensions + 1) * sizeof(Real) <= L::directions * sizeof(Stored),
                "moments fit the scratch");

  [[nodiscard]] OSTRO_INLINE bool is_fluid(Int3 cell) const {
    return solid == nullptr || !has_cell(solid, layout, cell);
  }
  [[nodiscard]] OSTRO_INLINE Place place_of(Int3 cell) const { return populations.place_of(layout, cell); }
  [[nodiscard]] OSTRO_INLINE Stored& stored(int direction, Place place) const {
    return populations.direction<Stored>(direction)[place];
  }
  /// The velocity's components, then the density.
  [[nodiscard]] OSTRO_INLINE Real& staged(int moment, Place place) const {
    return static_cast<Real*>(scratch)[moment * populations.stride + place];
  }

  [[nodiscard]] OSTRO_INLINE Real half_force(int axis, Place place) const {
    const auto* field = static_cast<const Real*>(force_field);
    return Real(0.5) * Real(force[axis]) *
           (field != nullptr ? field[axis * populations.stride + place] : Real(1));
  }

  /// The buffers hold post-collision values, which are half a force ahead.
  [[nodiscard]] OSTRO_INLINE Moments<Real> flow(Int3 cell) const {
    Moments<Real> m = PopulationReader<L, Precision>{layout, populations}.moments(cell);
    const Place place = place_of(cell);
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA { m.velocity[axis] -= half_force(axis, place); });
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

OSTRO_INLINE std::int64_t number_in(Int3 extents, Int3 point) {
  return (std::int64_t{point.z} * extents.y + point.y) * extents.x + point.x;
}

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

template <class Field>
struct StageOwnMoments {
  Field field;

  OSTRO_INLINE void operator()(Int3 cell) const {
    if (field.is_fluid(cell)) field.stage(cell, field.flow(cell));
  }
};

/// f* = f_eq(rho, u + F/2) - (tau - 1) 3 w (c c - I/3) : grad u, the first-order Chapman-Enskog state.
template <Lattice L, class Precision>
struct Initialise {
  using Real = typename Precision::Real;
  Field<L, Precision> field;
  Real tau;

  OSTRO_INLINE void operator()(Int3 cell) const {
    if (!field.is_fluid(cell)) return;
    const Place place = field.place_of(cell);
    Moments<Real> m = field.staged_flow(place);
    unroll<L::dimensions>([&]<int axis>()
                              OSTRO_LAMBDA { m.velocity[axis] += field.half_force(axis, place); });
    Real gradient[3][3] = {};
    field.staged_gradient(cell, gradient);
    const Real divergence = gradient[0][0] + gradient[1][1] + gradient[2][2];
    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
      const Real along[3] = {project<L, i>(gradient[0]), project<L, i>(gradient[1]),
                             project<L, i>(gradient[2])};
      const auto w = Real(weight<L, i>);
      const Real stress = (Real(1) - tau) * w * (Real(3) * project<L, i>(along) - divergence);
      field.stored(i, place) = Precision::encode(equilibrium(w, velocity<L, i>(), m) + stress);
    });
  }
};

template <class Field>
struct SumFlow {
  Field field;

  OSTRO_INLINE void operator()(Int3 cell, FieldSums& sums) const {
    if (!field.is_fluid(cell)) return;
    const auto m = field.staged_flow(field.place_of(cell));
    typename Field::Real g[3][3] = {};
    field.staged_gradient(cell, g);
    const Vec3 u{m.velocity[0], m.velocity[1], m.velocity[2]};
    const Vec3 curl{g[1][2] - g[2][1], g[2][0] - g[0][2], g[0][1] - g[1][0]};
    const double speed_squared = dot(u, u), density = m.density;
    const bool finite = speed_squared + density * density < HUGE_VAL;
    sums.add({density, speed_squared / 2, dot(curl, curl) / 2, u, density, density,
              finite ? speed_squared : HUGE_VAL, cell + field.origin});
  }
};

template <Lattice L, class Precision>
struct HashCell {
  Field<L, Precision> field;
  Int3 domain_cells;

  /// The finaliser of SplitMix64 (Steele, Lea and Flood 2014).
  static OSTRO_INLINE std::uint64_t mix(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9ULL;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebULL;
    return value ^ (value >> 31);
  }

  OSTRO_INLINE void operator()(Int3 cell, HashSums& sums) const {
    if (!field.is_fluid(cell)) return;
    constexpr std::uint64_t odd = 0x9e3779b97f4a7c15ULL;
    const Place place = field.place_of(cell);
    std::uint64_t digest = mix(odd + number_in(domain_cells, cell + field.origin));
    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
      const double value = double(Precision::decode(field.stored(i, place))) + 0.0;  // -0 counts as 0.
      std::uint64_t bits = 0;
      if (value == value) std::memcpy(&bits, &value, sizeof bits);  // Devices differ in their NaNs.
      digest = mix((digest + odd) ^ bits);
    });
    sums.add({digest, mix(digest + odd)});
  }
};

template <Lattice L, class Precision>
struct PickMoments {
  Field<L, Precision> field;
  CellPicks picks;
  Moments<double>* moments;

  OSTRO_INLINE void operator()(Int3 entry) const {
    const Int3 cell = field.layout.cell_of(picks.cells[entry.x]);
    const auto m = PopulationReader<L, Precision>{field.layout, field.populations}.moments(cell);
    moments[picks.slots[entry.x]] = {m.density, {m.velocity[0], m.velocity[1], m.velocity[2]}};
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

template <class Field, class Output>
struct ExtractFlow {
  Field field;
  CellGrid grid;
  double velocity_unit, pressure_unit, pressure_level;
  Output *velocity, *pressure;

  OSTRO_INLINE void operator()(Int3 point) const {
    const Int3 cell = field.cell_at(grid, point);
    if (!field.owned.contains(cell)) return;
    const bool fluid = field.is_fluid(cell);
    const auto m = fluid ? field.flow(cell) : Moments<typename Field::Real>{};
    const std::int64_t k = number_in(grid.extents, point);
    unroll<3>([&]<int axis>()
                  OSTRO_LAMBDA { velocity[3 * k + axis] = Output(velocity_unit * m.velocity[axis]); });
    pressure[k] = Output(fluid ? pressure_level + pressure_unit * m.density : 0);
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
    Value* own = values + number_in(grid.extents, point) * L::directions;
    for (int i = 0; i < L::directions; ++i) {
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
