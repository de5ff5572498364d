// The cheap checks that are made while a run goes on. They look at the watched cells only: an even but
// irregular spread of the active fluid cells, which stands for the whole field. The calls are collective.
#pragma once

#include <deque>

#include "solver/level/level.hpp"

namespace ostro {

/// Chooses a sixteenth of the fluid cells, but 1,024 at least and about 65,536 at most. Checkpoints depend on
/// this choice.
std::vector<Int3> watched_cells(const Level& level);

class ChangeMeter {
 public:
  explicit ChangeMeter(const Level& level);

  /// Whether all speeds are finite and below one cell a step.
  [[nodiscard]] bool is_bounded() const;
  /// Compares the velocities with those of the last call, and remembers the present ones.
  VelocityChange velocity_change();

  /// The number of cells that the watched ones stand for.
  [[nodiscard]] std::int64_t fluid_cells() const { return cells_.size() > 0 ? level_.fluid_cells() : 0; }

  /// The remembered velocities of all ranks, as a checkpoint holds them.
  [[nodiscard]] std::vector<std::byte> remembered() const;
  [[nodiscard]] std::size_t remembered_bytes() const { return velocities_.size(); }
  void set_remembered(std::vector<std::byte> velocities);

 private:
  ChangeSums compare_with(std::byte* velocities) const;

  const Level& level_;
  CellSelection cells_;
  DeviceArray<std::byte> velocities_;
};

/// The change on all levels. Each cell counts alike, whatever its size, so that the wide and calm
/// surroundings of a body cannot hide what goes on beside it.
VelocityChange velocity_change(std::deque<ChangeMeter>& levels);

}  // namespace ostro
