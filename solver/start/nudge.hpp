// Adds the eddies of setup/picks/nudge.hpp to a level's populations, when their step has come.
#pragma once

#include <limits>
#include <optional>

#include "solver/level/level.hpp"

namespace ostro {

class Nudge {
 public:
  explicit Nudge(const Level& level);

  /// The step after which the eddies are added. It is not set for a flow that gets none.
  [[nodiscard]] std::optional<std::int64_t> step() const { return step_; }
  /// How many steps the level may take before it must stop for the eddies.
  [[nodiscard]] std::int64_t steps_left(const Level& level) const {
    const std::int64_t left = step_.value_or(0) - level.step();
    return left > 0 ? left : std::numeric_limits<std::int64_t>::max();
  }
  /// Collective.
  void apply_if_due(const Level& level) const;

 private:
  std::optional<std::int64_t> step_;
};

}  // namespace ostro
