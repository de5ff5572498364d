// Storage codecs: the type that a population is stored in, and the type that it is computed in.
#pragma once

#include <cstdint>
#include <cstring>

#include "core/portable.hpp"

namespace ostro {

template <class T>
struct NativePrecision {
  using Stored = T;
  using Real = T;
  static OSTRO_INLINE Real decode(Stored value) { return value; }
  static OSTRO_INLINE Stored encode(Real value) { return value; }
};

struct Fp64 : NativePrecision<double> {
  static constexpr const char* name = "fp64";
};

struct Fp32 : NativePrecision<float> {
  static constexpr const char* name = "fp32";
};

/// IEEE binary16, scaled to span deviations of up to 2 (Lehmann et al. 2022, Phys. Rev. E 106, 015308).
struct Fp16 {
  static constexpr const char* name = "fp16";
  using Stored = std::uint16_t;
  using Real = float;
  static constexpr float scale = 0x1p15F;

  static OSTRO_INLINE Real decode(Stored value) { return widen(value) * (1 / scale); }
  static OSTRO_INLINE Stored encode(Real value) { return narrow(value * scale); }

  static OSTRO_INLINE float widen(Stored half) {
#if defined(__CUDA_ARCH__)
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half));
    return value;
#else
    const std::uint32_t magnitude = half & 0x7fffU;
    const float value = magnitude < 0x400U    ? float(magnitude) * 0x1p-24F
                        : magnitude < 0x7c00U ? cast<float>((magnitude << 13) + (112U << 23))
                                              : cast<float>((magnitude << 13) | 0x7f800000U);
    return (half & 0x8000U) != 0 ? -value : value;
#endif
  }

  /// Rounds to nearest, ties to even.
  static OSTRO_INLINE Stored narrow(float value) {
#if defined(__CUDA_ARCH__)
    Stored half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
    return half;
#else
    const auto bits = cast<std::uint32_t>(value);
    const std::uint32_t sign = (bits >> 16) & 0x8000U, magnitude = bits & 0x7fffffffU;
    if (magnitude > 0x7f800000U) return Stored(sign | 0x7e00U);   // not a number
    if (magnitude >= 0x47800000U) return Stored(sign | 0x7c00U);  // 2^16 or more
    if (magnitude <
        0x38800000U) {  // Subnormal: floats next to 0.5 are 2^-24 apart, so the sum rounds for us.
      return Stored(sign | (cast<std::uint32_t>(cast<float>(magnitude) + 0.5F) - 0x3f000000U));
    }
    return Stored(sign | ((magnitude - (112U << 23) + 0xfffU + ((magnitude >> 13) & 1U)) >> 13));
#endif
  }

 private:
  template <class To, class From>
  static OSTRO_INLINE To cast(From from) {
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
  }
};

/// The build reads this list.
using Precisions = TypeList<Fp64, Fp32, Fp16>;

}  // namespace ostro
