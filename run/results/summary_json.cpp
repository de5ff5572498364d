#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "config_grid.h"
#include "run/results/coefficients.hpp"
#include "run/results/summary.hpp"
#include "run/results/trust_json.hpp"
#include "run/transport/scalar_json.hpp"
#include "setup/picks/picks.hpp"

namespace ostro {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json components(Triple<T> vector, int dimensions) {
  Json list;
  for (int axis = 0; axis < dimensions; ++axis) list.push_back(vector[axis]);
  return list;
}

Json units_json(const Scaling& scaling) {
  Json units;
  units["spacing"] = scaling.units.spacing;
  units["time_step"] = scaling.units.time_step;
  units["tau"] = scaling.tau;
  units["mach"] = scaling.mach;
  units["reynolds"] = scaling.reynolds;
  units["reference_velocity"] = scaling.reference_velocity;
  units["reference_length"] = scaling.reference_length;
  return units;
}

Json signal_json(const SignalStatistics& signal) {
  Json json;
  json["mean"] = signal.mean;
  json["interval"] = signal.interval;
  json["min"] = signal.min;
  json["max"] = signal.max;
  return json;
}

Json signal_json(const SwingStatistics& signal) {
  Json json = signal_json(static_cast<const SignalStatistics&>(signal));
  json["amplitude"] = signal.amplitude;
  json["frequency"] = signal.frequency;
  return json;
}

template <class Signal>
Json signal_json(const Triple<Signal>& vector, int dimensions) {
  Json json;
  for (int axis = 0; axis < dimensions; ++axis) {
    const Json part = signal_json(vector[axis]);
    for (auto item = part.begin(); item != part.end(); ++item) json[item.key()].push_back(*item);
  }
  return json;
}

/// In 2D a torque, an angle or a spin is one number.
Json axial_json(Vec3 vector, int dimensions) {
  return dimensions == 2 ? Json(vector.z) : components(vector, dimensions);
}

template <class Signal>
Json axial_json(const Triple<Signal>& vector, int dimensions) {
  return dimensions == 2 ? signal_json(vector.z) : signal_json(vector, dimensions);
}

Json flow_json(const Summary& summary) {
  const FlowTotals& totals = summary.totals;
  Json flow;
  flow["mean_velocity"] = components(totals.mean_velocity, summary.domain.dimensions);
  flow["kinetic_energy"] = totals.kinetic_energy;
  flow["enstrophy"] = totals.enstrophy;
  flow["max_speed"] = totals.max_speed;
  flow["mass_drift"] = totals.mass_drift;
  flow["density_variation"] = totals.density_variation;
  flow["peak_density_variation"] = summary.peak_density_variation;
  flow["porosity"] = totals.porosity;
  if (summary.ports.size() > 1) {
    const ThroughFlow through = through_flow(summary.ports);
    flow["imbalance"] = through.imbalance;
    flow["pressure_drop"] = through.pressure_drop;
  }
  if (summary.permeability) {
    flow["permeability"] = *summary.permeability;
    flow["sample_length"] = summary.sample.length;
    flow["sample_porosity"] = summary.sample.porosity;
  }
  flow["has_constant_drive"] = summary.is_to_settle;
  if (summary.drive_period) flow["drive_period"] = *summary.drive_period;
  if (summary.distance_to_steady) flow["distance_to_steady"] = *summary.distance_to_steady;
  if (summary.frozen_since) flow["frozen_since"] = *summary.frozen_since;
  if (summary.velocity_change) flow["velocity_change"] = *summary.velocity_change;
  if (summary.torque_balance) {
    flow["torque_balance"] = summary.torque_balance->mean;
    flow["torque_balance_interval"] = summary.torque_balance->interval;
  }
  for (const NamedValue& named : summary.flow_values) flow[named.name] = named.value;
  if (summary.statistics) {
    Json& statistics = flow["statistics"];
    statistics["from"] = summary.statistics->from;
    statistics["mean_velocity"] = signal_json(summary.statistics->mean_velocity, summary.domain.dimensions);
    statistics["kinetic_energy"] = signal_json(summary.statistics->kinetic_energy);
    statistics["enstrophy"] = signal_json(summary.statistics->enstrophy);
    if (summary.permeability) statistics["permeability"] = signal_json(summary.statistics->permeability);
    if (summary.ports.size() > 1)
      statistics["pressure_drop"] = signal_json(summary.statistics->pressure_drop);
    if (summary.has_bulk_velocity()) {
      statistics["driving_acceleration"] = signal_json(summary.statistics->driving_acceleration);
      statistics["pressure_gradient"] = signal_json(summary.statistics->pressure_gradient);
    }
  }
  return flow;
}

Json port_json(const Summary& summary, std::size_t port) {
  Json json;
  json["flow_rate"] = summary.ports[port].flow_rate;
  json["pressure"] = summary.ports[port].pressure;
  if (summary.statistics) {
    Json& statistics = json["statistics"];
    statistics["from"] = summary.statistics->from;
    statistics["flow_rate"] = signal_json(summary.statistics->ports.at(port).flow_rate);
    statistics["pressure"] = signal_json(summary.statistics->ports.at(port).pressure);
  }
  return json;
}

Json profile_json(const ProfileSummary& profile, int dimensions) {
  const ProfileFigures figures = figures_of(profile);
  Json json;
  json["along"] = std::string{"xyz"[profile.axis]};
  json["bulk_velocity"] = components(figures.bulk_velocity, dimensions);
  json["peak_velocity"] = components(figures.peak_velocity, dimensions);
  json["peak_rms_velocity"] = components(figures.peak_rms_velocity, dimensions);
  json["peak_reynolds_stress"] = figures.peak_reynolds_stress;
  for (const PlaneAverage& plane : profile.planes) {
    json["position"].push_back(plane.position);
    json["velocity"].push_back(components(plane.velocity, dimensions));
    json["pressure"].push_back(plane.pressure);
    json["rms_velocity"].push_back(components(rms_velocity(plane), dimensions));
    json["reynolds_stress"].push_back(plane.reynolds_stress);
  }
  if (!profile.temperature.empty()) json["temperature"] = profile.temperature;
  for (const auto& [name, values] : profile.species) json["species"][name] = values;
  return json;
}

Json confidence_json(const ConfidenceResult& result) {
  Json json;
  json["quantity"] = result.quantity;
  json["mean"] = result.mean;
  json["interval"] = result.interval;
  json["wanted"] = result.wanted;
  json["met"] = result.is_met();
  return json;
}

Json exchange_json(const ExchangeTimes& times) {
  Json json;
  json["passes"] = times.passes;
  json["bytes"] = times.bytes;
  json["edges"] = times.edges;
  json["in_flight"] = times.in_flight;
  json["interior"] = times.interior;
  json["waiting"] = times.waiting;
  return json;
}

Json y_plus_json(const YPlus& y_plus) { return {{"mean", y_plus.mean}, {"max", y_plus.max}}; }

Json wall_json(const WallSummary& wall, int dimensions) {
  Json json;
  json["wall_shear"] = components(wall.shear, dimensions);
  json["mean_wall_shear"] = components(wall.mean_shear, dimensions);
  json["y_plus"] = y_plus_json(wall.y_plus);
  return json;
}

void add_motion_json(Json& json, const MotionSummary& motion, int dimensions) {
  json["position"] = components(motion.state.position, dimensions);
  json["velocity"] = components(motion.state.velocity, dimensions);
  json["angle"] = axial_json(motion.state.angle, dimensions);
  json["spin"] = axial_json(motion.state.spin, dimensions);
  json["peak_speed"] = motion.peak_speed;
  json["peak_speed_time"] = motion.peak_speed_time;
  if (!motion.morison) return;
  json["morison"] = {{"cd", motion.morison->drag.mean},
                     {"cd_interval", motion.morison->drag.interval},
                     {"ci", motion.morison->inertia.mean},
                     {"ci_interval", motion.morison->inertia.interval},
                     {"keulegan_carpenter", motion.morison->keulegan_carpenter}};
}

Json body_statistics_json(const BodyStatistics& means, const std::optional<Rotor>& rotor, int dimensions) {
  Json json;
  json["from"] = means.from;
  json["cd"] = signal_json(means.cd);
  json["cl"] = signal_json(means.cl);
  if (means.cm) json["cm"] = signal_json(*means.cm);
  json["force"] = signal_json(means.force, dimensions);
  json["strouhal"] = means.strouhal;
  json["periods"] = means.periods;
  if (!means.torque) return json;
  json["torque"] = axial_json(*means.torque, dimensions);
  json["power"] = signal_json(means.power);
  if (rotor) json["power_number"] = signal_json(rotor->power_number(means.power));
  if (rotor && dimensions == 3) json["thrust"] = signal_json(rotor->thrust(means.force));
  if (!means.motion) return json;
  json["cd"]["amplitude"] = means.motion->cd_amplitude;
  json["cl"]["amplitude"] = means.motion->cl_amplitude;
  json["force"]["amplitude"] = components(means.motion->force_amplitude, dimensions);
  json["position"] = signal_json(means.motion->position, dimensions);
  json["velocity"] = signal_json(means.motion->velocity, dimensions);
  json["angle"] = axial_json(means.motion->angle, dimensions);
  json["spin"] = axial_json(means.motion->spin, dimensions);
  return json;
}

Json body_json(const BodySummary& body, int dimensions) {
  Json json;
  json["volume"] = body.volume;
  json["force"] = components(body.load.force, dimensions);
  json["torque"] = axial_json(body.load.torque, dimensions);
  json["power"] = body.load.power;
  json["cd"] = body.cd;
  json["cl"] = body.cl;
  json["cm"] = body.cm;
  json["y_plus"] = y_plus_json(body.y_plus);
  json["has_coefficients"] = body.has_coefficients;
  if (body.motion) add_motion_json(json, *body.motion, dimensions);
  if (body.rotor) {
    json["rotor_diameter"] = body.rotor->diameter;
    json["power_number"] = body.load.power / body.rotor->power_scale;
    if (dimensions == 3) json["thrust"] = dot(body.rotor->axis, body.load.force);
  }
  if (body.statistics) json["statistics"] = body_statistics_json(*body.statistics, body.rotor, dimensions);
  return json;
}

Json probe_json(const ProbeSummary& probe, int dimensions) {
  Json json;
  for (const Vec3 point : probe.points) json["points"].push_back(components(point, dimensions));
  for (const FlowSample& sample : probe.samples) {
    json["velocity"].push_back(components(sample.velocity, dimensions));
    json["pressure"].push_back(sample.pressure);
  }
  return json;
}

Json performance_json(const Summary& summary) {
  const ExecutionInfo& execution = summary.execution;
  Json json;
  json["backend"] = execution.backend;
  json["device"] = execution.device;
  json["note"] = execution.note;
  json["threads"] = execution.threads;
  json["ranks"] = summary.ranks.size();
  json["blocks"] = components(execution.blocks, summary.domain.dimensions);
  json["steps_per_pass"] = execution.steps_per_pass;
  json["window"] = execution.window;
  json["trials"] = Json::array();
  for (const WindowTrial& trial : execution.trials) {
    Json& entry = json["trials"].emplace_back();
    entry["steps_per_pass"] = trial.steps_per_pass;
    entry["window"] = trial.window;
    entry["mlups"] = trial.mlups;
  }
  json["storage"] = execution.sparse ? "sparse" : "dense";
  json["updated_cells"] = execution.updated_cells;
  json["updates"] = summary.updates;
  json["fallback_links"] = execution.fallback_links;
  json["mlups"] = summary.mlups;
  json["seconds"] = summary.seconds;
  json["setup_seconds"] = summary.setup_seconds;
  json["tuning_seconds"] = execution.tuning_seconds;
  json["bytes"] = execution.bytes;
  json["exchange"] = Json::array();
  for (const RankUsage& rank : summary.ranks) {
    json["peak_memory"].push_back(rank.peak_memory);
    if (summary.ranks.size() > 1) json["exchange"].push_back(exchange_json(rank.exchange));
  }
  return json;
}

Json expectation_json(const ExpectationResult& result) {
  Json json;
  json["quantity"] = result.expected.quantity;
  if (result.expected.at) json["at"] = *result.expected.at;
  json["value"] = result.expected.value;
  json["tolerance"] = result.allowed;
  json["source"] = result.expected.source;
  json["actual"] = result.actual;
  json["passed"] = result.passed;
  return json;
}

Json whole_json(const Summary& summary) {
  const int dimensions = summary.domain.dimensions;
  Json json;
  json["format"] = 1;
  json["version"] = config::version;
  json["name"] = summary.name;
  json["description"] = summary.description;
  json["status"] = name_of(summary.status);
  json["trust"] = trust_json(summary.trust);
  json["steps"] = summary.steps;
  json["time"] = summary.time;
  json["cells"] = components(summary.domain.cells, dimensions);
  for (const LevelSummary& level : summary.levels)
    json["levels"].push_back({{"spacing", level.spacing},
                              {"time_step", level.time_step},
                              {"cells", level.cells},
                              {"solid_cells", level.solid_cells}});
  json["numerics"]["lattice"] = summary.numerics.lattice;
  json["numerics"]["collision"] = summary.numerics.collision;
  json["numerics"]["precision"] = summary.numerics.precision;
  json["numerics"]["les"] = summary.numerics.smagorinsky.value_or(0);
  json["numerics"]["les_model"] = les_model_name(summary.numerics);
  json["numerics"]["wall_model"] = summary.numerics.wall_model ? "log_law" : "none";
  json["numerics"]["outlets"] = outlet_names.at(std::size_t(summary.numerics.outlets));
  json["numerics"]["picks"] = Json::array();
  for (const Pick& pick : all_picks(summary.numerics))
    json["numerics"]["picks"].push_back({{"key", pick.key}, {"value", pick.value}, {"reason", pick.reason}});
  json["units"] = units_json(summary.scaling);
  json["state_hash"] = summary.state_hash;
  json["flow"] = flow_json(summary);
  for (const char* key : {"boundaries", "bodies", "probes"}) json[key] = Json::object();
  for (std::size_t port = 0; port < summary.ports.size(); ++port)
    json["boundaries"][summary.ports[port].name] = port_json(summary, port);
  for (const WallSummary& wall : summary.walls)
    json["boundaries"][face_names.at(wall.face)] = wall_json(wall, dimensions);
  for (const BodySummary& body : summary.bodies) json["bodies"][body.name] = body_json(body, dimensions);
  for (const ProbeSummary& probe : summary.probes) json["probes"][probe.name] = probe_json(probe, dimensions);
  add_scalars_json(json, summary);
  if (summary.averages) {
    json["averages"]["from"] = summary.averages->from;
    json["averages"]["samples"] = summary.averages->samples;
  }
  for (const ProfileSummary& profile : summary.profiles)
    json["profiles"][profile.name] = profile_json(profile, dimensions);
  for (const ConfidenceResult& result : summary.confidence)
    json["confidence"].push_back(confidence_json(result));
  json["performance"] = performance_json(summary);
  if (summary.divergence) {
    Json& divergence = json["divergence"];
    divergence["position"] = components(summary.divergence->position, dimensions);
    divergence["near"] = summary.divergence->near;
    divergence["replayed"] = summary.divergence->replayed;
    divergence["message"] = summary.divergence->message;
  }
  if (const std::optional<DepartureSummary>& left = summary.departure)
    json["departure"] = {{"body", left->body},
                         {"face", left->face.empty() ? Json() : Json(left->face)},
                         {"time", left->time},
                         {"position", components(left->position, dimensions)},
                         {"message", left->message}};
  json["expect"] = Json::array();
  for (const ExpectationResult& result : summary.expectations)
    json["expect"].push_back(expectation_json(result));
  json["warnings"] = summary.warnings;
  return json;
}

void collect_numbers(const Json& json, const std::string& path, std::map<std::string, double>& numbers) {
  if (json.is_number()) numbers[path] = json.get<double>();
  if (json.is_array())
    for (std::size_t item = 0; item < json.size(); ++item)
      collect_numbers(json[item], path + "[" + std::to_string(item) + "]", numbers);
  if (json.is_object())
    for (auto item = json.begin(); item != json.end(); ++item)
      collect_numbers(*item, path.empty() ? item.key() : path + "." + item.key(), numbers);
}

}  // namespace

const char* name_of(RunStatus status) {
  constexpr std::array names{"finished",  "steady",  "diverged", "interrupted",
                             "converged", "running", "departed"};
  return names.at(std::size_t(status));
}

double Summary::flow_value(std::string_view value_name) const {
  const auto found = std::ranges::find(flow_values, value_name, &NamedValue::name);
  return found == flow_values.end() ? std::nan("") : found->value;
}

std::string summary_json(const Summary& summary) {
  return whole_json(summary).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::map<std::string, double> summary_numbers(const Summary& summary) {
  std::map<std::string, double> numbers;
  collect_numbers(whole_json(summary), "", numbers);
  return numbers;
}

}  // namespace ostro
