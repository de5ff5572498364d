// How long the species take to mix in a closed vessel. It adds nothing to a case with ports.
#pragma once

#include <array>

#include "run/monitors/monitor.hpp"

namespace ostro {

/// A species has mixed once its standard deviation is this share of its mean.
inline constexpr double mixed_tolerance = 0.05;

class MixingMonitor : public Monitor {
 public:
  explicit MixingMonitor(const RunPlan& plan);

  void sample(Simulation& simulation, const FlowRecord& record) override;
  /// Ends a run with run.mixed.
  [[nodiscard]] std::optional<RunStatus> ending(const Simulation& simulation,
                                                const RecordSource& present_record) const override;
  void add_cells(const FlowRecord& record, HistoryCells& cells) const override;
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

 private:
  /// The step, the mean and the standard deviation.
  using Sample = std::array<double, 3>;
  struct Finding {
    std::optional<double> time;  ///< s
    std::string meaning;         ///< What the time is, or why there is none.
  };

  [[nodiscard]] std::size_t scalar_of(std::size_t species) const {
    return species + (plan_.job.flow.heat ? 1 : 0);
  }
  /// How far a sample lies from the final mean, as a share of that. Decay is taken out.
  [[nodiscard]] double spread_at(std::size_t species, const Sample& sample, const Sample& last) const;
  [[nodiscard]] Finding find_mixing_time(std::size_t species, const FlowRecord& record) const;

  const RunPlan& plan_;
  std::vector<std::vector<Sample>> samples_;  ///< For each species, from its release on.
};

}  // namespace ostro
