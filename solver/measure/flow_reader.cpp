#include "solver/measure/flow_reader.hpp"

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

FlowReader::FlowReader(const Level& level)
    : level_(level),
      split_{level.domain().dimensions, level.domain().cells, level.domain().periodic, level.shares(),
             &level.ranks()},
      grid_(level.device()),
      pieces_(grid_, split_, level.flow().numerics.derivative_order),
      host_plates_(cells_beside_plates(level.domain(), level.share(), level.geometry())),
      plates_(level.device(), host_plates_) {
  const Numerics& numerics = level.flow().numerics;
  if (const int order = numerics.derivative_order; order != 2 && order != 4 && order != 6)
    throw Error(ExitCode::bad_input, "must be 2, 4 or 6",
                {numerics.where.file, 0, "numerics.derivative_order"});
}

FieldSource FlowReader::flow() const {
  return {[this, blocks = level_.views()](const Patch& to, const CellBox& cells) {
            for (const FieldView& block : blocks) level_.machine().fields->read_flow(block, cells, to);
          },
          FlowPlane::count};
}

FieldSource FlowReader::with_plates(FieldSource source) const {
  source.read = [this, read = std::move(source.read)](const Patch& to, const CellBox& cells) {
    read(to, cells);
    const auto first_from = [&](int y, int z) {
      const auto row = [](const PlateCell& plate) { return std::pair(plate.cell.z, plate.cell.y); };
      return int(std::ranges::lower_bound(host_plates_, std::pair(z, y), {}, row) - host_plates_.begin());
    };
    const CellBox entries{{first_from(cells.begin.y, cells.begin.z), 0, 0},
                          {first_from(cells.end.y, cells.end.z - 1), 1, 1}};
    grid_.kernels->for_each(entries, MarkPlates{plates_.data(), to, cells});
  };
  return source;
}

FieldSums FlowReader::sums() {
  return pieces_.sums(level_.flow().numerics.derivative_order > 2 ? with_plates(flow()) : flow());
}

}  // namespace ostro
