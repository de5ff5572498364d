// What a listed face passes in one step.
//
// Diffusion goes with the difference between two points on the face's normal, one in each volume, whose
// values follow from the volumes' gradients. It is therefore exact for a field that is linear on each side,
// at any angle and for any two conductivities.
#pragma once

#include "backend/transport/moving/face_gate.hpp"
#include "boundary/limited_flux.hpp"
#include "boundary/thermal_wall_law.hpp"
#include "boundary/wall_law.hpp"

namespace ostro {

OSTRO_INLINE Floats velocity_at(const Carrier& carrier, int dimensions, std::int64_t place) {
  const float* velocity = carrier.velocity + place;
  return {velocity[0], velocity[carrier.stride], dimensions == 3 ? velocity[2 * carrier.stride] : 0.0F};
}

OSTRO_INLINE float friction_velocity(const TransportJob& job, const FaceRecord& face) {
  const WallLawRecord& law = job.mesh.wall_laws[face.wall_law];
  Floats slip = velocity_at(job.carrier, job.mesh.dimensions, law.sample) - law.velocity;
  slip += -dot(slip, face.normal) * face.normal;
  const float speed = ::sqrtf(dot(slip, slip));
  return ::sqrtf(speed * wall_friction(speed, law.height, job.carrier.viscosity, law.roughness));
}

/// No wall law passes more than this velocity times its difference from the first volume.
inline constexpr double fastest_wall_transfer = 0.01;

class FaceFlux {
 public:
  double gains[2] = {};  ///< As in ScalarStep.
  double value = 0;      ///< On the face. It is set for a boundary and for a conjugate face.

  OSTRO_INLINE FaceFlux(const TransportJob& job, std::uint32_t number)
      : job_(job), face_(job.mesh.faces[number]), own_(job.scalar.states[face_.sides[0].node]) {
    const FaceCondition condition = job.scalar.conditions[number];
    const double flow = face_.flow == FaceFlow::none ? 0 : job.carrier.flows[number];
    const double given = condition.amplitude * job.scalar.signals[condition.signal];
    value = own_.value + shift(0);
    if (job.carrier.clearances != nullptr) open_ = gate().conducting();
    if (condition.rule == FaceRule::within_fluid) {
      pass_within_fluid(flow);
    } else if (condition.rule == FaceRule::within_solids || condition.rule == FaceRule::conjugate) {
      conduct(condition.rule == FaceRule::conjugate);
    } else if (condition.rule == FaceRule::given_flux) {
      take_flux(given);
    } else if (flow > 0) {
      value = own_.value;
    } else if (condition.rule == FaceRule::closed) {
      if (is_wet()) value = smaller(larger(value, own_.lowest), own_.highest);
    } else {
      hold_value(given - job.scalar.offset, flow, condition.rule == FaceRule::fixed);
    }
  }

 private:
  [[nodiscard]] OSTRO_INLINE const NodeRecord& node(int side) const {
    return job_.mesh.nodes[face_.sides[side].node];
  }
  [[nodiscard]] OSTRO_INLINE const NodeState& state(int side) const {
    return job_.scalar.states[face_.sides[side].node];
  }
  [[nodiscard]] OSTRO_INLINE FaceGate gate() const {
    return {job_, node(0).place, node(face_.flow == FaceFlow::between_cells ? 1 : 0).place};
  }
  [[nodiscard]] OSTRO_INLINE bool is_modelled() const { return face_.wall_law != FaceRecord::no_law; }
  [[nodiscard]] OSTRO_INLINE bool is_wet() const { return face_.sides[0].node < job_.mesh.fluid_nodes; }
  /// What a side's value gains on its way to the point on the normal.
  [[nodiscard]] OSTRO_INLINE double shift(int side) const {
    return dot(state(side).gradient, face_.sides[side].aside);
  }
  /// From that point to the face, for a unit of area.
  [[nodiscard]] OSTRO_INLINE double resistance(int side, bool is_fluid) const {
    const double conductivity = is_fluid ? 1 : job_.scalar.solids[node(side).body].conductivity;
    return face_.sides[side].depth / (conductivity * job_.scalar.diffusivity + 1e-100);
  }
  [[nodiscard]] OSTRO_INLINE double exposure() const {
    return double{job_.carrier.duration} * face_.area * open_;
  }

  /// Limits what the shifts add to a volume of fluid, so that they cannot take it out of its range.
  [[nodiscard]] OSTRO_INLINE double within_room(int side, double gain) const {
    const NodeState& at = state(side);
    const double share = node(side).capacity * (1.0 / 3) * open_;
    return smaller(larger(gain, share * (at.lowest - at.value)), share * (at.highest - at.value));
  }

  OSTRO_INLINE void pass_within_fluid(double flow) {
    const double rise = state(1).value - own_.value, shifted = shift(1) - shift(0);
    const double distance = double{face_.sides[0].depth} + face_.sides[1].depth;
    double diffusivity = job_.scalar.diffusivity;
    if (const float* eddy = job_.carrier.eddy_viscosity)
      diffusivity += 0.5F * job_.scalar.eddy_share * (eddy[node(0).place] + eddy[node(1).place]);
    const double conductance = exposure() * diffusivity / distance;
    const double diffused = conductance * rise - within_room(1, -within_room(0, conductance * shifted));

    const int side = flow > 0 ? 0 : 1;
    const double sign = side == 0 ? 1 : -1, ahead = sign * rise, depth = face_.sides[side].depth;
    const NodeState& upwind = state(side);
    const double slope =
        sign * ((2.0 / 3) * dot(upwind.gradient, face_.normal) + (rise + shifted) / (3 * distance));
    double behind = upwind.value - (ahead > 0 ? upwind.lowest : upwind.highest);
    if (job_.carrier.clearances != nullptr) behind = gate().usable(side == 0, behind);
    const double carried = limited_correction(
        sign * flow, conductance, shift(side) + depth * slope + 0.5 * upwind.change, behind, ahead);
    gains[0] = diffused - sign * carried - smaller(flow, 0.0) * rise;
    gains[1] = sign * carried - diffused - larger(flow, 0.0) * rise;
  }

  OSTRO_INLINE void conduct(bool is_fluid) {
    const double beyond = resistance(1, false), rise = state(1).value - own_.value;
    const double conductance = exposure() / (resistance(0, is_fluid) + beyond);
    const double shifted = conductance * (shift(1) - shift(0));
    gains[0] = conductance * rise + (is_fluid ? within_room(0, shifted) : shifted);
    if (is_modelled()) follow_wall_law(state(1).value, beyond);
    gains[1] = -gains[0];
    value = state(1).value + shift(1) - gains[0] * beyond / (exposure() + 1e-100);
  }

  OSTRO_INLINE void hold_value(double held, double flow, bool diffuses) {
    value = held;
    if (diffuses) {
      const double conductance = exposure() / resistance(0, is_wet()), shifted = -conductance * shift(0);
      gains[0] = conductance * (held - own_.value) + (is_wet() ? within_room(0, shifted) : shifted);
      if (is_modelled()) follow_wall_law(held, 0);
    }
    gains[0] -= flow * (held - own_.value);
  }

  OSTRO_INLINE void take_flux(double flux) {
    gains[0] = job_.carrier.duration * flux * open_;
    const double conducted = flux * resistance(0, is_wet()) / (face_.area + 1e-30F);
    if (!is_modelled() || flux == 0) {
      value += conducted;
      return;
    }
    const WallLawRecord& law = job_.mesh.wall_laws[face_.wall_law];
    const double density = flux / law.wetted;
    const double by_law =
        job_.scalar.values[law.sample] + density / transfer_velocity(forced_cubed(law), plumes(density));
    value = flux > 0 ? smaller(value + conducted, by_law) : larger(value + conducted, by_law);
  }

  [[nodiscard]] OSTRO_INLINE double forced_cubed(const WallLawRecord& law) const {
    return forced_transfer_cubed(friction_velocity(job_, face_), law.height, job_.scalar.diffusivity,
                                 job_.scalar.kader_offset);
  }
  /// The term of natural convection, for a difference or a flux.
  [[nodiscard]] OSTRO_INLINE double plumes(double drive) const {
    const ScalarStep& scalar = job_.scalar;
    const double strength = ::sqrt(double{dot(scalar.buoyancy, scalar.buoyancy)});
    if (strength == 0) return 0;
    const double rising = (drive > 0 ? -1 : 1) * dot(scalar.buoyancy, face_.normal) / strength;
    return plume_factor_cubed(rising) * strength * ::fabs(drive) * scalar.diffusivity * scalar.diffusivity /
           job_.carrier.viscosity;
  }

  /// The law only ever adds to conduction, which prevails where the grid resolves the layer.
  OSTRO_INLINE void follow_wall_law(double beyond_value, double beyond) {
    const WallLawRecord& law = job_.mesh.wall_laws[face_.wall_law];
    const double to_sample = beyond_value - job_.scalar.values[law.sample],
                 to_first = beyond_value - own_.value;
    const double velocity = transfer_velocity(forced_cubed(law) + plumes(to_sample), 0);
    const double by_law = job_.carrier.duration * law.wetted * to_sample * velocity / (1 + beyond * velocity);
    const double most = exposure() * to_first / (beyond + 1 / fastest_wall_transfer);
    gains[0] =
        to_first > 0 ? larger(gains[0], smaller(by_law, most)) : smaller(gains[0], larger(by_law, most));
  }

  const TransportJob& job_;
  const FaceRecord& face_;
  const NodeState& own_;
  float open_ = 1;  ///< The share of the face that moving bodies leave to diffusion.
};

}  // namespace ostro
