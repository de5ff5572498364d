// The way back goes through the driver. cudaSetDevice would set up a context, of some hundred megabytes, on
// a GPU that the thread has never used, and would not bring back a context that the host program made itself.
#include "backend/cuda/current_gpu.hpp"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

namespace ostro::cuda {
namespace {

/// Ostro is not linked to the driver, so that it starts on machines without one. A GPU has been counted by
/// the time that this is called, so the driver is there.
template <class Function>
Function* driver_function(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name));
}

}  // namespace

// If the GPU has failed, the next checked call says so.
CurrentGpu::CurrentGpu(int number) noexcept {
  static auto* const get_current = driver_function<decltype(cuCtxGetCurrent)>("cuCtxGetCurrent");
  get_current(&previous_);
  cudaSetDevice(number);
}

CurrentGpu::~CurrentGpu() {
  static auto* const set_current = driver_function<decltype(cuCtxSetCurrent)>("cuCtxSetCurrent");
  set_current(previous_);
}

}  // namespace ostro::cuda
