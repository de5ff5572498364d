// A body of `parts` is their union.
#include <numbers>

#include "geometry/moving/shape_moments.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

ShapeMoments moments_of_parts(const std::string& text, const std::string& keys) {
  const Case flow = load_text(text, {"bodies.a={" + keys + "}"}).flow;
  return shape_moments(flow.bodies.at(0), flow.domain);
}

TEST(BodyParts, HaveTheVolumeAndCentroidOfTheirUnion) {
  constexpr double pi = std::numbers::pi;
  // The legs of this angle overlap, and share an edge.
  const ShapeMoments angle = moments_of_parts(periodic_cube,
                                              "parts: [{shape: box, min: [0, 0, 0], max: [0.4, 0.2, 0.2]}, "
                                              "{shape: box, min: [0, 0, 0], max: [0.2, 0.4, 0.2]}], "
                                              "translate: [0.1, 0.1, 0.1]");
  EXPECT_NEAR(angle.volume / 0.024, 1, 0.005);
  EXPECT_NEAR(angle.centroid.x, 0.1 + 0.5 / 3, 0.001);
  const ShapeMoments spokes = moments_of_parts(
      periodic_cube,
      "parts: [{shape: sphere, center: [0.5, 0.5, 0.5], radius: 0.1}, {shape: cylinder, from: [0, 0, 0.2], "
      "to: [0, 0, 0.4], radius: 0.05, rotate: {degrees: 90, axis: [1, 0, 0]}, translate: [0.5, 0.5, 0.5], "
      "copies: {count: 3, axis: [1, 0, 0], center: [0, 0.5, 0.5]}}]");
  EXPECT_NEAR(spokes.volume / (pi * (0.004 / 3 + 3 * 0.0005)), 1, 0.005);
  EXPECT_LT(norm(spokes.centroid - Vec3{0.5, 0.5, 0.5}), 0.001);
  const ShapeMoments paddle = moments_of_parts(
      periodic_square,
      "parts: [{shape: circle, center: [0, 0], radius: 0.1}, {shape: box, min: [0.2, -0.05], "
      "max: [0.4, 0.05], copies: 2}], translate: [0.5, 0.5]");
  EXPECT_NEAR(paddle.volume / (pi * 0.01 + 0.04), 1, 0.005);
}

TEST(BodyParts, FaultsNameThePart) {
  EXPECT_TRUE(mentions(refusal_of(periodic_square, {"bodies.a={parts: []}"}), "bodies.a.parts"));
  EXPECT_TRUE(mentions(refusal_of(periodic_square, {"bodies.a={parts: [{shape: circle, radius: 1}]}"}),
                       "bodies.a.parts.0"));
  EXPECT_TRUE(mentions(
      refusal_of(periodic_cube,
                 {"bodies.a={parts: [{shape: sphere, center: [1, 0, 0], radius: 1, copies: 1000}]}"}),
      "triangles"));
}

}  // namespace
}  // namespace ostro
