// Where the compiled kernels meet the code that launches them.
#pragma once

#include <memory>
#include <vector>

#include "backend/device.hpp"
#include "backend/pass.hpp"

namespace ostro::cuda {

/// A window kernel's argument.
struct WindowSweep : Sweep {
  int length = 0;  ///< Of a window, along the axis that it marches on.
  Int3 windows;    ///< Their number along each axis.
};

struct WindowKernel {
  const void* function = nullptr;
  int depth = 0;
  int width = 0, height = 1;  ///< The cells that a window owns across its march; in 2D the height is 1.
  int threads = 0, windows_per_block = 1;
  std::size_t shared_bytes = 0;
};

struct SchemeKernels {
  const void *single_step = nullptr, *listed = nullptr;
  int cells_per_thread = 1;
  std::vector<WindowKernel> windows;
};

std::unique_ptr<Stepper> make_stepper(Device& device, int dimensions, SchemeKernels plain, SchemeKernels varied);

}  // namespace ostro::cuda
