// Chooses the steps of a pass and the shape of each block's windows, by timing them on the grid itself. All
// ranks take the same number of steps.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "solver/level/block.hpp"
#include "solver/measurements.hpp"

namespace ostro {

class WindowTuner {
 public:
  /// Gives a pass over a block, whose target a trial may spoil.
  using TrialPass = std::function<Pass(std::size_t block, const Window& window)>;

  /// Unless it is 0, the scalars take a step after each `interval` steps, and no pass may span one.
  WindowTuner(const Case& flow, const Machine& machine, const StoragePlan& storage, std::span<Block> blocks,
              int interval);

  /// Collective. Times the candidates, and leaves the blocks ready for the fastest. `general` is as in
  /// Medium.
  void tune(bool general, const TrialPass& trial_pass);
  /// Collective. Makes blocks with new links ready for the same windows, and times nothing. For as long as
  /// those links make a shell too large, a pass takes one step.
  void keep_windows();

  [[nodiscard]] bool was_tuned_for(bool general) const { return general == general_; }
  [[nodiscard]] int depth() const { return is_suspended_ ? 1 : windows_.front().depth; }
  /// `steps` is depth() or 1.
  [[nodiscard]] Window window(std::size_t block, int steps) const {
    return steps == windows_[block].depth ? windows_[block] : Window{};
  }
  /// Fills in the steps of a pass, the window and the trials.
  void describe(ExecutionInfo& info) const;

 private:
  [[nodiscard]] bool is_automatic() const { return flow_.execution.steps_per_pass == 0; }
  [[nodiscard]] std::vector<int> depths_to_try() const;
  [[nodiscard]] std::vector<Window> candidates_for(const Block& block, int steps) const;
  [[nodiscard]] std::string shape_of(const Window& window) const;
  bool prepare(Block& block, int steps) const;
  void release(int steps) const;
  double time_depth(int steps, const TrialPass& trial_pass, std::vector<Window>& best);

  const Case& flow_;
  const Machine& machine_;
  const StoragePlan& storage_;
  std::span<Block> blocks_;
  int interval_;
  std::vector<Window> windows_;  ///< Each block has one, and all are of one depth.
  bool general_ = false, is_suspended_ = false;
  std::vector<WindowTrial> trials_;
  double seconds_ = 0;
};

}  // namespace ostro
