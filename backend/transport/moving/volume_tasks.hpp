// Moves the fluid between the volumes near moving bodies, in the order of these tasks.
#pragma once

#include "backend/transport/loops.hpp"
#include "backend/transport/moving/near_volumes.hpp"

namespace ostro {

/// A volume stays within its neighbours' range if it holds its outflow, as much again for the corrections,
/// and its conductances. One that holds less gets a part of the last two, or even of the first.
struct ShareOutVolume {
  static constexpr bool measures = false;

  NearJob job;
  float diffusivity, eddy_share;  ///< The greatest of any scalar.

  OSTRO_INLINE void operator()(const NearVolume& own) const {
    const Carrier& carrier = job.carrier;
    WetVolume& wet = carrier.wet_volumes[own.place];
    wet = {0, 0, larger(1 + carrier.excess[own.place], 0.0F), 0};
    if (wet.before == 0) return;
    float outflow = 0, conductance = 0;
    job.for_each_side(own, [&](const VolumeSide& side) OSTRO_LAMBDA {
      const float span = side.area * side.distance;
      const float open =
          side.axis == VolumeSide::listed ? carrier.flows[side.face] : span * job.plain_flow(own, side);
      const float flow = side.gate(job, own.place).wetted(open, span);
      outflow += larger(side.is_first ? flow : -flow, 0.0F);
      conductance += side.area / side.distance;
    });
    const float eddy = carrier.eddy_viscosity != nullptr ? eddy_share * carrier.eddy_viscosity[own.place] : 0;
    const float held = wet.before * own.capacity;
    const float wanted = outflow + carrier.duration * (diffusivity + eddy) * conductance;
    wet.outflow_share = outflow > held ? held / outflow : 1;
    wet.room = held - outflow >= wanted ? 1 : outflow >= held ? 0 : (held - outflow) / wanted;
  }
};

/// Items are listed faces.
struct NarrowFlow {
  TransportJob job;

  OSTRO_INLINE void operator()(std::uint32_t number) const {
    const FaceRecord& face = job.mesh.faces[number];
    if (face.flow == FaceFlow::none) return;
    const Place first = job.mesh.nodes[face.sides[0].node].place;
    const Place second =
        face.flow == FaceFlow::between_cells ? job.mesh.nodes[face.sides[1].node].place : first;
    job.carrier.flows[number] =
        FaceGate(job, first, second).flow(job.carrier.flows[number], face.area * face.span());
  }
};

/// The area through which a given flux enters a volume. One that is nearly empty takes less.
OSTRO_INLINE float heated_area(const NearJob& job, const NearVolume& own) {
  const float share = wet_share(job.carrier.clearances[own.place].end);
  if (share == 0) return 0;
  return smaller(4 * job.carrier.wet_volumes[own.place].after / share, 1.0F) *
         job.wall_area(own, &Clearance::end, [](float distance) OSTRO_LAMBDA { return wet_share(distance); });
}

struct BalanceVolume {
  static constexpr bool measures = false;

  NearJob job;
  FixedSum* areas;  ///< By body, or null if none spreads a power over its surface.

  OSTRO_INLINE void operator()(const NearVolume& own) const {
    if (job.is_buried(own.place)) return;
    float inflow = 0;
    job.for_each_side(own, [&](const VolumeSide& side) OSTRO_LAMBDA {
      const float flow =
          side.axis == VolumeSide::listed
              ? job.carrier.flows[side.face]
              : side.area * side.distance * side.gate(job, own.place).flow(job.plain_flow(own, side));
      inflow += side.is_first ? -flow : flow;
    });
    WetVolume& wet = job.carrier.wet_volumes[own.place];
    // The volume is stored as an excess, and has that rounding. What is left of the rounding counts as none.
    const float after = 1 + ((wet.before - 1) + inflow / own.capacity);
    wet.after = after > 0x1p-22F ? after : 0;
    if (areas != nullptr)
      add_atomically(areas + job.carrier.clearances[own.place].body, heated_area(job, own));
  }
};

/// It follows the first scalar's step, and writes over that. The potential aims at the fluid's share.
struct KeepVolume {
  static constexpr bool measures = false;

  NearJob job;

  OSTRO_INLINE void operator()(const NearVolume& own) const {
    const Carrier& carrier = job.carrier;
    const Clearance clearance = carrier.clearances[own.place];
    const WetVolume wet = carrier.wet_volumes[own.place];
    const float potential = carrier.potential[own.place], share = wet_share(clearance.end);
    carrier.excess[own.place] = wet.after - 1;
    carrier.next_potential[own.place] =
        share > 0
            ? potential_after(carrier, potential, wet.before - wet_share(clearance.start), wet.after - share,
                              own.size, own.node != nullptr ? own.node->cleaning_gain : 1)
        : job.is_buried(own.place) ? 0
                                   : potential + job.outward_difference(own, carrier.potential);
  }
};

/// Items are places. The fluid that stands for a body has no buoyancy, which would count as a load on it. A
/// volume that is three quarters full has all of it, so that an ordinary excess changes nothing.
struct FindWetBuoyancy {
  const float* excess;
  const double *temperatures, *zero;  ///< The second may be null.
  double* buoyant;

  OSTRO_INLINE void operator()(Place place) const {
    const double base = zero != nullptr ? *zero : 0;
    buoyant[place] = base + wet_share(1 + 2 * excess[place]) * (temperatures[place] - base);
  }
};

}  // namespace ostro
