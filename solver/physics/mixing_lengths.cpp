#include "solver/physics/mixing_lengths.hpp"

#include <algorithm>

#include "backend/grid/patch.hpp"
#include "backend/moments/shell.hpp"
#include "boundary/wall_law.hpp"
#include "geometry/placement.hpp"
#include "setup/boundary_layers.hpp"
#include "setup/friction_laws.hpp"
#include "setup/levels/level_plan.hpp"

namespace ostro {
namespace {

constexpr double kappa = 0.41, outer_share = 0.09;
/// In cells. A rank knows the walls that far from its share.
constexpr int farthest = 22;

/// A cell's distance from the nearest wall is in the upper half, and the layer's thickness there in the
/// lower. Both are whole numbers of a small unit, so the least does not depend on the order of the search.
using Nearest = std::uint32_t;
constexpr int units_a_cell = 16;
constexpr Nearest no_wall = 0x7fff0000;

struct Seed {
  Int3 cell;
  Nearest nearest;
};

/// For each body that has a growing layer, where its nose lies along the stream.
std::vector<std::optional<double>> noses_of(const Case& whole, const FlowEstimate& estimate) {
  std::vector<std::optional<double>> noses(whole.bodies.size());
  if (!any_boundary(whole, &BoundaryKind::is_port)) return noses;
  const Vec3 stream = whole.reference.drag_direction;
  for (const BoundaryLayer& layer : boundary_layers(whole, estimate)) {
    if (layer.wall >= noses.size() || !layer.has_model || !layer.is_turbulent || layer.is_in_duct) continue;
    // A layer that never reaches the law's sample lies wholly within the wall model.
    const double length = layer.reynolds * whole.viscosity / estimate.reference_velocity;
    const double thickest = length * plate_layer_thickness(layer.reynolds, layer.finish.roughness / length);
    if (thickest < wall_sample_height * plan_levels(whole)->back().domain.spacing) continue;
    const Box bounds = bounds_of(whole.bodies[layer.wall].shape, whole.domain);
    Vec3 nose;
    for (int axis = 0; axis < whole.domain.dimensions; ++axis)
      nose[axis] = stream[axis] == 0 ? 0 : stream[axis] > 0 ? bounds.min[axis] : bounds.max[axis];
    noses[layer.wall] = dot(nose, stream);
  }
  return noses;
}

/// Gives the cells with a cut link, and their periodic images, that lie in a box.
std::vector<Seed> seeds_in(const CellBox& box, const Case& flow, const FlowEstimate& estimate,
                           const Voxelization& geometry) {
  const Domain& domain = flow.domain;
  const std::vector<std::optional<double>> noses =
      noses_of(flow.whole != nullptr ? *flow.whole : flow, estimate);
  const Int3 wraps{domain.periodic.x, domain.periodic.y, domain.periodic.z};
  std::vector<Seed> seeds;
  for (auto link = geometry.links.begin(); link != geometry.links.end();) {
    const Int3 cell = link->cell;
    std::pair<double, int> nearest{HUGE_VAL, 0};
    for (; link != geometry.links.end() && link->cell == cell; ++link) {
      if (noses[link->body])
        nearest = std::min(
            nearest, {link->fraction * norm(to_real(geometry.velocities[link->direction])), link->body});
    }
    const auto [distance, body] = nearest;
    if (distance == HUGE_VAL) continue;
    const double run = std::max(
        dot(domain.center_of(cell), flow.reference.drag_direction) - noses[body].value_or(0), domain.spacing);
    const double thickness = run / domain.spacing *
                             plate_layer_thickness(estimate.reference_velocity * run / flow.viscosity,
                                                   flow.bodies[body].finish.roughness / run);
    const Nearest packed = Nearest(std::lround(units_a_cell * distance)) << 16 |
                           Nearest(std::lround(units_a_cell * std::min(thickness, 4000.0)));
    for_each_cell({-wraps, wraps + Int3{1, 1, 1}}, [&](Int3 image) {
      const Int3 moved =
          cell + Int3{image.x * domain.cells.x, image.y * domain.cells.y, image.z * domain.cells.z};
      if (box.contains(moved)) seeds.push_back({moved, packed});
    });
  }
  return seeds;
}

/// The chamfer distance of Borgefors (1986), in one sweep forward and one back. The outermost cells only
/// give.
void spread(std::vector<Nearest>& cells, Int3 size, int dimensions) {
  std::vector<std::pair<std::ptrdiff_t, Nearest>> earlier;
  const Int3 reach{1, 1, dimensions - 2};
  for_each_cell({-reach, reach + Int3{1, 1, 1}}, [&](Int3 step) {
    const std::ptrdiff_t offset = (std::ptrdiff_t{step.z} * size.y + step.y) * size.x + step.x;
    if (offset < -1)
      earlier.emplace_back(offset, Nearest(std::lround(units_a_cell * norm(to_real(step)))) << 16);
  });
  for (const int way : {1, -1}) {
    for_each_row({reach, size - reach}, [&](int y, int z) {
      const Int3 first = way > 0 ? Int3{0, y, z} : Int3{0, size.y - 1 - y, size.z - 1 - z};
      Nearest* row = &cells[number_in(size, first)];
      for (const auto& step : earlier) {
        const Nearest* other = row + way * step.first;
        const Nearest length = step.second;
#pragma omp simd
        for (int x = 1; x < size.x - 1; ++x) row[x] = std::min(row[x], other[x] + length);
      }
      for (int k = 1, x = way > 0 ? 1 : size.x - 2; k < size.x - 1; ++k, x += way)
        row[x] = std::min(row[x], row[x - way] + (Nearest{units_a_cell} << 16));
    });
  }
}

std::uint8_t length_at(Nearest nearest) {
  const double distance = double(nearest >> 16) / units_a_cell,
               thickness = double(nearest & 0xffff) / units_a_cell;
  const double reach = std::min(2 * thickness, farthest - 2.0);
  if (distance >= reach) return 0;
  const double length =
      std::min(kappa * distance, outer_share * thickness) * std::min(2 - 2 * distance / reach, 1.0);
  return std::uint8_t(std::min(length / MixingLengths::unit + 0.5, 255.0));
}

}  // namespace

MixedLayers mixing_lengths(const Case& flow, const FlowEstimate& estimate, const Voxelization& geometry,
                           const BlockExtent& extent) {
  const int dimensions = flow.domain.dimensions, last = dimensions - 1;
  const Int3 ones{1, 1, dimensions - 2};
  const std::vector<Seed> seeds =
      seeds_in(with_margin(extent.owned, farthest * ones), flow, estimate, geometry);
  if (seeds.empty()) return {};
  CellBox box{seeds.front().cell, seeds.front().cell};
  for (const Seed& seed : seeds) {
    for (int axis = 0; axis < 3; ++axis) {
      box.begin[axis] = std::min(box.begin[axis], seed.cell[axis]);
      box.end[axis] = std::max(box.end[axis], seed.cell[axis] + 1);
    }
  }
  box = with_margin(box, farthest * ones);
  std::vector<Nearest> nearest(volume(box.extents()), no_wall);
  for (const Seed& seed : seeds) nearest[number_in(box.extents(), seed.cell - box.begin)] = seed.nearest;
  spread(nearest, box.extents(), dimensions);

  const CellBox cells = common_cells(box, extent.owned);
  if (holds_no_cell(cells)) return {};
  MixedLayers mixed{cells.begin[last] - extent.stored.begin[last]};
  const Place before = extent.layout.place_of(mixed.first * axis_step(last));
  mixed.lengths.resize(extent.layout.place_of(cells.extents()[last] * axis_step(last)));
  for_each_cell(cells, [&](Int3 cell) {
    mixed.lengths[extent.layout.place_of(cell - extent.stored.begin) - before] =
        length_at(nearest[number_in(box.extents(), cell - box.begin)]);
  });
  return mixed;
}

}  // namespace ostro
