// Stops stepping a steady flow that carries scalars and does not feel them. The scalars then step alone.
//
// The flow is tested at steps that follow from the case and its changes alone, on the watched cells. The host
// adds those up in one order, so the decision is the same for any Execution.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "solver/refine/hierarchy.hpp"

namespace ostro {

class FlowFreezer {
 public:
  /// Whether the case has scalars and no buoyancy. Only then is there a freezer.
  static bool suits(const Case& flow) {
    return has_scalars(flow) && !has_moving_bodies(flow) && !(flow.heat && flow.heat->is_buoyant());
  }

  /// Collective. The levels must outlive it.
  FlowFreezer(const Hierarchy& levels, std::optional<std::int64_t> nudge_step);

  /// The flow's last step, while it is frozen.
  [[nodiscard]] std::optional<std::int64_t> frozen_since() const {
    return state_.frozen_step > 0 ? std::optional(state_.frozen_step) : std::nullopt;
  }
  /// The step of the last test, if the flow has passed it and one more would freeze it.
  [[nodiscard]] std::optional<std::int64_t> calm_step() const {
    return state_.passed_tests > 0 ? std::optional(std::int64_t(state_.earlier[1].step)) : std::nullopt;
  }
  /// The steps that this process has spared the flow.
  [[nodiscard]] std::int64_t spared_steps() const { return spared_steps_; }
  void count_spared(int steps) { spared_steps_ += steps; }

  /// How many steps may be taken before the next test. It is 0 if one is due.
  [[nodiscard]] std::int64_t steps_left() const { return state_.next_test - clock_.step(); }
  /// Collective. It follows each batch.
  void test_if_due();
  /// The flow has been replaced, or what drives it has changed.
  void thaw();
  /// Asks for a flow that is nearer to its steady state than the usual share. With 0 it never freezes.
  void tighten(double tolerance);

  /// These two are collective, and follow the levels' state.
  void save(const ByteWriter& write) const;
  void load(const ByteReader& read);

 private:
  /// The root mean squares over the watched cells, in lattice units.
  struct Spread {
    double speed = 0, velocity_change = 0;
    double density = 0, density_spread = 0, density_change = 0;
  };
  struct Test {
    double step = 0;
    double change = 0;  ///< The share of the flow that has changed in each step since the test before.
  };
  /// It is saved as it lies in memory.
  struct State {
    std::int64_t thawed_step = 0, next_test = 0, frozen_step = 0;
    std::int64_t tests = 0, passed_tests = 0;  ///< Those since the thaw, and those passed in a row.
    double highest_speed = 0;
    double tolerance = 0;         ///< That of the last test.
    std::array<Test, 2> earlier;  ///< The older comes first.
  };

  Spread compare_with_last_test();
  [[nodiscard]] bool has_constant_drive() const;
  [[nodiscard]] bool has_started() const;
  /// Returns the share of itself by which the flow may still be off its steady state.
  double note_distance(const Spread& spread);
  void freeze();

  const Hierarchy& levels_;
  const Level& clock_ = levels_.coarsest();
  std::optional<std::int64_t> nudge_step_;
  double tolerance_ = frozen_flow_tolerance;
  std::vector<CellSelection> watched_;  ///< For each level.
  std::vector<Moments<double>> remembered_;
  State state_;
  std::int64_t spared_steps_ = 0;
};

}  // namespace ostro
