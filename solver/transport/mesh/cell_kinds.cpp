#include "solver/transport/mesh/cell_kinds.hpp"

#include "geometry/body_runs.hpp"

namespace ostro {

CellBox padded_cells(const PaddedBox& box, int dimensions) {
  const Int3 margin{PaddedBox::margin, PaddedBox::margin, dimensions == 3 ? PaddedBox::margin : 0};
  return {box.owned.begin - margin, box.owned.end + margin};
}

CellKinds::CellKinds(const MeshLevels& levels, const LevelPieces& pieces, const PaddedBox& box)
    : domain_(levels[pieces.level()].domain()),
      box_(box),
      padded_(padded_cells(box, domain_.dimensions)),
      origin_(box.place_of(padded_.begin)),
      codes_(box.place_of(padded_.end - Int3{1, 1, 1}) + 1 - origin_) {
  for_each_row(padded_, [&](int y, int z) { fill_row(levels, pieces, y, z); });
  for (const CutPiece& piece : pieces.cut().pieces) {
    if (piece.id.piece == 0) mark(piece.id.cell, cut_bit);
  }
  for (const Int3 cell : pieces.grown_cells()) mark(cell, grown_bit);
  for (const CutFace& face : pieces.cut().faces) {
    const Int3 step = face.second.cell - face.first.cell;
    for (int axis = 0; axis < domain_.dimensions; ++axis) {
      if (step[axis] != 0) mark(step[axis] > 0 ? face.first.cell : face.second.cell, 1U << axis);
    }
  }
}

void CellKinds::fill_row(const MeshLevels& levels, const LevelPieces& pieces, int y, int z) {
  constexpr auto outside = std::uint8_t(outside_bit | unsigned(Content::inactive));
  constexpr int margin = PaddedBox::margin;
  const int length = domain_.cells.x;
  std::uint8_t* row = &codes_[box_.place_of({0, y, z}) - origin_];
  const std::optional<Int3> first = domain_.wrap({0, y, z});
  if (!first) return std::fill(row - margin, row + length + margin, outside);

  for (const BodyRun& run : runs_in_row(pieces.cut().runs, first->y, first->z)) {
    std::fill(row + run.begin, row + run.end,
              std::uint8_t(levels.holds_volumes(run.body) ? Content::conductor : Content::inert));
  }
  if (const LevelPlan& plan = levels[pieces.level()].plan(); !plan.is_alone()) {
    for (int x = 0; x < length; ++x) {
      if (!plan.active[{x, first->y, first->z}]) row[x] = std::uint8_t(Content::inactive);
    }
  }
  for (int layer = 0; layer < margin; ++layer) {
    for (const int x : {-1 - layer, length + layer})
      row[x] = domain_.periodic.x ? row[modulo(x, length)] : outside;
  }
}

void CellKinds::mark(Int3 cell, unsigned bits) {
  Int3 period = padded_.extents();
  for (int axis = 0; axis < domain_.dimensions; ++axis) {
    if (!domain_.periodic[axis]) continue;
    period[axis] = domain_.cells[axis];
    cell[axis] = padded_.begin[axis] + modulo(cell[axis] - padded_.begin[axis], period[axis]);
  }
  if (!padded_.contains(cell)) return;
  for (int z = cell.z; z < padded_.end.z; z += period.z) {
    for (int y = cell.y; y < padded_.end.y; y += period.y) {
      for (int x = cell.x; x < padded_.end.x; x += period.x)
        codes_[box_.place_of({x, y, z}) - origin_] |= bits;
    }
  }
}

bool CellKinds::has_plain_face(Place place, int axis) const {
  const Place step = box_.step_along(axis);
  const auto is_open = [&](Place lower) {
    return is_whole(lower, Content::fluid) && is_whole(lower + step, Content::fluid) &&
           !has_cut_side(lower, axis);
  };
  return is_open(place) && (is_outside(place - step) || is_open(place - step)) &&
         (is_outside(place + 2 * step) || is_open(place + step));
}

bool CellKinds::is_plain_solid(Place place) const {
  if (code(place) != unsigned(Content::conductor)) return false;
  for (int axis = 0; axis < domain_.dimensions; ++axis) {
    const Place step = box_.step_along(axis);
    if (!is_whole(place - step, Content::conductor) || !is_whole(place + step, Content::conductor) ||
        has_cut_side(place - step, axis))
      return false;
  }
  return true;
}

std::uint8_t CellKinds::implied_faces(Place place) const {
  const bool is_fluid = is_whole(place, Content::fluid);
  if (!is_fluid && !is_whole(place, Content::conductor)) return 0;
  if (!is_fluid && is_plain_solid(place)) return (1U << 2 * domain_.dimensions) - 1;
  unsigned implied = 0;
  for (int axis = 0; axis < domain_.dimensions; ++axis) {
    const Place step = box_.step_along(axis);
    if (is_fluid ? has_plain_face(place - step, axis) : is_plain_solid(place - step))
      implied |= 1U << 2 * axis;
    if (is_fluid ? has_plain_face(place, axis) : is_plain_solid(place + step)) implied |= 2U << 2 * axis;
  }
  return implied;
}

}  // namespace ostro
