#include "io/case/read_tunnel.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "geometry/box_tree.hpp"
#include "io/case/sections.hpp"
#include "setup/tunnel/tunnel_motion.hpp"

namespace ostro {
namespace {

Error tunnel_fault(const CaseNode& node, const std::string& message) {
  return {ExitCode::bad_input, message, node.where};
}

std::optional<Vec3> optional_vector(const CaseNode& node) {
  return node.exists() ? std::optional(node.vector()) : std::nullopt;
}

std::optional<TunnelGround> read_ground(const CaseNode& root, int dimensions) {
  const CaseNode& section = root["tunnel"]["ground"];
  if (!section.exists()) return std::nullopt;
  const int axis = section["x"].exists() ? 0 : section["y"].exists() ? 1 : 2;
  const CaseNode& height = section[std::string(1, "xyz"[axis])];
  if (axis >= dimensions) throw tunnel_fault(height, "a 2D case has no z; give the ground's y");
  if (root["tunnel"]["velocity"].vector()[axis] != 0) {
    throw tunnel_fault(root["tunnel"]["velocity"],
                       fmt::format("must run along the ground, so its {} component must be 0", height.key));
  }
  if (const CaseNode& angle = root["tunnel"]["angle_of_attack"]; angle.number() != 0)
    throw tunnel_fault(angle,
                       "turns the stream, which must run along the ground; turn the body with 'rotate'");
  const CaseNode& origin = root["domain"]["origin"];
  if (origin.exists() &&
      std::abs(origin.vector()[axis] - height.number()) > 1e-9 * (1 + std::abs(height.number()))) {
    throw tunnel_fault(height,
                       fmt::format("is {:g}, but domain.origin puts the floor at {:g}; make them agree",
                                   height.number(), origin.vector()[axis]));
  }
  return TunnelGround{axis, height.number(), section["moving"].number() != 0};
}

/// Lift points away from the ground, or else a quarter turn about z from the stream.
Vec3 read_up(const CaseNode& root, const Tunnel& tunnel) {
  const CaseNode& given = root["tunnel"]["up"];
  Vec3 up = tunnel.axis.x == 0 && tunnel.axis.y == 0 ? Vec3{0, 1, 0} : cross({0, 0, 1}, tunnel.axis);
  up = given.vector(tunnel.ground ? inward_normal(2 * tunnel.ground->axis) : up);
  const Vec3 across = up - dot(up, tunnel.axis) * tunnel.axis;
  if (!(norm(across) > 1e-6 * norm(up))) throw tunnel_fault(given, "must point across the stream");
  return across / norm(across);
}

std::optional<double> read_tunnel_span(const CaseNode& root, const Tunnel& tunnel) {
  const CaseNode& span = root["tunnel"]["span"];
  const bool is_periodic = root["boundaries"]["z_min"]["type"].word() == "periodic";
  if (!span.exists() && !(is_periodic && root["domain"]["size"].exists() && tunnel.dimensions == 3))
    return std::nullopt;
  if (tunnel.dimensions == 2)
    throw tunnel_fault(span, "is for a 3D case; give tunnel.velocity three components, or remove it");
  const CaseNode& cause = span.exists() ? span : root["boundaries"]["z_min"];
  if (tunnel.ground && tunnel.ground->axis == 2)
    throw tunnel_fault(cause, "makes z periodic, so the ground cannot lie across z; give the ground's y");
  if (tunnel.axis.x == 0 && tunnel.axis.y == 0)
    throw tunnel_fault(cause, "makes z periodic, so the stream must have a part along x or y");
  return root["domain"]["size"].exists() ? root["domain"]["size"].vector().z : span.number();
}

Tunnel read_stream(const CaseNode& root, int dimensions) {
  const CaseNode& section = root["tunnel"];
  const Vec3 velocity = section["velocity"].vector();
  if (!(norm(velocity) > 1e-30))
    throw tunnel_fault(section["velocity"], "cannot be all zeros; a tunnel needs a stream");
  Tunnel tunnel{.dimensions = dimensions,
                .speed = norm(velocity),
                .axis = velocity / norm(velocity),
                .angle_of_attack = section["angle_of_attack"].number() * std::numbers::pi / 180,
                .ground = read_ground(root, dimensions)};
  tunnel.up = read_up(root, tunnel);
  tunnel.span = read_tunnel_span(root, tunnel);
  return tunnel;
}

void refuse_unless_model(const CaseNode& body, const Tunnel& tunnel) {
  const char* remedy = "; give 'domain' and 'boundaries' in place of 'tunnel'";
  if (body["voxels"].exists())
    throw tunnel_fault(body["voxels"],
                       std::string("an image fills a domain, so no tunnel fits round it") + remedy);
  if (body["inside"].word() == "fluid")
    throw tunnel_fault(body["inside"], std::string("a tunnel's stream flows round its bodies") + remedy);
  if (body["solid"].word() == "below")
    throw tunnel_fault(body["solid"],
                       std::string("terrain fills a domain, so no tunnel fits round it") + remedy);
  if (body["shape"].word() == "polygon" && tunnel.dimensions == 3 && !tunnel.span) {
    throw tunnel_fault(
        body["shape"],
        "a polygon spans all z; give tunnel.span, or two components to tunnel.velocity for a 2D case");
  }
}

/// A viscosity that varies counts with its value at the body.
double viscosity_at(const CaseNode& fluid, Vec3 position) {
  const CaseNode& given = fluid["viscosity"];
  const double value = evaluate(VectorExpression{given.value}, position).x;
  if (!(value > 0)) throw tunnel_fault(given, "must be above 0 at the body");
  return given.unit && given.unit->dimension == dynamic_viscosity ? value / fluid["density"].number() : value;
}

double highest_exchanged_prandtl(const CaseNode& root, double viscosity) {
  const CaseNode& fluid = root["fluid"];
  const Material material{fluid["conductivity"].number(), fluid["density"].number(),
                          fluid["specific_heat"].number()};
  double least = HUGE_VAL;
  const auto take = [&](double diffusivity) {
    if (diffusivity > 0) least = std::min(least, diffusivity);
  };
  for (const CaseNode& body : root["bodies"].children) {
    if (heat_result_of(body) != nullptr) take(material.diffusivity());
    for (const CaseNode& species : root["species"].children)
      if (body["species"][species["name"].text].exists()) take(species["diffusivity"].number());
  }
  return viscosity / least;
}

void take_in_motions(const CaseNode& root, Reading& reading, StatedTunnel& stated) {
  const double density = root["fluid"]["density"].number(1);
  for (std::size_t number = 0; number < stated.models.size(); ++number) {
    const CaseNode& node = root["bodies"].children[number];
    if (!node["motion"].exists() && !node["spin"].exists()) continue;
    ModelSize& size = stated.models[number];
    Body body = make_body(stated.shapes[number], node, provisional_domain(size, stated.tunnel), reading);
    if (!body.motion || !reading.faults.empty()) continue;
    if (std::optional<FreeMotion>& free = body.motion->free)
      free->gravity = root["forcing"]["gravity"].vector();
    size = measure_moving_model(body, size, stated.tunnel, density);
  }
}

StatedTunnel read_stated_tunnel(const CaseNode& root, Reading& reading) {
  const CaseNode& domain = root["domain"];
  StatedTunnel stated{read_stream(root, reading.dimensions),
                      {optional_vector(domain["origin"]), optional_vector(domain["size"]),
                       optional_vector(domain["cells"]), optional_number(domain["spacing"])}};
  Tunnel& tunnel = stated.tunnel;
  if (root["bodies"].children.empty())
    throw tunnel_fault(root["tunnel"],
                       "takes its size from the bodies, and there are none; add one under 'bodies'");
  for (const CaseNode& body : root["bodies"].children) {
    refuse_unless_model(body, tunnel);
    ModelSize& size = stated.models.emplace_back(
        measure_model(stated.shapes.emplace_back(read_free_shape(body, reading)), tunnel));
    // A cambered nose reaches a little past the chord line's end.
    if (body["naca"].exists()) size.reference_length = body["unit"].number(1) * body["scale"].number(1);
    if (const std::optional<TunnelGround>& ground = tunnel.ground;
        ground && size.bounds.max[ground->axis] <= ground->height) {
      throw tunnel_fault(
          body, fmt::format("reaches up to {} = {:g} m, so it lies under the ground; move one of them",
                            "xyz"[ground->axis], size.bounds.max[ground->axis]));
    }
    if (!(size.wake_width() > 1e-12 && size.breadth > 0 && size.reference_length > 0))
      throw tunnel_fault(body, "has no size in the stream; check its coordinates and 'unit'");
  }
  const Box& first = stated.models.front().bounds;
  tunnel.viscosity = viscosity_at(root["fluid"], 0.5 * (first.min + first.max));
  tunnel.prandtl = highest_exchanged_prandtl(root, tunnel.viscosity);
  take_in_motions(root, reading, stated);
  return stated;
}

}  // namespace

const char* heat_result_of(const CaseNode& body) {
  const auto heats = [&](const char* key) { return body[key].exists() && !body[key].value.is_zero(); };
  if (body["temperature"].exists() || (heats("power") && body["material"].exists())) return "heat_flow";
  return heats("power") || heats("heat_flux") ? "nusselt" : nullptr;
}

std::optional<StatedTunnel> read_tunnel(const CaseNode& root, Reading& reading) {
  try {
    StatedTunnel stated = read_stated_tunnel(root, reading);
    if (reading.faults.empty()) return stated;
  } catch (const Error& error) {
    if (error.code() != ExitCode::bad_input) throw;
    reading.faults.add(root["tunnel"].where, error);
  }
  return std::nullopt;
}

}  // namespace ostro
