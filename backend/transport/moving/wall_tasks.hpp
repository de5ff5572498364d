// The step of one scalar in the volumes near moving bodies, and its readings on their surfaces.
#pragma once

#include "backend/transport/moving/volume_tasks.hpp"

namespace ostro {

/// The distance from a volume's centre to the true surface, at the step's start.
OSTRO_INLINE float height_over_wall(const NearVolume& own, const Clearance& clearance, float distance) {
  return own.size * (distance + float(clearance.widening) / Clearance::widening_counts);
}

/// What a surface with a given value passes in a unit of time, for a unit of difference. The volume's centre
/// must lie in the fluid.
OSTRO_INLINE double held_conductance(const NearJob& job, const NearVolume& own) {
  const Clearance clearance = job.carrier.clearances[own.place];
  const float area = job.wall_area(
      own, &Clearance::start, [](float distance) OSTRO_LAMBDA { return diffusing_share(distance, true); });
  return job.scalar.diffusivity * area / height_over_wall(own, clearance, clearance.start);
}

/// A body's value with its offset, or its flux for a unit of area.
OSTRO_INLINE double given_on_wall(const NearJob& job, int body, const FixedSum* areas) {
  const MovingWall& wall = job.scalar.moving_walls[body];
  const double given = wall.amplitude * job.scalar.signals[wall.signal];
  if (!wall.is_total) return given;
  const double area = areas[body].value();
  return area > 0 ? given / area : 0;
}

/// It writes over the results of the plain cells' and the nodes' steps.
struct StepNearVolume {
  static constexpr bool measures = false;

  NearJob job;
  const FixedSum* areas;
  FixedSum* tallies;
  const float* source_rates;                 ///< As in AddSource, or null.
  std::uint32_t source_signal, source_slot;  ///< That slot of the tallies takes what the bodies displace.

  OSTRO_INLINE void operator()(const NearVolume& own) const {
    const Clearance clearance = job.carrier.clearances[own.place];
    const MovingWall& wall = job.scalar.moving_walls[clearance.body];
    const float filled = job.carrier.wet_volumes[own.place].after;
    const double volume = double{filled} * own.capacity, given = given_on_wall(job, clearance.body, areas);
    const double to_wall = given - job.scalar.offset - job.scalar.values[own.place];
    double change = 0;
    if (filled > 0) {
      const Exchange fluid = exchange_with_fluid(own);
      change = fluid.within_range(fluid.gain / volume);
      double added = 0;
      if (wall.rule == FaceRule::given_flux)
        added = job.carrier.duration * given * heated_area(job, own) / volume;
      if (wall.rule == FaceRule::fixed) added = change_when_held(own, fluid, change, to_wall) - change;
      add_atomically(tallies + wall.slot, volume * added);
      change += added;
    } else if (wall.rule == FaceRule::fixed) {
      change = to_wall;
    } else if (!job.is_buried(own.place)) {
      change = job.outward_difference(own, job.scalar.values);
    }
    // Rounded to a float, a whole step to the range's end could pass it.
    store_change(job.scalar, own.place, float((1 - 0x1p-22) * change));
    if (source_rates != nullptr) add_source(own, filled);
  }

 private:
  struct Exchange {
    double gain = 0, lowest = 0, highest = 0;  ///< The last two count from the volume's own value.

    [[nodiscard]] OSTRO_INLINE double within_range(double change) const {
      return smaller(larger(change, lowest), highest);
    }
  };

  [[nodiscard]] OSTRO_INLINE Exchange exchange_with_fluid(const NearVolume& own) const {
    const PlainGrid grid(job.mesh.boxes[own.level], job.carrier.duration);
    Exchange found;
    job.for_each_side(own, [&](const VolumeSide& side) OSTRO_LAMBDA {
      if (side.axis == VolumeSide::listed) {
        found.gain += job.scalar.gains[2 * std::size_t{side.face} + (side.is_first ? 0 : 1)];
        return;
      }
      const auto add = [&](const auto& face) OSTRO_LAMBDA {
        const double rise = side.is_first ? face.rise : -face.rise;
        found = {
            found.gain + side.area * side.distance * (side.is_first ? face.gain_below() : face.gain_above()),
            smaller(found.lowest, rise), larger(found.highest, rise)};
      };
      const FaceGate gate = side.gate(job, own.place);
      if (job.carrier.eddy_viscosity != nullptr)
        return add(PlainFace<true>(job, grid, side.axis, side.first(own.place), true, gate));
      add(PlainFace<false>(job, grid, side.axis, side.first(own.place), true, gate));
    });
    if (own.node == nullptr) return found;
    const NodeState& state = job.scalar.states[own.node - job.mesh.nodes];
    return {found.gain, state.lowest - state.value, state.highest - state.value};
  }

  /// A volume whose centre is covered is a thin film on the surface, which is stepped implicitly.
  [[nodiscard]] OSTRO_INLINE double change_when_held(const NearVolume& own, const Exchange& fluid,
                                                     double change, double to_wall) const {
    const Clearance clearance = job.carrier.clearances[own.place];
    const float filled = job.carrier.wet_volumes[own.place].after;
    if (clearance.start > 0) {
      const Exchange range{0, smaller(fluid.lowest, to_wall), larger(fluid.highest, to_wall)};
      return range.within_range(change + job.carrier.duration * held_conductance(job, own) * to_wall /
                                             (filled * own.capacity));
    }
    const double rate = job.carrier.duration * job.scalar.diffusivity /
                        (own.size * height_over_wall(own, clearance, 0.5F * filled));
    return change + rate / (filled + rate) * (to_wall - change);
  }

  OSTRO_INLINE void add_source(const NearVolume& own, float filled) const {
    const double added =
        double{source_rates[own.place]} * job.carrier.duration * job.scalar.signals[source_signal];
    job.scalar.next_values[own.place] += job.scalar.surviving * added;
    job.scalar.next_changes[own.place] += float(job.scalar.surviving * added);
    add_atomically(tallies + source_slot, (filled - 1.0) * own.capacity * added);
  }
};

/// Lists the volumes' parts of the surfaces that the scalar crosses, in any order.
struct ReadMovingWall {
  static constexpr bool measures = false;
  struct Reading {
    int body, level;
    Vec3 point, normal;  ///< The first is the volume's, in its level's cells.
    double height, area, value, inflow;
  };

  NearJob job;
  const FixedSum* areas;
  std::uint32_t* count;
  Reading* readings;  ///< If it is null, they are only counted.

  OSTRO_INLINE void operator()(const NearVolume& own) const {
    const Clearance clearance = job.carrier.clearances[own.place];
    const FaceRule rule = job.scalar.moving_walls[clearance.body].rule;
    if (rule == FaceRule::closed || wet_share(clearance.start) == 0) return;
    const double area = job.wall_area(own, &Clearance::start,
                                      [](float distance) OSTRO_LAMBDA { return wet_share(distance); });
    const double given = given_on_wall(job, clearance.body, areas), value = job.scalar.values[own.place];
    Reading read{clearance.body,
                 own.level,
                 own.point,
                 {},
                 height_over_wall(own, clearance, clearance.start),
                 area,
                 given - job.scalar.offset,
                 given * area};
    if (rule == FaceRule::fixed) {
      read.inflow = clearance.start > 0 ? held_conductance(job, own) * (read.value - value) : 0;
    } else {
      read.value = value + given * read.height / job.scalar.diffusivity;
    }
    if (area == 0 && read.inflow == 0) return;
    const std::uint32_t number = take_number(count);
    if (readings == nullptr) return;
    const BodyFrame frame = job.frame(own.level);
    if (const NearBody body = frame.nearest(own.point); body.index >= 0) read.normal = frame.normal(body);
    readings[number] = read;
  }
};

}  // namespace ostro
