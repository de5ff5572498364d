// Which GPU a simulation takes, who shares it, and what it leaves to the program around it.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <thread>

#include "solver/level/machine.hpp"
#include "solver/simulation.hpp"
#include "tests/engine/random_case.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

TEST(Sharers, AreTheRanksWhoseGpuHasTheSameUuid) {
  // As under srun --gpus-per-task=1, every rank calls its GPU number 0.
  const std::string cards = "abacda";
  std::vector<int> sharers(cards.size());
  test::ThreadRanks::run(int(cards.size()), [&](Ranks& ranks) {
    sharers[ranks.rank()] = count_sharers(ranks, GpuIdentity{0, {'G', cards[ranks.rank()]}});
  });
  EXPECT_EQ(sharers, (std::vector{3, 1, 3, 1, 1, 3}));
  test::ThreadRanks::run(3, [](Ranks& ranks) { EXPECT_EQ(count_sharers(ranks, std::nullopt), 3); });
}

TEST(NamedGpu, IsNeverReplacedByTheCpuUnasked) {
  Case flow = closed_box(2, {16, 16, 1});
  flow.execution.gpu = 4000;
  EXPECT_EQ(Simulation(flow).execution().backend, "cpu");
  flow.execution.backend = Backend::automatic;
  EXPECT_THROW(Simulation{flow}, Error);
}

/// Asks the driver, as another library in the same process would.
class GpuChoice : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const std::string reason = why_no_gpu(); !reason.empty()) GTEST_SKIP() << reason;
  }

  template <class... Arguments>
  static void call_driver(const char* name, Arguments... arguments) {
    void* const function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);
    ASSERT_EQ(reinterpret_cast<int (*)(Arguments...)>(function)(arguments...), 0) << name;
  }

  static void* current_context() {
    void* context = nullptr;
    call_driver("cuCtxGetCurrent", &context);
    return context;
  }

  static Case stirred_box(const Execution& execution) {
    Case flow = closed_box(3, {40, 30, 20});
    flow.bodies.push_back({.name = "ball", .shape = Sphere{{20, 15, 10}, 4}});
    stir(flow, 0.01);
    flow.consistent_pressure = true;
    flow.execution = execution;
    return flow;
  }

  /// Makes every kind of call, and ends them all.
  static std::string hash_after_all_calls(const Execution& execution, void* context) {
    Simulation simulation(stirred_box(execution));
    EXPECT_EQ(current_context(), context);
    for (int batch = 0; batch < 3; ++batch) simulation.advance(24);
    std::thread([&] {
      simulation.advance(24);
      EXPECT_EQ(current_context(), nullptr);
    }).join();
    simulation.add_to_averages();
    simulation.set_surface_motion(0, {}, {0, 0, 0.001});
    simulation.advance(24);
    const std::shared_ptr<float> lent = simulation.device_field<float>("q_criterion");
    EXPECT_EQ(current_context(), context);
    return simulation.state_hash();
  }
};

TEST_F(GpuChoice, TakesEachGpuByItsNumberAndRefusesOnePastTheLast) {
  std::string note;
  for (int gpu = 0; gpu < count_gpus(); ++gpu)
    EXPECT_EQ(identify_gpu(*open_device({.gpu = gpu}, note)).value_or(GpuIdentity{-1}).number, gpu);
  try {
    open_device({.gpu = count_gpus()}, note);
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), ExitCode::bad_input);
  }
}

TEST_F(GpuChoice, CountsRanksOnOneGpuAsSharers) {
  test::ThreadRanks::run(2 * count_gpus(), [](Ranks& ranks) {
    EXPECT_EQ(open_machine(stirred_box({.backend = Backend::cuda, .ranks = &ranks})).sharers, 2);
  });
}

// To Ostro's memory and streams, another context is as foreign as another GPU.
TEST_F(GpuChoice, LeavesTheCallersContextCurrent) {
  const std::string expected = hash_after_all_calls({.backend = Backend::cpu}, nullptr);
  const Execution on_last_gpu{.gpu = count_gpus() - 1};
  EXPECT_EQ(hash_after_all_calls(on_last_gpu, nullptr), expected);
  EXPECT_EQ(current_context(), nullptr);

  void* own = nullptr;
  call_driver("cuCtxCreate_v2", &own, 0U, 0);
  EXPECT_EQ(hash_after_all_calls(on_last_gpu, own), expected);
  EXPECT_EQ(current_context(), own);
  call_driver("cuCtxDestroy_v2", own);
}

}  // namespace
}  // namespace ostro::testing
