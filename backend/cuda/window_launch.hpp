// How windows that march along the last axis are sized, launched and timed.
#pragma once

#include "backend/cuda/kernels.hpp"
#include "backend/cuda/runtime.hpp"

namespace ostro::cuda {

/// The windows that the whole GPU holds at once. None if the kernel needs more shared memory than it has. A
/// kernel may be launched once it has been asked about.
int resident_windows(const Gpu& gpu, const WindowKernel& kernel);

/// Long windows waste less on their two `ends`, and short ones leave less of the GPU idle in the last wave.
/// Gives the best length by that count with few waves, some and many; and for a small grid, one that leaves
/// room for the shell.
std::vector<int> window_lengths(const Gpu& gpu, const GridLayout& layout, int last_axis,
                                const WindowKernel& kernel, int ends);

/// A cell has so many stored `values`.
WindowSweep window_sweep(const Pass& pass, int last_axis, int values, int stored_bytes);

/// Short passes are timed as a graph, since that is how they will run.
double time_pass(Gpu& gpu, Stepper& stepper, const Pass& pass);

}  // namespace ostro::cuda
