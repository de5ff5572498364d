// Saving and loading the flow.
//
// A saved state holds, little-endian and without gaps: the step (int64); the sum of the density deviations at
// step 0 (double); the last step's tallies; the monitored cells' remembered velocities; what the boundaries
// remember (double, by z, y, x, direction and slot); and the stored values of each fluid cell together (by z,
// y and x). Checkpoints of formats 1 and 2 have only the running means of the outflow faces as that memory.
#include <algorithm>
#include <cstring>

#include "solver/level/engine.hpp"
#include "solver/level/link_memory.hpp"

namespace ostro {
namespace {

constexpr std::int64_t state_slab_cells = 1 << 17;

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

void Simulation::save_state(const ByteWriter& write) {
  const Engine& engine = *engine_;
  Ranks& ranks = engine.ranks();
  std::vector<std::byte> velocities = engine.monitored_velocities.to_host();
  ranks.merge(std::span(velocities));
  if (ranks.is_first()) {
    write(std::as_bytes(std::span(&engine.step, 1)));
    write(std::as_bytes(std::span(&engine.initial_density_sum, 1)));
    write(std::as_bytes(std::span(engine.last_tallies)));
    write(velocities);
  }

  LinkMemory memory(engine.blocks, engine.current);
  write_in_turn(ranks, engine.stretches, write, [&](const CellBox& stretch, const ByteWriter& hand_over) {
    hand_over(std::as_bytes(memory.values_in(stretch)));
  });

  const std::size_t cell_bytes = std::size_t(engine.machine.directions) * engine.machine.stored_bytes;
  std::vector<std::byte> values(slab_cells_for(engine.share().extents()) * cell_bytes);
  const DeviceArray<std::byte> staged(*engine.machine.device, values.size());
  write_in_turn(ranks, engine.stretches, write, [&](const CellBox& stretch, const ByteWriter& hand_over) {
    for_each_slab(stretch, state_slab_cells, [&](const CellBox& slab) {
      for (std::size_t block = 0; block < engine.blocks.size(); ++block)
        engine.machine.fields->save(engine.view(block), {slab.begin, slab.extents()}, staged.data());
      staged.download(std::span(values).first(volume(slab.extents()) * cell_bytes));
      const std::vector<std::size_t> fluid = fluid_cells_in(slab, engine.geometry.solid);
      for (std::size_t k = 0; k < fluid.size(); ++k) {
        if (fluid[k] != k) std::memcpy(&values[k * cell_bytes], &values[fluid[k] * cell_bytes], cell_bytes);
      }
      hand_over(std::span(values).first(fluid.size() * cell_bytes));
    });
  });
}

void Simulation::load_state(const ByteReader& read, int format) {
  Engine& engine = *engine_;
  Ranks& ranks = engine.ranks();
  const auto read_on_all = [&](std::span<std::byte> bytes) {
    std::vector<std::byte> shared(bytes.size());
    if (ranks.is_first()) read(shared);
    ranks.broadcast(shared);
    std::ranges::copy(shared, bytes.begin());
  };
  read_on_all(std::as_writable_bytes(std::span(&engine.step, 1)));
  read_on_all(std::as_writable_bytes(std::span(&engine.initial_density_sum, 1)));
  read_on_all(std::as_writable_bytes(std::span(engine.last_tallies)));
  std::vector<std::byte> velocities(engine.monitored_velocities.size());
  read_on_all(velocities);
  engine.monitored.clear_others(velocities);
  engine.monitored_velocities.upload(velocities);

  LinkMemory memory(engine.blocks, engine.current, format < 3);
  read_in_turn(ranks, engine.stretches, read, [&](const CellBox& stretch, const ByteReader& fetch) {
    fetch(std::as_writable_bytes(memory.values_in(stretch)));
  });
  memory.put_into(engine.blocks, engine.current);

  const std::size_t cell_bytes = std::size_t(engine.machine.directions) * engine.machine.stored_bytes;
  std::vector<std::byte> values(slab_cells_for(engine.share().extents()) * cell_bytes);
  const DeviceArray<std::byte> staged(*engine.machine.device, values.size());
  read_in_turn(ranks, engine.stretches, read, [&](const CellBox& stretch, const ByteReader& fetch) {
    for_each_slab(stretch, state_slab_cells, [&](const CellBox& slab) {
      const std::vector<std::size_t> fluid = fluid_cells_in(slab, engine.geometry.solid);
      fetch(std::span(values).first(fluid.size() * cell_bytes));
      for (std::size_t k = fluid.size(); k-- > 0 && fluid[k] != k;)
        std::memcpy(&values[fluid[k] * cell_bytes], &values[k * cell_bytes], cell_bytes);
      staged.upload(std::span(values).first(volume(slab.extents()) * cell_bytes));
      for (std::size_t block = 0; block < engine.blocks.size(); ++block)
        engine.machine.fields->load(engine.view(block), {slab.begin, slab.extents()}, staged.data());
    });
  });
  engine.uploaded_rows = 0;
  engine.refresh_halos();
  if (engine.fluid->field_varies_in_time()) engine.fluid->fill_zones(engine.blocks, time());
  engine.machine.device->wait();
}

}  // namespace ostro
