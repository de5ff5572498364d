// A gauge is a weighted sum over a few cells. Each point of a probe has one, and so has each port's pressure.
#pragma once

#include <map>
#include <vector>

#include "core/moments.hpp"
#include "setup/levels/level_plan.hpp"
#include "solver/level/cell_selection.hpp"
#include "solver/physics/boundaries.hpp"

namespace ostro {

class Gauges {
 public:
  /// Adds a gauge that reads the weighted sum of these cells. A port's gauge stands for an area, in cells.
  void add(std::span<const Int3> cells, std::span<const double> weights, double area = 0);

  [[nodiscard]] bool has_cells(std::size_t gauge) const { return !terms_[gauge].empty(); }
  [[nodiscard]] double area(std::size_t gauge) const { return areas_[gauge]; }
  /// Lists each cell once.
  [[nodiscard]] const std::vector<Int3>& cells() const { return cells_; }
  /// Each term is a place in cells() and its weight.
  [[nodiscard]] std::span<const std::pair<std::size_t, double>> terms(std::size_t gauge) const {
    return terms_[gauge];
  }
  /// `flow` is in SI units, by cell. A gauge with no cells, such as a probe in a solid, reads NaN.
  [[nodiscard]] FlowSample read(std::size_t gauge, std::span<const FlowSample> flow) const;
  [[nodiscard]] double density(std::size_t gauge, std::span<const Moments<double>> cells) const;

 private:
  std::vector<Int3> cells_;
  std::map<std::array<int, 3>, std::size_t> slot_of_cell_;
  std::vector<std::vector<std::pair<std::size_t, double>>> terms_;
  std::vector<double> areas_;
};

/// Gauges with the arrays through which a device reads their cells.
struct DeviceGauges : Gauges {
  CellSelection selection;
  DeviceArray<Moments<double>> moments;

  DeviceGauges() = default;
  DeviceGauges(Device& device, std::span<const Block> blocks, Gauges gauges)
      : Gauges(std::move(gauges)), selection(device, blocks, cells()), moments(device, selection.size()) {}
};

/// Collective. Sums entry by entry, and gives the same bits on all ranks.
std::vector<double> sum_over_ranks(Ranks& ranks, std::span<const double> own);

/// A gauge for each point of each probe, or only of the probes that are read at every step. That of a point
/// outside the level's active cells is empty, and none reads any other cell. Collective: all ranks get the
/// same.
Gauges probe_gauges(const Case& flow, const LevelPlan& plan, const Voxelization& geometry,
                    bool every_step_only);

}  // namespace ostro
