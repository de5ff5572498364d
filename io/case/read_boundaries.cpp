#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "io/case/sections.hpp"
#include "io/case/table_file.hpp"
#include "io/case/text_file.hpp"

namespace ostro {
namespace {

Waveform read_waveform(const CaseNode& section, Reading& reading) {
  Waveform waveform{.ramp = section["ramp"].number(), .repeat = section["repeat"].number() != 0};
  const CaseNode& scale = section["scale"];
  if (!names_a_table(scale)) {
    if (scale.valid) waveform.scale = scale.value;
    if (waveform.repeat && (scale.valid || !scale.exists()))
      reading.faults.add(section["repeat"].where, "needs a CSV file as 'scale'; remove it");
  } else {
    try {
      waveform.table = read_scale_table(scale.text, section, reading);
    } catch (const Error& error) {
      reading.faults.add(scale.where, error.what());
    }
  }
  return waveform;
}

std::optional<InletTurbulence> read_turbulence(const CaseNode& section) {
  if (!section["intensity"].exists()) return std::nullopt;
  InletTurbulence turbulence{.intensity = section["intensity"].number(),
                             .seed = std::uint64_t(section["seed"].number())};
  if (section["length"].valid) turbulence.length = section["length"].number();
  return turbulence;
}

/// A word that names no kind has been reported already, and `fallback` stands in for it.
const BoundaryKind& kind_given(const CaseNode& boundary, BoundaryType fallback) {
  const BoundaryKind* kind = boundary_kind_named(boundary["type"].word());
  return kind != nullptr ? *kind : kind_of(fallback);
}

Face read_face(const CaseNode& node, int axis, const std::optional<Domain>& domain, Reading& reading) {
  Face face{.type = kind_given(node, BoundaryType::wall).type,
            .velocity = node["velocity"].expressions(),
            .pressure = node["pressure"].value,
            .waveform = read_waveform(node, reading),
            .sponge = node["sponge"].number(),
            .where = node.where};
  face.finish = read_wall_finish(node);
  face.turbulence = read_turbulence(node["turbulence"]);
  face.scalars = read_scalar_conditions(node, reading);
  if (face.kind().brings_flow() && !node["velocity"].exists()) {
    reading.faults.add(node.where,
                       fmt::format("a {0} face needs its 'velocity', as in {{type: {0}, velocity: [...]}}",
                                   face.kind().name));
  }
  if (node["type"].valid && face.kind().is_wall()) {
    const std::string fault = fault_of_wall_velocity(face.velocity, axis);
    if (!fault.empty()) reading.faults.add(node["velocity"].where, fault);
  }
  if (domain && face.sponge >= domain->cells[axis] * domain->spacing) {
    reading.faults.add(
        node["sponge"].where,
        fmt::format("is a thickness in metres, and would fill the domain, which is {:g} m long; try {:.3g}",
                    domain->cells[axis] * domain->spacing, 0.15 * domain->cells[axis] * domain->spacing));
  }
  return face;
}

Opening read_opening(const CaseNode& node, const std::optional<Domain>& domain, Reading& reading) {
  Opening opening{.name = node["name"].word(),
                  .center = node["center"].vector(),
                  .normal = read_direction(node["normal"], {1, 0, 0}, reading),
                  .radius = node["radius"].number(),
                  .type = kind_given(node, BoundaryType::pressure).type,
                  .velocity = node["velocity"].expressions(),
                  .flow_rate = node["flow_rate"].value,
                  .pressure = node["pressure"].value,
                  .profile = node["profile"].word() == "parabolic" ? Profile::parabolic : Profile::uniform,
                  .waveform = read_waveform(node, reading),
                  .where = node.where,
                  .turbulence = read_turbulence(node["turbulence"]),
                  .scalars = read_scalar_conditions(node, reading)};
  if (std::ranges::find(face_names, opening.name) != face_names.end()) {
    reading.faults.add(node["name"].where, "is the name of a face of the domain; choose another");
  }
  if (!domain) return opening;
  if (node["center"].valid) check_inside(node["center"], opening.center, *domain, 1, reading);
  if (node["radius"].valid && opening.radius < domain->spacing / 2) {
    reading.faults.add(node["radius"].where,
                       fmt::format("is less than half a cell of {:g} m, so the grid cannot see it; check the "
                                   "unit, or refine the grid",
                                   domain->spacing));
  }
  const double diagonal = domain->spacing * norm(to_real(domain->cells));
  if (node["radius"].valid && opening.radius > diagonal) {
    reading.faults.add(node["radius"].where,
                       fmt::format("is {:g} m, more than the domain's diagonal of {:.3g} m; check the unit",
                                   opening.radius, diagonal));
  }
  return opening;
}

/// The port's velocity, flow rate or pressure, as it is written.
ScaledValue scaled_value_of(const CaseNode& port, int dimensions) {
  const Prescribed prescribed = kind_given(port, BoundaryType::velocity).prescribed;
  ScaledValue scaled{"velocity", {1, {1, -1}}};
  if (prescribed == Prescribed::flow_rate) scaled = {"flow_rate", {1, {dimensions == 2 ? 2 : 3, -1}}};
  if (prescribed == Prescribed::pressure) scaled = {"pressure", {1, {-1, -2, 1}}};
  const CaseNode& value = port[scaled.key];
  double squares = 0;
  bool is_constant = true;
  for (const CaseNode& part : value.children.empty() ? std::span(&value, 1) : std::span(value.children)) {
    if (part.unit && !part.value.is_zero()) scaled.unit = *part.unit;
    is_constant = is_constant && part.value.is_constant();
    if (is_constant) squares += part.value() * part.value();
  }
  if (is_constant) scaled.size = std::sqrt(squares);
  return scaled;
}

}  // namespace

std::vector<std::pair<double, double>> read_scale_table(const std::string& file, const CaseNode& port,
                                                        Reading& reading) {
  return parse_waveform_table(read_small_file(file, table_limit_mebibytes, {}), file,
                              scaled_value_of(port, reading.dimensions), &reading.warnings);
}

std::string fault_of_wall_velocity(const VectorExpression& velocity, int axis) {
  if (velocity.at(axis).is_zero()) return {};
  return fmt::format(
      "a wall slides along itself, so the {} component must be 0; for flow through the face use type: "
      "velocity",
      "xyz"[axis]);
}

std::array<Face, 6> read_faces(const CaseNode& boundaries, const std::optional<Domain>& domain,
                               Reading& reading) {
  std::array<Face, 6> faces;
  std::string missing;
  for (int face = 0; boundaries.valid && face < 6; ++face) {
    const CaseNode& node = boundaries[face_names.at(face)];
    if (face >= 4 && reading.dimensions == 2) {
      if (node.exists())
        reading.faults.add(node.where,
                           "a 2D case has no z faces; remove it, or give domain.size three components");
      continue;
    }
    if (!node.exists() && (face < 4 || reading.dimensions == 3))
      missing += fmt::format(", {}", face_names.at(face));
    if (!node.valid) continue;
    faces.at(face) = read_face(node, face / 2, domain, reading);
    const CaseNode& opposite = boundaries[face_names.at(face % 2 == 0 ? face + 1 : face - 1)];
    if (faces.at(face).kind().is_periodic() && !kind_given(opposite, BoundaryType::periodic).is_periodic()) {
      reading.faults.add(
          node.where,
          fmt::format("is periodic, but {} is not; both faces of an axis are, or neither", opposite.key));
    }
  }
  if (!missing.empty()) {
    reading.faults.add(boundaries.where, fmt::format("lacks {}; name every face, as {}", missing.substr(2),
                                                     listed_choices(boundary_names(BoundaryPlace::face))));
  }
  return faces;
}

std::vector<Opening> read_openings(const CaseNode& list, const std::optional<Domain>& domain,
                                   Reading& reading) {
  check_item_names(list, reading);
  std::vector<Opening> openings;
  for (const CaseNode& node : list.children) {
    if (node.valid) openings.push_back(read_opening(node, domain, reading));
  }
  return openings;
}

}  // namespace ostro
