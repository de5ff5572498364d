#include "solver/start/initial_bodies.hpp"

namespace ostro {
namespace {

/// A plate that is thinner than a cell must still cover a closed sheet of cells.
NearBody covering_body(const BodyFrame& bodies, Int3 cell) {
  constexpr float covered_distance = 0.5F;
  const NearBody near = bodies.nearest(to_real(cell), 1);
  return near.distance < covered_distance ? near : NearBody{};
}

}  // namespace

void cover_moving_bodies(const Level& level, const BodyFrame& bodies, HostGrid& grid, const Patch& flow,
                         std::vector<PortLink>& ports) {
  // The margin has the marks of the cells across a seam or in another rank's share.
  const PatchArray covered = grid.make_patch(1);
  grid.for_each([&](Int3 cell) {
    if (flow(FlowPlane::walls, cell) == solid_mark || covering_body(bodies, cell).index < 0) return;
    covered(0, cell) = 1;
    flow(FlowPlane::walls, cell) = solid_mark;
  });
  grid.refresh_margin(covered);
  grid.refresh_margin(flow);
  std::erase_if(ports, [&](const PortLink& link) { return covered(0, link.cell) != 0; });
  for_each_cell(grid.split().share(), [&](Int3 cell) {
    for (int face = 0; face < 2 * level.domain().dimensions && flow(FlowPlane::walls, cell) != solid_mark;
         ++face) {
      const Int3 inward = (face % 2 == 0 ? 1 : -1) * axis_step(face / 2);
      if (covered(0, cell - inward) == 0) continue;
      const NearBody near = covering_body(bodies, cell - inward);
      if (const double push = near.index < 0 ? 0 : dot(bodies.velocity(near), to_real(inward)); push != 0)
        ports.push_back({.cell = cell, .c = inward, .value = push});
    }
  });
}

void uncover_moving_bodies(const InitialFlow& start, const BodyFrame& bodies) {
  start.grid.for_each([&](Int3 cell) {
    if (start.is_fluid(cell) || start.level.geometry().solid[cell]) return;
    const Vec3 velocity = bodies.velocity(covering_body(bodies, cell));
    start.flow(FlowPlane::walls, cell) = 0;
    for (int axis = 0; axis < start.dimensions(); ++axis)
      start.flow(FlowPlane::velocity + axis, cell) = velocity[axis];
  });
}

}  // namespace ostro
