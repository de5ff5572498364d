// The distance tables, markers and moments of bodies that move, against exact values.
#include <numbers>
#include <random>

#include "geometry/cell_points.hpp"
#include "geometry/moving/shape_moments.hpp"
#include "geometry/moving/surface_points.hpp"
#include "geometry/placement.hpp"
#include "tests/geometry/fixtures.hpp"

namespace ostro::testing {
namespace {

using ExactDistance = std::function<double(Vec3)>;

constexpr Vec3 room_middle{32, 32, 32};
constexpr double marker_depth = 0.5, half_turn = std::numbers::pi;
const Domain room = unit_domain({64, 64, 64});
const Placement tilt{.axis = {1, 2, 3}, .degrees = 37, .translation = room_middle};

Body in_motion(Body body, Vec3 pivot = room_middle) {
  body.center = pivot;
  body.motion.emplace();
  return body;
}

TriangleMesh tilted(TriangleMesh mesh) {
  place(mesh.vertices, tilt);
  return mesh;
}

Vec3 untilted(Vec3 own) {
  place({&own, 1}, {.axis = tilt.axis, .degrees = -tilt.degrees});
  return own;
}

double from_block(Vec3 point, Vec3 half) {
  const Vec3 over = Vec3{std::abs(point.x), std::abs(point.y), std::abs(point.z)} - half;
  return norm({std::max(over.x, 0.0), std::max(over.y, 0.0), std::max(over.z, 0.0)}) +
         std::min(std::max({over.x, over.y, over.z}), 0.0);
}

std::vector<SurfacePoint> markers_of(const Body& body, const Domain& domain, double depth = marker_depth) {
  return surface_points(body, domain, 1, distance_field(body, domain, 1), [=](double) { return depth; });
}

/// Checks the table at random points, and that markers cover the surface at their depth, or in its middle.
void expect_shape(const Body& body, const Domain& domain, const ExactDistance& exact, double area,
                  double depth = marker_depth) {
  const DistanceField field = distance_field(body, domain, 1);
  const std::vector<SurfacePoint> markers = markers_of(body, domain);
  double covered = 0, depth_error = 0;
  for (const SurfacePoint& marker : markers) {
    covered += marker.area;
    depth_error = std::max(depth_error, std::abs(exact(to_doubles(marker.position)) + depth));
  }
  EXPECT_NEAR(covered, area, 1e-3 * area);
  EXPECT_LT(depth_error, 0.05);
  EXPECT_GT(double(markers.size()), 0.95 * area);
  EXPECT_LT(double(markers.size()), 1.7 * area);

  std::mt19937 random(1);
  const auto draw = [&] { return 40 * (double(random()) / 0x1p32 - 0.5); };
  double worst = 0, sum = 0, count = 0, widest_gap = 0;
  for (int sample = 0; sample < 40'000; ++sample) {
    const Vec3 point{draw(), draw(), domain.dimensions == 3 ? draw() : 0};
    const double truth = exact(point), read = field.table()(to_floats(point));
    if (truth > DistanceTable::outer_band || truth < -DistanceTable::inner_band) {
      ASSERT_TRUE(read * truth > 0 && std::abs(read) > 3.9 && std::abs(read) < std::abs(truth) + 0.3)
          << truth;
      continue;
    }
    worst = std::max(worst, std::abs(read - truth));
    sum += std::abs(read - truth);
    ++count;
    if (std::abs(truth + depth) > 0.1) continue;
    double gap = 1e9;
    for (const SurfacePoint& marker : markers) gap = std::min(gap, norm(to_doubles(marker.position) - point));
    widest_gap = std::max(widest_gap, gap);
  }
  EXPECT_LT(worst, 0.35);
  EXPECT_LT(sum / count, 0.02);
  EXPECT_LT(widest_gap, 1);
}

TEST(MovingShapes, PrimitivesAndTheirMeshesHaveTheirDistancesAndMarkers) {
  const auto ball = [](Vec3 point) { return norm(point) - 9; };
  const auto hollow = [](Vec3 point) { return 9 - norm(point); };
  expect_shape(in_motion(body_of(Sphere{room_middle, 9})), room, ball, 324 * half_turn);
  expect_shape(in_motion(body_of(sphere_mesh(room_middle, 9, 40), true)), room, hollow, 324 * half_turn);
  expect_shape(in_motion(body_of(Sphere{{32, 32}, 9}), {32, 32}), unit_domain({64, 64, 1}), ball,
               18 * half_turn);

  const Vec3 half{9, 5.2, 7}, axis{0.6, 0, 0.8};
  const double area = 8 * (9 * 5.2 + 5.2 * 7 + 7 * 9);
  expect_shape(
      in_motion(body_of(Box{room_middle - half, room_middle + half})), room,
      [&](Vec3 point) { return from_block(point, half); }, area);
  expect_shape(
      in_motion(body_of(tilted(box_mesh(-half, half)))), room,
      [&](Vec3 point) { return from_block(untilted(point), half); }, area);
  expect_shape(
      in_motion(body_of(Cylinder{room_middle - 8.0 * axis, room_middle + 8.0 * axis, 6})), room,
      [&](Vec3 point) {
        return from_block({norm(cross(point, axis)), dot(point, axis)}, {6, 8, 99});
      },
      264 * half_turn);
  expect_shape(
      in_motion(body_of(Polygon{{{23, 27}, {41, 27}, {41, 37}, {23, 37}}}), {32, 32}),
      unit_domain({64, 64, 1}),
      [](Vec3 point) {
        return from_block(point, {9, 5, 99});
      },
      56);
}

TEST(MovingShapes, MarkersLieInTheMiddleOfThinPartsAndBehindTheirRims) {
  const Vec3 half{12, 8, 0.15};
  const Body plate = in_motion(body_of(tilted(box_mesh(-half, half))));
  expect_shape(
      plate, room, [&](Vec3 point) { return from_block(untilted(point), half); }, 792, half.z);
  TriangleMesh square{{{-12, -8}, {12, -8}, {12, 8}, {-12, 8}}, {{0, 1, 2}, {0, 2, 3}}};
  const Body sheet = in_motion(body_of(Mesh{std::make_shared<TriangleMesh>(tilted(square)), true}));
  expect_shape(
      sheet, room,
      [](Vec3 point) {
        return from_block(untilted(point), {12, 8, 0});
      },
      768, 0);
  for (const Body& body : {plate, sheet}) {
    double outermost = -1;
    for (const SurfacePoint& marker : markers_of(body, room))
      outermost = std::max(outermost, from_block(untilted(to_doubles(marker.position)), {12, 8, 99}));
    EXPECT_NEAR(outermost, -marker_depth, 0.05);
  }
  const std::vector<SurfacePoint> rod =
      markers_of(in_motion(body_of(tilted(box_mesh({-9, -0.1, -0.1}, {9, 0.1, 0.1})))), room);
  EXPECT_GE(rod.size(), 18U);
  for (const SurfacePoint& marker : rod)
    EXPECT_LT(from_block(untilted(to_doubles(marker.position)), {8.5}), 0.05);
}

TEST(MovingShapes, OverlappingShellsCountOnce) {
  // Three boxes make one of 20 by 10 by 6. Two overlap with common faces, the third abuts, and a fourth is
  // half buried.
  const TriangleMesh parts =
      merged(merged(box_mesh({-10, -5, -3}, {2, 5, 3}), box_mesh({-3, -5, -3}, {6, 5, 3})),
             merged(box_mesh({5, -5, -3}, {10, 5, 3}), box_mesh({-8, -2, -1}, {8, 1, 3})));
  const Body assembly = in_motion(body_of(tilted(parts)));
  expect_shape(
      assembly, room,
      [](Vec3 point) {
        return from_block(untilted(point), {10, 5, 3});
      },
      760);
  const ShapeMoments moments = shape_moments(assembly, room);
  EXPECT_NEAR(moments.volume, 1200, 0.05);
  EXPECT_LT(norm(moments.centroid - room_middle), 1e-3);
  Vec3 along{1, 0, 0};
  place({&along, 1}, {.axis = tilt.axis, .degrees = tilt.degrees});
  for (int row = 0; row < 3; ++row)
    EXPECT_NEAR(dot(moments.inertia[row], along), 136.0 / 12 * along[row], 1e-3);

  const ShapeMoments crossed = shape_moments(
      in_motion(
          body_of(tilted(merged(box_mesh({-9, -1, -2}, {9, 1, 2}), box_mesh({-1, -7, -1}, {1, 7, 1}))))),
      room);
  EXPECT_NEAR(crossed.volume, 144 + 56 - 8, 0.01);
  EXPECT_NEAR(crossed.area, 232 + 120 - 16 - 8, 0.01);
}

TEST(MovingShapes, RoundShapesHaveTheTextbookMomentsAndBalancedMarkers) {
  const Body ball = in_motion(body_of(Sphere{room_middle, 5}));
  EXPECT_NEAR(shape_moments(ball, room).inertia[1].y, 10, 1e-12);
  EXPECT_NEAR(shape_moments(ball, unit_domain({64, 64, 1})).inertia[2].z, 12.5, 1e-12);
  const ShapeMoments rod = shape_moments(in_motion(body_of(Cylinder{{9, 9, 9}, {9, 21, 9}, 2})), room);
  EXPECT_NEAR(rod.volume, 48 * half_turn, 1e-10);
  EXPECT_LT(norm(Vec3{rod.inertia[0].x, rod.inertia[1].y, rod.inertia[2].z} - Vec3{13, 2, 13}), 1e-12);
  Vec3 moment;
  for (const SurfacePoint& marker : markers_of(ball, room))
    moment += double{marker.area} * to_doubles(marker.position);
  EXPECT_LT(norm(moment), 1e-5);
}

TEST(MovingShapes, AShapeHasNoEndsAtFacesThatItNeverLeaves) {
  const auto prism = [](Vec3 point) { return from_block(point, {4, 6, 999}); };
  const Domain low = unit_domain({64, 64, 42}), ring = unit_domain({64, 64, 42}, {false, false, true});
  for (Body body : {body_of(box_mesh({28, 26, 0}, {36, 38, 42})), body_of(Box{{28, 26, -5}, {36, 38, 50}})}) {
    body = in_motion(body, {32, 32, 21});
    expect_shape(body, ring, prism, 40 * 42);
    EXPECT_NEAR(distance_field(body, ring, 1).table()({3, 0, 63}), -1, 0.01);
    EXPECT_NEAR(shape_moments(body, ring).volume, 96 * 42, 1e-6);
    body.motion->spin.z = 1;
    expect_shape(body, low, prism, 40 * 42);
  }
}

TEST(MovingShapes, ContactPointsHoldEveryCorner) {
  const Vec3 half{4, 3, 2};
  int corners = 0;
  for (const SurfacePoint& point : markers_of(in_motion(body_of(tilted(box_mesh(-half, half)))), room, 0)) {
    EXPECT_NEAR(from_block(untilted(to_doubles(point.position)), half), 0, 1e-3);
    corners += norm(to_doubles(point.position)) > norm(half) - 1e-3 ? 1 : 0;
  }
  EXPECT_EQ(corners, 8);
}

TEST(MovingShapes, TheGridDoesNotHoldThem) {
  const Body post = body_of(Sphere{{12, 12, 12}, 5});
  const Voxelization with = checked_voxelize(room, {post, in_motion(body_of(Sphere{room_middle, 9}, true))});
  EXPECT_TRUE(same_grid(with, checked_voxelize(room, {post})));
  EXPECT_TRUE(with.warnings.empty());
  EXPECT_NEAR(with.bodies[1].frontal_area, 81 * half_turn, 1e-9);
  EXPECT_TRUE(refuses(
      [] {
        checked_voxelize(room, {in_motion(body_of(Sphere{{99, 9, 9}, 5}))});
      },
      {"outside"}));
}

}  // namespace
}  // namespace ostro::testing
