#include "backend/cuda/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "backend/cuda/current_gpu.hpp"
#include "backend/gpus.hpp"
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

PinnedMemory make_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "allocating pinned memory");
  return PinnedMemory(memory);
}

namespace {

/// cudaFree waits for the whole GPU, so arrays up to this size come from a pool, and simulations that share
/// the GPU do not stall each other.
constexpr std::size_t largest_pooled_bytes = std::size_t{64} << 20;
/// Downloads up to this size are quicker through pinned memory.
constexpr std::size_t largest_relayed_bytes = std::size_t{64} << 10;

/// What a process asks or makes once for each GPU.
struct Card {
  cudaDeviceProp properties{};
  cudaMemPool_t pool = nullptr;
};

const Card& card_of(int number) {
  static std::mutex mutex;
  static std::map<int, Card> cards;
  const std::lock_guard lock(mutex);
  if (const auto known = cards.find(number); known != cards.end()) return known->second;
  Card card;
  check(cudaGetDeviceProperties(&card.properties, number), "asking for the GPU's properties");
  cudaMemPoolProps wanted{};
  wanted.allocType = cudaMemAllocationTypePinned;
  wanted.location.type = cudaMemLocationTypeDevice;
  wanted.location.id = number;
  std::uint64_t kept_bytes = 4 * largest_pooled_bytes;
  if (cudaMemPoolCreate(&card.pool, &wanted) == cudaSuccess) {
    check(cudaMemPoolSetAttribute(card.pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
          "setting up a pool");
  } else {
    cudaGetLastError();
    card.pool = nullptr;
  }
  return cards[number] = card;
}

/// Pinned memory for one thread's small downloads.
class Relay {
 public:
  explicit Relay(int gpu) : gpu_(gpu), memory_(make_pinned(largest_relayed_bytes)) {}
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() {
    const CurrentGpu current(gpu_);
    memory_.reset();
  }

  [[nodiscard]] void* data() const { return memory_.get(); }

 private:
  int gpu_;
  PinnedMemory memory_;
};

}  // namespace

Gpu::Gpu(int number) : number_(number) {
  const CurrentGpu current(number_);
  check(cudaSetDevice(number_), "opening the GPU");
  const Card& card = card_of(number_);
  properties_ = card.properties;
  pool_ = card.pool;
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
  event_ = make_event();
}

Gpu::~Gpu() {
  const CurrentGpu current(number_);
  graphs_.clear();
  event_.reset();
  stream_.reset();
}

std::int64_t Gpu::free_bytes() const {
  const CurrentGpu current(number_);
  std::size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return std::int64_t(free);
}

void* Gpu::allocate(std::size_t bytes) {
  const CurrentGpu current(number_);
  void* memory = nullptr;
  const bool pooled = pool_ != nullptr && bytes <= largest_pooled_bytes;
  check(pooled ? cudaMallocFromPoolAsync(&memory, bytes, pool_, stream()) : cudaMalloc(&memory, bytes),
        fmt::format("allocating {} MB", bytes >> 20).c_str());
  zero(memory, bytes);
  return memory;
}

void Gpu::release(void* memory, std::size_t bytes) noexcept {
  const CurrentGpu current(number_);
  if (pool_ != nullptr && bytes <= largest_pooled_bytes) {
    cudaFreeAsync(memory, stream());
  } else {
    cudaFree(memory);
  }
}

void Gpu::upload(void* to, const void* from, std::size_t bytes) {
  const CurrentGpu current(number_);
  // The source is pageable, so it has been read by the time that this returns.
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream()), "copying to the GPU");
}

void Gpu::download(void* to, const void* from, std::size_t bytes) {
  const CurrentGpu current(number_);
  thread_local const Relay relay(number_);
  void* const landing = bytes <= largest_relayed_bytes ? relay.data() : to;
  check(cudaMemcpyAsync(landing, from, bytes, cudaMemcpyDeviceToHost, stream()), "copying from the GPU");
  wait();
  if (landing != to) std::memcpy(to, landing, bytes);
}

void Gpu::zero(void* memory, std::size_t bytes) {
  const CurrentGpu current(number_);
  check(cudaMemsetAsync(memory, 0, bytes, stream()), "clearing memory");
}

void Gpu::wait() {
  const CurrentGpu current(number_);
  check(cudaStreamSynchronize(stream()), "running kernels");
}

void Gpu::wait_for_all() {
  const CurrentGpu current(number_);
  check(cudaDeviceSynchronize(), "waiting for the GPU");
}

bool Gpu::is_idle() const {
  const CurrentGpu current(number_);
  const cudaError_t state = cudaStreamQuery(stream());
  if (state != cudaErrorNotReady) check(state, "running kernels");
  return state == cudaSuccess;
}

void Gpu::order(cudaStream_t earlier, cudaStream_t later) {
  const CurrentGpu current(number_);
  check(cudaEventRecord(event_.get(), earlier), "marking a stream");
  check(cudaStreamWaitEvent(later, event_.get()), "ordering two streams");
}

void Gpu::launch(const void* kernel, const LaunchShape& shape, const void* argument, cudaStream_t stream) {
  const CurrentGpu current(number_);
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

void Gpu::forget_repeats() {
  const CurrentGpu current(number_);
  graphs_.clear();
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
  const CurrentGpu current(number_);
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

void Gpu::replay(const Graph& graph) {
  const CurrentGpu current(number_);
  check(cudaGraphLaunch(graph.get(), stream()), "launching a graph");
}

double Gpu::time(const std::function<void()>& work) {
  const CurrentGpu current(number_);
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
  const CurrentGpu current(number_);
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

int count_gpus() {
  int count = 0;
  const cudaError_t found = cudaGetDeviceCount(&count);
  if (found == cudaSuccess && count > 0) return count;
  cudaGetLastError();
  throw Error(ExitCode::machine_failure,
              found == cudaErrorInsufficientDriver
                  ? "no NVIDIA driver was found that is new enough for this build"
                  : fmt::format("no GPU was found ({})", cudaGetErrorString(found)));
}

std::unique_ptr<Device> open_gpu(int number) { return std::make_unique<cuda::Gpu>(number % count_gpus()); }

std::optional<GpuIdentity> identify_gpu(const Device& device) {
  const auto* gpu = dynamic_cast<const cuda::Gpu*>(&device);
  if (gpu == nullptr) return std::nullopt;
  return GpuIdentity{gpu->number(), std::to_array(gpu->properties().uuid.bytes)};
}

bool built_with_cuda() { return true; }

}  // namespace ostro
