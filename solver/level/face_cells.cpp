#include "solver/level/face_cells.hpp"

#include <algorithm>

#include "backend/grid/patch.hpp"
#include "boundary/wall_law.hpp"

namespace ostro {
namespace {

/// The cells of a box that lie on a face of the domain.
CellBox layer_on_face(const Domain& domain, CellBox cells, int face) {
  const int axis = face / 2, outermost = face % 2 == 0 ? 0 : domain.cells[axis] - 1;
  if (outermost < cells.begin[axis] || outermost >= cells.end[axis]) return {};
  cells.begin[axis] = outermost;
  cells.end[axis] = outermost + 1;
  return cells;
}

/// How many cells in a line from this one are open to it, itself included, up to `most`.
int open_cells(const Domain& domain, const Voxelization& geometry, Int3 cell, Int3 step, int most) {
  for (int count = 1; count < most; ++count, cell += step) {
    if (!domain.wrap(cell + step)) return count;
    for (const CutLink& cut : geometry.links_of(cell)) {
      if (geometry.velocities[cut.direction] == step) return count;
    }
  }
  return most;
}

}  // namespace

std::vector<CellBox> unmirrored_layers(const Case& flow, const BlockExtent& extent) {
  std::vector<CellBox> layers;
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    if (flow.domain.periodic[face / 2] || (face >= 2 && !sticks_at_rest(flow, flow.faces[face]))) continue;
    layers.push_back(moved_by(layer_on_face(flow.domain, extent.stored, face), -extent.stored.begin));
  }
  return layers;
}

std::vector<FaceCell> make_face_cells(const Case& flow, const BlockExtent& extent,
                                      const Voxelization& geometry, const CutWalls& walls,
                                      Boundaries& boundaries) {
  const Domain& domain = flow.domain;
  std::vector<FaceCell> cells;
  for (int face = 0; face < 2 * domain.dimensions; ++face) {
    if (!has_wall_model(flow, flow.faces[face])) continue;
    Int3 inward;
    inward[face / 2] = face % 2 == 0 ? 1 : -1;
    for_each_cell(layer_on_face(domain, extent.owned, face), [&](Int3 cell) {
      if (geometry.solid[cell]) return;
      // In a narrow gap the sample stays on this side of the middle.
      const int room = open_cells(domain, geometry, cell, inward, int(std::ceil(2 * wall_sample_height)));
      const double steps = std::min(wall_sample_height, 0.5 * room) - 0.5;
      FaceCell& entry = cells.emplace_back(
          FaceCell{.key = extent.layout.key_of(cell - extent.stored.begin),
                   .face = face,
                   .sample = int(steps),
                   .next_share = float(steps - std::floor(steps)),
                   .roughness = float(flow.faces[face].finish.roughness / domain.spacing)});
      if (const WallNode* node = walls.grid_node(cell))
        entry.area = std::min(1.0F, float(node->face_shares.at(face)) / float(node->volume));
    });
  }
  std::ranges::stable_sort(cells, {}, &FaceCell::key);
  set_wall_velocities(domain, extent, boundaries, cells);
  return cells;
}

void set_wall_velocities(const Domain& domain, const BlockExtent& extent, Boundaries& boundaries,
                         std::span<FaceCell> cells) {
  for (FaceCell& cell : cells) {
    const Vec3 foot = domain.center_of(extent.stored.begin + extent.layout.cell_of(cell.key)) -
                      0.5 * domain.spacing * inward_normal(cell.face);
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      const SignalTerm term = boundaries.velocity_of_face(cell.face, foot, axis);
      cell.wall_velocity[axis] = float(term.amplitude);
      cell.signals[axis] = term.signal;
    }
  }
}

}  // namespace ostro
