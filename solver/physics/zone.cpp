#include "solver/physics/zone.hpp"

#include <algorithm>
#include <map>

#include "setup/viscosity.hpp"
#include "streaming/cell_sets.hpp"

namespace ostro {

std::optional<CellProperties> common_properties(const Domain& domain,
                                                const std::function<CellProperties(Vec3)>& properties_at) {
  std::map<std::array<double, 4>, int> counts;
  int total = 0;
  for_each_sampled_cell(domain, domain.dimensions == 2 ? 64 : 24, [&](Vec3 position) {
    const auto [viscosity, force] = properties_at(position);
    ++counts[{viscosity, force.x, force.y, force.z}];
    ++total;
  });
  const auto [values, count] =
      *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  if (4 * count < 3 * total) return std::nullopt;
  return CellProperties{values[0], {values[1], values[2], values[3]}};
}

bool BlockZone::fill(const Source& source, const Domain& domain, const Machine& machine, Block& block) {
  const GridLayout& layout = block.extent().layout;
  const auto in_domain = [&](Int3 cell) {
    return domain.wrap(block.extent().stored.begin + cell).value_or(cell);
  };
  const auto properties_of = [&](Int3 cell) {
    return source.properties_at(domain.center_of(in_domain(cell)));
  };
  const CellBox cells{{}, layout.cells};
  const bool varies = source.has_viscosity || source.has_force, is_everywhere = varies && !source.common;

  CellMask members;
  zone_ = {};
  if (is_everywhere) {
    zone_ = {.stride = block.stride(), .index = block.index()};
  } else if (varies) {
    members = CellMask(layout.cells);
    for_each_cell(cells, [&](Int3 cell) {
      if (block.is_fluid(cell) && properties_of(cell) != source.common) members.set(cell);
    });
    const std::vector<IndexWord> index = index_of(members);
    if (index_.size() != index.size()) index_ = {*machine.device, index.size()};
    index_.upload(index);
    zone_ = {.stride = stride_for(members.count()), .index = index_.data()};
  }

  std::vector<double> rates(source.has_viscosity ? 2 * zone_.stride : 0);
  std::vector<double> force(source.has_force ? domain.dimensions * zone_.stride : 0);
  std::int64_t next = 0;
  for_each_cell(varies ? cells : CellBox{}, [&](Int3 cell) {
    if (!(is_everywhere ? block.is_fluid(cell) : members[cell])) return;
    const std::int64_t place = is_everywhere ? block.place_of(cell) : next++;
    const CellProperties own = properties_of(cell);
    if (source.has_viscosity) {
      const auto [omega, omega_odd] = source.rates_at(in_domain(cell), own.viscosity);
      rates[place] = omega;
      rates[zone_.stride + place] = omega_odd;
    }
    for (int axis = 0; source.has_force && axis < domain.dimensions; ++axis)
      force[axis * zone_.stride + place] = own.force[axis];
  });
  upload_reals(machine, rates_, rates);
  upload_reals(machine, force_, force);
  zone_.omega = rates_.data();
  zone_.omega_odd = source.has_viscosity ? rates_.data() + zone_.stride * machine.real_bytes : nullptr;
  zone_.force = force_.data();
  return block.set_zone(std::move(members), is_everywhere);
}

void upload_reals(const Machine& machine, DeviceArray<std::byte>& array, std::span<const double> values) {
  if (const std::size_t bytes = values.size() * machine.real_bytes; array.size() != bytes)
    array = {*machine.device, bytes};
  if (machine.real_bytes == sizeof(double)) return array.upload(std::as_bytes(values));
  const std::vector<float> narrowed(values.begin(), values.end());
  array.upload(std::as_bytes(std::span(narrowed)));
}

}  // namespace ostro
