#include "solver/level/stored_field.hpp"

namespace ostro {

StoredField::StoredField(FieldSpec spec, const Machine& machine, std::span<const Block> blocks)
    : spec_(std::move(spec)), machine_(machine), blocks_(blocks), arrays_(blocks.size()) {
  for (std::size_t block = 0; block < blocks.size(); ++block) allocate(block);
}

void StoredField::allocate(std::size_t block) {
  Device& device = *machine_.device;
  const bool is_on_links = spec_.layout == FieldLayout::link_values;
  const std::size_t places = is_on_links ? blocks_[block].links().memory_size : blocks_[block].stride();
  const std::size_t component_bytes = places * value_bytes();
  arrays_[block].clear();
  for (int buffer = 0; buffer < spec_.buffers; ++buffer) {
    std::byte* values = arrays_[block].emplace_back(device, places * place_bytes()).data();
    // The first touch, a component at a time, puts each thread's rows in the memory next to it.
    for (int k = 0; k < spec_.components && !is_on_links; ++k)
      device.zero(values + k * component_bytes, component_bytes);
  }
}

std::size_t StoredField::value_bytes() const {
  return spec_.layout == FieldLayout::populations ? machine_.stored_bytes : sizeof(double);
}

FieldView StoredField::view(std::size_t block, int which) const {
  FieldView view = blocks_[block].view();
  view.populations = buffer(block, which);
  view.scratch = array(block, 1 - which).data();
  return view;
}

void StoredField::list_places(std::size_t block, const CellBox& box, std::vector<Place>& places) const {
  const Block& own = blocks_[block];
  if (spec_.layout == FieldLayout::link_values) {
    for (const Remembered& value : own.links().remembered) {
      if (box.contains(value.in_block)) places.push_back(value.index);
    }
    return;
  }
  for_each_cell(box, [&](Int3 cell) {
    if (own.is_fluid(cell)) places.push_back(own.place_of(cell));
  });
}

void StoredField::copy(const Buffer& from, const Place* from_places, const Buffer& to, const Place* to_places,
                       std::size_t count) const {
  FieldKernels& kernels = *machine_.fields;
  if (spec_.layout == FieldLayout::populations)
    return kernels.copy_cells(from, from_places, to, to_places, int(count));
  for (int k = 0; k < spec_.components; ++k)
    kernels.copy_values(from.direction<double>(k), from_places, to.direction<double>(k), to_places,
                        int(count));
}

std::vector<double> StoredField::values_at(std::size_t block, int which,
                                           std::span<const Place> places) const {
  if (places.empty()) return {};
  std::vector<Place> slots(places.size());
  for (std::size_t k = 0; k < slots.size(); ++k) slots[k] = Place(k * spec_.components);
  Device& device = *machine_.device;
  const DeviceArray<Place> from(device, places), to(device, slots);
  const DeviceArray<double> values(device, places.size() * spec_.components);
  copy(buffer(block, which), from.data(), {values.data(), 1}, to.data(), places.size());
  return values.to_host();
}

}  // namespace ostro
