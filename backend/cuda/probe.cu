// Loading this kernel tells whether the build holds code for the GPU at hand.
namespace ostro::cuda {

__global__ void do_nothing() {}

const void* probe_kernel() { return reinterpret_cast<const void*>(do_nothing); }

}  // namespace ostro::cuda
