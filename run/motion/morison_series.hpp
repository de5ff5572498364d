// The drag and inertia coefficients of a body that is shaken in still fluid, from the equation of Morison,
// O'Brien, Johnson and Schaaf (1950):
//
//   F = -rho A cd |v| v / 2 - rho V ci a
//
// Over whole periods the two terms are orthogonal, so cd follows from the mean of F.v, and ci from that of
// F.a. For a sine that is the first Fourier mode of the force.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "run/motion/motion_results.hpp"
#include "solver/simulation.hpp"
#include "statistics/load_series.hpp"

namespace ostro {

class MorisonSeries {
 public:
  /// Takes the force during the next step, and the velocity at its end.
  void add(Vec3 force, Vec3 velocity, double time_step);

  /// Collective. There are none before the means of `loads` cover a whole period.
  [[nodiscard]] std::optional<MorisonCoefficients> coefficients(const Simulation& simulation,
                                                                std::size_t body,
                                                                const LoadStatistics& loads) const;

  [[nodiscard]] std::vector<double> save() const;
  void load(std::span<const double> saved);

 private:
  enum Channel { force_with_velocity, force_with_acceleration, speed_cubed, acceleration_squared, channels };

  BinnedSeries series_{channels, 8192, HUGE_VAL};
  Vec3 last_velocity_, fastest_velocity_;
};

}  // namespace ostro
