// A 3D window: a block owns a tile of the x-y plane and marches along z, with each stage one plane behind the
// one before. A thread keeps its column. Whole warps take the tile's rows, so their stores are aligned, and
// the last warps take the halo's columns on either side.
//
// When a stage has collided plane p, the next one can do plane p - 1. Between them, in shared memory, lie
//
//   moving down   from plane p       written and read at once, so all stages share these slots
//   in the plane  from plane p - 1   one slot
//   moving up     from plane p - 2   two slots in turn
//
// What stays in its column waits in registers. At a wall a cell reads its own opposite population instead.
// One that moves down is gone by then, so the cell leaves it in the slot that it will read a plane later.
#pragma once

#include "backend/cuda/plane_prefetch.cuh"
#include "backend/listed.hpp"

namespace ostro::cuda {

template <class S, int depth, int width, int height>
class Window3d {
  using L = typename S::L;
  using Precision = typename S::Precision;
  using Real = typename S::Real;
  using Stored = typename S::Stored;

  static constexpr int halo = depth - 1, pitch = width + 2 * halo, rows = height + 2 * halo,
                       columns = pitch * rows;

  static OSTRO_INLINE constexpr bool keeps_column(Int3 c) { return c.x == 0 && c.y == 0; }

  /// How many directions before `end` change their column and move along z as given.
  template <int along_z, int end = L::directions>
  static constexpr int movers = [] {
    int count = 0;
    for (int i = 0; i < end; ++i)
      count += !keeps_column(L::velocities[i]) && L::velocities[i].z == along_z ? 1 : 0;
    return count;
  }();
  static constexpr int stage_slots = movers<0> + 2 * movers<1>;

 public:
  static constexpr int threads = round_up(columns, warp_size);
  using Prefetch = PlanePrefetch<L, Stored, width, rows, halo, threads>;
  static constexpr std::size_t shared_bytes =
      sizeof(Stored) * (Prefetch::values + columns * (movers<-1> + halo * stage_slots));

  OSTRO_DEVICE Window3d(const WindowSweep& sweep, Stored* shared, int left, int front)
      : sweep_(sweep), layout_(S::known(sweep.layout)), prefetch_(layout_, shared, left, front - halo) {
    const int thread = smaller(int(threadIdx.x), columns - 1), spare = thread - width * rows,
              side = spare % (2 * halo);
    const int tx = spare < 0 ? thread % width + halo : side < halo ? side : side + width;
    const int ty = spare < 0 ? thread / width : spare / (2 * halo);
    const Int3 column{left + tx - halo, front + ty - halo, 0};
    const Int3 wrapped{modulo(column.x, layout_.cells.x), modulo(column.y, layout_.cells.y), 0};
    prefetched_ = prefetch_.cell(tx, ty);
    own_ = shared + Prefetch::values + ty * pitch + tx;
    place_ = layout_.place_of(wrapped);
    key_ = layout_.key_of(wrapped);
    omega_ = smaller(S::omega_along(sweep.medium, 0, column.x), S::omega_along(sweep.medium, 1, column.y));

    // A column that lies n cells inside the window's edge is right for n + 1 stages.
    stages_ = smaller(smaller(smaller(tx, pitch - 1 - tx), smaller(ty, rows - 1 - ty)) + 1, depth);
    if (column != wrapped) stages_ = smaller(stages_, depth - 1);
    const bool beyond_wall =
        (!layout_.periodic.x && column.x != wrapped.x) || (!layout_.periodic.y && column.y != wrapped.y);
    if (threadIdx.x >= columns || beyond_wall) stages_ = 0;
    for_each_direction<L>([&]<int i>() {
      constexpr Int3 c = velocity<L, i>();
      if (!beyond_wall && layout_.crosses_wall(wrapped, {-c.x, -c.y, 0})) stopped_by_sides_ |= 1U << i;
    });
  }

  template <bool is_buoyant>
  OSTRO_DEVICE void march(int bottom, int top) {
    const unsigned plane_places = layout_.pitch() * layout_.cells.y,
                   plane_words = layout_.row_words() * layout_.cells.y;
    Waiting waiting[halo] = {};
    int plane = modulo(bottom - halo, layout_.cells.z);
    prefetch_.request(sweep_, layout_, plane);
    // The column's excess in the next plane, which is on its way from memory, and then in each stage's.
    [[maybe_unused]] const Buoyancy& buoyancy = sweep_.medium.buoyancy;
    [[maybe_unused]] Real excess[1 + depth] = {};
    if constexpr (is_buoyant) excess[0] = *buoyancy.excess_at<Real>(plane * plane_places + place_);

    for (int z = bottom - halo; z < top + halo; ++z) {
      const bool stores = stages_ == depth && z - halo >= bottom;
      unsigned reserved = 0;
      Populations<L, Real> f;
      take_prefetched(plane, plane * plane_places + place_, f);
      plane = GridLayout::move(plane, 1, layout_.cells.z);
      if constexpr (is_buoyant) {
        unroll<depth>([&]<int k>() { excess[depth - k] = excess[depth - k - 1]; });
        excess[0] = *buoyancy.excess_at<Real>(plane * plane_places + place_);
      }

      unroll<depth>([&]<int stage>() {
        if constexpr (stage > 0) {
          stream<stage>(f, waiting[stage - 1], z - stage + 1, [&]<int barrier>() {
            // Half precision is bound by instructions, not by memory, and portions take more of them.
            constexpr int portion = 2 * (stage - 1) + barrier,
                          portions = sizeof(Stored) == 2 ? 1 : 2 * depth - 3;
            if (portion < portions && z + 1 < top + halo)
              prefetch_.template request<portion, portions>(sweep_, layout_, plane);
          });
        }
        if (stage == halo && stores && sweep_.reserved != nullptr)
          reserved = sweep_.reserved[(z - halo) * plane_words + key_ / 32];
        Site<Real> site = S::site(sweep_, stage);
        site.omega = S::omega_in_layer(sweep_.medium, z - stage, omega_);
        if constexpr (is_buoyant) buoyancy.add_to<L::dimensions, Real>(site.force, excess[1 + stage]);
        if (stage == 0 || stage < stages_) S::collide(f, site);
      });
      if (stores && (reserved >> key_ % 32 & 1U) == 0) {
        const Place place = (z - halo) * plane_places + place_;
        for_each_direction<L>(
            [&]<int i>() { static_cast<Stored*>(sweep_.targets[i])[place] = Precision::encode(f[i]); });
      }
    }
  }

 private:
  /// A column's own populations between two stages.
  struct Waiting {
    Stored rest, up_near, up_far;
  };

  /// A bit for each direction that moves along z as given.
  template <int along_z>
  static constexpr unsigned moving = [] {
    unsigned bits = 0;
    for (int i = 0; i < L::directions; ++i) bits |= L::velocities[i].z == along_z ? 1U << i : 0;
    return bits;
  }();

  /// A bit for each direction that would reach this column's cell in plane z through a wall.
  [[nodiscard]] OSTRO_DEVICE unsigned stopped(int z) const {
    const unsigned by_ends = (z == 0 ? moving<1> : 0) | (z == layout_.cells.z - 1 ? moving<-1> : 0);
    return stopped_by_sides_ | (layout_.periodic.z ? 0 : by_ends);
  }

  /// The prefetch knows no walls, so a cell at one loads what bounces by itself.
  OSTRO_DEVICE void take_prefetched(int z, Place place, Populations<L, Real>& f) const {
    Populations<L, Stored> pulled;
    if (const unsigned bouncing = afresh(stopped(z)); __any_sync(whole_warp, bouncing != 0)) {
      for_each_direction<L>([&]<int i>() {
        pulled[i] = (bouncing >> i & 1U) != 0 ? static_cast<const Stored*>(sweep_.sources[opposite(i)])[place]
                                              : Stored{};
      });
    }
    Prefetch::await();
    const unsigned bouncing = afresh(stopped(z));
    for_each_direction<L>([&]<int i>() {
      if (i == 0 || (bouncing >> i & 1U) == 0) pulled[i] = Prefetch::template pull<i>(prefetched_);
      f[i] = Precision::decode(pulled[i]);
    });
  }

  /// This column's value of direction i, as the stage before `stage` left it in a plane of the given parity.
  template <int stage, int i>
  [[nodiscard]] OSTRO_DEVICE Stored* slot(int parity) const {
    constexpr int along_z = velocity<L, i>().z, first = movers<-1> + (stage - 1) * stage_slots;
    if constexpr (along_z < 0) return own_ + movers<-1, i> * columns;
    if constexpr (along_z == 0) return own_ + (first + movers<0, i>)*columns;
    return own_ + parity * (movers<1> * columns) + (first + movers<0> + movers<1, i>)*columns;
  }

  /// Takes the collided plane z of the stage before, and leaves this stage's plane z - 1. Calls
  /// `all_arrived<n>` once every thread has passed its barrier n.
  template <int stage, class Hook>
  OSTRO_DEVICE void stream(Populations<L, Real>& f, Waiting& waiting, int z, Hook&& all_arrived) const {
    constexpr int up = direction_of<L>({0, 0, 1}), down = opposite(up);
    const bool gives = stage <= stages_, takes = stage < stages_;
    const int parity = z & 1;
    Populations<L, Stored> given, taken;
    for_each_direction<L>([&]<int i>() {
      constexpr Int3 c = velocity<L, i>();
      given[i] = Precision::encode(f[i]);
      if constexpr (c.z < 0 && !keeps_column(c)) {
        if (gives) *slot<stage, i>(0) = given[i];
      }
    });
    __syncthreads();

    for_each_direction<L>([&]<int i>() {
      constexpr Int3 c = velocity<L, i>();
      if constexpr (!keeps_column(c))
        taken[i] = takes ? slot<stage, i>(parity)[-c.y * pitch - c.x] : Stored{};
    });
    all_arrived.template operator()<0>();
    taken[0] = waiting.rest;
    taken[up] = waiting.up_near;
    taken[down] = given[down];
    if (const unsigned bouncing = afresh(stopped(z - 1)); takes && bouncing != 0) {
      for_each_direction<L>([&]<int i>() {
        constexpr Int3 c = velocity<L, i>();
        if constexpr (i > 0 && c.z <= 0) {
          if ((bouncing >> i & 1U) == 0) return;
          if constexpr (i == down) taken[i] = waiting.up_far;
          if constexpr (i != down) taken[i] = *slot<stage, opposite(i)>(1 - parity);
        }
      });
    }
    __syncthreads();

    waiting = {given[0], !layout_.periodic.z && z == 0 ? given[down] : waiting.up_far, given[up]};
    for_each_direction<L>([&]<int i>() {
      constexpr Int3 c = velocity<L, i>();
      if constexpr (c.z >= 0 && !keeps_column(c)) {
        if (gives) *slot<stage, i>(parity) = given[i];
      }
      f[i] = Precision::decode(taken[i]);
    });
    all_arrived.template operator()<1>();
    if (const unsigned bouncing = afresh(stopped(z)); takes && bouncing != 0) {
      for_each_direction<L>([&]<int i>() {
        constexpr Int3 c = velocity<L, i>();
        if constexpr (c.z > 0 && !keeps_column(c)) {
          if ((bouncing >> i & 1U) == 0) return;
          slot<stage, i>(1 - parity)[-c.y * pitch - c.x] = *slot<stage, opposite(i)>(0);
        }
      });
    }
  }

  const WindowSweep& sweep_;
  const GridLayout layout_;
  const Prefetch prefetch_;
  // Of this thread's column:
  const Stored* prefetched_;
  Stored* own_;  ///< In the first slot.
  Place place_;  ///< In plane 0.
  CellKey key_;
  Real omega_;
  int stages_;
  unsigned stopped_by_sides_ = 0;
};

template <class S, int depth, int width, int height, bool is_buoyant>
__global__ void __launch_bounds__(Window3d<S, depth, width, height>::threads, 1)
    window_3d_kernel(const __grid_constant__ WindowSweep sweep) {
  extern __shared__ __align__(16) unsigned char memory[];
  const int row = blockIdx.x / sweep.windows.x,
            bottom = sweep.first_layer + row / sweep.windows.y * sweep.length;
  Window3d<S, depth, width, height>(sweep, reinterpret_cast<typename S::Stored*>(memory),
                                    int(blockIdx.x % sweep.windows.x) * width, row % sweep.windows.y * height)
      .template march<is_buoyant>(bottom, smaller(bottom + sweep.length, sweep.end_layer));
}

template <class S, int depth, int width, int height>
WindowKernel window_3d() {
  using Shape = Window3d<S, depth, width, height>;
  return {reinterpret_cast<const void*>(window_3d_kernel<S, depth, width, height, false>),
          depth,
          width,
          height,
          Shape::threads,
          Shape::shared_bytes,
          reinterpret_cast<const void*>(window_3d_kernel<S, depth, width, height, S::general>)};
}

}  // namespace ostro::cuda
