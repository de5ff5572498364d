// Union-find over runs: stretches of a row that neither a solid cell nor a cut link interrupts.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "geometry/voxelize.hpp"
#include "setup/case.hpp"

namespace ostro {

/// Sets of nodes that also know how many laps round the forced periodic axes lie between any two of them.
class LapForest {
 public:
  explicit LapForest(std::size_t count = 0);

  /// Leaves the node a child of its root.
  std::size_t find_root(std::size_t node);
  /// The laps from the root to the node. Call find_root() first.
  [[nodiscard]] std::uint32_t laps(std::size_t node) const { return nodes_[node].laps; }
  /// Whether a join at this node closed a path that leads round an axis. Each set with such a path has one.
  [[nodiscard]] bool closes_lap(std::size_t node) const { return nodes_[node].closes_lap; }

  bool are_joined(std::size_t from, std::size_t to, std::uint32_t laps);
  void join(std::size_t from, std::size_t to, std::uint32_t laps);

 private:
  struct Node {
    std::size_t parent = 0;
    std::uint32_t laps = 0;  ///< The laps from the parent to this node.
    bool closes_lap = false;
  };
  std::vector<Node> nodes_;
};

/// The runs of a rank's rows and of the rows beside them. Of each pair of opposite links the first joins two
/// runs, on the rank that owns its start.
class FluidRuns {
 public:
  FluidRuns(const Case& flow, const Voxelization& geometry);

  [[nodiscard]] std::size_t count() const { return runs_.size(); }
  [[nodiscard]] LapForest& forest() { return forest_; }
  /// Nothing for a solid cell.
  [[nodiscard]] std::optional<std::size_t> run_at(Int3 cell) const;

  /// Calls visit(run, first cell, length) in the order of the runs' numbers. A set's root is its first run.
  template <class Visit>
  void for_each_run(const Visit& visit) const {
    for (std::size_t row = 0; row + 1 < first_run_.size(); ++row) {
      const Int3 start = start_of(row);
      for (std::size_t run = first_run_[row]; run < first_run_[row + 1]; ++run)
        visit(run, Int3{runs_[run].begin, start.y, start.z}, runs_[run].end - runs_[run].begin);
    }
  }

 private:
  struct Stretch {
    int begin = 0, end = 0;
  };

  [[nodiscard]] std::size_t row_of(Int3 cell) const;
  [[nodiscard]] Int3 start_of(std::size_t row) const;
  [[nodiscard]] std::span<const CutLink> links_of(Int3 start) const;
  void find_runs(Int3 start);
  void join_rows(Int3 start, std::span<const CutLink> links, std::size_t direction);

  const Domain& domain_;
  const Voxelization& geometry_;
  CellBox rows_;
  Triple<std::uint32_t> lap_;  ///< What one lap round each axis adds to a count of laps.
  std::vector<Stretch> runs_;
  std::vector<std::size_t> first_run_{0};  ///< Each row's first run, and then the count of runs.
  LapForest forest_;
};

}  // namespace ostro
