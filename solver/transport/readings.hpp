// What the transport tells of one scalar, in SI units.
//
// An amount is heat in J, counted from Heat::reference, or a species' value times m^3. A flow is an amount a
// second. In 2D both are per metre of span. Boundaries are numbered as the bodies, the six faces and the
// openings of the whole case.
#pragma once

#include <vector>

#include "core/vector.hpp"

namespace ostro {

/// A face on a boundary, or between the fluid and a conducting body. Each belongs to one rank.
struct SurfaceReading {
  int boundary = 0;
  int level = 0;
  Int3 cell;              ///< That of the volume behind it, in its level's box.
  bool is_wet = true;     ///< Whether that volume is fluid. If not, it is of a conducting body.
  Vec3 position, normal;  ///< The normal points into that volume.
  double area = 0;
  double value = 0;        ///< On the face. At a port it is the value that the flow carries.
  double flow = 0;         ///< Into that volume, by conduction and with the fluid.
  double volume_flow = 0;  ///< Of the fluid, inward.
};

/// The books of one scalar, which are the same on all ranks and for any Execution.
struct ScalarLedger {
  struct Boundary {
    double into_fluid = 0, into_solids = 0;  ///< The flows of the last step.
    double total_into_fluid = 0;             ///< The amount up to `time`.
  };

  double time = 0;  ///< The scalars run ahead of the flow by less than one of their steps.
  std::vector<Boundary> boundaries;
  /// The amounts up to then. The first two are through boundaries, each by its net flow in each step. What
  /// conducting bodies exchange with the fluid stays within the books.
  double entered = 0, left = 0, generated = 0, decayed = 0;
  double skipped = 0;  ///< The heat that steady solids were given in place of their slow warming.
  double generation = 0, decay = 0;  ///< The flows of the last step.
  double initial_amount = 0;

  /// What the fluid and the solids should hold by these books.
  [[nodiscard]] double expected_amount() const {
    return initial_amount + entered - left + generated - decayed + skipped;
  }
};

/// Sums over the field, which do not depend on the Execution.
struct ScalarContent {
  double amount = 0;     ///< In the fluid and the solids, at the ledger's time.
  double magnitude = 0;  ///< The same sum, of magnitudes.
  /// The rates at which the real diffusion, with any eddies', and the scheme's own smooth the fluid's field:
  /// the sums of diffusivity times the gradient's square, in one arbitrary unit.
  double real_smoothing = 0, numerical_smoothing = 0;
  double displaced = 0;  ///< The volume of the moving bodies, in cells of the finest level.
};

}  // namespace ostro
