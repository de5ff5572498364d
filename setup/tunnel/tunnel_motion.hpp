// What a body's motion adds to its sizes in a tunnel.
#pragma once

#include "core/domain.hpp"
#include "setup/tunnel/tunnel.hpp"

namespace ostro {

/// A box round the body, with the tunnel's span, that stands in for the domain until that is picked.
Domain provisional_domain(const ModelSize& size, const Tunnel& tunnel);

/// Returns the sizes of a moving body, given those that it has at rest. Its bounds take in all that it
/// sweeps, unless it travels on for ever, and a rotor counts as the disc that it sweeps.
ModelSize measure_moving_model(const Body& body, const ModelSize& at_rest, const Tunnel& tunnel,
                               double density);

}  // namespace ostro
