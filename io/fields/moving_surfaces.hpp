// The surfaces of all moving bodies at one time, as a VTK PolyData file that goes with a snapshot.
#pragma once

#include <span>
#include <vector>

#include "core/pose.hpp"
#include "geometry/body_surface.hpp"
#include "io/support/files.hpp"
#include "setup/case.hpp"

namespace ostro {

class MovingSurfaces {
 public:
  /// `grids` has the cells that resolve each body of the case. A large mesh loses what they cannot show.
  MovingSurfaces(const Case& flow, std::span<const Domain> grids);

  /// `states` has an entry for each body of the case.
  void write(NewFile& file, std::span<const BodyState> states, double time) const;

 private:
  struct Part {
    std::size_t number = 0;
    Body body;
    std::vector<Vec3> points;
  };

  Domain domain_;
  std::vector<Part> parts_;
  // These are the same at all times.
  std::vector<std::int32_t> corners_, ends_, bodies_;
};

}  // namespace ostro
