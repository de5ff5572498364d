// What a case says of its bodies: open sheets, thresholds and spin.
#include <cmath>
#include <numbers>
#include <sstream>

#include "geometry/roundness.hpp"
#include "io/case/live_job.hpp"
#include "io/job.hpp"
#include "tests/geometry/fixtures.hpp"

namespace ostro::testing {
namespace {

/// Returns the surface over (u, v) from 0 to 1, in quadrilaterals.
TriangleMesh patch_mesh(int along_u, int along_v, const std::function<Vec3(double, double)>& point_at) {
  TriangleMesh mesh;
  for_each_cell({along_u + 1, along_v + 1, 1}, [&](Int3 node) {
    const int here = int(mesh.vertices.size());
    const int below = here - along_u - 1;
    mesh.vertices.push_back(point_at(double(node.x) / along_u, double(node.y) / along_v));
    if (node.x > 0 && node.y > 0)
      mesh.triangles.insert(mesh.triangles.end(), {{here, here - 1, below}, {here - 1, below - 1, below}});
  });
  return mesh;
}

/// Returns a valley and a hill, each 6 m, about a mean height of 8 m over 40 x 20 m.
TriangleMesh terrain_mesh() {
  return patch_mesh(20, 10, [](double u, double v) {
    return Vec3{40 * u, 20 * v, 8 + 6 * std::sin(2 * std::numbers::pi * u) * std::sin(std::numbers::pi * v)};
  });
}

/// Returns a closed prism along z about (20, 10), 6 m high.
TriangleMesh wheel_mesh(int sides, double radius) {
  return patch_mesh(sides, 3, [&](double u, double v) {
    const double arm = v > 0.1 && v < 0.9 ? radius : 0;
    const double angle = 2 * std::numbers::pi * std::fmod(u, 1);
    return Vec3{20 + arm * std::cos(angle), 10 + arm * std::sin(angle), v < 0.5 ? 5.0 : 11.0};
  });
}

class BodyCase : public ::testing::Test {
 protected:
  /// Loads the body into a box of 40 x 20 x 24 cells of 1 m.
  Job load(const std::string& body, const std::vector<std::string>& overrides = {}) {
    return parse_job(
        "domain: {size: [40, 20, 24], spacing: 1}\nfluid: {viscosity: 1}\nnumerics: {tau: 1}\nrun: {steps: "
        "1}\n"
        "boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}\n"
        "bodies: [{name: part, " +
            body + "}]\n",
        folder_ / "case.yaml", overrides);
  }

  /// Saves the mesh, and returns the key that names its file.
  std::string saved(const TriangleMesh& mesh) {
    std::ostringstream text;
    text.precision(17);
    for (const Vec3 p : mesh.vertices) text << "v " << p.x << ' ' << p.y << ' ' << p.z << '\n';
    for (const auto& [a, b, c] : mesh.triangles)
      text << "f " << a + 1 << ' ' << b + 1 << ' ' << c + 1 << '\n';
    return "mesh: " + folder_.write("part.obj", text.str()).filename().string();
  }

  /// Saves an image of the whole box, and returns the keys that name it.
  std::string saved(const std::function<int(Vec3)>& value_at) {
    std::string bytes;
    for_each_cell({40, 20, 24}, [&](Int3 voxel) {
      bytes += char(value_at(to_real(voxel) + Vec3{0.5, 0.5, 0.5}));
    });
    return "cells: [40, 20, 24], voxels: " + folder_.write("part.raw", bytes).filename().string();
  }

  static Voxelization cut(const Job& job) { return checked_voxelize(job.flow.domain, job.flow.bodies); }

  bool slides(const std::string& body, const std::vector<std::string>& overrides = {}) {
    return load(body, overrides).flow.bodies[0].slides();
  }
  bool turns(const std::string& keys) {
    const Body body = load(keys).flow.bodies[0];
    return !body.slides() && body.motion.value().spin != Vec3{};
  }
  ::testing::AssertionResult refuses_spin(const std::string& body) {
    return refuses([&] { load(body); }, {"case.yaml:6", "bodies.part.spin", "not round"});
  }

 private:
  ScratchFolder folder_;
};

TEST_F(BodyCase, TerrainIsSolidBelowItsSheet) {
  const std::string mesh = saved(terrain_mesh());
  EXPECT_TRUE(refuses([&] { load(mesh); }, {"bodies.part.mesh", "open sheet", "`solid: below`"}));
  const Job job = load(mesh + ", solid: below");
  const Voxelization ground = cut(job);
  EXPECT_NEAR(ground.bodies[0].volume, 40 * 20 * 8, 6);
  EXPECT_FALSE((ground.solid[{30, 10, 3}]));  // Over the valley's floor
  EXPECT_TRUE((ground.solid[{30, 10, 1}]) && (ground.solid[{10, 10, 12}]) && (ground.solid[{0, 0, 0}]));
  EXPECT_TRUE(job.warnings.empty() && ground.warnings.empty());
  EXPECT_NE(job.physics, load(mesh + ", solid: inside").physics);

  const Job shifted = load(mesh + ", solid: below, translate: [20, 0, 0]");
  EXPECT_NE(shifted.warnings.at(0).find("vertical wall"), std::string::npos);
  EXPECT_FALSE((cut(shifted).solid[{19, 10, 0}]));
}

TEST_F(BodyCase, HouseWithoutAFloorStandsOnTheTerrain) {
  TriangleMesh house = box_mesh({26, 8, 9}, {32, 12, 14});
  std::erase_if(house.triangles, [&](const auto& corners) {
    return std::ranges::all_of(corners, [&](int corner) { return house.vertices[corner].z == 9; });
  });
  const Job job = load(saved(merged(terrain_mesh(), house)) + ", solid: below");
  const Voxelization ground = cut(job);
  EXPECT_TRUE(job.warnings.empty() && ground.warnings.empty());
  EXPECT_EQ(ground.solid.count({{26, 8, 0}, {32, 12, 24}}), 6 * 4 * 14);
}

TEST_F(BodyCase, SheetMayBeAThinWall) {
  const Job job = load(saved(terrain_mesh()) + ", solid: none, translate: [0, 0, 0.123]");
  const Voxelization wall = cut(job);
  EXPECT_EQ(wall.solid.count(), 0);
  EXPECT_TRUE(wall.warnings.empty());
  EXPECT_FALSE(connected(job.flow.domain, wall, {30, 10, 0}, {30, 10, 4}));
  EXPECT_TRUE(connected(job.flow.domain, wall, {30, 10, 23}, {30, 10, 4}));
}

TEST_F(BodyCase, DomeIsClosedButAVaneOrARaisedHillIsNot) {
  constexpr double pi = std::numbers::pi;
  const TriangleMesh dome = patch_mesh(48, 12, [](double u, double v) {
    const double arm = 8 * std::sin(pi / 2 * v);
    return Vec3{20 + arm * std::cos(2 * pi * u), 10 + arm * std::sin(2 * pi * u),
                5 + 8 * std::cos(pi / 2 * v)};
  });
  EXPECT_NEAR(cut(load(saved(dome))).bodies[0].volume / (2 * pi / 3 * 512), 1, 0.02);
  const TriangleMesh vane = patch_mesh(12, 1, [](double u, double v) {
    return Vec3{20 + 8 * std::cos(2 * u), 5 + 8 * std::sin(2 * u), 4 + 9 * v};
  });
  EXPECT_TRUE(refuses([&] { load(saved(vane)); }, {"open sheet"}));
  const std::string hill = saved(patch_mesh(20, 10, [](double u, double v) {
    return Vec3{40 * u, 20 * v, 6 * std::sin(pi * u) * std::sin(pi * v)};
  }));
  EXPECT_NEAR(cut(load(hill)).bodies[0].volume / (40 * 20 * 6 * 4 / (pi * pi)), 1, 0.02);
  EXPECT_TRUE(refuses([&] { load(hill + ", translate: [0, 0, 5]"); }, {"open sheet"}));
}

TEST_F(BodyCase, ImageKeysReachTheMask) {
  const std::string labels = saved([](Vec3 p) { return p.y < 5 ? 1 + int(p.y) % 2 : 0; });
  const auto solid_cells = [&](const std::string& body, const std::vector<std::string>& overrides = {}) {
    return cut(load(body, overrides)).solid.count() / 40 / 24;
  };
  EXPECT_EQ(solid_cells(labels + ", solid: [1, 2]"), 5);
  EXPECT_EQ(solid_cells(labels + ", solid: 1"), 3);
  EXPECT_EQ(solid_cells(labels + ", solid: 1", {"bodies.part.threshold=2"}), 2);
  EXPECT_TRUE(refuses([&] { load(labels + ", solid: 1, threshold: 1"); }, {"keep one"}));
  EXPECT_TRUE(refuses([&] { load(labels + ", solid: below"); }, {"bodies.part.solid", "[1, 2]"}));
  const std::string grey = saved([](Vec3 p) { return int(p.x) + (p.y < 5 ? 200 : 0); });
  EXPECT_EQ(solid_cells(grey + ", threshold: auto"), 5);
  EXPECT_EQ(solid_cells(grey + ", threshold: auto, inside: fluid"), 15);
  EXPECT_NE(load(grey + ", threshold: auto").resolved_yaml.find("threshold: 120"), std::string::npos);
}

TEST_F(BodyCase, RoundBodiesSpin) {
  const std::string about_z = ", spin: [0, 0, 0.001]";
  EXPECT_TRUE(slides("shape: sphere, center: [20, 10, 10], radius: 5, spin: [0.001, 0.002, 0.003]"));
  EXPECT_TRUE(
      slides("shape: cylinder, from: [5, 5, 5], to: [25, 15, 15], radius: 3, spin: [0.002, 0.001, 0.001]"));
  EXPECT_TRUE(slides("shape: box, min: [-1, -1, -1], max: [41, 21, 3]" + about_z));  // A turning floor
  EXPECT_TRUE(slides(saved(sphere_mesh({20, 10, 10}, 9, 6)) + ", spin: [0.001, 0.002, 0.003]"));
  for (const int sides : {12, 17, 64}) {
    const std::string wheel = saved(wheel_mesh(sides, 9));
    EXPECT_TRUE(slides(wheel + about_z)) << sides;
    EXPECT_TRUE(slides(wheel + about_z + ", inside: fluid", {"domain.spacing=0.1"})) << sides;
    EXPECT_TRUE(slides(wheel + about_z + ", translate: [0, -10, 0]")) << sides;  // Half of it
  }
  // A square hub that is buried in the wheel, but flush with its sides.
  EXPECT_TRUE(slides(saved(merged(wheel_mesh(32, 9), box_mesh({16, 6, 4.9}, {24, 14, 11.1}))) + about_z));
  EXPECT_TRUE(slides(saved([](Vec3 p) { return int(std::hypot(p.x - 20, p.y - 10) < 8.3); }) + about_z));
}

TEST_F(BodyCase, OtherBodiesTurnUnlessTheyAreImages) {
  const std::string about_z = ", spin: [0, 0, 0.001]";
  EXPECT_TRUE(turns("shape: box, min: [18, 8, 5], max: [22, 12, 9]" + about_z));
  EXPECT_TRUE(turns("shape: cylinder, from: [10, 10, 10], to: [30, 10, 10], radius: 3" + about_z));
  EXPECT_TRUE(
      turns("shape: cylinder, from: [20, 10, 2], to: [20, 10, 9], radius: 5, center: [21, 10, 0]" + about_z));
  EXPECT_TRUE(turns("shape: polygon, points: [[12, 10], [20, 8], [28, 10], [20, 12]]" + about_z));
  EXPECT_TRUE(turns(saved(wheel_mesh(6, 9)) + about_z));
  EXPECT_TRUE(turns(saved(wheel_mesh(64, 9)) + ", spin: [0.001, 0, 0]"));
  EXPECT_TRUE(turns(saved(merged(wheel_mesh(64, 7), box_mesh({11.5, 9.9, 6}, {28.5, 10.1, 9}))) + about_z));
  EXPECT_TRUE(refuses_spin(
      saved([](Vec3 p) { return int(std::abs(p.x - 20) < 8 && std::abs(p.y - 10) < 2); }) + about_z));
}

TEST_F(BodyCase, SpinThatIsSetLaterIsCheckedToo) {
  const std::string wheel = saved(wheel_mesh(32, 9));
  EXPECT_FALSE(slides(wheel, {"bodies.part.spin=[0.001, 0, 0]"}));
  LiveJob live(load(wheel));
  const auto set = [&](Vec3 spin) {
    live.keep(live.read("bodies.part.spin", std::array{spin.x, spin.y, spin.z}));
  };
  set({0, 0, 0.001});
  EXPECT_TRUE(refuses([&] { set({0.001, 0, 0}); }, {"bodies.part.spin", "not round"}));
  EXPECT_EQ(live.changed().flow.bodies[0].spin, (Vec3{0, 0, 0.001}));
}

TEST(Roundness, OutlinesInTwoDimensions) {
  const Domain domain = unit_domain({100, 100, 1});
  const auto spin = [&](int sides, double flattening) {
    Polygon outline;
    for (int corner = 0; corner < sides; ++corner) {
      const double angle = 2 * std::numbers::pi * corner / sides;
      outline.points.push_back({50 + 40 * std::cos(angle), 50 + 40 * (1 - flattening) * std::sin(angle)});
    }
    require_round_if_spinning({.shape = outline, .center = {50, 50}, .spin = {0, 0, 1}}, domain, {});
  };
  EXPECT_NO_THROW(spin(12, 0));
  EXPECT_NO_THROW(spin(500, 0));
  EXPECT_TRUE(refuses([&] { spin(8, 0); }, {"not round about [50, 50]"}));
  EXPECT_TRUE(refuses([&] { spin(500, 0.1); }, {"not round"}));
}

}  // namespace
}  // namespace ostro::testing
