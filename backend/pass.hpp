// One pass over a block: all that the stepping kernels are told. Pointers are to the device's memory.
//
// The dense kernel takes every cell for plain fluid between the grid's resting walls. The listed kernel does
// the cells that this gets wrong: those with links and, in a pass of several steps, the shell of cells that
// they can reach. It starts from the same source and goes stage by stage through two compact buffers.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "boundary/link.hpp"
#include "boundary/momentum_exchange.hpp"
#include "boundary/resting_wall.hpp"
#include "boundary/wall_debt.hpp"
#include "core/buoyancy.hpp"
#include "core/layout.hpp"
#include "core/moments.hpp"
#include "streaming/window.hpp"

namespace ostro {

inline constexpr int chunk_size = 128;

/// Up to chunk_size listed cells in a row of the list, and their links.
struct alignas(16) Chunk {
  std::uint32_t first_cell = 0, cells = 0, first_link = 0, links = 0;
};

struct CellList {
  const CellKey* cells = nullptr;
  const RestingLinks* resting = nullptr;  ///< One for each cell; null if none has any.
  const Chunk* chunks = nullptr;
  int chunk_count = 0;
};

/// In order of their cells.
struct LinkTable {
  const Link* links = nullptr;
  const LinkTerms* terms = nullptr;
  BoundaryMemory memory;          ///< It starts with the links' values, in their order.
  const float* kappas = nullptr;  ///< Of the resting links.
  const WallCell* wall_cells = nullptr;
  /// For each wall cell, the mass that its other links would let in if the fluid moved with their surfaces.
  const double* sliding = nullptr;
  std::uint32_t first_curvature = 0;  ///< In `memory`. The parabolic rule has one for each of `kappas`.
  WallRule wall_rule = WallRule::central;
  const Surface* surfaces = nullptr;
};

inline constexpr int omega_margin = 256;

struct Medium {
  double omega = 1, omega_odd = 1;
  double smagorinsky = 0;  ///< The constant of the eddy viscosity; 0 for none.
  /// Picks the general kernels, which a force and an eddy viscosity need, and so does a sponge between
  /// walls or on the axis that windows march along.
  bool general = false;
  /// Null unless there is a sponge: Real values by cell along each axis, of which a cell's omega is the
  /// least. Each table may be read up to omega_margin cells past its ends.
  const void* omega_along[3] = {};
  CellBox clear;  ///< The cells that no sponge reaches.
  /// Only the general kernels read it. Its cells must be listed, unless it is everywhere; then a pass must be
  /// of one step. Its rates stand in place of the sponges'.
  Zone zone;
  int collision = 0;             ///< Its position in the list of operators, for kernels that hold several.
  double spared_omega = 0;       ///< As in Site.
  bool has_equal_rates = false;  ///< As in Site.
  bool is_vreman = false;        ///< Whether the eddy viscosity is Vreman's, which needs stored moments.
  Buoyancy buoyancy;             ///< Only the general kernels read it. It adds to any other force.

  [[nodiscard]] OSTRO_INLINE bool has_sponge() const { return omega_along[0] != nullptr; }
};

struct StepForce {
  /// On the cells outside a zone of forces, in both kinds of arithmetic, since a conversion costs a GPU more
  /// than a multiplication.
  double as_double[3] = {};
  float as_float[3] = {};
  std::uint32_t step = 0;  ///< The step's number, which seeds the rounding of 16-bit moments.
  double in_zone[3] = {};
};

/// What changes from step to step, in and out: a row for each step.
struct StepRows {
  const double* signals = nullptr;
  const StepForce* force = nullptr;
  Tally* tallies = nullptr;
  Moments<double>* probes = nullptr;
  int signal_count = 0, tally_count = 0, probe_count = 0;
  double* probed_excess = nullptr;  ///< With buoyancy, each probed cell's in the step's own collision.

  [[nodiscard]] OSTRO_INLINE StepRows after(int steps) const {
    StepRows rows = *this;
    rows.signals += std::int64_t{steps} * signal_count;
    rows.force += steps;
    rows.tallies += std::int64_t{steps} * tally_count;
    rows.probes += std::int64_t{steps} * probe_count;
    if (probed_excess != nullptr) rows.probed_excess += std::int64_t{steps} * probe_count;
    return rows;
  }
};

/// What both kernels need to go from one buffer to another.
struct Sweep {
  GridLayout layout;
  Int3 origin;  ///< The domain's cell that is the block's first.
  Buffer source, target;
  /// A mask of the cells of a dense target that are not the dense kernel's: solid ones, and those that the
  /// list writes. Null if there are none.
  const std::uint32_t* reserved = nullptr;
  CellList list;
  LinkTable links;
  Medium medium;
  StepRows rows;
};

/// Layers across the last axis, and the list's chunks that lie in them.
struct LayerRange {
  int begin = 0, end = 0;
  int first_chunk = 0, chunks = 0;

  [[nodiscard]] int size() const { return end - begin; }
};

struct MomentShell;  // See backend/moments/shell.hpp.

/// A pass may be taken in parts, so that some layers are ready before the others.
struct Pass : Sweep {
  Window window;
  Buffer shell[2];
  double* spare_memory = nullptr;  ///< The stages write this and the target's BoundaryMemory in turn.
  LayerRange layers;               ///< Those of the target that this part writes.
  /// The first part takes the whole list through all stages but the last, and the later parts build on that.
  bool is_first_part = true;
  /// Unless null, a CPU calls it now and then while it works, on the calling thread. It must not throw.
  const std::function<void()>* meanwhile = nullptr;
  /// Where moments are stored, this stands in place of the chunks. It points to the host's memory.
  const MomentShell* moment_shell = nullptr;

  [[nodiscard]] int first_stage() const { return is_first_part ? 0 : window.depth - 1; }

  /// A block with a compact source is listed whole.
  [[nodiscard]] bool has_dense_part() const { return source.index == nullptr; }

  /// The listed kernel's sweep for one stage of the pass, from 0 to depth - 1.
  [[nodiscard]] Sweep listed_stage(int stage) const {
    Sweep sweep = *this;
    if (stage > 0) sweep.source = shell[(stage - 1) % 2];
    if (stage < window.depth - 1) sweep.target = shell[stage % 2];
    if (stage == window.depth - 1) sweep.list.chunks += layers.first_chunk;
    if (stage == window.depth - 1) sweep.list.chunk_count = layers.chunks;
    const bool writes_spare = (window.depth - stage) % 2 == 0;
    if (stage > 0) sweep.links.memory.before = writes_spare ? links.memory.after : spare_memory;
    if (writes_spare) sweep.links.memory.after = spare_memory;
    sweep.rows = rows.after(stage);
    return sweep;
  }
};

/// The stepping kernels of one lattice, collision, precision and target.
class Stepper {
 public:
  virtual ~Stepper() = default;

  /// The depths, rising from 2, that an automatic choice should try.
  [[nodiscard]] virtual std::vector<int> promising_depths() const = 0;
  /// The shapes worth trying at a depth of 2 or more. None if this device has no kernel that deep.
  [[nodiscard]] virtual std::vector<Window> windows(const GridLayout& layout, bool general,
                                                    int depth) const = 0;
  virtual void run(const Pass& pass) = 0;
  /// The seconds that the pass takes, from a short trial. It spoils the target.
  virtual double time(const Pass& pass) = 0;
  /// The dense and the listed kernel should not share an aligned run of so many cells along x: main memory
  /// that is written in part has to be read first.
  [[nodiscard]] virtual int cells_stored_together(const GridLayout& layout) const = 0;
};

}  // namespace ostro
