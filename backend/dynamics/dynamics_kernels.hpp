// Queues the stages of a step of free bodies on a device.
#pragma once

#include "backend/device.hpp"
#include "backend/dynamics/scene.hpp"

namespace ostro {

class DynamicsKernels {
 public:
  virtual ~DynamicsKernels() = default;

  virtual void move(const dynamics::FreeStep& step) = 0;
  virtual void accelerate(const dynamics::FreeStep& step) = 0;
  virtual void settle(const dynamics::FreeStep& step) = 0;
};

std::unique_ptr<DynamicsKernels> make_dynamics_kernels(Device& device);

}  // namespace ostro
