// Several ranks against one process.
#include <random>

#include "core/lattice.hpp"
#include "geometry/point_stencil.hpp"
#include "geometry/split.hpp"
#include "geometry/voxel_rows.hpp"
#include "geometry/wall_stress.hpp"
#include "setup/advice/fluid_regions.hpp"
#include "setup/advice/narrow_cells.hpp"
#include "tests/geometry/fixtures.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

using test::ThreadRanks;

/// Like an image in a file, it gives only the rows that are asked for.
Voxels left_in_file(const std::shared_ptr<const CellMask>& whole) {
  const auto read = [whole](const CellBox& rows) {
    CellMask part(whole->extents(), rows);
    for (const CellBox& box : wrapped_rows(whole->extents(), rows))
      for_each_row(box, [&](int y, int z) { std::ranges::copy(whole->row(y, z), part.row(y, z).begin()); });
    return part;
  };
  return {std::make_shared<CellMask>(whole->extents(), CellBox{}),
          std::make_shared<ImageSource>(ImageSource{read, 2000})};
}

std::vector<Body> with_images_in_files(std::vector<Body> bodies) {
  for (Body& body : bodies) {
    if (const auto* image = std::get_if<Voxels>(&body.shape)) body.shape = left_in_file(image->solid);
  }
  return bodies;
}

/// The domain is long enough along y or z for the margins to leave rows out.
Case random_scene(std::mt19937& random, int trial) {
  const auto pick = [&](int count) { return int(random() % count); };
  const Int3 cells =
      std::array{Int3{1 + pick(40), 40 + pick(90), 1}, Int3{1 + pick(34), 2 + pick(9), 40 + pick(50)},
                 Int3{1 + pick(7), 48 + pick(12), 30 + pick(20)}}[trial % 3];
  Case flow{.domain = unit_domain(cells, {pick(2) == 0, pick(2) == 0, pick(2) == 0 && cells.z > 1})};
  for (int face = 0; face < 2 * flow.domain.dimensions; ++face) {
    if (!flow.domain.periodic[face / 2])
      flow.faces[face].type = pick(4) == 0 ? BoundaryType::pressure : BoundaryType::wall;
  }
  flow.acceleration[pick(flow.domain.dimensions)] = 1;
  const auto point = [&] {  // Quarters of a cell make ties common.
    return 0.25 * to_real({pick(4 * cells.x), pick(4 * cells.y), cells.z == 1 ? 0 : pick(4 * cells.z)});
  };
  if (pick(4) == 0) flow.openings.push_back({.center = point(), .normal = {0, 1, 0}});
  if (trial % 2 == 0) {  // An image as fine as the grid, coarser or finer.
    const int halves = std::array{2, 2, 1, 3}[pick(4)];
    const Int3 size{(cells.x * halves + 1) / 2, cells.y * halves / 2, std::max(cells.z * halves / 2, 1)};
    auto image = std::make_shared<CellMask>(size);
    const int percent = 40 + pick(50);
    for_each_cell(size, [&](Int3 voxel) {
      if (pick(100) < percent) image->set(voxel);
    });
    flow.bodies.push_back(body_of(Voxels{image}, pick(4) == 0));
    if (pick(3) != 0) return flow;
  }
  for (int count = 1 + pick(4); count > 0; --count) {
    const Vec3 a = point();
    const Vec3 size = 0.25 * to_real({1 + pick(20), 1 + pick(50), 1 + pick(50)});
    const std::array choices{body_of(Sphere{a, size.y}), body_of(Box{a - size, a + size}),
                             body_of(Polygon{{a, point(), point(), point()}}),
                             body_of(sphere_mesh(a, size.y, 2)), body_of(Cylinder{a, a + size, size.x})};
    flow.bodies.push_back(choices[pick(cells.z == 1 ? 4 : 5)]);
    flow.bodies.back().fluid_inside = pick(8) == 0;
  }
  return flow;
}

bool same_link(const CutLink& a, const CutLink& b) {
  return a.cell == b.cell && a.fraction == b.fraction && a.body == b.body && a.direction == b.direction &&
         a.image == b.image;
}

void expect_same_geometry(const Domain& domain, const Voxelization& whole, const Voxelization& part) {
  CellMask known(domain.cells);
  int wrong = 0;
  const Int3 margin{0, geometry_margin, geometry_margin};
  ostro::for_each_cell({part.share.owned.begin - margin, part.share.owned.end + margin}, [&](Int3 place) {
    const std::optional<Int3> cell = domain.wrap(place);
    if (!cell) return;
    known.set(*cell);
    wrong += part.solid.holds(*cell) && part.solid[*cell] == whole.solid[*cell] ? 0 : 1;
  });
  EXPECT_EQ(wrong, 0);
  std::vector<CutLink> links = whole.links;
  std::erase_if(links, [&](const CutLink& link) { return !known[link.cell]; });
  EXPECT_TRUE(std::ranges::equal(links, part.links, same_link));
  EXPECT_EQ(part.solid_cells, whole.solid.count());
  EXPECT_EQ(part.warnings, whole.warnings);
  EXPECT_TRUE(std::ranges::equal(whole.bodies, part.bodies, [](BodyMeasures a, BodyMeasures b) {
    return a.volume == b.volume && a.frontal_area == b.frontal_area;
  }));
}

auto advice_on(const Case& flow, const Voxelization& geometry) {
  const Connectivity regions = find_connectivity(flow, geometry);
  const CellTally narrow = find_narrow_cells(flow, geometry.solid, geometry.share);
  return std::tuple(regions.has_open_path, regions.pockets, regions.pocket_cells.cells,
                    flow.domain.number_of(regions.pocket_cells.example), narrow.cells,
                    flow.domain.number_of(narrow.example));
}

void expect_same_stencils(const Domain& domain, const Voxelization& whole, const Voxelization& part) {
  std::mt19937 random(3);
  int owned = 0;
  for (int trial = 0; trial < 40; ++trial) {
    Vec3 point;
    for (int axis = 0; axis < domain.dimensions; ++axis)
      point[axis] = 0.25 * int(random() % (4 * domain.cells[axis] + 9)) - 1;
    const PointStencil found = make_point_stencil(domain, part, part.velocities, point);
    if (!part.share.owned.contains(cell_at(domain, point))) continue;
    ++owned;
    const PointStencil wanted = make_point_stencil(domain, whole, whole.velocities, point);
    EXPECT_TRUE(found.cells == wanted.cells && found.weights == wanted.weights);
  }
  EXPECT_EQ(part.share.ranks->total(owned), 40);
}

TEST(GeometryOnRanks, RandomScenesAreThoseOfOneProcess) {
  std::mt19937 random(7);
  int scenes = 0;
  int with_pockets = 0;
  for (int trial = 0; trial < 90; ++trial) {
    const Case flow = random_scene(random, trial);
    const Domain& domain = flow.domain;
    const std::vector<Int3> velocities = velocities_within(domain.dimensions, trial % 4 < 2 ? 2 : 3);
    Voxelization whole;
    std::string refusal;
    try {
      whole = checked_voxelize(domain, flow.bodies, velocities);
    } catch (const Error& error) {
      refusal = error.what();
    }
    const auto advice = refusal.empty() ? std::optional(advice_on(flow, whole)) : std::nullopt;
    scenes += advice ? 1 : 0;
    with_pockets += advice && std::get<1>(*advice) > 1 ? 1 : 0;
    ThreadRanks::run(1 + trial % 5, [&](Ranks& ranks) {
      SCOPED_TRACE(trial);
      const std::vector<Body> bodies = with_images_in_files(flow.bodies);
      try {
        const Share share{&ranks, split_domain(domain, bodies, ranks)[ranks.rank()]};
        const Voxelization part = voxelize(domain, bodies, velocities, share);
        ASSERT_EQ(refusal, "");
        expect_same_geometry(domain, whole, part);
        expect_same_stencils(domain, whole, part);
        EXPECT_EQ(advice_on(flow, part), advice);
      } catch (const Error& error) {
        EXPECT_EQ(error.what(), refusal);
      }
    });
  }
  EXPECT_GT(scenes, 75);
  EXPECT_GT(with_pockets, 20);
}

TEST(GeometryOnRanks, SharesMayBeOneRow) {
  std::mt19937 random(8);
  for (int trial = 0; trial < 64; ++trial) {
    Case flow{.domain = unit_domain({9, 3, 2}, {trial % 2 == 0, trial / 2 % 2 == 0, trial / 4 % 2 == 0})};
    flow.acceleration[trial % 3] = 1;
    auto image = std::make_shared<CellMask>(flow.domain.cells);
    for_each_cell(flow.domain.cells, [&](Int3 voxel) {
      if (random() % 3 != 0) image->set(voxel);
    });
    flow.bodies = {body_of(Voxels{image})};
    const Voxelization whole = checked_voxelize(flow.domain, flow.bodies);
    const auto advice = advice_on(flow, whole);
    ThreadRanks::run(5 + trial / 32, [&](Ranks& ranks) {
      const Share share{&ranks, split_domain(flow.domain, flow.bodies, ranks)[ranks.rank()]};
      const Voxelization part = voxelize(flow.domain, flow.bodies, whole.velocities, share);
      expect_same_geometry(flow.domain, whole, part);
      EXPECT_EQ(advice_on(flow, part), advice) << trial;
    });
  }
}

TEST(GeometryOnRanks, WallStressesAreThoseOfOneProcess) {
  const Domain domain = unit_domain({8, 10, 70}, {true, false, true});
  auto image = std::make_shared<CellMask>(Int3{4, 5, 35});
  for_each_cell(image->extents(), [&](Int3 voxel) {
    if (voxel.y + voxel.x / 2 < voxel.z % 4) image->set(voxel);
  });
  const auto stresses_on = [&](const std::vector<Body>& bodies, Ranks& ranks) {
    const Share share{&ranks, split_domain(domain, bodies, ranks)[ranks.rank()]};
    const Voxelization geometry = voxelize(domain, bodies, D3Q19::velocities, share);
    const auto sample = [&](std::span<const Int3> cells) {
      ranks.barrier();
      std::vector<CellFlow> flows;
      for (const Int3 cell : cells)
        flows.push_back({to_real(cell), geometry.solid.holds(cell) ? std::sin(cell.z) : 0});
      return flows;
    };
    return measure_wall_stress({domain, geometry, bodies[0]}, make_body_surface(domain, bodies[0]), 2,
                               sample);
  };
  for (const Body& body : {body_of(Cylinder{{4, 4, -9}, {3, 6, 40}, 2.2}), body_of(Voxels{image})}) {
    const std::vector<WallStress> whole = stresses_on({body}, Ranks::alone());
    EXPECT_GT(std::ranges::count(whole, true, &WallStress::wetted), 500);
    ThreadRanks::run(3, [&](Ranks& ranks) {
      const std::vector<WallStress> found = stresses_on(with_images_in_files({body}), ranks);
      if (!ranks.is_first()) return;
      EXPECT_TRUE(std::ranges::equal(found, whole, [](const WallStress& a, const WallStress& b) {
        return a.wetted == b.wetted && a.pressure == b.pressure && a.shear == b.shear;
      }));
    });
  }
}

TEST(GeometryOnRanks, WhatARankHoldsFallsWithTheirNumber) {
  const Domain domain = unit_domain({32, 16, 1200}, {true, true, true});
  auto image = std::make_shared<CellMask>(domain.cells);
  for_each_cell(domain.cells, [&](Int3 voxel) {
    if (voxel.x < 9 && voxel.y < 5) image->set(voxel);
  });
  const Voxelization whole = voxelize(domain, std::vector{body_of(Voxels{image})}, D3Q19::velocities);
  for (const int count : {2, 4, 8}) {
    ThreadRanks::run(count, [&](Ranks& ranks) {
      const Voxels source = left_in_file(image);
      std::size_t most_read = 0;
      source.file->read = [&most_read, read = source.file->read](const CellBox& rows) {
        CellMask part = read(rows);
        most_read = std::max(most_read, part.words().size());
        return part;
      };
      const std::vector bodies{body_of(source)};
      const Share share{&ranks, split_domain(domain, bodies, ranks)[ranks.rank()]};
      const Voxelization part = voxelize(domain, bodies, D3Q19::velocities, share);
      const std::size_t planes = 1200 / count + 2 * geometry_margin;
      EXPECT_EQ(part.links.size(), whole.links.size() / 1200 * planes);
      EXPECT_EQ(part.solid.words().size(), 16 * (planes + 2));
      EXPECT_LE(most_read, 16 * (planes + 8));
      EXPECT_EQ(mean_pore_chord(source, 3), mean_pore_chord(Voxels{image}, 3));
    });
  }
}

TEST(Split, BoxesTileTheDomainForAnyCount) {
  for (const Int3 cells : {Int3{3, 7, 1}, Int3{3, 7, 5}, Int3{2, 1, 9}, Int3{2, 20, 2}}) {
    const Domain domain = unit_domain(cells, {false, true, false});
    for (int ranks = 1; ranks <= cells.y * cells.z; ++ranks) {
      const std::vector<CellBox> boxes = split_domain(domain, ranks);
      ASSERT_EQ(std::ssize(boxes), ranks);
      std::vector<int> owners(volume(cells));
      for (const CellBox& box : boxes) {
        EXPECT_TRUE(box.extents().x == cells.x && box.extents().y > 0 && box.extents().z > 0);
        ostro::for_each_cell(box, [&](Int3 cell) { ++owners.at(domain.number_of(cell)); });
      }
      EXPECT_EQ(std::ranges::count(owners, 1), volume(cells));
    }
    EXPECT_TRUE(refuses([&] { split_domain(domain, cells.y * cells.z + 1); }, {"too many", "fewer ranks"}));
  }
}

TEST(Split, SlabsUntilTheyGetThin) {
  const Domain cube = unit_domain({512, 512, 512}, {true, true, true});
  for (const CellBox& box : split_domain(cube, 32)) EXPECT_TRUE((box.extents() == Int3{512, 512, 16}));
  for (const CellBox& box : split_domain(cube, 64)) EXPECT_TRUE((box.extents() == Int3{512, 64, 64}));
  for (const CellBox& box : split_domain(unit_domain({64, 256, 4}), 2))
    EXPECT_TRUE((box.extents() == Int3{64, 128, 4}));
}

TEST(Split, FluidIsBalanced) {
  const Domain domain = unit_domain({40, 200, 260});
  const std::vector bodies{body_of(Sphere{{20, 70, 80}, 65}, true)};
  const CellMask solid = voxelize(domain, bodies, std::array<Int3, 1>{}).solid;
  const auto fluid = double(volume(domain.cells) - solid.count());
  for (const int count : {2, 3, 5, 11}) {
    ThreadRanks::run(count, [&](Ranks& ranks) {
      const CellBox box = split_domain(domain, bodies, ranks)[ranks.rank()];
      // Each cut is within half a plane of its place, and a plane holds under 1 % of the fluid.
      EXPECT_NEAR(double(volume(box.extents()) - solid.count(box)) / fluid, 1.0 / count, 0.01);
    });
  }
}

TEST(CellMask, HeldRowsWrap) {
  CellMask mask({40, 10, 6}, {{0, -2, 5}, {40, 1, 7}});
  EXPECT_EQ(mask.words().size(), 2 * 3 * 2);
  for_each_cell(mask.extents(), [&](Int3 cell) {
    ASSERT_EQ(mask.holds(cell), (cell.y >= 8 || cell.y == 0) && (cell.z == 5 || cell.z == 0));
    if (mask.holds(cell)) mask.set(cell);
  });
  EXPECT_EQ(mask.count(), 40 * 3 * 2);
  EXPECT_EQ(mask.count({{30, 8, 0}, {35, 10, 1}}), 10);
  EXPECT_TRUE(CellMask({4, 4, 4}, {{0, -3, 1}, {4, 1, 9}}).is_whole());
}

}  // namespace
}  // namespace ostro::testing
