// The every-step drag and lift coefficients of all bodies of a run.
#pragma once

#include <optional>
#include <vector>

#include "io/output/checkpoint.hpp"
#include "io/output/coefficients.hpp"
#include "io/output/summary.hpp"

namespace ostro {

class ForceStatistics {
 public:
  explicit ForceStatistics(const Simulation& simulation);

  void observe(const StepRecord& record) {
    for (std::size_t body = 0; body < series_.size(); ++body) {
      const Vec3 force = record.loads[body].force;
      series_[body].add(scales_[body].cd(force), scales_[body].cl(force));
    }
  }

  /// The loads of the last step, without statistics.
  [[nodiscard]] std::vector<BodySummary> bodies(const Simulation& simulation) const;
  /// `from` is in seconds; automatic if not set.
  [[nodiscard]] BodyStatistics statistics(std::size_t body, std::optional<double> from) const;

  void save(RunLedger& ledger) const;
  void load(const RunLedger& ledger);

 private:
  double time_step_, reference_steps_;
  std::vector<ForceScale> scales_;
  std::vector<LoadSeries> series_;
};

}  // namespace ostro
