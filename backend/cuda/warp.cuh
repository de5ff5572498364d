// Small pieces that the kernels share.
#pragma once

#include <cstring>

#include "core/portable.hpp"

namespace ostro::cuda {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffffU;

/// Neighbouring cells' values of one direction: a single aligned load or store.
template <class Stored, int cells>
struct alignas(sizeof(Stored) * cells) Packet {
  Stored value[cells];
};

/// Stores a thread's cells, but for those whose bit is set in `reserved`. `first(i)` is where direction i
/// starts.
template <class S, int cells, class First>
OSTRO_DEVICE void store_cells(const typename S::Real (&f)[cells][S::L::directions], unsigned reserved,
                              First&& first) {
  using Stored = typename S::Stored;
  if (reserved == 0) {
    unroll<S::L::directions>([&]<int i>() {
      Packet<Stored, cells> packet;
      unroll<cells>([&]<int v>() { packet.value[v] = S::Precision::encode(f[v][i]); });
      *reinterpret_cast<Packet<Stored, cells>*>(first(i)) = packet;
    });
    return;
  }
  if constexpr (cells > 1) {
    unroll<cells>([&]<int v>() {
      if ((reserved >> v & 1U) != 0) return;
      unroll<S::L::directions>([&]<int i>() { first(i)[v] = S::Precision::encode(f[v][i]); });
    });
  }
}

/// Hides a value's origin from the compiler, so that work on either side of this call stays there: neither
/// hoisted out of a loop, which costs registers, nor redone within one.
OSTRO_DEVICE int afresh(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

/// Into the cache that all blocks share, so an earlier kernel may still be writing there.
OSTRO_DEVICE void prefetch(const void* address) { asm volatile("prefetch.global.L2 [%0];" : : "l"(address)); }

/// A struct from the lane `distance` above.
template <class T>
OSTRO_DEVICE T shuffle_down(T value, int distance) {
  static_assert(sizeof(T) % sizeof(int) == 0);
  int words[sizeof(T) / sizeof(int)];
  std::memcpy(words, &value, sizeof(T));
#pragma unroll
  for (int& word : words) word = __shfl_down_sync(whole_warp, word, distance);
  std::memcpy(&value, words, sizeof(T));
  return value;
}

/// Lane 0 gets the sum over the warp.
template <class Sums>
OSTRO_DEVICE void sum_over_warp(Sums& sums) {
#pragma unroll
  for (int distance = warp_size / 2; distance > 0; distance /= 2) sums.add(shuffle_down(sums, distance));
}

/// A step of a small grid takes no longer than a launch. So from compute capability 9 a kernel may start
/// while the one before still runs, and read its tables; here it waits for that one's results.
OSTRO_DEVICE void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

}  // namespace ostro::cuda
