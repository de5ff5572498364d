#include "tests/geometry/fixtures.hpp"

#include <algorithm>
#include <fstream>
#include <tuple>

#include "core/lattice.hpp"
#include "geometry/mesh_topology.hpp"

namespace ostro::testing {
namespace {

bool link_before(const CutLink& a, const CutLink& b) {
  return std::tie(a.cell.z, a.cell.y, a.cell.x, a.direction) <
         std::tie(b.cell.z, b.cell.y, b.cell.x, b.direction);
}

/// Returns a word for each cell, with a bit for each cut link.
std::vector<std::uint32_t> cut_bits(const Domain& domain, const Voxelization& geometry) {
  std::vector<std::uint32_t> bits(volume(domain.cells));
  for (const CutLink& link : geometry.links) bits[domain.number_of(link.cell)] |= 1U << link.direction;
  return bits;
}

void check_links(const Domain& domain, const Voxelization& geometry) {
  const auto& links = geometry.links;
  EXPECT_TRUE(std::adjacent_find(links.begin(), links.end(), std::not_fn(link_before)) == links.end());
  EXPECT_TRUE(std::all_of(links.begin(), links.end(), [&](const CutLink& link) {
    return !geometry.solid[link.cell] && link.fraction >= 0 && link.fraction <= 1;
  }));
  const std::vector<std::uint32_t> cut = cut_bits(domain, geometry);
  int unlisted = 0;
  int one_way = 0;
  for_each_cell(domain.cells, [&](Int3 cell) {
    for (unsigned direction = 1; direction < geometry.velocities.size(); direction += 2) {
      const auto next = domain.wrap(cell + geometry.velocities[direction]);
      if (!next) continue;
      const bool forth = ((cut[domain.number_of(cell)] >> direction) & 1U) != 0;
      const bool back = ((cut[domain.number_of(*next)] >> (direction + 1)) & 1U) != 0;
      if (geometry.solid[cell] != geometry.solid[*next]) {
        unlisted += forth || back ? 0 : 1;
      } else {
        one_way += forth == back ? 0 : 1;
      }
    }
  });
  EXPECT_EQ(unlisted, 0);
  EXPECT_EQ(one_way, 0);
}

}  // namespace

Domain unit_domain(Int3 cells, Bool3 periodic) { return {cells.z == 1 ? 2 : 3, cells, {}, 1, periodic}; }

Body body_of(Shape shape, bool fluid_inside) { return {"part", std::move(shape), fluid_inside}; }

Body body_of(TriangleMesh mesh, bool fluid_inside) {
  return body_of(Mesh{std::make_shared<TriangleMesh>(std::move(mesh))}, fluid_inside);
}

Voxelization checked_voxelize(const Domain& domain, const std::vector<Body>& bodies) {
  return domain.dimensions == 2 ? checked_voxelize(domain, bodies, D2Q9::velocities)
                                : checked_voxelize(domain, bodies, D3Q19::velocities);
}

Voxelization checked_voxelize(const Domain& domain, const std::vector<Body>& bodies,
                              std::span<const Int3> velocities) {
  Voxelization geometry = voxelize(domain, bodies, velocities);
  check_links(domain, geometry);
  return geometry;
}

std::vector<Int3> velocities_within(int dimensions, int axes) {
  if (dimensions == 2) return {D2Q9::velocities.begin(), D2Q9::velocities.end()};
  std::vector<Int3> velocities(D3Q19::velocities.begin(), D3Q19::velocities.end());
  for (const Int3 corner : {Int3{1, 1, 1}, Int3{1, 1, -1}, Int3{1, -1, 1}, Int3{-1, 1, 1}}) {
    if (axes == 3) velocities.insert(velocities.end(), {corner, -corner});
  }
  return velocities;
}

Vec3 cut_point(const Domain& domain, const Voxelization& geometry, const CutLink& link) {
  const Int3 shift{link.image.x * domain.cells.x, link.image.y * domain.cells.y,
                   link.image.z * domain.cells.z};
  return domain.center_of(link.cell - shift) +
         domain.spacing * link.fraction * to_real(geometry.velocities[link.direction]);
}

bool connected(const Domain& domain, const Voxelization& geometry, Int3 from, Int3 to) {
  EXPECT_FALSE(geometry.solid[from] || geometry.solid[to]);
  const std::vector<std::uint32_t> cut = cut_bits(domain, geometry);
  CellMask reached(domain.cells);
  reached.set(from);
  for (std::vector<Int3> pending{from}; !pending.empty();) {
    const Int3 cell = pending.back();
    pending.pop_back();
    for (unsigned direction = 1; direction < geometry.velocities.size(); ++direction) {
      const auto next = domain.wrap(cell + geometry.velocities[direction]);
      if (!next || reached[*next] || ((cut[domain.number_of(cell)] >> direction) & 1U) != 0) continue;
      reached.set(*next);
      pending.push_back(*next);
    }
  }
  return reached[to];
}

::testing::AssertionResult same_grid(const Voxelization& a, const Voxelization& b, double tolerance) {
  if (!std::ranges::equal(a.solid.words(), b.solid.words())) {
    return ::testing::AssertionFailure()
           << "solid cells differ: " << a.solid.count() << " and " << b.solid.count();
  }
  if (a.links.size() != b.links.size()) {
    return ::testing::AssertionFailure() << a.links.size() << " links against " << b.links.size();
  }
  for (std::size_t index = 0; index < a.links.size(); ++index) {
    const CutLink& one = a.links[index];
    const CutLink& other = b.links[index];
    if (one.cell != other.cell || one.direction != other.direction ||
        std::abs(one.fraction - other.fraction) > tolerance) {
      return ::testing::AssertionFailure()
             << "link " << int(one.direction) << " of cell " << one.cell.x << ", " << one.cell.y << ", "
             << one.cell.z << ": " << one.fraction << " against " << other.fraction;
    }
  }
  return ::testing::AssertionSuccess();
}

void for_each_cell(Int3 cells, const std::function<void(Int3)>& visit) {
  for (int z = 0; z < cells.z; ++z) {
    for (int y = 0; y < cells.y; ++y) {
      for (int x = 0; x < cells.x; ++x) visit({x, y, z});
    }
  }
}

TriangleMesh sphere_mesh(Vec3 center, double radius, int pieces) {
  TriangleMesh mesh;
  for_each_cell({pieces, pieces, 6}, [&](Int3 square) {
    const int first = int(mesh.vertices.size());
    for (const Int3 corner : {Int3{0, 0}, Int3{1, 0}, Int3{1, 1}, Int3{0, 1}}) {
      Int3 point;
      point[square.z % 3] = square.z < 3 ? -pieces : pieces;
      point[(square.z + 1) % 3] = 2 * (square.x + corner.x) - pieces;
      point[(square.z + 2) % 3] = 2 * (square.y + corner.y) - pieces;
      mesh.vertices.push_back(center + radius / norm(to_real(point)) * to_real(point));
    }
    mesh.triangles.push_back({first, first + 1, first + 2});  // Half the faces are wound inward.
    mesh.triangles.push_back({first, first + 2, first + 3});
  });
  weld(mesh);
  return mesh;
}

TriangleMesh box_mesh(Vec3 low, Vec3 high) {
  TriangleMesh mesh = sphere_mesh({}, 1, 1);
  for (Vec3& vertex : mesh.vertices) {
    for (int axis = 0; axis < 3; ++axis) vertex[axis] = vertex[axis] < 0 ? low[axis] : high[axis];
  }
  return mesh;
}

TriangleMesh merged(TriangleMesh a, const TriangleMesh& b) {
  const int first = int(a.vertices.size());
  a.vertices.insert(a.vertices.end(), b.vertices.begin(), b.vertices.end());
  for (const auto& [i, j, k] : b.triangles) a.triangles.push_back({first + i, first + j, first + k});
  return a;
}

::testing::AssertionResult refuses(const std::function<void()>& call, const std::vector<std::string>& words) {
  try {
    call();
  } catch (const Error& error) {
    const std::string message = error.what();
    const bool named = std::all_of(words.begin(), words.end(), [&](const std::string& word) {
      return message.find(word) != std::string::npos;
    });
    return ::testing::AssertionResult(named && error.code() == ExitCode::bad_input) << message;
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

ScratchFolder::ScratchFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "ostro geometry é XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) throw Error(ExitCode::machine_failure, "cannot make " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::string& name, const std::string& bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

}  // namespace ostro::testing
