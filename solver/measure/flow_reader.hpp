// A level's flow as a source of patches, with the tools that work on patches.
#pragma once

#include <deque>

#include "solver/measure/field_reader.hpp"
#include "solver/refine/hierarchy.hpp"

namespace ostro {

class MovingBodies;

/// The cells of this rank that lie beside thin plates, whether or not they are vacant.
std::vector<PlateCell> cells_beside_plates(const Level& level);

class FlowReader {
 public:
  /// It shares its working memory with `other`, if that is given. `motion` is null if no body moves.
  FlowReader(const Hierarchy& levels, int number, const MovingBodies* motion, const FlowReader* other);
  FlowReader(const FlowReader&) = delete;
  FlowReader& operator=(const FlowReader&) = delete;

  /// The present flow, as FlowPlane has it, with vacant cells for solid ones, and fictitious fluid in the
  /// moving bodies. The source must not be used after another step.
  [[nodiscard]] FieldSource flow() const;
  /// Makes a source mark the thin plates among its walls too.
  [[nodiscard]] FieldSource with_plates(FieldSource source) const;
  /// Makes a source mark the ghost cells, so that sums leave them out.
  [[nodiscard]] FieldSource with_ghost_marks(FieldSource source) const;
  /// Makes a source show the moving bodies where they are now. It comes after the two above. `spared` is as
  /// in MarkCovered.
  [[nodiscard]] FieldSource with_moving_bodies(FieldSource source, Covering covering = Covering::solid,
                                               const std::uint8_t* spared = nullptr) const;
  /// Collective. The sums are over the active cells of all ranks. Only that of the density includes those
  /// within moving bodies.
  FlowSums sums();

  [[nodiscard]] bool has_motion() const { return motion_ != nullptr; }
  /// Whether a moving body covers the cell now.
  [[nodiscard]] bool covers(Int3 cell) const;

  [[nodiscard]] const Level& level() const { return level_; }
  [[nodiscard]] const GridSplit& split() const { return split_; }
  GridDevice& grid() { return grid_; }
  FieldReader& pieces() { return pieces_; }

 private:
  const Level& level_;
  int number_;
  const MovingBodies* motion_;
  GridSplit split_;
  GridDevice grid_;
  FieldReader pieces_;
  std::vector<PlateCell> host_plates_;
  DeviceArray<PlateCell> plates_;
  DeviceArray<CellMask::Word> active_;
};

/// There is one for each level.
using FlowReaders = std::deque<FlowReader>;
FlowReaders make_flow_readers(const Hierarchy& levels, const MovingBodies* motion = nullptr);

}  // namespace ostro
