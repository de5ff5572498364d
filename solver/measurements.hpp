// What a simulation reports, in SI units. In 2D forces, torques and flow rates are per metre of span.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/pose.hpp"

namespace ostro {

struct FlowSample {
  Vec3 velocity;
  double pressure = 0;
};

struct FlowTotals {
  Vec3 mean_velocity;            ///< Superficial: over the whole box, solids counting as zero.
  double kinetic_energy = 0;     ///< Box mean of |u|^2 / 2.
  double enstrophy = 0;          ///< Box mean of |curl u|^2 / 2.
  double max_speed = 0;          ///< Infinite if a value is not finite.
  Int3 fastest_cell;             ///< Where that speed is, in the box of `fastest_level`.
  double mass_drift = 0;         ///< Change of the lattice mass since step 0, over that mass.
  double density_variation = 0;  ///< Largest less smallest lattice density.
  double porosity = 1;
  double viscous_dissipation = 0;  ///< Box mean, m^2/s^3, without any eddy viscosity.
  int fastest_level = 0;
};

/// Root mean squares over an even spread of the fluid cells.
struct VelocityChange {
  double change = 0, speed = 0;
};

struct BodyLoad {
  Vec3 force;
  Vec3 torque;       ///< About the pivot, where that is at the time.
  double power = 0;  ///< What the body's motion puts into the flow, W. Work against buoyancy is not counted.
};

/// A moving body has left the domain, or a free one the level on which it started. Later steps mean nothing.
struct Departure {
  std::size_t body = 0;
  std::int64_t step = 0;
  int face = -1;  ///< The face by which it left, or -1 if it left its level.
  Vec3 position;  ///< Of its pivot.
};

/// A velocity, pressure or outflow face, or an opening.
struct PortFlow {
  std::string name;
  double flow_rate = 0;  ///< Positive into the fluid.
  double pressure = 0;   ///< Mean over the port's area.
};

/// What one step measured.
struct StepRecord {
  std::int64_t step = 0;        ///< Steps done, this one included.
  std::vector<BodyLoad> loads;  ///< One for each body.
  /// One entry for each probe, with a sample for each point; empty unless Probe::every_step.
  std::vector<std::vector<FlowSample>> probes;
  std::vector<BodyState> states;  ///< One for each body; empty unless some body has a Body::motion.
};

/// Cells begin, begin + stride, ... of a box.
struct Region {
  CellBox box;
  Int3 stride{1, 1, 1};

  [[nodiscard]] Int3 extents() const {
    const Int3 size = box.extents();
    return {(size.x + stride.x - 1) / stride.x, (size.y + stride.y - 1) / stride.y,
            (size.z + stride.z - 1) / stride.z};
  }
};

/// The flow at the cell centres of a region, x fastest. Solid cells hold zeros.
template <class Real>
struct FlowField {
  Region region;
  std::vector<Real> velocity;  ///< Three components for each cell, in 2D too.
  std::vector<Real> pressure;
  std::vector<std::uint8_t> solid;
};

/// Smoothing along each axis in turn, before a field is thinned.
enum class Filter { none, binomial3, binomial5, box7 };

/// One named quantity at the cell centres of a region, x fastest, with each cell's components together. Solid
/// cells hold zeros.
template <class Real>
struct NamedField {
  std::string name;
  Region region;
  int components = 1;
  std::vector<Real> values;
};

/// Time averages, averaged again over the fluid cells of each plane across an axis.
struct PlaneAverage {
  double position = 0;  ///< Of the plane, along that axis.
  std::int64_t fluid_cells = 0;
  Vec3 velocity;
  double pressure = 0;
  std::array<double, 6> reynolds_stress{};  ///< <u'u'> in m^2/s^2: xx, yy, zz, xy, yz, xz.
};

/// A window that the automatic choice timed.
struct WindowTrial {
  int steps_per_pass = 1;
  std::string window;
  double mlups = 0;
};

/// Where this rank's passes have spent their time so far, in seconds. All zero for a single rank.
struct ExchangeTimes {
  std::int64_t passes = 0;
  std::int64_t bytes = 0;  ///< Sent in one pass.
  double edges = 0;        ///< Stepping the layers that other ranks need, and packing them.
  double in_flight = 0;    ///< From the start of the messages until all have arrived.
  double interior = 0;     ///< From the same start until the other layers are stepped.
  double waiting = 0;      ///< For messages, after that.
};

/// A flow that is no longer stepped lies within about this share of its steady state.
inline constexpr double frozen_flow_tolerance = 1e-4;

/// How a simulation is being computed.
struct ExecutionInfo {
  std::string backend;  ///< "cpu" or "cuda".
  std::string device;   ///< The processor's name, and on a CPU the instruction set in use.
  std::string note;     ///< Why an automatic choice fell on the CPU in a build with CUDA; else empty.
  int threads = 1;
  Int3 blocks{1, 1, 1};
  int steps_per_pass = 1;
  std::string window;  ///< The window's shape; empty at one step a pass.
  bool sparse = false;
  std::int64_t updated_cells = 0;   ///< What MLUPS counts: the fluid cells.
  std::int64_t bytes = 0;           ///< Allocated on the device.
  std::int64_t fallback_links = 0;  ///< Cut links that bounce half-way for want of a second fluid cell.
  double tuning_seconds = 0;
  std::vector<WindowTrial> trials;  ///< On the first block.
  int ranks = 1;
  ExchangeTimes exchange;
};

}  // namespace ostro
