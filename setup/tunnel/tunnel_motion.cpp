#include "setup/tunnel/tunnel_motion.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/box_tree.hpp"
#include "setup/motion/sweep.hpp"

namespace ostro {

Domain provisional_domain(const ModelSize& size, const Tunnel& tunnel) {
  constexpr int cells_along_body = 64, bodies_along_side = 32, cells = cells_along_body * bodies_along_side;
  Domain domain{.dimensions = tunnel.dimensions, .spacing = longest_side(size.bounds) / cells_along_body};
  if (tunnel.span) domain.spacing = *tunnel.span / std::ceil(*tunnel.span / domain.spacing);
  for (int axis = 0; axis < tunnel.dimensions; ++axis) {
    domain.periodic[axis] = tunnel.span && axis == 2;
    domain.cells[axis] = domain.periodic[axis] ? int(std::lround(*tunnel.span / domain.spacing)) : cells;
    domain.origin[axis] =
        (size.bounds.min[axis] + size.bounds.max[axis] - domain.cells[axis] * domain.spacing) / 2;
  }
  return domain;
}

ModelSize measure_moving_model(const Body& body, const ModelSize& at_rest, const Tunnel& tunnel,
                               double density) {
  Case alone{.domain = provisional_domain(at_rest, tunnel),
             .viscosity = tunnel.viscosity,
             .density = density,
             .bodies = {body}};
  const Vec3 stream = tunnel.speed * tunnel.stream();
  for (int face = 0; face < 2 * tunnel.dimensions; ++face) {
    if (!alone.domain.periodic[face / 2])
      alone.faces.at(face) = {.type = BoundaryType::far_field, .velocity = {stream.x, stream.y, stream.z}};
  }
  const MotionFigures figures = estimate_motion(alone, tunnel.speed).leading();

  ModelSize size = at_rest;
  const Box swept = swept_bounds(body, alone.domain, figures);
  for (int axis = 0; axis < (tunnel.span ? 2 : tunnel.dimensions); ++axis) {
    if (figures.drift[axis] != 0 || !std::isfinite(swept.max[axis] - swept.min[axis])) continue;
    const bool has_ground = tunnel.ground && tunnel.ground->axis == axis;
    size.bounds.min[axis] = has_ground ? std::max(swept.min[axis], tunnel.ground->height) : swept.min[axis];
    size.bounds.max[axis] = swept.max[axis];
  }
  const bool is_free_rotor = body.is_free() && body.motion->free->translates == Bool3{} &&
                             body.motion->free->angular_stiffness == Vec3{};
  if ((figures.is_rotor() || is_free_rotor) && figures.crossing_speed > 0) {
    size = measure_model(size.bounds, tunnel);
    size.reference_length =
        figures.is_rotor() ? figures.length : std::max(size.width, tunnel.is_planar() ? 0 : size.breadth);
    // The cells fill the disc, and do not only cover the blades.
    size.surface = std::max(size.surface, at_rest.surface);
  }
  size.own_speed = body.is_free() ? 0 : figures.surface_speed;
  size.moves = true;
  return size;
}

}  // namespace ostro
