#include "setup/levels/grading.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/box_tree.hpp"
#include "geometry/placement.hpp"
#include "setup/levels/level_plan.hpp"
#include "setup/levels/refinements.hpp"
#include "setup/levels/spacings.hpp"

namespace ostro {
namespace {

/// A port has so many of its level's cells round it. An opening's own links take the first two.
constexpr int port_spare_cells = 6;

struct WholePort {
  Box bounds;  ///< m
  Location where;
};

std::vector<WholePort> ports_on_one_level(const Case& flow) {
  std::vector<WholePort> ports;
  for (const Opening& opening : flow.openings) {
    const Vec3 depth = 1e-6 * opening.radius * opening.normal;
    ports.push_back({bounds_of(Cylinder{opening.center, opening.center + depth, opening.radius}, flow.domain),
                     opening.where});
  }
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    if (!needs_one_level(flow.faces[face])) continue;
    Box side = bounds_of(Voxels{}, flow.domain);
    side.min[face / 2] = side.max[face / 2] = (face % 2 == 0 ? side.min : side.max)[face / 2];
    ports.push_back({side, flow.faces[face].where});
  }
  return ports;
}

BlockSet widened_by_a_block(const BlockSet& blocks) {
  BlockSet wider(blocks.grid(), level_block);
  wider.add(blocks, level_block);
  return wider;
}

/// This is the closing of mathematical morphology. It fills gaps of two blocks within the region, and of one
/// between the region and a face.
void close_gaps(BlockSet& region) {
  region = widened_by_a_block(region);
  BlockSet rim = widened_by_a_block(region);
  rim.remove(region);
  region.remove(widened_by_a_block(rim));
}

/// Moves the ports that the region comes near from the list into the region. Returns whether there were any.
bool take_in_ports(BlockSet& region, std::vector<WholePort>& ports) {
  const Domain& grid = region.grid();
  const auto take_in = [&](const WholePort& port) {
    const Box bounds = in_cells(port.bounds, grid);
    // On the next coarser level its spare cells would be twice as large.
    if (!region.meets(grown(bounds, 2 * port_spare_cells))) return false;
    const Box spared = grown(bounds, port_spare_cells);
    double cells = 1;
    for (int axis = 0; axis < grid.dimensions; ++axis)
      cells *= std::min(spared.max[axis] - spared.min[axis], double(grid.cells[axis]));
    check_level_cells(cells, port.where);
    region.add(spared);
    return true;
  };
  return std::erase_if(ports, take_in) > 0;
}

}  // namespace

bool needs_one_level(const Face& face) {
  return face.kind().is_inlet() && (std::ranges::any_of(face.velocity, &Expression::uses_position) ||
                                    (face.turbulence && face.turbulence->intensity > 0));
}

std::vector<BlockSet> grade_regions(const Case& flow, const std::vector<Refinement>& entries) {
  std::vector<WholePort> ports = ports_on_one_level(flow);
  const auto follows_motion = [&](const Refinement& entry) {
    return entry.body && flow.bodies[*entry.body].moves();
  };
  const auto motion = std::ranges::any_of(entries, follows_motion) ? estimate_flow(flow).motion : nullptr;
  std::vector<BlockSet> regions;
  for (int halvings = finest_halvings(flow); halvings > 0; --halvings) {
    BlockSet region(halved(flow.domain, halvings), level_block);
    if (!regions.empty()) region.add(regions.back(), least_level_width);
    for (const Refinement& entry : entries) {
      if (halvings_for(flow.domain.spacing, entry.spacing) == halvings)
        region.add(blocks_of(entry, flow, motion.get()));
    }
    close_gaps(region);
    while (take_in_ports(region, ports)) close_gaps(region);
    regions.push_back(std::move(region));
  }
  std::ranges::reverse(regions);
  return regions;
}

}  // namespace ostro
