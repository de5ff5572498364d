// `spin` slides a surface along itself, so it describes only a body that looks the same at every angle.
#pragma once

#include "core/domain.hpp"
#include "geometry/body.hpp"

namespace ostro {

/// Throws Error (bad input), at `where`, if the body spins and its surface in the domain is not round about
/// the axis through its centre. Facets of a polygon of 12 or more sides count as round, and so does relief
/// under half a cell, or within the steps of an image.
void require_round_if_spinning(const Body& body, const Domain& domain, const Location& where);

/// The same test as an answer. A body without spin counts as round.
bool is_round_about_spin(const Body& body, const Domain& domain);

}  // namespace ostro
