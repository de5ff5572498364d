#include "geometry/side_faces.hpp"

#include <utility>

namespace ostro {
namespace {

/// Where a piece of one cell meets a piece of the next.
struct SideOverlap {
  int low = 0, high = 0;
  Filling thin_wall = filled_with_fluid;
  bool is_open = true;  ///< Whether both have one filling, with no wall between.
  AreaMoment size;
};

void add_side_overlap(std::vector<SideOverlap>& overlaps, const SideOverlap& part) {
  if (part.size.area <= 0) return;
  for (SideOverlap& overlap : overlaps) {
    if (overlap.low != part.low || overlap.high != part.high || overlap.thin_wall != part.thin_wall) continue;
    overlap.size.add(part.size);
    return;
  }
  overlaps.push_back(part);
}

/// Moments are about the low cell's centre.
std::vector<SideOverlap> overlaps_in_side(const CellPieces& low, const CellPieces& high, int axis) {
  const Vec3 step = below_coordinate(axis, 0).normal;
  std::vector<SideOverlap> overlaps;
  overlaps.reserve(4);
  low.tree.for_each_part(low.tree.root, side_of_cell(axis, 1), [&](int first, ConvexPolygon seen) {
    seen.move(-step);
    high.tree.for_each_part(high.tree.root, seen, [&](int second, ConvexPolygon polygon) {
      const Filling filling = low.pieces[first].filling;
      const bool alike = filling == high.pieces[second].filling,
                 is_fluid = alike && filling == filled_with_fluid;
      ThinCover cover = is_fluid ? thin_cover_of(polygon, step, high.thin) : ThinCover{};
      cover.size.moment += cover.size.area * step;
      polygon.move(step);
      if (is_fluid && cover.size.area == 0) cover = thin_cover_of(polygon, step, low.thin);
      AreaMoment rest = polygon.measure();
      rest.add(cover.size, -1);
      add_side_overlap(overlaps, {first, second, cover.body, false, cover.size});
      add_side_overlap(overlaps, {first, second, filled_with_fluid, alike, rest});
    });
  });
  return overlaps;
}

/// Each cell has its own plane for a curved mesh, so two may disagree about a narrow strip of their side.
/// The open faces on either side of the strip share it.
void share_disputed_strips(std::vector<SideOverlap>& overlaps, double widest) {
  for (SideOverlap& strip : overlaps) {
    if (strip.is_open || strip.thin_wall != filled_with_fluid || strip.size.area > widest) continue;
    std::array<SideOverlap*, 2> takers{};
    for (SideOverlap& open : overlaps) {
      if (!open.is_open || (open.low != strip.low && open.high != strip.high)) continue;
      SideOverlap*& taker = takers[open.low == strip.low ? 0 : 1];
      if (taker == nullptr || open.size.area > taker->size.area) taker = &open;
    }
    const auto count = double(2 - std::ranges::count(takers, nullptr));
    for (SideOverlap* taker : takers) {
      if (taker != nullptr) taker->size.add(strip.size, 1 / count);
    }
    if (count > 0) strip.size = {};
  }
}

/// Where two cells place a thin wall a tolerance apart, fluid from its two sides overlaps. Such a crack joins
/// pieces that have larger overlaps with others, and the larger of those takes it.
void seal_cracks(std::vector<SideOverlap>& overlaps) {
  for (SideOverlap& crack : overlaps) {
    if (!crack.is_open || crack.size.area > largest_crack) continue;
    SideOverlap* taker = &crack;
    for (SideOverlap& other : overlaps) {
      if ((other.low == crack.low || other.high == crack.high) && other.size.area > taker->size.area)
        taker = &other;
    }
    if (taker != &crack) taker->size.add(std::exchange(crack.size, {}));
  }
}

/// The largest overlap takes those that rounding alone has left, and whatever else the side lacks to be
/// whole.
void absorb_small_overlaps(std::vector<SideOverlap>& overlaps) {
  constexpr double least = 1e-11;
  SideOverlap& largest =
      *std::ranges::max_element(overlaps, {}, [](const SideOverlap& one) { return one.size.area; });
  double rest = 1;
  for (SideOverlap& overlap : overlaps) {
    if (overlap.size.area < least) overlap.size = {};
    if (&overlap != &largest) rest -= overlap.size.area;
  }
  largest.size = {rest, rest * largest.size.centroid()};
  std::erase_if(overlaps, [](const SideOverlap& overlap) { return overlap.size.area == 0; });
}

void give_side_area(CellPiece& piece, Vec3 area) {
  piece.side_area += area;
  piece.reaches_side = true;
}

}  // namespace

void add_faces_between(CellPieces& low, CellPieces& high, int axis, std::vector<CutFace>& faces) {
  constexpr double widest_strip = 0.15;  // A wider one is part of a wall that runs nearly along the side.
  Int3 step;
  step[axis] = 1;
  std::vector<SideOverlap> overlaps = overlaps_in_side(low, high, axis);
  const bool holds_wall = low.aligned.has(axis, 0.5) || high.aligned.has(axis, -0.5);
  absorb_small_overlaps(overlaps);
  share_disputed_strips(overlaps, holds_wall ? on_surface * on_surface : widest_strip);
  if (!low.thin.empty() || !high.thin.empty()) seal_cracks(overlaps);
  absorb_small_overlaps(overlaps);
  if (overlaps.size() == 1) overlaps.front().size = {1, 0.5 * to_real(step)};
  const bool is_plain = low.is_whole() && high.is_whole() && overlaps.size() == 1 && overlaps.front().is_open;
  for (const SideOverlap& overlap : overlaps) {
    const Vec3 area = overlap.size.area * to_real(step);
    give_side_area(low.pieces[overlap.low], area);
    give_side_area(high.pieces[overlap.high], -area);
    if (is_plain) return;
    faces.push_back({{low.cell, overlap.low},
                     {low.cell + step, overlap.high},
                     area,
                     overlap.size.centroid(),
                     overlap.size.area,
                     overlap.thin_wall});
  }
}

void add_outer_faces(CellPieces& cell, int axis, int direction, std::vector<CutFace>& faces) {
  if (cell.is_whole()) return;
  Int3 step;
  step[axis] = direction;
  std::vector<SideOverlap> overlaps;
  cell.tree.for_each_part(cell.tree.root, side_of_cell(axis, direction),
                          [&](int piece, const ConvexPolygon& polygon) {
                            add_side_overlap(overlaps, {.low = piece, .size = polygon.measure()});
                          });
  absorb_small_overlaps(overlaps);
  for (const SideOverlap& overlap : overlaps) {
    const Vec3 area = overlap.size.area * to_real(step);
    give_side_area(cell.pieces[overlap.low], area);
    faces.push_back(
        {{cell.cell, overlap.low}, {cell.cell + step}, area, overlap.size.centroid(), overlap.size.area});
  }
}

}  // namespace ostro
