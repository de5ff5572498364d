// Where the compiled kernels for stored moments meet the code that launches them.
#pragma once

#include "backend/cuda/kernels.hpp"
#include "backend/moments/shell.hpp"

namespace ostro::cuda {

inline constexpr int shell_threads = 128;

/// The argument of the dense kernel.
struct MomentSweep : WindowSweep {
  float constant_squared = 0, spared_omega = 0;  ///< As in MomentSite. Here they need no registers.
  bool varies_by_layer = false;  ///< Whether there is a sponge along the march, or a zone everywhere.
  int ahead = 0;                 ///< So many layers ahead are prefetched; 0 for none.
};

struct MomentKernels {
  int dimensions = 0, values = 0, stored_bytes = 0;
  std::vector<WindowKernel> dense[2];  ///< The second have Vreman's viscosity.
  const void* shell[shell_stages] = {};
};

std::unique_ptr<Stepper> make_stepper(Device& device, MomentKernels kernels);

}  // namespace ostro::cuda
