// The results that get a verdict, and the checks on the lattice and the set-up.
#include "run/results/trust_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/placement.hpp"
#include "setup/boundary_view.hpp"

namespace ostro {
namespace {

/// What passes a far field tells of the box and not of the flow, so it gets no verdict.
Trust sound_results(const Summary& summary, const Case& flow) {
  std::vector<std::string> paths{"flow.mean_velocity", "flow.kinetic_energy"};
  const bool is_unbounded =
      has_free_stream(flow) || (summary.scaling.motion && any_boundary(flow, &BoundaryKind::is_far_field));
  if (summary.ports.size() > 1 && !is_unbounded) paths.emplace_back("flow.pressure_drop");
  if (summary.permeability) paths.emplace_back("flow.permeability");
  if (summary.torque_balance) paths.emplace_back("flow.torque_balance");
  if (summary.has_bulk_velocity())
    paths.insert(paths.end(), {"flow.driving_acceleration", "flow.pressure_gradient"});
  for (const BoundaryView& port : boundaries_with(flow, &BoundaryKind::is_port)) {
    if (port.kind->is_far_field()) continue;
    for (const char* quantity : {".flow_rate", ".pressure"})
      paths.push_back("boundaries." + port.name + quantity);
  }
  for (const WallSummary& wall : summary.walls) paths.push_back(result_of_wall(wall));
  for (const ProbeSummary& probe : summary.probes) paths.push_back("probes." + probe.name);
  for (const ProfileSummary& profile : summary.profiles) paths.push_back("profiles." + profile.name);
  if (summary.bodies.size() > most_listed_bodies) {
    paths.emplace_back("bodies");
  } else {
    for (const BodySummary& body : summary.bodies)
      std::ranges::copy(results_of_body(body), std::back_inserter(paths));
  }
  std::ranges::copy(results_of_scalars(summary), std::back_inserter(paths));
  Trust trust;
  for (const std::string& path : paths) trust.results[path] = Verdict::sound;
  return trust;
}

bool holds_pressure_at(const Case& flow, const std::string& port) {
  const auto opening = std::ranges::find(flow.openings, port, &Opening::name);
  if (opening != flow.openings.end()) return opening->kind().holds_pressure();
  return flow.faces.at(std::ranges::find(face_names, port) - face_names.begin()).kind().is_open();
}

/// Whether a body travels through a face of the domain, as a piston does. The ports then pass what it
/// displaces.
bool has_piston(const Summary& summary, const Case& flow) {
  const Domain& domain = flow.domain;
  const Box faces = bounds_of(Voxels{}, domain);
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    const Body& body = flow.bodies[number];
    const std::optional<MotionSummary>& motion = summary.bodies[number].motion;
    if (!motion) continue;
    const Vec3 way = motion->state.position - body.center;
    const Box given = bounds_of(body.shape, domain);
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      if (!domain.periodic[axis] && way[axis] != 0 &&
          (given.min[axis] + std::min(way[axis], 0.0) < faces.min[axis] ||
           given.max[axis] + std::max(way[axis], 0.0) > faces.max[axis]))
        return true;
    }
  }
  return false;
}

/// A flow that still changes may store fluid for a while, so it is judged by its means.
void check_balance(const Summary& summary, const Case& flow, Trust& trust) {
  double net = 0, gross = 0, doubt = 0;
  for (std::size_t port = 0; port < summary.ports.size(); ++port) {
    const double last = summary.ports[port].flow_rate;
    SignalStatistics rate{last, last, last, 0};
    if (summary.statistics && summary.status != RunStatus::steady)
      rate = summary.statistics->ports[port].flow_rate;
    net += rate.mean;
    gross = std::max({gross, std::abs(rate.mean), (rate.max - rate.min) / 2});
    doubt += std::isfinite(rate.interval) ? rate.interval : 0;
  }
  const double speed = summary.scaling.reference_velocity / summary.scaling.units.velocity();
  const bool flows = gross > 1e-3 * speed * summary.scaling.units.flow_rate();
  const bool sets_pressure = std::ranges::any_of(
      summary.ports, [&](const PortFlow& port) { return holds_pressure_at(flow, port.name); });
  if (flows && std::abs(net) > doubt && !has_piston(summary, flow)) {
    std::vector<std::string> paths = results_of_passages(summary, flow);
    for (const PortFlow& port : summary.ports)
      if (holds_pressure_at(flow, port.name)) paths.push_back("boundaries." + port.name + ".flow_rate");
    trust.doubt(verdict_for(std::abs(net) / gross, 0.01, 0.1), paths,
                fmt::format("the flows through the ports are out of balance by {:.2g} %; {}",
                            100 * std::abs(net) / gross,
                            sets_pressure ? "run for longer, or with a shorter time step"
                                          : "let one of them hold a pressure"));
  }
  if (sets_pressure) return;
  trust.doubt(verdict_for(std::abs(summary.totals.mass_drift), 1e-2, 0.1), trust.all_paths(),
              fmt::format("the fluid's mass has changed by {:+.2g} %", 100 * summary.totals.mass_drift));
}

void check_compressibility(const Summary& summary, const Evidence& evidence, Trust& trust) {
  const Extremes& extremes = evidence.extremes;
  const Units& units = summary.scaling.units;
  const auto shorten = [&](double factor) {
    return time_step_remedy(evidence.job.flow, summary.scaling, factor * units.time_step);
  };
  // The limit for the whole field is wide because the corners of a moving wall are singular.
  const Verdict between_ports = verdict_for(extremes.port_density_range, 0.03, 0.1);
  const Verdict anywhere = verdict_for(extremes.density_variation, 0.1, 0.3);
  const bool is_of_ports = between_ports >= anywhere;
  const double range = is_of_ports ? extremes.port_density_range : extremes.density_variation;
  if (const Verdict severity = std::max(between_ports, anywhere); severity != Verdict::sound)
    trust.doubt(
        severity, trust.all_paths(),
        fmt::format("the pressure range changed the lattice density by up to {:.2g} % {}, so the fluid was "
                    "not incompressible; {}",
                    100 * range, is_of_ports ? "between the ports" : "across the flow",
                    shorten(std::sqrt((is_of_ports ? 0.01 : 0.03) / range))));
  const double speed = extremes.max_speed / units.velocity();
  if (const Verdict severity = verdict_for(speed, 0.2, 0.35); severity != Verdict::sound)
    trust.doubt(
        severity, trust.all_paths(),
        fmt::format("the flow reached {:.2g} cells a step, which is near the lattice's speed of sound; {}",
                    speed, shorten(0.1 / speed)));
}

void check_set_up(const Summary& summary, const Evidence& evidence, Trust& trust) {
  const CaseReview& review = evidence.review;
  if (review.is_sealed)
    trust.doubt(Verdict::unsound, trust.all_paths(), "on this grid no open path leads through the domain");
  if (const std::optional<Vec3> wanted = evidence.job.flow.bulk_velocity) {
    const double miss = summary.flow_value("bulk_speed") / norm(*wanted) - 1;
    trust.doubt(verdict_for(std::abs(miss), 0.02, 0.1), trust.all_paths(),
                fmt::format("the fluid's mean speed is {:+.2g} % off forcing.bulk_velocity; run for longer",
                            100 * miss));
  }
  if (review.lacks_precision)
    trust.doubt(Verdict::doubtful, trust.all_paths(),
                "the flow's change in a step is lost in rounding; leave numerics.precision to Ostro");
  for (const auto& [number, blockage] : review.blockages) {
    const BodySummary& body = summary.bodies[number];
    if (!body.has_coefficients || summary.bodies.size() > most_listed_bodies) continue;
    trust.doubt(
        Verdict::doubtful, results_of_body(body),
        fmt::format("the blockage by '{}' is {:.0f} % of the cross-section, so its forces are not those of "
                    "open flow; widen domain.size, unless the confinement is meant",
                    body.name, 100 * blockage));
  }
  // Forchheimer's term is about half of this Reynolds number times Darcy's.
  const double reynolds = summary.sample.reynolds;
  trust.doubt(
      verdict_for(reynolds, 0.2, 1), {"flow.permeability"},
      fmt::format("the Reynolds number on the root of the permeability is {:.2g}, too high for Darcy's law; "
                  "drive the flow more gently",
                  reynolds));
}

}  // namespace

std::vector<std::string> results_of_body(const BodySummary& body) {
  const std::string prefix = "bodies." + body.name;
  std::vector<std::string> paths;
  if (body.has_coefficients) paths = {prefix + ".cd", prefix + ".cl", prefix + ".cm"};
  if (body.has_coefficients && body.statistics && body.statistics->strouhal > 0)
    paths.push_back(prefix + ".strouhal");
  paths.insert(paths.end(), {prefix + ".force", prefix + ".torque"});
  const auto add = [&](std::initializer_list<const char*> keys) {
    for (const char* key : keys) paths.push_back(prefix + key);
  };
  if (body.motion || body.load.power != 0) add({".power"});
  if (body.motion) add({".position", ".velocity", ".angle", ".spin", ".peak_speed"});
  if (body.motion && body.motion->morison) add({".morison"});
  if (body.rotor) add({".power_number"});
  if (body.rotor && body.rotor->has_thrust) add({".thrust"});
  return paths;
}

std::vector<std::string> results_of_passages(const Summary& summary, const Case& flow) {
  std::vector<std::string> paths{"flow.permeability", "flow.driving_acceleration", "flow.pressure_gradient"};
  const auto held = std::ranges::count_if(
      summary.ports, [&](const PortFlow& port) { return holds_pressure_at(flow, port.name); });
  const bool has_inlet = held < std::ssize(summary.ports);
  if (has_inlet) paths.emplace_back("flow.pressure_drop");
  if (!has_inlet && !flow.bulk_velocity)
    paths.insert(paths.end(), {"flow.mean_velocity", "flow.kinetic_energy"});
  for (const PortFlow& port : summary.ports) {
    if (!holds_pressure_at(flow, port.name)) {
      paths.push_back("boundaries." + port.name + ".pressure");
    } else if (held > 1) {
      paths.push_back("boundaries." + port.name + ".flow_rate");
    }
  }
  for (const ProbeSummary& probe : summary.probes) paths.push_back("probes." + probe.name);
  for (const ProfileSummary& profile : summary.profiles) paths.push_back("profiles." + profile.name);
  std::ranges::copy(results_of_scalars(summary), std::back_inserter(paths));
  return paths;
}

Trust judge_trust(const Summary& summary, const Evidence& evidence, Simulation& simulation) {
  Trust trust = sound_results(summary, evidence.job.flow);
  if (summary.status == RunStatus::diverged) {
    trust.doubt(Verdict::unsound, trust.all_paths(), "the flow diverged");
    return trust;
  }
  check_compressibility(summary, evidence, trust);
  check_set_up(summary, evidence, trust);
  if (!has_ended(summary.status)) {
    trust.doubt(Verdict::doubtful, trust.all_paths(), "the run has not come to its end");
    return trust;
  }
  check_resolution(summary, evidence, simulation, trust);
  check_motion(summary, evidence.job.flow, trust);
  check_balance(summary, evidence.job.flow, trust);
  check_settling(summary, evidence, trust);
  check_scalars(summary, evidence.job, trust);
  return trust;
}

}  // namespace ostro
