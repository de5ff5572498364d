// Reads a row's velocity a pack at a time, in this translation unit's instruction set. It gives the bits of
// ReadVelocity, to which it leaves short runs and the cells of a small zone.
#pragma once

#include "backend/coupling/coupling_tasks.hpp"
#include "backend/coupling/fluid_runs.hpp"
#include "backend/cpu/moment_packs.hpp"

namespace ostro::cpu::OSTRO_CPU_TARGET {

template <Lattice L, class Precision>
class VelocityRows {
  using Single = ReadVelocity<L, Precision>;
  using Real = typename Precision::Real;
  using Stored = typename Precision::Stored;
  using Value = Pack<Real>;

 public:
  static void read(const VelocityJob& job, int y, int z) {
    const Zone& zone = job.sweep.medium.zone;
    for_each_fluid_run(job.cells, y, z, [&](Int3 first, int count) OSTRO_LAMBDA {
      const bool is_short = count < Value::lanes;
      if (!is_short) read_packs(job, first, count);
      if (!is_short && (zone.force == nullptr || zone.is_everywhere())) return;
      for (Int3 cell = first; cell.x < first.x + count; ++cell.x) {
        if (is_short || zone.holds(job.sweep.layout, cell)) Single::read(job, cell);
      }
    });
  }

 private:
  static constexpr int prefetch_bytes = 384;

  /// The last pack overlaps the one before.
  static OSTRO_INLINE void read_packs(const VelocityJob& job, Int3 first, int count) {
    const Sweep& sweep = job.sweep;
    const Zone& zone = sweep.medium.zone;
    const Buoyancy& buoyancy = sweep.medium.buoyancy;
    const Site<Real> common = Single::Sites::site(sweep);
    const Stored* source = sweep.source.direction<Stored>(0) + sweep.source.place_of(sweep.layout, first);
    const std::int64_t stride = sweep.source.stride;
    const Place dense = sweep.layout.place_of(first);
    const auto* field = zone.is_everywhere() ? static_cast<const Real*>(zone.force) : nullptr;
    float* target = job.velocity + job.cells.scalar_place(first);
    for (int next = 0; next < count; next += Value::lanes) {
      const int x = smaller(next, count - Value::lanes);
      const Moments<Value> m = stored_velocity<L, Precision, Value>([&](int k) OSTRO_LAMBDA {
        __builtin_prefetch(source + k * stride + x + prefetch_bytes / sizeof(Stored));
        return load(source + k * stride + x);
      });
      Value force[3];
      unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
        force[axis] = field != nullptr ? Value(Real(sweep.rows.force->in_zone[axis])) *
                                             load(field + axis * zone.stride + dense + x)
                                       : Value(common.force[axis]);
      });
      if (buoyancy.exists())
        buoyancy.add_to<L::dimensions, Real>(force, load(buoyancy.excess_at<Real>(dense + x)));
      unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
        using Singles = typename VectorOf<float, Value::lanes * sizeof(float)>::Type;
        const Value velocity = m.velocity[axis] - Value(0.5) * force[axis];
        const Singles singles = __builtin_convertvector(velocity.v, Singles);
        std::memcpy(target + axis * job.stride + x, &singles, sizeof singles);
      });
    }
  }
};

}  // namespace ostro::cpu::OSTRO_CPU_TARGET
