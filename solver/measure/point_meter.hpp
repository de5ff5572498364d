// The flow at the case's probes and in single cells, in SI units.
#pragma once

#include "solver/level/level.hpp"

namespace ostro {

/// Each probe of the case has a sample for each of its points.
using ProbeSamples = std::vector<std::vector<FlowSample>>;

class PointMeter {
 public:
  /// Collective, as all of its calls are.
  explicit PointMeter(const Level& level);

  /// Fills in the points that the level holds, as read_probes() does.
  void add_probes(ProbeSamples& samples) const;
  /// All ranks name the same fluid cells.
  [[nodiscard]] std::vector<FlowSample> sample(std::span<const Int3> cells) const;
  /// Each rank names fluid cells of its own choice. The pressures are corrected for the walls' debts.
  [[nodiscard]] std::vector<FlowSample> sample_for_each_rank(std::span<const Int3> cells) const;
  [[nodiscard]] const Gauges& probes() const { return probes_; }

 private:
  [[nodiscard]] std::vector<Moments<double>> read_cells(std::span<const Int3> cells, bool same_on_all) const;
  void correct_for_debts(std::span<const Int3> cells, std::span<Moments<double>> moments) const;

  const Level& level_;
  DeviceGauges probes_;
};

/// Turns the moments that the gauges' cells had after a step into the probes' samples. The gauges are those
/// that probe_gauges() gives for the same `every_step_only`. The coarsest level sets all points, with NaN for
/// those in solids or on other levels. Each finer one then replaces its own.
void read_probes(const Level& level, const Gauges& gauges, bool every_step_only,
                 std::span<const Moments<double>> moments, std::int64_t step, ProbeSamples& samples);

}  // namespace ostro
