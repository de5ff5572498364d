// The kernels that make a block's fluid follow the moving bodies. Pointers are to the device's memory.
//
//   weigh    each marker adds its weight to its cells, each point lists the tiles round it, and covered faces
//   move pull     each marker finds its slip, and adds its force to its cells apply    each cell of a listed
//   tile takes that force and the core's, and is cleared for the next step
//
// The cells add up whole numbers, so the order of the markers does not matter. They work on the halo too,
// which is wide enough to leave its inner part right, so no second exchange follows.
#pragma once

#include <memory>

#include "backend/interface/interface_kernels.hpp"
#include "backend/moments/codecs.hpp"
#include "backend/motion/frame.hpp"
#include "boundary/immersed_wall.hpp"

namespace ostro {

/// A point that moves with a body. One without an area is no marker, and only finds the tiles of the core.
struct BodyPoint {
  Triple<float> position;
  float area = 0;
  int shape = 0;
};

struct alignas(16) SkinCell {
  static constexpr double force_counts = 0x1p30, weight_counts = 0x1p22;

  /// The force along x is in the low half and that along y in the high one, which spares an atomic addition.
  unsigned long long across = 0;
  int along = 0, weight = 0;
};

struct BodyTiles {
  /// An owner is the index of the one body that reaches a tile, plus 1, or else one of these.
  static constexpr int no_owner = 0, several_owners = -1;

  Int3 counts;
  int* owners = nullptr;
  std::uint32_t *list = nullptr, *listed = nullptr;

  static OSTRO_INLINE constexpr Int3 extents(int dimensions) { return {8, 4, dimensions == 3 ? 2 : 1}; }

  [[nodiscard]] OSTRO_INLINE Int3 first_cell(std::uint32_t tile, int dimensions) const {
    const Int3 size = extents(dimensions);
    const unsigned row = tile / unsigned(counts.x);
    return {size.x * int(tile % unsigned(counts.x)), size.y * int(row % unsigned(counts.y)),
            size.z * int(row / unsigned(counts.y))};
  }
};

/// What a face of the domain holds back of the fluid in a body that reaches through it.
enum class FaceHold : std::uint8_t { nothing, normal_flow, all_flow };

struct MotionJob {
  Sweep sweep;  ///< Its target is the buffer to change.
  CellBox owned;
  const std::uint32_t* closed =
      nullptr;  ///< A mask of the cells that are solid or not active; it may be null.
  Int3 level_cells;
  Bool3 level_periodic;
  FaceHold faces[6] = {};
  BodyFrame bodies;  ///< At the step's end.
  const BodyState* before = nullptr;
  const BodyPoint* points = nullptr;  ///< The markers come first.
  int markers = 0, point_count = 0;
  bool has_complement = false;  ///< Whether a body has the fluid inside it.
  float core_viscosity = 0;
  SkinCell* skin = nullptr;  ///< By place.
  BodyTiles tiles;
  LoadSum* loads = nullptr;  ///< One for each body of the frame.

  [[nodiscard]] OSTRO_INLINE bool holds_flow(Int3 cell) const {
    return CellBox{{}, sweep.layout.cells}.contains(cell) &&
           (closed == nullptr || !has_cell(closed, sweep.layout, cell));
  }
  /// Takes a cell of the level, and the owner of its tile.
  [[nodiscard]] OSTRO_INLINE NearBody body_at(Int3 cell, int owner) const {
    return owner == BodyTiles::several_owners ? bodies.nearest(to_real(cell), 1)
                                              : bodies.measure(owner - 1, to_real(cell), 1);
  }
  /// For the rounding of 16-bit moments. A cell of a halo has its owner's.
  template <Lattice L, class Precision>
  [[nodiscard]] OSTRO_INLINE std::uint32_t seed_at(Int3 cell) const {
    cell += sweep.origin;
    if constexpr (std::is_same_v<Precision, Moments16>)
      unroll<L::dimensions>([&]<int axis>()
                                OSTRO_LAMBDA { cell[axis] = modulo(cell[axis], level_cells[axis]); });
    return ~rounding_seed(cell, sweep.rows.force->step);
  }
};

class MotionKernels {
 public:
  virtual ~MotionKernels() = default;

  virtual void weigh(const MotionJob& job) = 0;
  /// As pull, for the free bodies alone. It only adds up their loads, and leaves the cells as they are.
  virtual void predict(const MotionJob& job) = 0;
  virtual void pull(const MotionJob& job) = 0;
  virtual void apply(const MotionJob& job) = 0;
};

std::unique_ptr<MotionKernels> make_motion_kernels(Device& device, const GhostKind& kind);

}  // namespace ostro
