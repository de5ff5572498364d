// One scalar: its values on the device, its step, and its books.
#pragma once

#include "solver/transport/moving_walls.hpp"
#include "solver/transport/scalar_drive.hpp"

namespace ostro {

class ScalarField {
 public:
  enum class Within { fluid, fluid_and_solids };

  /// Collective. It takes the model's initial values, in buffer 0. The first scalar also moves the flow's
  /// excess. `walls` is null if no body moves.
  ScalarField(const DeviceMesh& mesh, const MovingWalls* walls, ScalarModel model, bool is_first);

  [[nodiscard]] const ScalarModel& model() const { return model_; }
  [[nodiscard]] double scale() const { return scale_; }
  [[nodiscard]] ScalarLedger& ledger() { return ledger_; }
  /// What a unit of the stored amount is worth in SI.
  [[nodiscard]] double amount_unit() const;

  // These are collective.

  /// Only the boundaries' values and the powers may differ.
  void replace_model(ScalarModel model);
  /// Says how values are stored, before others are put in their place.
  void set_scale(double scale);
  /// Takes values in SI by place. The books must then be opened.
  void set_values(int buffer, std::vector<double> values);
  void open_books(const Carrier& carrier, int buffer);
  /// Adds the initial values of a scalar with a release, and books them as generated.
  void release(const Carrier& carrier, int buffer);

  /// Gives the device the signals for so many steps, of which the first starts at `time`.
  void prepare(double time, double duration, int steps);
  /// The step of that row of the batch, from one buffer to the other.
  [[nodiscard]] TransportJob job(const Carrier& carrier, int buffer, int row) const;
  /// Collective. Queues that step, but for the halos.
  void step(const TransportJob& job, int row) const;
  /// Collective. Enters the batch's steps in the books.
  void keep_books(double duration, int steps);

  /// What it remembers from step to step.
  [[nodiscard]] CopyEntries state(int buffer) const {
    return {{entries_of(values_[buffer].data()), entries_of(changes_[buffer].data())}};
  }
  /// These two are collective. The first brings all nodes' states up to date.
  void find_states(const TransportJob& job) const;
  [[nodiscard]] ScalarContent content(const TransportJob& job,
                                      Within within = Within::fluid_and_solids) const;

 private:
  [[nodiscard]] double fitting_scale(std::span<const double> values) const;
  [[nodiscard]] std::vector<double> initial_values() const;
  /// With moving bodies, a last slot of the tallies takes what they keep a source from adding.
  [[nodiscard]] std::size_t slots() const {
    return 2 * drive_->tallied_boundaries().size() + (walls_ != nullptr ? 1 : 0);
  }
  void tally(const TransportJob& job, bool are_wet, int row, double weight) const;
  void step_solids(TransportJob job, int row) const;

  const DeviceMesh& mesh_;
  const MovingWalls* walls_;
  ScalarModel model_;
  bool is_first_;
  double scale_ = 0;
  ScalarSource source_;
  std::unique_ptr<ScalarDrive> drive_;
  DeviceArray<double> values_[2], gains_;
  DeviceArray<float> changes_[2];
  DeviceArray<NodeState> states_;
  DeviceArray<FixedSum> tallies_;  ///< By row and slot.
  ScalarLedger ledger_;
};

}  // namespace ostro
