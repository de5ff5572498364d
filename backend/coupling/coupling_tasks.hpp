// What the coupling's kernels do to one cell, for both back ends.
#pragma once

#include "backend/coupling/coupling_kernels.hpp"
#include "backend/listed.hpp"
#include "backend/moments/codecs.hpp"
#include "core/precision.hpp"

namespace ostro {

/// The velocity that is stored, which is half a force ahead. `read(k)` gives a population, or the number that
/// stands for a moment. It is asked only for those that bear on the velocity.
template <Lattice L, class Precision, class Value, class Read>
OSTRO_INLINE Moments<Value> stored_velocity(const Read& read) {
  if constexpr (MomentCodec<Precision>) {
    Moments<Value> m{};
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      m.velocity[axis] = read(1 + axis);
      if constexpr (Precision::is_fixed_point)
        m.velocity[axis] = Value(Precision::template unit<L>(1 + axis)) * m.velocity[axis];
    });
    return m;
  } else {
    Populations<L, Value> f;
    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { f[i] = i == 0 ? Value(0) : read(i); });
    return moments_of<L>(f);
  }
}

template <Lattice L, class Precision>
struct ReadVelocity {
  using Real = typename Precision::Real;
  using Sites = Scheme<L, void, NativePrecision<Real>, true>;

  VelocityJob job;

  OSTRO_INLINE void operator()(Int3 cell) const {
    if (job.cells.is_fluid(cell)) read(job, cell);
  }

  static OSTRO_INLINE void read(const VelocityJob& job, Int3 cell) {
    const Buffer& source = job.sweep.source;
    const Place place = source.place_of(job.sweep.layout, cell);
    const Moments<Real> m = stored_velocity<L, Precision, Real>([&](int k) OSTRO_LAMBDA {
      const auto stored = source.direction<typename Precision::Stored>(k)[place];
      if constexpr (MomentCodec<Precision>) {
        return Real(stored);
      } else {
        return Precision::decode(stored);
      }
    });
    const Site<Real> site = Sites::own_site(job.sweep, cell);
    float* first = job.velocity + job.cells.scalar_place(cell);
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      first[axis * job.stride] = float(m.velocity[axis] - Real(0.5) * site.force[axis]);
    });
  }
};

template <class Real>
struct BorrowExcess {
  const Borrower* borrowers;
  Temperatures lent;
  Real* excess;

  OSTRO_INLINE void operator()(Int3 entry) const {
    const Borrower cell = borrowers[entry.x];
    const double near = lent.values[cell.near], far = lent.values[cell.far];
    excess[cell.place] =
        cell.near == 0 ? Real(0) : Real(near + cell.reach * (near - far) - lent.subtracted());
  }
};

template <Lattice L, class Precision>
bool is_of_kind(const GhostKind& kind) {
  return kind.lattice == L::name && kind.precision == Precision::name &&
         kind.stores_moments == MomentCodec<Precision>;
}

}  // namespace ostro
