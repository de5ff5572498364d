// The step of a plain cell, and of the plain faces of a node.
//
//   (1 + excess) (new value - value) = sum over faces of [inflow (face's value - value) + diffusion]
//
// That is the conservative form less the balance of volume, so a uniform field gains exactly nothing. Values
// are doubles, so that the smallest changes add up. Their differences need only floats.
#pragma once

#include "backend/transport/tables.hpp"
#include "boundary/limited_flux.hpp"

namespace ostro {

/// A box's numbers, for a cell of unit volume.
struct PlainGrid {
  std::int64_t steps[3];
  float size, per_velocity, per_potential, per_diffusivity;

  OSTRO_INLINE PlainGrid(const PaddedBox& box, float duration)
      : steps{1, box.row_step, box.layer_step},
        size(float(box.size)),
        per_velocity(0.5F * duration / size),
        per_potential(1 / (size * size)),
        per_diffusivity(duration * per_potential) {}
};

/// How one cell is read and written. A CPU has the same for several cells along x.
struct OneCell {
  using Value = float;

  static OSTRO_INLINE float load(const float* from) { return *from; }
  static OSTRO_INLINE void store(float* to, float value) { *to = value; }
  static OSTRO_INLINE float narrowed(const double* from) { return float(*from); }
  static OSTRO_INLINE float difference(const double* upper, const double* lower) {
    return float(*upper - *lower);
  }
  static OSTRO_INLINE void store_sum(double* to, const double* from, float change) { *to = *from + change; }
};

/// What crosses the face above the cell at `below`.
template <class Cells = OneCell>
OSTRO_INLINE auto flow_above(const Carrier& carrier, const PlainGrid& grid, int axis, std::int64_t below) {
  const std::int64_t above = below + grid.steps[axis];
  const float* velocity = carrier.velocity + axis * carrier.stride;
  return grid.per_velocity * (Cells::load(velocity + below) + Cells::load(velocity + above)) +
         grid.per_potential *
             (Cells::load(carrier.potential + below) - Cells::load(carrier.potential + above));
}

/// It stands for a FaceGate where no moving body is near.
struct OpenGate {
  template <class Value>
  static OSTRO_INLINE Value flow(Value flow) {
    return flow;
  }
  static OSTRO_INLINE float conducting() { return 1; }
  template <class Choice, class Value>
  static OSTRO_INLINE Value usable(Choice /*is_from_first*/, Value behind) {
    return behind;
  }
};

/// The face above the cell at `below`. Both its cells get the same bits.
template <bool has_eddies, class Cells = OneCell>
struct PlainFace {
  using Value = typename Cells::Value;

  Value flow, conductance, rise;
  Value upward;  ///< What passes, beyond the upwind value in the fluid that crosses.

  template <class Gate = OpenGate>
  OSTRO_INLINE PlainFace(const TransportJob& job, const PlainGrid& grid, int axis, std::int64_t below,
                         bool looks_ahead = true, const Gate& gate = {}) {
    const Carrier& carrier = job.carrier;
    const ScalarStep& scalar = job.scalar;
    const std::int64_t step = grid.steps[axis], above = below + step;
    flow = gate.flow(flow_above<Cells>(carrier, grid, axis, below));
    Value diffusivity = float(scalar.diffusivity) - Value{};
    if constexpr (has_eddies)
      diffusivity +=
          0.5F * scalar.eddy_share *
          (Cells::load(carrier.eddy_viscosity + below) + Cells::load(carrier.eddy_viscosity + above));
    conductance = gate.conducting() * grid.per_diffusivity * diffusivity;

    // The correction is odd in the differences, so a downward flow needs no change of their signs.
    const double* at = scalar.values + below;
    rise = Cells::difference(at + step, at);
    const Value under = Cells::difference(at, at - step), over = Cells::difference(at + 2 * step, at + step);
    const Value change_below = Cells::load(scalar.changes + below),
                change_above = Cells::load(scalar.changes + above);
    const auto is_up = flow > 0;
    const Value change = is_up ? change_below : -change_above;
    upward = limited_correction_in_line<Value>(larger(flow, -flow), conductance,
                                               gate.usable(is_up, is_up ? under : over), rise,
                                               looks_ahead ? change : Value{}) -
             conductance * rise;
  }

  [[nodiscard]] OSTRO_INLINE Value gain_below() const { return -smaller(flow, Value{}) * rise - upward; }
  [[nodiscard]] OSTRO_INLINE Value gain_above() const { return upward - larger(flow, Value{}) * rise; }
};

/// The potential is the excess and its damped integral, so the excess leaves as a wave at a third of a cell a
/// step, and next to none stays in a steady flow. The two excesses are those before and after the step.
template <class Value>
OSTRO_INLINE Value potential_after(const Carrier& carrier, Value potential, Value before, Value after,
                                   float size, float gain) {
  const float direct = gain * size / 16, integral = gain / 8;
  return (1 - carrier.damping) * (potential - direct * before) + (integral + direct) * after;
}

/// Gives the volume of fluid after the step, over the volume's own.
template <bool is_first, class Cells = OneCell>
OSTRO_INLINE auto move_excess(const Carrier& carrier, std::int64_t place, typename Cells::Value inflow,
                              float size, float gain) {
  auto excess = Cells::load(carrier.excess + place);
  if constexpr (is_first) {
    const auto potential =
        potential_after(carrier, Cells::load(carrier.potential + place), excess, excess + inflow, size, gain);
    excess += inflow;
    Cells::store(carrier.excess + place, excess);
    Cells::store(carrier.next_potential + place, potential);
  }
  return larger(1 + excess, 0.125F - decltype(excess){});
}

/// Changes are multiples of 2^-64. The thin tail of a front would otherwise be of subnormal numbers, which
/// are slow.
template <class Cells = OneCell>
OSTRO_INLINE void store_change(const ScalarStep& scalar, std::int64_t place, typename Cells::Value carried) {
  const auto exact = carried - scalar.decayed * (Cells::narrowed(scalar.values + place) + carried);
  const auto change = (exact + 0x1p-40F) - 0x1p-40F;
  Cells::store_sum(scalar.next_values + place, scalar.values + place, change);
  Cells::store(scalar.next_changes + place, change);
}

/// The range binds only if the flow is far faster than the cadence was chosen for.
template <int dimensions, bool has_eddies, bool is_first, class Cells = OneCell>
OSTRO_INLINE void step_plain_cell(const TransportJob& job, const PlainGrid& grid, std::int64_t place) {
  typename Cells::Value gain{}, inflow{}, lowest{}, highest{};
  unroll<dimensions>([&]<int axis>() OSTRO_LAMBDA {
    const PlainFace<has_eddies, Cells> lower(job, grid, axis, place - grid.steps[axis]),
        upper(job, grid, axis, place);
    gain += lower.gain_above() + upper.gain_below();
    inflow += lower.flow - upper.flow;
    lowest = smaller(lowest, smaller(-lower.rise, upper.rise));
    highest = larger(highest, larger(-lower.rise, upper.rise));
  });
  const auto change = gain / move_excess<is_first, Cells>(job.carrier, place, inflow, grid.size, 1);
  store_change<Cells>(job.scalar, place, smaller(larger(change, lowest), highest));
}

/// A box of cells that holds plain ones. On a CPU it is one row, of plain cells only.
struct alignas(8) PlainTile {
  static constexpr int width = 32, height = 8, depth = 4;  ///< The most on a GPU.

  Place first = 0;
  std::uint16_t cells = 0;
  std::uint8_t rows = 1, layers = 1;
};

/// Calls body<dimensions, has_eddies, is_first>() for the job's kind of step.
template <class Body>
void for_kind_of_step(const TransportJob& job, const Body& body) {
  const int kind = (job.mesh.dimensions - 2) + (job.carrier.eddy_viscosity != nullptr ? 2 : 0) +
                   (job.scalar.is_first ? 4 : 0);
  [&]<int... k>(std::integer_sequence<int, k...> /*kinds*/) {
    ((kind == k ? body.template operator()<2 + k % 2, (k & 2) != 0, (k & 4) != 0>() : void()), ...);
  }
  (std::make_integer_sequence<int, 8>{});
}

}  // namespace ostro
