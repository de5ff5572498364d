// How a refined case, a tunnel or moving bodies are shown: which way is up, and where the bodies and their
// wake lie.
#pragma once

#include <optional>

#include "setup/case.hpp"

namespace ostro::picture {

/// Returns the axis that points away from the ground, or else that of the lift. It is not set for a plain
/// case, or one without an obstacle. In a closed box with moving bodies it is that of gravity or of a rotor.
std::optional<int> up_axis(const Case& flow);

/// The part of a plane that shows the obstacles from the side.
struct SideView {
  int normal = 2;
  Box cutout;
};

/// It is set where up_axis() is, but for that closed box.
std::optional<SideView> side_view(const Case& flow);

/// Returns the axis about which a body spins steadily, if it does.
std::optional<int> rotor_axis(const Body& body);

/// Returns a point through which cuts show a moving body well: on a rotor's axis where it reaches farthest
/// out, or else in the body's middle at the start.
Vec3 telling_point_of(const Body& body, const Domain& domain);

/// Returns the axis across the plane that shows most of a moving body's path, the stream and gravity.
int normal_to_motion(const Case& flow, const Body& body);

}  // namespace ostro::picture
