// Setting the flow, and saving and loading it.
//
// A saved state holds, little-endian and without gaps: the step (int64); the sum of the density deviations at
// step 0 (double); the last step's tallies; the monitored cells' remembered velocities; the outflow links'
// memory (double, by z, y, x and direction); and the stored values of each fluid cell together (by z, y and
// x).
#include <algorithm>
#include <cstring>
#include <exception>
#include <tuple>

#include "solver/engine.hpp"

namespace ostro {
namespace {

constexpr std::int64_t state_slab_cells = 1 << 17;

using FlowSource = std::function<FlowSample(Vec3)>;

Moments<double> lattice_moments(const FlowSample& sample, const Units& units) {
  const Vec3 u = sample.velocity / units.velocity();
  return {units.density_deviation_of(sample.pressure), {u.x, u.y, u.z}};
}

/// Of the fluid cells of `box`, a box of the block's cells.
void evaluate_moments(const Block& block, const CellBox& box, const Domain& domain, const Units& units,
                      const std::function<FlowSource()>& make_source, int threads,
                      std::span<Moments<double>> moments) {
  const Int3 size = box.extents();
  std::exception_ptr failure;
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int thread = 0; thread < threads; ++thread) {
    try {
      const FlowSource source = make_source();
      for (auto k = int(volume(size) * thread / threads); k < volume(size) * (thread + 1) / threads; ++k) {
        const Int3 cell = box.begin + Int3{k % size.x, k / size.x % size.y, k / size.x / size.y};
        if (!block.is_fluid(cell)) continue;
        const Int3 in_domain = domain.wrap(block.extent().stored.begin + cell).value_or(cell);
        moments[k] = lattice_moments(source(domain.center_of(in_domain)), units);
      }
    } catch (...) {
#pragma omp critical
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

/// Calls visit(value) for what each owned outflow link remembers, in the saved order, and keeps any change.
template <class Visit>
void visit_link_memory(std::span<const Block> blocks, Visit&& visit) {
  std::vector<std::vector<double>> memory;
  std::vector<std::tuple<int, int, int, int, double*>> order;
  for (const Block& block : blocks) {
    memory.push_back(block.link_memory().to_host());
    for (const RememberingLink& link : block.remembering_links()) {
      if (link.owned)
        order.emplace_back(link.cell.z, link.cell.y, link.cell.x, link.direction, &memory.back()[link.index]);
    }
  }
  std::ranges::sort(order);
  std::vector<double> values;
  values.reserve(order.size());
  for (const auto& entry : order) values.push_back(*std::get<double*>(entry));
  visit(std::span(values));
  for (std::size_t k = 0; k < order.size(); ++k) *std::get<double*>(order[k]) = values[k];
  for (std::size_t block = 0; block < blocks.size(); ++block)
    blocks[block].link_memory().upload(memory[block]);
}

/// The numbers, within the slab, of its fluid cells.
std::vector<std::size_t> fluid_cells_in(const CellBox& slab, const CellMask& solid) {
  std::vector<std::size_t> numbers;
  std::size_t number = 0;
  for_each_cell(slab, [&](Int3 cell) {
    if (!solid[cell]) numbers.push_back(number);
    ++number;
  });
  return numbers;
}

std::size_t slab_cells_for(Int3 cells) {
  return std::min(volume(cells), std::max<std::int64_t>(state_slab_cells, cells.x));
}

}  // namespace

void Simulation::Engine::start(const std::function<FlowSource()>& make_source, bool uniform) {
  step = 0;
  last_tallies.assign(boundaries->tally_count(), Tally{});
  if (fluid->field_varies_in_time()) fluid->set_force_field(blocks, 0);
  const FlowSource source = make_source();
  const int threads = open_cpu(flow.execution.threads)->threads();

  for (std::size_t number = 0; number < blocks.size(); ++number) {
    const Block& block = blocks[number];
    const Int3 cells = block.extent().layout.cells;
    std::vector<Moments<double>> moments(
        uniform ? 1 : std::min<std::int64_t>(volume(cells), std::max(1 << 20, cells.x)));
    const DeviceArray<Moments<double>> staged(*machine.device, moments.size());
    for_each_slab(cells, uniform ? volume(cells) : std::int64_t(moments.size()), [&](const CellBox& slab) {
      if (uniform) moments[0] = lattice_moments(source({}), scaling.units);
      if (!uniform) evaluate_moments(block, slab, flow.domain, scaling.units, make_source, threads, moments);
      staged.upload(moments);
      machine.fields->stage_moments(view(number), slab, staged.data(), uniform);
    });
    machine.fields->initialise(view(number), scaling.tau);

    std::vector<double> memory(block.link_memory().size());
    for (const RememberingLink& link : block.remembering_links()) {
      memory[link.index] =
          dot(source(flow.domain.center_of(link.cell)).velocity, link.normal) / scaling.units.velocity();
    }
    block.link_memory().upload(memory);
    machine.device->wait();
  }
  halos.run(blocks, current);
  initial_density_sum = sums().density;
  compare_monitored(true);
}

void Simulation::Engine::start_from_case() {
  const Expression pressure = flow.initial_pressure.value_or(scaling.units.pressure_level);
  start(
      [&] {
        return [velocity = flow.initial_velocity, pressure](Vec3 position) {
          return FlowSample{evaluate(velocity, position), pressure(position)};
        };
      },
      !pressure.uses_position() && std::ranges::none_of(flow.initial_velocity, &Expression::uses_position));
}

void Simulation::start_from(const FlowSource& flow_at) {
  engine_->start([&] { return FlowSource(std::cref(flow_at)); }, false);
}

void Simulation::save_state(const std::function<void(std::span<const std::byte>)>& write) {
  const Engine& engine = *engine_;
  write(std::as_bytes(std::span(&engine.step, 1)));
  write(std::as_bytes(std::span(&engine.initial_density_sum, 1)));
  write(std::as_bytes(std::span(engine.last_tallies)));
  write(engine.monitored_velocities.to_host());
  visit_link_memory(engine.blocks, [&](std::span<double> values) { write(std::as_bytes(values)); });

  const std::size_t cell_bytes = std::size_t(engine.machine.directions) * engine.machine.stored_bytes;
  std::vector<std::byte> values(slab_cells_for(flow().domain.cells) * cell_bytes);
  const DeviceArray<std::byte> staged(*engine.machine.device, values.size());
  for_each_slab(flow().domain.cells, state_slab_cells, [&](const CellBox& slab) {
    for (std::size_t block = 0; block < engine.blocks.size(); ++block) {
      engine.machine.fields->save(engine.view(block), {slab.begin, slab.extents()}, staged.data());
    }
    staged.download(values);
    const std::vector<std::size_t> fluid = fluid_cells_in(slab, engine.geometry.solid);
    for (std::size_t k = 0; k < fluid.size(); ++k) {
      if (fluid[k] != k) std::memcpy(&values[k * cell_bytes], &values[fluid[k] * cell_bytes], cell_bytes);
    }
    write(std::span(values).first(fluid.size() * cell_bytes));
  });
}

void Simulation::load_state(const std::function<void(std::span<std::byte>)>& read) {
  Engine& engine = *engine_;
  read(std::as_writable_bytes(std::span(&engine.step, 1)));
  read(std::as_writable_bytes(std::span(&engine.initial_density_sum, 1)));
  read(std::as_writable_bytes(std::span(engine.last_tallies)));
  std::vector<std::byte> velocities(engine.monitored_velocities.size());
  read(velocities);
  engine.monitored_velocities.upload(velocities);
  visit_link_memory(engine.blocks, [&](std::span<double> values) { read(std::as_writable_bytes(values)); });

  const std::size_t cell_bytes = std::size_t(engine.machine.directions) * engine.machine.stored_bytes;
  std::vector<std::byte> values(slab_cells_for(flow().domain.cells) * cell_bytes);
  const DeviceArray<std::byte> staged(*engine.machine.device, values.size());
  for_each_slab(flow().domain.cells, state_slab_cells, [&](const CellBox& slab) {
    const std::vector<std::size_t> fluid = fluid_cells_in(slab, engine.geometry.solid);
    read(std::span(values).first(fluid.size() * cell_bytes));
    for (std::size_t k = fluid.size(); k-- > 0 && fluid[k] != k;) {
      std::memcpy(&values[fluid[k] * cell_bytes], &values[k * cell_bytes], cell_bytes);
    }
    staged.upload(values);
    for (std::size_t block = 0; block < engine.blocks.size(); ++block) {
      engine.machine.fields->load(engine.view(block), {slab.begin, slab.extents()}, staged.data());
    }
  });
  engine.halos.run(engine.blocks, engine.current);
  if (engine.fluid->field_varies_in_time()) engine.fluid->set_force_field(engine.blocks, time());
  engine.machine.device->wait();
}

}  // namespace ostro
