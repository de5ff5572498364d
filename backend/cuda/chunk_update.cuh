// The GPU's listed kernel: a block takes a chunk. Each thread pulls one cell; while those loads are in flight
// the threads share out the chunk's links, and leave what these give in shared memory for the cells to take.
#pragma once

#include "backend/cuda/warp.cuh"
#include "backend/listed.hpp"

namespace ostro::cuda {

OSTRO_DEVICE void add_atomically(Tally::Count* total, const Tally& tally) {
  unroll<Tally::size>([&]<int n>() {
    if (tally.counts[n] != 0) atomicAdd(total + n, tally.counts[n]);
  });
}

template <class S>
class ChunkUpdate {
  using L = typename S::L;
  using Precision = typename S::Precision;
  using Real = typename S::Real;
  using Stored = typename S::Stored;

  struct Shared {
    Real incoming[L::directions][chunk_size];
    CellKey keys[chunk_size];
    unsigned linked[chunk_size];  ///< A bit for each direction that a link gives.
    Tally::Count tally[Tally::size];
  };

 public:
  static OSTRO_DEVICE void run(const Sweep& sweep, unsigned chunk_number) {
    __shared__ Shared shared;
    const GridLayout layout = S::known(sweep.layout);
    const Chunk chunk = sweep.list.chunks[chunk_number];
    const unsigned thread = threadIdx.x;
    const Place index = chunk.first_cell + smaller(thread, chunk.cells - 1);
    const CellKey key = sweep.list.cells[index];
    const Link link = thread < chunk.links ? sweep.links.links[chunk.first_link + thread] : Link{};
    const Int3 cell = layout.cell_of(key);
    const bool writes = thread < chunk.cells && list_writes(sweep, layout, cell);
    if (chunk.links > 0) {
      shared.keys[thread] = key;
      shared.linked[thread] = 0;
      if (thread < Tally::size) shared.tally[thread] = 0;
      __syncthreads();
    }
    await_previous_kernel();

    Populations<L, Stored> pulled;
    pull<L>(layout, sweep.source, cell, pulled);
    const Site<Real> site = S::listed_site(sweep, cell, index);
    const unsigned linked = chunk.links > 0 ? resolve_links(sweep, layout, chunk, link, shared) : 0;
    if (!writes) return;

    Populations<L, Real> f;
    for_each_direction<L>([&]<int i>() {
      f[i] = i > 0 && (linked >> i & 1U) != 0 ? shared.incoming[i][thread] : Precision::decode(pulled[i]);
    });
    S::collide(f, site);
    const Place place = sweep.target.ranks != nullptr ? index : layout.place_of(cell);
    for_each_direction<L>([&]<int i>() { sweep.target.direction<Stored>(i)[place] = Precision::encode(f[i]); });
  }

 private:
  /// Gives the linked directions of this thread's cell. `link` is this thread's first.
  static OSTRO_DEVICE unsigned resolve_links(const Sweep& sweep, const GridLayout& layout, Chunk chunk, Link link,
                                             Shared& shared) {
    // Nearly always a chunk meets one surface, whose tally the block sums before it adds to the total.
    const unsigned usual_surface = sweep.links.links[chunk.first_link].surface;
    Tally usual;
    bool has_usual = false;
    for (unsigned k = threadIdx.x; k < chunk.links; k += chunk_size) {
      const Link next = k + chunk_size < chunk.links ? sweep.links.links[chunk.first_link + k + chunk_size] : link;
      Tally share;
      const Real incoming = resolve_link<L, Precision>(sweep, layout, link, layout.cell_of(link.cell), chunk.first_link + k, share);
      const unsigned owner = position_of(link.cell, shared.keys);
      shared.incoming[link.direction][owner] = incoming;  // A tap has direction 0, which no cell takes.
      atomicOr(&shared.linked[owner], 1U << link.direction);
      if (link.tallied && link.surface == usual_surface) {
        usual.add(share);
        has_usual = true;
      } else if (link.tallied) {
        add_atomically(total_of(sweep, link.surface), share);
      }
      link = next;
    }
    if (__any_sync(whole_warp, has_usual)) {
      sum_over_warp(usual);
      if (threadIdx.x % warp_size == 0) add_atomically(shared.tally, usual);
    }
    __syncthreads();
    if (threadIdx.x < Tally::size && shared.tally[threadIdx.x] != 0) {
      atomicAdd(total_of(sweep, usual_surface) + threadIdx.x, shared.tally[threadIdx.x]);
    }
    return shared.linked[threadIdx.x];
  }

  static OSTRO_DEVICE Tally::Count* total_of(const Sweep& sweep, unsigned surface) {
    return sweep.rows.tallies[sweep.links.surfaces[surface].tally].counts;
  }

  /// The first position of a key that is there.
  static OSTRO_DEVICE unsigned position_of(CellKey key, const CellKey (&keys)[chunk_size]) {
    unsigned position = 0;
#pragma unroll
    for (unsigned step = chunk_size / 2; step > 0; step /= 2) position += keys[position + step - 1] < key ? step : 0;
    return position;
  }
};

template <class S>
__global__ void __launch_bounds__(chunk_size, sizeof(typename S::Real) == 4 ? 6 : 3) listed_kernel(const __grid_constant__ Sweep sweep) {
  ChunkUpdate<S>::run(sweep, blockIdx.x);
}

}  // namespace ostro::cuda
