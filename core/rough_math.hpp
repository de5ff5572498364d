// Functions that a model needs to a few digits only. They are made of exact operations, so they give the same
// bits on every back end, which the libraries' own do not.
#pragma once

#include <cstring>

#include "core/portable.hpp"

namespace ostro {

template <class To, class From>
OSTRO_INLINE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// A float's bits are nearly its logarithm, so halving them and taking them from this gives 1 / sqrt to 4 %.
inline constexpr std::uint32_t inverse_root_bits = 0x5f375a86;

OSTRO_INLINE float inverse_root_guess(float value) {
  return same_bits<float>(inverse_root_bits - (same_bits<std::uint32_t>(value) >> 1));
}
OSTRO_INLINE double inverse_root_guess(double value) { return inverse_root_guess(float(value)); }

/// 1 / sqrt(value) to 0.2 %, by one step of Newton's method. It is finite at 0.
template <class Value>
OSTRO_INLINE Value rough_inverse_root(Value value) {
  const Value guess = inverse_root_guess(value);
  return guess * fused(Value(-0.5) * value * guess, guess, Value(1.5));
}

/// The natural logarithm of a positive number, to 1e-4. That of the mantissa 1 + m is a straight line between
/// its ends, plus m (1 - m) times a fitted parabola.
OSTRO_INLINE float rough_log(float value) {
  const auto bits = same_bits<std::uint32_t>(value);
  const float m = same_bits<float>((bits & 0x7fffffU) | 0x3f800000U) - 1;
  const float bulge = fused(m, fused(m, 0.05566478F, -0.16406337F), 0.30364923F);
  return fused(fused(-m, m, m), bulge, (float(int(bits >> 23) - 127) + m) * 0.69314718F);
}

}  // namespace ostro
