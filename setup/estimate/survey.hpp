// Surveys the passages between a case's ports, on a coarse copy of them.
#pragma once

#include <optional>
#include <span>

#include "setup/estimate/ports.hpp"

namespace ostro {

/// Joins about `stride` cells into one, such that the narrowest pair of faces keeps its distance.
Domain coarsened(const Domain& domain, double stride);

/// `peaks` are the ports' values at their strongest. Nothing if no path joins an inlet to an outlet.
std::optional<Survey> survey_passages(const Case& flow, std::span<const Port> ports,
                                      std::span<const double> peaks);

}  // namespace ostro
