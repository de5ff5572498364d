#include "geometry/point_cover.hpp"

#include <utility>

#include "core/portable.hpp"
#include "geometry/parallel_for.hpp"
#include "geometry/point_lines.hpp"

namespace ostro {
namespace {

/// A set of points for each cell in a tile of whole rows.
class RowPoints {
 public:
  explicit RowPoints(const CellBox& tile) : tile_(tile), sets_(volume(tile.extents() + Int3{1, 0, 0})) {}

  /// Each row has a spare set past its end.
  PointSet* row(int y, int z) { return &sets_[number_of_row(y, z) * (tile_.end.x + 1)]; }

  /// Adds the points that an instance of a shape holds. The scratch is empty before and after.
  void add(const Scene& scene, const Instance& instance, const PointLines& lines, RowPoints& scratch) {
    const Int3 shift = instance.shift;
    std::vector<PointRun> runs;
    scene.shape(instance.body).fill_points({tile_.begin - shift, tile_.end - shift}, lines, runs);
    std::vector<std::pair<int, int>> ranges(volume(tile_.extents()) / tile_.end.x, {tile_.end.x, 0});
    for (const auto& [run, point] : runs) {
      PointSet* changes = scratch.row(run.y + shift.y, run.z + shift.z);
      changes[run.begin + shift.x].flip(point);
      changes[run.end + shift.x].flip(point);
      auto& [first, last] = ranges[number_of_row(run.y + shift.y, run.z + shift.z)];
      first = std::min(first, run.begin + shift.x);
      last = std::max(last, run.end + shift.x);
    }
    for_each_row(tile_, [&](int y, int z) {
      const auto [first, last] = ranges[number_of_row(y, z)];
      PointSet inside, *changes = scratch.row(y, z), *sets = row(y, z);
      for (int x = first; x <= last; ++x) {
        inside = inside ^ std::exchange(changes[x], {});
        sets[x] = sets[x] | inside;
      }
    });
  }

  void add_complement(const RowPoints& other) {
    for (std::size_t cell = 0; cell < sets_.size(); ++cell) sets_[cell] = sets_[cell] | ~other.sets_[cell];
  }

 private:
  [[nodiscard]] std::size_t number_of_row(int y, int z) const {
    return std::size_t(z - tile_.begin.z) * tile_.extents().y + (y - tile_.begin.y);
  }

  CellBox tile_;
  std::vector<PointSet> sets_;
};

}  // namespace

std::vector<CellBox> tiles_of(const Domain& domain, const CellBox& rows, Int3 size) {
  const std::vector<CellBox> boxes = wrapped_rows(domain.cells, rows);
  Int3 counts;
  for (int axis = 0; axis < 3; ++axis) counts[axis] = divide_up(domain.cells[axis], size[axis]);
  std::vector<CellBox> tiles;
  for_each_cell({{}, counts}, [&](Int3 number) {
    for (CellBox tile : boxes) {
      for (int axis = 0; axis < 3; ++axis) {
        tile.begin[axis] = std::max(tile.begin[axis], number[axis] * size[axis]);
        tile.end[axis] = std::min(tile.end[axis], (number[axis] + 1) * size[axis]);
      }
      if (tile.contains(tile.begin)) tiles.push_back(tile);
    }
  });
  return tiles;
}

PointCover::PointCover(const Scene& scene, std::vector<bool> counts, const CellBox& rows)
    : scene_(scene), counts_(std::move(counts)), rows_(rows), covered_(scene.domain().cells, rows) {
  const Domain& domain = scene.domain();
  const PointLines lines({1, 0, 0}, domain.dimensions);
  const std::vector<CellBox> tiles = tiles_of(domain, rows, {domain.cells.x, 8, 4});
  std::vector<std::vector<MixedCell>> found(tiles.size());
  parallel_for(int(tiles.size()), [&](int tile) { found[tile] = cover_tile(tiles[tile], lines); });
  for (const auto& cells : found) mixed_.insert(mixed_.end(), cells.begin(), cells.end());
  std::ranges::sort(mixed_, comes_before, &MixedCell::cell);
  index_ = CellIndex(domain.cells, mixed_, &MixedCell::cell);
}

std::vector<PointCover::MixedCell> PointCover::cover_tile(const CellBox& tile, const PointLines& lines) {
  std::vector<Instance> near = scene_.instances_near(grown(centers_of(tile), 0.5));
  std::erase_if(near, [&](const Instance& instance) { return !counts(instance.body); });
  if (near.empty() && std::ranges::none_of(scene_.complements(), [&](int body) { return counts(body); }))
    return {};

  RowPoints solid(tile), scratch(tile);
  for (const Instance& instance : near) {
    if (!is_complement(scene_.bodies()[instance.body])) solid.add(scene_, instance, lines, scratch);
  }
  for (const int body : scene_.complements()) {
    if (!counts(body)) continue;
    RowPoints inside(tile);
    for (const Instance& instance : near) {
      if (instance.body == body) inside.add(scene_, instance, lines, scratch);
    }
    solid.add_complement(inside);
  }

  std::vector<MixedCell> mixed;
  for_each_row(tile, [&](int y, int z) {
    const PointSet* sets = solid.row(y, z);
    for (int x = 0; x < tile.end.x; ++x) {
      if (sets[x].is_full()) {
        covered_.set({x, y, z});
      } else if (sets[x].any()) {
        mixed.push_back({{x, y, z}, ~sets[x]});
      }
    }
  });
  return mixed;
}

const PointSet& PointCover::fluid(Int3 cell) const {
  const std::optional<Int3> wrapped = scene_.domain().wrap(cell);
  if (!wrapped || !covered_.holds(*wrapped)) return all_;
  if (covered_[*wrapped]) return none_;
  const CellIndex::Range range = index_.find(*wrapped);
  return range.empty() ? all_ : mixed_[range.begin].fluid;
}

}  // namespace ostro
