// The mesh that carries the scalars is closed, has the true volumes and walls, and is the same on any ranks.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>
#include <set>

#include "solver/refine/hierarchy.hpp"
#include "solver/transport/mesh/mesh.hpp"
#include "tests/engine/refined_case.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

TransportMesh transport_mesh_of(Case flow, Ranks& ranks = Ranks::alone()) {
  flow.execution.ranks = &ranks;
  flow.execution.threads = 1;
  const Machine machine = open_machine(flow);
  ExecutionInfo info;
  return make_transport_mesh(Hierarchy(flow, derive_scaling(flow), machine, info));
}

/// A number for each place that tells which cell's value it holds, once the halos have been filled.
std::vector<double> cell_names(const TransportMesh& mesh, Ranks& ranks) {
  std::vector<double> names(mesh.places);
  for (std::size_t level = 0; level < mesh.boxes.size(); ++level) {
    for_each_cell(mesh.boxes[level].owned, [&](Int3 cell) {
      const Place place = mesh.boxes[level].place_of(cell);
      if (mesh.roles[place] != PlaceRole::none)
        names[place] = dot(to_real(cell), {1, 1e4, 1e8}) + 1e12 * double(level + 1);
    });
  }
  for (const MeshNode& node : std::span(mesh.nodes).first(mesh.own_nodes))
    names[node.place] += node.volume + node.offset.x;
  std::vector<std::vector<double>> sent(ranks.count());
  for (const MeshTraffic& traffic : mesh.traffic) {
    for (const Place place : traffic.sent_places) sent[traffic.rank].push_back(names[place]);
    for (const auto node : traffic.sent_nodes) sent[traffic.rank].push_back(mesh.nodes[node].offset.y);
  }
  const std::vector<std::vector<double>> received = ranks.trade(sent);
  for (const MeshTraffic& traffic : mesh.traffic) {
    auto name = received[traffic.rank].begin();
    for (const Place place : traffic.received_places) names[place] = *name++;
    for (const auto node : traffic.received_nodes) EXPECT_EQ(mesh.nodes[node].offset.y, *name++);
  }
  for (std::size_t k = 0; k < mesh.copied_to.size(); ++k)
    names[mesh.copied_to[k]] = names[mesh.copied_from[k]];
  return names;
}

/// Gives a digest for each volume of all ranks, of all that a step reads of it. Checks that each is
/// closed, and that both sides of each implied face take it as such.
std::vector<std::size_t> checked_digests(const TransportMesh& mesh, Ranks& ranks) {
  const std::vector<double> names = cell_names(mesh, ranks);
  std::vector<std::size_t> digests;
  std::uint64_t unmatched = 0;
  const auto digest = [&](const MeshNode& node) {
    const PaddedBox& box = mesh.boxes[node.level];
    std::vector<double> line{names[node.place], double(node.filling), node.offset.z};
    Vec3 open;
    for (int side = 0; side < 2 * mesh.dimensions; ++side) {
      if ((node.implied_faces >> side & 1U) == 0) continue;
      const int sign = side % 2 * 2 - 1, step = sign * box.step_along(side / 2);
      open[side / 2] += sign * std::pow(box.size, mesh.dimensions - 1);
      unmatched += sign * std::uint64_t(names[node.place] + names[node.place + step]);
      for (const int far : {1, node.filling == filled_with_fluid ? 2 : 1})
        EXPECT_NE(line.emplace_back(names[node.place + far * step]), 0);
    }
    for (const std::uint32_t number : mesh.faces_of(node)) {
      const MeshFace& face = mesh.faces[number];
      open += mesh.nodes[face.first].place == node.place ? face.area : -face.area;
      for (const Vec3 part : {face.area, face.from_first, face.from_second, face.position})
        line.insert(line.end(), {part.x, part.y, part.z});
      line.insert(line.end(), {double(face.boundary), face.sample_height, names[face.sample],
                               face.second == no_node ? 0 : names[mesh.nodes[face.second].place]});
    }
    EXPECT_LT(norm(open), 1e-10) << "at " << node.cell.x << ", " << node.cell.y << ", " << node.cell.z;
    digests.push_back(std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(line.data()), line.size() * sizeof(double)}));
  };
  for (const MeshNode& node : std::span(mesh.nodes).first(mesh.own_nodes)) digest(node);
  for (const auto& [place, body, level] : mesh.plain_solids)
    digest({.place = place, .level = level, .filling = body, .implied_faces = 63});
  for (int level = 0; level < std::ssize(mesh.boxes); ++level) {
    for_each_cell(mesh.boxes[level].owned, [&](Int3 cell) {
      const Place place = mesh.boxes[level].place_of(cell);
      if (mesh.roles[place] == PlaceRole::plain_fluid)
        digest({.place = place, .level = level, .implied_faces = 63});
    });
  }
  EXPECT_EQ(ranks.total(std::int64_t(unmatched)), 0);
  digests = ranks.gather_on_all<std::size_t>(digests);
  std::ranges::sort(digests);
  return digests;
}

TEST(TransportMesh, IsClosedAndTheSameOnAnyRanks) {
  for (unsigned seed = 0; seed < seed_count(8); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Case flow = random_refined_case(seed);
    if (seed % 3 == 0) flow.refine.clear();
    flow.heat.emplace();
    for (std::size_t body = seed % 2; body < flow.bodies.size(); body += 1 + seed % 4 / 2)
      flow.bodies[body].material = Material{1, 1, 1};
    const std::vector<std::size_t> expected = checked_digests(transport_mesh_of(flow), Ranks::alone());
    const int count = std::min(2 + int(seed / 3 % 2), flow.domain.cells.y * flow.domain.cells.z);
    test::ThreadRanks::run(count, [&](Ranks& ranks) {
      EXPECT_TRUE(checked_digests(transport_mesh_of(flow, ranks), ranks) == expected) << "seed " << seed;
    });
  }
}

// The sphere lies across a periodic face and across an interface between levels.
TEST(TransportMesh, HasTheVolumesAndTheWallsOfAConductingSphere) {
  constexpr double radius = 6.3, pi = std::numbers::pi;
  Case flow = closed_box(3, {24, 20, 18});
  make_periodic(flow, 1);
  flow.heat.emplace();
  flow.bodies.push_back(
      {.name = "ball", .shape = Sphere{{12.2, 2.4, 9.1}, radius}, .material = Material{1, 1, 1}});
  refine_box(flow, {0, 0, 0}, {10, 20, 18});
  const TransportMesh mesh = transport_mesh_of(flow);
  checked_digests(mesh, Ranks::alone());

  double fluid = 0, solid = 0;
  for (const PaddedBox& box : mesh.boxes) {
    for_each_cell(box.owned, [&](Int3 cell) {
      const PlaceRole role = mesh.roles[box.place_of(cell)];
      if (role == PlaceRole::plain_fluid || role == PlaceRole::plain_solid)
        (role == PlaceRole::plain_fluid ? fluid : solid) += std::pow(box.size, 3) / 8;
    });
  }
  for (const MeshNode& node : mesh.nodes)
    (node.filling == filled_with_fluid ? fluid : solid) += node.volume / 8;
  std::array<double, 7> walls{};
  for (const MeshFace& face : mesh.faces) {
    if (face.boundary >= 0) walls.at(face.boundary) += face.wetted / 4;
  }
  EXPECT_NEAR(fluid + solid, 24 * 20 * 18, 1e-8);
  EXPECT_NEAR(solid / (4 * pi / 3 * std::pow(radius, 3)), 1, 0.01);
  EXPECT_NEAR(walls[0] / (4 * pi * radius * radius), 1, 0.01);
  EXPECT_EQ(std::vector(walls.begin() + 1, walls.end()), (std::vector<double>{360, 360, 0, 0, 480, 480}));
}

// Four boxes leave a hole round the corner of four cells.
TEST(TransportMesh, FillsAPocketThatHoldsNoCentre) {
  Case flow = closed_box(2, {16, 16, 1});
  for (const Box& box : {Box{{4, 4, 0}, {12, 7.8, 0}}, Box{{4, 8.3, 0}, {12, 12, 0}},
                         Box{{4, 4, 0}, {7.7, 12, 0}}, Box{{8.2, 4, 0}, {12, 12, 0}}})
    flow.bodies.push_back({.name = "bar", .shape = box});
  double wetted = 0;
  for (const MeshFace& face : transport_mesh_of(flow).faces) wetted += face.boundary >= 0 ? face.wetted : 0;
  EXPECT_NEAR(wetted, 4 * 16 + 4 * 8, 1e-9);
}

TEST(TransportMesh, GivesEachOpeningTheCapOfAnObliquePipe) {
  constexpr double radius = 4.2, cap = std::numbers::pi * radius * radius;
  const Vec3 from{6, 6, 7}, to{24, 19, 12}, along = (to - from) / norm(to - from);
  Case flow = closed_box(3, {30, 26, 20});
  flow.bodies.push_back({.name = "pipe", .shape = Cylinder{from, to, radius}, .fluid_inside = true});
  flow.openings = {{"in", from, along, 5}, {"out", to, -along, 5}};
  std::array<Vec3, 9> areas;
  std::set<std::pair<std::uint32_t, int>> port_faces;
  for (const MeshFace& face : transport_mesh_of(flow).faces) {
    if (face.boundary >= 0) areas.at(face.boundary) += face.area;
    EXPECT_TRUE(face.boundary < 7 || port_faces.emplace(face.first, face.boundary).second);
  }
  EXPECT_LT(norm(areas[7] + cap * along), 0.005 * cap);
  EXPECT_LT(norm(areas[8] - cap * along), 0.005 * cap);
}

}  // namespace
}  // namespace ostro::testing
