// Sets a level's flow at step 0. The calls are collective.
#pragma once

#include <functional>

#include "solver/measure/flow_reader.hpp"

namespace ostro {

class Start {
 public:
  using FlowAt = std::function<FlowSample(Vec3 position)>;

  Start(Level& level, FlowReader& reader);

  /// Starts as the case's `initial` says, and adds to the warnings.
  void from_case(std::vector<std::string>& warnings);
  /// The function is called from several threads.
  void from_function(const FlowAt& flow_at);

 private:
  /// Gives each thread a function of its own, whose pressures leave out the hydrostatic one.
  using MakeFlow = std::function<FlowAt()>;

  void from_formulas();
  void from_solved_flow(std::vector<std::string>& warnings);
  void set_populations(const MakeFlow& make_flow, bool is_uniform);
  void evaluate_moments(const Block& block, const CellBox& box, const MakeFlow& make_flow,
                        std::span<Moments<double>> moments) const;

  Level& level_;
  FlowReader& reader_;
  int threads_;  ///< The host's threads evaluate the flow, whatever the device is.
};

}  // namespace ostro
