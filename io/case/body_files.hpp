// The bodies whose shapes come from mesh and image files.
#pragma once

#include <optional>
#include <span>

#include "core/domain.hpp"
#include "geometry/body.hpp"
#include "io/case/conform.hpp"

namespace ostro {

/// Applies the body's unit, scale, rotation and translation. Throws Error (bad input).
void place_points(std::span<Vec3> points, const CaseNode& body, Reading& reading);

/// Each returns nothing if a key that it needs is faulty, and throws Error (bad input) for other faults.
std::optional<Shape> read_mesh_body(const CaseNode& body, const std::optional<Domain>& domain,
                                    Reading& reading);
std::optional<Shape> read_image_body(const CaseNode& body, const std::optional<Domain>& domain,
                                     Reading& reading);

}  // namespace ostro
