// The GPU's kernels for one lattice, collision and precision, and the window shapes that they come in.
#pragma once

#include "backend/cuda/single_step.cuh"
#include "backend/cuda/window_2d.cuh"
#include "backend/cuda/window_3d.cuh"

namespace ostro::cuda {

template <class S>
std::vector<WindowKernel> window_kernels() {
  constexpr bool doubles = sizeof(typename S::Real) == 8;
  if constexpr (S::L::dimensions == 2 && doubles) {
    return {window_2d<S, 2, 2, 12>(), window_2d<S, 4, 1, 12>()};
  } else if constexpr (S::L::dimensions == 2 && S::varied) {
    return {window_2d<S, 4, 2, 12>(), window_2d<S, 6, 2, 8>()};
  } else if constexpr (S::L::dimensions == 2) {
    return {window_2d<S, 4, 2, 12>(), window_2d<S, 6, 2, 12>(), window_2d<S, 6, 2, 8>(), window_2d<S, 8, 2, 8>(), window_2d<S, 8, 2, 7>()};
  } else if constexpr (doubles) {
    return {window_3d<S, 2, 32, 13, 1, 1>()};
  } else if constexpr (S::varied) {
    return {window_3d<S, 3, 32, 17, 1, 2>()};
  } else {
    return {window_3d<S, 3, 32, 24, 1, 0>(), window_3d<S, 3, 32, 17, 1, 2>(), window_3d<S, 3, 32, 24, 1, 4>(), window_3d<S, 3, 32, 17, 1, 6>(),
      window_3d<S, 3, 32, 24, 1, 12>(), window_3d<S, 3, 32, 17, 1, 14>(), window_3d<S, 3, 32, 17, 1, 22>()};
  }
}

template <class S>
SchemeKernels scheme_kernels() {
  if constexpr (sizeof(typename S::Stored) == 2 && !S::varied && S::L::dimensions == 3) {
    if (getenv("SS") && atoi(getenv("SS")) == 1) return {reinterpret_cast<const void*>(single_step_kernel<S, 4, 3>), reinterpret_cast<const void*>(listed_kernel<S>), 4, window_kernels<S>()};
    if (getenv("SS") && atoi(getenv("SS")) == 2) return {reinterpret_cast<const void*>(single_step_kernel<S, 2, 8>), reinterpret_cast<const void*>(listed_kernel<S>), 2, window_kernels<S>()};
  }
  constexpr bool doubles = sizeof(typename S::Real) == 8;
  constexpr int cells = doubles ? 1 : sizeof(typename S::Stored) == 2 && S::L::dimensions == 2 ? 4 : 2;
  constexpr int blocks = doubles ? 4 : 6;
  return {reinterpret_cast<const void*>(single_step_kernel<S, cells, blocks>), reinterpret_cast<const void*>(listed_kernel<S>),
          cells, window_kernels<S>()};
}

template <Lattice L, class Collision, class Precision>
std::unique_ptr<Stepper> make_stepper(Device& device) {
  return make_stepper(device, {L::dimensions, sizeof(typename Precision::Stored), {L::velocities.begin(), L::velocities.end()},
                               scheme_kernels<Scheme<L, Collision, Precision, false>>(),
                               scheme_kernels<Scheme<L, Collision, Precision, true>>()});
}

}  // namespace ostro::cuda
