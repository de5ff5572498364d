// The places at which estimates sample a case's expressions.
#pragma once

#include <vector>

#include "core/domain.hpp"
#include "geometry/body.hpp"

namespace ostro {

Box box_of_domain(const Domain& domain);
Box box_of_face(const Domain& domain, int face);
/// In 2D it is an area.
double volume_of_domain(const Domain& domain);

/// The midpoints of count^d equal parts of a box, flat ones too. An odd count includes its centre.
std::vector<Vec3> midpoints_in(const Box& box, int count);

}  // namespace ostro
