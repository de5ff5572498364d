// Building a level, and rebuilding the parts that a change of the case outdates.
//
// A GPU replays recorded batches, with the addresses and the arguments that their kernels had then. So
// whatever moves an array of a pass, or changes an argument, must call Device::forget_repeats.
#include <fmt/format.h>

#include <stdexcept>

#include "geometry/split.hpp"
#include "setup/capabilities.hpp"
#include "setup/transport/cadence.hpp"
#include "solver/level/level.hpp"
#include "solver/level/link_memory.hpp"
#include "solver/level/memory_check.hpp"
#include "solver/measure/port_gauges.hpp"
#include "streaming/cell_sets.hpp"

namespace ostro {
namespace {

std::vector<CellBox> share_out_grid(const Case& flow, const LevelPlan& plan, const Machine& machine) {
  refuse_hopeless_grid(flow, machine);  // Even its geometry might not fit.
  return split_domain(flow.domain, flow.bodies, *flow.execution.ranks,
                      plan.is_alone() ? nullptr : &plan.active);
}

StoragePlan plan_storage_that_fits(const Case& flow, const Machine& machine, std::span<const CellBox> shares,
                                   const Voxelization& geometry) {
  GeometryCounts counts = count_geometry(flow, geometry);
  StoragePlan storage = plan_storage(flow, machine, shares, counts.porosity);
  require_built_extents(flow, storage);
  const CellBox& share = geometry.share.owned;
  counts.porosity = 1 - double(geometry.solid.count(share)) / double(volume(share.extents()));
  require_memory(flow, machine, storage, counts);
  flow.execution.ranks->barrier();  // No rank takes its memory while another is looking at what is free.
  return storage;
}

std::vector<Block> make_own_blocks(const Case& flow, const Machine& machine, const StoragePlan& storage,
                                   const CellMask& solid) {
  std::vector<Block> blocks;
  for (const BlockExtent& extent : storage.extents) {
    if (extent.rank == flow.execution.ranks->rank())
      blocks.emplace_back(machine, flow.domain, extent, storage.sparse, solid);
  }
  return blocks;
}

}  // namespace

Level::Level(const Case& flow, const LevelPlan& plan, const Scaling& scaling, const Machine& machine,
             ExecutionInfo& info, const Progress& progress)
    : flow_(flow),
      plan_(plan),
      scaling_(scaling),
      machine_(machine),
      info_(info),
      shares_(share_out_grid(flow, plan, machine)),
      geometry_(voxelize(flow.domain, flow.bodies, machine.velocities,
                         Share{&ranks(), share(), geometry_margin_for(flow)}, progress)),
      row_spans_(find_row_spans(ranks(), share(), vacant())),
      storage_(plan_storage_that_fits(flow, machine, shares_, geometry_)),
      blocks_(make_own_blocks(flow, machine, storage_, vacant())),
      fields_(machine, blocks_),
      boundary_memory_(fields_.add({.name = "boundary_memory",
                                    .unit = "lattice units",
                                    .layout = FieldLayout::link_values,
                                    .buffers = 3,  // The last is Pass::spare_memory.
                                    .halo_width = 1,
                                    .is_saved = true})),
      populations_(fields_.add({.name = "populations",
                                .unit = "lattice density",
                                .layout = FieldLayout::populations,
                                .components = machine.values,
                                .buffers = 2,
                                .halo_width = reach_of_step(flow),
                                .is_saved = true})),
      fluid_(flow, scaling_, machine, blocks_),
      step_probes_(device(), blocks_, probe_gauges(flow, plan, geometry_, true)),
      tuner_(flow, machine, storage_, blocks_,
             plan.is_alone() && has_scalars(flow) ? transport_cadence(flow, scaling).interval : 0) {
  if (fluid_.medium(0).general) require_general_kernels(machine, {flow.numerics.where.file});
  info.blocks = storage_.blocks;
  info.sparse = storage_.sparse;
  info.updated_cells = fluid_cells();
  make_links();
  last_tallies_.resize(boundaries_->tally_count());
  allocate_rows();
  tune_windows();
  plan_exchange();
}

GhostLayers Level::plan_ghosts() {
  if (plan_.is_alone()) return {};
  const CutGeometry& cut = first_cut_.emplace(cut_geometry(flow_, plan_, scaling_, geometry_));
  return find_ghost_layers(flow_, plan_, geometry_, cut.crossings, cut.walls);
}

std::int64_t Level::count_fluid_cells() const {
  if (plan_.is_alone()) return volume(domain().cells) - geometry_.solid_cells;
  CellMask fluid = plan_.active;
  remove_cells(fluid, ghosts_.vacant);
  return fluid.count();
}

void Level::update_driver(std::uint32_t driver) {
  const std::size_t face = driver - flow_.bodies.size();
  const bool is_modelled_face =
      driver >= flow_.bodies.size() && face < flow_.faces.size() && has_wall_model(flow_, flow_.faces[face]);
  const int signals = boundaries_->signals().size();
  if (boundaries_->reread(driver)) surfaces_.upload(boundaries_->surfaces());
  for (Block& block : blocks_) block.update_links(*boundaries_, driver);
  if (is_modelled_face) {
    for (Block& block : blocks_) block.update_face_cells(flow_.domain, *boundaries_);
  }
  const bool is_far_field = face < flow_.faces.size() && flow_.faces[face].kind().is_far_field();
  if (is_far_field || boundaries_->signals().vary_after(time())) rows_.forget_inputs();
  if (ranks().any(boundaries_->signals().size() != signals)) allocate_rows();
}

void Level::rebuild_links() {
  const LinkMemory memory(boundary_memory_, current_);
  make_links();
  memory.put_into(boundary_memory_);
  allocate_rows();
  tuner_.keep_windows();
  plan_exchange();
  refresh_halos();
}

// Another zone changes the shells, and the general kernels have other windows, so either is timed again.
void Level::update_force() {
  const bool had_zone = fluid_.medium(0).zone.exists();
  const bool has_other_zone = ranks().any(fluid_.reread_force(blocks_, time()));
  const Medium medium = fluid_.medium(0);
  rows_.forget_inputs();
  if (had_zone || medium.zone.exists()) device().forget_repeats();
  if (!has_other_zone && tuner_.was_tuned_for(medium.general)) return;

  const LinkMemory memory(boundary_memory_, current_);
  tune_windows();
  memory.put_into(boundary_memory_);  // The trials have written to its other buffer.
  plan_exchange();
  refresh_halos();
}

const StoredField& Level::add_field(FieldSpec spec) {
  if (spec.halo_width * steps_per_pass() > storage_.halo_width)
    throw std::logic_error("the blocks' halos are too narrow for the field " + spec.name);
  const StoredField& field = fields_.add(std::move(spec));
  if (field.spec().halo_width > 0) plan_exchange();
  return field;
}

void Level::remove_field(const StoredField& field) {
  const bool is_exchanged = field.spec().halo_width > 0;
  device().wait();
  fields_.remove(field);
  if (is_exchanged) plan_exchange();
}

// All that can refuse the case comes before the first block loses its old links and what they remember.
void Level::make_links() {
  const CutGeometry cut =
      first_cut_ ? std::move(*first_cut_) : cut_geometry(flow_, plan_, scaling_, geometry_);
  first_cut_.reset();
  const Crossings& crossings = cut.crossings;
  const CutWalls& walls = cut.walls;
  Boundaries& boundaries = boundaries_.emplace(flow_, scaling_, crossings, geometry_.share);
  PortGauges ports = find_port_gauges(flow_, plan_, geometry_, crossings, boundaries);
  const Crossings uncut =
      has_wall_model(flow_) ? links_left_by(walls, flow_, geometry_, crossings) : Crossings{};
  const LinkSources sources{geometry_, crossings, has_wall_model(flow_) ? uncut : crossings, walls, scaling_,
                            plan_,     ghosts_};
  std::vector<BlockLinks> links;
  links.reserve(blocks_.size());
  for (const Block& block : blocks_)
    links.push_back(make_block_links(flow_, block.extent(), sources, boundaries, step_probes_.cells()));
  if (boundaries.surfaces().size() > most_surfaces) {
    throw Error(ExitCode::bad_input,
                fmt::format("the bodies and their periodic images number more than {}", most_surfaces));
  }

  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    blocks_[block].set_links(std::move(links[block]), boundaries);
    boundary_memory_.allocate(block);
  }
  surfaces_ = {device(), boundaries.surfaces()};
  port_gauges_ = {device(), blocks_, std::move(ports.gauges)};
  port_centers_ = std::move(ports.centers);
  info_.fallback_links = crossings.fallbacks;
}

void Level::allocate_rows() {
  rows_ = {device(),           ranks(), *boundaries_, step_probes_.cells().size(), plan_.substeps(),
           fluid_.is_buoyant()};
  device().forget_repeats();
}

void Level::tune_windows() {
  rows_.upload_inputs(*boundaries_, fluid_, units().time_step, step_, most_steps_per_pass);
  tuner_.tune(fluid_.medium(0).general,
              [&](std::size_t block, const Window& window) { return pass_over(block, window, current_, 0); });
}

void Level::plan_exchange() {
  const int width = steps_per_pass() * fields_.halo_width();
  halos_ = HaloExchange(machine_, ranks(), plan_halos(domain(), storage_.extents, width, ranks().rank()),
                        width, domain().dimensions - 1, fields_);
  tuner_.describe(info_);
  device().forget_repeats();
}

std::vector<std::string> Level::warnings() const {
  std::vector<std::string> warnings = geometry_.warnings;
  if (const int wanted = flow_.execution.steps_per_pass; wanted > steps_per_pass()) {
    warnings.push_back(fmt::format(
        "execution.steps_per_pass: taking {} in place of {}, which {}; the results are the same",
        steps_per_pass(), wanted,
        machine_.stores_moments                 ? "needs another collision than moments"
        : storage_.sparse                       ? "needs a dense grid"
        : has_moving_bodies(flow_)              ? "needs all bodies to stay in place"
        : fluid_.medium(0).zone.is_everywhere() ? "needs the same force and viscosity in most cells"
                                                : "this device has no window for"));
  }
  if (flow_.execution.storage == Storage::sparse && machine_.stores_moments)
    warnings.emplace_back(
        "execution.storage: taking dense, since moments are never stored sparse; the results are the same");
  return warnings;
}

}  // namespace ostro
