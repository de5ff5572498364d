// The walls of all levels as one. Each point of a wall is read on the level that is active beside it.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "geometry/wall_stress.hpp"

namespace ostro {

class Simulation;

/// Some sites of a list, where one level sees them, and their places in that list.
struct LevelSites {
  std::vector<WallSite> sites;
  std::vector<std::size_t> places;
};

/// Returns the sites of each level.
std::vector<LevelSites> sites_by_level(const Simulation& simulation, std::span<const WallSite> sites);

/// Collective. Returns for each body the whole domain, at the finest spacing that its surface meets.
std::vector<Domain> body_grids(const Simulation& simulation);

/// Measures the present flow once, and keeps no fit. Its calls are collective.
class LevelStressMeter {
 public:
  explicit LevelStressMeter(
      Simulation& simulation, const std::function<void()>& before_sampling = [] {});

  /// All ranks name the same sites. The first gets a stress for each, and the others get none. Those on
  /// moving bodies are as measure_moving_walls() has them.
  [[nodiscard]] std::vector<WallStress> measure(std::span<const WallSite> sites) const;

 private:
  [[nodiscard]] std::vector<WallStress> measure_resting(std::span<const WallSite> sites) const;

  Simulation& simulation_;
  std::deque<WallStressMeter> meters_;
};

}  // namespace ostro
