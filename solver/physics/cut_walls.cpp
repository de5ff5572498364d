#include "solver/physics/cut_walls.hpp"

#include "solver/walls/bounces.hpp"
#include "solver/walls/nodes.hpp"
#include "solver/walls/outlets.hpp"
#include "solver/walls/patches.hpp"

namespace ostro {
namespace {

std::vector<bool> modelled_bodies(const Case& flow) {
  std::vector<bool> are_modelled;
  for (const Body& body : flow.bodies) are_modelled.push_back(has_wall_model(flow, body));
  return are_modelled;
}

bool has_modelled_body(const Case& flow) {
  return std::ranges::any_of(flow.bodies, [&](const Body& body) { return has_wall_model(flow, body); });
}

}  // namespace

// An owned node reads patches whose members lie 10 cells away. Their shares depend on hats 6 cells farther,
// and those on points 3 cells farther still. The search for a sample walks at most 11 cells from a member.
// Moving bodies widen the halo of a modelled face past the usual margin.
int geometry_margin_for(const Case& flow) {
  return has_modelled_body(flow) || (has_wall_model(flow) && has_moving_bodies(flow)) ? 24 : geometry_margin;
}

const WallNode* CutWalls::grid_node(Int3 cell) const {
  const auto node = std::ranges::lower_bound(nodes, cell, comes_before, &WallNode::cell);
  return node != nodes.end() && node->cell == cell && node->fragment == 0 ? &*node : nullptr;
}

CutWalls cut_walls(const Case& flow, const Voxelization& geometry, Crossings& crossings,
                   double sample_height) {
  CutWalls walls{flow.domain, int(geometry.velocities.size())};
  if (!has_modelled_body(flow)) return walls;

  const CellBox rows = rows_around(flow.domain, geometry.share.owned, geometry.share.margin - 1);
  const Scene scene(flow.domain, flow.bodies, rows);
  const PointCover cover(scene, modelled_bodies(flow), rows);
  const WallSurvey survey = survey_walls(cover);
  const WallHats hats(flow.domain, survey.pieces);
  const PortLinks ports(flow, crossings, geometry.velocities);
  Band band(flow, geometry, crossings, ports, cover, survey);
  trace_bounces(cover, hats, band);
  walls.nodes = make_nodes(band, hats);
  join_fragments_at_outlets(ports, walls);
  make_patches(flow, geometry, band, hats, sample_height, walls);
  add_outlet_links(ports, walls, crossings);
  weigh_port_links(walls, ports, crossings);
  return walls;
}

Crossings links_left_by(const CutWalls& walls, const Case& flow, const Voxelization& geometry,
                        Crossings crossings) {
  std::erase_if(crossings.links, [&](const Crossing& link) {
    if (link.kind == Crossing::Kind::body) return has_wall_model(flow, flow.bodies[link.owner]);
    return is_reflection(flow, link, geometry.velocities[link.direction]) &&
           walls.grid_node(link.cell) != nullptr;
  });
  return crossings;
}

}  // namespace ostro
