// What the CPU's and the GPU's loops ask of a task.
//
//   for_each    calls task(item) for each item
//   add_up      calls task.add(item, sums), and adds those to totals[task.slot(item)]
#pragma once

#include <cmath>

#include "core/rough_math.hpp"

namespace ostro {

/// A sum that does not depend on its order. It resolves 2^-48, and holds 2^50 from up to 2^27 terms a rank.
struct FixedSum {
  using Word = unsigned long long;

  Word high = 0, low = 0;

  OSTRO_INLINE void add(double term) {
    // A term that is not finite must give the same bits everywhere.
    const double scaled = term > -0x1p49 && term < 0x1p49 ? term * 0x1p12 : 0x1p61, whole = ::rint(scaled);
    high += Word(static_cast<long long>(whole));
    low += Word(static_cast<long long>(::rint((scaled - whole) * 0x1p36)));
  }
  void add(const FixedSum& other) { high += other.high, low += other.low; }
  [[nodiscard]] double value() const {
    return double(static_cast<long long>(high)) * 0x1p-12 + double(static_cast<long long>(low)) * 0x1p-48;
  }
};

/// Raises a number that is never negative, which other threads may be raising too.
OSTRO_INLINE void raise_to(float* greatest, float value) {
  auto* word = reinterpret_cast<std::uint32_t*>(greatest);
  const auto bits = same_bits<std::uint32_t>(value);
#ifdef __CUDA_ARCH__
  if (bits > *word) atomicMax(word, bits);
#else
  std::uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
  while (bits > seen &&
         !__atomic_compare_exchange_n(word, &seen, bits, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

}  // namespace ostro
