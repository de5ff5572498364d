// Stands for backend/cuda in a build without a CUDA toolkit.
#include "backend/gpus.hpp"
#include "core/error.hpp"

namespace ostro {
namespace {

[[noreturn]] void refuse_gpu() {
  throw Error(ExitCode::machine_failure,
              "this build has no CUDA; install the toolkit and build the release preset");
}

}  // namespace

int count_gpus() { refuse_gpu(); }
std::unique_ptr<Device> open_gpu(int /*number*/) { refuse_gpu(); }
std::optional<GpuIdentity> identify_gpu(const Device& /*device*/) { return std::nullopt; }
bool built_with_cuda() { return false; }

}  // namespace ostro
