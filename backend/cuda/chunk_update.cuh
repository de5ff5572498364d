// The GPU's listed kernel: a block takes a chunk. First its threads share out the chunk's links, and leave
// what these give in shared memory. Then each thread pulls and collides one cell.
#pragma once

#include "backend/cuda/warp.cuh"
#include "backend/listed.hpp"

namespace ostro::cuda {

/// Lanes 4 n to 4 n + 3 get the warp's sum of count n. Each round halves the counts that a lane still
/// carries.
OSTRO_DEVICE Tally::Count sum_counts_over_warp(const Tally& share, bool takes_part) {
  Tally::Count counts[8] = {};
  unroll<Tally::size>([&]<int n>() { counts[n] = takes_part ? share.counts[n] : 0; });
  unroll<3>([&]<int round>() {
    constexpr int kept = 4 >> round, distance = 16 >> round;
    const bool upper = (threadIdx.x & distance) != 0;
    unroll<kept>([&]<int n>() {
      const Tally::Count given = upper ? counts[n] : counts[n + kept];
      counts[n] = (upper ? counts[n + kept] : counts[n]) + __shfl_xor_sync(whole_warp, given, distance);
    });
  });
  counts[0] += __shfl_xor_sync(whole_warp, counts[0], 2);
  return counts[0] + __shfl_xor_sync(whole_warp, counts[0], 1);
}

/// Adds the warp's shares to their surfaces' tallies, with one atomic instruction for each surface.
OSTRO_DEVICE void hand_in(const Sweep& sweep, const Tally& share, bool tallied, unsigned surface) {
  for (unsigned waiting = __ballot_sync(whole_warp, tallied); waiting != 0;) {
    const unsigned next = __shfl_sync(whole_warp, surface, __ffs(waiting) - 1),
                   lane = threadIdx.x % warp_size;
    const bool takes_part = tallied && surface == next;
    const Tally::Count sum = sum_counts_over_warp(share, takes_part);
    if (lane % 4 == 0 && sum != 0)
      atomicAdd(sweep.rows.tallies[sweep.links.surfaces[next].tally].counts + lane / 4, sum);
    waiting &= ~__ballot_sync(whole_warp, takes_part);
  }
}

template <class S>
class ChunkUpdate {
  using L = typename S::L;
  using Precision = typename S::Precision;
  using Real = typename S::Real;
  using Stored = typename S::Stored;

  static constexpr Place nowhere = ~Place{0};

  struct Shared {
    Real incoming[L::directions][chunk_size];
    volatile Place places[chunk_size];  ///< Where each cell goes. Held in a register, it would spill.
    CellKey keys[chunk_size];
    unsigned linked[chunk_size];  ///< A bit for each direction that a link gives.
  };

 public:
  static OSTRO_DEVICE void run(const Sweep& sweep, unsigned chunk_number) {
    __shared__ Shared shared;
    const GridLayout layout = S::known(sweep.layout);
    Chunk chunk = sweep.list.chunks[chunk_number];
    const unsigned thread = threadIdx.x;
    // The links come first, since their rules need all the registers.
    unsigned linked = 0;
    if (chunk.links > 0) {
      linked = resolve_links(sweep, layout, chunk, shared);
      chunk = sweep.list.chunks[chunk_number];  // Read again, to spare them.
    }
    const Place index = chunk.first_cell + smaller(thread, chunk.cells - 1);
    const CellKey key = sweep.list.cells[index];
    const RestingLinks resting =
        sweep.list.resting != nullptr && thread < chunk.cells ? sweep.list.resting[index] : RestingLinks{};
    const Int3 cell = layout.cell_of(key);
    const bool writes = thread < chunk.cells && list_writes(sweep, layout, cell);
    shared.places[thread] = !writes ? nowhere : sweep.target.index != nullptr ? index : layout.place_of(cell);
    if (chunk.links == 0) await_previous_kernel();

    Populations<L, Real> f;
    pull_listed<L, Precision>(layout, sweep.source, resting, cell, f);
    if (linked > 1) {
      for_each_direction<L>([&]<int i>() {
        if (i > 0 && (linked >> i & 1U) != 0) f[i] = shared.incoming[i][thread];
      });
    }
    Tally share;
    if (resting.has_wall()) resolve_walls<L, Precision>(sweep, layout, resting, cell, linked, f, share);
    hand_in(sweep, share, resting.tallied, resting.surface);
    const Place place = shared.places[thread];
    if (place == nowhere) return;

    S::collide(f, S::own_site(sweep, cell));
    for_each_direction<L>(
        [&]<int i>() { sweep.target.direction<Stored>(i)[place] = Precision::encode(f[i]); });
  }

 private:
  /// Gives the linked directions of this thread's cell.
  static OSTRO_DEVICE unsigned resolve_links(const Sweep& sweep, const GridLayout& layout, Chunk chunk,
                                             Shared& shared) {
    shared.keys[threadIdx.x] = sweep.list.cells[chunk.first_cell + smaller(threadIdx.x, chunk.cells - 1)];
    shared.linked[threadIdx.x] = 0;
    for (unsigned first = 0; first < chunk.links; first += chunk_size) {
      const bool has_link = first + threadIdx.x < chunk.links;
      const unsigned index = chunk.first_link + smaller(first + threadIdx.x, chunk.links - 1);
      const Link link = sweep.links.links[index];
      const LinkTerms terms = sweep.links.terms[index];
      if (LinkRule(link.rule) == LinkRule::pressure)
        prefetch(sweep.links.memory.before + BoundaryMemory::values_a_link * index);
      if (first == 0) __syncthreads();
      const Int3 cell = layout.cell_of(link.cell);
      if (first == 0) await_previous_kernel();

      Tally share;
      if (has_link) {
        // A probe has direction 0, which no cell takes.
        const Real incoming = resolve_link<L, Precision>(sweep, layout, link, terms, cell, index, share);
        const unsigned owner = position_of(link.cell, shared.keys);
        shared.incoming[link.direction][owner] = incoming;
        atomicOr(&shared.linked[owner], 1U << link.direction);
      }
      hand_in(sweep, share, has_link && link.tallied, link.surface);
    }
    __syncthreads();
    return shared.linked[threadIdx.x];
  }

  /// The first position of a key that is there.
  static OSTRO_DEVICE unsigned position_of(CellKey key, const CellKey (&keys)[chunk_size]) {
    unsigned position = 0;
#pragma unroll
    for (unsigned step = chunk_size / 2; step > 0; step /= 2)
      position += keys[position + step - 1] < key ? step : 0;
    return position;
  }
};

template <class S, int blocks>
__global__ void __launch_bounds__(chunk_size, blocks) listed_kernel(const __grid_constant__ Sweep sweep) {
  ChunkUpdate<S>::run(sweep, blockIdx.x);
}

}  // namespace ostro::cuda
