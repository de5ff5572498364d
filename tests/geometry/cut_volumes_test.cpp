// Cut volumes against exact volumes, areas and centroids.
#include "geometry/cut_volumes.hpp"

#include <map>
#include <numbers>
#include <random>

#include "geometry/body_runs.hpp"
#include "tests/geometry/fixtures.hpp"

namespace ostro::testing {
namespace {

/// Sums over a whole domain of unit cells, in metres.
struct CutTotals {
  CutVolumes cut;
  std::map<Filling, double> volume;
  std::map<Filling, Vec3> moment;
  std::map<std::pair<Filling, Filling>, double> wall;  ///< By its fillings, the lower first.
  std::vector<std::pair<Vec3, Vec3>> walls;            ///< The centroid and the area of each.
  double thin_wall = 0;
};

std::array<int, 4> key_of_piece(PieceId id) { return {id.cell.z, id.cell.y, id.cell.x, id.piece}; }

/// It also checks that pieces are closed, fill their cells, and agree with the lattice.
CutTotals checked_cut(const Domain& domain, const std::vector<Body>& bodies) {
  const Voxelization geometry = voxelize(domain, bodies, velocities_within(domain.dimensions, 1));
  CutTotals sum{cut_volumes(domain, bodies, geometry, 1)};
  const auto center_filling = [&](Int3 cell) {
    return filling_in_row(runs_in_row(sum.cut.runs, cell.y, cell.z), cell.x);
  };
  std::map<std::array<int, 4>, std::pair<Filling, Vec3>> pieces;  // Each has the sum of its outward areas.
  std::vector<double> filled(volume(domain.cells), -1);
  const auto add_volume = [&](Filling filling, double size, Vec3 centroid) {
    sum.volume[filling] += size;
    sum.moment[filling] += size * centroid;
  };
  for (const CutPiece& piece : sum.cut.pieces) {
    pieces[key_of_piece(piece.id)].first = piece.filling;
    double& total = filled[domain.number_of(piece.id.cell)];
    total = std::max(total, 0.0) + piece.volume;
    add_volume(piece.filling, piece.volume, domain.center_of(piece.id.cell) + piece.centroid);
    EXPECT_TRUE(piece.id.piece == 0 ? piece.filling == center_filling(piece.id.cell) : piece.volume > 0);
  }
  int faults = 0;
  for_each_cell(domain.cells, [&](Int3 cell) {
    const double total = filled[domain.number_of(cell)];
    if (total < 0) add_volume(center_filling(cell), 1, domain.center_of(cell));
    if ((total >= 0 && std::abs(total - 1) > 1e-9) || geometry.solid[cell] != (center_filling(cell) >= 0))
      ++faults;
  });
  for (const CutFace& face : sum.cut.faces) {
    const auto give = [&](Int3 cell, int number, Vec3 area) {
      const auto piece = pieces.find(key_of_piece({cell, number}));
      if (piece == pieces.end()) return faults += number, center_filling(cell);
      piece->second.second += area;
      return piece->second.first;
    };
    const Filling first = give(face.first.cell, face.first.piece, face.area);
    const auto beyond = domain.wrap(face.second.cell);
    const Filling second = beyond ? give(*beyond, face.second.piece, -face.area) : first;
    if (!(face.wetted >= norm(face.area) && face.wetted > 0 && norm(face.centroid) < 0.87)) ++faults;
    if (face.thin_wall >= 0) sum.thin_wall += face.wetted;
    if (first == second) continue;
    sum.wall[std::minmax(first, second)] += face.wetted;
    sum.walls.emplace_back(domain.center_of(face.first.cell) + face.centroid, face.area);
  }
  for (const auto& [key, piece] : pieces) faults += norm(piece.second) < 1e-11 ? 0 : 1;
  EXPECT_EQ(faults, 0);
  EXPECT_TRUE(std::ranges::is_sorted(sum.cut.faces, {},
                                     [](const CutFace& face) { return key_of_piece(face.first); }));
  return sum;
}

void expect_body(CutTotals& sum, Filling body, double size, double wetted, Vec3 centroid, double tolerance) {
  EXPECT_NEAR(sum.volume[body] / size, 1, tolerance);
  EXPECT_NEAR((sum.wall[{filled_with_fluid, body}]) / wetted, 1, tolerance);
  EXPECT_LT(norm(sum.moment[body] / sum.volume[body] - centroid), 10 * tolerance);
}

TEST(CutVolumes, SpheresAndCirclesAreSecondOrder) {
  using std::numbers::pi;
  for (const double radius : {0.4, 1.5, 4.0, 8.0, 16.0}) {
    for (const int depth : {1, 36}) {
      const Vec3 center{18.2, 17.5, depth == 1 ? 0 : 18.37};
      CutTotals sum = checked_cut(unit_domain({36, 36, depth}), {body_of(Sphere{center, radius})});
      const double area = depth == 1 ? 2 * pi * radius : 4 * pi * radius * radius,
                   resolved = std::max(radius, 3.0);
      expect_body(sum, 0, area * radius / (depth == 1 ? 2 : 3), area, center, 0.12 / (resolved * resolved));
      for (const auto& [point, face] : sum.walls) ASSERT_NEAR(norm(point - center), radius, 0.26 / resolved);
    }
  }
}

TEST(CutVolumes, ObliqueCylinderKeepsItsRims) {
  using std::numbers::pi;
  const Cylinder rod{{10.2, 11.1, 9.7}, {22.2, 17.1, 21.7}, 6};
  CutTotals sum = checked_cut(unit_domain({32, 32, 32}), {body_of(rod)});
  expect_body(sum, 0, pi * 36 * 18, 2 * pi * 6 * (6 + 18), 0.5 * (rod.from + rod.to), 2e-3);
  double caps = 0;
  for (const auto& [point, area] : sum.walls) {
    const double height = std::abs(dot(point - 0.5 * (rod.from + rod.to), rod.to - rod.from)) / 18;
    if (std::abs(height - 9) < 1e-9) caps += norm(area);
  }
  EXPECT_NEAR(caps / (2 * pi * 36), 1, 1e-6);
}

TEST(CutVolumes, BoxesInContactAreExactAtAnyOffset) {
  for (const double offset : {0.0, 0.5, 0.01, 0.37, 0.8}) {
    const Vec3 at{2 + offset, 2 + offset, 2 + offset};
    const auto box = [&](Vec3 low, Vec3 high) { return body_of(Box{at + low, at + high}); };
    // A chip lies on a board, with a fin thinner than a cell on it. A later pin is sunk into the board.
    CutTotals sum = checked_cut(unit_domain({12, 12, 10}),
                                {box({}, {8, 7, 1}), box({2, 2, 1}, {5, 4.5, 2}),
                                 box({3.1, 2, 2}, {3.3, 4.5, 5}), box({6, 5, 0.5}, {7, 6, 2})});
    expect_body(sum, 2, 1.5, 2 * 2.7 * 3 + 0.5, at + Vec3{3.2, 3.25, 3.5}, 1e-12);
    expect_body(sum, 1, 7.5, 11 + 7, at + Vec3{3.5, 3.25, 1.5}, 1e-12);
    expect_body(sum, 3, 1.5, 5, at + Vec3{6.5, 5.5, 1.25}, 1e-12);
    EXPECT_NEAR(sum.volume[0], 55.5, 1e-11);
    EXPECT_NEAR((sum.wall[{0, 1}]), 7.5, 1e-11);
    EXPECT_NEAR((sum.wall[{0, 3}]), 3, 1e-11);
    for (const CutPiece& piece : sum.cut.pieces) EXPECT_GT(piece.volume, 9e-7);
  }
}

TEST(CutVolumes, PipeWallThinnerThanACellCrossesPeriodicFaces) {
  using std::numbers::pi;
  const auto bore = [](double radius) { return body_of(Cylinder{{0, 9.3, 9}, {4, 9.3, 9}, radius}, true); };
  CutTotals sum = checked_cut(unit_domain({4, 18, 18}, {true, false, false}), {bore(7), bore(7.1)});
  expect_body(sum, 0, 4 * pi * (7.1 * 7.1 - 49), 4 * pi * 14, {2, 9.3, 9}, 3e-3);
  EXPECT_EQ((sum.wall[{filled_with_fluid, 1}]), 0);
  sum = checked_cut(unit_domain({12, 12, 12}, {true, true, true}), {body_of(Sphere{{0.3, 11, 1}, 5})});
  EXPECT_NEAR((sum.wall[{filled_with_fluid, 0}]) / (100 * pi), 1, 4e-3);
}

TEST(CutVolumes, MeshesAndPolygonsKeepTheirMeasures) {
  const Vec3 center{10.1, 9.8, 10.3};
  for (const int pieces : {1, 6, 40}) {
    const TriangleMesh mesh = sphere_mesh(center, 8, pieces);
    double size = 0, area = 0;
    for (const auto& [a, b, c] : mesh.triangles) {
      const Vec3 twice = cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]);
      size += std::abs(dot(twice, mesh.vertices[a] - center)) / 6;
      area += norm(twice) / 2;
    }
    CutTotals sum = checked_cut(unit_domain({20, 20, 20}), {body_of(mesh)});
    expect_body(sum, 0, size, area, center, pieces == 1 ? 1e-6 : 2e-3);
  }
  CutTotals sum = checked_cut(unit_domain({16, 16, 1}), {body_of(Polygon{{{1, 1}, {13, 1}, {13, 6}}})});
  expect_body(sum, 0, 30, 30, {9, 8.0 / 3}, 1e-9);
}

TEST(CutVolumes, ThinWallsSeparateTheFluid) {
  for (const Vec3 top : {Vec3{4, 0, 8}, Vec3{0, 0, 8}}) {
    for (const double x : {3.0, 3.5, 3.27}) {
      const Vec3 low{x, 1.3, 1}, side{0, 6.4, 0};
      const TriangleMesh sheet{{low, low + side, low + side + top, low + top}, {{0, 1, 2}, {0, 2, 3}}};
      for (const bool is_declared : {true, false}) {
        const Mesh mesh{std::make_shared<TriangleMesh>(sheet), is_declared};
        CutTotals sum = checked_cut(unit_domain({10, 10, 10}), {body_of(mesh)});
        EXPECT_NEAR(sum.thin_wall, 6.4 * norm(top), 1e-4);
        EXPECT_NEAR(sum.volume[filled_with_fluid], 1000, 1e-4);
      }
    }
  }
}

TEST(CutVolumes, CurvedThinWallHasNoGaps) {
  for (const double amplitude : {2.0, 0.01}) {
    TriangleMesh sheet;
    for (int vertex = 0; vertex < 18 * 18; ++vertex) {
      const auto [row, column] = std::div(vertex, 18);
      const double x = 0.6 * column - 1, y = 0.6 * row - 1;
      sheet.vertices.push_back({x, y, 4 + amplitude * std::sin(x / 3) * std::cos(y / 4)});
      if (row == 0 || column == 0) continue;
      sheet.triangles.push_back({vertex, vertex - 1, vertex - 19});
      sheet.triangles.push_back({vertex, vertex - 19, vertex - 18});
    }
    const Mesh mesh{std::make_shared<TriangleMesh>(sheet), true};
    double shadow = 0;
    for (const CutFace& face : checked_cut(unit_domain({8, 8, 8}), {body_of(mesh)}).cut.faces)
      shadow += face.thin_wall == 0 ? std::abs(face.area.z) : 0;
    EXPECT_NEAR(shadow, 64, 1e-3);
  }
}

TEST(CutVolumes, ImagesAreStaircases) {
  auto image = std::make_shared<CellMask>(Int3{4, 4, 4});
  image->set({0, 1, 3});
  CutTotals sum = checked_cut(unit_domain({8, 8, 8}, {true, true, true}), {body_of(Voxels{image})});
  expect_body(sum, 0, 8, 24, {1, 3, 7}, 1e-15);
  EXPECT_TRUE(sum.cut.pieces.empty());
}

TEST(CutVolumes, AnyShareOfARandomSceneGetsTheSameBits) {
  std::mt19937 random(18);
  const auto pick = [&](int count) { return int(random() % count); };
  for (int trial = 0; trial < 12; ++trial) {
    const Int3 cells{9, 30, trial % 3 == 0 ? 1 : 16};
    const Domain domain = unit_domain(cells, {pick(2) == 0, pick(2) == 0, pick(2) == 0 && cells.z > 1});
    const auto point = [&] { return 0.25 * to_real({pick(36), pick(120), cells.z == 1 ? 0 : pick(64)}); };
    const Vec3 corner = point();
    std::vector bodies{
        body_of(Sphere{point(), 1 + 0.25 * pick(12)}), body_of(sphere_mesh(point(), 3, 1 + pick(9))),
        body_of(Box{corner, corner + 0.25 * to_real({1 + pick(20), 1 + pick(40), 1 + pick(40)})})};
    if (cells.z > 1) bodies.push_back(body_of(Cylinder{point(), point(), 1 + 0.25 * pick(10)}));
    const CutVolumes whole = checked_cut(domain, bodies).cut;

    const int y = pick(20), z = cells.z == 1 ? 0 : pick(12);
    const Voxelization part{.share = {.owned = {{0, y, z}, {cells.x, y + 10, std::min(z + 4, cells.z)}}}};
    const CellBox rows = rows_around(domain, part.share.owned, 2);
    CellMask wanted(cells, rows);
    for_each_cell(cells, [&](Int3 cell) {
      if (wanted.holds(cell) && (trial < 6 || pick(3) == 0)) wanted.set(cell);
    });
    const auto is_left_out = [&](Int3 cell) { return !wanted.holds(cell) || !wanted[cell]; };
    const CutVolumes cut = cut_volumes(domain, bodies, part, 2, trial < 6 ? nullptr : &wanted);
    CutVolumes expected = whole;
    std::erase_if(expected.pieces, [&](const CutPiece& piece) { return is_left_out(piece.id.cell); });
    std::erase_if(expected.faces, [&](const CutFace& face) {
      return is_left_out(face.first.cell) &&
             is_left_out(domain.wrap(face.second.cell).value_or(face.first.cell));
    });
    EXPECT_TRUE(cut.pieces == expected.pieces && cut.faces == expected.faces) << trial;
  }
}

}  // namespace
}  // namespace ostro::testing
