// The weighted sums that nodes and patches take from the pool. They are most of the wall model's work, and
// their loops over lanes are written for a compiler to vectorise.
#pragma once

#include "backend/moments/shell.hpp"

namespace ostro {

OSTRO_INLINE PairedValues* sliding_of_patches(const ShellTables& shell) {
  return reinterpret_cast<PairedValues*>(shell.pool + shell.layout.sliding(0, 1));
}

/// Sums a run of transfers, which are in the order of their directions.
template <Lattice L>
OSTRO_INLINE void sum_transfers(const ShellTables& shell, std::uint32_t first, std::uint32_t count,
                                Populations<L, float>& f) {
  float sums[L::directions] = {};
  const Transfer* __restrict transfers = shell.transfers + first;
  const float* __restrict pool = shell.pool;
  // A running sum that starts again with each direction is never read back from memory, which is slow.
  float sum = 0;
  int direction = 0;
  const auto add = [&](Transfer transfer, float value) OSTRO_LAMBDA {
    sum = fused(sum, float(transfer.direction == direction), float(transfer.share) * value);
    sums[direction = transfer.direction] = sum;
  };
  constexpr std::uint32_t batch = 4;  // A GPU then has several loads in flight.
  std::uint32_t k = 0;
  for (; k + batch <= count; k += batch) {
    Transfer next[batch];
    float values[batch];
    unroll<batch>([&]<int n>() OSTRO_LAMBDA { next[n] = transfers[k + n]; });
    unroll<batch>([&]<int n>() OSTRO_LAMBDA { values[n] = pool[next[n].from]; });
    unroll<batch>([&]<int n>() OSTRO_LAMBDA { add(next[n], values[n]); });
  }
  for (; k < count; ++k) add(transfers[k], pool[transfers[k].from]);
  for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { f[i] = sums[i]; });
}

/// Adds the shares of their sources' values that some rows hold.
template <Lattice L>
OSTRO_INLINE void add_rows(const ShellTables& shell, RowRange range, const PairedValues* sources,
                           Populations<L, float>& f) {
  constexpr int lanes = L::dimensions == 3 ? PairedValues::lanes : 4;
  float forward[lanes] = {}, back[lanes] = {};
  for (std::uint32_t k = 0; k < range.count; ++k) {
    const BounceRow& row = shell.rows[range.first + k];
    const PairedValues& values = sources[row.source()];
    for (int lane = 0; lane < lanes; ++lane) {
      const int share = row.shares[lane], positive = larger(share, 0);
      forward[lane] = fused(float(positive), values.forward[lane], forward[lane]);
      back[lane] = fused(float(positive - share), values.back[lane], back[lane]);
    }
  }
  for_each_pair<L>([&]<int i, int second>()
                       OSTRO_LAMBDA { f[i] += forward[i / 2], f[second] += back[i / 2]; });
}

/// Gives the populations that arrive at a node.
template <Lattice L>
OSTRO_INLINE void gather_node(const ShellTables& shell, const CutNode& node, Populations<L, float>& f) {
  sum_transfers<L>(shell, node.first_transfer, node.transfers, f);
  add_rows<L>(shell, node.rows, sliding_of_patches(shell), f);
  const float per_volume = 1 / float(node.volume);
  for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { f[i] *= per_volume; });
}

/// Gives the force that the patch would take at rest, which is twice the momentum that hits it.
template <Lattice L>
OSTRO_INLINE Triple<float> push_on_patch(const ShellTables& shell, const WallPatch& patch) {
  Populations<L, float> hitting;
  sum_transfers<L>(shell, patch.first_member, patch.members, hitting);
  add_rows<L>(shell, patch.rows, shell.hitting, hitting);
  const Moments<float> sums = moments_of<L>(hitting);
  return (2.0F / whole_cell) * Triple<float>{sums.velocity[0], sums.velocity[1], sums.velocity[2]};
}

}  // namespace ostro
