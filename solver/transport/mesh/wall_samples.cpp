#include "solver/transport/mesh/wall_samples.hpp"

#include "boundary/wall_law.hpp"

namespace ostro {
namespace {

bool is_modelled_boundary(const Case& flow, int boundary) {
  const int face = boundary - int(flow.bodies.size());
  if (face < 0) return boundary >= 0 && has_wall_model(flow, flow.bodies[boundary]);
  return face < std::ssize(flow.faces) && has_wall_model(flow, flow.faces[face]);
}

/// The cell one step from a cell of fluid, if it is active and no wall lies between their centres.
std::optional<Int3> open_neighbour(const Level& level, Int3 cell, Int3 step) {
  const Voxelization& geometry = level.geometry();
  const std::optional<Int3> next = level.domain().wrap(cell + step);
  if (!next || !level.plan().is_active(*next) || geometry.solid[*next]) return std::nullopt;
  const auto is_in_the_way = [&](const CutLink& link) { return geometry.velocities[link.direction] == step; };
  return std::ranges::any_of(geometry.links_of(cell), is_in_the_way) ? std::nullopt : next;
}

/// The cell that lies `way` from this one, if open steps lead there. They go along the longest part first.
std::optional<Int3> walk_through_fluid(const Level& level, Int3 cell, Int3 way) {
  while (way != Int3{}) {
    std::optional<Int3> reached;
    Int3 taken;
    int longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(way[axis]) <= longest) continue;
      Int3 step;
      step[axis] = way[axis] > 0 ? 1 : -1;
      if (const std::optional<Int3> next = open_neighbour(level, cell, step))
        std::tie(reached, taken, longest) = std::tuple(next, step, std::abs(way[axis]));
    }
    if (!reached) return std::nullopt;
    cell = *reached;
    way = way - taken;
  }
  return cell;
}

}  // namespace

void choose_wall_sample(const MeshLevels& levels, FacePart& face) {
  if (!face.is_wet || !is_modelled_boundary(levels.flow(), face.boundary)) return;
  face.sample = face.first;
  if (!MeshLevels::holds_center(face.first)) return;
  const int level = MeshLevels::level_of(face.first);
  const Vec3 inward = -face.shape.area / norm(face.shape.area);
  // A wall on the side of a cell would put the point midway between two cells. It takes the nearer.
  constexpr double tie_break = 0.01;
  for (const double height : {wall_sample_height, wall_sample_height - 1}) {
    const Vec3 point = face.shape.centroid / double(levels.cell_size(level)) + (height - tie_break) * inward;
    const Int3 way{int(std::lround(point.x)), int(std::lround(point.y)), int(std::lround(point.z))};
    if (const std::optional<Int3> cell = walk_through_fluid(levels[level], levels.cell_of(face.first), way)) {
      face.sample = levels.key_of(level, {*cell});
      face.sample_step = {std::int8_t(way.x), std::int8_t(way.y), std::int8_t(way.z)};
      return;
    }
  }
}

}  // namespace ostro
