#include "setup/estimate/reference_length.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/placement.hpp"
#include "geometry/voxel_rows.hpp"
#include "setup/estimate/drive_timing.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/motion/outline.hpp"

namespace ostro {

double size_of_body(const Body& body, const Case& flow) {
  const Domain& domain = flow.domain;
  if (const auto* sphere = std::get_if<Sphere>(&body.shape)) return 2 * sphere->radius;
  if (const auto* rod = std::get_if<Cylinder>(&body.shape)) return 2 * rod->radius;
  if (const auto* image = std::get_if<Voxels>(&body.shape)) {
    const double voxel = domain.spacing * domain.cells.x / image->solid->extents().x;
    return round_to_digits(mean_pore_chord(*image, domain.dimensions), 2) * voxel;
  }
  if (const Vec3 spin = lasting_spin(body); spin != Vec3{})
    return round_to_digits(swept_diameter(body, domain, spin), 4);
  const Box bounds = bounds_of(body.shape, domain);
  double along = 0;
  double across = longest_side(domain);
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const double end = domain.origin[axis] + domain.cells[axis] * domain.spacing;
    const double extent =
        (std::min(bounds.max[axis], end) - std::max(bounds.min[axis], domain.origin[axis])) *
        (is_mirrored(body, flow, axis) ? 2 : 1);
    if (std::abs(flow.reference.drag_direction[axis]) > std::numbers::sqrt2 / 2) {
      along = extent;
    } else if (extent > 0) {
      across = std::min(across, extent);
    }
  }
  const bool is_bluff = body.fluid_inside || std::holds_alternative<Box>(body.shape);
  return is_bluff || along < domain.spacing ? across : along;
}

double usual_reference_length(const Case& flow) {
  if (!flow.openings.empty()) return 2 * flow.openings.front().radius;
  if (!flow.bodies.empty()) {
    const auto obstacle = std::ranges::find(flow.bodies, false, &Body::fluid_inside);
    const Body& first = obstacle == flow.bodies.end() ? flow.bodies.front() : *obstacle;
    double size = size_of_body(first, flow);
    // Conducting bodies are listed in the order in which they overlap, so a thin board often comes first.
    for (const Body& body : flow.bodies)
      if (first.material && body.material && !body.fluid_inside)
        size = std::max(size, size_of_body(body, flow));
    if (size > 0) return size;
  }
  double length = longest_side(flow.domain);
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    if (!flow.faces[face].kind().is_wall()) continue;
    length = std::min(length, flow.domain.cells[face / 2] * flow.domain.spacing);
  }
  return length;
}

bool is_mirrored(const Body& body, const Case& flow, int axis) {
  const Domain& domain = flow.domain;
  const Box bounds = bounds_of(body.shape, domain), box = bounds_of(Voxels{}, domain);
  const double margin = 1e-3 * domain.spacing;
  const bool low = bounds.min[axis] <= box.min[axis] + margin,
             high = bounds.max[axis] >= box.max[axis] - margin;
  return low != high && flow.faces[2 * axis + (high ? 1 : 0)].kind().is_slip();
}

}  // namespace ostro
