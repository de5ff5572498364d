// The temperature at which buoyancy is zero, in a closed box that warms or cools without end. A uniform
// buoyancy moves nothing there, but the pressure that bears it would compress the lattice ever more. So the
// reference follows the fluid's mean. It runs straight between reviews, since a jump would ring.
#pragma once

#include "solver/transport/scalar_field.hpp"

namespace ostro {

class FloatingReference {
 public:
  /// All that it remembers. Temperatures count from Heat::reference, and steps are the coarsest level's.
  struct Course {
    double step = 0, value = 0, slope = 0;
    double mean = 0;  ///< The fluid's, at that step.

    [[nodiscard]] double at(std::int64_t when) const { return value + slope * (double(when) - step); }
  };

  static bool suits(const Case& flow);

  /// Collective, and so are the next two. The mesh and the field must outlive it.
  FloatingReference(const DeviceMesh& mesh, const ScalarField& heat);
  void start(const TransportJob& job);
  /// Aims at the mean that the fluid will have at the next review.
  void review(const TransportJob& job, std::int64_t step);

  /// Gives the device the values at so many steps, from the first on.
  void prepare(std::int64_t first, int steps) const;
  [[nodiscard]] const double* on_device(int row) const { return rows_.data() + row; }
  [[nodiscard]] Course& course() { return course_; }

 private:
  [[nodiscard]] double fluid_mean(const TransportJob& job) const;

  const ScalarField& heat_;
  double volume_ = 0;
  Course course_;
  DeviceArray<double> rows_;
};

}  // namespace ostro
