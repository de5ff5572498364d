// The lattice keeps a momentum that changes its sign at each step and from cell to cell. No viscosity damps
// it, and the central rule at a curved wall does not either. Ports let it out. In a closed domain a nudge
// leaves some behind, and a sliding body makes it grow, by about a seventh in a thousand steps, until it
// swamps the forces. The mean of two steps has none of it, and is the same as either in a steady flow.
#pragma once

#include <optional>

#include "solver/refine/hierarchy.hpp"

namespace ostro {

/// Replaces the flow by that mean after the nudge, and now and then while a body moves. Each time an unsteady
/// flow loses half a step.
class StaggerFilter {
 public:
  StaggerFilter(Hierarchy& levels, std::optional<std::int64_t> nudge_step);

  /// A flow that is about to be frozen would keep half of the wave for good, so it is filtered after this
  /// step too.
  void set_calm_step(std::optional<std::int64_t> step) { calm_step_ = step; }

  /// The most steps that the next batch may take. A step that is to be filtered must be a batch of its own.
  [[nodiscard]] std::int64_t steps_left() const;
  /// Collective. It follows each batch.
  void apply_if_due() const;

 private:
  [[nodiscard]] std::int64_t next_from(std::int64_t step) const;

  Level& level_;
  bool is_needed_;
  std::optional<std::int64_t> nudge_step_, calm_step_;
};

}  // namespace ostro
