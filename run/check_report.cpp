#include "run/check_report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "run/startup_table.hpp"
#include "setup/advice/motion_advice.hpp"
#include "setup/picks/picks.hpp"
#include "setup/transport/cadence.hpp"

namespace ostro {
namespace {

constexpr int check_format = 1;

std::string dump_check(const nlohmann::ordered_json& json) {
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

/// An infinite number is written as null.
nlohmann::ordered_json scalar_estimate_json(const ScalarEstimate& scalar, const char* ratio) {
  return {
      {ratio, scalar.prandtl},      {"peclet", scalar.peclet},     {"cell_peclet", scalar.cell_peclet},
      {"expected_min", scalar.low}, {"expected_max", scalar.high}, {"settling_time", scalar.settling_time}};
}

void add_scalar_estimates(const Case& flow, const Scaling& scaling, nlohmann::ordered_json& json) {
  auto scalar = scaling.scalars.begin();
  if (flow.heat) {
    json["heat"] = scalar_estimate_json(*scalar++, "prandtl");
    json["heat"]["rayleigh"] = scaling.buoyancy.rayleigh;
  }
  for (const Species& species : flow.species)
    json["species"][species.name] = scalar_estimate_json(*scalar++, "schmidt");
  const TransportCadence cadence = transport_cadence(flow, scaling);
  json["units"]["scalar_time_step"] = scaling.units.time_step * cadence.interval / cadence.steps;
}

void add_motion_estimates(const Case& flow, const Scaling& scaling, nlohmann::ordered_json& json) {
  for (const MotionFigures& figures : scaling.motion->bodies) {
    const Body& body = flow.bodies[figures.body];
    const MotionResolution resolution = resolution_of(flow, scaling, figures);
    nlohmann::ordered_json& motion = json["bodies"][body.name]["motion"];
    motion = {{"free", body.is_free()},
              {"peak_speed", figures.surface_speed},
              {"length", figures.length},
              {"cells", resolution.cells},
              {"lattice_speed", resolution.lattice_speed}};
    if (figures.period) motion["period"] = *figures.period;
    if (figures.natural_period) motion["natural_period"] = *figures.natural_period;
  }
}

}  // namespace

std::string check_text(const Job& job, const CheckReport& report) {
  std::vector<TableRow> rows = startup_table(job, report.scaling, report.resources, report.disk_free);
  rows.push_back({"time", fmt::format("{} {}, at {:.0f} MLUPS {}",
                                      job.run.steady || !job.run.confidence.empty() ? "up to" : "about",
                                      format_duration(report.seconds), report.mlups,
                                      report.is_own_rate ? "in a short trial" : "on a smaller, empty grid")});
  for (const CoarserTunnel& coarser : report.coarser) {
    rows.push_back(
        {&coarser == report.coarser.data() ? "coarser" : "",
         fmt::format("tunnel.spacing {:g} would take {:.2g} updates, {} and {}", coarser.spacing,
                     coarser.updates, format_duration(coarser.seconds), format_bytes(coarser.memory))});
  }
  if (!job.flow.bodies.empty()) {
    rows.push_back({"fluid", fmt::format("{} cells, porosity {:.4g}", report.fluid_cells, report.porosity)});
  }
  if (!report.picture.empty()) rows.push_back({"picture", report.picture});
  std::istringstream legend(report.legend);
  for (std::string line; std::getline(legend, line);) rows.push_back({"", line});
  const std::size_t count = report.warnings.size();
  return format_table(rows) +
         (count == 0 ? "The case can run, and nothing looks wrong.\n"
                     : fmt::format("The case can run, with {} warning{}.\n", count, count == 1 ? "" : "s"));
}

std::string check_json(const Job& job, const CheckReport& report) {
  const Case& flow = job.flow;
  const Scaling& scaling = report.scaling;
  nlohmann::ordered_json json;
  json["format"] = check_format;
  json["name"] = flow.name;
  for (int axis = 0; axis < flow.domain.dimensions; ++axis) json["cells"].push_back(flow.domain.cells[axis]);
  for (const SpacingCells& level : cells_by_spacing(report.resources))
    json["levels"].push_back({{"spacing", level.spacing}, {"cells", std::llround(level.cells)}});
  json["steps"] = planned_steps(job, scaling);
  json["time"] = double(planned_steps(job, scaling)) * scaling.units.time_step;
  for (const auto& [key, value] : {std::pair{"spacing", scaling.units.spacing},
                                   {"time_step", scaling.units.time_step},
                                   {"tau", scaling.tau},
                                   {"mach", scaling.mach},
                                   {"reynolds", scaling.reynolds},
                                   {"reference_velocity", scaling.reference_velocity},
                                   {"reference_length", scaling.reference_length}}) {
    json["units"][key] = value;
  }
  json["numerics"]["lattice"] = flow.numerics.lattice;
  json["numerics"]["collision"] = flow.numerics.collision;
  json["numerics"]["precision"] = flow.numerics.precision;
  json["numerics"]["les"]["model"] = les_model_name(flow.numerics);
  if (flow.numerics.smagorinsky) json["numerics"]["les"]["constant"] = *flow.numerics.smagorinsky;
  json["numerics"]["wall_model"] = has_wall_model(flow) ? "log_law" : "none";
  json["numerics"]["derivative_order"] = flow.numerics.derivative_order;
  json["numerics"]["picks"] = nlohmann::ordered_json::array();
  for (const Pick& pick : all_picks(flow.numerics))
    json["numerics"]["picks"].push_back({{"key", pick.key}, {"value", pick.value}, {"reason", pick.reason}});
  if (has_scalars(flow)) add_scalar_estimates(flow, scaling, json);
  json["flow"]["porosity"] = report.porosity;
  json["bodies"] = nlohmann::ordered_json::object();
  for (std::size_t body = 0; body < flow.bodies.size(); ++body)
    json["bodies"][flow.bodies[body].name]["volume"] = report.body_volumes[body];
  if (scaling.motion) add_motion_estimates(flow, scaling, json);
  json["memory"]["needed"] = device_memory(report.resources).needed;
  json["memory"]["free"] = device_memory(report.resources).free;
  json["memory"]["host"]["needed"] = host_memory(report.resources).needed;
  json["memory"]["host"]["free"] = host_memory(report.resources).free;
  json["disk"]["needed"] = estimate_disk_bytes(job, scaling);
  if (report.disk_free >= 0) json["disk"]["free"] = report.disk_free;
  json["performance"]["backend"] = report.resources.backend;
  json["performance"]["device"] = report.resources.device;
  json["performance"]["mlups"] = report.mlups;
  json["performance"]["seconds"] = report.seconds;
  json["performance"]["own_grid"] = report.is_own_rate;
  json["performance"]["updates"] = report.updates;
  for (const CoarserTunnel& coarser : report.coarser) {
    json["coarser"].push_back({{"spacing", coarser.spacing},
                               {"updates", coarser.updates},
                               {"seconds", coarser.seconds},
                               {"memory", coarser.memory}});
  }
  if (!report.picture.empty()) json["picture"] = report.picture;
  json["warnings"] = report.warnings;
  json["errors"] = nlohmann::ordered_json::array();
  return dump_check(json);
}

std::string refusal_json(const Error& error) {
  nlohmann::ordered_json json;
  json["format"] = check_format;
  json["warnings"] = nlohmann::ordered_json::array();
  std::istringstream lines(error.what());
  for (std::string line; std::getline(lines, line);) json["errors"].push_back(line);
  return dump_check(json);
}

}  // namespace ostro
