// Notices when a moving body leaves the domain, or a free one the level on which it started.
#pragma once

#include <optional>

#include "solver/motion/level_shapes.hpp"

namespace ostro {

/// A free body has left once its centroid has, and any other once all of it has.
class DepartureWatch {
 public:
  /// The case and the level must outlive it. A free body must belong to the level.
  DepartureWatch(const Case& whole, const Level& level, const LevelShape& shape);

  /// Takes the body's states at the two ends of a step, in SI units. The departure's step is left to the
  /// caller.
  [[nodiscard]] std::optional<Departure> test(const BodyState& before, const BodyState& after) const;

 private:
  [[nodiscard]] bool lies_beyond(const BodyState& state, int face) const;

  const Case* whole_;
  const LevelPlan* plan_;
  std::size_t body_;
  /// These are in the body's own frame. The first must all pass a face, and the others must stay on the
  /// level.
  std::vector<Vec3> corners_, outline_;
};

}  // namespace ostro
