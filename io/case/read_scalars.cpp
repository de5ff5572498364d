// `heat`, `species`, and the keys that give those their values elsewhere in a case.
#include <fmt/format.h>

#include <algorithm>

#include "core/spelling.hpp"
#include "geometry/placement.hpp"
#include "io/case/sections.hpp"
#include "setup/estimate/sample_points.hpp"
#include "setup/estimate/scalar_inputs.hpp"
#include "setup/material_presets.hpp"
#include "setup/picks/heat_picks.hpp"
#include "solver/measure/field_kinds.hpp"

namespace ostro {
namespace {

constexpr const char* heat_remedy = "add heat: {initial: 20 degC}";

std::optional<Expression> optional_expression(const CaseNode& node) {
  return node.valid ? std::optional(node.value) : std::nullopt;
}

/// The faces, the bodies and the openings.
std::vector<const CaseNode*> surface_sections(const CaseNode& root) {
  std::vector<const CaseNode*> sections;
  for (const char* list : {"boundaries", "bodies", "openings"})
    for (const CaseNode& section : root[list].children) sections.push_back(&section);
  return sections;
}

void refuse_keys_without_heat(const CaseNode& root, Reading& reading) {
  const auto refuse = [&](const CaseNode& section, std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      if (!section[key].exists()) continue;
      reading.faults.add(section[key].where,
                         fmt::format("has no effect without 'heat'; {}, or remove it", heat_remedy));
    }
  };
  refuse(root["fluid"], {"conductivity", "specific_heat", "expansion"});
  refuse(root["reference"], {"temperature_difference"});
  for (const CaseNode* section : surface_sections(root))
    refuse(*section, {"temperature", "heat_flux", "material", "power", "initial_temperature"});
  // A body with a mass and without `free` gets an error of its own, which names the remedy.
  const auto is_free = [](const CaseNode& body) {
    const CaseNode& motion = body["motion"];
    return motion["free"].exists() || motion["density"].exists() || motion["mass"].exists();
  };
  if (const CaseNode& gravity = root["forcing"]["gravity"];
      gravity.exists() && std::ranges::none_of(root["bodies"].children, is_free)) {
    reading.faults.add(gravity.where, fmt::format("acts only on differences of density, and the case has "
                                                  "neither a free body nor 'heat' to make any; {}, "
                                                  "or give the fluid its weight with forcing.acceleration",
                                                  heat_remedy));
  }
}

Expression read_source(const CaseNode& node, Reading& reading) {
  if (!node.valid) return 0;
  if (!node.value.factors()) {
    reading.faults.add(node.where,
                       "must be a function of position times one of t, as in (x < 0.1 ? 5 : 0) * sin(t)^2");
  }
  return node.value;
}

Heat read_heat(const CaseNode& root, double density, Reading& reading) {
  const CaseNode &section = root["heat"], &fluid = root["fluid"], &gravity = root["forcing"]["gravity"];
  // A preset that has not been written in had a fault.
  const auto require = [&](const char* key, const char* why) {
    if (fluid[key].exists() || !fluid.valid || fluid["preset"].exists()) return;
    reading.faults.add(
        {fluid.where.file, fluid.where.line, std::string("fluid.") + key},
        fmt::format("is missing, and {} needs it; give it ({}), or a 'preset' such as air or water", why,
                    case_keys().find("fluid")->find(key)->help));
  };
  for (const char* key : {"density", "conductivity", "specific_heat"}) require(key, "'heat'");
  if (gravity.exists()) require("expansion", "forcing.gravity");
  return {.fluid = {fluid["conductivity"].number(), density, fluid["specific_heat"].number()},
          .expansion = fluid["expansion"].number(),
          .gravity = gravity.vector(),
          .initial = section["initial"].value,
          .reference = section["reference"].number(),
          .source = read_source(section["source"], reading),
          .has_steady_solids = section["solids"].word() == "steady",
          .where = section.where};
}

/// A species gives its name to a field, to that field's mean, and to arrays of the surface files.
void check_species_name(const CaseNode& node, Reading& reading) {
  const auto kinds = field_kinds();
  constexpr std::array<std::string_view, 9> others{
      "temperature", "has_temperature", "viscosity",         "eddy_viscosity", "heat",
      "normal",      "wetted",          "wall_shear_stress", "y_plus"};
  const std::string name = plain_key(node.word());
  if (std::ranges::count(kinds, name, &FieldKind::name) > 0 || std::ranges::count(others, name) > 0) {
    reading.faults.add(node.where, in_quotes(node.text) + " is the name of a field; choose another");
  } else if (name.starts_with("mean_") || name.starts_with("vtk") || name.ends_with("_flux")) {
    reading.faults.add(node.where,
                       "names that start with mean_ or vtk, or end with _flux, are kept for the output's own "
                       "arrays; choose another");
  }
}

void check_species_values(const CaseNode& root, Reading& reading) {
  std::vector<std::string> names;
  for (const CaseNode& item : root["species"].children)
    if (item["name"].exists()) names.push_back(item["name"].text);
  for (const CaseNode* section : surface_sections(root)) {
    for (const CaseNode& entry : (*section)["species"].children) {
      if (std::ranges::count(names, entry.key) > 0) continue;
      reading.faults.add(
          entry.where,
          "there is no species " + in_quotes(entry.key) +
              (names.empty()
                   ? "; declare it at the top level, as in species: [{name: dye, diffusivity: 1.0e-9}]"
                   : suggest(entry.key, names, "the species are")));
    }
  }
}

void refuse_moving_formulas(const CaseNode& body, Reading& reading) {
  std::vector<const CaseNode*> values{&body["temperature"], &body["heat_flux"]};
  for (const CaseNode& entry : body["species"].children) values.push_back(&entry);
  for (const CaseNode* node : values) {
    if (node->valid && node->value.uses_position())
      reading.faults.add(node->where,
                         "is the same all over a body that moves, so it may use t, but not x, y or z");
  }
}

void check_body_heat(const CaseNode& body, Reading& reading) {
  for (const char* rival : {"temperature", "heat_flux"}) {
    if (body["power"].exists() && body[rival].exists())
      reading.faults.add(body["power"].where,
                         fmt::format("cannot be given together with '{}'; keep one", rival));
  }
  if (!body["material"].exists()) {
    if (body["initial_temperature"].exists())
      reading.faults.add(
          body["initial_temperature"].where,
          "is for a body that conducts; give its 'material', or hold its surface at a 'temperature'");
    return;
  }
  for (const char* motion : {"velocity", "spin"}) {
    const CaseNode& node = body[motion];
    if (node.vector() != Vec3{} || node.number() != 0)
      reading.faults.add(node.where, fault_of_moving_conductor);
  }
}

/// At the time 0, and among the places in the box that are surely fluid.
double lowest_in_fluid(const Case& flow, const Box& box, const Expression& value) {
  double lowest = HUGE_VAL;
  if (!value.uses_position() || !std::ranges::all_of(flow.bodies, &Body::is_obstacle)) return lowest;
  std::vector<Vec3> points = midpoints_in(box, 16);
  for (const Body& body : flow.bodies) {
    const Box bounds = bounds_of(body.shape, flow.domain);
    std::erase_if(points, [&](Vec3 point) {
      for (int axis = 0; axis < flow.domain.dimensions; ++axis)
        if (point[axis] < bounds.min[axis] || point[axis] > bounds.max[axis]) return false;
      return true;
    });
  }
  for (const Vec3 point : points) lowest = std::min(lowest, value(point));
  return lowest;
}

void check_temperature_formulas(const CaseNode& root, const Case& flow, Reading& reading) {
  const auto check = [&](const CaseNode& node, const GivenRange& range, const Box& box) {
    // A formula's lowest value may lie inside a solid, where it means nothing.
    const double lowest =
        range.low > 0 ? range.low : std::min(range.mean, lowest_in_fluid(flow, box, node.value));
    if (range.is_empty()) {
      reading.faults.add(node.where, "is not a finite number at any place that was tried; check the formula");
    } else if (lowest <= 0) {
      reading.faults.add(
          node.where, fmt::format("falls to {:.4g} K, which is not above absolute zero; a bare formula is in "
                                  "kelvin, so write one in Celsius as (20 + 5 * x) degC",
                                  lowest));
    }
  };
  check(root["heat"]["initial"], range_in_domain(flow, flow.heat.value().initial),
        box_of_domain(flow.domain));
  std::size_t opening = 0;
  for (const ScalarSurface& surface : scalar_surfaces(flow)) {
    const CaseNode& section = surface.face   ? root["boundaries"][face_names.at(*surface.face)]
                              : surface.wall ? root["bodies"].children.at(*surface.wall)
                                             : root["openings"].children.at(opening++);
    for (const char* key : {"temperature", "initial_temperature"}) {
      if (const CaseNode& node = section[key]; node.valid)
        check(node, range_on(flow, surface, node.value), surface.bounds);
    }
  }
}

/// Among everyday temperatures, a low bare number was most likely meant in Celsius.
void warn_of_bare_celsius(const CaseNode& root, Reading& reading) {
  constexpr double coldest_everyday = 250, hottest_doubtful = 150;
  const std::vector<const CaseNode*> nodes = stated_temperatures(root);
  const auto is_everyday = [](const CaseNode* node) {
    return node->value.is_constant() && node->value() > coldest_everyday;
  };
  if (std::ranges::none_of(nodes, is_everyday)) return;
  for (const CaseNode* node : nodes) {
    if (node->unit || !node->value.is_constant() || node->value() > hottest_doubtful) continue;
    reading.warnings.push_back(
        locate(node->where, fmt::format("is {0:g} K, since a bare number is in kelvin; write {0:g} degC, "
                                        "or {0:g} K if that is meant",
                                        node->value())));
  }
}

}  // namespace

std::vector<const CaseNode*> stated_temperatures(const CaseNode& root) {
  std::vector<const CaseNode*> nodes{&root["heat"]["initial"], &root["heat"]["reference"]};
  for (const CaseNode* section : surface_sections(root))
    for (const char* key : {"temperature", "initial_temperature"}) nodes.push_back(&(*section)[key]);
  std::erase_if(nodes, [](const CaseNode* node) { return !node->valid; });
  return nodes;
}

void read_scalars(const CaseNode& root, Reading& reading, Case& flow) {
  check_item_names(root["species"], reading);
  for (const CaseNode& item : root["species"].children) {
    check_species_name(item["name"], reading);
    flow.species.push_back({item["name"].text, item["diffusivity"].number(), item["decay"].number(),
                            item["initial"].value, read_source(item["source"], reading), item.where,
                            item["release"].number()});
  }
  check_species_values(root, reading);
  for (const CaseNode& body : root["bodies"].children) {
    if (body["motion"].exists()) refuse_moving_formulas(body, reading);
  }
  const CaseNode& mixed = root["run"]["mixed"];
  if (mixed.number() != 0 && flow.species.empty())
    reading.faults.add(
        mixed.where, "needs a species, as in species: [{name: dye, diffusivity: 1.0e-9, initial: x < 0.1}]");
  if (!root["heat"].exists()) return refuse_keys_without_heat(root, reading);
  flow.heat = read_heat(root, flow.density, reading);
  for (const CaseNode& body : root["bodies"].children) check_body_heat(body, reading);
  warn_of_bare_celsius(root, reading);
}

ScalarConditions read_scalar_conditions(const CaseNode& section, const Reading& reading) {
  ScalarConditions conditions{optional_expression(section["temperature"]),
                              optional_expression(section["heat_flux"])};
  if (section["species"].children.empty()) return conditions;
  for (const std::string& name : reading.species)
    conditions.species.push_back(optional_expression(section["species"][name]));
  return conditions;
}

void read_body_scalars(const CaseNode& node, Reading& reading, Body& body) {
  body.scalars = read_scalar_conditions(node, reading);
  body.power = optional_expression(node["power"]);
  body.initial_temperature = optional_expression(node["initial_temperature"]);
  const CaseNode& given = node["material"];
  if (!given.valid) return;
  if (const Mesh* mesh = std::get_if<Mesh>(&body.shape); mesh != nullptr && mesh->is_thin_wall) {
    reading.faults.add(given.where,
                       "a thin wall has no volume in which to conduct; use a closed mesh, or give it a "
                       "'temperature' or a 'heat_flux'");
  }
  const auto* preset = std::ranges::find(material_presets, given["preset"].word(), &MaterialPreset::name);
  const Material usual = preset != material_presets.end() ? preset->material : Material{};
  body.material =
      Material{given["conductivity"].number(usual.conductivity), given["density"].number(usual.density),
               given["specific_heat"].number(usual.specific_heat)};
}

void complete_heat(const CaseNode& root, Reading& reading, Job& job) {
  if (!job.flow.heat) return;
  check_temperature_formulas(root, job.flow, reading);
  reading.faults.throw_if_any();
  const bool gives_off_heat = !scalar_drives(job.flow, 0).empty();
  if (job.run.steady && gives_off_heat && !has_heat_sink(job.flow)) {
    reading.warnings.push_back(locate(root["run"]["steady"].where,
                                      "no port or fixed temperature takes up the heat, so unless what is "
                                      "given off sums to zero the temperature "
                                      "never settles; give a wall a 'temperature'"));
  }
  for (int axis = 0; axis < job.flow.domain.dimensions && !root["forcing"]["gravity"].exists(); ++axis) {
    if (job.flow.domain.periodic[axis] || job.flow.acceleration[axis].is_zero()) continue;
    reading.warnings.push_back(
        locate(root["forcing"]["acceleration"].where,
               "acts on warm and cool fluid alike; for buoyancy, write forcing.gravity instead"));
    break;
  }
  if (!root["heat"]["reference"].exists()) pick_reference_temperature(job.flow);
  if (const CaseNode& solids = root["heat"]["solids"]; !solids.exists() || solids.text == "auto")
    pick_steady_solids(job.flow, job.run.steady || !job.run.confidence.empty());
}

}  // namespace ostro
