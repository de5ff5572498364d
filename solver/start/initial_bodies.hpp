// Moving bodies in a potential start. A stream that began by passing through a body would be stopped there in
// one step, with a bang and a kick. So the bodies count as solids while the start is solved.
#pragma once

#include "backend/motion/frame.hpp"
#include "solver/start/initial_flow.hpp"

namespace ostro {

/// Collective. Marks the cells that the bodies cover as solid. The ports lose their links in those cells, and
/// gain one for each side through which a body pushes fluid.
void cover_moving_bodies(const Level& level, const BodyFrame& bodies, HostGrid& grid, const Patch& flow,
                         std::vector<PortLink>& ports);

/// Makes those cells fluid again, with the velocity of their body.
void uncover_moving_bodies(const InitialFlow& start, const BodyFrame& bodies);

}  // namespace ostro
