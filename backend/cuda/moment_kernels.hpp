// Where the compiled kernels for stored moments meet the code that launches them.
#pragma once

#include "backend/cuda/kernels.hpp"
#include "backend/moments/shell.hpp"
#include "backend/moments/tile_covers.hpp"

namespace ostro::cuda {

inline constexpr int shell_threads = 128;

/// The argument of the dense kernel.
struct MomentSweep : Sweep {
  const MarchedTile* tiles = nullptr;            ///< One for each block.
  int first_layer = 0, end_layer = 0;            ///< The tiles are cut down to these.
  float constant_squared = 0, spared_omega = 0;  ///< As in MomentSite. Here they need no registers.
  bool varies_by_layer =
      false;  ///< Whether there is a sponge along the march, a zone everywhere, or buoyancy.
  MixingLengths mixing;
  int ahead = 0;  ///< So many layers ahead are prefetched; 0 for none.
};

struct MomentKernels {
  int dimensions = 0;
  std::vector<WindowKernel> dense[2];  ///< The second have Vreman's viscosity.
  const void* shell[shell_stages] = {};
};

std::unique_ptr<Stepper> make_stepper(Device& device, MomentKernels kernels);

}  // namespace ostro::cuda
