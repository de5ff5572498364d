// What a far field does to a stream, to sound and to a body's drag.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>

#include "tests/validation/shipped_case.hpp"

namespace ostro {
namespace {

/// A case whose faces are all far fields of one stream.
Job open_box(const std::string& text, int dimensions, const std::string& stream,
             const std::vector<std::string>& overrides = {}) {
  std::string faces;
  for (int face = 0; face < 2 * dimensions; ++face)
    faces += fmt::format("  {}: {{type: far_field, {}}}\n", face_names.at(face), stream);
  return parse_job(text + "\nboundaries:\n" + faces, "open.yaml", overrides);
}

// Without viscosity, nothing damps the ripples in the corner where the stream leaves.
TEST(FarField, KeepsAStreamAtAnyAngle) {
  for (const std::string viscosity : {"1", "0.15", "1e-5"}) {
    Simulation stream = run_to_end(open_box(
        "domain: {size: [12, 10, 8], spacing: 1}\nrun: {until: 50}\nfluid: {viscosity: " + viscosity + "}", 3,
        "velocity: [-0.8, 0.5, 0.3]"));
    EXPECT_LT(velocity_error(stream,
                             [](Vec3) {
                               return Vec3{-0.8, 0.5, 0.3};
                             }),
              viscosity == "1e-5" ? 5e-3 : 1e-3)
        << viscosity;
    EXPECT_NEAR(stream.ports().at(1).flow_rate, 0.8 * 10 * 8, 0.03 * 64) << viscosity;
  }
}

TEST(FarField, BringsStillFluidUpToItsStream) {
  const std::string box = "domain: {size: [32, 24], spacing: 1}\nfluid: {viscosity: 0.01}\nrun: {until: 300}";
  for (const Job& job : {open_box(box, 2, "velocity: [1, 0.3], ramp: 20"),
                         open_box(box, 2, "velocity: [1, 0.3]", {"initial.velocity=[0, 0]"})}) {
    Simulation stream = run_to_end(job);
    EXPECT_LT(velocity_error(stream, [](Vec3) { return Vec3{1, 0.3, 0}; }), 0.01);
  }
}

TEST(FarField, CarriesAShearedStreamAndFollowsAChange) {
  const std::string box =
      "domain: {size: [32, 24], spacing: 1}\nfluid: {viscosity: 0.005}\nrun: {until: 300}";
  Simulation stream = run_to_end(open_box(box, 2, "velocity: [0.6 + y / 60, 0]"));
  // The rule is of first order, so it errs by what the stream changes over a few cells.
  EXPECT_LT(velocity_error(stream, [](Vec3 at) { return Vec3{0.6 + at.y / 60, 0, 0}; }), 3.0 / 60);
  for (int number = 0; number < 4; ++number) {
    Face face = stream.flow().faces.at(number);
    face.velocity = {0.7, -0.3};
    stream.set_face(number, face);
  }
  advance_to(stream, 700);
  EXPECT_LT(velocity_error(stream, [](Vec3) { return Vec3{0.7, -0.3, 0}; }), 0.01);
}

/// The highest pressure in a square box once a round pulse has left it, less what an unbounded fluid would
/// have there, over the pulse's height as it reaches the faces.
double echo_in_square(const std::string& stream) {
  const auto start_pulse = [&](int side) {
    return start(open_box(
        fmt::format(
            "domain: {{size: [{0}, {0}], origin: [-{0}/2, -{0}/2], spacing: 1}}\nfluid: {{viscosity: 1e-3}}\n"
            "numerics: {{time_step: 1, collision: cumulant}}\nrun: {{until: 1}}\n"
            "initial: {{velocity: {1}, pressure: 1e-4 * exp(-(x^2 + y^2) / 36)}}",
            side, stream),
        2, "velocity: " + stream));
  };
  Simulation small = start_pulse(100), large = start_pulse(240);
  small.advance(80);
  const double height = largest_over_fluid(small, [](Vec3, const FlowSample& flow) { return flow.pressure; });
  small.advance(90);
  large.advance(170);
  std::vector<Int3> inner;
  for_each_cell({{70, 70, 0}, {170, 170, 1}}, [&](Int3 cell) { inner.push_back(cell); });
  const std::vector<FlowSample> unbounded = large.sample(inner);
  std::size_t next = 0;
  return largest_over_fluid(small,
                            [&](Vec3, const FlowSample& flow) {
                              return std::abs(flow.pressure - unbounded.at(next++).pressure);
                            }) /
         height;
}

// A face that is matched to plane waves reflects (1 - cos a) / (1 + cos a) at the angle a. That is 0.17 in
// the corners, where the echoes of two faces add up.
TEST(FarField, LetsARoundPulseOut) {
  for (const std::string stream : {"[0, 0]", "[0.04, 0.03]"}) {
    const double echo = echo_in_square(stream);
    RecordProperty("echo_" + stream, testing::PrintToString(echo));
    EXPECT_LT(echo, 0.34) << stream;
  }
}

// Once the face yields, a plane pulse's echo is at most the integral of its pressure over the box's length.
// For this pulse that integral is sqrt(pi) times its half-width of 10, times its height of 1e-4 / sqrt(3).
TEST(FarField, LetsALaterPulseOut) {
  const std::string pulse = "1e-4 * exp(-((t - 2400) / 10 / sqrt(3))^2)";
  Simulation tube =
      start(open_box("domain: {size: [400, 2], spacing: 1}\nfluid: {viscosity: 1e-3}\nrun: {until: 1}\n"
                     "numerics: {time_step: 1, collision: cumulant}",
                     2, "velocity: [0, 0]",
                     {"boundaries.x_min={type: velocity, velocity: [" + pulse + ", 0]}",
                      "boundaries.y_min=periodic", "boundaries.y_max=periodic"}));
  const auto height_at = [&](double distance) {
    advance_to(tube, 2400 + std::sqrt(3.0) * distance);
    return largest_over_fluid(tube, [](Vec3, const FlowSample& flow) { return std::abs(flow.pressure); });
  };
  const double height = height_at(300), echo = height_at(500);
  RecordProperty("echo", testing::PrintToString(echo / height));
  EXPECT_GT(height, 2e-5);
  EXPECT_LT(echo, 1.1 * std::sqrt(std::numbers::pi / 3) * 10 * 1e-4 / 400);
}

// Gautier, Biau and Lamballais (2013, Computers & Fluids 75, 103) give 1.4931 in an unbounded stream.
TEST(FarField, GivesTheDragOfOpenFlowInABoxOfTenDiameters) {
  const auto drag_error = [](Vec3 stream, const std::vector<std::string>& overrides) {
    Simulation flow =
        run_to_end(open_box("domain: {size: [12, 10], origin: [-5, -5], spacing: 0.1}\nfluid: {viscosity: "
                            "1/40}\nrun: {until: 80}\n"
                            "bodies: [{name: rod, shape: circle, center: [0, 0], radius: 0.5}]",
                            2, fmt::format("velocity: [{}, {}]", stream.x, stream.y), overrides));
    return 2 * dot(flow.loads().at(0).force, stream) / 1.4931 - 1;
  };
  const double along = drag_error({1, 0, 0}, {}), oblique = drag_error({0.8, 0.6, 0}, {});
  const double confined = drag_error(
      {1, 0, 0},
      {"boundaries={x_min: {type: velocity, velocity: [1, 0]}, x_max: outflow, y_min: slip, y_max: slip}"});
  RecordProperty("errors", testing::PrintToString(std::vector{along, oblique, confined}));
  EXPECT_LT(std::abs(along), 0.05);
  EXPECT_LT(std::abs(oblique), confined / 3);
}

}  // namespace
}  // namespace ostro
