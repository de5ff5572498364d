#include "geometry/point_stencil.hpp"

#include <algorithm>

#include "geometry/grid_shape.hpp"
#include "geometry/wall_fit.hpp"

namespace ostro {
namespace {

/// Returns lagrange's weights for the nodes -1, 0, 1 and 2.
std::array<double, 4> cubic_weights(double t) {
  return {-t * (t - 1) * (t - 2) / 6, (t + 1) * (t - 1) * (t - 2) / 2, -(t + 1) * t * (t - 2) / 2,
          (t + 1) * t * (t - 1) / 6};
}

bool is_cut_by_model(const Neighbour& cell, const std::vector<bool>& has_model) {
  return !has_model.empty() &&
         std::ranges::any_of(cell.links, [&](const CutLink& link) { return has_model[link.body]; });
}

/// The stencil is empty unless all the cells that it needs are whole fluid, with no surface between them.
PointStencil cubic_stencil(const FluidFinder& finder, std::span<const Int3> velocities, Vec3 point,
                           const std::vector<bool>& has_model) {
  CellBox block;
  std::array<std::array<double, 4>, 3> weights{};
  for (int axis = 0; axis < 3; ++axis) {
    const bool on_node = std::abs(point[axis] - std::round(point[axis])) < 1e-9;
    block.begin[axis] = on_node ? int(std::round(point[axis])) : int(std::floor(point[axis])) - 1;
    block.end[axis] = block.begin[axis] + (on_node ? 1 : 4);
    weights[axis] =
        on_node ? std::array{1.0, 0.0, 0.0, 0.0} : cubic_weights(point[axis] - std::floor(point[axis]));
  }
  PointStencil stencil;
  const Int3 size = block.extents();
  for (int index = 0; index < volume(size); ++index) {
    const Int3 node{index % size.x, index / size.x % size.y, index / (size.x * size.y)};
    const auto neighbour = finder.fluid_at(block.begin + node, point);
    if (!neighbour || is_cut_by_model(*neighbour, has_model)) return {};
    for (const CutLink& link : neighbour->links) {
      if (block.contains(block.begin + node + velocities[link.direction])) return {};
    }
    stencil.cells.push_back(neighbour->cell);
    stencil.weights.push_back(weights[0][node.x] * weights[1][node.y] * weights[2][node.z]);
  }
  return stencil;
}

/// Returns whether fluid lies within half a cell of the point along each axis. The fluid of a cell reaches to
/// its faces, or to where a wall cuts its links along the axes.
bool is_near_fluid(const FluidFinder& finder, std::span<const Int3> velocities, Vec3 point) {
  constexpr double reach = 0.5 + 10 * on_surface;
  constexpr int far = 1 << 30;
  bool is_near = false;
  for_each_cell(cells_within(grown(Box{point, point}, 1 + reach), {{-far, -far, -far}, {far, far, far}}),
                [&](Int3 cell) {
                  const std::optional<Neighbour> neighbour =
                      is_near ? std::nullopt : finder.fluid_at(cell, point);
                  if (!neighbour) return;
                  Box fluid = grown(Box{}, 0.5);
                  for (const CutLink& link : neighbour->links) {
                    const Vec3 step = to_real(velocities[link.direction]);
                    for (int axis = 0; axis < 3 && dot(step, step) == 1; ++axis) {
                      if (step[axis] != 0)
                        (step[axis] > 0 ? fluid.max : fluid.min)[axis] = step[axis] * link.fraction;
                    }
                  }
                  is_near = touch(grown(fluid, reach), {-neighbour->offset, -neighbour->offset});
                });
  return is_near;
}

}  // namespace

PointStencil make_point_stencil(const Domain& domain, const Voxelization& geometry,
                                std::span<const Int3> velocities, Vec3 point,
                                const std::vector<bool>& has_model) {
  point = to_grid(domain, point);
  if (domain.dimensions == 2) point.z = 0;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    if (domain.periodic[axis]) point[axis] = std::fmod(point[axis], domain.cells[axis]);
    if (!(std::abs(point[axis]) < domain.cells[axis] + 2)) return {};
  }
  const FluidFinder finder(domain, geometry, velocities);
  PointStencil stencil = cubic_stencil(finder, velocities, point, has_model);
  if (!stencil.cells.empty()) return stencil;

  const std::optional<Int3> start = finder.nearest_fluid(point, {});
  if (!start || !is_near_fluid(finder, velocities, point)) return {};
  const std::vector<Neighbour> cells = finder.reach(*start, point, fit_radius);
  for (const Neighbour& neighbour : cells) stencil.cells.push_back(neighbour.cell);
  const bool is_at_model =
      std::ranges::any_of(cells, [&](const Neighbour& cell) { return is_cut_by_model(cell, has_model); });
  stencil.weights = is_at_model ? value_weights_beyond_cuts(cells) : value_weights(cells);
  return stencil;
}

}  // namespace ostro
