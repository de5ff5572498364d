// What drives one scalar: the conditions on its faces, its bodies' powers, and its source. Each is an
// amplitude times a signal in time, which the host evaluates for each step of a batch.
#pragma once

#include "solver/physics/signals.hpp"
#include "solver/transport/device_mesh.hpp"

namespace ostro {

/// A source in the fluid. It cannot change between steps.
struct ScalarSource {
  DeviceArray<float> rates;  ///< As in AddSource. It is empty if there is no source.
  double total = 0;          ///< What all ranks' rates add to the stored amount.
  Expression in_time;

  /// Collective.
  static ScalarSource of(const DeviceMesh& mesh, const ScalarModel& model, double scale);
};

class ScalarDrive {
 public:
  /// Collective. Throws Error (bad input) for a power that has nowhere to go.
  ScalarDrive(const DeviceMesh& mesh, const ScalarModel& model, double scale, const ScalarSource& source);
  ScalarDrive(const ScalarDrive&) = delete;
  ScalarDrive& operator=(const ScalarDrive&) = delete;

  /// Finds the signals for steps that start at first_time, first_time + interval and so on. Each is its mean
  /// over the flow's steps within, so that a short pulse gives its whole dose.
  void upload(double first_time, double interval, int steps);
  /// Puts the tables, and the signals of one of those steps, into the step.
  void describe(int row, ScalarStep& step) const;
  [[nodiscard]] std::uint32_t source_signal() const { return source_signal_; }
  /// What the bodies' powers and the source add to the stored amount in that step, for a unit of time.
  [[nodiscard]] double generation(int row) const;

  /// A boundary that passes anything has two slots of the tallies: for its faces of fluid, and of solids.
  [[nodiscard]] const std::vector<int>& tallied_boundaries() const { return tallied_; }
  [[nodiscard]] const DeviceArray<TallyFaces::Face>& tallied_faces(bool are_wet) const {
    return are_wet ? wet_faces_ : dry_faces_;
  }

 private:
  void drive_faces(const ScalarModel& model, double scale);
  void drive_moving_walls(const ScalarModel& model, double scale);
  void drive_solids(const ScalarModel& model, double scale);
  [[nodiscard]] std::size_t first_of(int row) const {
    return signals_.size() > 1 ? std::size_t(row) * signals_.size() : 0;
  }

  const DeviceMesh& mesh_;
  Signals signals_;
  std::uint32_t source_signal_ = Signals::constant;
  std::vector<SignalTerm> generators_;
  std::vector<int> tallied_;
  DeviceArray<FaceCondition> conditions_;
  DeviceArray<SolidRecord> solids_;
  DeviceArray<MovingWall> moving_walls_;
  DeviceArray<TallyFaces::Face> wet_faces_, dry_faces_;
  std::vector<double> host_rows_;
  DeviceArray<double> rows_;
};

}  // namespace ostro
