// What the CPU's and the GPU's loops ask of a task.
//
//   for_each    calls task(item) for each item
//   add_up      calls task.add(item, sums), and adds those to totals[task.slot(item)]
#pragma once

#include <cmath>

#include "core/rough_math.hpp"

namespace ostro {

/// A sum that does not depend on its order. It resolves 2^-48 and holds 2^50, from any number of terms. Up
/// to 2^27 such sums may be added word by word, as threads and ranks do.
struct FixedSum {
  using Word = unsigned long long;

  Word high = 0, low = 0;

  OSTRO_INLINE void add(double term) {
    // A term that is not finite must give the same bits everywhere.
    const double scaled = term > -0x1p49 && term < 0x1p49 ? term * 0x1p12 : 0x1p61, whole = ::rint(scaled);
    add(FixedSum{Word(static_cast<long long>(whole)),
                 Word(static_cast<long long>(::rint((scaled - whole) * 0x1p36)))});
  }
  OSTRO_INLINE void add(const FixedSum& other) {
    low += other.low;
    const auto carry = Word(static_cast<long long>(low) >> 36);
    high += other.high + carry;
    low -= carry << 36;
  }
  [[nodiscard]] OSTRO_INLINE double value() const {
    FixedSum carried;
    carried.add(*this);
    return double(static_cast<long long>(carried.high)) * 0x1p-12 + double(carried.low) * 0x1p-48;
  }
};

/// Adds to a word that other threads may be adding to, and gives what it was.
template <class Word>
OSTRO_INLINE Word fetch_and_add(Word* word, Word added) {
#ifdef __CUDA_ARCH__
  return atomicAdd(word, added);
#else
  return __atomic_fetch_add(word, added, __ATOMIC_RELAXED);
#endif
}

OSTRO_INLINE std::uint32_t take_number(std::uint32_t* count) { return fetch_and_add(count, 1U); }

OSTRO_INLINE void add_atomically(FixedSum* total, double term) {
  if (term == 0) return;
  FixedSum own;
  own.add(term);
  fetch_and_add(&total->high, own.high);
  fetch_and_add(&total->low, own.low);
}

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
