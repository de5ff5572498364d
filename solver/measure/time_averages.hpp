// Time averages of the flow. They are a field of the level from their first sample on.
//
// Saved averages hold, little-endian and without gaps: the version and the number of samples (int64); and
// unless that is zero, each fluid cell's doubles together (by z, y and x), as AveragePlane lists them. The
// levels of a refined case follow one another, and their ghost cells count as fluid.
//
// A cell takes no sample while a moving body covers it. So in a case with such bodies, each cell's doubles
// end with the number of its own samples.
#pragma once

#include "solver/measure/flow_reader.hpp"

namespace ostro {

class TimeAverages {
 public:
  TimeAverages(Level& level, FlowReader& reader) : level_(level), reader_(reader) {}

  [[nodiscard]] std::int64_t samples() const { return samples_; }
  [[nodiscard]] const LevelPlan& plan() const { return level_.plan(); }
  /// Gives the walls and then these planes of AveragePlane, which are zero before the first sample.
  [[nodiscard]] FieldSource source(const std::vector<int>& planes) const;
  /// Gives the walls alone, of all bodies but the moving ones.
  [[nodiscard]] FieldSource walls() const;
  void clear();

  // These are collective.
  void add_sample();
  /// The planes are those of the level's box, and only its active cells count.
  std::vector<PlaneAverage> over_planes(int axis);
  void save(const ByteWriter& write) const;
  void load(const ByteReader& read);

 private:
  void allocate();
  [[nodiscard]] std::vector<BlockAverages> blocks() const;
  [[nodiscard]] FieldSource source_of(std::vector<BlockAverages> all, const std::vector<int>& planes) const;
  std::vector<double> sum_planes(int axis, double mean_weight);

  Level& level_;
  FlowReader& reader_;
  const StoredField* field_ = nullptr;
  std::int64_t samples_ = 0;
};

/// Collective. The planes are those of the coarsest level, and finer ones count by their volume.
std::vector<PlaneAverage> average_over_planes(std::deque<TimeAverages>& levels, int axis);

}  // namespace ostro
