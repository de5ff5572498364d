// The checks of whether a run went on for long enough.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "run/results/trust_checks.hpp"
#include "setup/motion/stirring.hpp"

namespace ostro {
namespace {

constexpr const char* run_longer = "go on with --resume and a longer run.until or run.steps";

/// The net force on a rotor or its vessel is small, and so is the mean force on a body that swings. So the
/// torque and the largest swing set the scale too.
void add_shares_of_motion(std::map<std::string, double>& shares, const BodySummary& body,
                          const BodyStatistics& means, const Triple<SignalStatistics>& torque,
                          const Scaling& scaling) {
  const auto size_of = [](const auto& vector) {
    double size = 0;
    for (int axis = 0; axis < 3; ++axis)
      size = std::max({size, std::abs(vector[axis].mean), (vector[axis].max - vector[axis].min) / 2});
    return size;
  };
  const auto set = [&](const char* key, double interval, double size) {
    shares["bodies." + body.name + key] = size > 0 ? interval / size : 0;
  };
  const auto widest = [](const auto& vector) {
    return std::max({vector.x.interval, vector.y.interval, vector.z.interval});
  };
  const double arm = scaling.reference_length / 2,
               force = std::max(size_of(means.force), size_of(torque) / arm);
  const SignalStatistics& power = means.power;
  // A free body only trades energy with the flow, so its mean power is near zero.
  const double work = std::max({std::abs(power.mean), (power.max - power.min) / 2,
                                body.rotor ? 0 : force * scaling.reference_velocity / 10});
  const bool is_flat = scaling.units.dimensions == 2;
  set(".force", is_flat ? std::max(means.force.x.interval, means.force.y.interval) : widest(means.force),
      force);
  set(".torque", widest(torque), force * arm);
  for (const char* key : {".power", ".power_number"}) set(key, power.interval, work);
  if (body.rotor) set(".thrust", body.rotor->thrust(means.force).interval, force);
  if (!body.motion || !means.motion) return;
  if (const std::optional<MorisonCoefficients>& morison = body.motion->morison)
    set(".morison", std::max(morison->drag.interval, morison->inertia.interval),
        std::max(morison->drag.mean, morison->inertia.mean));
  const double speed = std::max(
      {size_of(means.motion->velocity), size_of(means.motion->spin) * arm, scaling.reference_velocity / 10});
  for (const char* key : {".position", ".velocity", ".peak_speed"})
    set(key, widest(means.motion->velocity), speed);
  for (const char* key : {".angle", ".spin"}) set(key, widest(means.motion->spin) * arm, speed);
}

/// The 95 % interval of each mean, as a share of its size.
std::map<std::string, double> relative_intervals(const Summary& summary, const FlowStatistics& flow) {
  std::map<std::string, double> shares;
  const auto add = [&](const std::string& path, const SignalStatistics& signal, double size = 0) {
    size = std::max({size, std::abs(signal.mean), (signal.max - signal.min) / 2});
    shares[path] = std::max(shares[path], size > 0 ? signal.interval / size : 0);
  };
  const double speed = std::sqrt(2 * flow.kinetic_energy.mean);
  const double stress = summary.scaling.units.density * speed * speed;
  add("flow.kinetic_energy", flow.kinetic_energy, 2 * flow.kinetic_energy.mean);
  for (int axis = 0; axis < 3; ++axis) add("flow.mean_velocity", flow.mean_velocity[axis], speed);
  add("flow.permeability", flow.permeability);
  add("flow.driving_acceleration", flow.driving_acceleration);
  add("flow.pressure_gradient", flow.pressure_gradient);
  add("flow.pressure_drop", flow.pressure_drop, stress / 2);
  const double drop = std::max(
      {std::abs(flow.pressure_drop.mean), (flow.pressure_drop.max - flow.pressure_drop.min) / 2, stress / 2});
  double rate = 0;
  for (const PortStatistics& port : flow.ports) rate = std::max(rate, std::abs(port.flow_rate.mean) / 10);
  for (std::size_t port = 0; port < flow.ports.size(); ++port) {
    const std::string prefix = "boundaries." + summary.ports[port].name;
    add(prefix + ".flow_rate", flow.ports[port].flow_rate, rate);
    shares[prefix + ".pressure"] = drop > 0 ? flow.ports[port].pressure.interval / drop : 0;
  }
  for (const BodySummary& body : summary.bodies) {
    if (!body.statistics || summary.bodies.size() > most_listed_bodies) continue;
    const BodyStatistics& means = *body.statistics;
    const std::string prefix = "bodies." + body.name;
    const double force = std::max(norm(Vec3{means.force.x.mean, means.force.y.mean, means.force.z.mean}),
                                  norm(body.load.torque) / summary.scaling.reference_length);
    add(prefix + ".cd", means.cd);
    add(prefix + ".cl", means.cl, std::max(std::abs(means.cd.mean), (means.cd.max - means.cd.min) / 2));
    for (int axis = 0; axis < summary.domain.dimensions; ++axis)
      add(prefix + ".force", means.force[axis], force);
    if (means.cm) add(prefix + ".cm", *means.cm, std::hypot(means.cd.mean, means.cl.mean));
    shares[prefix + ".strouhal"] = shares[prefix + ".cd"];
    shares[prefix + ".torque"] = shares[prefix + ".force"];
    if (means.torque && (summary.scaling.motion || body.rotor))
      add_shares_of_motion(shares, body, means, *means.torque, summary.scaling);
  }
  if (summary.torque_balance) shares["flow.torque_balance"] = 0;  // Its torques speak for it.
  return shares;
}

/// A body that is towed or shaken stirs up ever more of the fluid, long after its own load has settled. So
/// its load speaks for the flow.
void judge_flow_by_bodies(std::map<std::string, double>& shares, const Summary& summary) {
  double widest = 0;
  for (const BodySummary& body : summary.bodies)
    if (body.motion) widest = std::max(widest, shares["bodies." + body.name + ".power"]);
  for (const char* path : {"flow.kinetic_energy", "flow.mean_velocity"})
    shares[path] = std::min(shares[path], widest);
}

void check_intervals(const Summary& summary, const FlowStatistics& flow, bool goes_by_bodies, Trust& trust) {
  std::map<std::string, double> shares = relative_intervals(summary, flow);
  if (goes_by_bodies) judge_flow_by_bodies(shares, summary);
  // An interval that the case asked for, and got, is tight enough.
  for (const ConfidenceResult& result : summary.confidence)
    if (result.is_met()) shares[result.quantity.substr(0, result.quantity.find('['))] = 0;
  // These two are one result in two units.
  shares["flow.driving_acceleration"] = shares["flow.pressure_gradient"] =
      std::min(shares["flow.driving_acceleration"], shares["flow.pressure_gradient"]);
  // A scalar's own means speak for it, so the flow can at most cast doubt on them.
  for (const ScalarResults& scalar : summary.scalars) {
    for (const ScalarQuantity& quantity : scalar.quantities)
      if (quantity.statistics) shares[dotted(quantity.path)] = std::min(shares["flow.kinetic_energy"], 0.1);
  }
  std::map<Verdict, std::pair<double, std::vector<std::string>>> by_verdict;
  for (const std::string& path : trust.all_paths()) {
    // A result with no mean of its own is as settled as the flow.
    const double share = shares[shares.contains(path) ? path : "flow.kinetic_energy"];
    auto& [widest, paths] =
        by_verdict[std::isfinite(share) ? verdict_for(share, 0.03, 0.15) : Verdict::doubtful];
    widest = std::max(widest, share);
    paths.push_back(path);
  }
  for (const auto& [severity, found] : by_verdict) {
    const std::string how = found.first < 1 ? fmt::format("uncertain by up to {:.2g} %", 100 * found.first)
                                            : "as uncertain as they are large";
    trust.doubt(severity, found.second,
                fmt::format("the flow has not settled, and its means are still {}; {}", how, run_longer));
  }
}

}  // namespace

void check_settling(const Summary& summary, const Evidence& evidence, Trust& trust) {
  // The way that a body took until it left is the result.
  if (summary.status == RunStatus::departed) return;
  const Case& flow = evidence.job.flow;
  const Settling& settling = evidence.settling;
  const auto doubt_all = [&](Verdict severity, const std::string& why) {
    trust.doubt(severity, trust.all_paths(), why);
  };
  SteadyEstimate estimate = settling.estimate();
  const bool is_rounded = estimate.is_round_off || settling.rounding() > estimate.distance;
  estimate.distance += settling.rounding();
  const std::string distance = fmt::format("up to {:.2g} % from its steady state", 100 * estimate.distance);
  if (summary.status == RunStatus::steady) {
    if (!settling.is_driven()) return;
    return doubt_all(verdict_for(estimate.distance, 0.03, 0.15),
                     fmt::format("the flow is {}; {}", distance,
                                 is_rounded ? "leave numerics.precision to Ostro" : "lower run.steady"));
  }
  // A flow that decays or follows a changing drive need not settle, since its course in time is the result.
  const std::optional<Rhythm> rhythm = settling.rhythm();
  const bool is_to_settle = settling.is_driven() && (rhythm || settling.has_constant_drive(summary.steps));
  const bool is_ramping =
      std::ranges::any_of(
          flow.bodies, [&](const Body& body) { return body.motion && body.motion->ramp > summary.time; }) ||
      std::ranges::any_of(evidence.job.flow.faces,
                          [&](const Face& face) { return face.waveform.ramp > summary.time; }) ||
      std::ranges::any_of(evidence.job.flow.openings,
                          [&](const Opening& opening) { return opening.waveform.ramp > summary.time; });
  if (is_ramping)
    return doubt_all(Verdict::doubtful, fmt::format("the run ended before its ramp did; {}", run_longer));
  if (!is_to_settle && evidence.job.run.steady && settling.is_driven())
    return doubt_all(
        Verdict::doubtful,
        fmt::format("run.steady asks for a steady state, but the drive still changes; {}", run_longer));
  if (!is_to_settle) return;

  if (evidence.is_growing)
    doubt_all(Verdict::doubtful,
              fmt::format("the flow has not settled: a disturbance is still growing; {}", run_longer));
  if (rhythm && double(summary.steps) + 1 < rhythm->from + 2 * rhythm->period)
    return doubt_all(
        Verdict::doubtful,
        fmt::format(
            "the run covers under two periods of its drive, too few to tell whether the flow has settled; {}",
            run_longer));
  if (!rhythm && estimate.is_closing_in && estimate.distance < 0.03) return;
  // A tunnel asks for a steady state or a tight mean, whichever its flow has.
  const bool has_its_mean = evidence.job.flow.is_tunnel && summary.status == RunStatus::converged;
  if (!rhythm && !has_its_mean && evidence.job.run.steady &&
      (estimate.is_closing_in || estimate.change > 0.01))
    doubt_all(Verdict::doubtful,
              estimate.is_closing_in
                  ? fmt::format("the flow has not settled, and is {}; {}", distance, run_longer)
                  : "the flow has not settled to the steady state that run.steady asks for; run for longer, "
                    "or read the means of an unsteady flow");
  // A prescribed motion does not wait for a disturbance to grow.
  if (!summary.statistics ||
      (double(summary.steps) < settling.earliest_end() && !has_prescribed_motion(flow)))
    return doubt_all(
        Verdict::doubtful,
        fmt::format("the run is too short to tell whether the flow has settled; {}", run_longer));
  check_intervals(summary, *summary.statistics, only_bodies_stir(flow) && !summary.torque_balance, trust);
}

}  // namespace ostro
