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

/// A window kernel's argument.
struct WindowSweep : Sweep {
  int length = 0;  ///< Of a window, along the axis that it marches on.
  Int3 windows;    ///< Their number along each axis.
  /// With these an address takes one instruction. Away from the grid's ends, the cell at place p pulls direction
  /// i from upstream[i][p], in 2D less the step along x, and stores it to downstream[i][p].
  const void* upstream[most_directions] = {};
  void* downstream[most_directions] = {};
};

struct WindowKernel {
  const void* function = nullptr;
  int depth = 0;
  int width = 0, height = 1;  ///< The cells that a window owns across its march; in 2D the height is 1.
  int threads = 0;  ///< Of the block that takes one window.
  std::size_t shared_bytes = 0;
  int cluster = 1;
};

struct SchemeKernels {
  const void *single_step = nullptr, *listed = nullptr;
  int cells_per_thread = 1;
  std::vector<WindowKernel> windows;
};

struct Kernels {
  int dimensions = 0, stored_bytes = 0;
  std::vector<Int3> velocities;
  SchemeKernels plain, varied;
};

std::unique_ptr<Stepper> make_stepper(Device& device, Kernels kernels);

}  // namespace ostro::cuda
