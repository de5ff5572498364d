// A level is one grid: its extent and units, its geometry, its blocks with their links, and its fields with
// their halos and windows. It counts its own steps, and may share its device with other levels.
#pragma once

#include <optional>

#include "core/progress.hpp"
#include "setup/levels/level_plan.hpp"
#include "solver/level/batch_rows.hpp"
#include "solver/level/cut_geometry.hpp"
#include "solver/level/halo_exchange.hpp"
#include "solver/level/row_spans.hpp"
#include "solver/level/window_tuner.hpp"
#include "solver/measure/gauges.hpp"

namespace ostro {

struct PassInBatch {
  int source = 0;  ///< The pass reads this buffer and writes the other.
  int row = 0;     ///< Its first step has this row of the batch.
  int depth = 1;   ///< It takes so many steps.
};

class Level {
 public:
  /// Collective. The grid is `flow.domain`, and its populations are still to be set. The level keeps its part
  /// of `info` up to date. The case, the plan, the machine and `info` must outlive it.
  Level(const Case& flow, const LevelPlan& plan, const Scaling& scaling, const Machine& machine,
        ExecutionInfo& info, const Progress& progress = {});
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;

  // These are the parts of a step, which solver/step.cpp puts together.

  /// Gives the device the boundaries' values and the force for the next steps.
  void drive(int steps);
  /// Gives the first row those of the next step, and leaves the zones as they are. It is for work between
  /// batches.
  void drive_boundaries() { rows_.upload_inputs(*boundaries_, fluid_, units().time_step, step_, 1); }
  /// A force that is no product of a field and a function of time needs this before each step of a batch.
  void drive_zone(int row);
  /// Gives the first row the force of the last step, for work between batches.
  void drive_last_step() { rows_.upload_force(fluid_.force(time())); }
  /// Queues a pass over all blocks. The layers that other ranks need come first, and are sent at once.
  void collide_and_stream(const PassInBatch& pass);
  /// Refreshes the halos of the buffer that the pass wrote.
  void exchange_halos(const PassInBatch& pass) { halos_.complete(1 - pass.source, info_.exchange); }

  // These keep the books of a batch: see solver/batch.hpp.

  [[nodiscard]] int steps_per_pass() const { return tuner_.depth(); }
  [[nodiscard]] int most_steps_in_batch() const;
  [[nodiscard]] const BatchRows& rows() const { return rows_; }
  /// Moves the clock and the current buffer past a batch that has been queued.
  void count_batch(int steps, int passes);
  /// Collective. Gives the tallies of each step of the last batch, and keeps those of its last step. These
  /// are steps of the coarsest level, and Boundaries reads each as the mean over this level's steps within
  /// it.
  std::vector<Tally> collect_tallies(int steps);

  // These follow a change between steps, and are collective.

  /// Rewrites the terms of one driver's links from the case.
  void update_driver(std::uint32_t driver);
  /// Sorts all links afresh from the same geometry. It keeps the windows, and what the links remember.
  void rebuild_links();
  /// Reads the case's acceleration again.
  void update_force();
  /// Sets the force that holds the bulk velocity, in lattice units.
  void set_driving_force(Vec3 force) {
    fluid_.set_driving_force(force);
    rows_.forget_inputs();
  }
  /// Sets the clock, before the fields are overwritten with those of another step.
  void restart_at(std::int64_t step, std::vector<Tally> last_tallies);
  /// Whoever writes to a field between steps calls this afterwards.
  void refresh_halos() const { halos_.refresh(current_); }
  const StoredField& add_field(FieldSpec spec);
  void remove_field(const StoredField& field);

  [[nodiscard]] const Case& flow() const { return flow_; }
  [[nodiscard]] const Domain& domain() const { return flow_.domain; }
  [[nodiscard]] const Scaling& scaling() const { return scaling_; }
  [[nodiscard]] const Units& units() const { return scaling_.units; }
  [[nodiscard]] const LevelPlan& plan() const { return plan_; }
  /// The true geometry of the whole box, whether or not its cells are active.
  [[nodiscard]] const Voxelization& geometry() const { return geometry_; }
  /// The cells that hold no flow: the solid ones, and those that are neither active nor ghosts. The blocks
  /// and their views take all of these for solid. Ghosts are at least a cell deep, and right between steps.
  [[nodiscard]] const CellMask& vacant() const { return plan_.is_alone() ? geometry_.solid : ghosts_.vacant; }
  [[nodiscard]] const GhostLayers& ghosts() const { return ghosts_; }
  /// These count the cells of all ranks that are not vacant, and those among them that are active.
  [[nodiscard]] std::int64_t held_cells() const {
    return row_spans_.back().fluid_before + row_spans_.back().fluid;
  }
  [[nodiscard]] std::int64_t fluid_cells() const { return fluid_cells_; }
  [[nodiscard]] const Boundaries& boundaries() const { return *boundaries_; }
  [[nodiscard]] const Fluid& fluid() const { return fluid_; }
  /// What the user should hear of the geometry and the windows.
  [[nodiscard]] std::vector<std::string> warnings() const;
  void add_warning(std::string text) { geometry_.warnings.push_back(std::move(text)); }

  [[nodiscard]] const Machine& machine() const { return machine_; }
  [[nodiscard]] Device& device() const { return *machine_.device; }
  [[nodiscard]] Ranks& ranks() const { return *flow_.execution.ranks; }
  /// The cells that each rank owns, and those that this one does.
  [[nodiscard]] const std::vector<CellBox>& shares() const { return shares_; }
  [[nodiscard]] const CellBox& share() const { return shares_[ranks().rank()]; }
  [[nodiscard]] std::span<const RowSpan> row_spans() const { return row_spans_; }
  /// The blocks of this rank.
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }

  [[nodiscard]] std::int64_t step() const { return step_; }
  [[nodiscard]] double time() const { return double(step_) * units().time_step; }
  [[nodiscard]] const std::vector<Tally>& last_tallies() const { return last_tallies_; }
  [[nodiscard]] const FieldSet& fields() const { return fields_; }
  [[nodiscard]] const StoredField& populations() const { return populations_; }
  [[nodiscard]] const StoredField& boundary_memory() const { return boundary_memory_; }
  /// The buffer of each field that holds the present step.
  [[nodiscard]] int current_buffer() const { return current_; }
  /// A block's present populations, with the force of their last collision.
  [[nodiscard]] FieldView view(std::size_t block) const;
  [[nodiscard]] std::vector<FieldView> views() const;
  /// Gives the present moments of the selected cells, by way of `staged`. Other ranks' slots hold zeros.
  [[nodiscard]] std::vector<Moments<double>> read_moments(const CellSelection& selection,
                                                          const DeviceArray<Moments<double>>& staged) const;
  [[nodiscard]] std::vector<Moments<double>> read_moments(const DeviceGauges& gauges) const {
    return read_moments(gauges.selection, gauges.moments);
  }

  /// These two sets of gauges are made with the links. The kernels record the first at every step.
  [[nodiscard]] const DeviceGauges& step_probes() const { return step_probes_; }
  [[nodiscard]] const DeviceGauges& port_gauges() const { return port_gauges_; }
  [[nodiscard]] Vec3 port_center(std::size_t port) const { return port_centers_[port]; }

  /// All that the kernels are told of a block, for a pass from one of its buffers.
  [[nodiscard]] Pass pass_over(std::size_t block, const Window& window, int source, int row) const;

 private:
  [[nodiscard]] GhostLayers plan_ghosts();
  [[nodiscard]] std::int64_t count_fluid_cells() const;
  void make_links();
  void allocate_rows();
  void tune_windows();
  void plan_exchange();

  const Case& flow_;
  const LevelPlan& plan_;
  Scaling scaling_;
  const Machine& machine_;
  ExecutionInfo& info_;
  std::vector<CellBox> shares_;
  Voxelization geometry_;
  std::optional<CutGeometry> first_cut_;  ///< The ghosts depend on it, and the first links take it over.
  GhostLayers ghosts_ = plan_ghosts();
  std::int64_t fluid_cells_ = count_fluid_cells();
  std::vector<RowSpan> row_spans_;
  StoragePlan storage_;
  std::vector<Block> blocks_;

  FieldSet fields_;
  StoredField &boundary_memory_, &populations_;  ///< Checkpoints hold them in this order.
  Fluid fluid_;
  std::optional<Boundaries> boundaries_;
  DeviceArray<Surface> surfaces_;
  DeviceGauges step_probes_, port_gauges_;
  std::vector<Vec3> port_centers_;
  BatchRows rows_;
  WindowTuner tuner_;
  HaloExchange halos_;

  int current_ = 0;
  std::int64_t step_ = 0;
  std::vector<Tally> last_tallies_;
};

}  // namespace ostro
