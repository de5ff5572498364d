// Meshes as CAD programs leave them: thin, cracked, open, nested and overlapping.
#include <random>

#include "geometry/placement.hpp"
#include "io/shapes/mesh_file.hpp"
#include "tests/geometry/fixtures.hpp"

namespace ostro::testing {
namespace {

/// Returns the plane z = 0 from -reach to reach, in squares of the given side.
TriangleMesh sheet_mesh(int reach, int side) {
  TriangleMesh mesh;
  for_each_cell({2 * reach / side, 2 * reach / side, 1}, [&](Int3 square) {
    const Vec3 low = to_real(side * square - Int3{reach, reach, 0});
    const double s = side;
    mesh = merged(std::move(mesh),
                  {{low, low + Vec3{s, 0}, low + Vec3{s, s}, low + Vec3{0, s}}, {{0, 1, 2}, {0, 2, 3}}});
  });
  return mesh;
}

TEST(Meshes, TurnedCubeHasExactFractions) {
  const Domain domain = unit_domain({24, 24, 24});
  const Placement turn{.axis = {1, 2, 3}, .degrees = 31, .translation = {12, 12.1, 11.7}};
  TriangleMesh cube = box_mesh({-6, -6, -6}, {6, 6, 6});
  place(cube.vertices, turn);
  const Voxelization geometry = checked_voxelize(domain, {body_of(cube)});
  EXPECT_NEAR(geometry.bodies[0].volume, 1728, 10);
  for (const CutLink& link : geometry.links) {
    Vec3 p = cut_point(domain, geometry, link) - turn.translation;
    place({&p, 1}, {.axis = turn.axis, .degrees = -31});
    ASSERT_NEAR(std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)}), 6, 3e-6);
  }
}

TEST(Meshes, PlacementScalesThenTurnsThenMoves) {
  Vec3 point{1000, 0, 0};
  place({&point, 1}, {.scale = 1e-3, .axis = {0, 0, 2}, .degrees = 90, .translation = {5, 0, 0}});
  EXPECT_TRUE(point == (Vec3{5, 1, 0}));
}

TEST(Meshes, ThinPlatesAndSheetsLeakNowhere) {
  const Domain domain = unit_domain({12, 12, 12});
  std::mt19937 random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const auto pick = [&](int count) { return int(random() % count); };
    TriangleMesh plate = trial % 2 == 0 ? box_mesh({-16, -16, 0}, {16, 16, 0.3}) : sheet_mesh(16, 1);
    const std::array angles{0.0, 45.0, 17.0};
    place(plate.vertices, {.axis = to_real({1, pick(2), 0}),
                           .degrees = angles[trial % 3],
                           .translation = {6 + 0.5 * pick(2), 6 + 0.5 * pick(2), 6 + 0.25 * pick(3)}});
    EXPECT_FALSE(connected(domain, checked_voxelize(domain, {body_of(plate)}), {6, 6, 0}, {6, 6, 11}))
        << trial;
  }
}

TEST(Meshes, PlatesSealAtSeamsAndPeriodicFaces) {
  const Domain domain = unit_domain({8, 8, 8}, {true, true, false});
  const Voxelization halves = checked_voxelize(
      domain, {body_of(Box{{0, 0, 4}, {3.5, 8, 4.3}}), body_of(Box{{3.5, 0, 4}, {8, 8, 4.3}})});
  EXPECT_EQ(halves.solid.count(), 0);
  EXPECT_EQ(halves.links.size(), 2 * 5 * 64);
  for (const CutLink& link : halves.links) ASSERT_NEAR(link.fraction, link.cell.z == 3 ? 0.5 : 0.2, 1e-6);

  TriangleMesh sheet = sheet_mesh(4, 1);
  place(sheet.vertices, {.translation = {4, 4, 4}});
  EXPECT_EQ(checked_voxelize(domain, {body_of(sheet)}).links.size(), 2 * 5 * 64);
}

TEST(Meshes, HoleInASheetStaysOpen) {
  const Domain domain = unit_domain({12, 12, 8});
  TriangleMesh sheet = sheet_mesh(8, 4);
  sheet.triangles.erase(sheet.triangles.begin() + 10, sheet.triangles.begin() + 12);
  place(sheet.vertices, {.translation = {6, 6, 4.2}});
  const Voxelization geometry = checked_voxelize(domain, {body_of(sheet)});
  EXPECT_TRUE(connected(domain, geometry, {0, 0, 0}, {0, 0, 7}));
  EXPECT_EQ(geometry.solid.count(), 0);
}

TEST(Meshes, OctahedronWithEveryTie) {
  const Domain domain = unit_domain({15, 15, 15});
  TriangleMesh mesh{{{5, 0, 0}, {-5, 0, 0}, {0, 5, 0}, {0, -5, 0}, {0, 0, 5}, {0, 0, -5}}, {}};
  for_each_cell({2, 2, 2}, [&](Int3 side) { mesh.triangles.push_back({side.x, 2 + side.y, 4 + side.z}); });
  place(mesh.vertices, {.translation = {7.5, 7.5, 7.5}});
  const auto centers_within = [](int n) { return (2 * n + 1) * (2 * n * n + 2 * n + 3) / 3; };
  const Voxelization geometry = checked_voxelize(domain, {body_of(mesh)});
  EXPECT_EQ(geometry.solid.count(), centers_within(5));
  for (const CutLink& link : geometry.links) {
    const Vec3 p = cut_point(domain, geometry, link) - Vec3{7.5, 7.5, 7.5};
    ASSERT_NEAR(std::abs(p.x) + std::abs(p.y) + std::abs(p.z), 5, 1e-6);
  }
  EXPECT_EQ(checked_voxelize(domain, {body_of(mesh, true)}).solid.count(), 15 * 15 * 15 - centers_within(4));
}

TEST(Meshes, ShellsUniteUnlessOneLiesInsideAnother) {
  const Domain domain = unit_domain({16, 16, 16});
  const auto cells = [&](const TriangleMesh& mesh) {
    return checked_voxelize(domain, {body_of(mesh)}).solid.count();
  };
  const TriangleMesh block = box_mesh({2, 2, 2}, {12, 12, 12});
  EXPECT_EQ(cells(merged(block, box_mesh({8, 8, 8}, {14, 14, 14}))), 1000 + 216 - 64);
  EXPECT_EQ(cells(merged(block, block)), 1000);
  EXPECT_EQ(cells(merged(block, box_mesh({12, 2, 2}, {14, 12, 12}))), 1200);  // A common face
  EXPECT_EQ(cells(merged(block, box_mesh({2, 2, 2}, {14, 5, 12}))), 1060);    // A common edge
  const TriangleMesh hollow = merged(block, box_mesh({4, 4, 4}, {10, 10, 10}));
  EXPECT_EQ(cells(hollow), 1000 - 216);
  EXPECT_EQ(cells(merged(hollow, box_mesh({6, 6, 6}, {8, 8, 8}))), 1000 - 216 + 8);
}

TEST(Meshes, OverlappingDuctsAreOneDuct) {
  const Domain domain = unit_domain({20, 16, 10});
  const TriangleMesh main = box_mesh({-1, 2.2, 2.2}, {21, 7.7, 7.7});
  const Voxelization tee =
      checked_voxelize(domain, {body_of(merged(main, box_mesh({8.1, 5.1, 3.1}, {12.9, 17, 6.9})), true)});
  EXPECT_TRUE(connected(domain, tee, {0, 5, 5}, {10, 15, 5}));
  for (const CutLink& link : tee.links) {
    const Vec3 beyond = cut_point(domain, tee, link) + 1e-3 * to_real(tee.velocities[link.direction]);
    const bool in_main = std::abs(beyond.y - 4.95) < 2.75 && std::abs(beyond.z - 4.95) < 2.75;
    const bool in_branch = std::abs(beyond.x - 10.5) < 2.4 && beyond.y > 5.1 && std::abs(beyond.z - 5) < 1.9;
    ASSERT_FALSE(in_main || in_branch);
  }
}

TEST(Meshes, HolesAndCracksAreClosedWithAWarning) {
  const Domain domain = unit_domain({16, 16, 16});
  const TriangleMesh cube = box_mesh({2.2, 2.3, 2.4}, {12.2, 12.3, 12.4});
  const Voxelization whole = checked_voxelize(domain, {body_of(cube)});
  EXPECT_TRUE(whole.warnings.empty());

  TriangleMesh open = cube;
  open.triangles.resize(10);
  const Voxelization lidded = checked_voxelize(domain, {body_of(open)});
  EXPECT_TRUE(std::ranges::equal(lidded.solid.words(), whole.solid.words()));
  ASSERT_EQ(lidded.warnings.size(), 1);
  EXPECT_NE(lidded.warnings[0].find("4 open edges"), std::string::npos);

  TriangleMesh soup;
  for (const auto& [a, b, c] : cube.triangles) {
    const Vec3 slip = 1e-5 * double(soup.vertices.size()) * Vec3{1, -1, 1};
    soup = merged(soup,
                  {{cube.vertices[a] + slip, cube.vertices[b] + slip, cube.vertices[c] + slip}, {{0, 1, 2}}});
  }
  EXPECT_TRUE(same_grid(whole, checked_voxelize(domain, {body_of(soup)}), 1e-3));
}

TEST(Meshes, RoundOffIsNoHole) {
  const Domain domain = unit_domain({12, 12, 12});
  std::mt19937 random(5);
  for (const auto& [radius, pieces] : {std::pair{5.0, 6}, {0.9, 40}}) {
    const TriangleMesh sphere = sphere_mesh({6.1, 6.2, 6.3}, radius, pieces);
    TriangleMesh soup;
    for (const auto& corners : sphere.triangles) {
      const auto first = std::int32_t(soup.vertices.size());
      for (const int corner : corners) {
        const Int3 last_digits{int(random() % 3), int(random() % 3), int(random() % 3)};
        soup.vertices.push_back(sphere.vertices[corner] + 1e-5 * to_real(last_digits));
      }
      soup.triangles.push_back({first, first + 1, first + 2});
    }
    const Voxelization geometry = checked_voxelize(domain, {body_of(soup)});
    EXPECT_TRUE(geometry.warnings.empty());
    EXPECT_NEAR(geometry.bodies[0].volume / checked_voxelize(domain, {body_of(sphere)}).bodies[0].volume, 1,
                1e-3);
  }
}

TEST(Meshes, TwoDimensionalCaseTakesTheSectionAtZero) {
  const Domain domain = unit_domain({16, 16, 1});
  const Voxelization box = checked_voxelize(domain, {body_of(Box{{3.2, 4.1}, {11.7, 9}})});
  for (const auto& [low, high] : {std::pair{-1.0, 2.0}, {0.0, 1.0}, {-1.0, 0.0}}) {
    EXPECT_TRUE(
        same_grid(box, checked_voxelize(domain, {body_of(box_mesh({3.2, 4.1, low}, {11.7, 9, high}))})));
  }
  const TriangleMesh drawing{{{3.2, 4.1}, {11.7, 4.1}, {11.7, 9}, {3.2, 9}}, {{0, 1, 2}, {0, 2, 3}}};
  EXPECT_TRUE(same_grid(box, checked_voxelize(domain, {body_of(drawing)})));
  EXPECT_TRUE(refuses(
      [&] {
        checked_voxelize(domain, {body_of(box_mesh({3, 4, 1}, {11, 9, 2}))});
      },
      {"z = 0"}));
}

struct Sample {
  const char* file;
  double volume;  ///< For an open mesh, that of its tetrahedra about the centre: a rough guide.
  int open_edges = 0;
};

/// The grid has `cells` along the mesh's longest side, at an offset that favours no face.
Voxelization voxelize_sample(const Body& body, int cells) {
  const Box bounds = bounds_of(body.shape, {.dimensions = 3});
  const Vec3 size = bounds.max - bounds.min;
  Domain domain{.dimensions = 3, .spacing = std::max({size.x, size.y, size.z}) / cells};
  domain.origin = bounds.min - domain.spacing * Vec3{2.137, 2.291, 2.419};
  for (int axis = 0; axis < 3; ++axis) domain.cells[axis] = int(size[axis] / domain.spacing) + 5;
  return checked_voxelize(domain, {body});
}

TEST(Meshes, ExportedFilesGiveTheirVolumes) {
  const auto folder = std::filesystem::path(OSTRO_SOURCE_DIR) / ".." / "shared" / "geometry";
  if (!std::filesystem::exists(folder)) GTEST_SKIP() << "the sample meshes are absent: " << folder;
  const std::vector<Sample> samples{{"numpystl_cube_crlf.stl", 8},
                                    {"numpystl_halfdonut_mixedcase.stl", 2.343149},
                                    {"numpystl_halfdonut_binary_solid_trailing.stl", 2.343149},
                                    {"trimesh_xyz_cube_20mm.stl", 7938.682},
                                    {"trimesh_plate_holes.STL", 767362.1},
                                    {"trimesh_multibody.stl", 0.007423221},
                                    {"trimesh_two_cubes.stl", 2},
                                    {"trimesh_zero_normals.STL", 526.4489},
                                    {"trimesh_round_tube.stl", 277.9147},
                                    {"trimesh_quadknot.obj", 1057308},
                                    {"assimp_cube_vertex_colours.obj", 1},
                                    {"trimesh_teapot.stl", 2.338e4, 64},
                                    {"assimp_spider_ascii.stl", 10.14, 72},
                                    {"assimp_sphere_with_hole.stl", 13.46, 9}};
  for (const Sample& sample : samples) {
    SCOPED_TRACE(sample.file);
    const Body body = body_of(read_mesh(folder / sample.file).mesh);
    const Voxelization geometry = voxelize_sample(body, 128);
    const double error = geometry.bodies[0].volume / sample.volume - 1;
    std::printf("%-46s %+6.2f %% at 128 cells\n", sample.file, 100 * error);
    if (sample.open_edges > 0) {
      ASSERT_EQ(geometry.warnings.size(), 1);
      EXPECT_NE(geometry.warnings[0].find(std::to_string(sample.open_edges) + " open edges"),
                std::string::npos)
          << geometry.warnings[0];
      EXPECT_LT(std::abs(error), 0.15);
      continue;
    }
    EXPECT_TRUE(geometry.warnings.empty());
    EXPECT_LT(std::abs(error), 0.02);
  }
}

}  // namespace
}  // namespace ostro::testing
