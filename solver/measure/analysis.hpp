// What a simulation keeps for its derived fields and time averages.
#pragma once

#include "geometry/voxelize.hpp"
#include "solver/level/machine.hpp"
#include "solver/measure/field_reader.hpp"

namespace ostro {

struct Analysis {
  const Machine& machine;
  GridSplit split;
  GridDevice grid;
  FieldReader reader;
  std::vector<FieldView> blocks;       ///< As of the last analysis_of().
  std::vector<PlateCell> host_plates;  ///< The share's cells beside thin plates.
  DeviceArray<PlateCell> plates;

  std::int64_t samples = 0;
  std::vector<DeviceArray<double>> averages;  ///< One for each block; none before the first sample.

  /// The last stream function, over the share and a margin, and the flow that it belongs to.
  PatchArray stream_function;
  HashSums stream_function_flow;

  Analysis(const Case& flow, const Machine& given, const std::vector<CellBox>& shares,
           const Voxelization& geometry);

  /// A source that also marks the thin plates among its walls.
  [[nodiscard]] FieldSource with_plates(FieldSource source) const;
  [[nodiscard]] FieldSource flow_source() const;
  /// The walls, then these planes of the time averages.
  [[nodiscard]] FieldSource average_source(const std::vector<int>& planes) const;
  [[nodiscard]] BlockAverages averages_of(std::size_t block) const;
  /// Collective.
  FieldSource stream_function_source();
};

/// The cells among these that a block owns.
inline CellBox owned_among(const FieldView& block, const CellBox& cells) {
  return common_cells(moved_by(block.owned, block.origin), cells);
}

template <class Engine>
Analysis& analysis_of(const Engine& engine) {
  if (!engine.analysis)
    engine.analysis = std::make_shared<Analysis>(engine.flow, engine.machine, engine.shares, engine.geometry);
  Analysis& analysis = *engine.analysis;
  analysis.blocks.clear();
  for (std::size_t block = 0; block < engine.blocks.size(); ++block)
    analysis.blocks.push_back(engine.view(block));
  return analysis;
}

}  // namespace ostro
