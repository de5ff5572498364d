// The stresses on walls: y+ at the last step, and the means in time of the surface files and modelled faces.
#pragma once

#include <optional>
#include <vector>

#include "io/surface/followed_walls.hpp"
#include "io/surface/surface_file.hpp"
#include "run/monitors/monitor.hpp"
#include "run/monitors/settling.hpp"

namespace ostro {

/// Where a mean should start is known only at the end, and a sample cannot be taken out of a sum again. So
/// the samples go into a few batches, each longer than the one before, and a mean takes those that lie in the
/// window of the statistics. The samples of a drive that repeats are counted in whole periods.
class WallMeans : public Monitor {
 public:
  /// One of them holds the period that is not complete yet.
  static constexpr std::size_t most_batches = 6;

  WallMeans(const RunPlan& plan, const Settling& settling);

  void sample(Simulation& simulation, const FlowRecord& record) override;
  /// Adds y+ to the bodies, and the faces that have a wall model. It follows RunStatistics.
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

  /// Returns the means at the points of a body's surface, unless the run keeps none. The last step stands for
  /// them if the flow has become steady, or there is no sample yet. It is not collective, and follows
  /// report().
  [[nodiscard]] std::optional<SurfaceMeans> on_surface(const Summary& summary, std::size_t body,
                                                       const SurfaceData& last) const;

 private:
  struct Batch {
    std::int64_t first_step = 0, samples = 0;
    double steps = 0;          ///< The time that the samples stand for.
    std::vector<double> sums;  ///< Of the numbers of FollowedWalls, each times the steps that it stands for.

    void add(const Batch& later);
  };

  /// Collective at its first call, which makes the fits.
  const FollowedWalls& walls(const Simulation& simulation) const;
  /// Whether the sample of this step is the last of a period of the drive.
  [[nodiscard]] bool completes_period(std::int64_t step) const;
  void keep(Batch period);
  /// Returns the batches from the time `from` on as one, whose sums are the means.
  [[nodiscard]] std::optional<Batch> mean_from(double from, const Summary& summary) const;

  const RunPlan& plan_;
  const Settling& settling_;
  mutable std::optional<FollowedWalls> walls_;
  std::vector<Batch> batches_;
  Batch open_period_;
  std::vector<double> last_measured_;  ///< It is kept while the flow is frozen.
  std::optional<std::int64_t> measured_frozen_since_;
  bool follows_bodies_;
};

}  // namespace ostro
