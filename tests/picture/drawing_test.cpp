#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "report/picture/body_layer.hpp"
#include "report/picture/body_section.hpp"
#include "report/picture/color_map.hpp"
#include "report/picture/ticks.hpp"

namespace ostro::picture {
namespace {

/// Converts sRGB to CIELAB, as IEC 61966-2-1 and CIE 15:2004 define them.
Vec3 lab_of(Rgb color) {
  Vec3 linear;
  for (int channel = 0; channel < 3; ++channel) {
    const double value = color[channel] / 255.0;
    linear[channel] = value > 0.04045 ? std::pow((value + 0.055) / 1.055, 2.4) : value / 12.92;
  }
  const double x = std::cbrt(dot(linear, {0.4124, 0.3576, 0.1805}) / 0.9505);
  const double y = std::cbrt(dot(linear, {0.2126, 0.7152, 0.0722}));
  const double z = std::cbrt(dot(linear, {0.0193, 0.1192, 0.9505}) / 1.089);
  return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

TEST(ColorMaps, SequentialLightnessRisesEvenly) {
  const double first = lab_of(sequential_color(0)).x, last = lab_of(sequential_color(1)).x;
  EXPECT_GT(last - first, 70);
  for (int step = 0; step <= 100; ++step)
    EXPECT_NEAR(lab_of(sequential_color(step / 100.0)).x, std::lerp(first, last, step / 100.0), 0.4) << step;
}

TEST(ColorMaps, DivergingIsMorelandsCoolToWarm) {
  const std::array<Rgb, 5> published{
      {{59, 76, 192}, {141, 176, 254}, {221, 221, 221}, {244, 154, 123}, {180, 4, 38}}};
  for (int quarter = 0; quarter <= 4; ++quarter)
    EXPECT_LT(norm(lab_of(diverging_color(quarter / 4.0)) - lab_of(published[quarter])), 1) << quarter;
}

TEST(ColorScales, IgnoreAFewWildCellsButKeepTrueEnds) {
  std::vector<double> values(10001);
  for (int cell = 0; cell <= 10000; ++cell) values[cell] = cell / 10000.0;
  EXPECT_EQ(typical_range(values, 0.001).low, 0);
  EXPECT_EQ(typical_range(values, 0.001).high, 1);
  values.insert(values.end(), {1e9, -1e30, NAN, INFINITY});
  EXPECT_NEAR(typical_range(values, 0.001).low, 0, 0.002);
  EXPECT_NEAR(typical_range(values, 0.001).high, 1, 0.002);
}

TEST(ColorScales, IgnoreRestAndAStartUpShock) {
  const std::vector<ValueRange> frames{{0, 0}, {-90, 90}, {-2, 1.5}, {-1.9, 1.6}, {-2, 1.4}, {-1.8, 1.5}};
  const ColorScale scale = choose_color_scale({}, true, frames);
  EXPECT_TRUE(scale.diverging);
  EXPECT_DOUBLE_EQ(scale.range.low, -2);
  EXPECT_DOUBLE_EQ(scale.range.high, 2);
}

TEST(ColorScales, AreGreyAtZeroAndNeverEmpty) {
  const ColorScale given = choose_color_scale({.range = {{-1, 3}}, .colors = ColorMap::diverging}, true, {});
  EXPECT_EQ(given.color(0.25), diverging_color(0.5));
  for (const double level : {0.0, 101325.0, -1e-20}) {
    const ColorScale scale = choose_color_scale({}, true, std::array{ValueRange{level, level}});
    EXPECT_LT(scale.range.low, level);
    EXPECT_GT(scale.range.high, level);
  }
}

TEST(Ticks, LabelsStateTheirValuesAtAnyScale) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> share(0, 1);
  for (int trial = 0; trial < 2000; ++trial) {
    const double low = std::pow(10, 40 * share(random) - 20) * (trial % 2 == 0 ? 1 : -1);
    const double span = std::abs(low) * std::pow(10, 9 * share(random) - 6);
    const std::vector<Tick> ticks = ticks_between(low, low + span, 400, 26, 7);
    ASSERT_GE(ticks.size(), 2U);
    for (Tick tick : ticks) {
      for (std::size_t at = 0; (at = tick.label.find("−")) != std::string::npos;)
        tick.label.replace(at, 3, "-");
      ASSERT_NEAR(std::stod(tick.label), tick.value, 1e-6 * span) << tick.label;
      ASSERT_NEAR(tick.value, low + span / 2, 0.50001 * span);
    }
  }
}

/// Returns the solid area of the plane z = 0.525 in a unit box of 20 cells a side. The outline counts half.
template <class IsSolid>
double drawn_area(const std::vector<Body>& bodies, IsSolid is_solid, Bool3 periodic = {}) {
  Case flow;
  flow.domain = {3, {20, 20, 20}, {}, 0.05, periodic};
  flow.bodies = bodies;
  const SliceLayout layout({.region = {{{0, 0, 10}, {20, 20, 11}}}}, flow.domain);
  std::vector<float> solid;
  for_each_cell(layout.region.box,
                [&](Int3 cell) { solid.push_back(is_solid(flow.domain.center_of(cell))); });
  const BodyLayer layer(flow, layout, solid);
  double pixels = 0;
  for (std::size_t at = 0; at < layer.solid.size(); ++at)
    pixels += layer.outline[at] > 0 ? 0.5 : layer.solid[at];
  return pixels / double(layer.solid.size());
}

TEST(BodyLayers, FollowTheTrueSurfaceNotTheCells) {
  constexpr double pi = std::numbers::pi;
  const Vec3 center{0.48, 0.51, 0.425};
  const auto in_ball = [&](Vec3 point) { return norm(point - center) < 0.2; };
  EXPECT_NEAR(drawn_area({{"ball", Sphere{center, 0.2}}}, in_ball), pi * (0.04 - 0.01), 2e-4);
  EXPECT_NEAR(
      drawn_area({{"cavity", Sphere{center, 0.2}, true}}, [&](Vec3 point) { return !in_ball(point); }),
      1 - pi * (0.04 - 0.01), 2e-4);

  const Vec3 axis = Vec3{1, 0, 1} / std::sqrt(2.0);
  const auto in_rod = [&](Vec3 point) { return norm(cross(point - center, axis)) < 0.13; };
  EXPECT_NEAR(drawn_area({{"rod", Cylinder{center - axis, center + axis, 0.13}}}, in_rod),
              pi * 0.13 * 0.13 * std::sqrt(2.0), 2e-4);

  const auto in_image = [](Vec3 point) {
    return norm({std::remainder(point.x, 1), point.y - 0.5, 0}) < 0.21;
  };
  EXPECT_NEAR(drawn_area({{"wrapped", Sphere{{0, 0.5, 0.525}, 0.21}}}, in_image, {true, false, false}),
              pi * 0.21 * 0.21, 2e-4);

  const auto corner = std::make_shared<TriangleMesh>(
      TriangleMesh{{{0.11, 0.11, 0.025}, {0.93, 0.11, 0.025}, {0.11, 0.93, 0.025}, {0.11, 0.11, 1.025}},
                   {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}});
  const auto in_corner = [](Vec3 point) {
    return point.x > 0.11 && point.y > 0.11 && point.x + point.y < 0.63;
  };
  EXPECT_NEAR(drawn_area({{"corner", Mesh{corner}}}, in_corner), 0.41 * 0.41 / 2, 1e-3);
}

TEST(BodySections, GiveSmallCirclesFewSidesThatStayOnThem) {
  for (const double radius : {3.0, 5.0, 10.0, 20.0, 40.0}) {
    int sides = 0;
    cut_shape(Sphere{{}, radius}, 2, 2, 0, 1, [&](Vec3 from, Vec3 to) {
      ++sides;
      EXPECT_NEAR(norm((from + to) / 2.0), radius, 0.1);
    });
    EXPECT_GE(sides, 16);
    EXPECT_LE(sides, 2 * std::numbers::pi * radius);
  }
}

TEST(BodyLayers, ShowTheUnionOfOverlappingBodies) {
  const Box first{{0.11, 0.11, 0}, {0.61, 0.61, 1}}, second{{0.41, 0.41, 0}, {0.91, 0.91, 1}};
  const auto in_either = [](Vec3 point) {
    const double low = std::min(point.x, point.y), high = std::max(point.x, point.y);
    return (low > 0.11 && high < 0.61) || (low > 0.41 && high < 0.91);
  };
  EXPECT_NEAR(drawn_area({{"a", first}, {"b", second}}, in_either), 0.46, 1e-3);
}

}  // namespace
}  // namespace ostro::picture
