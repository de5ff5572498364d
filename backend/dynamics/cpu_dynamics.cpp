// The kernels of free bodies on a CPU. Threads share the search for contacts, and one does the rest.
#include "backend/dynamics/contact_solver.hpp"
#include "backend/dynamics/dynamics_kernels.hpp"
#include "backend/transport/cpu_loops.hpp"

namespace ostro {

std::unique_ptr<DynamicsKernels> make_gpu_dynamics_kernels(Device& device);

namespace {

/// It serves as a crew and as a gang.
struct LoneThread {
  static bool leads() { return true; }

  static unsigned long long least(int count, const auto& key) {
    unsigned long long best = dynamics::no_key;
    for (int item = 0; item < count; ++item) best = smaller(best, key(item));
    return best;
  }

  static int next(int first, int count, const auto& test) {
    while (first < count && !test(first)) ++first;
    return first;
  }

  static void for_each(int count, const auto& work) {
    for (int item = 0; item < count; ++item) work(item);
  }

  static bool any(int count, const auto& work) {
    bool found = false;
    for (int item = 0; item < count; ++item) found |= work(item);
    return found;
  }

  static unsigned long long add(unsigned long long& word, unsigned long long term) {
    return std::exchange(word, word + term);
  }
};

class CpuDynamics final : public DynamicsKernels {
 public:
  explicit CpuDynamics(Device& device) : device_(device) {}

  void move(const dynamics::FreeStep& step) override {
    cpu::for_each(device_, step.body_count, dynamics::MoveFreeBody{step});
  }

  void accelerate(const dynamics::FreeStep& step) override {
    cpu::share_out(device_, step.sector_count, 32, [&](std::int64_t begin, std::int64_t end) {
      for (auto sector = int(begin); sector < end; ++sector)
        dynamics::search_sector(LoneThread{}, step, sector);
    });
    dynamics::accelerate_bodies(LoneThread{}, step);
  }

  void settle(const dynamics::FreeStep& step) override {
    cpu::for_each(device_, step.body_count, dynamics::SettleFreeBody{step});
  }

 private:
  Device& device_;
};

}  // namespace

std::unique_ptr<DynamicsKernels> make_dynamics_kernels(Device& device) {
#ifdef OSTRO_DYNAMICS_ON_CUDA
  if (device.backend() == "cuda") return make_gpu_dynamics_kernels(device);
#endif
  return std::make_unique<CpuDynamics>(device);
}

}  // namespace ostro
