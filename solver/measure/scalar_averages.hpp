// Time averages of the scalars. They follow those of the flow in a checkpoint of a case that has scalars.
//
// Saved averages hold, little-endian and without gaps: the number of samples and the mean of the blank
// temperature (doubles); and unless there is no sample, for each scalar and each level, the mean (double) of
// each cell that has a value, by z, y and x.
#pragma once

#include "solver/measure/scalar_cells.hpp"
#include "solver/measure/time_averages.hpp"

namespace ostro {

class ScalarAverages {
 public:
  ScalarAverages(const Hierarchy& levels, FlowReaders& readers, const TransportMesh& mesh, ScalarCells& cells)
      : levels_(levels), readers_(readers), mesh_(mesh), cells_(cells) {}

  /// The means are zero before the first sample.
  [[nodiscard]] FieldSource source(int level, int scalar) const;
  /// The mean of what the cells without a temperature held.
  [[nodiscard]] double blank_temperature() const { return blank_temperature_; }
  void clear();

  // These are collective.

  /// `center_values` gives those of one scalar. The flow's averages must have this sample already.
  void add_sample(const std::function<const double*(int scalar)>& center_values, double blank_temperature,
                  const std::deque<TimeAverages>& of_flow);
  /// The mean over the fluid in each plane of coarsest cells across an axis. It is NaN without fluid.
  [[nodiscard]] std::vector<double> over_planes(int scalar, int axis) const;
  void save(const ByteWriter& write) const;
  void load(const ByteReader& read);

 private:
  /// Gets some whole rows of a level, and a copy of their means by place, from that of the first cell on.
  using SlabVisitor = std::function<void(const CellBox& slab, std::span<double> means)>;

  void allocate();
  void for_each_slab_of(int level, int scalar, const CellBox& cells, const SlabVisitor& visit) const;
  /// Visits the entries of a slab's copy that have a value.
  template <class Visit>
  void for_each_value(int level, int scalar, const CellBox& slab, const Visit& visit) const;

  const Hierarchy& levels_;
  FlowReaders& readers_;
  const TransportMesh& mesh_;
  ScalarCells& cells_;
  std::vector<DeviceArray<double>> means_;  ///< By scalar and place. It is empty without a sample.
  double samples_ = 0, blank_temperature_ = 0;
};

}  // namespace ostro
