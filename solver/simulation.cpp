// Stepping. A pass pulls and collides every block from one buffer into the other, one step or several at
// once, and then refreshes the halos.
#include "solver/simulation.hpp"

#include <algorithm>

#include "setup/nudge.hpp"
#include "solver/level/engine.hpp"

namespace ostro {

void Simulation::advance(std::int64_t steps, const StepObserver& observer) {
  Engine& engine = *engine_;
  if (engine.next_acceleration && steps > 0) engine.take_next_acceleration();
  const int most_steps = engine.fluid->field_varies_in_time()
                             ? 1
                             : engine.row_count - engine.row_count % engine.info.steps_per_pass;
  while (steps > 0) {
    if (engine.step == nudge_step_) nudge();
    const std::int64_t to_nudge = nudge_step_.value_or(0) - engine.step;
    const int batch = int(std::min<std::int64_t>({steps, most_steps, to_nudge > 0 ? to_nudge : steps}));
    if (batch > engine.uploaded_rows) engine.upload_inputs(batch);
    engine.take_batch(batch);
    steps -= batch;
    if (observer || steps == 0) engine.report_batch(batch, observer);
  }
  engine.machine.device->wait();
}

void Simulation::Engine::take_batch(int steps) {
  Device& device = *machine.device;
  const int depth = info.steps_per_pass, deep_steps = steps - steps % depth;
  if (fluid->field_varies_in_time()) fluid->fill_zones(blocks, time_at(double(step + 1)));

  const auto take_passes = [&] {
    if (tally_rows.size() > 0)
      device.zero(tally_rows.data(), sizeof(Tally) * steps * boundaries->tally_count());
    for (int row = 0, from = current; row < steps; row += row < deep_steps ? depth : 1, from = 1 - from)
      take_pass(row < deep_steps, from, row);
  };
  if (ranks().count() == 1) {
    device.repeat(2 * steps + current, take_passes);
  } else {
    take_passes();  // The host has a part in each exchange, which a GPU cannot record.
  }
  current = (current + steps / depth + steps % depth) % 2;
  step += steps;
}

void Simulation::Engine::take_pass(bool is_deep, int from, int row) {
  const auto step_layers = [&](std::size_t block, int begin, int end, bool is_first_part,
                               const std::function<void()>* meanwhile) {
    Pass part = pass(block, is_deep ? windows[block] : Window{}, from, row);
    part.layers = blocks[block].layers(part.window.depth, begin, end);
    part.is_first_part = is_first_part;
    part.meanwhile = meanwhile;
    machine.stepper->run(part);
  };
  halos.refresh_during(std::cref(step_layers), 1 - from, info.exchange);
}

void Simulation::Engine::refresh_halos() { halos.refresh(current); }

Pass Simulation::Engine::pass(std::size_t block, const Window& window, int from, int row) const {
  Pass pass = blocks[block].pass(window, from);
  pass.links.surfaces = surfaces.data();
  pass.links.wall_rule = boundaries->wall_rule();
  pass.medium = fluid->medium(int(block));
  pass.rows = StepRows{signal_rows.data(),
                       force_rows.data(),
                       tally_rows.data(),
                       probe_rows.data(),
                       boundaries->signals().size(),
                       boundaries->tally_count(),
                       int(step_probes.selection.size())}
                  .after(row);
  return pass;
}

// Populations meet the boundaries half-way through a step, and collide at its end.
void Simulation::Engine::upload_inputs(int steps) {
  const std::size_t count = boundaries->signals().size();
  std::vector<double> signals(steps * count);
  std::vector<StepForce> forces(steps);
  for (int row = 0; row < steps; ++row) {
    boundaries->signals().evaluate(time_at(double(step + row) + 0.5),
                                   std::span(signals).subspan(row * count, count));
    forces[row] = fluid->force(time_at(double(step + row) + 1));
  }
  signal_rows.upload(signals);
  force_rows.upload(forces);
  uploaded_rows =
      boundaries->signals().vary_after(time_at(double(step))) || fluid->force_varies_in_time() ? 0 : steps;
}

void Simulation::Engine::report_batch(int steps, const StepObserver& observer) {
  const std::size_t count = boundaries->tally_count(), probe_count = step_probes.selection.size();
  std::vector<Tally> tallies(steps * count);
  tally_rows.download(tallies);
  ranks().sum({reinterpret_cast<std::uint64_t*>(tallies.data()), tallies.size() * Tally::size});
  last_tallies.assign(tallies.end() - std::ptrdiff_t(count), tallies.end());
  if (!observer) return;

  // A step's probes read the flow that it starts from, so the flow after the last step is picked afresh.
  std::vector<Moments<double>> recorded(steps * probe_count);
  probe_rows.download(recorded);
  std::ranges::copy(pick(step_probes.selection, step_probes.moments), std::back_inserter(recorded));
  ranks().merge(std::span(recorded));

  StepRecord record{.loads = std::vector<BodyLoad>(flow.bodies.size())};
  for (int row = 0; row < steps; ++row) {
    record.step = step - steps + row + 1;
    for (int body = 0; body < int(record.loads.size()); ++body) {
      record.loads[body] = boundaries->load_on(body, std::span(tallies).subspan(row * count, count));
    }
    const auto after_step = std::span(recorded).subspan((row + 1) * probe_count, probe_count);
    read_probes(step_probes.gauges, to_flow(step_probes.gauges.cells(), after_step, record.step), true,
                record.probes);
    observer(record);
  }
}

Simulation::Simulation(Case flow, const Progress& progress)
    : engine_(std::make_unique<Engine>(std::move(flow), progress)),
      nudge_step_(ostro::nudge_step(engine_->flow, engine_->scaling)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

int Simulation::preferred_steps() const { return engine_->info.steps_per_pass; }
std::int64_t Simulation::step() const { return engine_->step; }
double Simulation::time() const { return engine_->time_at(double(engine_->step)); }
const std::vector<CellBox>& Simulation::shares() const { return engine_->shares; }
const Case& Simulation::flow() const { return engine_->flow; }
const Scaling& Simulation::scaling() const { return engine_->scaling; }
const Voxelization& Simulation::geometry() const { return engine_->geometry; }
const ExecutionInfo& Simulation::execution() const { return engine_->info; }
const std::vector<std::string>& Simulation::warnings() const { return engine_->warnings; }

}  // namespace ostro
