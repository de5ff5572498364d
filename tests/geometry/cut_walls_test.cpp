#include <fmt/format.h>

#include <map>
#include <numbers>
#include <numeric>
#include <random>

#include "core/lattice.hpp"
#include "geometry/box_tree.hpp"
#include "geometry/cell_points.hpp"
#include "geometry/placement.hpp"
#include "io/shapes/mesh_file.hpp"
#include "tests/geometry/cut_checks.hpp"
#include "tests/geometry/fixtures.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

constexpr Bool3 all_periodic{true, true, true};

TriangleMesh turned_box(Vec3 center, Vec3 size, Vec3 axis, double degrees) {
  TriangleMesh mesh = box_mesh(-0.5 * size, 0.5 * size);
  place(mesh.vertices, {.axis = axis, .degrees = degrees, .translation = center});
  return mesh;
}

/// Returns a square of no thickness, whose normal is z before it is turned.
Body turned_sheet(Vec3 center, double side, Vec3 axis, double degrees) {
  const double half = side / 2;
  TriangleMesh mesh{{{-half, -half, 0}, {half, -half, 0}, {half, half, 0}, {-half, half, 0}},
                    {{0, 1, 2}, {0, 2, 3}}};
  place(mesh.vertices, {.axis = axis, .degrees = degrees, .translation = center});
  return body_of(Mesh{std::make_shared<TriangleMesh>(mesh), true});
}

/// Returns a periodic channel whose walls rise by `rise` in `run` cells, and are `thickness` thick along y.
Case sloped_channel(int rise, int run, int depth, double thickness) {
  const int height = 12, length = rise == 0 ? 8 : height * run / rise;
  const double top = rise == 0 ? 0 : height;
  const Polygon wall{
      {{0, 0.3}, {double(length), top + 0.3}, {double(length), top + 0.3 + thickness}, {0, 0.3 + thickness}}};
  return modelled_case({length, height, depth}, {true, true, depth > 1}, {body_of(wall)});
}

Case random_cut_case(unsigned seed, Int3 least_cells) {
  std::mt19937 engine(seed);
  const auto real = [&](double low, double high) { return low + (high - low) * double(engine()) / 0x1p32; };
  const auto one_in = [&](unsigned count) { return engine() % count == 0; };
  const bool is_flat = least_cells.z == 1;
  const Int3 cells =
      least_cells + Int3{int(engine() % 4), int(engine() % 4), is_flat ? 0 : int(engine() % 7)};
  Case flow = modelled_case(cells, {one_in(2), one_in(2), !is_flat && one_in(2)}, {});
  for (Face& face : flow.faces) {
    constexpr std::array types{BoundaryType::slip, BoundaryType::wall, BoundaryType::wall,
                               BoundaryType::velocity, BoundaryType::pressure};
    if (face.type == BoundaryType::periodic) continue;
    face.type = types.at(engine() % types.size());
    face.finish.has_model = one_in(2);
  }
  const auto somewhere = [&] {
    const Vec3 point{real(0, cells.x), real(0, cells.y), is_flat ? 0 : real(0, cells.z)};
    return one_in(4) ? 0.5 * Vec3{std::round(2 * point.x), std::round(2 * point.y), std::round(2 * point.z)}
                     : point;
  };
  const Vec3 middle{cells.x / 2.0, cells.y / 2.0, is_flat ? 0 : cells.z / 2.0};
  if (one_in(4)) flow.bodies.push_back(body_of(Sphere{middle, real(0.45, 0.7) * cells.y}, true));
  for (int count = 2 + cells.y / 8; count > 0; --count) {
    const Vec3 center = somewhere(),
               axis = is_flat ? Vec3{0, 0, 1} : Vec3{real(-1, 1), real(-1, 1), real(-1, 1)};
    const double degrees = one_in(3) ? 45 : real(0, 180);
    const unsigned kind = engine() % (is_flat ? 3 : 5);
    Body& body = flow.bodies.emplace_back(
        kind == 0   ? body_of(Sphere{center, real(0.3, 3)})
        : kind == 1 ? body_of(Box{center - Vec3{1, 1.5, 1}, center + Vec3{2, 1, 0.5}})
        : kind == 2 ? body_of(turned_box(center, {real(3, 7), real(0.05, 1.5), real(2, 5)}, axis, degrees))
        : kind == 3 ? body_of(Cylinder{center, center + 4.0 * axis, real(0.4, 2)})
                    : turned_sheet(center, real(3, 7), axis, degrees));
    if (count > 1 && one_in(5)) body.finish.has_model = false;
  }
  return flow;
}

TEST(CutWalls, RandomCasesAreSound) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Case flow = random_cut_case(seed, seed % 2 == 0 ? Int3{12, 10, 1} : Int3{9, 8, 3});
    EXPECT_TRUE(is_sound(flow, cut_case(flow))) << "seed " << seed;
  }
}

TEST(CutWalls, WithoutAModelledBodyNothingIsCut) {
  Case flow = modelled_case({12, 12, 1}, {}, {body_of(Sphere{{6, 6, 0}, 3})});
  flow.bodies[0].finish.has_model = false;
  const CutCase cut = cut_case(flow);
  EXPECT_TRUE(cut.walls.nodes.empty());
  EXPECT_EQ(cut.crossings.links.size(),
            find_crossings(flow, cut.geometry, cut.geometry.velocities).links.size());
}

TEST(CutWalls, VolumesAndAreasAreThoseOfTheShapes) {
  using std::numbers::pi;
  const auto expect = [](Int3 cells, const Body& body, double solid, double area) {
    const Case flow = modelled_case(cells, {true, true, cells.z > 1}, {body});
    const CutCase cut = cut_case(flow);
    EXPECT_TRUE(is_sound(flow, cut));
    EXPECT_NEAR(double(volume(cells)) - fluid_volume(cut), solid, 2e-3 * area);
    EXPECT_NEAR(wetted_area(cut), area, 3e-3 * area);
  };
  expect({16, 16, 1}, body_of(Sphere{{1.2, 7.7, 0}, 5}), 25 * pi, 10 * pi);
  expect({14, 14, 14}, body_of(Sphere{{1.2, 7.7, 13.1}, 5}), 500 * pi / 3, 100 * pi);
  expect({14, 14, 14}, body_of(Cylinder{{4, 5, 3}, {8, 9, 10}, 3}), 81 * pi, 72 * pi);
  expect({14, 14, 14}, body_of(turned_box({7, 2, 7}, {8, 6, 4}, {1, 2, 3}, 40)), 192, 208);
  expect({14, 14, 14}, body_of(turned_box({7, 2, 7}, {8, 6, 0.25}, {3, 1, 2}, 70)), 12,
         96);  // Its rim has no patch.
  expect({14, 14, 14}, turned_sheet({7, 7, 7}, 8, {1, 1, 0}, 30), 0, 128);
  expect({14, 14, 2}, body_of(Cylinder{{7, 7, 0}, {7, 7, 2}, 6}, true), 392 - 72 * pi, 24 * pi);
}

// A patch that is tilted by 0.002 adds about 2 % to the friction of a turbulent wall.
TEST(CutWalls, PatchesLieInTheWallsOfSlopedChannels) {
  for (const int depth : {1, 3}) {
    for (const auto& [rise, run] : {std::pair(0, 1), {1, 4}, {1, 2}, {1, 1}}) {
      SCOPED_TRACE(fmt::format("a slope of {}/{} on {} layers", rise, run, depth));
      const Case flow = sloped_channel(rise, run, depth, 3.1);
      const CutCase cut = cut_case(flow);
      ASSERT_TRUE(is_sound(flow, cut));
      const Vec3 normal = to_real({-rise, run, 0}) / std::hypot(rise, run), along{normal.y, -normal.x, 0};
      const double area = 2 * flow.domain.cells.x * depth / normal.y;
      EXPECT_NEAR(wetted_area(cut), area, 1e-3 * area);
      EXPECT_EQ(cut.walls.patches.size(), 2U * flow.domain.cells.x * depth);
      for (const CutPatch& patch : cut.walls.patches) {
        EXPECT_LT(norm(cross(sliding_normal(patch), normal)), 1e-3);
        EXPECT_NEAR(patch.terms.sample.height,
                    wall_sample_height < 8.9 * normal.y / 2 ? wall_sample_height : 8.9 * normal.y / 2, 0.02);
        // The second sweep leaves a uniform sliding as it is.
        for (int i = 0; i < 2; ++i) {
          double rest = dot(to_doubles(patch.terms.tangents[i]), along);
          for (const auto& [step, overlap] : patch.overlaps) {
            for (int j = 0; j < 2; ++j)
              rest -= overlap.coupling[i][j] *
                      dot(to_doubles(cut.walls.patches[overlap.patch].terms.tangents[j]), along);
          }
          EXPECT_NEAR(rest, 0, 1e-4);
        }
      }
    }
  }
}

TEST(CutWalls, SlipFacesDoNotTiltThePatchesOfACylinder) {
  const Case flow = modelled_case({14, 14, 4}, {}, {body_of(Cylinder{{7.2, 6.9, -1}, {7.2, 6.9, 5}, 3})});
  const CutCase cut = cut_case(flow);
  ASSERT_TRUE(is_sound(flow, cut));
  EXPECT_LT(cut.walls.patches.size(), 1.2 * wetted_area(cut));
  for (const CutPatch& patch : cut.walls.patches) {
    Vec3 outward = patch.terms.center - Vec3{6.7, 6.4, 0};
    outward.z = 0;
    EXPECT_LT(norm(cross(sliding_normal(patch), outward / norm(outward))), 0.01);
  }
}

TEST(CutWalls, PatchesEndAtSharpEdges) {
  const Case flow =
      modelled_case({16, 16, 16}, all_periodic, {body_of(turned_box({8, 8, 8}, {7, 7, 7}, {1, 2, 3}, 25))});
  std::vector<Vec3> normals{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  place(normals, {.axis = {1, 2, 3}, .degrees = 25});
  double squared_tilt = 0;
  const CutCase cut = cut_case(flow);
  for (const CutPatch& patch : cut.walls.patches) {
    double least = 1;
    for (const Vec3 normal : normals) least = std::min(least, norm(cross(sliding_normal(patch), normal)));
    squared_tilt += patch.terms.area * least * least;
  }
  EXPECT_LT(std::sqrt(squared_tilt / wetted_area(cut)), 0.005);
}

double weight_in(const CutCase& cut, Int3 c) {
  return cut.walls.directions == 9 ? weight_of<D2Q9>(c) : weight_of<D3Q27>(c);
}

/// Returns the drag that the patches take from a stream of unit speed, once they slide.
double drag_of_stream(const CutCase& cut, Vec3 along) {
  double drag = 0;
  for (const CutPatch& patch : cut.walls.patches) {
    for (const PopulationShare& member : patch.members) {
      const Int3 c = cut.geometry.velocities[member.direction];
      drag += 6 * weight_in(cut, c) * std::pow(dot(to_real(c), along), 2) * member.share / whole_cell;
    }
    for (int i = 0; i < 2; ++i)
      drag -= std::pow(dot(to_doubles(patch.terms.stiffness[i]), along), 2) * patch.terms.compliance[i][i];
  }
  return drag;
}

// A patch of its own on each flank of the ridge would take a drag of about 1.7 times its height.
TEST(CutWalls, ALowRidgeTakesADragOfTheOrderOfItsHeightSquared) {
  for (const double height : {0.02, 0.1}) {
    const double top = 5.2 + height;
    const Polygon floor{
        {{-1, 1}, {25, 1}, {25, 5.2}, {17.3, 5.2}, {17.3, top}, {6.1, top}, {6.1, 5.2}, {-1, 5.2}}};
    const CutCase cut = cut_case(modelled_case({24, 12, 1}, {true, true, false}, {body_of(floor)}));
    EXPECT_LT(drag_of_stream(cut, {1, 0, 0}), 3 * height * height);
  }
}

/// Returns into how many sets the fluid falls that exchange no population, and share no patch or sample.
int separate_regions(const CutCase& cut) {
  const Domain& domain = cut.walls.domain;
  std::vector<std::int64_t> leaders(4 * volume(domain.cells) + cut.walls.patches.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](std::int64_t number) {
    while (leaders[number] != number) number = leaders[number] = leaders[leaders[number]];
    return number;
  };
  const auto number_of = [&](Int3 cell, int fragment) {
    return 4 * domain.number_of(domain.wrap(cell).value()) + fragment;
  };
  const auto join = [&](std::int64_t a, std::int64_t b) { leaders[leader_of(a)] = leader_of(b); };
  for (const WallNode& node : cut.walls.nodes) {
    const std::int64_t own = number_of(node.cell, node.fragment);
    for (const PopulationShare& share : node.arrivals)
      join(own, number_of(node.cell + to_cells(share.step), share.fragment));
    for (const Bounce& bounce : node.bounces) {
      const CutPatch& patch = cut.walls.patches[bounce.patch];
      join(own, 4 * volume(domain.cells) + bounce.patch);
      if (patch.terms.sample.height > 0) join(own, number_of(patch.anchor + to_cells(patch.samples[0]), 0));
    }
  }
  for_each_cell(domain.cells, [&](Int3 cell) {
    if (cut.geometry.solid[cell] || cut.walls.grid_node(cell) != nullptr) return;
    for (const Int3 c : cut.geometry.velocities) {
      if (domain.wrap(cell + c)) join(number_of(cell, 0), number_of(cell + c, 0));
    }
  });
  std::map<std::int64_t, int> regions;
  for (const WallNode& node : cut.walls.nodes) ++regions[leader_of(number_of(node.cell, node.fragment))];
  return int(regions.size());
}

TEST(CutWalls, ThinPlatesKeepTheirSidesApart) {
  for (const double thickness : {0.0, 0.01, 0.4, 1.0, 1.3}) {
    for (const double degrees : {0.0, 17.0, 45.0, 54.7356}) {
      for (const double height : {4.5, 4.23}) {
        const Vec3 center{4, 4, height}, axis{1, degrees == 45 ? 0.0 : -1.0, 0};
        const Case flow =
            modelled_case({8, 8, 9}, {},
                          {thickness == 0 ? turned_sheet(center, 30, axis, degrees)
                                          : body_of(turned_box(center, {30, 30, thickness}, axis, degrees))});
        const CutCase cut = cut_case(flow);
        EXPECT_TRUE(is_sound(flow, cut));
        EXPECT_EQ(separate_regions(cut), 2)
            << thickness << " thick at " << degrees << " degrees and z = " << height;
      }
    }
  }
}

TEST(CutWalls, WallsVanishWhereDuctsJoin) {
  const TriangleMesh tee =
      merged(box_mesh({1.2, 1.3, 1.1}, {13.2, 5.3, 7.1}), box_mesh({5.4, 3, 2.2}, {9.4, 12.3, 5.2}));
  const Case joined = modelled_case({14, 14, 8}, {}, {body_of(tee, true)});
  const CutCase cut = cut_case(joined);
  EXPECT_TRUE(is_sound(joined, cut));
  EXPECT_EQ(separate_regions(cut), 1);
  EXPECT_NEAR(wetted_area(cut), 2 * (48 + 72 + 24) + 7 * 14, 1);

  // An oblique pipe runs on in its periodic images, which overlap or meet at their caps.
  for (const double extra : {0.0, 3.0}) {
    const Cylinder rod{{-2 * extra, 5 - extra, 5}, {24 + 2 * extra, 17 + extra, 5}, 4};
    const Case pipe = modelled_case({24, 12, 10}, {true, true, false}, {body_of(rod, true)});
    const CutCase cut_pipe = cut_case(pipe);
    EXPECT_TRUE(is_sound(pipe, cut_pipe));
    EXPECT_NEAR(wetted_area(cut_pipe) / (8 * std::numbers::pi * std::hypot(24, 12)), 1, 1e-3);
    for (const CutPatch& patch : cut_pipe.walls.patches)
      EXPECT_LT(std::abs(dot(sliding_normal(patch), {2, 1, 0})), 0.01);
  }
}

// At a speed of 0.1, a drag of a thousandth of the section is 0.02 of the dynamic pressure.
TEST(CutWalls, PortsFeedTheTrueSectionOfAPipe) {
  constexpr double radius = 5.3, section = std::numbers::pi * radius * radius;
  const auto expect_open = [&](const Case& flow, Vec3 along, double most_drag) {
    const CutCase cut = cut_case(flow);
    EXPECT_TRUE(is_sound(flow, cut));
    std::array<double, 2> areas{};
    for (const Crossing& link : cut.crossings.links) {
      const Int3 c = cut.geometry.velocities[link.direction];
      const bool is_port =
          link.kind == Crossing::Kind::opening || (link.kind == Crossing::Kind::face && link.owner < 2);
      if (is_port) areas.at(link.owner) += link.weight * 6 * weight_in(cut, c) * dot(to_real(c), along);
    }
    EXPECT_NEAR(areas[0], section, 0.01 * section);
    EXPECT_NEAR(areas[1], -section, 0.01 * section);
    EXPECT_LT(drag_of_stream(cut, along), most_drag * section);
  };
  for (const auto& [from, to] : {std::pair(Vec3{0, 7, 7}, Vec3{14, 7, 7}),
                                 {{0.3, 7, 7.2}, {12.8, 7, 7.2}},
                                 {{2, 6, 7}, {12, 8.5, 7.5}}}) {
    SCOPED_TRACE(fmt::format("openings at x = {}", from.x));
    Case flow = modelled_case({14, 15, 14}, {}, {body_of(Cylinder{from, to, radius}, true)});
    for (Face& face : flow.faces) face.type = BoundaryType::wall;
    const Vec3 along = (to - from) / norm(to - from);
    flow.openings = {{.center = from, .normal = along, .radius = radius},
                     {.center = to, .normal = -along, .radius = radius}};
    expect_open(flow, along, 1e-3);
  }
  for (const double slope : {0.0, 0.25}) {
    SCOPED_TRACE(fmt::format("faces, and a slope of {}", slope));
    Case flow =
        modelled_case({8, 15, 14}, {},
                      {body_of(Cylinder{{-4, 6.2 - 4 * slope, 7}, {12, 6.2 + 12 * slope, 7}, radius}, true)});
    flow.faces[0].type = BoundaryType::velocity;
    flow.faces[1].type = BoundaryType::pressure;
    // The patches do tilt a little where a wall meets a port at a slant.
    expect_open(flow, Vec3{1, slope, 0} / std::hypot(1, slope), slope == 0 ? 1e-3 : 3e-3);
  }
}

TEST(CutWalls, ANarrowGapIsSampledInItsMiddle) {
  const Case flow = sloped_channel(1, 4, 1, 8.5);
  const CutCase cut = cut_case(flow);
  for (const CutPatch& patch : cut.walls.patches)
    EXPECT_NEAR(patch.terms.sample.height, 3.5 / std::hypot(1, 0.25) / 2, 0.02);
}

TEST(CutWalls, AFaceIsWettedOnlyWhereNoBodyCoversIt) {
  const Case flow = modelled_case({12, 8, 1}, {}, {body_of(Box{{3.25, -1, -1}, {8, 0.2, 1}})});
  const CutWalls walls = cut_case(flow).walls;
  const auto wetted_share = [&](Int3 cell) {
    const WallNode* node = walls.grid_node(cell);
    return node == nullptr ? 1 : double(node->face_shares[2]) / whole_cell;
  };
  EXPECT_EQ(wetted_share({2, 0, 0}), 1);
  EXPECT_EQ(wetted_share({3, 0, 0}), 0.25);
  EXPECT_EQ(wetted_share({5, 0, 0}), 0);
}

/// Returns all that a node's step reads, in its order.
std::vector<double> terms_of(const CutWalls& walls, const WallNode& node) {
  std::vector<double> terms{double(node.volume)};
  const auto add = [&](auto... values) { (terms.push_back(double(values)), ...); };
  const auto add_shares = [&](const std::vector<PopulationShare>& shares) {
    double digest = 0;
    for (const PopulationShare& s : shares)
      digest =
          0.999 * digest + s.share + 0.1 * s.step.x + 0.31 * s.step.y + 0.73 * s.step.z + s.fragment + s.from;
    add(digest);
  };
  add_shares(node.arrivals);
  for (const Bounce& bounce : node.bounces) {
    add(bounce.share, bounce.direction);
    for (const auto& [step, overlap] : walls.patches[bounce.patch].overlaps) {
      const CutPatch& patch = walls.patches[overlap.patch];
      add(overlap.coupling[0][0], patch.terms.area, patch.terms.center.y, patch.terms.sample.height,
          patch.image.y);
      if (&bounce == &node.bounces.front()) add_shares(patch.members);
    }
  }
  return terms;
}

TEST(CutWalls, RanksFindTheSameTermsForTheirOwnNodes) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    const Case flow = random_cut_case(seed, seed < 4 ? Int3{10, 120, 1} : Int3{6, 90, 3});
    const CutWalls whole = cut_case(flow).walls;
    test::ThreadRanks::run(3, [&](Ranks& ranks) {
      Case own = flow;
      own.execution.ranks = &ranks;
      CellBox owned{{}, flow.domain.cells};
      owned.begin.y = ranks.rank() * flow.domain.cells.y / 3;
      owned.end.y = (ranks.rank() + 1) * flow.domain.cells.y / 3;
      const CutWalls part = cut_case(own, owned).walls;
      const auto is_owned = [&](const WallNode& node) { return owned.contains(node.cell); };
      ASSERT_EQ(std::ranges::count_if(part.nodes, is_owned), std::ranges::count_if(whole.nodes, is_owned));
      auto expected = std::ranges::find_if(whole.nodes, is_owned);
      for (const WallNode& node : part.nodes) {
        if (!is_owned(node)) continue;
        ASSERT_TRUE(terms_of(part, node) == terms_of(whole, *expected)) << "seed " << seed;
        expected = std::find_if(expected + 1, whole.nodes.end(), is_owned);
      }
    });
  }
}

TEST(CutWalls, TheSharedMeshesAreSound) {
  const auto folder = std::filesystem::path(OSTRO_SOURCE_DIR) / "../shared/geometry";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "there is no " << folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".md" || entry.path().extension() == ".py") continue;
    TriangleMesh mesh = read_mesh(entry.path()).mesh;
    const Box bounds = box_around(mesh.vertices);
    const double scale = 13 / longest_side(bounds);
    place(mesh.vertices,
          {.scale = scale, .translation = Vec3{8, 8, 8} - scale / 2 * (bounds.min + bounds.max)});
    const Case flow = modelled_case({16, 16, 16}, {}, {body_of(mesh)});
    EXPECT_TRUE(is_sound(flow, cut_case(flow))) << entry.path();
  }
}

}  // namespace
}  // namespace ostro::testing
