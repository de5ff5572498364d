// Picks the steps of a pass and the windows' shapes by timing them on the grid itself, in the buffer
// that is idle. All ranks take the same number of steps.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "solver/level/engine.hpp"

namespace ostro {
namespace {

/// Windows must beat one step a pass by this factor, which is more than the noise of the trials.
constexpr double needed_gain = 1.04;

std::string shape_of(const Window& window, int dimensions) {
  const Int3 tile = window.tile;
  if (window.depth == 1) return {};
  return dimensions == 2 ? fmt::format("{}x{}", tile.x, tile.y)
                         : fmt::format("{}x{}x{}", tile.x, tile.y, tile.z);
}

}  // namespace

/// Gives the seconds of a step with each block's best window; infinity if a block has none of this depth.
double Simulation::Engine::try_depth(int depth, std::vector<Window>& best) {
  const bool automatic = flow.execution.steps_per_pass == 0;
  double total = 0;
  for (std::size_t number = 0; number < blocks.size(); ++number) {
    const GridLayout& layout = blocks[number].extent().layout;
    std::vector<Window> candidates = depth == 1
                                         ? std::vector<Window>(1)
                                         : machine.stepper->windows(layout, fluid->medium(0).general, depth);
    if (candidates.empty()) return HUGE_VAL;
    if (const int shape = flow.execution.window_shape; shape > 0)
      candidates = {candidates[(shape - 1) % candidates.size()]};
    for (Window& window : candidates) {
      if (depth > 1 && flow.execution.window_length > 0)
        window.tile[flow.domain.dimensions - 1] = flow.execution.window_length;
    }
    if (depth > 1 && !blocks[number].prepare_depth(depth, automatic ? most_listed_share : 1)) return HUGE_VAL;

    double least = HUGE_VAL;
    best.emplace_back();
    for (const Window& window : candidates) {
      const bool has_rivals = automatic || candidates.size() > 1;
      const double seconds = has_rivals ? machine.stepper->time(pass(number, window, current, 0)) / depth : 0;
      if (has_rivals && number == 0) {
        info.trials.push_back(
            {depth, shape_of(window, flow.domain.dimensions), 1e-6 * double(volume(layout.cells)) / seconds});
      }
      if (seconds < least) best.back() = window;
      least = std::min(least, seconds);
    }
    total += least;
  }
  return total;
}

void Simulation::Engine::choose_windows() {
  const auto start = std::chrono::steady_clock::now();
  const int wanted = flow.execution.steps_per_pass;
  info.trials.clear();
  windows.assign(blocks.size(), Window{});
  double least = HUGE_VAL;
  const auto consider = [&](int depth) {
    std::vector<Window> best;
    const double seconds =
        std::ranges::max(ranks().each(try_depth(depth, best)));  // The slowest sets the pace.
    const bool wins = seconds * (windows.front().depth == 1 ? needed_gain : 1) < least;
    const int loser = wins ? windows.front().depth : depth;
    for (Block& block : blocks) {
      if (loser > 1) block.release_depth(loser);
    }
    if (wins) windows = best;
    if (wins) least = seconds;
    return wins;
  };

  if (wanted == 0 && !storage.sparse) {
    consider(1);
    for (const int depth : machine.stepper->promising_depths()) consider(depth);
  } else {
    for (int depth = storage.halo_width; depth > 1 && !consider(depth);) --depth;
  }

  info.steps_per_pass = windows.front().depth;
  info.window = shape_of(windows.front(), flow.domain.dimensions);
  info.tuning_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (wanted > info.steps_per_pass && step == 0) {
    warnings.push_back(fmt::format(
        "execution.steps_per_pass: taking {} in place of {}, which {}; the results are the same",
        info.steps_per_pass, wanted,
        storage.sparse                          ? "needs a dense grid"
        : fluid->medium(0).zone.is_everywhere() ? "needs the same force and viscosity in most cells"
                                                : "this device has no window for"));
  }
}

}  // namespace ostro
