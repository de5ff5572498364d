#include "setup/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "geometry/placement.hpp"
#include "geometry/voxel_rows.hpp"
#include "setup/capabilities.hpp"
#include "setup/hydrostatics.hpp"
#include "setup/scaling_drivers.hpp"
#include "setup/scaling_speeds.hpp"
#include "setup/viscosity.hpp"

namespace ostro {
namespace {

// The default time step is the longest that keeps all of these.
constexpr double default_lattice_velocity = 0.05;
constexpr double default_peak_lattice_velocity = 0.1;
constexpr double default_largest_tau = 1;
constexpr double default_density_variation = 0.01;
/// The phase that a pulse gains while sound crosses the passages. The flow's error is half its square.
/// Where pressures drive the pulse, that error also rectifies it into a mean flow.
constexpr double default_sound_phase = 0.125, default_sound_phase_between_pressures = 0.0625;

// Beyond these no run survives: the speed of sound is 0.577 cells a step.
constexpr double impossible_lattice_velocity = 0.5;
constexpr double impossible_density_variation = 1;

/// A diameter, a chord or a pore size.
double size_of_body(const Body& body, const Case& flow) {
  const Domain& domain = flow.domain;
  if (const auto* sphere = std::get_if<Sphere>(&body.shape)) return 2 * sphere->radius;
  if (const auto* rod = std::get_if<Cylinder>(&body.shape)) return 2 * rod->radius;
  if (const auto* image = std::get_if<Voxels>(&body.shape)) {
    const double voxel = domain.spacing * domain.cells.x / image->solid->extents().x;
    return round_to_digits(mean_pore_chord(*image, domain.dimensions), 2) * voxel;
  }
  const Box bounds = bounds_of(body.shape, domain);
  double along = 0;
  double across = longest_side(domain);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const double end = domain.origin[axis] + domain.cells[axis] * domain.spacing;
    const double extent =
        (std::min(bounds.max[axis], end) - std::max(bounds.min[axis], domain.origin[axis])) *
        (is_mirrored(body, flow, axis) ? 2 : 1);
    if (std::abs(flow.reference.drag_direction[axis]) > std::numbers::sqrt2 / 2) {
      along = extent;
    } else if (extent > 0) {
      across = std::min(across, extent);
    }
  }
  const bool is_bluff = body.fluid_inside || std::holds_alternative<Box>(body.shape);
  return is_bluff || along < domain.spacing ? across : along;
}

double estimate_length(const Case& flow) {
  if (!flow.openings.empty()) return 2 * flow.openings.front().radius;
  if (!flow.bodies.empty()) {
    const auto obstacle = std::ranges::find(flow.bodies, false, &Body::fluid_inside);
    const double size = size_of_body(obstacle == flow.bodies.end() ? flow.bodies.front() : *obstacle, flow);
    if (size > 0) return size;
  }
  double length = longest_side(flow.domain);
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    if (flow.faces[face].type != FaceType::wall) continue;
    length = std::min(length, flow.domain.cells[face / 2] * flow.domain.spacing);
  }
  return length;
}

double time_step_for_tau(const Case& flow, double tau) {
  return (tau - 0.5) / 3 * flow.domain.spacing * flow.domain.spacing / flow.viscosity;
}

double choose_time_step(const Case& flow, const Scaling& scaling) {
  const Numerics& numerics = flow.numerics;
  if (numerics.time_step) return *numerics.time_step;
  if (numerics.tau) return time_step_for_tau(flow, *numerics.tau);
  if (numerics.lattice_velocity)
    return *numerics.lattice_velocity * flow.domain.spacing / scaling.reference_velocity;
  return longest_time_step(flow, scaling).time_step;
}

/// `known_speed` is one that the case states. An estimate is never a reason to refuse.
void refuse_impossible(const Case& flow, const Scaling& scaling, double known_speed) {
  const Units& units = scaling.units;
  const Location& where = flow.numerics.where;
  if (!(scaling.tau > 0.5) || !std::isfinite(scaling.tau) || !std::isnormal(units.stress()) ||
      !std::isnormal(units.acceleration())) {
    throw Error(
        ExitCode::bad_input,
        fmt::format("this case comes to tau = {:g} and a time step of {:g} s, but tau must be finite and "
                    "above 0.5; check fluid.viscosity, the velocities and the domain's size",
                    scaling.tau, units.time_step),
        where);
  }
  const std::string remedy = time_step_remedy(flow, scaling, longest_time_step(flow, scaling).time_step);
  if (const double speed = known_speed / units.velocity(); speed >= impossible_lattice_velocity) {
    throw Error(
        ExitCode::bad_input,
        fmt::format("{:.3g} m/s is a lattice speed of {:.3g} cells a step (Mach {:.2g}), and no flow can "
                    "be computed from 0.5 up; {}",
                    known_speed, speed, speed * std::numbers::sqrt3, remedy),
        where);
  }
  if (const double share = 3 * scaling.pressure_span / units.stress();
      share >= impossible_density_variation) {
    throw Error(
        ExitCode::bad_input,
        fmt::format("a pressure difference of {:.4g} Pa would change the lattice density by {:.0f} %; {}",
                    scaling.pressure_span, 100 * share, remedy),
        where);
  }
  const double offset = initial_pressure_span(flow, units);
  if (3 * offset / units.stress() >= impossible_density_variation) {
    throw Error(
        ExitCode::bad_input,
        fmt::format("lies {:.4g} Pa from the case's pressure level of {:g} Pa, more than the lattice can "
                    "hold; leave it out to start at that level",
                    offset, units.pressure_level),
        {where.file, 0, "initial.pressure"});
  }
}

}  // namespace

bool is_mirrored(const Body& body, const Case& flow, int axis) {
  const Domain& domain = flow.domain;
  const Box bounds = bounds_of(body.shape, domain), box = bounds_of(Voxels{}, domain);
  const double margin = 1e-3 * domain.spacing;
  const bool low = bounds.min[axis] <= box.min[axis] + margin,
             high = bounds.max[axis] >= box.max[axis] - margin;
  return low != high && flow.faces[2 * axis + (high ? 1 : 0)].type == FaceType::slip;
}

std::string grid_remedy(const Case& flow, double at_least) {
  const Domain& domain = flow.domain;
  // A whole factor keeps the cells fitting the size.
  const double factor = std::max(2.0, std::ceil(at_least));
  if (flow.domain_where.key != "domain.cells")
    return fmt::format("set domain.spacing to {:.9g}", domain.spacing / factor);
  const Vec3 cells = factor * to_real(domain.cells);
  return fmt::format("set domain.cells to [{:.12g}, {:.12g}{}]", cells.x, cells.y,
                     domain.dimensions == 3 ? fmt::format(", {:.12g}", cells.z) : "");
}

std::string time_step_remedy(const Case& flow, const Scaling& scaling, double time_step) {
  const double spacing = flow.domain.spacing;
  if (flow.numerics.time_step) return fmt::format("set numerics.time_step to {:.2g}", time_step);
  if (flow.numerics.tau) {
    const double excess = 3 * flow.viscosity * time_step / (spacing * spacing);
    return fmt::format("set numerics.tau to {:.12g}", 0.5 + round_to_digits(excess, 2));
  }
  return fmt::format("set numerics.lattice_velocity to {:.2g}",
                     scaling.reference_velocity * time_step / spacing);
}

StepLimit longest_time_step(const Case& flow, const Scaling& scaling) {
  const double spacing = flow.domain.spacing;
  StepLimit limit{default_lattice_velocity * spacing / scaling.reference_velocity,
                  fmt::format("the reference velocity moves {:g} cells a step", default_lattice_velocity)};
  const auto heed = [&](double time_step, const std::string& reason, bool is_by_tau = false) {
    if (time_step < 0.999 * limit.time_step) limit = {time_step, reason, is_by_tau};
  };
  heed(time_step_for_tau(flow, default_largest_tau) * (flow.viscosity / viscosity_range(flow)[1]),
       "a longer step would smear a flow this slow", !flow.viscosity_field);
  if (const double peak = scaling.peak_velocity; peak > 0) {
    heed(default_peak_lattice_velocity * spacing / peak,
         fmt::format("the fastest flow, about {:.2g} m/s, stays at {:g} cells a step", peak,
                     default_peak_lattice_velocity));
  }
  if (const double span = std::max(scaling.pressure_span, scaling.expected_pressure); span > 0) {
    heed(spacing * std::sqrt(default_density_variation * flow.density / (3 * span)),
         fmt::format("a pressure range of about {:.2g} Pa changes the lattice density by 1 %", span));
  }
  if (const double frequency = scaling.pulse_frequency; frequency > 0) {
    // Friction only delays a pulse, which matters less.
    const double rate = std::sqrt(frequency * std::hypot(frequency, scaling.viscous_rate / 2));
    const double phase =
        scaling.is_driven_by_pressure ? default_sound_phase_between_pressures : default_sound_phase;
    heed(phase * spacing / (std::numbers::sqrt3 * rate * scaling.sound_path),
         fmt::format("sound must cross {:g} m far sooner than the pulse changes, in {:.2g} s",
                     scaling.sound_path, 1 / frequency));
  }
  return limit;
}

Units units_of(const Case& flow) {
  Units units{.spacing = flow.domain.spacing, .density = flow.density, .dimensions = flow.domain.dimensions};
  choose_hydrostatics(flow, units);
  units.pressure_level = choose_pressure_level(flow, units);
  return units;
}

Scaling derive_scaling(const Case& flow) {
  if (const std::string why = why_unsuited(flow.numerics); !why.empty())
    throw Error(ExitCode::bad_input, why, {flow.numerics.where.file, 0, "numerics.lattice"});
  Scaling scaling;
  Units& units = scaling.units;
  units = units_of(flow);
  // Rounded, so that the errors of taking a high level off the pressures do not reach the time step.
  scaling.pressure_span = round_to_digits(prescribed_pressure_span(flow, units), 6);
  scaling.length_estimated = !flow.reference.length;
  scaling.reference_length = flow.reference.length ? *flow.reference.length : estimate_length(flow);

  estimate_flow(flow, scaling);
  if (scaling.peak_velocity == 0) {
    // Only the initial pressure can move this fluid, so the default time step must make room for it.
    scaling.pressure_span = std::max(scaling.pressure_span, initial_pressure_span(flow, units));
  }

  units.time_step = choose_time_step(flow, scaling);
  scaling.tau = flow.numerics.tau.value_or(0.5 + 3 * flow.viscosity / units.viscosity());
  scaling.magic =
      flow.numerics.magic.value_or(default_magic(flow, scaling.tau, peak_cell_reynolds(flow, scaling)).magic);
  scaling.mach = std::numbers::sqrt3 * scaling.peak_velocity / units.velocity();

  const bool is_reference_known = flow.reference.velocity || flow.numerics.lattice_velocity;
  refuse_impossible(flow, scaling,
                    std::max(scaling.known_velocity, is_reference_known ? scaling.reference_velocity : 0));
  return scaling;
}

}  // namespace ostro
