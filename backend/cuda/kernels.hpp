// Where the compiled kernels meet the code that launches them.
#pragma once

#include <memory>
#include <vector>

#include "backend/device.hpp"
#include "backend/pass.hpp"

namespace ostro::cuda {

inline constexpr int most_directions = 27;
/// No thread of a window may have both side walls among its cells.
inline constexpr int narrowest_windowed_grid = 5;

/// The argument of the kernel for one step.
struct StepSweep : Sweep {
  /// Times 2^32: the share of blocks that take a chunk, while any are left.
  std::uint64_t chunks_per_block = 0;
  /// The dense blocks do the rows from that of this thread, counted over the whole grid, up to `end_row`.
  unsigned first_thread = 0, end_row = 0;
};

/// A window kernel's argument.
struct WindowSweep : Sweep {
  int length = 0;                      ///< Of a window, along the axis that it marches on.
  Int3 windows;                        ///< Their number along each axis.
  int first_layer = 0, end_layer = 0;  ///< What they cover of that axis.
  /// Where each direction starts: with these an address takes one instruction.
  const void* sources[most_directions] = {};
  void* targets[most_directions] = {};
};

struct WindowKernel {
  const void* function = nullptr;
  int depth = 0;
  int width = 0, height = 1;  ///< The cells that a window owns across its march; in 2D the height is 1.
  int threads = 0;            ///< Of the block that takes one window.
  std::size_t shared_bytes = 0;
  /// The same with buoyancy, for which a window of populations has no registers to spare.
  const void* buoyant_function = function;
};

struct SchemeKernels {
  const void *single_step = nullptr, *listed = nullptr;
  int cells_per_thread = 1;
  std::vector<WindowKernel> windows;
};

struct Kernels {
  int dimensions = 0, directions = 0, stored_bytes = 0;
  SchemeKernels plain, general;
};

std::unique_ptr<Stepper> make_stepper(Device& device, Kernels kernels);

}  // namespace ostro::cuda
