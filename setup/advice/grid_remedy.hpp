// How advice names the keys that make a grid or a time step finer.
#pragma once

#include <optional>
#include <string>

#include "setup/case.hpp"

namespace ostro {

/// The key by which the case sets its time step, or would.
std::string key_of_time_step(const Case& flow);

/// The key that sets the finest cells.
std::string grid_key(const Case& flow);

/// Says "set KEY to VALUE", which makes the finest cells at least so many times finer. Given a wall, which is
/// numbered as BoundaryLayer::wall is, it does that for the cells there.
std::string grid_remedy(const Case& flow, double at_least, std::optional<std::size_t> wall = {});

/// The same for the coarsest cells.
std::string coarsest_grid_remedy(const Case& flow, double at_least);

}  // namespace ostro
