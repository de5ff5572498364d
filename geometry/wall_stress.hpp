// Pressure and shear stress on a surface, from the flow in the cells beside it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/domain.hpp"
#include "geometry/body_surface.hpp"
#include "geometry/neighbourhood.hpp"
#include "geometry/voxelize.hpp"

namespace ostro {

struct CellFlow {
  Vec3 velocity;
  double pressure = 0;
};

/// Gives the flow in fluid cells, in SI units. It is called on the thread that asked for the stresses, and
/// equally often on all ranks. Each names cells within the margin of its share, or none.
using CellSampler = std::function<std::vector<CellFlow>(std::span<const Int3> cells)>;

/// The stresses are in Pa, and are zero where no fluid touches the surface.
struct WallStress {
  bool wetted = false;
  double pressure = 0;
  Vec3 shear;  ///< The tangential traction of the fluid on the body.
};

/// `number` is the body's place in the voxelization.
struct SurfaceOfBody {
  const BodySurface& surface;
  const Body& body;
  std::size_t number = 0;
};

/// Each point has a fit of its own. But where a surface has many points in a cell, which can tell nothing
/// new, there is a fit every half cell, and the stresses are linear between those.
class WallStressMeter {
 public:
  /// The viscosity is the dynamic one.
  WallStressMeter(const Domain& domain, const Voxelization& geometry, double viscosity, CellSampler sample);

  /// This is collective. For each surface it returns a stress for each point on the first rank, and none on
  /// the others.
  [[nodiscard]] std::vector<std::vector<WallStress>> measure(std::span<const SurfaceOfBody> surfaces) const;

 private:
  struct Site {
    std::uint32_t surface = 0, point = 0;
    WallStress stress;
  };

  /// This is collective, and all ranks name the same sites. It stores their stresses on the first.
  void fit(std::span<const SurfaceOfBody> surfaces, std::vector<Site> sites,
           std::vector<std::vector<WallStress>>& stresses) const;

  const Domain& domain_;
  const Voxelization& geometry_;
  FluidFinder finder_;
  double viscosity_;
  CellSampler sample_;
};

/// A body on the grid; `number` is its place in the voxelization.
struct PlacedBody {
  const Domain& domain;
  const Voxelization& geometry;
  const Body& body;
  std::size_t number = 0;
};

/// WallStressMeter::measure for one surface.
std::vector<WallStress> measure_wall_stress(const PlacedBody& placed, const BodySurface& surface,
                                            double viscosity, const CellSampler& sample);

}  // namespace ostro
