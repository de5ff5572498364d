// Steps go to the device in batches. Each step of a batch has a row of inputs, which are the boundaries'
// signals and the force, and a row of results, which are the surfaces' tallies and the probes' moments.
#pragma once

#include <optional>
#include <vector>

#include "solver/level/eddy_columns.hpp"
#include "solver/physics/boundaries.hpp"
#include "solver/physics/fluid.hpp"

namespace ostro {

class BatchRows {
 public:
  /// A level whose steps within one of the coarsest do not divide this has as many more as they need.
  static constexpr int most_steps = 240;

  BatchRows() = default;
  /// Collective. There are rows for at least `substeps` steps.
  BatchRows(Device& device, Ranks& ranks, const Boundaries& boundaries, std::size_t probe_cells, int substeps,
            bool is_buoyant);

  /// The most steps that a batch may have. It is the same on all ranks.
  [[nodiscard]] int capacity() const { return int(forces_.size()); }
  /// The rows from this one on, as the kernels take them.
  [[nodiscard]] StepRows from(int row) const { return first_.after(row); }

  /// Evaluates and uploads the inputs of the steps that follow step `done`, unless the rows hold them
  /// already.
  void upload_inputs(const Boundaries& boundaries, const Fluid& fluid, double time_step, std::int64_t done,
                     int steps);
  /// Puts a force into the first row, for work between batches.
  void upload_force(const StepForce& force) {
    forces_.upload({&force, 1});
    forget_inputs();
  }
  /// Makes the next batch upload its inputs, even if they are constant in time.
  void forget_inputs() { constant_rows_ = 0; }

  void clear_tallies(int steps) const;
  /// Collective. The tallies are summed over the ranks.
  [[nodiscard]] std::vector<Tally> download_tallies(int steps) const;
  /// Gives the flow that each step started from. All but the first have half their buoyancy taken out. The
  /// slots of other ranks' cells hold zeros.
  [[nodiscard]] std::vector<Moments<double>> download_probes(int steps, const Buoyancy& buoyancy) const;

 private:
  Device* device_ = nullptr;
  Ranks* ranks_ = nullptr;
  DeviceArray<double> signals_;
  DeviceArray<StepForce> forces_;
  DeviceArray<Tally> tallies_;
  DeviceArray<Moments<double>> probes_;
  DeviceArray<double> probed_excess_;
  std::optional<EddyColumns> eddies_;  ///< Set if an inlet is turbulent. It then writes all of the signals.
  StepRows first_;
  int constant_rows_ = 0;  ///< So many rows hold inputs that are right for any later step.
};

}  // namespace ostro
