// What is settled about a run before its first step.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "io/support/schedule.hpp"
#include "run/results/coefficients.hpp"
#include "setup/advice/advice.hpp"

namespace ostro {

struct RunPlan {
  /// Collective. The job must outlive the plan.
  RunPlan(const Job& planned, const Simulation& simulation);
  /// Needs no set-up, and leaves out what follows from the geometry. It serves to name a run's results.
  explicit RunPlan(const Job& planned);

  /// The first step that reaches `seconds`.
  [[nodiscard]] std::int64_t step_at(double seconds) const {
    return steps_for(seconds, scaling.units.time_step);
  }
  /// Whether every step yields forces or probe readings.
  [[nodiscard]] bool has_step_records() const;

  const Job& job;
  Scaling scaling;
  Schedule schedule{job, scaling};
  std::int64_t last_step;
  CaseReview review;
  std::vector<ForceScale> force_scales;  ///< One for each body.
  std::optional<std::int64_t> nudge_step;
};

}  // namespace ostro
