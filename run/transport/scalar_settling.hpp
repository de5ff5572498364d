// Whether the temperature and the species have stopped changing. Each scalar is judged by the result that
// changes most, and what is left of that change is extrapolated as it is for the flow.
#pragma once

#include "run/monitors/settling.hpp"
#include "run/transport/scalar_monitor.hpp"

namespace ostro {

class ScalarSettling : public Monitor {
 public:
  ScalarSettling(const RunPlan& plan, const Settling& settling, const ScalarMonitor& monitor);

  /// A sample is a test: it compares the results with those of the last one.
  void sample(Simulation& simulation, const FlowRecord& record) override;
  /// Fills in each scalar's course, and warns of those that run.steady waited for in vain.
  void report(Simulation& simulation, const FlowRecord& record, Summary& summary) const override;
  void save(RunLedger& ledger) const override;
  void load(const RunLedger& ledger) override;

  /// Whether a test at this step has found every scalar within run.steady of its steady state. It is true of
  /// a case without scalars.
  [[nodiscard]] bool is_steady_at(std::int64_t step) const;
  /// The estimate of the last test.
  [[nodiscard]] SteadyEstimate estimate(int scalar) const;
  /// That of the scalar which is furthest from its steady state, or 0 if there is none.
  [[nodiscard]] double greatest_distance() const;

 private:
  struct Track {
    Steadiness steadiness;
    double step = 0;                            ///< That of the last test, by the scalars' own clock.
    std::vector<double> values, highest_sizes;  ///< One for each quantity.
    double real_smoothing = 0, numerical_smoothing = 0;  ///< Their integrals over the steps.
  };

  void test(const ScalarResults& results, Track& track) const;

  const RunPlan& plan_;
  const Settling& settling_;
  const ScalarMonitor& monitor_;
  std::vector<Track> tracks_;
  std::int64_t tested_step_ = 0;
};

}  // namespace ostro
