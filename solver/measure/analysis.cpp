#include "solver/measure/analysis.hpp"

#include <algorithm>

namespace ostro {
namespace {

std::vector<PlateCell> cells_beside_plates(const Domain& domain, const CellBox& share,
                                           const Voxelization& geometry) {
  std::vector<PlateCell> plates;
  for (const CutLink& link : geometry.links) {
    const Int3 c = geometry.velocities[link.direction];
    if (dot(c, c) != 1 || !share.contains(link.cell)) continue;
    const std::optional<Int3> beyond = domain.wrap(link.cell + c);
    if (!beyond || geometry.solid[*beyond]) continue;
    if (plates.empty() || plates.back().cell != link.cell) plates.push_back({link.cell});
    plates.back().marks |= plate_mark(c.x != 0 ? 0 : c.y != 0 ? 1 : 2, c.x + c.y + c.z);
  }
  return plates;
}

}  // namespace

Analysis::Analysis(const Case& flow, const Machine& given, const std::vector<CellBox>& shares,
                   const Voxelization& geometry)
    : machine(given),
      split{flow.domain.dimensions, flow.domain.cells, flow.domain.periodic, shares, flow.execution.ranks},
      grid(*given.device),
      reader(grid, split, flow.numerics.derivative_order),
      host_plates(cells_beside_plates(flow.domain, split.share(), geometry)),
      plates(*given.device, host_plates) {
  const int order = flow.numerics.derivative_order;
  if (order != 2 && order != 4 && order != 6)
    throw Error(ExitCode::bad_input, "must be 2, 4 or 6",
                {flow.numerics.where.file, 0, "numerics.derivative_order"});
}

FieldSource Analysis::with_plates(FieldSource source) const {
  source.read = [this, read = std::move(source.read)](const Patch& to, const CellBox& cells) {
    read(to, cells);
    const auto first_from = [&](int y, int z) {
      const auto row = [](const PlateCell& plate) { return std::pair(plate.cell.z, plate.cell.y); };
      return int(std::ranges::lower_bound(host_plates, std::pair(z, y), {}, row) - host_plates.begin());
    };
    const CellBox entries{{first_from(cells.begin.y, cells.begin.z), 0, 0},
                          {first_from(cells.end.y, cells.end.z - 1), 1, 1}};
    grid.kernels->for_each(entries, MarkPlates{plates.data(), to, cells});
  };
  return source;
}

FieldSource Analysis::flow_source() const {
  return {[this](const Patch& to, const CellBox& cells) {
            for (const FieldView& block : blocks) machine.fields->read_flow(block, cells, to);
          },
          FlowPlane::count};
}

BlockAverages Analysis::averages_of(std::size_t block) const {
  if (averages.empty()) return {blocks[block]};
  return {blocks[block], averages[block].data(), AveragePlane::count_for(split.dimensions)};
}

FieldSource Analysis::average_source(const std::vector<int>& planes) const {
  return {[this, planes](const Patch& to, const CellBox& cells) {
            for (std::size_t block = 0; block < blocks.size(); ++block) {
              ReadAverages task{averages_of(block), to, int(planes.size())};
              std::ranges::copy(planes, task.chosen);
              grid.kernels->for_each(owned_among(blocks[block], cells), task);
            }
          },
          1 + int(planes.size())};
}

}  // namespace ostro
