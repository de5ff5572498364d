// The kinds of motion that have results of their own.
#pragma once

#include <optional>

#include "run/motion/motion_results.hpp"
#include "setup/motion/stirring.hpp"

namespace ostro {

/// Is set if the body turns, or its surface slides round, at a prescribed steady rate.
std::optional<Rotor> rotor_of(const Body& body, const Case& flow);

/// Whether a body goes to and fro without turning, in a fluid that only bodies stir.
bool is_shaken(const Body& body, const Case& flow);

/// Is set to the first rotor if all rotors turn about one line, within a body that holds all the fluid. The
/// other bodies then take up the rotors' torque.
std::optional<std::size_t> rotor_in_vessel(const Case& flow);

}  // namespace ostro
