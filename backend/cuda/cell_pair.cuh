// A value for two cells that follow each other along x. A thread that takes both needs half the loads, stores
// and shuffles.
#pragma once

#include "backend/cuda/warp.cuh"
#include "core/rough_math.hpp"

namespace ostro::cuda {

struct alignas(8) Pair {
  float low, high;

  Pair() = default;
  OSTRO_INLINE explicit Pair(double both) : low(float(both)), high(float(both)) {}
  OSTRO_INLINE Pair(float first, float second) : low(first), high(second) {}

  friend OSTRO_INLINE Pair operator+(Pair a, Pair b) { return {a.low + b.low, a.high + b.high}; }
  friend OSTRO_INLINE Pair operator-(Pair a, Pair b) { return {a.low - b.low, a.high - b.high}; }
  friend OSTRO_INLINE Pair operator*(Pair a, Pair b) { return {a.low * b.low, a.high * b.high}; }
  friend OSTRO_INLINE Pair operator-(Pair a) { return {-a.low, -a.high}; }
  friend OSTRO_INLINE Pair fused(Pair a, Pair b, Pair c) {
    return {ostro::fused(a.low, b.low, c.low), ostro::fused(a.high, b.high, c.high)};
  }
  friend OSTRO_INLINE Pair smaller(Pair a, Pair b) {
    return {::fminf(a.low, b.low), ::fminf(a.high, b.high)};
  }
  friend OSTRO_INLINE Pair inverse_root_guess(Pair a) {
    return {ostro::inverse_root_guess(a.low), ostro::inverse_root_guess(a.high)};
  }
};

}  // namespace ostro::cuda
