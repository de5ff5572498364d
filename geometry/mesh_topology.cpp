#include "geometry/mesh_topology.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "geometry/box_tree.hpp"

namespace ostro {
namespace {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  int root(int item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }
  void unite(int a, int b) {
    a = root(a);
    b = root(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<int> parent_;
};

std::uint64_t hash_of(Vec3 point) {
  std::uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis) {
    // Adding 0 turns -0 into 0.
    hash = (hash ^ std::bit_cast<std::uint64_t>(point[axis] + 0.0)) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32U;
    hash *= 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29U;
  }
  return hash;
}

/// One triangle's use of an edge.
struct EdgeUse {
  int low, high, triangle;
};

/// Calls `visit` with the uses of each edge.
template <class Visit>
void for_each_edge(const TriangleMesh& mesh, const Visit& visit) {
  std::vector<EdgeUse> uses;
  uses.reserve(3 * mesh.triangles.size());
  for (int triangle = 0; triangle < int(mesh.triangles.size()); ++triangle) {
    const auto [a, b, c] = mesh.triangles[triangle];  // The corners ascend.
    uses.insert(uses.end(), {{a, b, triangle}, {a, c, triangle}, {b, c, triangle}});
  }
  const auto key = [](const EdgeUse& use) {
    return (std::uint64_t(use.low) << 32U) | std::uint64_t(use.high);
  };
  std::stable_sort(uses.begin(), uses.end(),
                   [&](const EdgeUse& a, const EdgeUse& b) { return key(a) < key(b); });
  for (std::size_t begin = 0, end = 0; begin < uses.size(); begin = end) {
    while (end < uses.size() && key(uses[end]) == key(uses[begin])) ++end;
    visit(std::span<const EdgeUse>(uses).subspan(begin, end - begin));
  }
}

/// This also puts each triangle's corners in ascending order.
void drop_repeated_triangles(TriangleMesh& mesh) {
  for (auto& corners : mesh.triangles) std::sort(corners.begin(), corners.end());
  std::sort(mesh.triangles.begin(), mesh.triangles.end());
  mesh.triangles.erase(std::unique(mesh.triangles.begin(), mesh.triangles.end()), mesh.triangles.end());
}

/// Moves each of the given vertices onto an earlier one within `crack`, if there is one. Returns whether
/// any has moved.
bool pull_together(std::vector<Vec3>& vertices, std::span<const int> loose, double crack) {
  std::unordered_map<std::uint64_t, Vec3> kept;  // Each cube of side `crack` has at most one.
  bool moved = false;
  for (const int vertex : loose) {
    Vec3& point = vertices[vertex];
    const Vec3 cube{std::floor(point.x / crack), std::floor(point.y / crack), std::floor(point.z / crack)};
    Vec3 target = point;
    double nearest = 2 * crack;
    for (int around = 0; around < 27; ++around) {
      const auto other =
          kept.find(hash_of(cube + to_real({around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1})));
      if (other == kept.end() || norm(other->second - point) >= nearest) continue;
      target = other->second;
      nearest = norm(target - point);
    }
    if (nearest == 2 * crack) kept.emplace(hash_of(cube), point);
    moved = moved || point != target;
    point = target;
  }
  return moved;
}

/// Edges with two triangles join those into patches, and the other edges are left for later.
struct Patches {
  DisjointSets sets;
  std::vector<std::vector<EdgeUse>> seams;  ///< Edges with one triangle, or more than two.
};

Patches find_patches(const TriangleMesh& mesh) {
  Patches patches{DisjointSets(mesh.triangles.size())};
  for_each_edge(mesh, [&](std::span<const EdgeUse> uses) {
    if (uses.size() == 2) {
      patches.sets.unite(uses[0].triangle, uses[1].triangle);
    } else {
      patches.seams.emplace_back(uses.begin(), uses.end());
    }
  });
  return patches;
}

/// Returns both ends of each edge that has a single triangle.
std::vector<int> loose_vertices(const Patches& patches) {
  std::vector<int> loose;
  for (const std::vector<EdgeUse>& uses : patches.seams) {
    if (uses.size() == 1) loose.insert(loose.end(), {uses[0].low, uses[0].high});
  }
  return loose;
}

/// Joins the patches that end at a common seam into shells, leaving alone those that are closed there, such
/// as two boxes with a common edge. Returns the edges at which a shell is still open.
std::vector<EdgeUse> join_patches(Patches& patches) {
  std::vector<std::vector<EdgeUse>> ends;
  for (std::vector<EdgeUse>& uses : patches.seams) {
    for (EdgeUse& use : uses) use.triangle = patches.sets.root(use.triangle);
    std::sort(uses.begin(), uses.end(),
              [](const EdgeUse& a, const EdgeUse& b) { return a.triangle < b.triangle; });
    std::vector<EdgeUse>& odd = ends.emplace_back();
    for (const EdgeUse& use : uses) {
      if (!odd.empty() && odd.back().triangle == use.triangle) {
        odd.pop_back();
      } else {
        odd.push_back(use);
      }
    }
  }
  std::vector<EdgeUse> rims;
  for (const std::vector<EdgeUse>& odd : ends) {
    for (const EdgeUse& use : odd) patches.sets.unite(use.triangle, odd[0].triangle);
    if (odd.size() % 2 == 1) rims.push_back(odd[0]);
  }
  return rims;
}

/// Closes each connected rim with a fan of triangles from its middle. Shells whose rims meet become one.
void add_lids(TriangleMesh& mesh, std::span<const EdgeUse> rims, DisjointSets& shells) {
  DisjointSets loops(mesh.vertices.size());
  for (const EdgeUse& edge : rims) loops.unite(edge.low, edge.high);
  struct Hole {
    int apex, triangle;
    double weight = 0;
  };
  std::unordered_map<int, Hole> holes;
  for (const EdgeUse& edge : rims) {
    const auto [entry, is_new] =
        holes.try_emplace(loops.root(edge.low), Hole{int(mesh.vertices.size()), edge.triangle});
    if (is_new) mesh.vertices.emplace_back();
    Hole& hole = entry->second;
    const double length = norm(mesh.vertices[edge.high] - mesh.vertices[edge.low]);
    const Vec3 middle = 0.5 * (mesh.vertices[edge.low] + mesh.vertices[edge.high]);
    hole.weight += length;
    if (length > 0) mesh.vertices[hole.apex] += length / hole.weight * (middle - mesh.vertices[hole.apex]);
    shells.unite(edge.triangle, hole.triangle);
    mesh.triangles.push_back({edge.low, edge.high, hole.apex});
  }
}

}  // namespace

void weld(TriangleMesh& mesh) {
  // This hash table uses open addressing.
  std::vector<std::int32_t> table(std::bit_ceil(2 * mesh.vertices.size() + 1), -1);
  std::vector<Vec3> distinct;
  const auto number_of = [&](Vec3 point) {
    std::size_t slot = hash_of(point) & (table.size() - 1);
    while (table[slot] >= 0 && distinct[table[slot]] != point) slot = (slot + 1) & (table.size() - 1);
    if (table[slot] < 0) {
      table[slot] = std::int32_t(distinct.size());
      distinct.push_back(point);
    }
    return table[slot];
  };
  std::size_t kept = 0;
  for (const auto& corners : mesh.triangles) {
    const Vec3 a = mesh.vertices[corners[0]];
    const Vec3 b = mesh.vertices[corners[1]];
    const Vec3 c = mesh.vertices[corners[2]];
    if (a != b && b != c && c != a) mesh.triangles[kept++] = {number_of(a), number_of(b), number_of(c)};
  }
  mesh.triangles.resize(kept);
  mesh.vertices = std::move(distinct);
}

bool may_have_holes(const TriangleMesh& mesh) {
  std::uint64_t unpaired = 0;  // The hashes of an edge's two uses cancel.
  for (const auto& corners : mesh.triangles) {
    for (int corner = 0; corner < 3; ++corner) {
      const auto [low, high] = std::minmax(corners[corner], corners[(corner + 1) % 3]);
      unpaired ^= hash_of({double(low), double(high), 1});
    }
  }
  return unpaired != 0;
}

double widest_crack(const TriangleMesh& mesh, double cell) {
  return std::min(0.1 * cell, 1e-3 * longest_side(box_around(mesh.vertices)));
}

ClosedMesh close_mesh(TriangleMesh mesh, double crack) {
  ClosedMesh closed;
  weld(mesh);
  drop_repeated_triangles(mesh);
  Patches patches = find_patches(mesh);

  // The narrowest gaps close first, so that the copies of a vertex find each other before its neighbours do.
  std::vector<int> loose = loose_vertices(patches);
  const auto close_gaps = [&](double width) {
    if (!(width > 0) || !pull_together(mesh.vertices, loose, width / 2)) return;
    weld(mesh);
    drop_repeated_triangles(mesh);
    patches = find_patches(mesh);
    loose = loose_vertices(patches);
  };
  close_gaps(crack / 1000);
  close_gaps(crack / 100);
  const std::int64_t beyond_round_off = std::ssize(loose) / 2;
  close_gaps(crack / 10);
  close_gaps(crack);
  closed.open_edges = loose.empty() ? 0 : beyond_round_off;

  const std::vector<EdgeUse> rims = join_patches(patches);
  closed.first_lid = mesh.triangles.size();
  add_lids(mesh, rims, patches.sets);

  // A set's root is its first triangle.
  for (int triangle = 0; triangle < int(closed.first_lid); ++triangle) {
    const int root = patches.sets.root(triangle);
    closed.shell_of.push_back(root == triangle ? int(closed.watertight.size()) : closed.shell_of[root]);
    if (root == triangle) closed.watertight.push_back(true);
  }
  for (const EdgeUse& edge : rims) {
    closed.shell_of.push_back(closed.shell_of[edge.triangle]);
    closed.watertight[closed.shell_of.back()] = false;
  }
  closed.mesh = std::move(mesh);
  return closed;
}

}  // namespace ostro
