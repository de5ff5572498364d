// Reads and changes the flow of single cells, whatever they store.
#pragma once

#include "backend/coupling/coupling_tasks.hpp"
#include "backend/motion/point_tasks.hpp"

namespace ostro {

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

}  // namespace ostro
