// A level's flow as a source of patches, with the tools that work on patches.
#pragma once

#include "solver/level/level.hpp"
#include "solver/measure/field_reader.hpp"

namespace ostro {

class FlowReader {
 public:
  explicit FlowReader(const Level& level);
  FlowReader(const FlowReader&) = delete;
  FlowReader& operator=(const FlowReader&) = delete;

  /// The present flow, as FlowPlane has it. The source must not be used after another step.
  [[nodiscard]] FieldSource flow() const;
  /// Makes a source mark the thin plates among its walls too.
  [[nodiscard]] FieldSource with_plates(FieldSource source) const;
  /// Collective. The sums are over all ranks.
  FieldSums sums();

  [[nodiscard]] const GridSplit& split() const { return split_; }
  /// The cells of this rank that lie beside thin plates.
  [[nodiscard]] std::span<const PlateCell> plates() const { return host_plates_; }
  GridDevice& grid() { return grid_; }
  FieldReader& pieces() { return pieces_; }

 private:
  const Level& level_;
  GridSplit split_;
  GridDevice grid_;
  FieldReader pieces_;
  std::vector<PlateCell> host_plates_;
  DeviceArray<PlateCell> plates_;
};

}  // namespace ostro
