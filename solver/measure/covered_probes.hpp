// Probes that lie within a moving body for a while. They read its velocity, and nothing else, so that the
// velocity's signal has no gaps and the fictitious fluid never shows. As in a resting body, a point counts as
// inside from half a cell under the surface.
#pragma once

#include "solver/measure/point_meter.hpp"
#include "solver/scalar_measurements.hpp"

namespace ostro {

class Hierarchy;
class MovingBodies;

/// `states` are those of the samples' step, in SI units. Probes without samples are passed over.
void cover_probes(const Hierarchy& levels, const MovingBodies& motion, std::span<const BodyState> states,
                  ProbeSamples& samples);

/// Does the same for the present scalars. A body that has a temperature keeps showing it.
void cover_probes(const Hierarchy& levels, const MovingBodies& motion, std::vector<ProbeScalars>& scalars);

}  // namespace ostro
