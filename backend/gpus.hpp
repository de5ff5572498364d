// The GPUs that this process can see.
#pragma once

#include <array>
#include <optional>

#include "backend/device.hpp"

namespace ostro {

/// Throws Error (machine failure), saying why, if there is none.
int count_gpus();

struct GpuIdentity {
  int number = 0;               ///< Among those that this process sees. Another may count them differently.
  std::array<char, 16> uuid{};  ///< The same in every process.
};

/// There is none for a CPU.
std::optional<GpuIdentity> identify_gpu(const Device& device);

}  // namespace ostro
