// The inside of a Simulation. Its parts are declared in the order in which they need each other.
#pragma once

#include <optional>

#include "solver/level/block.hpp"
#include "solver/level/cell_selection.hpp"
#include "solver/level/halo_exchange.hpp"
#include "solver/measure/gauges.hpp"
#include "solver/physics/fluid.hpp"
#include "solver/simulation.hpp"

namespace ostro {

/// Gauges, with what reads their cells.
struct Instrument {
  Gauges gauges;
  CellSelection selection;
  DeviceArray<Moments<double>> moments;

  void equip(Device& device, std::span<const Block> blocks, Gauges given) {
    gauges = std::move(given);
    selection = CellSelection(device, blocks, gauges.cells());
    moments = {device, selection.size()};
  }
};

struct Simulation::Engine {
  Case flow;
  Scaling scaling;
  Machine machine;
  std::vector<CellBox> shares;  ///< One for each rank.
  Voxelization geometry;
  std::vector<Stretch> stretches;
  StoragePlan storage;
  ExecutionInfo info;
  std::vector<std::string> warnings;

  std::optional<Boundaries> boundaries;
  DeviceArray<Surface> surfaces;
  std::vector<Block> blocks;    ///< This rank's.
  std::vector<Window> windows;  ///< One for each block, all of one depth.
  HaloExchange halos;
  std::optional<Fluid> fluid;

  Instrument probes, step_probes, ports;  ///< The step probes are read at every step.
  std::vector<Vec3> port_centers;
  CellSelection monitored;
  DeviceArray<std::byte> monitored_velocities;

  /// Steps go to the device in batches, with a row of each of these for each step.
  int row_count = 1;
  int uploaded_rows = 0;  ///< How many hold the inputs, for as long as those do not vary.
  DeviceArray<double> signal_rows;
  DeviceArray<StepForce> force_rows;
  DeviceArray<Tally> tally_rows;
  DeviceArray<Moments<double>> probe_rows;

  /// Derived fields and time averages. Made when first needed.
  mutable std::shared_ptr<struct Analysis> analysis;

  int current = 0;  ///< The buffer that holds the flow.
  std::int64_t step = 0;
  double initial_density_sum = 0;
  std::vector<Tally> last_tallies;
  /// The flow that is read out goes with the force of the last step, so a new one waits for the next.
  std::optional<VectorExpression> next_acceleration;

  [[nodiscard]] Ranks& ranks() const { return *flow.execution.ranks; }
  [[nodiscard]] const CellBox& share() const { return shares[ranks().rank()]; }

  // engine_setup.cpp
  Engine(Case given, const Progress& progress);
  void plan_memory();
  void build_grid();
  void link_blocks();
  void plan_exchange();
  void allocate_rows();

  // engine_tuning.cpp
  void choose_windows();
  double try_depth(int depth, std::vector<Window>& best);

  // simulation.cpp
  [[nodiscard]] Pass pass(std::size_t block, const Window& window, int from, int row) const;
  void upload_inputs(int steps);
  void take_batch(int steps);
  void take_pass(bool is_deep, int from, int row);
  void refresh_halos();
  void report_batch(int steps, const StepObserver& observer);

  // simulation_changes.cpp
  void change_driver(std::uint32_t driver);
  void rebuild_passes(bool with_links);
  void take_next_acceleration();

  // simulation_measures.cpp
  [[nodiscard]] double time_at(double steps) const { return steps * scaling.units.time_step; }
  [[nodiscard]] FieldView view(std::size_t block) const;
  ChangeSums compare_monitored(bool remember);
  /// Of this rank's cells; the other slots hold zeros.
  [[nodiscard]] std::vector<Moments<double>> pick(const CellSelection& selection,
                                                  const DeviceArray<Moments<double>>& moments) const;
  [[nodiscard]] std::vector<Moments<double>> pick_any(std::span<const Int3> cells, bool same_on_all) const;
  /// Takes out of the densities of this rank's cells what paying the walls' debts adds to them.
  void relieve_wall_cells(std::span<const Int3> cells, std::span<Moments<double>> moments) const;
  [[nodiscard]] std::vector<FlowSample> to_flow(std::span<const Int3> cells,
                                                std::span<const Moments<double>> moments,
                                                std::int64_t at_step) const;
  void read_probes(const Gauges& gauges, std::span<const FlowSample> cells, bool every_step_only,
                   std::vector<std::vector<FlowSample>>& samples) const;

  // simulation_fields.cpp
  [[nodiscard]] FieldSums sums() const;

  // simulation_start.cpp
  /// `make_source` gives each thread its own function from position to flow, less the hydrostatic pressure.
  void start(const std::function<std::function<FlowSample(Vec3)>()>& make_source, bool uniform);
  void start_from_case();
};

}  // namespace ostro
