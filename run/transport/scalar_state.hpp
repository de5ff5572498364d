// One scalar at one time, summed over the fluid and over each boundary. The units are those of readings.hpp.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "setup/case.hpp"
#include "solver/scalar_measurements.hpp"

namespace ostro {

class Simulation;

/// The values are NaN where there is nothing to measure.
struct MeasuredRange {
  double mean = NAN, min = NAN, max = NAN;
  Vec3 highest_at;
};

/// A body, a face or an opening.
struct BoundaryState {
  std::string name;
  bool is_body = false, is_port = false, is_no_slip = false, is_modelled = false;
  bool conducts = false;     ///< Whether it is a body that the scalar passes through.
  bool holds_value = false;  ///< Whether the case prescribes the scalar's value on it.
  bool has_supply = false;   ///< Whether the case prescribes a heat flux or a power for it.

  double flow = 0, flow_into_solids = 0;  ///< The first is into the fluid.
  double total = 0;                       ///< The amount that has gone into the fluid so far.
  double area = 0, wet_area = 0;          ///< The first includes where it touches conducting bodies.
  double cell_size = 0;                   ///< The mean over the wet area.
  MeasuredRange surface;                  ///< Over `area`.
  double wet_mean = NAN;
  MeasuredRange inside;  ///< Of a conducting body.

  double volume_flow = 0;  ///< The net flow of fluid into the domain.
  /// The mean and the standard deviation of what flows that way, weighted by flow. If nothing flows, they are
  /// weighted by area.
  double carried = NAN, deviation = NAN;

  /// Its section of the summary.
  [[nodiscard]] const char* group() const { return is_body ? "bodies" : "boundaries"; }
  /// Whether it is a wall or a body that the scalar can cross.
  [[nodiscard]] bool is_active_surface() const { return !is_port && (holds_value || has_supply || conducts); }
};

struct ScalarBalance {
  double entered = 0, left = 0, generated = 0, decayed = 0, skipped = 0, stored = 0;  ///< Since the start.
  double imbalance = 0;  ///< The amount that these leave unexplained, as a share of the largest of them.
  double entering = 0, leaving = 0, generating = 0, decaying = 0;  ///< The present flows.
  double present_imbalance = 0;  ///< Their net gain as a share of the throughput. It is 0 in a steady state.
};

struct ScalarState {
  double time = 0;  ///< That of the flows and the balance.
  MeasuredRange fluid;
  double fluid_volume = 0, deviation = NAN;
  double bulk = NAN;                      ///< The mean, weighted by the flow along periodic axes.
  std::vector<BoundaryState> boundaries;  ///< The bodies, the six faces and the openings.
  ScalarBalance balance;
  double real_smoothing = 0, numerical_smoothing = 0;  ///< As in ScalarContent.
  bool is_finite = true;

  /// The range of all values, against which their differences are judged. It stays well above their rounding.
  [[nodiscard]] double span() const;
  /// The size against which a boundary's flow is judged: its own, or a tenth of the largest of its kind.
  [[nodiscard]] double size_of_flow(const BoundaryState& boundary, double conductance) const;
};

bool has_finite_means(const ScalarFigures& figures);

/// What the case alone says. Nothing in it is measured.
ScalarState describe_scalar(const Case& flow, int scalar);

/// Collective. The result does not depend on the Execution. It costs some ten steps.
std::vector<ScalarState> measure_scalars(Simulation& simulation);

}  // namespace ostro
