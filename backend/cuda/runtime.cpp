#include "backend/cuda/runtime.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

namespace ostro {
namespace cuda {

/// From probe.cu: a kernel that does nothing.
const void* probe_kernel();

void check(cudaError_t result, const char* doing) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // Clears an error that the device can recover from.
  throw Error(ExitCode::machine_failure,
              fmt::format("CUDA failed while {}: {}", doing, cudaGetErrorString(result)));
}

Stream make_stream(bool urgent) {
  int least = 0, greatest = 0;
  check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "asking for stream priorities");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, urgent ? greatest : least),
        "making a stream");
  return Stream(stream);
}

Event make_event(bool timed) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, timed ? cudaEventDefault : cudaEventDisableTiming),
        "making an event");
  return Event(event);
}

Gpu::Gpu() {
  int count = 0;
  if (const cudaError_t found = cudaGetDeviceCount(&count); found != cudaSuccess || count == 0) {
    cudaGetLastError();
    throw Error(ExitCode::machine_failure,
                found == cudaErrorInsufficientDriver
                    ? "no NVIDIA driver was found that is new enough for this build"
                    : fmt::format("no GPU was found ({})", cudaGetErrorString(found)));
  }
  check(cudaGetDeviceProperties(&properties_, 0), "asking for the GPU's properties");
  cudaFuncAttributes attributes{};
  if (const cudaError_t loaded = cudaFuncGetAttributes(&attributes, probe_kernel()); loaded != cudaSuccess) {
    cudaGetLastError();
    throw Error(
        ExitCode::machine_failure,
        fmt::format(
            "this build's kernels do not load on the {} ({}); it needs -DCMAKE_CUDA_ARCHITECTURES={}{}",
            name(), cudaGetErrorString(loaded), properties_.major, properties_.minor));
  }
  can_start_early_ =
      attributes.ptxVersion >= 90 && CUDART_VERSION >= 12030;  // Graphs keep such edges from 12.3.
  stream_ = make_stream();
}

std::int64_t Gpu::free_bytes() const {
  std::size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return std::int64_t(free);
}

void* Gpu::allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), fmt::format("allocating {} MB", bytes >> 20).c_str());
  zero(memory, bytes);
  return memory;
}

void Gpu::release(void* memory, std::size_t /*bytes*/) noexcept { cudaFree(memory); }

void Gpu::upload(void* to, const void* from, std::size_t bytes) {
  // The source is pageable, so it has been read by the time that this returns.
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream()), "copying to the GPU");
}

void Gpu::download(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream()), "copying from the GPU");
  wait();
}

void Gpu::zero(void* memory, std::size_t bytes) {
  check(cudaMemsetAsync(memory, 0, bytes, stream()), "clearing memory");
}

void Gpu::wait() { check(cudaStreamSynchronize(stream()), "running kernels"); }

void Gpu::launch(const void* kernel, const LaunchShape& shape, const void* argument, cudaStream_t stream) {
  if (shape.blocks == 0) return;
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(shape.blocks);
  config.blockDim = dim3(shape.threads);
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = stream != nullptr ? stream : this->stream();
  config.attrs = &early;
  config.numAttrs = shape.starts_early && can_start_early_ ? 1 : 0;
  void* arguments[] = {const_cast<void*>(argument)};
  check(cudaLaunchKernelExC(&config, kernel, arguments), "launching a kernel");
}

void Gpu::repeat(std::int64_t key, const std::function<void()>& work) {
  constexpr std::size_t most_graphs = 64;
  if (graphs_.size() >= most_graphs && !graphs_.contains(key)) return work();
  const auto [entry, is_new] = graphs_.try_emplace(key);
  if (is_new) return work();
  if (!entry->second) entry->second = record(work);
  replay(entry->second);
}

Graph Gpu::record(const std::function<void()>& work) {
  cudaGraph_t captured = nullptr;
  check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal), "starting a graph");
  work();
  check(cudaStreamEndCapture(stream(), &captured), "recording a graph");
  const Owned<cudaGraph_t, cudaGraphDestroy> owner(captured);
  cudaGraphExec_t graph = nullptr;
  check(cudaGraphInstantiateWithFlags(&graph, captured, cudaGraphInstantiateFlagUseNodePriority),
        "building a graph");
  return Graph(graph);
}

void Gpu::replay(const Graph& graph) { check(cudaGraphLaunch(graph.get(), stream()), "launching a graph"); }

double Gpu::time(const std::function<void()>& work) {
  const Event start = make_event(true), stop = make_event(true);
  check(cudaEventRecord(start.get(), stream()), "starting a timer");
  work();
  check(cudaEventRecord(stop.get(), stream()), "stopping a timer");
  wait();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "reading a timer");
  return 1e-3 * milliseconds;
}

double Gpu::copy_bandwidth() {
  const std::size_t bytes = std::min<std::int64_t>(std::int64_t{4} << 30, free_bytes() / 4);
  const DeviceArray<std::byte> from(*this, bytes), to(*this, bytes);
  check(cudaMemsetAsync(from.data(), 0x5a, bytes, stream()), "filling memory");
  std::vector<double> seconds(7);
  for (double& trial : seconds) {
    trial = time([&] {
      check(cudaMemcpyAsync(to.data(), from.data(), bytes, cudaMemcpyDeviceToDevice, stream()),
            "copying on the GPU");
    });
  }
  std::ranges::sort(seconds);
  return 2.0 * double(bytes) / seconds[seconds.size() / 2];
}

}  // namespace cuda

std::unique_ptr<Device> open_gpu() { return std::make_unique<cuda::Gpu>(); }
bool built_with_cuda() { return true; }

}  // namespace ostro
