// The reference length, where a case gives none.
#pragma once

#include "setup/case.hpp"

namespace ostro {

/// The first opening's diameter, or else the size of the first obstacle or body, or else the least distance
/// across the domain from a wall.
double usual_reference_length(const Case& flow);

/// A diameter, a chord or a pore size.
double size_of_body(const Body& body, const Case& flow);

/// Whether a slip face across the axis cuts the body, which then stands for itself and its mirror image.
bool is_mirrored(const Body& body, const Case& flow, int axis);

}  // namespace ostro
