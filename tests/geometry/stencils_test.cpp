// Probes and wall stresses, on fields given by formulas.
#include <numbers>
#include <numeric>
#include <random>

#include "geometry/point_stencil.hpp"
#include "geometry/wall_stress.hpp"
#include "tests/geometry/fixtures.hpp"

namespace ostro::testing {
namespace {

double probe(const Domain& domain, const Voxelization& geometry, Vec3 point,
             const std::function<double(Vec3)>& field) {
  const PointStencil stencil = make_point_stencil(domain, geometry, geometry.velocities, point);
  EXPECT_NEAR(std::accumulate(stencil.weights.begin(), stencil.weights.end(), 0.0), 1, 1e-10);
  double value = 0;
  for (std::size_t index = 0; index < stencil.cells.size(); ++index) {
    EXPECT_FALSE(geometry.solid[stencil.cells[index]]);
    value += stencil.weights[index] * field(domain.center_of(stencil.cells[index]));
  }
  return value;
}

double some_quadratic(Vec3 p) {
  return 3 + p.x - 2 * p.z + 0.3 * p.x * p.y - 0.2 * p.y * p.y + 0.1 * p.z * (p.z + p.x);
}

TEST(PointStencil, IsCubicInOpenFluid) {
  const Domain domain = unit_domain({8, 8, 8});
  const auto cubic = [](Vec3 p) { return p.x * p.x * p.x - p.y * p.y * p.z + p.x * p.y * p.z; };
  for (const Vec3 point : {Vec3{3.3, 4.1, 2.9}, Vec3{0.5, 4, 4.5}}) {
    EXPECT_NEAR(probe(domain, checked_voxelize(domain, {}), point, cubic), cubic(point), 1e-10);
  }
}

TEST(PointStencil, IsQuadraticOnSurfacesFacesAndCorners) {
  std::mt19937 random(5);
  std::normal_distribution<double> normal;
  for (const Int3 cells : {Int3{24, 24, 1}, Int3{24, 24, 24}}) {
    const Domain domain = unit_domain(cells);
    const double depth = cells.z == 1 ? 0 : 1;
    const Sphere sphere{{12.2, 11.9, 12 * depth}, 6.3};
    const Voxelization geometry = checked_voxelize(domain, {body_of(sphere)});
    std::vector<Vec3> points{{}, {24, 7.3, 5 * depth}, {0.2, 23.9, 24 * depth}};
    while (points.size() < 200) {
      const Vec3 ray{normal(random), normal(random), depth * normal(random)};
      points.push_back(sphere.center + (sphere.radius + 0.4 * double(points.size() % 4)) / norm(ray) * ray);
    }
    for (const Vec3 point : points)
      ASSERT_NEAR(probe(domain, geometry, point, some_quadratic), some_quadratic(point), 1e-8);
    EXPECT_TRUE(make_point_stencil(domain, geometry, geometry.velocities, sphere.center).cells.empty());
  }
}

TEST(PointStencil, IsEmptyInsideASolidButNotOnItsCorners) {
  const Domain domain = unit_domain({16, 16, 16});
  std::mt19937 random(7);
  std::uniform_real_distribution<double> offset(0, 1);
  for (int trial = 0; trial < 12; ++trial) {
    const Vec3 low{3 + offset(random), 3 + offset(random), 3 + offset(random)};
    for (const bool fluid_inside : {false, true}) {
      const Voxelization geometry =
          checked_voxelize(domain, {body_of(Box{low, low + Vec3{8, 8, 8}}, fluid_inside)});
      const auto has_value = [&](Vec3 point) {
        return !make_point_stencil(domain, geometry, geometry.velocities, low + point).cells.empty();
      };
      for_each_cell({3, 3, 3}, [&](Int3 place) {
        EXPECT_TRUE(has_value(4.0 * to_real(place)) || place == (Int3{1, 1, 1})) << trial;
      });
      EXPECT_TRUE(has_value({4, 4, fluid_inside ? -0.4 : 0.4}));
      EXPECT_FALSE(has_value({4, 4, fluid_inside ? -0.6 : 0.6}));
    }
  }
}

TEST(PointStencil, WrapsAtPeriodicFaces) {
  const Domain domain = unit_domain({64, 8, 1}, {true, false, false});
  const auto wave = [](Vec3 p) { return std::sin(std::numbers::pi * p.x / 32 + 1); };
  for (const double x : {0.0, 63.8, 64.0})
    EXPECT_NEAR(probe(domain, checked_voxelize(domain, {}), {x, 4.2}, wave), wave({x}), 3e-6);
}

TEST(PointStencil, DoesNotSeeThroughAThinPlate) {
  const Domain domain = unit_domain({24, 24, 1});
  const Voxelization geometry =
      checked_voxelize(domain, {body_of(Polygon{{{-1, 7.7}, {25, 15.5}, {25, 15.7}, {-1, 7.9}}})});
  const auto field = [](Vec3 p) { return some_quadratic(p) + (p.y > 8.1 + 0.3 * p.x ? 100 : 0); };
  for (int step = 0; step < 100; ++step) {
    for (const double height : {-0.4, 0.0, 0.2, 0.5}) {
      const Vec3 point{4 + 0.16 * step, 8 + 0.3 * (4 + 0.16 * step) + height};
      ASSERT_NEAR(probe(domain, geometry, point, field), field(point), 1e-8) << step << " " << height;
    }
  }
}

TEST(PointStencil, FallsBackInAGapOfOneCell) {
  const Domain domain = unit_domain({12, 3, 1});
  const Voxelization geometry = checked_voxelize(domain, {body_of(Box{{-1, 1}, {13, 2}}, true)});
  EXPECT_NEAR(probe(domain, geometry, {6.2, 1.1}, [](Vec3 p) { return p.x * p.x; }), 6.2 * 6.2, 1e-9);
}

struct Stressed {
  BodySurface surface;
  std::vector<WallStress> stresses;
};

Stressed stress_on(const Domain& domain, const Body& body, double viscosity,
                   const std::function<CellFlow(Vec3)>& flow) {
  const Voxelization geometry = checked_voxelize(domain, {body});
  Stressed result{make_body_surface(domain, body)};
  result.stresses = measure_wall_stress({domain, geometry, body}, result.surface, viscosity,
                                        [&](std::span<const Int3> cells) {
                                          std::vector<CellFlow> flows;
                                          for (const Int3 cell : cells)
                                            flows.push_back(flow(domain.center_of(cell)));
                                          return flows;
                                        });
  return result;
}

TEST(WallStress, PoiseuilleFlowInAnObliquePipe) {
  const Domain domain{3, {30, 64, 56}, {}, 0.001};
  const Vec3 middle{0.015, 0.032, 0.028};
  const Vec3 axis = Vec3{6, 3, 2} / 7.0;
  const auto [surface, stresses] = stress_on(
      domain, body_of(Cylinder{middle - 0.04 * axis, middle + 0.04 * axis, 0.02}, true), 3, [&](Vec3 p) {
        return CellFlow{(1 - std::pow(norm(cross(p - middle, axis)) / 0.02, 2)) * axis, dot(p, axis)};
      });
  int wetted = 0;
  for (std::size_t point = 0; point < stresses.size(); ++point) {
    const Vec3 p = surface.points[point];
    ASSERT_TRUE(p.x < 0.001 || p.x > 0.029 || stresses[point].wetted);
    ASSERT_TRUE((p.x > -1e-6 && p.x < 0.030001) || !stresses[point].wetted);
    if (p.x < 0.001 || p.x > 0.029) continue;
    ++wetted;
    ASSERT_LT(norm(stresses[point].shear - 300.0 * axis), 0.01 * 300);
    ASSERT_NEAR(stresses[point].pressure, dot(p, axis), 1e-10);
    ASSERT_LT(dot(surface.normals[point], p - middle), -0.0199);
  }
  EXPECT_GT(wetted, 1000);
}

TEST(WallStress, StokesFlowPastASphereFromAMesh) {
  const Domain domain = unit_domain({50, 50, 50});
  const Vec3 center{25.1, 24.8, 25};
  const Vec3 far{1, 0, 0};
  const auto [surface, stresses] = stress_on(domain, body_of(sphere_mesh(center, 20, 24)), 1, [&](Vec3 p) {
    const Vec3 n = (p - center) / norm(p - center);
    const double s = 20 / norm(p - center);
    return CellFlow{(1 - 0.75 * s - 0.25 * s * s * s) * far - 0.75 * (s - s * s * s) * n.x * n,
                    -0.075 * s * s * n.x};
  });
  double shear_error = 0;
  double pressure_error = 0;
  for (std::size_t point = 0; point < stresses.size(); ++point) {
    const Vec3 n = (surface.points[point] - center) / norm(surface.points[point] - center);
    ASSERT_TRUE(stresses[point].wetted);
    ASSERT_GT(dot(surface.normals[point], n), 0.999);
    shear_error = std::max(shear_error, norm(stresses[point].shear - 0.075 * (far - n.x * n)) / 0.075);
    pressure_error = std::max(pressure_error, std::abs(stresses[point].pressure + 0.075 * n.x) / 0.075);
  }
  std::printf("largest errors: shear %.2f %%, pressure %.2f %%\n", 100 * shear_error, 100 * pressure_error);
  EXPECT_LT(shear_error, 0.05);
  EXPECT_LT(pressure_error, 0.005);
}

TEST(WallStress, SpinningCircle) {
  Body circle = body_of(Sphere{{30.2, 30}, 20});
  circle.center = {30.2, 30};
  circle.spin = {0, 0, 0.5};
  const auto [surface, stresses] = stress_on(unit_domain({60, 60, 1}), circle, 2, [&](Vec3 p) {
    return CellFlow{400 / dot(p - circle.center, p - circle.center) * circle.surface_velocity(p)};
  });
  ASSERT_EQ(surface.corners, 2);
  ASSERT_EQ(surface.pieces.size(), 2 * surface.points.size());
  for (std::size_t point = 0; point < stresses.size(); ++point) {
    const Vec3 exact = -2 * 2.0 * cross(circle.spin, surface.normals[point]);
    ASSERT_LT(norm(stresses[point].shear - exact), 0.02 * norm(exact));
  }
}

TEST(WallStress, SheetHasTwoSides) {
  const TriangleMesh sheet{{{1, 1, 8.2}, {15, 1, 8.2}, {15, 15, 8.2}, {1, 15, 8.2}}, {{0, 1, 2}, {0, 2, 3}}};
  const auto [surface, stresses] = stress_on(unit_domain({16, 16, 16}), body_of(sheet), 1, [](Vec3 p) {
    return CellFlow{{}, p.z > 8.2 ? 1.0 : -1.0};
  });
  int inner = 0;
  for (std::size_t point = 0; point < stresses.size(); ++point) {
    if (norm(surface.points[point] - Vec3{8, 8, 8.2}) > 3) continue;
    ++inner;
    ASSERT_NEAR(stresses[point].pressure, surface.normals[point].z, 1e-9);
  }
  EXPECT_GT(inner, 10);
}

TEST(BodySurface, EnclosesTheBodyWithNormalsIntoTheFluid) {
  auto image = std::make_shared<CellMask>(Int3{4, 4, 4});
  image->set({1, 2, 1});
  const std::vector<std::pair<Body, double>> bodies{
      {body_of(Box{{2, 2, 2}, {12, 10, 8}}), 480},
      {body_of(box_mesh({2, 2, 2}, {12, 10, 8}), true), -480},
      {body_of(merged(box_mesh({2, 2, 2}, {12, 10, 8}), box_mesh({4, 4, 4}, {6, 6, 6}))), 472},
      {body_of(Sphere{{8, 8, 8}, 7}), 4 * std::numbers::pi / 3 * 343},
      {body_of(Cylinder{{5, 5, 5}, {11, 8, 7}, 4}), std::numbers::pi * 16 * 7},
      {body_of(Voxels{image}), 64}};
  for (const auto& [body, volume] : bodies) {
    const BodySurface surface = make_body_surface(unit_domain({16, 16, 16}), body);
    double enclosed = 0;
    for (std::size_t first = 0; first < surface.pieces.size(); first += 3) {
      const auto at = [&](int corner) { return surface.points[surface.pieces[first + corner]]; };
      const Vec3 area = cross(at(1) - at(0), at(2) - at(0));
      enclosed += dot(at(0), area) / 6;
      ASSERT_GT(dot(area, surface.normals[surface.pieces[first]]), 0.98 * norm(area));
      ASSERT_LE(norm(at(1) - at(0)), 2.5);
    }
    EXPECT_NEAR(enclosed, volume, 0.01 * std::abs(volume));
  }
}

}  // namespace
}  // namespace ostro::testing
