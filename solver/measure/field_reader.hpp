// Reads a field piece by piece, so that it needs little of the device's memory:
//
//   source -> patch with a margin -> differences -> filter along each axis -> thinned, in SI units
#pragma once

#include <memory>
#include <span>

#include "backend/grid/grid.hpp"
#include "solver/measurements.hpp"

namespace ostro {

/// The first plane of any source is that of the walls.
struct FieldSource {
  PatchSource read;
  int planes = 1;
};

struct FieldRecipe {
  FieldSource source;
  Derived derived = Derived::none;
  Filter filter = Filter::none;
  std::vector<Readout> readouts;  ///< Their values span the whole region.
  bool stays_on_device = false;   ///< Whether those values are in the device's memory.
};

struct FlowSums : FieldSums {
  double covered_cells = 0;
};

class FieldReader {
 public:
  /// Gets a patch that holds a piece and its margin, and the piece's points, counted within the region.
  using PieceVisitor = std::function<void(const Patch& patch, const CellBox& points)>;

  /// It shares its memory with `other`, if that is given. The two must then never read at once.
  FieldReader(GridDevice& on, const GridSplit& split, int derivative_order,
              const FieldReader* other = nullptr);

  // These are collective. Each rank names its own region, which may be empty.
  void for_each_piece(const FieldSource& source, const Region& region, int margin, const PieceVisitor& visit);
  void read(const FieldRecipe& recipe, const Region& region);
  /// The sums are over all ranks.
  FlowSums sums(const FieldSource& flow, bool counts_covered);

  /// Memory that a visitor may use.
  Workspace& spare() { return memory_->spare; }

 private:
  struct Memory {
    Workspace input, spare, output;
  };

  [[nodiscard]] Int3 piece_extents(const Region& region, int margin) const;
  void mark_outside(const Patch& patch) const;
  [[nodiscard]] Patch transform(const FieldRecipe& recipe, const Patch& input);
  void download(const Patch& from, const Readout& readout, const Region& region, const CellBox& points);

  GridDevice& on_;
  const GridSplit& split_;
  int derivative_radius_;
  std::int64_t most_cells_;  ///< Of a patch.
  std::shared_ptr<Memory> memory_;
  std::vector<std::byte> downloaded_;
};

}  // namespace ostro
