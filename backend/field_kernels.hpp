// All that is done to a block's populations besides stepping. Values are in lattice units, and pointers are
// to the device's memory.
#pragma once

#include <cstdint>

#include "backend/grid/patch.hpp"
#include "core/buoyancy.hpp"
#include "core/layout.hpp"
#include "core/moments.hpp"

namespace ostro {

struct FieldView {
  GridLayout layout;
  Int3 origin;    ///< The domain's cell that is the block's first.
  CellBox owned;  ///< In the block's cells.
  Buffer populations;
  /// The block's other buffer, idle between passes, which holds a field of moments at the start.
  void* scratch = nullptr;
  const std::uint32_t* solid = nullptr;  ///< A mask; null if no cell is solid.
  Vec3 force, force_in_zone;             ///< Those of the last collision, as in StepForce.
  Zone zone;
  Buoyancy buoyancy;
};

/// Cells begin + stride * (0 ... extents - 1) of the domain. An array over it runs x fastest.
struct CellGrid {
  Int3 begin, extents, stride{1, 1, 1};
};

/// Cells of one block, each with its position in an array that all blocks share.
struct CellPicks {
  const CellKey* cells = nullptr;
  const std::uint32_t* slots = nullptr;
  int count = 0;
};

struct FieldSums {
  double density = 0, energy = 0, enstrophy = 0;
  Vec3 velocity;
  double least_density = 1e300, most_density = -1e300;
  double most_speed_squared = -1;
  Int3 fastest_cell;

  OSTRO_INLINE void add(const FieldSums& other) {
    density += other.density;
    energy += other.energy;
    enstrophy += other.enstrophy;
    velocity += other.velocity;
    least_density = smaller(least_density, other.least_density);
    most_density = larger(most_density, other.most_density);
    const Int3 a = other.fastest_cell, b = fastest_cell;
    const bool earlier = a.z != b.z ? a.z < b.z : a.y != b.y ? a.y < b.y : a.x < b.x;
    if (other.most_speed_squared > most_speed_squared ||
        (other.most_speed_squared == most_speed_squared && earlier)) {
      most_speed_squared = other.most_speed_squared;
      fastest_cell = a;
    }
  }
};

struct ChangeSums {
  double change_squared = 0, speed_squared = 0, unbounded_cells = 0;

  OSTRO_INLINE void add(const ChangeSums& other) {
    change_squared += other.change_squared;
    speed_squared += other.speed_squared;
    unbounded_cells += other.unbounded_cells;
  }
};

/// A sum of the cells' digests, so it does not depend on their order.
struct HashSums {
  std::uint64_t low = 0, high = 0;

  OSTRO_INLINE void add(const HashSums& other) {
    low += other.low;
    high += other.high;
  }
};

/// The kernels of one lattice, precision and back end.
class FieldKernels {
 public:
  virtual ~FieldKernels() = default;

  /// Puts moments into the scratch field: one for each cell of `box` (in the block's cells), or one for all.
  virtual void stage_moments(const FieldView& view, const CellBox& box, const Moments<double>* moments,
                             bool uniform) = 0;
  /// Sets the populations from the staged moments: their equilibrium, and the stress of their gradients.
  /// A recursive equilibrium has no central moments above the second.
  virtual void initialise(const FieldView& view, double tau, bool is_recursive) = 0;

  /// Replaces the owned cells' populations by their mean with those in the other buffer.
  virtual void take_mean(const FieldView& view) = 0;

  /// Over the owned fluid cells.
  virtual HashSums hash(const FieldView& view, Int3 domain_cells) = 0;

  /// The populations' own moments, in which the velocity is half a force ahead. Only the buoyancy's half is
  /// taken out.
  virtual void pick(const FieldView& view, const CellPicks& picks, Moments<double>* moments) = 0;
  /// Compares the velocities with `remembered` (a Real for each axis and slot), and replaces those. May be
  /// null.
  virtual ChangeSums compare(const FieldView& view, const CellPicks& picks, void* remembered) = 0;

  /// Writes the flow of the block's owned cells among `cells`, which are the domain's, as FlowPlane has it.
  virtual void read_flow(const FieldView& view, const CellBox& cells, const Patch& to) = 0;
  /// Copies the stored values of the grid's owned fluid cells to or from an array with a cell's values
  /// together.
  virtual void save(const FieldView& view, const CellGrid& grid, void* values) = 0;
  virtual void load(const FieldView& view, const CellGrid& grid, const void* values) = 0;

  /// Halo exchange: to[to_places[k]] = from[from_places[k]], for all directions.
  virtual void copy_cells(const Buffer& from, const Place* from_places, const Buffer& to,
                          const Place* to_places, int count) = 0;
  virtual void copy_values(const double* from, const Place* from_places, double* to, const Place* to_places,
                           int count) = 0;
};

}  // namespace ostro
