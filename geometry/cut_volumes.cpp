// Each thread sweeps a slab with two planes of cells in memory. It cuts the cells round the slab as well,
// since a side's faces depend on both of its cells.
#include "geometry/cut_volumes.hpp"

#include "geometry/body_runs.hpp"
#include "geometry/parallel_for.hpp"
#include "geometry/side_faces.hpp"

namespace ostro {
namespace {

/// What all slabs share.
struct CuttingJob {
  const Scene& scene;
  std::vector<BodyRun> runs;
  std::vector<CellBox> boxes;  ///< The rows that were asked for.
  const CellMask* wanted;

  [[nodiscard]] bool has_row_of(Int3 cell) const {
    return std::ranges::any_of(boxes, [&](const CellBox& box) { return box.contains(cell); });
  }
  [[nodiscard]] bool is_wanted(Int3 cell) const {
    return has_row_of(cell) && (wanted == nullptr || (wanted->holds(cell) && (*wanted)[cell]));
  }
  [[nodiscard]] bool is_beside_wanted(Int3 cell) const {
    if (is_wanted(cell)) return true;
    for (int side = 0; side < 2 * scene.domain().dimensions; ++side) {
      Int3 next = cell;
      next[side / 2] += 2 * (side % 2) - 1;
      if (const auto wrapped = scene.domain().wrap(next); wrapped && is_wanted(*wrapped)) return true;
    }
    return false;
  }
};

struct RowOfPieces {
  std::optional<Int3> start;  ///< Its first cell, wrapped. A row beyond a closed face has none.
  bool is_in_slab = false;
  std::vector<BodyRun> runs;
  std::vector<CellPieces> cells;  ///< Those that are cut or touch a thin wall, in the order of x.
};

class SlabSweep {
 public:
  SlabSweep(const CuttingJob& job, const CellBox& slab)
      : job_(job), domain_(job.scene.domain()), slab_(slab) {}

  CutVolumes sweep() {
    const int beyond = domain_.dimensions == 3 ? 1 : 0;
    std::vector<RowOfPieces> below;
    for (int z = slab_.begin.z - beyond; z < slab_.end.z + beyond; ++z) {
      std::vector<RowOfPieces> plane = cut_plane(z);
      for (std::size_t row = 0; row < below.size(); ++row) join_rows(below[row], plane[row], 2);
      finish_plane(below);
      for (std::size_t row = 1; row < plane.size(); ++row) {
        join_rows(plane[row - 1], plane[row], 1);
        join_rows(plane[row], plane[row], 0);
      }
      below = std::move(plane);
    }
    finish_plane(below);
    return std::move(result_);
  }

 private:
  /// Returns the slab's rows in the plane, and one more at each end.
  [[nodiscard]] std::vector<RowOfPieces> cut_plane(int z) const {
    std::vector<RowOfPieces> rows(slab_.extents().y + 2);
    const bool is_inner = z >= slab_.begin.z && z < slab_.end.z;
    for (int index = 0; index < int(rows.size()); ++index) {
      const Int3 start{0, slab_.begin.y - 1 + index, z};
      RowOfPieces& row = rows[index];
      row.start = domain_.wrap(start);
      row.is_in_slab = slab_.contains(start);
      if (row.start) row.runs = uppermost_runs(runs_in_row(job_.runs, row.start->y, row.start->z));
    }
    cut_rows(std::span(rows).subspan(1, rows.size() - 2));
    if (is_inner) {
      cut_rows(std::span(rows).first(1));
      cut_rows(std::span(rows).last(1));
    }
    return rows;
  }

  void cut_rows(std::span<RowOfPieces> rows) const {
    const std::optional<Int3> start = rows.front().start;
    if (!start) return;
    const std::vector<NearSurface> near =
        surfaces_near(job_.scene, {*start, *start + Int3{domain_.cells.x, int(rows.size()), 1}});
    for (auto begin = near.begin(), end = begin; begin != near.end(); begin = end) {
      const Int3 cell = begin->cell;
      while (end != near.end() && end->cell == cell) ++end;
      if (!job_.is_beside_wanted(cell)) continue;
      RowOfPieces& row = rows[cell.y - start->y];
      const Filling center = filling_in_row(row.runs, cell.x);
      const bool holds_no_heat = center != filled_with_fluid && !job_.scene.bodies()[center].material;
      CellPieces cut =
          join_parts(cell, partition_cell(job_.scene, {begin, end}, runs_in_row(job_.runs, cell.y, cell.z)),
                     center, holds_no_heat);
      if (!cut.is_whole() || !cut.thin.empty()) row.cells.push_back(std::move(cut));
    }
  }

  /// Returns the row's cell, or else `whole`, made to stand for it.
  static CellPieces& pieces_at(RowOfPieces& row, Int3 cell, CellPieces& whole) {
    const auto cut = std::ranges::lower_bound(row.cells, cell, comes_before, &CellPieces::cell);
    if (cut != row.cells.end() && cut->cell == cell) return *cut;
    whole.cell = cell;
    whole.pieces.assign(1, {filling_in_row(row.runs, cell.x), 1});
    return whole;
  }

  /// Returns each x of the low row whose high side along the axis may have faces.
  [[nodiscard]] std::vector<int> sides_to_join(const RowOfPieces& low, const RowOfPieces& high,
                                               int axis) const {
    std::vector<int> xs;
    for (const CellPieces& cut : low.cells) xs.push_back(cut.cell.x);
    for (const CellPieces& cut : high.cells) xs.push_back(axis == 0 ? cut.cell.x - 1 : cut.cell.x);
    if (axis == 0) {
      const int last = domain_.cells.x - 1;
      for (const BodyRun& run : low.runs) xs.insert(xs.end(), {run.begin - 1, run.end - 1});
      std::ranges::replace(xs, -1, last);
      if (!domain_.periodic.x) std::erase(xs, last);
    } else {
      add_unlike_cells(low.runs, high.runs, xs);
    }
    std::ranges::sort(xs);
    xs.erase(std::unique(xs.begin(), xs.end()), xs.end());
    return xs;
  }

  void join_rows(RowOfPieces& low, RowOfPieces& high, int axis) {
    if (!low.start || !high.start || (!low.is_in_slab && !high.is_in_slab)) return;
    const Int3 low_start = *low.start, high_start = *high.start;
    const bool is_listed_elsewhere = !low.is_in_slab && job_.has_row_of(low_start);
    const std::size_t listed = result_.faces.size();
    for (const int x : sides_to_join(low, high, axis)) {
      const Int3 first = low_start + Int3{x, 0, 0};
      const Int3 second = high_start + Int3{axis == 0 ? (x + 1) % domain_.cells.x : x, 0, 0};
      if (!job_.is_wanted(first) && !job_.is_wanted(second)) continue;
      add_faces_between(pieces_at(low, first, whole_low_), pieces_at(high, second, whole_high_), axis,
                        result_.faces);
    }
    if (is_listed_elsewhere) result_.faces.resize(listed);
  }

  void finish_plane(std::vector<RowOfPieces>& plane) {
    for (RowOfPieces& row : plane) {
      if (!row.is_in_slab) continue;
      result_.runs.insert(result_.runs.end(), row.runs.begin(), row.runs.end());
      for (CellPieces& cut : row.cells) {
        if (!job_.is_wanted(cut.cell)) continue;
        for (int axis = 0; axis < domain_.dimensions; ++axis) {
          if (domain_.periodic[axis]) continue;
          if (cut.cell[axis] == 0) add_outer_faces(cut, axis, -1, result_.faces);
          if (cut.cell[axis] == domain_.cells[axis] - 1) add_outer_faces(cut, axis, 1, result_.faces);
        }
        close_pieces(cut, result_);
      }
    }
  }

  const CuttingJob& job_;
  Domain domain_;
  CellBox slab_;
  CellPieces whole_low_, whole_high_;
  CutVolumes result_;
};

/// These slabs are thicker than the voxelizer's, since the cells round each are cut twice.
std::vector<CellBox> thick_slabs(const Domain& domain, std::span<const CellBox> boxes) {
  const int axis = domain.cells.z > 1 ? 2 : 1;
  std::vector<CellBox> slabs;
  for (const CellBox& box : boxes) {
    const int thickness = std::clamp(box.extents()[axis] / 32, 12, 64);
    for (int begin = box.begin[axis]; begin < box.end[axis]; begin += thickness) {
      CellBox& slab = slabs.emplace_back(box);
      slab.begin[axis] = begin;
      slab.end[axis] = std::min(begin + thickness, box.end[axis]);
    }
  }
  std::ranges::sort(slabs, comes_before, &CellBox::begin);
  return slabs;
}

/// Moves one list of all slabs into one, and sorts it by the key, keeping the order of equals.
template <class Item, class Key>
std::vector<Item> gathered_from(std::vector<CutVolumes>& slabs, std::vector<Item> CutVolumes::*list,
                                Key key) {
  std::size_t count = 0;
  for (const CutVolumes& slab : slabs) count += (slab.*list).size();
  std::vector<Item> items;
  items.reserve(count);
  for (CutVolumes& slab : slabs) {
    items.insert(items.end(), (slab.*list).begin(), (slab.*list).end());
    slab.*list = std::vector<Item>();
  }
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::stable_sort(items, {}, key);
  return items;
}

}  // namespace

CutVolumes cut_volumes(const Domain& domain, std::span<const Body> bodies, const Voxelization& geometry,
                       int margin, const CellMask* wanted) {
  if (bodies.empty()) return {};
  const CellBox rows = rows_around(domain, geometry.share.owned, margin),
                known = rows_around(domain, rows, 1);
  const Scene scene(domain, bodies, known);
  const CuttingJob job{scene, runs_of_bodies(scene, known), wrapped_rows(domain.cells, rows), wanted};
  const auto face_order = [](const CutFace& face) {
    const Int3 from = face.first.cell, to = face.second.cell;
    return std::array{from.z, from.y, from.x, face.first.piece, to.z, to.y, to.x, face.second.piece};
  };
  const std::vector<CellBox> slabs = thick_slabs(domain, job.boxes);
  std::vector<CutVolumes> of_slabs(slabs.size());
  parallel_for(int(slabs.size()), [&](int slab) {
    of_slabs[slab] = SlabSweep(job, slabs[slab]).sweep();
    std::ranges::stable_sort(of_slabs[slab].faces, {}, face_order);
  });
  return {
      gathered_from(of_slabs, &CutVolumes::pieces,
                    [](const CutPiece& piece) { return std::pair(piece.id.cell.z, piece.id.cell.y); }),
      gathered_from(of_slabs, &CutVolumes::faces, face_order),
      gathered_from(of_slabs, &CutVolumes::runs, [](const BodyRun& run) { return std::pair(run.z, run.y); })};
}

}  // namespace ostro
