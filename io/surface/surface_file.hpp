// A body's surface, with the stresses on it, as a VTK PolyData file.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/pose.hpp"
#include "io/surface/polydata_file.hpp"

namespace ostro {

class Simulation;

struct SurfaceData {
  BodySurface surface;
  std::vector<WallStress> stresses;  ///< For each point on the first rank; none on the others.
  // These two are of a moving body, whose surface is where it is now.
  std::vector<Vec3> velocities;
  Rotation rotation;
};

/// Collective: each rank measures the points that lie in its share.
SurfaceData measure_body_surface(Simulation& simulation, std::size_t body);

/// The same for every body, which `take` gets in turn. `gives_up` is asked often, and must answer alike on
/// all ranks. Returns false if it cut the work short.
bool measure_body_surfaces(Simulation& simulation,
                           const std::function<void(std::size_t body, const SurfaceData&)>& take,
                           const std::function<bool()>& gives_up);

}  // namespace ostro
