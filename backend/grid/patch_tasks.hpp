// Moving the values of patches, a cell at a time.
#pragma once

#include "backend/field_kernels.hpp"

namespace ostro {

struct CopyPlanes {
  Patch from, to;
  int planes = 1;

  OSTRO_INLINE void operator()(Int3 cell) const {
    const std::int64_t source = from.index_of(cell), target = to.index_of(cell);
    for (int plane = 0; plane < planes; ++plane) to(plane, target) = from(plane, source);
  }
};

struct FillPlane {
  Patch to;
  double value = 0;

  OSTRO_INLINE void operator()(Int3 cell) const { to(0, cell) = value; }
};

struct PlateCell {
  Int3 cell;
  int marks = 0;
};

/// Over the entries of a list.
struct MarkPlates {
  const PlateCell* plates = nullptr;
  Patch to;
  CellBox within;

  OSTRO_INLINE void operator()(Int3 entry) const {
    const PlateCell plate = plates[entry.x];
    if (within.contains(plate.cell)) to(FlowPlane::walls, plate.cell) = plate.marks;
  }
};

/// Marks the fluid cells that are not in a mask of the whole grid, whose words lie as in CellMask.
struct MarkGhosts {
  const std::uint32_t* active = nullptr;
  Int3 words;  ///< How many there are along each axis.
  Patch to;

  OSTRO_INLINE void operator()(Int3 cell) const {
    const bool is_active =
        (active[number_in(words, {cell.x / 32, cell.y, cell.z})] >> (cell.x % 32) & 1) != 0;
    double& marks = to(FlowPlane::walls, cell);
    if (!is_active && marks < solid_mark) marks += ghost_mark;
  }
};

/// Planes of a patch as a user gets them: offset + scale * value, with a cell's components together.
struct Readout {
  int first_plane = 1, components = 1;  ///< The plane of walls gives 1 for solid cells and 0 for others.
  double scale = 1, offset = 0;
  int value_bytes = 8;  ///< Of a double, a float or a byte.
  void* values = nullptr;
  Vec3 offset_gradient;  ///< What the offset gains from cell to cell.
  double in_solids = 0;
};

/// Over the points of `grid`.
struct ThinOut {
  Patch from;
  CellGrid grid;
  Readout to;

  OSTRO_INLINE void operator()(Int3 point) const {
    const Int3 cell = grid.begin + times(point, grid.stride);
    const std::int64_t index = from.index_of(cell);
    const double offset = to.offset + dot(to.offset_gradient, to_real(cell));
    const bool solid = from(FlowPlane::walls, index) == solid_mark;
    const std::int64_t first = number_in(grid.extents, point) * to.components;
    for (int k = 0; k < to.components; ++k) {
      double value = solid ? to.in_solids : offset + to.scale * from(to.first_plane + k, index);
      if (to.first_plane == FlowPlane::walls) value = solid ? 1 : 0;
      if (to.value_bytes == 8) static_cast<double*>(to.values)[first + k] = value;
      if (to.value_bytes == 4) static_cast<float*>(to.values)[first + k] = float(value);
      if (to.value_bytes == 1) static_cast<std::uint8_t*>(to.values)[first + k] = std::uint8_t(value);
    }
  }
};

}  // namespace ostro
