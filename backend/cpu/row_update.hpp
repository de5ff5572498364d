// Pull and collide along one row of cells, a pack at a time.
//
// Streaming across rows, and bounce-back at the walls beside them, only decide which row each direction
// reads. Streaming along the row is an unaligned load. At the row's two ends one lane is replaced.
#pragma once

#include "backend/cpu/pack.hpp"
#include "backend/listed.hpp"

namespace ostro::cpu::OSTRO_CPU_TARGET {

template <class S>
class RowUpdate {
  using L = typename S::L;
  using Real = typename S::Real;
  using Stored = typename S::Stored;
  using Value = Pack<Real>;

 public:
  /// Prepares a row of the grid for one stage of a pass.
  OSTRO_INLINE RowUpdate(const Sweep& sweep, Int3 row, int stage)
      : site_(S::site(sweep, stage)),
        omega_x_(static_cast<const Real*>(sweep.medium.omega_along[0])),
        clear_begin_(round_up(sweep.medium.clear.begin.x, row_alignment)),
        clear_end_(sweep.medium.clear.end.x & -row_alignment) {
    site_.omega = smaller(S::omega_along(sweep.medium, 1, row.y), S::omega_along(sweep.medium, 2, row.z));
    if (S::general && sweep.medium.zone.is_everywhere()) {
      zone_ = &sweep.medium.zone;
      zone_place_ = sweep.layout.place_of({0, row.y, row.z});
      zone_force_ = sweep.rows.force->in_zone;
    }
    if (S::general && sweep.medium.buoyancy.exists()) {
      buoyancy_ = &sweep.medium.buoyancy;
      excess_ = buoyancy_->excess_at<Real>(sweep.layout.place_of({0, row.y, row.z}));
      width_ = round_up(sweep.layout.cells.x, row_alignment);
    }
  }

  /// `row(direction)` is the target row, indexed by x.
  template <class Row>
  OSTRO_INLINE void write_to(const Row& row) {
    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { to_[i] = row(i); });
  }

  /// `rows(direction, step)` is the source row at that step from this one, indexed by x. Those rows may hold
  /// the low and the high end of the grid's x axis.
  template <class Rows>
  OSTRO_INLINE void read_from(const GridLayout& layout, Int3 row, const Rows& rows, bool has_low_end,
                              bool has_high_end) {
    low_ = has_low_end ? 0 : no_end;
    high_ = has_high_end ? layout.cells.x - 1 : no_end;
    const int last = layout.cells.x - 1;
    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
      constexpr Int3 c = velocity<L, i>(), across{0, -c.y, -c.z};
      const bool bounces = layout.crosses_wall(row, across);
      const auto own = [&]() OSTRO_LAMBDA -> const Stored* { return rows(opposite(i), Int3{}); };
      const Stored* upstream = bounces ? own() + c.x : rows(i, across);
      from_[i] = upstream - c.x;
      if (c.x == 0 || !(c.x > 0 ? has_low_end : has_high_end)) return;
      const int end = c.x > 0 ? 0 : last;
      at_end_[i] = bounces || !layout.periodic.x ? own() + end : upstream + (last - end);
      __builtin_prefetch(at_end_[i]);
    });
  }

  /// The results go to x + shift.
  template <bool prefetch, bool bypass_cache>
  OSTRO_INLINE void run(int begin, int end, int shift = 0) const {
    if constexpr (S::general) {
      if (zone_ != nullptr) return run_span<true, false, true>(begin, end, shift);
      if (excess_ != nullptr) return run_span<prefetch, bypass_cache, true>(begin, end, shift);
    }
    if (omega_x_ == nullptr) return run_span<prefetch, bypass_cache, false>(begin, end, shift);
    const int first = larger(begin, smaller(clear_begin_, end)),
              last = larger(first, smaller(clear_end_, end));
    if (begin < first) run_span<true, false, true>(begin, first, shift);
    if (first < last) run_span<prefetch, bypass_cache, false>(first, last, shift);
    if (last < end) run_span<true, false, true>(last, end, shift);
  }

 private:
  static constexpr int no_end = -(1 << 30);
  static constexpr int prefetch_bytes = 384;

  template <bool prefetch, bool bypass_cache, bool varies>
  __attribute__((noinline)) void run_span(int begin, int end, std::int64_t shift) const {
    Site<Value> site{Value(site_.omega),
                     Value(site_.omega_odd),
                     {Value(site_.force[0]), Value(site_.force[1]), Value(site_.force[2])},
                     site_.smagorinsky,
                     site_.collision,
                     site_.spared_omega,
                     site_.has_equal_rates};
    const int low = low_, high = high_ & -Value::lanes;
    // Past the cache a line must be written in one go, so each direction's cells are gathered first.
    alignas(64) Stored lines[L::directions][row_alignment];
    for (std::int64_t x = begin; x < end; x += Value::lanes) {
      Populations<L, Value> f;
      for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
        f[i] = load(from_[i] + x);
        if constexpr (prefetch) __builtin_prefetch(from_[i] + x + prefetch_bytes / sizeof(Stored));
      });
      if (x == low) [[unlikely]]
        replace_lane<1>(f, 0);
      if (x == high) [[unlikely]]
        replace_lane<-1>(f, high_ - high);
      if constexpr (varies) load_site(site, x);
      if constexpr (varies && S::general) load_force(site.force, x);
      S::collide(f, site);

      const int in_line = int(x) & (row_alignment - 1);
      for_each_direction<L>(
          [&]<int i>() OSTRO_LAMBDA { store(bypass_cache ? &lines[i][in_line] : to_[i] + x + shift, f[i]); });
      if (bypass_cache && in_line + Value::lanes == row_alignment) {
        for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
          stream_out(to_[i] + x + shift - in_line, lines[i], sizeof lines[i]);
        });
      }
    }
  }

  /// Takes the rates that vary along the row from the sponges and the zone.
  OSTRO_INLINE void load_site(Site<Value>& site, std::int64_t x) const {
    if (!S::general || omega_x_ != nullptr) site.omega = smaller(Value(site_.omega), load(omega_x_ + x));
    if (S::general && zone_ != nullptr && zone_->omega != nullptr) {
      site.omega = load(in_zone(zone_->omega) + x);
      site.omega_odd = load(in_zone(zone_->omega_odd) + x);
    }
  }

  OSTRO_INLINE void load_force(Value (&force)[3], std::int64_t x) const {
    const bool has_field = zone_ != nullptr && zone_->force != nullptr;
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      force[axis] =
          has_field ? Value(Real(zone_force_[axis])) * load(in_zone(zone_->force) + axis * zone_->stride + x)
                    : Value(site_.force[axis]);
    });
    if (excess_ == nullptr) return;
    // A window's inner stages run on past the ends of a periodic row.
    const Real* excess = excess_ + (x < 0 ? x + width_ : x >= width_ ? x - width_ : x);
    __builtin_prefetch(excess + prefetch_bytes / sizeof(Real));
    buoyancy_->add_to<L::dimensions, Real>(force, load(excess));
  }

  [[nodiscard]] OSTRO_INLINE const Real* in_zone(const void* values) const {
    return static_cast<const Real*>(values) + zone_place_;
  }

  template <int along_x>
  OSTRO_INLINE void replace_lane(Populations<L, Value>& f, int lane) const {
    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
      if constexpr (velocity<L, i>().x == along_x)
        f[i] = f[i].with_lane(lane, S::Precision::decode(*at_end_[i]));
    });
  }

  const Stored* from_[L::directions];
  Stored* to_[L::directions];
  const Stored* at_end_[L::directions];
  Site<Real> site_;
  const Real* omega_x_;
  int clear_begin_, clear_end_;  ///< The whole alignment units between the sponges along x.
  int low_, high_;
  const Zone* zone_ = nullptr;  ///< Null unless it is everywhere.
  Place zone_place_ = 0;
  const double* zone_force_ = nullptr;
  const Buoyancy* buoyancy_ = nullptr;
  const Real* excess_ = nullptr;  ///< The row's own. It is null without buoyancy.
  int width_ = 0;
};

}  // namespace ostro::cpu::OSTRO_CPU_TARGET
