#include "solver/level/window_tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace ostro {

WindowTuner::WindowTuner(const Case& flow, const Machine& machine, const StoragePlan& storage,
                         std::span<Block> blocks, int interval)
    : flow_(flow),
      machine_(machine),
      storage_(storage),
      blocks_(blocks),
      interval_(interval),
      windows_(blocks.size()) {}

void WindowTuner::tune(bool general, const TrialPass& trial_pass) {
  // Windows must beat one step a pass by this factor, which is more than the noise of the trials.
  constexpr double needed_gain = 1.04;
  const auto start = std::chrono::steady_clock::now();
  release(depth());
  windows_.assign(blocks_.size(), Window{});
  general_ = general;
  is_suspended_ = false;
  trials_.clear();

  double least = HUGE_VAL;
  const auto take_if_faster = [&](int steps) {
    std::vector<Window> best;
    // The slowest rank sets the pace.
    const double seconds = std::ranges::max(flow_.execution.ranks->each(time_depth(steps, trial_pass, best)));
    const bool is_faster = seconds * (depth() == 1 ? needed_gain : 1) < least;
    release(is_faster ? depth() : steps);
    if (is_faster) {
      windows_ = best;
      least = seconds;
    }
    return is_faster;
  };
  const bool has_windows = !storage_.sparse && !has_moving_bodies(flow_);
  if (machine_.stores_moments) {
    take_if_faster(1);
  } else if (is_automatic() && has_windows) {
    take_if_faster(1);
    for (const int steps : depths_to_try()) take_if_faster(steps);
  } else if (has_windows) {
    for (int steps = storage_.halo_width; steps > 1 && !take_if_faster(steps);) --steps;
  }
  seconds_ = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// A depth that does not divide the scalars' interval gives way to the next lower one that does.
std::vector<int> WindowTuner::depths_to_try() const {
  std::vector<int> depths;
  for (int steps : machine_.stepper->promising_depths()) {
    while (interval_ % steps != 0) --steps;
    if (steps > (depths.empty() ? 1 : depths.back())) depths.push_back(steps);
  }
  return depths;
}

void WindowTuner::keep_windows() {
  const int steps = windows_.front().depth;
  const bool are_ready = std::ranges::all_of(blocks_, [&](Block& block) { return prepare(block, steps); });
  is_suspended_ = flow_.execution.ranks->any(!are_ready);
  if (is_suspended_) release(steps);
}

/// Gives the seconds of a step with each block's best window, or infinity if a block has none of this depth.
double WindowTuner::time_depth(int steps, const TrialPass& trial_pass, std::vector<Window>& best) {
  double total = 0;
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    const std::vector<Window> candidates = candidates_for(blocks_[block], steps);
    if (candidates.empty() || !prepare(blocks_[block], steps)) return HUGE_VAL;
    best.push_back(candidates.front());
    if ((!is_automatic() || machine_.stores_moments) && candidates.size() == 1) continue;

    const auto cells = double(volume(blocks_[block].extent().layout.cells));
    double least = HUGE_VAL;
    for (const Window& window : candidates) {
      const double seconds = machine_.stepper->time(trial_pass(block, window)) / steps;
      if (block == 0) trials_.push_back({steps, shape_of(window), 1e-6 * cells / seconds});
      if (seconds < least) best.back() = window;
      least = std::min(least, seconds);
    }
    total += least;
  }
  return total;
}

std::vector<Window> WindowTuner::candidates_for(const Block& block, int steps) const {
  if (steps == 1 && !machine_.stores_moments) return {Window{}};
  const Execution& execution = flow_.execution;
  std::vector<Window> candidates = machine_.stepper->windows(block.extent().layout, general_, steps);
  if (execution.window_shape > 0 && !candidates.empty())
    candidates = {candidates[(execution.window_shape - 1) % candidates.size()]};
  for (Window& window : candidates) {
    if (execution.window_length > 0) window.tile[flow_.domain.dimensions - 1] = execution.window_length;
  }
  return candidates;
}

// A block is always ready for one step a pass.
bool WindowTuner::prepare(Block& block, int steps) const {
  return steps == 1 || block.prepare_depth(steps, is_automatic() ? most_listed_share : 1);
}

void WindowTuner::release(int steps) const {
  if (steps == 1) return;
  for (Block& block : blocks_) block.release_depth(steps);
}

std::string WindowTuner::shape_of(const Window& window) const {
  const Int3 tile = window.tile;
  if (tile == Int3{}) return {};
  return flow_.domain.dimensions == 2 ? fmt::format("{}x{}", tile.x, tile.y)
                                      : fmt::format("{}x{}x{}", tile.x, tile.y, tile.z);
}

void WindowTuner::describe(ExecutionInfo& info) const {
  info.steps_per_pass = depth();
  info.window = shape_of(window(0, depth()));
  info.trials = trials_;
  info.tuning_seconds = seconds_;
}

}  // namespace ostro
