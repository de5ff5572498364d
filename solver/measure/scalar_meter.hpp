// All that is measured of a case's temperature and species. The calls are collective, and are those that
// Simulation describes.
#pragma once

#include "solver/measure/scalar_averages.hpp"
#include "solver/measure/scalar_probes.hpp"
#include "solver/measure/scalar_sums.hpp"

namespace ostro {

class ScalarMeter {
 public:
  ScalarMeter(const Hierarchy& levels, FlowReaders& readers, const std::deque<PointMeter>& points,
              Transport& transport);

  std::vector<ScalarFigures> figures();
  std::vector<ProbeScalars> probes() { return probes_.read(transport_); }
  std::vector<SurfaceReading> surfaces(int scalar);
  std::vector<SurfaceReading> conducting_rims();

  /// These give the recipe of a level's field, with one readout.
  FieldRecipe present_field(int level, int scalar);
  [[nodiscard]] FieldRecipe mean_field(int level, int scalar) const;
  [[nodiscard]] FieldRecipe temperature_mask(int level) const;

  void add_to_averages(const std::deque<TimeAverages>& of_flow);
  ScalarAverages& averages() { return averages_; }
  /// The scalars or their boundaries have changed without a step.
  void note_change();

 private:
  /// What a cell without a temperature holds. It is the fluid's mean, which spoils no range of colours.
  double blank_temperature();

  const Hierarchy& levels_;
  Transport& transport_;
  ScalarCells cells_;
  ScalarSums sums_;
  ScalarProbes probes_;
  ScalarAverages averages_;
  std::int64_t step_of_blank_ = -1;
  double blank_ = 0;
};

}  // namespace ostro
