// The step of a plain cell, and of the plain faces of a node.
//
//   (1 + excess) (new value - value) = sum over faces of [inflow (face's value - value) + diffusion]
//
// That is the conservative form less the balance of volume, so a uniform field gains exactly nothing. Values are
// doubles, so that the smallest changes add up. Their differences need only floats.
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

/// The face above the cell at `below`. Both its cells get the same bits.
template <bool has_eddies>
struct PlainFace {
  float flow, conductance, rise;
  float upward;  ///< What passes, beyond the upwind value in the fluid that crosses.

  OSTRO_INLINE PlainFace(const TransportJob& job, const PlainGrid& grid, int axis, std::int64_t below,
                         bool looks_ahead = true) {
    const Carrier& carrier = job.carrier;
    const ScalarStep& scalar = job.scalar;
    const std::int64_t step = grid.steps[axis], above = below + step;
    const float* velocity = carrier.velocity + axis * carrier.stride;
    flow = grid.per_velocity * (velocity[below] + velocity[above]) +
           grid.per_potential * (carrier.potential[below] - carrier.potential[above]);
    auto diffusivity = float(scalar.diffusivity);
    if constexpr (has_eddies)
      diffusivity += 0.5F * scalar.eddy_share * (carrier.eddy_viscosity[below] + carrier.eddy_viscosity[above]);
    conductance = grid.per_diffusivity * diffusivity;

    // The correction is odd in the differences, so a downward flow needs no change of their signs.
    const double* values = scalar.values;
    rise = float(values[above] - values[below]);
    const auto under = float(values[below] - values[below - step]),
               over = float(values[above + step] - values[above]);
    const float change_below = scalar.changes[below], change_above = scalar.changes[above];
    const bool is_up = flow > 0;
    const float change = !looks_ahead ? 0 : is_up ? change_below : -change_above;
    upward = limited_correction_in_line(is_up ? flow : -flow, conductance, is_up ? under : over, rise, change) -
             conductance * rise;
  }

  [[nodiscard]] OSTRO_INLINE float gain_below() const { return -smaller(flow, 0.0F) * rise - upward; }
  [[nodiscard]] OSTRO_INLINE float gain_above() const { return upward - larger(flow, 0.0F) * rise; }
};

/// Gives the volume of fluid after the step, over the volume's own. The potential is the excess and its damped
/// integral, so the excess leaves as a wave at a third of a cell a step, and next to none stays in a steady flow.
template <bool is_first>
OSTRO_INLINE float move_excess(const Carrier& carrier, std::int64_t place, float inflow, float size, float gain) {
  float excess = carrier.excess[place];
  if constexpr (is_first) {
    const float direct = gain * size / 16, integral = gain / 8;
    const float kept = (1 - carrier.damping) * (carrier.potential[place] - direct * excess);
    excess += inflow;
    carrier.excess[place] = excess;
    carrier.next_potential[place] = kept + (integral + direct) * excess;
  }
  return larger(1 + excess, 0.125F);
}

/// Changes are multiples of 2^-64. The thin tail of a front would otherwise be of subnormal numbers, which are slow.
OSTRO_INLINE float whole_quanta(float change) { return (change + 0x1p-40F) - 0x1p-40F; }

OSTRO_INLINE void store_change(const ScalarStep& scalar, std::int64_t place, float carried) {
  const double value = scalar.values[place];
  const float change = whole_quanta(carried - scalar.decayed * (float(value) + carried));
  scalar.next_values[place] = value + change;
  scalar.next_changes[place] = change;
}

/// The range binds only if the flow is far faster than the cadence was chosen for.
template <int dimensions, bool has_eddies, bool is_first>
OSTRO_INLINE void step_plain_cell(const TransportJob& job, const PlainGrid& grid, std::int64_t place) {
  float gain = 0, inflow = 0, lowest = 0, highest = 0;
  unroll<dimensions>([&]<int axis>() OSTRO_LAMBDA {
    const PlainFace<has_eddies> lower(job, grid, axis, place - grid.steps[axis]), upper(job, grid, axis, place);
    gain += lower.gain_above() + upper.gain_below();
    inflow += lower.flow - upper.flow;
    lowest = smaller(lowest, smaller(-lower.rise, upper.rise));
    highest = larger(highest, larger(-lower.rise, upper.rise));
  });
  const float change = gain / move_excess<is_first>(job.carrier, place, inflow, grid.size, 1);
  store_change(job.scalar, place, smaller(larger(change, lowest), highest));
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
