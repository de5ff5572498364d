// One flow on one device: set it up, step it, measure it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "geometry/voxelize.hpp"
#include "solver/case.hpp"
#include "solver/measurements.hpp"
#include "solver/scaling.hpp"

namespace ostro {

class Simulation {
 public:
  using StepObserver = std::function<void(const StepRecord&)>;

  /// Throws Error: bad input for a case that cannot work or that this build lacks, machine failure otherwise.
  explicit Simulation(Case flow, const Progress& progress = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// Takes `steps` steps and waits for them. The observer sees each in order, a few hundred steps late at
  /// most, and must not call the simulation. Multiples of preferred_steps() run fastest.
  void advance(std::int64_t steps, const StepObserver& observer = {});
  [[nodiscard]] int preferred_steps() const;

  [[nodiscard]] std::int64_t step() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] const Case& flow() const;
  [[nodiscard]] const Scaling& scaling() const;
  [[nodiscard]] const Voxelization& geometry() const;
  [[nodiscard]] const ExecutionInfo& execution() const;
  [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// Costs as much as one to four steps.
  FlowTotals totals();
  /// Whether speeds are finite and below one cell a step on a sparse grid of cells. Far cheaper than a step.
  bool is_bounded();
  /// The velocity field's L2 change since the last call (or step 0), over its L2 norm.
  double velocity_change();
  /// Those of the last step; zero before the first.
  [[nodiscard]] std::vector<BodyLoad> loads() const;
  std::vector<PortFlow> ports();
  /// The samples of each probe of the case.
  std::vector<std::vector<FlowSample>> probes();
  /// The flow in the given fluid cells.
  std::vector<FlowSample> sample(std::span<const Int3> cells);
  /// For float and double.
  template <class Real>
  FlowField<Real> field(const Region& region);
  /// A digest of the fluid cells' populations that depends on nothing in Execution.
  std::string state_hash();

  /// Hands over all that a restart needs, in pieces of a few megabytes. Any Execution can take them
  /// back. Their layout is part of the checkpoint format.
  void save_state(const std::function<void(std::span<const std::byte>)>& write);
  /// Takes the same bytes back: `read` fills the span it is given, or throws.
  void load_state(const std::function<void(std::span<std::byte>)>& read);
  /// Replaces the flow by `flow_at(position)`, at step 0. The function is called from several threads.
  void start_from(const std::function<FlowSample(Vec3)>& flow_at);

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace ostro
