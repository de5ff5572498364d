// Messages leave and reach a GPU on a stream of their own, beside its kernels.
#include "backend/cuda/current_gpu.hpp"
#include "backend/cuda/runtime.hpp"

namespace ostro::cuda {
namespace {

class GpuMailbox final : public Mailbox {
 public:
  GpuMailbox(Gpu& gpu, std::size_t bytes, bool direct) : gpu_(gpu), bytes_(bytes) {
    void* memory = nullptr;  // Not from a pool, whose memory MPI cannot map into another process.
    check(cudaMalloc(&memory, bytes), "allocating memory for messages");
    on_gpu_.reset(memory);
    check(cudaMemsetAsync(memory, 0, bytes, gpu.stream()), "clearing memory");
    gpu.wait();
    if (!direct) staged_ = make_pinned(bytes);
  }

  ~GpuMailbox() override {
    const CurrentGpu current(gpu_.number());
    stream_.reset();
    staged_.reset();
    on_gpu_.reset();
  }

  [[nodiscard]] std::byte* for_kernels() const override { return static_cast<std::byte*>(on_gpu_.get()); }
  [[nodiscard]] std::byte* for_messages() const override {
    return staged_ ? static_cast<std::byte*>(staged_.get()) : for_kernels();
  }

  void post() override {
    gpu_.order(gpu_.stream(), stream_.get());
    if (staged_) copy(for_messages(), for_kernels());
  }

  void await_posted() override {
    const CurrentGpu current(gpu_.number());
    check(cudaStreamSynchronize(stream_.get()), "packing messages");
  }

  void collect() override {
    if (!staged_) return;
    copy(for_kernels(), for_messages());
    gpu_.order(stream_.get(), gpu_.stream());
  }

 private:
  void copy(void* to, const void* from) const {
    const CurrentGpu current(gpu_.number());
    check(cudaMemcpyAsync(to, from, bytes_, cudaMemcpyDefault, stream_.get()), "staging messages");
  }

  Gpu& gpu_;
  std::size_t bytes_;
  Owned<void*, cudaFree> on_gpu_;
  PinnedMemory staged_;
  Stream stream_ = make_stream(true);
};

}  // namespace

std::unique_ptr<Mailbox> Gpu::make_mailbox(std::size_t bytes, bool direct) {
  const CurrentGpu current(number_);
  return std::make_unique<GpuMailbox>(*this, bytes, direct);
}

}  // namespace ostro::cuda
