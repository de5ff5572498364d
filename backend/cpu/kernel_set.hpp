// The CPU's kernels for one lattice, collision and precision, in this translation unit's instruction set.
#pragma once

#include "backend/cpu/chunk_update.hpp"
#include "backend/cpu/window_march.hpp"

namespace ostro::cpu::OSTRO_CPU_TARGET {

/// The collision is inlined into each loop, with and without a force.
template <Lattice L, class Collision, class Precision, Variants variants>
std::unique_ptr<Stepper> make_tuned_stepper(Device& device) {
  using Plain = Scheme<L, Collision, Precision, variants == Variants::general>;
  using General = Scheme<L, Collision, Precision, variants != Variants::plain>;
  using Listed = ChunkUpdate<L, Precision>;
  static constexpr Kernels kernels{L::dimensions,
                                   L::directions,
                                   sizeof(typename Precision::Stored),
                                   {WindowMarch<Plain>::run, WindowMarch<General>::run},
                                   {Listed::template run<Plain>, Listed::template run<General>}};
  return cpu::make_stepper(device, kernels);
}

/// One copy of a collision for all loops. A pack's populations pass through memory, where most of them would
/// have to wait anyway.
template <class Collision>
struct Called {
  template <Lattice L, bool general, class Value>
  __attribute__((noinline)) static void collide(Populations<L, Value>& __restrict f,
                                                const Site<Value>& __restrict site) {
    Collision::template collide<L, general>(f, site);
  }
};

/// Only the general kernels, which serve for a case without a force too.
template <Lattice L, class Collision, class Precision>
std::unique_ptr<Stepper> make_compact_stepper(Device& device) {
  return make_tuned_stepper<L, Called<Collision>, Precision, Variants::general>(device);
}

}  // namespace ostro::cpu::OSTRO_CPU_TARGET
