// Fits that read the flow at points of a wall. They are made once, and can be read at any number of steps.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/domain.hpp"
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

/// A point of a wall, in metres.
struct WallSite {
  Vec3 position, normal;
  /// A body's place in the voxelization. The six faces of the domain follow the bodies.
  std::uint32_t wall = 0;
  /// For a law of the wall, the height in cells at which the velocity is wanted. Otherwise it is 0.
  float sample_height = 0;
};

/// A weighted sum of the velocities in some cells.
struct VelocitySum {
  Vec3 value;
  double weight = 0;  ///< The sum of the weights.
  Vec3 arm;           ///< The same sum of the cells' offsets from the site.

  /// Returns the sum for the velocity relative to a rigid motion, which has `velocity` at the site.
  [[nodiscard]] Vec3 relative_to(Vec3 velocity, Vec3 spin) const {
    return value - weight * velocity - cross(spin, arm);
  }
};

/// The flow at a site, in SI units.
struct WallReading {
  bool wetted = false;
  double pressure = 0;
  /// The derivative along the normal of a velocity that vanishes on the wall, as the relative one does
  /// where the fluid sticks.
  VelocitySum slope;
  /// The velocity at the sample's height, or half-way across a narrower gap. It has no weight if none was
  /// wanted.
  VelocitySum sample;
};

/// Holds no reference to the geometry. Nothing here is collective, unless the sampler is.
class WallGauges {
 public:
  explicit WallGauges(const Domain& domain) : domain_(domain) {}

  /// Adds a gauge for each site. The sites must lie in the geometry's share, and `finder` must view it.
  void add(const Voxelization& geometry, const FluidFinder& finder, std::span<const WallSite> sites);
  [[nodiscard]] std::size_t size() const { return gauges_.size(); }
  [[nodiscard]] bool is_wetted(std::size_t gauge) const { return gauges_[gauge].blank.wetted; }
  /// Calls the sampler once.
  [[nodiscard]] std::vector<WallReading> read(const CellSampler& sample) const;

  struct Term {
    std::uint32_t cell = 0;  ///< Its place among the cells that are sampled.
    float value = 0, slope = 0;
  };
  struct Gauge {
    WallReading blank;  ///< All of a reading that does not depend on the flow.
    std::vector<Term> fit, sample;
  };

 private:
  std::uint32_t place_of(Int3 cell);
  [[nodiscard]] std::size_t slot_of(Int3 cell) const;

  Domain domain_;
  std::vector<Gauge> gauges_;
  std::vector<Int3> cells_;  ///< Each cell is listed once.
  /// The places of the cells, in a hash table with open addressing.
  std::vector<int> table_ = std::vector<int>(1 << 10, -1);
};

}  // namespace ostro
