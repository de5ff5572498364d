// Carries the scalars of a case with its flow. docs/internals/transport.md has the method.
//
// The scalars are numbered as scalar_names() gives them. All calls but the accessors are collective.
#pragma once

#include <functional>
#include <memory>

#include "setup/transport/cadence.hpp"
#include "solver/level/row_spans.hpp"
#include "solver/refine/hierarchy.hpp"
#include "solver/transport/mesh/mesh.hpp"
#include "solver/transport/readings.hpp"

namespace ostro {

class MovingBodies;

class Transport {
 public:
  /// The scalars take their initial values. The levels must outlive it.
  /// `moving` is null in a case without motion.
  explicit Transport(Hierarchy& levels, const MovingBodies* moving = nullptr);
  ~Transport();

  // These are the parts of a batch, which solver/step.cpp puts together.

  /// The most steps that the next batch may take.
  [[nodiscard]] std::int64_t steps_left() const;
  /// Gives the device the boundaries' values. Returns a number under 512 that tells apart the batches of one
  /// length that queue different work.
  int prepare_batch(int steps);
  /// The most steps that a pass from this row of the batch may take.
  [[nodiscard]] int steps_until_due(int row) const;
  /// If the scalars are due before this pass of the coarsest level, it queues their step. A flow that is not
  /// stepped has no new velocity to read.
  void step_if_due(const PassInBatch& next, bool flow_is_stepped = true) const;
  /// Follows the batch, once the levels have counted it. It waits for the device, and keeps the books.
  void finish_batch(int steps);

  /// Takes the boundaries' values, the bodies' powers and the modelled walls' velocities from the case again.
  void reread_conditions();
  /// Replaces one scalar by `value_at(position in metres)`, and opens its books afresh. The function is
  /// called from several threads, for the fluid and the conducting bodies.
  void start_from(int scalar, const std::function<double(Vec3)>& value_at);

  [[nodiscard]] int count() const;
  [[nodiscard]] const TransportMesh& mesh() const;
  [[nodiscard]] TransportCadence cadence() const;
  [[nodiscard]] const ScalarLedger& ledger(int scalar) const;
  ScalarContent content(int scalar);
  /// These two give the values by place in the device's memory, in SI units and at the flow's present step.
  /// They are those of the cells' centres, or of the volumes' centroids. Places with no role hold 0, and
  /// halos are filled. The array lasts until the next step, or the next of these calls for that scalar.
  const double* center_values(int scalar);
  const double* volume_values(int scalar);
  /// Each volume holds 1 plus this times its own size of fluid. It is by place in the device's memory, and
  /// null unless bodies move. The volumes' values are then those at the ledger's time, which go with it.
  [[nodiscard]] const float* fluid_excess() const;
  /// This rank's faces, in the state at the ledger's time.
  std::vector<SurfaceReading> surfaces(int scalar);

  void save(const ByteWriter& write) const;
  void load(const ByteReader& read);
  [[nodiscard]] HashSums hash() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ostro
