#include "run/monitors/run_statistics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "run/monitors/soundness.hpp"
#include "run/motion/motion_kinds.hpp"
#include "run/restart/ledger_entries.hpp"
#include "setup/picks/periodic_start.hpp"

namespace ostro {
namespace {

// The channels of the totals. The mean velocity's three come first, and each port has two at the end.
constexpr int energy_channel = 3, enstrophy_channel = 4, permeability_channel = 5, first_port_channel = 6;

/// Stands for the sum over the ports' pressures, which has no channel of its own.
constexpr int pressure_drop_channel = -1;
/// Stands for a body's cm, which has a series of its own.
constexpr int pitch_channel = -1;
/// These follow from a rotor's power and force.
constexpr int power_number_channel = -2, thrust_channel = -3;
/// The channels of a BodySeries follow those of the forces.
constexpr int first_body_channel = 5;
constexpr std::size_t extreme_channels = 3, extreme_bins = 64;
/// Under this Reynolds number no flow oscillates by itself.
constexpr double lowest_shedding_reynolds = 20;

/// With a bulk velocity, the driving acceleration and the pressure gradient follow the ports.
int drive_channel(std::size_t ports) { return first_port_channel + 2 * int(ports); }

/// The number of bodies, counted from the first, whose cm has statistics.
std::size_t pitching_bodies(const Case& flow) {
  const std::span listed = std::span(flow.bodies).first(std::min(flow.bodies.size(), most_listed_bodies));
  const auto is_in_stream = [&](const Body& body) { return has_coefficients(body, flow); };
  return std::ranges::any_of(listed, is_in_stream) ? listed.size() : 0;
}

SignalStatistics signal_of(const BodyStatistics& means, int channel, const Case& flow, std::size_t body) {
  if (channel == pitch_channel) return means.cm.value_or(SignalStatistics());
  if (channel < 0) {
    const Rotor rotor = rotor_of(flow.bodies[body], flow).value_or(Rotor());
    return channel == thrust_channel ? rotor.thrust(means.force) : rotor.power_number(means.power);
  }
  std::vector signals{means.cd, means.cl};
  const auto append = [&](const auto& vector) {
    signals.insert(signals.end(), {vector.x, vector.y, vector.z});
  };
  append(means.force);
  append(means.torque.value_or(Triple<SignalStatistics>()));
  signals.push_back(means.power);
  const MotionStatistics motion = means.motion.value_or(MotionStatistics());
  for (const auto* vector : {&motion.position, &motion.velocity, &motion.angle, &motion.spin})
    append(*vector);
  return signals.at(channel);
}

void add_body_sources(std::map<std::string, MeanSource>& sources, const Case& flow, std::size_t number) {
  const Body& body = flow.bodies[number];
  const int dimensions = flow.domain.dimensions;
  const auto add = [&](const std::string& name, int channel) {
    sources["bodies." + body.name + "." + name] = {number, channel};
  };
  const auto add_vector = [&](const char* name, int first) {
    for (int axis = 0; axis < dimensions; ++axis) add(fmt::format("{}[{}]", name, axis), first + axis);
  };
  const auto add_axial = [&](const char* name, int first) {
    dimensions == 2 ? add(name, first + 2) : add_vector(name, first);
  };
  add("cd", 0);
  add("cl", 1);
  add_vector("force", 2);
  add_axial("torque", first_body_channel + BodySeries::torque);
  add("power", first_body_channel + BodySeries::power);
  if (rotor_of(body, flow)) {
    add("power_number", power_number_channel);
    if (dimensions == 3) add("thrust", thrust_channel);
  }
  if (!body.moves()) return;
  add_vector("position", first_body_channel + BodySeries::position);
  add_vector("velocity", first_body_channel + BodySeries::velocity);
  add_axial("angle", first_body_channel + BodySeries::angle);
  add_axial("spin", first_body_channel + BodySeries::spin);
}

}  // namespace

std::map<std::string, MeanSource> mean_quantities(const Case& flow) {
  std::map<std::string, MeanSource> sources{{"flow.kinetic_energy", {{}, energy_channel}},
                                            {"flow.enstrophy", {{}, enstrophy_channel}}};
  if (!flow.bodies.empty()) sources["flow.permeability"] = {{}, permeability_channel};
  for (int axis = 0; axis < flow.domain.dimensions; ++axis)
    sources[fmt::format("flow.mean_velocity[{}]", axis)] = {{}, axis};
  if (port_names(flow).size() > 1) sources["flow.pressure_drop"] = {{}, pressure_drop_channel};
  int channel = first_port_channel;
  for (const std::string& port : port_names(flow))
    for (const char* quantity : {".flow_rate", ".pressure"})
      sources["boundaries." + port + quantity] = {{}, channel++};
  if (flow.bulk_velocity)
    for (const char* quantity : {"flow.driving_acceleration", "flow.pressure_gradient"})
      sources[quantity] = {{}, channel++};
  for (std::size_t body = 0; body < flow.bodies.size(); ++body) add_body_sources(sources, flow, body);
  for (std::size_t body = 0, count = pitching_bodies(flow); body < count; ++body)
    sources["bodies." + flow.bodies[body].name + ".cm"] = {body, pitch_channel};
  return sources;
}

RunStatistics::RunStatistics(const RunPlan& plan, const Settling& settling)
    : Monitor(plan.schedule.samples),
      job_(plan.job),
      settling_(settling),
      units_(plan.scaling.units),
      time_step_(units_.time_step),
      reference_steps_(plan.scaling.reference_time() / time_step_),
      reynolds_(plan.scaling.reynolds),
      nudge_step_(plan.nudge_step),
      ports_(port_names(job_.flow).size()),
      scales_(plan.force_scales),
      has_motion_(has_moving_bodies(job_.flow)),
      has_prescribed_motion_(has_prescribed_motion(job_.flow)),
      totals_(drive_channel(ports_) + (job_.flow.bulk_velocity ? 2 : 0), 0),
      extremes_(extreme_channels, 0, extreme_bins),
      transition_steps_(transition_time(job_.flow, plan.scaling) / time_step_) {
  // A packing of thousands of bodies gets coarser series, to keep them all within some tens of megabytes.
  const std::size_t bins =
      std::clamp<std::size_t>((1 << 18) / std::max<std::size_t>(scales_.size(), 1), 128, 8192);
  loads_.assign(scales_.size(), LoadSeries(reference_steps_, bins, job_.flow.domain.dimensions));
  for (const ForceScale& scale : std::span(scales_).first(pitching_bodies(job_.flow)))
    pitches_.emplace_back(scale);
  const std::size_t body_bins = std::clamp<std::size_t>((1 << 16) / std::max<std::size_t>(scales_.size(), 1),
                                                        64, has_motion_ ? 8192 : 2048);
  for (const Body& body : job_.flow.bodies) bodies_.emplace_back(body, plan.scaling, body_bins);
}

void RunStatistics::observe(const StepRecord& step) {
  for (std::size_t body = 0; body < loads_.size(); ++body) {
    const Vec3 force = step.loads[body].force;
    loads_[body].add(scales_[body].cd(force), scales_[body].cl(force), force);
    bodies_[body].add(step.loads[body], has_motion_ ? step.states[body] : BodyState());
  }
  for (std::size_t body = 0; body < pitches_.size(); ++body) pitches_[body].add(step.loads[body]);
}

std::vector<double> RunStatistics::sampled_values(std::int64_t step, const FlowRecord& record) const {
  const FlowTotals& totals = record.totals;
  std::vector values{totals.mean_velocity.x, totals.mean_velocity.y,
                     totals.mean_velocity.z, totals.kinetic_energy,
                     totals.enstrophy,       record.permeability.value_or(Permeability()).value};
  for (const PortFlow& port : record.ports) values.insert(values.end(), {port.flow_rate, port.pressure});
  if (!job_.flow.bulk_velocity) return values;
  // This is the mean over all steps since the last sample.
  const double acceleration = (record.driving_impulse - sampled_impulse_) /
                              (std::max(double(step) - totals_.end(), 1.0) * time_step_);
  values.insert(values.end(), {acceleration, job_.flow.density * acceleration});
  return values;
}

// The series begin at step 0, and leave a sample of that step out.
void RunStatistics::sample(Simulation& simulation, const FlowRecord& record) {
  totals_.add(simulation.step(), sampled_values(simulation.step(), record));
  sampled_impulse_ = record.driving_impulse;
  const auto [variation, range, speed] = extremes(HUGE_VAL, record);
  extremes_.add(simulation.step(), {variation, range, speed});
}

Extremes RunStatistics::extremes(double from, const FlowRecord& record) const {
  const auto highest = [&](int channel, double now) {
    return from < extremes_.end() ? std::max(now, extremes_.highest(channel, from)) : now;
  };
  return {highest(0, record.totals.density_variation),
          highest(1, port_density_range(units_, record.totals, record.ports)),
          highest(2, record.totals.max_speed)};
}

// Once a flow under a constant drive has settled, what its start did to the lattice no longer matters.
Extremes RunStatistics::extremes_behind(const Summary& summary, const FlowRecord& record) const {
  if (!summary.is_to_settle || settling_.has_varying_drive() || !summary.statistics)
    return extremes(0, record);
  const bool has_settled = summary.distance_to_steady.value_or(1) < 0.03;
  return extremes(has_settled ? HUGE_VAL : summary.statistics->from / time_step_, record);
}

bool RunStatistics::is_growing() const {
  const auto grows = [&](const LoadSeries& series) {
    return series.grows_after(double(nudge_step_.value_or(0)));
  };
  const std::optional<Rhythm> rhythm = settling_.rhythm();
  // Under a pulsing drive, swings can be compared only over whole periods.
  const bool is_comparable =
      rhythm ? rhythm->periods_between(std::max(rhythm->from, double(nudge_step_.value_or(0))),
                                       totals_.end()) >= 4
             : settling_.has_constant_drive(std::int64_t(totals_.end()));
  // The forces of a stirred flow swing by themselves, with or without the nudge.
  return nudge_step_ && is_comparable && !has_prescribed_motion_ &&
         std::ranges::any_of(std::span(loads_).first(std::min(loads_.size(), most_listed_bodies)), grows);
}

bool RunStatistics::have_come_to_rest(double limit, std::int64_t step) const {
  const double window = std::max(double(step) / 10, 2 * reference_steps_);
  for (std::size_t body = 0; body < bodies_.size(); ++body)
    if (job_.flow.bodies[body].moves() &&
        !bodies_[body].has_come_to_rest(limit, window, job_.flow.domain.periodic))
      return false;
  return true;
}

SignalStatistics RunStatistics::of_totals(const SampledSeries& totals, int channel, double from) const {
  if (channel == pressure_drop_channel) return pressure_drop(totals, from);
  SignalStatistics found = totals.statistics(channel, from, settling_.rhythm());
  // The rounding of a pressure goes with its difference from the pressure level. That of a square is twice
  // that of its root.
  const bool is_pressure = channel >= first_port_channel && channel < drive_channel(ports_) &&
                           (channel - first_port_channel) % 2 == 1;
  const bool is_square = channel == energy_channel || channel == enstrophy_channel;
  found.interval += settling_.rounding() * (is_square ? 2 : 1) *
                    std::abs(found.mean - (is_pressure ? units_.pressure_level : 0));
  return found;
}

SignalStatistics RunStatistics::pressure_drop(const SampledSeries& totals, double from) const {
  std::vector<double> rates;
  rates.reserve(ports_);
  for (int port = 0; port < int(ports_); ++port)
    rates.push_back(of_totals(totals, first_port_channel + 2 * port, from).mean);
  const std::vector<double> weights = drop_weights(rates);
  SignalStatistics drop{.interval = 0};
  for (int port = 0; port < int(ports_); ++port) {
    drop = drop + scaled(weights[port], of_totals(totals, first_port_channel + 2 * port + 1, from));
  }
  return drop;
}

LoadStatistics RunStatistics::among_moving_bodies(std::size_t body, std::optional<double> from) const {
  const BodySeries& series = bodies_[body];
  const Body& own = job_.flow.bodies[body];
  if (series.end() == 0) return {};
  const bool finds_rhythm = own.moves() && !settling_.rhythm();
  std::optional<Rhythm> rhythm =
      finds_rhythm ? series.own_rhythm(from.value_or(series.end() / 2)) : settling_.rhythm();
  double start = from ? *from : series.end_of_transient(rhythm);
  // The net force on a rotor or its vessel is mostly noise, which says nothing of the start-up.
  if (!from && !rhythm) start = std::max(start, loads_[body].statistics().from);
  if (finds_rhythm && rhythm && !from) {
    // The period is that of the settled part alone, unless that is too short to show one.
    if (const std::optional<Rhythm> settled = series.own_rhythm(start)) {
      start = std::max(series.end() - rhythm->periods_between(start, series.end()) * settled->period, 0.0);
      rhythm = settled;
    }
  }
  LoadStatistics found = loads_[body].statistics(start, rhythm);
  if (own.is_free() && found.rhythm) found.frequency = 1 / found.rhythm->period;
  // Before a whole turn, the cycles of the force are those of the blades.
  if (!found.rhythm && (settling_.rhythm() || rotor_of(own, job_.flow))) found.periods = 0;
  if (has_prescribed_motion_) found.is_growing = false;
  return found;
}

LoadStatistics RunStatistics::of_body(std::size_t body, std::optional<double> from) const {
  const auto after = [&](std::optional<double> start) {
    return has_motion_ ? among_moving_bodies(body, start)
                       : loads_[body].statistics(start, settling_.rhythm());
  };
  LoadStatistics found = after(from);
  if (const double earliest = earliest_start(totals_.end()); !from && found.from < earliest)
    found = after(earliest);
  const double coefficient = std::hypot(found.drag.mean, found.lift.mean);
  const double force = norm(Vec3{found.force.x.mean, found.force.y.mean, found.force.z.mean});
  for (SignalStatistics* signal : {&found.drag, &found.lift})
    signal->interval += settling_.rounding() * coefficient;
  for (int axis = 0; axis < 3; ++axis) found.force[axis].interval += settling_.rounding() * force;
  return found;
}

std::optional<SignalStatistics> RunStatistics::pitch_of(std::size_t body, const LoadStatistics& loads) const {
  if (body >= pitches_.size()) return std::nullopt;
  std::optional<SignalStatistics> found = pitches_[body].statistics(loads);
  if (found) found->interval += settling_.rounding() * std::hypot(loads.drag.mean, loads.lift.mean);
  return found;
}

BodyStatistics RunStatistics::body_statistics(std::size_t body, const LoadStatistics& loads) const {
  BodyStatistics found{loads.from * time_step_, loads.drag,  loads.lift,           0,
                       loads.periods,           loads.force, pitch_of(body, loads)};
  const BodySeries& series = bodies_[body];
  if (!series.covers(loads)) return found;
  Triple<SignalStatistics> torque;
  for (int axis = 0; axis < 3; ++axis) torque[axis] = series.statistics(BodySeries::torque + axis, loads);
  const double rounding = settling_.rounding(), size = norm({torque.x.mean, torque.y.mean, torque.z.mean});
  for (int axis = 0; axis < 3; ++axis) torque[axis].interval += rounding * size;
  found.torque = torque;
  found.power = series.statistics(BodySeries::power, loads);
  found.power.interval += rounding * std::abs(found.power.mean);
  if (!job_.flow.bodies[body].moves()) return found;
  MotionStatistics& motion = found.motion.emplace(series.motion(loads));
  motion.cd_amplitude = loads_[body].amplitude(0, loads);
  motion.cl_amplitude = loads_[body].amplitude(1, loads);
  for (int axis = 0; axis < 3; ++axis) motion.force_amplitude[axis] = loads_[body].amplitude(2 + axis, loads);
  return found;
}

SampledSeries RunStatistics::with_sample(std::int64_t step, const FlowRecord& record) const {
  SampledSeries totals = totals_;
  totals.add(step, sampled_values(step, record));
  return totals;
}

std::optional<double> RunStatistics::given_start(double end) const {
  const std::optional<double> from = job_.run.statistics_from;
  return from && *from / time_step_ < end ? std::optional(*from / time_step_) : std::nullopt;
}

double RunStatistics::start_of(const SampledSeries& totals, std::optional<double> from) const {
  if (from) return std::max(*from, totals.begin());
  std::vector channels{energy_channel, enstrophy_channel};
  for (int channel = 0; channel < int(2 * ports_); ++channel)
    channels.push_back(first_port_channel + channel);
  if (job_.flow.bulk_velocity) channels.push_back(drive_channel(ports_));
  return std::max(totals.end_of_transient(channels, settling_.rhythm()), earliest_start(totals.end()));
}

bool RunStatistics::transient_lasted_past(std::int64_t step) const {
  if (double(step) < transition_steps_) return true;
  constexpr std::array channels{energy_channel, enstrophy_channel};
  const double settled_from = totals_.end_of_transient(channels, settling_.rhythm());
  return settled_from > double(step) && std::ranges::any_of(channels, [&](int channel) {
           const SignalStatistics settled = totals_.statistics(channel, settled_from, settling_.rhythm());
           const double shift =
               totals_.statistics(channel, double(step), settling_.rhythm()).mean - settled.mean;
           return std::abs(shift) > std::max(settled.interval / 2, 1e-4 * settled.mean);
         });
}

MeanEstimate RunStatistics::estimate(const MeanSource& source, const SampledSeries& totals,
                                     std::optional<double> from) const {
  if (!source.body) {
    const double start = start_of(totals, from);
    return {of_totals(totals, source.channel, start), start};
  }
  const LoadStatistics found = of_body(*source.body, from);
  return {signal_of(body_statistics(*source.body, found), source.channel, job_.flow, *source.body),
          found.from, found.is_growing};
}

void RunStatistics::report(Simulation& /*simulation*/, const FlowRecord& record, Summary& summary) const {
  summary.peak_density_variation = extremes(0, record).density_variation;
  if (const auto start = job_.run.statistics_from;
      start && *start >= summary.time && has_ended(summary.status))
    summary.warnings.push_back(
        fmt::format("statistics.from: the run ended at {:.6g} s, before {:.6g} s, so the statistics start "
                    "where `auto` would",
                    summary.time, *start));
  const std::optional<double> from = given_start(double(summary.steps));
  const auto seconds = [&](double steps) {
    return from == steps ? job_.run.statistics_from.value_or(0) : steps * time_step_;
  };
  // What rings in a flow that is closing in on a steady state is sound, or a wake that dies away.
  const bool is_still = summary.status == RunStatus::steady ||
                        (settling_.has_constant_drive(summary.steps) &&
                         (settling_.estimate().is_closing_in || reynolds_ < lowest_shedding_reynolds));
  for (std::size_t body = 0; body < loads_.size(); ++body) {
    const LoadStatistics found = of_body(body, from);
    BodyStatistics& means = summary.bodies[body].statistics.emplace(body_statistics(body, found));
    means.from = seconds(from.value_or(found.from));
    const bool has_cycles = !is_still || (has_motion_ && found.rhythm);
    means.strouhal = has_cycles ? found.frequency * reference_steps_ : 0;
    means.periods = has_cycles ? found.periods : 0;
  }
  const SampledSeries totals = with_sample(summary.steps, record);
  if (totals.end() <= totals.begin()) return;

  const double start = start_of(totals, from);
  const auto of = [&](int channel) { return of_totals(totals, channel, start); };
  FlowStatistics flow{seconds(start),        {of(0), of(1), of(2)},    of(energy_channel),
                      of(enstrophy_channel), of(permeability_channel), of(pressure_drop_channel)};
  for (int port = 0; port < int(ports_); ++port)
    flow.ports.push_back({of(first_port_channel + 2 * port), of(first_port_channel + 2 * port + 1)});
  if (job_.flow.bulk_velocity) {
    flow.driving_acceleration = of(drive_channel(ports_));
    flow.pressure_gradient = of(drive_channel(ports_) + 1);
  }
  summary.statistics = flow;
}

void RunStatistics::save(RunLedger& ledger) const {
  ledger.load_series.clear();
  for (const LoadSeries& series : loads_) ledger.load_series.push_back(series.save());
  for (const PitchSeries& series : pitches_) ledger.load_series.push_back(series.save());
  if (!bodies_.empty()) save_entry(ledger, "body_series_at", ledger.load_series.size());
  for (const BodySeries& series : bodies_) ledger.load_series.push_back(series.save());
  if (job_.flow.bulk_velocity) save_entry(ledger, "sampled_impulse", sampled_impulse_);
  ledger.totals_series = totals_.save();
  std::ranges::copy(extremes_.save(), std::back_inserter(ledger.totals_series));
}

void RunStatistics::load(const RunLedger& ledger) {
  for (std::size_t body = 0; body < loads_.size(); ++body) loads_[body].load(ledger.load_series.at(body));
  std::size_t first = 0;  // An earlier version's checkpoint has no such series.
  load_entry(ledger, "body_series_at", first);
  for (std::size_t body = 0; body < bodies_.size(); ++body)
    first > 0 ? bodies_[body].load(ledger.load_series.at(first + body))
              : bodies_[body].restart(double(ledger.step));
  const std::size_t end_of_pitches = first > 0 ? first : ledger.load_series.size();
  for (std::size_t body = 0; body < pitches_.size(); ++body) {
    const std::size_t place = loads_.size() + body;
    pitches_[body].load(place < end_of_pitches ? ledger.load_series[place] : std::span<const double>());
  }
  load_entry(ledger, "sampled_impulse", sampled_impulse_);
  extremes_ = SampledSeries(extreme_channels, ledger.step, extreme_bins);  // Format 2 has none.
  if (const std::span<const double> rest = totals_.load(ledger.totals_series); !rest.empty())
    extremes_.load(rest);
}

}  // namespace ostro
