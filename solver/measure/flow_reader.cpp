#include "solver/measure/flow_reader.hpp"

#include <algorithm>

#include "solver/motion/moving_bodies.hpp"

namespace ostro {
namespace {

std::vector<PlateCell> held_cells_beside_plates(const Level& level) {
  std::vector<PlateCell> plates = cells_beside_plates(level);
  std::erase_if(plates, [&](const PlateCell& plate) { return level.vacant()[plate.cell]; });
  return plates;
}

}  // namespace

std::vector<PlateCell> cells_beside_plates(const Level& level) {
  const Voxelization& geometry = level.geometry();
  const CellBox share = level.share();
  std::vector<PlateCell> plates;
  for (const CutLink& link : geometry.links) {
    const Int3 c = geometry.velocities[link.direction];
    if (dot(c, c) != 1 || !share.contains(link.cell)) continue;
    const std::optional<Int3> beyond = level.domain().wrap(link.cell + c);
    if (!beyond || geometry.solid[*beyond]) continue;
    if (plates.empty() || plates.back().cell != link.cell) plates.push_back({link.cell});
    plates.back().marks |= plate_mark(c.x != 0 ? 0 : c.y != 0 ? 1 : 2, c.x + c.y + c.z);
  }
  return plates;
}

FlowReader::FlowReader(const Hierarchy& levels, int number, const MovingBodies* motion,
                       const FlowReader* other)
    : level_(levels[number]),
      number_(number),
      motion_(motion),
      split_{level_.domain().dimensions, level_.domain().cells, level_.domain().periodic, level_.shares(),
             &level_.ranks()},
      grid_(level_.device()),
      pieces_(grid_, split_, level_.flow().numerics.derivative_order,
              other != nullptr ? &other->pieces_ : nullptr),
      host_plates_(held_cells_beside_plates(level_)),
      plates_(level_.device(), host_plates_),
      active_(level_.device(), level_.plan().active.words()) {
  const Numerics& numerics = level_.flow().numerics;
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

FieldSource FlowReader::with_ghost_marks(FieldSource source) const {
  if (level_.plan().is_alone()) return source;
  const Int3 words{level_.plan().active.row_words(), split_.cells.y, split_.cells.z};
  source.read = [this, words, read = std::move(source.read)](const Patch& to, const CellBox& cells) {
    read(to, cells);
    grid_.kernels->for_each(cells, MarkGhosts{active_.data(), words, to});
  };
  return source;
}

FieldSource FlowReader::with_moving_bodies(FieldSource source, Covering covering,
                                           const std::uint8_t* spared) const {
  if (!has_motion()) return source;
  source.read = [this, covering, spared, read = std::move(source.read)](const Patch& to,
                                                                        const CellBox& cells) {
    read(to, cells);
    grid_.kernels->for_each(cells, MarkCovered{motion_->frame(number_), to, covering, spared});
  };
  return source;
}

bool FlowReader::covers(Int3 cell) const {
  if (!has_motion()) return false;
  const BodyFrame frame = motion_->host_frame(number_);
  return covers_cell(frame, frame.nearest(to_real(cell), 1), to_real(cell));
}

FlowSums FlowReader::sums() {
  const FieldSource walled = level_.flow().numerics.derivative_order > 2 ? with_plates(flow()) : flow();
  return pieces_.sums(with_moving_bodies(with_ghost_marks(walled), Covering::for_sums), has_motion());
}

FlowReaders make_flow_readers(const Hierarchy& levels, const MovingBodies* motion) {
  FlowReaders readers;
  for (int number = 0; number < levels.size(); ++number)
    readers.emplace_back(levels, number, motion, readers.empty() ? nullptr : &readers.front());
  return readers;
}

}  // namespace ostro
