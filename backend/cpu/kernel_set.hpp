// The CPU's kernels for one lattice, collision and precision, in this translation unit's instruction set.
#pragma once

#include "backend/cpu/chunk_update.hpp"
#include "backend/cpu/window_march.hpp"

namespace ostro::cpu::OSTRO_CPU_TARGET {

template <Lattice L, class Collision, class Precision>
std::unique_ptr<Stepper> make_stepper(Device& device) {
  using Plain = Scheme<L, Collision, Precision, false>;
  using Forced = Scheme<L, Collision, Precision, true>;
  static constexpr Kernels kernels{L::dimensions,
                                   L::directions,
                                   sizeof(typename Precision::Stored),
                                   {WindowMarch<Plain>::run, WindowMarch<Forced>::run},
                                   {ChunkUpdate<Plain>::run, ChunkUpdate<Forced>::run}};
  return cpu::make_stepper(device, kernels);
}

}  // namespace ostro::cpu::OSTRO_CPU_TARGET
