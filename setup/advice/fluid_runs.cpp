#include "setup/advice/fluid_runs.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace ostro {
namespace {

/// The first cell from `x` on whose bit is `wanted`, or the row's end.
int find_bit(std::span<const CellMask::Word> row, int x, int end, bool wanted) {
  for (; x < end; x += CellMask::word_bits - x % CellMask::word_bits) {
    const CellMask::Word word = row[x / CellMask::word_bits];
    const CellMask::Word rest = (wanted ? word : ~word) >> (x % CellMask::word_bits);
    if (rest != 0) return std::min(x + std::countr_zero(rest), end);
  }
  return end;
}

/// Whether any cell from `begin` to `end` of a row with these cut links has an uncut one in this direction.
bool has_uncut_link(std::span<const CutLink> links, int begin, int end, std::size_t direction) {
  auto link = std::ranges::lower_bound(links, begin, {}, [](const CutLink& cut) { return cut.cell.x; });
  for (; link != links.end() && link->cell.x <= begin && begin < end; ++link) {
    if (link->direction == direction) ++begin;
  }
  return begin < end;
}

}  // namespace

LapForest::LapForest(std::size_t count) : nodes_(count) {
  for (std::size_t node = 0; node < count; ++node) nodes_[node].parent = node;
}

std::size_t LapForest::find_root(std::size_t node) {
  std::size_t root = node;
  std::uint32_t laps = 0;
  for (; nodes_[root].parent != root; root = nodes_[root].parent) laps += nodes_[root].laps;
  while (node != root) {
    laps -= std::exchange(nodes_[node].laps, laps);
    node = std::exchange(nodes_[node].parent, root);
  }
  return root;
}

bool LapForest::are_joined(std::size_t from, std::size_t to, std::uint32_t laps) {
  return find_root(from) == find_root(to) && nodes_[from].laps + laps == nodes_[to].laps;
}

void LapForest::join(std::size_t from, std::size_t to, std::uint32_t laps) {
  const std::size_t from_root = find_root(from);
  const std::size_t to_root = find_root(to);
  const std::uint32_t between = nodes_[from].laps + laps - nodes_[to].laps;
  if (from_root == to_root) {
    nodes_[from].closes_lap = nodes_[from].closes_lap || between != 0;
    return;
  }
  Node& later = nodes_[std::max(from_root, to_root)];
  later.parent = std::min(from_root, to_root);
  later.laps = from_root < to_root ? between : -between;
}

FluidRuns::FluidRuns(const Case& flow, const Voxelization& geometry)
    : domain_(flow.domain),
      geometry_(geometry),
      rows_(normalized_rows(domain_.cells, rows_around(domain_, geometry.share.owned, 1))) {
  for (int axis = 0; axis < domain_.dimensions; ++axis) {
    if (!flow.acceleration[axis].is_zero() || flow.bulk_velocity.value_or(Vec3{})[axis] != 0)
      lap_[axis] = 1U << (10 * axis);
  }
  for_each_row(rows_, [&](int y, int z) { find_runs({0, y % domain_.cells.y, z % domain_.cells.z}); });
  forest_ = LapForest(runs_.size());
  for_each_row(geometry.share.owned, [&](int y, int z) {
    const std::span<const CutLink> links = links_of({0, y, z});
    for (std::size_t direction = 1; direction < geometry.velocities.size(); direction += 2)
      join_rows({0, y, z}, links, direction);
  });
}

std::optional<std::size_t> FluidRuns::run_at(Int3 cell) const {
  const std::size_t row = row_of(cell);
  const auto runs = std::span(runs_).subspan(first_run_[row], first_run_[row + 1] - first_run_[row]);
  const auto run = std::ranges::upper_bound(runs, cell.x, {}, &Stretch::end);
  if (run == runs.end() || run->begin > cell.x) return std::nullopt;
  return first_run_[row] + (run - runs.begin());
}

std::size_t FluidRuns::row_of(Int3 cell) const {
  const auto place = [&](int axis) {
    return cell[axis] - rows_.begin[axis] + (cell[axis] < rows_.begin[axis] ? domain_.cells[axis] : 0);
  };
  return std::size_t(place(2)) * rows_.extents().y + place(1);
}

Int3 FluidRuns::start_of(std::size_t row) const {
  return {0, (rows_.begin.y + int(row % rows_.extents().y)) % domain_.cells.y,
          (rows_.begin.z + int(row / rows_.extents().y)) % domain_.cells.z};
}

std::span<const CutLink> FluidRuns::links_of(Int3 start) const {
  const auto row = [](const CutLink& link) { return std::pair(link.cell.z, link.cell.y); };
  return {std::ranges::lower_bound(geometry_.links, std::pair(start.z, start.y), {}, row),
          std::ranges::upper_bound(geometry_.links, std::pair(start.z, start.y), {}, row)};
}

void FluidRuns::find_runs(Int3 start) {
  const std::span<const CutLink> links = links_of(start);
  const auto bits = geometry_.solid.row(start.y, start.z);
  const int length = domain_.cells.x;
  auto link = links.begin();
  for (int x = find_bit(bits, 0, length, false); x < length;) {
    int end = find_bit(bits, x, length, true);
    for (; link != links.end() && link->cell.x < end; ++link) {
      if (geometry_.velocities[link->direction] == Int3{1, 0, 0}) end = link->cell.x + 1;
    }
    runs_.push_back({x, end});
    x = find_bit(bits, end, length, false);
  }
  first_run_.push_back(runs_.size());
}

void FluidRuns::join_rows(Int3 start, std::span<const CutLink> links, std::size_t direction) {
  const Int3 step = geometry_.velocities[direction];
  const Int3 beside = start + Int3{0, step.y, step.z};
  const std::optional<Int3> target = domain_.wrap(beside);
  if (!target) return;
  const std::size_t row = row_of(start);
  const std::size_t target_row = row_of(*target);
  const std::uint32_t laps =
      (beside.y != target->y ? step.y * lap_.y : 0) + (beside.z != target->z ? step.z * lap_.z : 0);
  const auto join_shifted = [&](int shift, std::uint32_t all_laps) {
    std::size_t from = first_run_[row];
    std::size_t to = first_run_[target_row];
    while (from < first_run_[row + 1] && to < first_run_[target_row + 1]) {
      const int begin = std::max(runs_[from].begin, runs_[to].begin - shift);
      const int end = std::min(runs_[from].end, runs_[to].end - shift);
      if (begin < end && !forest_.are_joined(from, to, all_laps) &&
          has_uncut_link(links, begin, end, direction))
        forest_.join(from, to, all_laps);
      ++(runs_[from].end < runs_[to].end - shift ? from : to);
    }
  };
  join_shifted(step.x, laps);
  if (step.x != 0 && domain_.periodic.x)
    join_shifted(step.x - step.x * domain_.cells.x, laps + step.x * lap_.x);
}

}  // namespace ostro
