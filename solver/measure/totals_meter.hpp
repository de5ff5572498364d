// Means and extremes over the whole flow.
#pragma once

#include "solver/measure/field_meter.hpp"

namespace ostro {

class TotalsMeter {
 public:
  TotalsMeter(const Level& level, FlowReader& reader, FieldMeter& fields)
      : level_(level), reader_(reader), fields_(fields) {}

  /// Collective.
  FlowTotals measure();

  /// The sum of the density deviations at step 0, from which the drift of the mass is measured.
  [[nodiscard]] double initial_density_sum() const { return initial_density_sum_; }
  void set_initial_density_sum(double sum) { initial_density_sum_ = sum; }

 private:
  [[nodiscard]] double total_debt() const;
  double viscous_dissipation(double enstrophy);

  const Level& level_;
  FlowReader& reader_;
  FieldMeter& fields_;
  double initial_density_sum_ = 0;
};

}  // namespace ostro
