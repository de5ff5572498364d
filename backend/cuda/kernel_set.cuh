// The GPU's kernels for one lattice, collision and precision, and the window shapes that they come in.
#pragma once

#include "backend/cuda/single_step.cuh"
#include "backend/cuda/window_2d.cuh"
#include "backend/cuda/window_3d.cuh"

namespace ostro::cuda {

template <class S>
std::vector<WindowKernel> window_kernels() {
  constexpr bool doubles = sizeof(typename S::Real) == 8;
  if constexpr (S::varied) { return {}; } else
  if constexpr (S::L::dimensions == 2 && doubles) {
    return {window_2d<S, 2, 2, 6>(), window_2d<S, 4, 1, 6>()};
  } else if constexpr (S::L::dimensions == 2) {
    return {window_2d<S, 2, 2, 8>(), window_2d<S, 4, 2, 8>(), window_2d<S, 4, 4, 4>(), window_2d<S, 6, 2, 6>(), window_2d<S, 8, 2, 4>()};
  } else if constexpr (doubles) {
    return {window_3d<S, 2, 32, 13, 1, 1>()};
  } else {
    return {window_3d<S, 2, 32, 13, 2, 0>(), window_3d<S, 2, 64, 9, 1, 2>(), window_3d<S, 2, 64, 13, 1, 1>(),
            window_3d<S, 3, 32, 24, 1, 0>(), window_3d<S, 3, 32, 24, 1, 1>(), window_3d<S, 3, 32, 24, 1, 2>(), window_3d<S, 3, 32, 17, 1, 2>(), window_3d<S, 3, 32, 10, 2, 0>(), window_3d<S, 3, 64, 11, 1, 1>()};
  }
}

template <class S>
SchemeKernels scheme_kernels() {
  return {reinterpret_cast<const void*>(single_step_kernel<S>), reinterpret_cast<const void*>(listed_kernel<S>),
          SingleStep<S>::cells, window_kernels<S>()};
}

template <Lattice L, class Collision, class Precision>
std::unique_ptr<Stepper> make_stepper(Device& device) {
  return make_stepper(device, L::dimensions, scheme_kernels<Scheme<L, Collision, Precision, false>>(),
                      scheme_kernels<Scheme<L, Collision, Precision, true>>());
}

}  // namespace ostro::cuda
