// Union-find over runs: stretches of a row that neither a solid cell nor a cut link interrupts.
#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "solver/advice_geometry.hpp"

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

class FluidRegions {
 public:
  FluidRegions(const Case& flow, const Voxelization& geometry)
      : flow_(flow), domain_(flow.domain), geometry_(geometry) {
    for (int axis = 0; axis < domain_.dimensions; ++axis) {
      if (!flow.acceleration[axis].is_zero()) lap_[axis] = 1U << (10 * axis);
    }
    find_runs();
    for_each_row([&](std::size_t row, Int3 start) {
      for (std::size_t direction = 1; direction < geometry.velocities.size(); direction += 2)
        join_rows(row, start, direction);
    });
  }

  Connectivity summarize() {
    std::vector<Region> regions;
    std::vector<std::size_t> region_of(runs_.size(), none);
    const auto region_at = [&](std::size_t run) -> Region& {
      std::size_t& index = region_of[find_root(run)];
      if (index == none) {
        index = regions.size();
        regions.emplace_back();
      }
      return regions[index];
    };
    for_each_row([&](std::size_t row, Int3 start) {
      for (std::size_t run = first_run_[row]; run < first_run_[row + 1]; ++run)
        add_run(runs_[run], start, region_at(run));
    });
    for (std::size_t i = 0; i < flow_.openings.size(); ++i) {
      if (const std::size_t run = run_at(flow_.openings[i]); run != none) region_at(run).reach(6 + int(i));
    }

    Connectivity result;
    result.has_open_path = std::ranges::any_of(regions, &Region::is_open);
    const std::size_t live =
        std::erase_if(regions, [](const Region& region) { return region.is_open || region.port >= 0; });
    const auto by_size = [](const Region& region) { return region.tally.cells; };
    if (live == 0 && !regions.empty()) regions.erase(std::ranges::max_element(regions, {}, by_size));
    result.pockets = std::ssize(regions);
    for (const Region& region : regions) result.pocket_cells.cells += region.tally.cells;
    if (!regions.empty()) result.pocket_cells.example = std::ranges::max(regions, {}, by_size).tally.example;
    return result;
  }

 private:
  static constexpr std::size_t none = ~std::size_t{0};

  struct Run {
    int begin, end;
    std::size_t parent;
    std::uint32_t laps = 0;  ///< Round the forced periodic axes, from the parent to here.
    bool closes_lap = false;
  };

  struct Region {
    CellTally tally;
    int port = -1;
    bool is_open = false;

    void reach(int other) {
      is_open = is_open || (port >= 0 && port != other);
      port = other;
    }
  };

  template <class Visit>
  void for_each_row(const Visit& visit) const {
    std::size_t row = 0;
    for (int z = 0; z < domain_.cells.z; ++z) {
      for (int y = 0; y < domain_.cells.y; ++y) visit(row++, Int3{0, y, z});
    }
  }

  [[nodiscard]] std::size_t row_of(Int3 cell) const { return std::size_t(cell.z) * domain_.cells.y + cell.y; }

  void find_runs() {
    const std::vector<CutLink>& links = geometry_.links;
    std::size_t link = 0;
    for_each_row([&](std::size_t row, Int3 start) {
      first_run_.push_back(runs_.size());
      first_link_.push_back(link);
      const auto bits = geometry_.solid.row(start.y, start.z);
      const int length = domain_.cells.x;
      for (int x = find_bit(bits, 0, length, false); x < length;) {
        int end = find_bit(bits, x, length, true);
        for (; link < links.size() && row_of(links[link].cell) == row && links[link].cell.x < end; ++link) {
          if (geometry_.velocities[links[link].direction] == Int3{1, 0, 0}) end = links[link].cell.x + 1;
        }
        runs_.push_back({x, end, runs_.size()});
        x = find_bit(bits, end, length, false);
      }
    });
    first_run_.push_back(runs_.size());
    first_link_.push_back(link);
  }

  /// Whether any cell from `begin` to `end` of the row has an uncut link in this direction.
  [[nodiscard]] bool has_uncut_link(std::size_t row, int begin, int end, std::size_t direction) const {
    const auto links =
        std::span(geometry_.links).subspan(first_link_[row], first_link_[row + 1] - first_link_[row]);
    auto link = std::ranges::lower_bound(links, begin, {}, [](const CutLink& cut) { return cut.cell.x; });
    for (; link != links.end() && link->cell.x <= begin && begin < end; ++link) {
      if (link->direction == direction) ++begin;
    }
    return begin < end;
  }

  void join_rows(std::size_t row, Int3 start, std::size_t direction) {
    const Int3 step = geometry_.velocities[direction];
    const Int3 beside = start + Int3{0, step.y, step.z};
    const std::optional<Int3> target = domain_.wrap(beside);
    if (!target || first_run_[row] == first_run_[row + 1]) return;
    const std::uint32_t laps =
        (beside.y != target->y ? step.y * lap_.y : 0) + (beside.z != target->z ? step.z * lap_.z : 0);
    const auto join_shifted = [&](int shift, std::uint32_t all_laps) {
      std::size_t from = first_run_[row];
      std::size_t to = first_run_[row_of(*target)];
      while (from < first_run_[row + 1] && to < first_run_[row_of(*target) + 1]) {
        const int begin = std::max(runs_[from].begin, runs_[to].begin - shift);
        const int end = std::min(runs_[from].end, runs_[to].end - shift);
        if (begin < end && !are_joined(from, to, all_laps) && has_uncut_link(row, begin, end, direction))
          join(from, to, all_laps);
        ++(runs_[from].end < runs_[to].end - shift ? from : to);
      }
    };
    join_shifted(step.x, laps);
    if (step.x != 0 && domain_.periodic.x)
      join_shifted(step.x - step.x * domain_.cells.x, laps + step.x * lap_.x);
  }

  /// Leaves the run a child of its root.
  std::size_t find_root(std::size_t run) {
    std::size_t root = run;
    std::uint32_t laps = 0;
    for (; runs_[root].parent != root; root = runs_[root].parent) laps += runs_[root].laps;
    while (run != root) {
      laps -= std::exchange(runs_[run].laps, laps);
      run = std::exchange(runs_[run].parent, root);
    }
    return root;
  }

  bool are_joined(std::size_t from, std::size_t to, std::uint32_t laps) {
    return find_root(from) == find_root(to) && runs_[from].laps + laps == runs_[to].laps;
  }

  void join(std::size_t from, std::size_t to, std::uint32_t laps) {
    const std::size_t from_root = find_root(from);
    const std::size_t to_root = find_root(to);
    const std::uint32_t between = runs_[from].laps + laps - runs_[to].laps;
    if (from_root == to_root) {
      runs_[from].closes_lap = true;
      return;
    }
    Run& later = runs_[std::max(from_root, to_root)];
    later.parent = std::min(from_root, to_root);
    later.laps = from_root < to_root ? between : -between;
  }

  void add_run(const Run& run, Int3 start, Region& region) const {
    if (region.tally.cells == 0) region.tally.example = start + Int3{run.begin, 0, 0};
    region.tally.cells += run.end - run.begin;
    region.is_open = region.is_open || run.closes_lap;
    for (int face = 0; face < 2 * domain_.dimensions; ++face) {
      const Int3 cell = start + Int3{face == 0 ? run.begin : run.end - 1, 0, 0};
      const int edge = face % 2 == 0 ? 0 : domain_.cells[face / 2] - 1;
      if (cell[face / 2] == edge && is_port(flow_.faces[face])) region.reach(face);
    }
  }

  /// The first run met on the way into the fluid from the opening's centre.
  [[nodiscard]] std::size_t run_at(const Opening& opening) const {
    for (int depth = 1; depth <= 4; ++depth) {
      const Vec3 place = (opening.center - domain_.origin) / domain_.spacing + double(depth) * opening.normal;
      const auto cell =
          domain_.wrap({int(std::floor(place.x)), int(std::floor(place.y)), int(std::floor(place.z))});
      if (!cell) continue;
      for (std::size_t run = first_run_[row_of(*cell)]; run < first_run_[row_of(*cell) + 1]; ++run) {
        if (runs_[run].begin <= cell->x && cell->x < runs_[run].end) return run;
      }
    }
    return none;
  }

  const Case& flow_;
  const Domain& domain_;
  const Voxelization& geometry_;
  Triple<std::uint32_t> lap_;  ///< What one lap round each axis adds to Run::laps.
  std::vector<Run> runs_;
  std::vector<std::size_t> first_run_, first_link_;  ///< Of each row, and one past the last.
};

}  // namespace

Connectivity find_connectivity(const Case& flow, const Voxelization& geometry) {
  return FluidRegions(flow, geometry).summarize();
}

}  // namespace ostro
