#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/spelling.hpp"
#include "io/case/sections.hpp"
#include "setup/capabilities.hpp"
#include "setup/picks/picks.hpp"
#include "setup/viscosity.hpp"

namespace ostro {
namespace {

constexpr double most_cells = 1e13;

/// Whether a count of cells is whole, to the six digits with which a spacing may be written.
bool is_whole_count(double count) {
  return count > 0.5 && std::abs(count - std::round(count)) <= std::min(5e-6 * count, 0.02);
}

/// Offers the sizes that fit this spacing, and the nearest spacing that fits this size, if one is near.
std::string offer_grids(Vec3 size, double spacing, int dimensions) {
  Vec3 below;
  Vec3 above;
  for (int axis = 0; axis < dimensions; ++axis) {
    const double count = size[axis] / spacing;
    below[axis] = spacing * (is_whole_count(count) ? std::round(count) : std::max(1.0, std::floor(count)));
    above[axis] = spacing * (is_whole_count(count) ? std::round(count) : std::ceil(count));
  }
  std::string offer = "the nearest sizes that fit are " + format_list(below, dimensions);
  if (!(above == below)) offer += " and " + format_list(above, dimensions);
  const double along_x = std::round(size.x / spacing);
  for (int step = 0; step < std::min(along_x, 4000.0); ++step) {
    const int change = step % 2 == 0 ? -step / 2 : step / 2 + 1;
    const Vec3 cells = (along_x + change) / size.x * size;
    if (is_whole_count(cells.y) && (dimensions == 2 || is_whole_count(cells.z))) {
      return offer + fmt::format(", or keep the size with cells: {} (spacing {:.9g})",
                                 format_list(cells, dimensions), size.x / cells.x);
    }
  }
  return offer;
}

void read_numerics(const CaseNode& root, Reading& reading, Numerics& numerics) {
  const CaseNode& section = root["numerics"];
  const auto is_auto = [](const CaseNode& node) { return !node.exists() || node.word("auto") == "auto"; };
  const CaseNode& initial = root["initial"];
  Automatic& automatic = numerics.automatic = {
      .collision = is_auto(section["collision"]),
      .lattice = is_auto(section["lattice"]),
      .les = is_auto(section["les"]["model"]),
      .magic = is_auto(section["magic"]),
      .precision = is_auto(section["precision"]),
      .time_step = true,
      .outlets = is_auto(section["outlets"]),
      .start = !initial["velocity"].exists() && !initial["pressure"].exists() && !initial["from"].exists(),
      .wall_model = is_auto(section["wall_model"])};
  if (!automatic.collision) numerics.collision = section["collision"].word();
  const std::string usual_lattice = default_lattice(numerics.collision, reading.dimensions == 3 ? 3 : 2);
  numerics.lattice = automatic.lattice ? usual_lattice : section["lattice"].word();
  const std::vector<Int3> velocities = lattice_velocities(numerics.lattice);
  const int dimensions =
      std::ranges::any_of(velocities, [](Int3 velocity) { return velocity.z != 0; }) ? 3 : 2;
  if (reading.dimensions != 0 && dimensions != reading.dimensions) {
    reading.faults.add(section["lattice"].where,
                       fmt::format("{} is a {}D lattice, but domain.size has {} components; use {}",
                                   numerics.lattice, dimensions, reading.dimensions, usual_lattice));
  } else if (const std::string why = why_unsuited(numerics); !why.empty()) {
    reading.faults.add(section["lattice"].where, why);
  }
  if (!automatic.precision) numerics.precision = section["precision"].word();
  if (!automatic.outlets)
    numerics.outlets =
        Outlets(std::ranges::find(outlet_names, section["outlets"].word()) - outlet_names.begin());
  numerics.wall_model = section["wall_model"].word() == "log_law";
  numerics.is_vreman = section["les"]["model"].word() == "vreman";
  if (numerics.is_vreman || section["les"]["model"].word() == "smagorinsky")
    numerics.smagorinsky = section["les"]["constant"].number(usual_smagorinsky_constant);
  if (section["derivative_order"].valid)
    numerics.derivative_order = std::stoi(section["derivative_order"].text);
  numerics.magic = optional_number(section["magic"]);
  numerics.lattice_velocity = optional_number(section["lattice_velocity"]);
  numerics.tau = optional_number(section["tau"]);
  numerics.time_step = optional_number(section["time_step"]);
  numerics.where = root["fluid"]["viscosity"].where;
  for (const char* key : {"lattice_velocity", "tau", "time_step"}) {
    if (!section[key].exists()) continue;
    numerics.where = section[key].where;
    automatic.time_step = false;
  }
}

Reference read_reference(const CaseNode& section, Reading& reading) {
  Reference reference{optional_number(section["velocity"]), optional_number(section["length"]),
                      optional_number(section["area"])};
  reference.drag_direction = read_direction(section["drag_direction"], reference.drag_direction, reading);
  reference.lift_direction = read_direction(section["lift_direction"], reference.lift_direction, reading);
  reference.temperature_difference = optional_number(section["temperature_difference"]);
  return reference;
}

void read_start(const CaseNode& section, const std::optional<Domain>& domain, Reading& reading, Case& flow) {
  flow.initial_velocity = section["velocity"].expressions();
  flow.potential_start = section["velocity"].word() == "potential";
  flow.developed_start = section["velocity"].word() == "developed";
  flow.consistent_pressure = section["pressure"].word() == "consistent";
  if (section["pressure"].valid && !flow.consistent_pressure)
    flow.initial_pressure = section["pressure"].value;

  const CaseNode& eddies = section["perturbation"];
  flow.may_nudge = !eddies["amplitude"].exists();
  flow.numerics.automatic.eddies = flow.may_nudge && !section["from"].exists();
  if (eddies["amplitude"].number() == 0) return;
  flow.perturbation = {eddies["amplitude"].number(), optional_number(eddies["length"]),
                       std::uint64_t(eddies["seed"].number())};
  if (domain && eddies["length"].valid && eddies["length"].number() < 2 * domain->spacing) {
    reading.faults.add(
        eddies["length"].where,
        fmt::format("is less than two cells of {:g} m, so the grid cannot hold such eddies; try {:g}",
                    domain->spacing, 8 * domain->spacing));
  }
}

Execution read_execution(const CaseNode& section, const std::optional<Domain>& domain, Reading& reading) {
  const std::string backend = section["backend"].word();
  const std::string storage = section["storage"].word();
  Execution execution{.backend = backend_named(backend),
                      .threads = int(section["threads"].number()),
                      .steps_per_pass = int(section["steps_per_pass"].number()),
                      .storage = storage == "dense"    ? Storage::dense
                                 : storage == "sparse" ? Storage::sparse
                                                       : Storage::automatic,
                      .where = section.where};
  if (const std::optional<double> gpu = optional_number(section["gpu"])) execution.gpu = int(*gpu);
  const CaseNode& blocks = section["blocks"];
  if (!blocks.valid || blocks.children.empty()) return execution;
  execution.blocks = read_counts(blocks, 1);
  if (volume(execution.blocks) > 4096)
    reading.faults.add(blocks.where, "makes more than the limit of 4096 blocks");
  for (int axis = 0; domain && axis < 3; ++axis) {
    if (execution.blocks[axis] <= domain->cells[axis]) continue;
    reading.faults.add(blocks.where, fmt::format("cannot make {} blocks of the {} cells along {}",
                                                 execution.blocks[axis], domain->cells[axis], "xyz"[axis]));
  }
  return execution;
}

/// A viscosity is kinematic, unless its unit is that of a dynamic one.
void read_fluid(const CaseNode& fluid, Reading& reading, Case& flow) {
  const CaseNode& viscosity = fluid["viscosity"];
  flow.density = fluid["density"].number(flow.density);
  if (viscosity.valid && viscosity.value.uses_position()) {
    if (viscosity.unit && viscosity.unit->dimension == dynamic_viscosity)
      return reading.faults.add(viscosity.where,
                                "varies in space, so it must be kinematic; divide it by the density");
    flow.viscosity_field = {viscosity.value, viscosity.where};
    if (reading.faults.empty()) flow.viscosity = viscosity_range(flow)[0];
    return;
  }
  flow.viscosity = viscosity.number();
  if (!viscosity.valid || !viscosity.unit || viscosity.unit->dimension != dynamic_viscosity) return;
  flow.viscosity = without_rounding_error(flow.viscosity / flow.density);
  if (fluid["density"].exists()) return;
  reading.faults.add(viscosity.where, "is a dynamic viscosity, so the fluid needs its 'density' too");
}

}  // namespace

std::optional<Domain> read_domain(const CaseNode& root, Reading& reading) {
  const CaseNode& section = root["domain"];
  const CaseNode& resolution = section[section["cells"].exists() ? "cells" : "spacing"];
  if (!section["size"].valid || !resolution.valid || section["origin"].is_faulty()) return std::nullopt;
  const Vec3 size = section["size"].vector();
  const double spacing = resolution.key == "cells" ? size.x / resolution.vector().x : resolution.number();
  const Vec3 counts = resolution.key == "cells" ? resolution.vector() : size / spacing;
  if (std::max({counts.x, counts.y, counts.z}) > 1e8 ||
      counts.x * counts.y * std::max(counts.z, 1.0) > most_cells) {
    reading.faults.add(
        resolution.where,
        fmt::format("makes {} cells, beyond the limits of 1e8 along an axis and 1e13 in all; check the units",
                    format_list(counts, reading.dimensions)));
    return std::nullopt;
  }
  Domain domain{.dimensions = reading.dimensions, .origin = section["origin"].vector()};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const double count = size[axis] / spacing;
    if (!is_whole_count(count) || std::round(count) != std::round(counts[axis])) {
      const std::string what =
          fmt::format("cells are cubes, and the size {:g} along {} holds {:.7g} of side {:g}", size[axis],
                      "xyz"[axis], count, spacing);
      reading.faults.add(resolution.where, what + "; " + offer_grids(size, spacing, domain.dimensions));
      return std::nullopt;
    }
    domain.cells[axis] = int(std::round(count));
    domain.periodic[axis] =
        root["boundaries"][face_names[2 * std::size_t(axis)]]["type"].word() == "periodic";
  }
  // The same grid gives the same bits, whether its spacing or its cells were written.
  domain.spacing = without_rounding_error(size.x / domain.cells.x);
  if (domain.spacing < 1e-15 || norm(domain.origin) > 1e12 * domain.spacing) {
    reading.faults.add(resolution.where,
                       "the cells are too small to tell apart at this origin; check the units, or move the "
                       "origin nearer to 0");
    return std::nullopt;
  }
  return domain;
}

void read_settings(const CaseNode& root, const std::optional<Domain>& domain, Reading& reading, Case& flow) {
  flow.domain = domain.value_or(Domain{});
  flow.domain_where = root["domain"][root["domain"]["cells"].exists() ? "cells" : "spacing"].where;
  read_fluid(root["fluid"], reading, flow);
  flow.reference = read_reference(root["reference"], reading);
  read_numerics(root, reading, flow.numerics);
  check_moment_keys(root, flow.numerics, reading);
  read_start(root["initial"], domain, reading, flow);
  flow.execution = read_execution(root["execution"], domain, reading);
}

Vec3 read_direction(const CaseNode& node, Vec3 otherwise, Reading& reading) {
  const Vec3 direction = node.vector(otherwise);
  if (norm(direction) > 1e-100) return direction / norm(direction);
  reading.faults.add(node.where, "is a direction, so it cannot be all zeros");
  return otherwise;
}

void check_item_names(const CaseNode& list, Reading& reading) {
  std::map<std::string, int> lines;
  for (const CaseNode& item : list.children) {
    const CaseNode& name = item["name"];
    if (!name.valid) continue;
    if (name.text.find('.') != std::string::npos) {
      reading.faults.add(name.where,
                         "points part the steps of a path, so a name cannot hold one; use _ instead");
    } else if (const auto [first, is_new] = lines.emplace(lower_case(name.text), name.where.line); !is_new) {
      reading.faults.add(name.where,
                         fmt::format("the item on line {} has this name too; choose another", first->second));
    }
  }
}

bool check_inside(const CaseNode& node, Vec3 point, const Domain& domain, double margin, Reading& reading) {
  const Vec3 position = (point - domain.origin) / domain.spacing;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (position[axis] >= -margin && position[axis] <= domain.cells[axis] + margin) continue;
    reading.faults.add(node.where,
                       fmt::format("{} = {:g} lies outside the domain, which reaches from {:g} to {:g} m",
                                   "xyz"[axis], point[axis], domain.origin[axis],
                                   domain.origin[axis] + domain.cells[axis] * domain.spacing));
    return false;
  }
  return true;
}

std::string format_list(Vec3 vector, int dimensions) {
  return dimensions == 2 ? fmt::format("[{:.9g}, {:.9g}]", vector.x, vector.y)
                         : fmt::format("[{:.9g}, {:.9g}, {:.9g}]", vector.x, vector.y, vector.z);
}

}  // namespace ostro
