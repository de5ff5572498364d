#include "solver/measure/change_meter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace ostro {

std::vector<Int3> watched_cells(const Level& level) {
  Ranks& ranks = level.ranks();
  const CellMask& vacant = level.vacant();
  const std::int64_t count = level.held_cells();
  const std::int64_t spacing =
      std::max<std::int64_t>({1, std::min<std::int64_t>(16, count / 1024), count / 65536});
  // Each run of `spacing` fluid cells gives one, which the golden ratio places.
  const auto wanted_in = [&](std::uint64_t run) {
    return std::int64_t(run * spacing + (std::uint64_t{std::uint32_t(run * 0x9e3779b9U)} * spacing >> 32));
  };
  const auto first_run_from = [&](std::int64_t cell) {
    return cell / spacing + (wanted_in(cell / spacing) < cell ? 1 : 0);
  };

  std::vector<Int3> cells(first_run_from(count));
  for (const RowSpan& span : level.row_spans()) {
    if (span.rank != ranks.rank()) continue;
    std::int64_t passed = span.fluid_before, run = first_run_from(passed);
    const auto [begin, end] = span.cells;
    for_each_cell({begin, {vacant.row_words(), end.y, end.z}}, [&, row_end = end.x](Int3 at) {
      const int width = std::min(32, row_end - 32 * at.x);
      const CellMask::Word fluid = ~vacant.row(at.y, at.z)[at.x] & ~CellMask::Word{0} >> (32 - width);
      const std::int64_t after = passed + std::popcount(fluid);
      for (; wanted_in(run) < after; ++run) {
        CellMask::Word rest = fluid;
        for (std::int64_t skipped = passed; skipped < wanted_in(run); ++skipped) rest &= rest - 1;
        cells[run] = {32 * at.x + std::countr_zero(rest), at.y, at.z};
      }
      passed = after;
    });
  }
  ranks.merge(std::span(cells));
  std::erase_if(cells, [&](Int3 cell) { return !level.plan().is_active(cell); });
  return cells;
}

ChangeMeter::ChangeMeter(const Level& level)
    : level_(level),
      cells_(level.device(), level.blocks(), watched_cells(level)),
      velocities_(level.device(), cells_.size() * level.domain().dimensions * level.machine().real_bytes) {}

/// `velocities` may be null. Otherwise the present ones replace them.
ChangeSums ChangeMeter::compare_with(std::byte* velocities) const {
  ChangeSums own, total;
  for (std::size_t block = 0; block < level_.blocks().size(); ++block)
    own.add(level_.machine().fields->compare(level_.view(block), cells_.picks(block), velocities));
  for (const ChangeSums& sums : level_.ranks().each(own)) total.add(sums);
  return total;
}

bool ChangeMeter::is_bounded() const { return compare_with(nullptr).unbounded_cells == 0; }

VelocityChange ChangeMeter::velocity_change() {
  const ChangeSums sums = compare_with(velocities_.data());
  const double unit = level_.units().velocity() / std::sqrt(double(cells_.size()));
  return {unit * std::sqrt(sums.change_squared), unit * std::sqrt(sums.speed_squared)};
}

VelocityChange velocity_change(std::deque<ChangeMeter>& levels) {
  if (levels.size() == 1) return levels.front().velocity_change();
  double cells = 0, change = 0, speed = 0;
  for (ChangeMeter& level : levels) {
    const auto count = double(level.fluid_cells());
    if (count == 0) continue;
    const VelocityChange own = level.velocity_change();
    cells += count;
    change += count * own.change * own.change;
    speed += count * own.speed * own.speed;
  }
  return {std::sqrt(change / cells), std::sqrt(speed / cells)};
}

std::vector<std::byte> ChangeMeter::remembered() const {
  std::vector<std::byte> velocities = velocities_.to_host();
  level_.ranks().merge(std::span(velocities));
  return velocities;
}

void ChangeMeter::set_remembered(std::vector<std::byte> velocities) {
  cells_.clear_others(velocities);
  velocities_.upload(velocities);
}

}  // namespace ostro
