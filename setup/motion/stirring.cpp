#include "setup/motion/stirring.hpp"

#include <algorithm>
#include <functional>

#include "setup/estimate/drive_timing.hpp"

namespace ostro {

bool only_bodies_stir(const Case& flow) {
  if (!has_moving_bodies(flow)) return false;
  Case rest = flow;
  std::erase_if(rest.bodies, std::mem_fn(&Body::moves));
  return !is_driven(rest);
}

bool has_prescribed_motion(const Case& flow) {
  return std::ranges::any_of(flow.bodies, [](const Body& body) { return body.moves() && !body.is_free(); });
}

bool has_released_bodies(const Case& flow) { return !has_prescribed_motion(flow) && only_bodies_stir(flow); }

}  // namespace ostro
