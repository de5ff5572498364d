// How fast a case will flow, and what pressures that takes.
#pragma once

#include "setup/scaling.hpp"

namespace ostro {

/// Fills in all of Scaling that does not depend on the time step, given its pressure level and reference
/// length.
void estimate_flow(const Case& flow, Scaling& scaling);

/// The slow part of that, for Case::survey.
std::shared_ptr<const std::optional<Survey>> survey_case(const Case& flow, const Units& units);

}  // namespace ostro
