// The GPU's kernels for one lattice, collision and precision, and the window shapes that they come in.
#pragma once

#include "backend/cuda/single_step.cuh"
#include "backend/cuda/window_2d.cuh"
#include "backend/cuda/window_3d.cuh"

namespace ostro::cuda {

/// The deepest shapes are the largest that do not spill registers, since a spill costs more than the cells
/// gain.
template <class S>
std::vector<WindowKernel> window_kernels() {
  constexpr bool flat = S::L::dimensions == 2, doubles = sizeof(typename S::Real) == 8;
  if constexpr (flat && doubles) {
    return {window_2d<S, 2, 1, 16>(), window_2d<S, 4, 1, 12>()};
  } else if constexpr (flat && S::general) {
    return {window_2d<S, 2, 2, 16>(), window_2d<S, 4, 2, 12>()};
  } else if constexpr (flat) {
    return {window_2d<S, 2, 2, 16>(), window_2d<S, 4, 2, 12>(), window_2d<S, 6, 2, 8>(),
            window_2d<S, 8, 2, 8>()};
  } else if constexpr (doubles) {
    return {window_3d<S, 2, 32, 13>()};
  } else if constexpr (S::general) {
    return {window_3d<S, 2, 32, 13>(), window_3d<S, 3, 32, 13>()};
  } else {
    return {window_3d<S, 2, 32, 13>(), window_3d<S, 3, 32, 13>(), window_3d<S, 3, 32, 17>()};
  }
}

template <class S>
SchemeKernels scheme_kernels() {
  constexpr bool doubles = sizeof(typename S::Real) == 8;
  constexpr int cells = doubles ? 1 : sizeof(typename S::Stored) == 2 && S::L::dimensions == 2 ? 4 : 2;
  constexpr int fewer = S::general && S::L::dimensions == 3 ? 1 : 0;  // The eddy viscosity would spill.
  const void* listed = reinterpret_cast<const void*>(listed_kernel < S, doubles ? 4 : 7 - fewer >);
  return {reinterpret_cast<const void*>(single_step_kernel < S, cells, doubles ? 4 : 6 - fewer >), listed,
          cells, window_kernels<S>()};
}

template <Lattice L, class Collision, class Precision, Variants variants>
std::unique_ptr<Stepper> make_tuned_stepper(Device& device) {
  return make_stepper(device,
                      {L::dimensions, L::directions, sizeof(typename Precision::Stored),
                       scheme_kernels<Scheme<L, Collision, Precision, variants == Variants::general>>(),
                       scheme_kernels<Scheme<L, Collision, Precision, variants != Variants::plain>>()});
}

/// Only the general kernels, which serve for a case without a force too. They run fewer blocks at a time, for
/// more registers, and have at most one window.
template <Lattice L, class Collision, class Precision>
std::unique_ptr<Stepper> make_compact_stepper(Device& device) {
  using S = Scheme<L, Collision, Precision, true>;
  constexpr bool flat = L::dimensions == 2, doubles = sizeof(typename S::Real) == 8;
  constexpr int cells = doubles ? 1 : sizeof(typename S::Stored) == 2 && flat ? 4 : 2;
  constexpr int blocks = L::directions == 27 ? (doubles ? 3 : 4) : doubles ? 4 : flat ? 6 : 5;
  SchemeKernels kernels{reinterpret_cast<const void*>(single_step_kernel<S, cells, blocks>),
                        reinterpret_cast<const void*>(listed_kernel<S, blocks>), cells};
  if constexpr (flat && !doubles) kernels.windows = {window_2d<S, 4, 2, 12>()};
  if constexpr (!flat && !doubles) kernels.windows = {window_3d<S, 2, 32, 13>()};
  return make_stepper(device, {L::dimensions, L::directions, sizeof(typename S::Stored), kernels, kernels});
}

}  // namespace ostro::cuda
