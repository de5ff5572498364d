// What a case with `tunnel` states itself: the stream, the ground and the bodies' shapes.
#pragma once

#include <optional>
#include <vector>

#include "io/case/conform.hpp"
#include "setup/tunnel/tunnel.hpp"
#include "setup/tunnel/tunnel_box.hpp"

namespace ostro {

struct StatedTunnel {
  Tunnel tunnel;
  GivenDomain domain;
  std::vector<Shape> shapes;  ///< One for each body, like the sizes.
  std::vector<ModelSize> models;
};

/// The document is conformed and has no faults so far. Returns nothing if it adds one.
std::optional<StatedTunnel> read_tunnel(const CaseNode& root, Reading& reading);

/// The result of a body that settles as its heating does. It is null for one that gives off no heat.
const char* heat_result_of(const CaseNode& body);

}  // namespace ostro
