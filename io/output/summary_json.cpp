#include <nlohmann/json.hpp>

#include "config_grid.h"
#include "io/output/summary.hpp"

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

Json flow_json(const Summary& summary) {
  const FlowTotals& totals = summary.totals;
  Json flow;
  flow["mean_velocity"] = components(totals.mean_velocity, summary.domain.dimensions);
  flow["kinetic_energy"] = totals.kinetic_energy;
  flow["enstrophy"] = totals.enstrophy;
  flow["max_speed"] = totals.max_speed;
  flow["mass_drift"] = totals.mass_drift;
  flow["density_variation"] = totals.density_variation;
  flow["porosity"] = totals.porosity;
  if (summary.permeability) flow["permeability"] = *summary.permeability;
  if (summary.velocity_change) flow["velocity_change"] = *summary.velocity_change;
  return flow;
}

Json signal_json(const SignalStatistics& signal) {
  Json json;
  json["mean"] = signal.mean;
  json["min"] = signal.min;
  json["max"] = signal.max;
  return json;
}

Json body_json(const BodySummary& body, int dimensions) {
  Json json;
  json["volume"] = body.volume;
  json["force"] = components(body.load.force, dimensions);
  json["torque"] = dimensions == 2 ? Json(body.load.torque.z) : components(body.load.torque, dimensions);
  json["cd"] = body.cd;
  json["cl"] = body.cl;
  if (body.statistics) {
    Json& statistics = json["statistics"];
    statistics["from"] = body.statistics->from;
    statistics["cd"] = signal_json(body.statistics->cd);
    statistics["cl"] = signal_json(body.statistics->cl);
    statistics["strouhal"] = body.statistics->strouhal;
    statistics["periods"] = body.statistics->periods;
  }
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
  json["ranks"] = 1;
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
  json["fallback_links"] = execution.fallback_links;
  json["mlups"] = summary.mlups;
  json["seconds"] = summary.seconds;
  json["setup_seconds"] = summary.setup_seconds;
  json["tuning_seconds"] = execution.tuning_seconds;
  json["bytes"] = execution.bytes;
  return json;
}

Json expectation_json(const ExpectationResult& result) {
  Json json;
  json["quantity"] = result.expected.quantity;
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
  json["steps"] = summary.steps;
  json["time"] = summary.time;
  json["cells"] = components(summary.domain.cells, dimensions);
  json["numerics"]["lattice"] = summary.numerics.lattice;
  json["numerics"]["collision"] = summary.numerics.collision;
  json["numerics"]["precision"] = summary.numerics.precision;
  json["units"] = units_json(summary.scaling);
  json["state_hash"] = summary.state_hash;
  json["flow"] = flow_json(summary);
  for (const char* key : {"boundaries", "bodies", "probes"}) json[key] = Json::object();
  for (const PortFlow& port : summary.ports) {
    json["boundaries"][port.name]["flow_rate"] = port.flow_rate;
    json["boundaries"][port.name]["pressure"] = port.pressure;
  }
  for (const BodySummary& body : summary.bodies) json["bodies"][body.name] = body_json(body, dimensions);
  for (const ProbeSummary& probe : summary.probes) json["probes"][probe.name] = probe_json(probe, dimensions);
  json["performance"] = performance_json(summary);
  if (summary.divergence) {
    Json& divergence = json["divergence"];
    divergence["position"] = components(summary.divergence->position, dimensions);
    divergence["near"] = summary.divergence->near;
    divergence["replayed"] = summary.divergence->replayed;
    divergence["message"] = summary.divergence->message;
  }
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
  constexpr std::array names{"finished", "steady", "diverged", "interrupted"};
  return names.at(std::size_t(status));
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
