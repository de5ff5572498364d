// The CPU's kernels for the stored moments of one lattice and precision, in this translation unit's
// instruction set.
#pragma once

#include "backend/cpu/moment_march.hpp"
#include "backend/moments/shell_tasks.hpp"

namespace ostro::cpu::OSTRO_CPU_TARGET {

template <Lattice L, class Codec, ShellStage stage>
void run_shell_stage(const ShellJob& job, int begin, int end) {
  Tally sum;
  int surface = no_surface;
  const auto hand_in = [&] {
    if (surface == no_surface) return;
    Tally& total = job.sweep.rows.tallies[job.sweep.links.surfaces[surface].tally];
    for (int n = 0; n < Tally::size; ++n) {
      if (sum.counts[n] != 0) __atomic_fetch_add(&total.counts[n], sum.counts[n], __ATOMIC_RELAXED);
    }
    sum = {};
  };
  constexpr int lanes =
      stage == ShellStage::sum_hits || stage == ShellStage::sum_slides ? PairedValues::lanes : 1;
  for (int item = begin; item < end; item += lanes) {
    Tally share;
    const int met = ShellTasks<L, Codec>::template run<stage, lanes>(job, item, share);
    if (met == no_surface) continue;
    if (met != surface) hand_in();
    surface = met;
    for (int n = 0; n < Tally::size; ++n) sum.counts[n] += share.counts[n];
  }
  hand_in();
}

template <Lattice L, class Codec>
std::unique_ptr<Stepper> make_moment_stepper(Device& device) {
  static constexpr MomentKernels kernels = []<int... stage>(std::integer_sequence<int, stage...>) {
    return MomentKernels{L::dimensions,
                         round_up<std::size_t>(sizeof(typename MomentMarch<L, Codec, true>::Scratch), 4096),
                         {MomentMarch<L, Codec, false>::run, MomentMarch<L, Codec, true>::run},
                         {run_shell_stage<L, Codec, ShellStage(stage)>...}};
  }
  (std::make_integer_sequence<int, shell_stages>{});
  return cpu::make_stepper(device, kernels);
}

}  // namespace ostro::cpu::OSTRO_CPU_TARGET
