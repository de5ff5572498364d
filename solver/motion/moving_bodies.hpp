// The bodies that move through the grid. docs/internals/motion.md has the method.
//
// They are no part of a level's geometry: their cells are stepped as fluid, and a force then makes that
// fluid follow them. All calls but the accessors are collective.
#pragma once

#include <deque>
#include <optional>

#include "setup/motion/path.hpp"
#include "solver/motion/departures.hpp"
#include "solver/motion/level_motion.hpp"
#include "solver/refine/hierarchy.hpp"

namespace ostro {

/// That of a body with no Body::motion.
BodyState state_in_place(const Body& body);

class MovingBodies {
 public:
  /// The levels must outlive it.
  explicit MovingBodies(const Hierarchy& levels);

  // These are the parts of a batch, which solver/step.cpp puts together.

  /// Gives the device the prescribed paths for so many steps of the coarsest level.
  void prepare_batch(int steps);
  /// Follows a level's pass and its exchange of halos.
  void drive_fluid(const Level& level, const PassInBatch& pass) const;
  /// Follows the batch, once the levels have counted it. It waits for the device.
  void finish_batch(int steps);

  /// The bodies of a level for its kernels, at the present step. Within a batch that is the batch's start,
  /// and BodyFrame::after counts that level's steps from there. Its addresses never change.
  [[nodiscard]] BodyFrame frame(int level) const { return parts_[level].frame(); }
  /// The same in the host's memory, between batches.
  [[nodiscard]] BodyFrame host_frame(int level) const { return parts_[level].host_frame(); }
  [[nodiscard]] std::span<const LevelShape> shapes(int level) const { return parts_[level].shapes(); }

  /// Has an entry for each body of the case, in SI units.
  [[nodiscard]] std::vector<BodyState> states() const;
  /// Puts the moving bodies' loads, and all states, of a step of the last batch into its record.
  void add_to(StepRecord& record, int row) const;
  /// Does the same with the loads of the last step.
  void add_last_loads(std::vector<BodyLoad>& loads) const;
  [[nodiscard]] const std::optional<Departure>& departure() const { return departure_; }

  [[nodiscard]] const PathAnchor& anchor(std::size_t body) const { return anchors_[body]; }
  /// Comes before a prescribed motion is changed in the case.
  void prepare_change(std::size_t body, const Motion& next);

  void save(const ByteWriter& write) const;
  void load(const ByteReader& read);
  [[nodiscard]] HashSums hash() const;

 private:
  struct Record {
    std::vector<BodyState> states;
    std::vector<BodyLoad> loads;
  };

  /// A moving body, with the level that has its state.
  struct Mover {
    std::size_t body;
    const LevelMotion* part;
    std::size_t shape;
    DepartureWatch watch;
    Vec3 centroid;     ///< In its own frame.
    double displaced;  ///< Its volume, or minus that of the fluid inside it.
  };

  void record_step(int row, Record& record) const;

  const Hierarchy& levels_;
  std::unique_ptr<MotionKernels> kernels_;
  std::deque<LevelMotion> parts_;
  std::vector<PathAnchor> anchors_;
  std::vector<Mover> movers_;
  std::vector<Record> batch_;
  Record last_;
  std::optional<Departure> departure_;
};

}  // namespace ostro
