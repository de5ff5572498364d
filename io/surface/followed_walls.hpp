// The sites at which a run follows the stresses through time, with fits that it makes only once.
#pragma once

#include <cstdint>
#include <vector>

#include "io/surface/surface_file.hpp"
#include "io/surface/wall_survey.hpp"
#include "setup/case.hpp"

namespace ostro {

/// The sites are those of each body's surface, and then a spread over the faces that have a wall model. The
/// constructor and measure() are collective, and all ranks get the same.
class FollowedWalls {
 public:
  /// The numbers that each site has: its pressure, the three of its shear, and y+.
  static constexpr std::size_t site_values = 5;
  /// The sites of moving bodies come last, and go along with them. Each has a further number, which is 1
  /// while it is wetted.
  static constexpr std::size_t moving_values = site_values + 1;

  /// It keeps no reference to the simulation, so it serves any of the same case.
  FollowedWalls(const Simulation& simulation, bool with_bodies);

  [[nodiscard]] std::size_t values() const {
    return site_values * wetted_.size() + moving_values * moving_.size();
  }
  /// Returns the numbers of the present step.
  [[nodiscard]] std::vector<double> measure(Simulation& simulation) const;

  // These two take such numbers, or their means.

  /// Returns a stress for each point of the body's surface.
  [[nodiscard]] std::vector<WallStress> on_surface(const Case& flow, std::size_t body,
                                                   const SurfaceData& last,
                                                   std::span<const double> numbers) const;
  /// Returns the figures of each wall, of which only the faces' are set.
  [[nodiscard]] std::vector<WallFigures> on_faces(const Case& flow, std::span<const double> numbers) const;

 private:
  struct FollowedBody {
    std::size_t first_site = 0;
    Domain grid;  ///< Its surface is made for these cells.
    /// The point of its surface at each of its sites, or for a moving body the site of each point.
    std::vector<std::uint32_t> points;
  };

  /// The sites in this rank's share of one level.
  struct OwnSites {
    WallGauges gauges;
    std::vector<WallSite> sites;
    std::vector<std::size_t> numbers;
  };

  // These two take a finder for each level.
  void add_body(const Simulation& simulation, std::span<const FluidFinder> finders, std::size_t number,
                const Domain& grid);
  void add_sites(const Simulation& simulation, std::span<const FluidFinder> finders,
                 std::span<const WallSite> sites);
  [[nodiscard]] WallStress stress_at(std::size_t site, std::span<const double> numbers) const;
  [[nodiscard]] WallStress moving_stress_at(std::size_t site, std::span<const double> numbers) const;

  std::vector<WallSite> moving_;
  std::vector<FollowedBody> bodies_;
  WallSpread faces_;
  std::vector<std::uint8_t> wetted_;  ///< For each site.
  std::vector<OwnSites> levels_;
};

}  // namespace ostro
