// Stepping a level, and looking at its present flow.
#include "solver/level/level.hpp"

namespace ostro {

void Level::drive(int steps) {
  rows_.upload_inputs(*boundaries_, fluid_, units().time_step, step_, steps);
  drive_zone(0);
}

void Level::drive_zone(int row) {
  if (fluid_.field_varies_in_time()) fluid_.fill_zones(blocks_, double(step_ + row + 1) * units().time_step);
}

void Level::collide_and_stream(const PassInBatch& pass) {
  const auto step_layers = [&](std::size_t block, int begin, int end, bool is_first_part,
                               const std::function<void()>* meanwhile) {
    Pass part = pass_over(block, tuner_.window(block, pass.depth), pass.source, pass.row);
    part.layers = blocks_[block].layers(pass.depth, begin, end);
    part.is_first_part = is_first_part;
    part.meanwhile = meanwhile;
    machine_.stepper->run(part);
  };
  halos_.step_edges_first(std::cref(step_layers), 1 - pass.source);
}

Pass Level::pass_over(std::size_t block, const Window& window, int source, int row) const {
  Pass pass = blocks_[block].pass(window);
  pass.source = populations_.buffer(block, source);
  pass.target = populations_.buffer(block, 1 - source);
  pass.links.memory = {boundary_memory_.doubles(block, source), boundary_memory_.doubles(block, 1 - source)};
  pass.spare_memory = boundary_memory_.doubles(block, 2);
  pass.links.surfaces = surfaces_.data();
  pass.links.wall_rule = boundaries_->wall_rule();
  pass.medium = fluid_.medium(int(block));
  pass.rows = rows_.from(row);
  return pass;
}

// A force that must be evaluated for every cell at every step has no row, and so allows no batch.
int Level::most_steps_in_batch() const {
  return fluid_.field_varies_in_time() ? plan_.substeps()
                                       : rows_.capacity() - rows_.capacity() % steps_per_pass();
}

void Level::count_batch(int steps, int passes) {
  step_ += steps;
  current_ = (current_ + passes) % 2;
}

std::vector<Tally> Level::collect_tallies(int steps) {
  const std::size_t count = boundaries_->tally_count(), substeps = plan_.substeps();
  std::vector<Tally> tallies = rows_.download_tallies(steps * plan_.substeps());
  if (substeps > 1) {
    std::vector<Tally> sums(steps * count);
    for (std::size_t k = 0; k < tallies.size(); ++k) {
      for (int part = 0; part < Tally::size; ++part)
        sums[k / (count * substeps) * count + k % count].counts[part] += tallies[k].counts[part];
    }
    tallies = std::move(sums);
  }
  last_tallies_.assign(tallies.end() - boundaries_->tally_count(), tallies.end());
  return tallies;
}

void Level::restart_at(std::int64_t step, std::vector<Tally> last_tallies) {
  step_ = step;
  last_tallies_ = std::move(last_tallies);
  rows_.forget_inputs();
  if (fluid_.field_varies_in_time()) fluid_.fill_zones(blocks_, time());
}

FieldView Level::view(std::size_t block) const {
  FieldView view = populations_.view(block, current_);
  const StepForce force = fluid_.force(time());
  for (int axis = 0; axis < 3; ++axis) {
    view.force[axis] = machine_.real_bytes == sizeof(float) ? force.as_float[axis] : force.as_double[axis];
    view.force_in_zone[axis] = force.in_zone[axis];
  }
  view.zone = fluid_.medium(int(block)).zone;
  view.buoyancy = fluid_.buoyancy(int(block));
  return view;
}

std::vector<FieldView> Level::views() const {
  std::vector<FieldView> views(blocks_.size());
  for (std::size_t block = 0; block < views.size(); ++block) views[block] = view(block);
  return views;
}

std::vector<Moments<double>> Level::read_moments(const CellSelection& selection,
                                                 const DeviceArray<Moments<double>>& staged) const {
  for (std::size_t block = 0; block < blocks_.size() && selection.size() > 0; ++block)
    machine_.fields->pick(view(block), selection.picks(block), staged.data());
  return staged.to_host();
}

}  // namespace ostro
