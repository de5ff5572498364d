// What lets one physics source serve float, double and SIMD packs, on the host and on the device.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>
#include <utility>

// Inlining is forced: besides speed, it keeps code built for one instruction set out of the linker's hands.
#ifdef __CUDACC__
#define OSTRO_INLINE __host__ __device__ __forceinline__
#define OSTRO_DEVICE __device__ __forceinline__
#else
#define OSTRO_INLINE inline __attribute__((always_inline))
#endif
#define OSTRO_LAMBDA __attribute__((always_inline))

namespace ostro {

namespace detail {
template <class Body, int... index>
OSTRO_INLINE void unroll(Body& body, std::integer_sequence<int, index...> /*indices*/) {
  (body.template operator()<index>(), ...);
}
}  // namespace detail

/// Calls body<0>(), ..., body<count - 1>(). Tables indexed by such constants cost nothing at run time.
template <int count, class Body>
OSTRO_INLINE void unroll(Body&& body) {
  detail::unroll(body, std::make_integer_sequence<int, count>{});
}

/// a * b + c with one rounding. The compilers never contract, so this is the only way to get it.
OSTRO_INLINE float fused(float a, float b, float c) { return ::fmaf(a, b, c); }
OSTRO_INLINE double fused(double a, double b, double c) { return ::fma(a, b, c); }

OSTRO_INLINE int count_bits(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __popc(word);
#else
  return __builtin_popcount(word);
#endif
}

template <class T>
OSTRO_INLINE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
OSTRO_INLINE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}

template <class T>
OSTRO_INLINE constexpr T divide_up(T count, T size) {
  return (count + size - 1) / size;
}

template <class T>
OSTRO_INLINE constexpr T round_up(T count, T size) {
  return divide_up(count, size) * size;
}

/// The remainder in [0, size), for negative values too.
OSTRO_INLINE constexpr int modulo(int value, int size) {
  const int remainder = value % size;
  return remainder < 0 ? remainder + size : remainder;
}

template <class... Types>
struct TypeList {
  /// Calls body<Type>() for each type.
  template <class Body>
  static void for_each(Body&& body) {
    (body.template operator()<Types>(), ...);
  }
};

}  // namespace ostro
