#include <fmt/format.h>
#include <omp.h>
#include <sys/mman.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "backend/cpu/machine.hpp"
#include "backend/device.hpp"
#include "backend/host/cores.hpp"
#include "core/error.hpp"
#include "core/portable.hpp"

namespace ostro {
namespace {

constexpr std::size_t guard_bytes = 64, huge_page = std::size_t{2} << 20;

/// Copies whole cache lines past the cache, as the kernels' stores do.
void copy_past_cache(std::byte* to, const std::byte* from, std::size_t bytes) {
#if defined(__SSE2__)
  for (std::size_t k = 0; k < bytes / 16; ++k) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(to) + k,
                     _mm_load_si128(reinterpret_cast<const __m128i*>(from) + k));
  }
#else
  std::memcpy(to, from, bytes);
#endif
}

class CpuMailbox final : public Mailbox {
 public:
  CpuMailbox(Device& device, std::size_t bytes) : memory_(device, bytes) {}
  [[nodiscard]] std::byte* for_kernels() const override { return memory_.data(); }
  [[nodiscard]] std::byte* for_messages() const override { return memory_.data(); }

 private:
  DeviceArray<std::byte> memory_;
};

class CpuDevice final : public Device {
 public:
  CpuDevice(int threads, std::string target) : threads_(threads), target_(std::move(target)) {}

  [[nodiscard]] std::string backend() const override { return "cpu"; }
  [[nodiscard]] std::string name() const override {
    return fmt::format("{} ({})", cpu::processor_name(), target_);
  }
  [[nodiscard]] std::string target() const override { return target_; }
  [[nodiscard]] int threads() const override { return threads_; }
  [[nodiscard]] std::int64_t free_bytes() const override { return cpu::available_memory(); }
  [[nodiscard]] std::int64_t cache_bytes() const override { return cpu::cache_bytes(); }

  void upload(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, std::size_t bytes) override { std::memcpy(to, from, bytes); }
  void wait() override {}
  std::unique_ptr<Mailbox> make_mailbox(std::size_t bytes, bool /*direct*/) override {
    return std::make_unique<CpuMailbox>(*this, bytes);
  }
  void repeat(std::int64_t /*key*/, const std::function<void()>& work) override { work(); }

  /// Each thread takes the share that it will step, so that fresh pages come from the memory next to it.
  void zero(void* memory, std::size_t bytes) override {
#pragma omp parallel for num_threads(threads_) schedule(static) if (bytes > huge_page)
    for (int thread = 0; thread < threads_; ++thread) {
      const std::size_t begin = bytes * thread / threads_, end = bytes * (thread + 1) / threads_;
      std::memset(static_cast<std::byte*>(memory) + begin, 0, end - begin);
    }
  }

  /// The better of the C library's copy and one that bypasses the cache.
  double copy_bandwidth() override {
    const std::size_t share =
        round_up<std::size_t>(std::max<std::int64_t>(512 << 20, 8 * cpu::cache_bytes()) / threads_, 4096);
    const DeviceArray<std::byte> from(*this, share * threads_), to(*this, share * threads_);
    zero(from.data(), from.bytes());
    zero(to.data(), to.bytes());
    double best = 0;
    for (const bool library : {true, false}) {
      std::vector<double> seconds;
      for (int trial = 0; trial < 7; ++trial) {
        const double start = omp_get_wtime();
#pragma omp parallel for num_threads(threads_) schedule(static)
        for (int thread = 0; thread < threads_; ++thread) {
          if (library) {
            std::memcpy(to.data() + thread * share, from.data() + thread * share, share);
          } else {
            copy_past_cache(to.data() + thread * share, from.data() + thread * share, share);
          }
        }
        seconds.push_back(omp_get_wtime() - start);
      }
      std::ranges::sort(seconds);
      best = std::max(best, 2.0 * double(from.bytes()) / seconds[seconds.size() / 2]);
    }
    return best;
  }

 private:
  /// Large arrays come as untouched pages, which their first writer places.
  void* allocate(std::size_t bytes) override {
    const std::size_t total = with_guards(bytes);
    void* memory = nullptr;
    if (total >= huge_page) {
      memory = mmap(nullptr, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      if (memory == MAP_FAILED) memory = nullptr;
      if (memory != nullptr) madvise(memory, total, MADV_HUGEPAGE);
    } else if (memory = std::aligned_alloc(guard_bytes, total); memory != nullptr) {
      std::memset(memory, 0, total);
    }
    if (memory == nullptr) {
      throw Error(ExitCode::machine_failure,
                  fmt::format("out of memory: could not get {} MB more", total >> 20));
    }
    return static_cast<std::byte*>(memory) + guard_bytes;
  }

  void release(void* memory, std::size_t bytes) noexcept override {
    void* start = static_cast<std::byte*>(memory) - guard_bytes;
    if (with_guards(bytes) >= huge_page) {
      munmap(start, with_guards(bytes));
    } else {
      std::free(start);
    }
  }

  static std::size_t with_guards(std::size_t bytes) { return round_up(bytes, guard_bytes) + 2 * guard_bytes; }

  int threads_;
  std::string target_;
};

}  // namespace

std::unique_ptr<Device> open_cpu(int threads, const std::string& target) {
  const std::vector<std::string> targets = cpu::supported_targets();
  if (!target.empty() && std::ranges::find(targets, target) == targets.end()) {
    throw Error(ExitCode::bad_input,
                fmt::format("this processor cannot run the '{}' kernels; its best are '{}'", target,
                            targets.front()));
  }
  return std::make_unique<CpuDevice>(threads > 0 ? threads : host::default_threads(),
                                     target.empty() ? targets.front() : target);
}

}  // namespace ostro
