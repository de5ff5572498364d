// Means and extremes over the whole flow.
#pragma once

#include "solver/measure/field_meter.hpp"

namespace ostro {

class TotalsMeter {
 public:
  TotalsMeter(const Hierarchy& levels, FlowReaders& readers, FieldMeter& fields)
      : levels_(levels), readers_(readers), fields_(fields) {}

  /// Collective. Each active cell counts by its volume.
  FlowTotals measure();

  /// Collective. Measures the drift of the mass from the present flow on.
  void note_initial_mass();
  /// The sum of the density deviations at step 0, in cells of the coarsest level.
  [[nodiscard]] double initial_density_sum() const { return initial_density_sum_; }
  void set_initial_density_sum(double sum) { initial_density_sum_ = sum; }

 private:
  /// The sums are in the coarsest level's lattice units.
  FlowSums sum_levels(int& fastest_level);
  double viscous_dissipation(double enstrophy);

  const Hierarchy& levels_;
  FlowReaders& readers_;
  FieldMeter& fields_;
  double initial_density_sum_ = 0;
};

}  // namespace ostro
