// The CUDA runtime works on the calling thread's current device, which belongs to the program that hosts us.
#pragma once

struct CUctx_st;

namespace ostro::cuda {

/// Makes a GPU the thread's current device while it lives, and then puts back what was current before.
/// Every call of the CUDA runtime that touches a GPU is made under one.
class CurrentGpu {
 public:
  explicit CurrentGpu(int number) noexcept;
  CurrentGpu(const CurrentGpu&) = delete;
  CurrentGpu& operator=(const CurrentGpu&) = delete;
  ~CurrentGpu();

 private:
  CUctx_st* previous_ = nullptr;
};

}  // namespace ostro::cuda
