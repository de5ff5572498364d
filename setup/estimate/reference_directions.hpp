// The directions of drag and lift, where a case gives none.
#pragma once

#include "setup/case.hpp"

namespace ostro {

/// Along the bulk velocity or an oblique free stream, or else the axis that the inflow, the pressures or the
/// force mostly drive the fluid along. Without a drive it is +x. The drag of a body that is towed or falls
/// opposes its way through the fluid, and that of one which swings in still fluid lies along its swing.
Vec3 usual_drag_direction(const Case& flow);

/// Square to the case's drag direction, and away from the ground if there is one. Else it is that direction
/// turned a quarter about z.
Vec3 usual_lift_direction(const Case& flow);

}  // namespace ostro
