// What stored moments need of a SIMD pack beyond its arithmetic: its bits, and 16-bit whole numbers.
#pragma once

#include "backend/cpu/pack.hpp"
#include "backend/moments/codecs.hpp"

namespace ostro::cpu::OSTRO_CPU_TARGET {

using Words = VectorOf<std::uint32_t, pack_bytes>::Type;
using Integers = VectorOf<std::int32_t, pack_bytes>::Type;
using Shorts = VectorOf<std::int16_t, pack_bytes / 2>::Type;
using Floats = Pack<float>::Vector;

OSTRO_INLINE Pack<float> inverse_root_guess(Pack<float> value) {
  return Pack<float>(same_bits<Floats>(inverse_root_bits - (same_bits<Words>(value.v) >> 1)));
}

/// For the cells along x from the one with this seed.
OSTRO_INLINE Pack<float> mixed_seeds(std::uint32_t first) {
  Words seeds{};
  for (int lane = 0; lane < Pack<float>::lanes; ++lane) seeds[lane] = lane * seed_per_x;
  return Pack<float>(__builtin_convertvector(same_bits<Integers>(mix_seed(seeds + first)), Floats));
}

OSTRO_INLINE Pack<float> load(const std::int16_t* from) {
#if defined(__AVX2__) && !defined(__AVX512F__)
  return Pack<float>(
      _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from)))));
#else
  Shorts numbers;
  std::memcpy(&numbers, from, sizeof numbers);
  return Pack<float>(__builtin_convertvector(__builtin_convertvector(numbers, Integers), Floats));
#endif
}

OSTRO_INLINE Pack<float> load(const std::uint8_t* from) {
  Integers numbers{};
  for (int lane = 0; lane < Pack<float>::lanes; ++lane) numbers[lane] = from[lane];
  return Pack<float>(__builtin_convertvector(numbers, Floats));
}

/// Takes what encode_moments leaves.
OSTRO_INLINE void store(std::int16_t* to, Pack<float> encoded) {
  *reinterpret_cast<Shorts*>(to) = __builtin_convertvector(same_bits<Integers>(encoded.v), Shorts);
}

}  // namespace ostro::cpu::OSTRO_CPU_TARGET
