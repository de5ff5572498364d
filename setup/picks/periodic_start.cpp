#include "setup/picks/periodic_start.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "setup/estimate/prescribed.hpp"
#include "setup/picks/picks.hpp"

namespace ostro {
namespace {

/// The eddies' root-mean-square speed over the friction velocity. Turbulence has about 3 near the wall.
constexpr double eddy_speed_in_wall_units = 3;
/// Their size over the depth. Viscosity wears small ones down before they act, so slow ducts get larger ones.
constexpr double smallest_eddies = 0.6, largest_eddies = 1.5, eddy_size_in_wall_units = 120;
constexpr double fewest_cells_of_eddy = 6;
/// A turnover is the depth over the friction velocity.
constexpr double turnovers_of_transition = 6;

/// Whether the given velocity is a stream with no eddies of its own. Eddies in a fluid that is still to
/// gather speed would be gone too soon.
bool starts_as_plain_stream(const Case& flow, const PeriodicFlow& periodic) {
  // These lie on no plane of symmetry.
  constexpr std::array shares{Vec3{0.43, 0.41, 0.47}, Vec3{0.11, 0.83, 0.23}, Vec3{0.79, 0.17, 0.87}};
  const Domain& domain = flow.domain;
  const double speed = std::max(periodic.mean_speed, (periodic.fastest_wall - periodic.slowest_wall) / 2);
  double along = 0;
  for (const Vec3 share : shares) {
    const Int3 cell{int(share.x * domain.cells.x), int(share.y * domain.cells.y),
                    int(share.z * domain.cells.z)};
    try {
      const Vec3 velocity = evaluate(flow.initial_velocity, domain.center_of(cell));
      if (norm(cross(velocity, periodic.direction)) > 1e-3 * speed &&
          std::ranges::any_of(flow.initial_velocity, &Expression::uses_position))
        return false;
      along = std::max(along, norm(velocity));
    } catch (const Error&) {  // A profile need have no value inside a solid.
    }
  }
  return flow.bulk_velocity || along > speed / 4;
}

}  // namespace

void pick_periodic_start(Case& flow, const FlowEstimate& estimate) {
  const PeriodicFlow& periodic = estimate.periodic;
  Numerics& numerics = flow.numerics;
  const bool is_plain = !has_image(flow.bodies) && !any_boundary(flow, &BoundaryKind::is_port);
  if (numerics.automatic.start) {
    flow.developed_start = periodic.needs_eddies || (flow.bulk_velocity && is_plain);
    if (flow.developed_start) {
      flow.consistent_pressure = true;
      note_pick(numerics,
                {"initial.velocity", "developed", "from rest the flow would be slow to gather speed"});
      note_pick(numerics,
                {"initial.pressure", "consistent", "a pressure that does not fit the flow would ring"});
    }
  }
  if (!numerics.automatic.eddies) return;
  flow.perturbation.reset();
  flow.may_nudge =
      !periodic.needs_eddies || !(flow.developed_start || starts_as_plain_stream(flow, periodic));
  if (flow.may_nudge) return;

  const double viscous_length = flow.viscosity / periodic.friction_velocity;
  const double size = std::clamp(eddy_size_in_wall_units * viscous_length, smallest_eddies * periodic.depth,
                                 largest_eddies * periodic.depth);
  const double amplitude = round_to_digits(eddy_speed_in_wall_units * periodic.friction_velocity, 2);
  const double length = round_to_digits(std::max(size, fewest_cells_of_eddy * flow.domain.spacing), 2);
  flow.perturbation = {amplitude, length};
  note_pick(numerics,
            {"initial.perturbation", fmt::format("{{amplitude: {}, length: {}}}", amplitude, length),
             fmt::format("Re {:g} is turbulent, and nothing else would trip the flow", periodic.reynolds)});
}

double transition_time(const Case& flow, const FlowEstimate& estimate) {
  const PeriodicFlow& periodic = estimate.periodic;
  if (!periodic.needs_eddies || !flow.perturbation) return 0;
  return turnovers_of_transition * periodic.depth / periodic.friction_velocity;
}

}  // namespace ostro
