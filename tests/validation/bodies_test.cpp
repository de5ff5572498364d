// Flow round and through bodies, where one run is not enough or the answer lies on a surface.
#include <gtest/gtest.h>

#include <numbers>

#include "geometry/wall_stress.hpp"
#include "tests/validation/shipped_case.hpp"

namespace ostro {
namespace {

/// Returns zick and Homsy's K, the drag on one sphere over that on a lone one, at 32 cells a period.
double array_drag(double solid_fraction, double published_drag, double tau) {
  const Job job =
      shipped_case("sphere_array",
                   {"parameters.N=32", "parameters.c=" + std::to_string(solid_fraction),
                    "parameters.K=" + std::to_string(published_drag), "numerics.tau=" + std::to_string(tau)});
  Simulation array = run_to_end(job);
  const double radius = std::get<Sphere>(job.flow.bodies.at(0).shape).radius;
  const double permeability =
      job.flow.viscosity * array.totals().mean_velocity.x / job.flow.acceleration[0]();
  return 2 * radius * radius / (9 * solid_fraction * permeability);
}

// Zick and Homsy (1982), J. Fluid Mech. 115, 13, table 2.
TEST(SphereArray, MatchesZickAndHomsy) {
  for (const auto& [fraction, drag] : {std::pair{0.064, 2.810}, {0.125, 4.292}, {0.45, 28.1}}) {
    const double measured = array_drag(fraction, drag, 1.5);
    RecordProperty("K" + std::to_string(fraction), testing::PrintToString(measured));
    EXPECT_LT(relative_error(measured, drag), 0.01) << "solid fraction " << fraction;
  }
}

TEST(SphereArray, DoesNotDependOnTau) {
  const double drag = array_drag(0.45, 28.1, 1);
  for (const double tau : {0.6, 2.0})
    EXPECT_LT(relative_error(array_drag(0.45, 28.1, tau), drag), 0.001) << tau;
}

TEST(Sphere, FeelsTheSameDragFromAnStlFileAsFromItsFormula) {
  // One quarter of a narrow tunnel: its slip faces are planes of symmetry.
  std::vector<std::string> small{"parameters.N=12",
                                 "domain={origin: [-2*D, 0, 0], size: [6*D, 2*D, 2*D], spacing: D/N}",
                                 "run.until=5", "statistics=null"};
  const double from_file = run_to_end(shipped_case("sphere_drag", small)).loads().at(0).force.x;
  small.emplace_back("bodies=[{name: ball, shape: sphere, center: [0, 0, 0], radius: D/2}]");
  const double from_formula = run_to_end(shipped_case("sphere_drag", small)).loads().at(0).force.x;
  RecordProperty("ratio", testing::PrintToString(from_file / from_formula));
  EXPECT_GT(from_formula, 0);
  EXPECT_LT(relative_error(from_file, from_formula), 0.005);
}

// The shear is taken over the pipe's wall, more than one radius from either end.
TEST(ObliquePipe, HasPoiseuillesWallShear) {
  constexpr double radius = 2e-3, length = 21e-3, dynamic_viscosity = 4e-3, mean_velocity = 4e-3;
  const Vec3 axis = Vec3{6, 2, 3} / 7.0;
  const Vec3 exact = 4 * dynamic_viscosity * mean_velocity / radius * axis;

  Simulation pipe = run_to_end(shipped_case("oblique_pipe", {"parameters.N=20", "run.until=1.25"}));
  const PlacedBody body{pipe.flow().domain, pipe.geometry(), pipe.flow().bodies.at(0)};
  const BodySurface surface = make_body_surface(body.domain, body.body);
  const auto sample = [&](std::span<const Int3> cells) {
    std::vector<CellFlow> flows;
    for (const FlowSample& flow : pipe.sample(cells)) flows.push_back({flow.velocity, flow.pressure});
    return flows;
  };
  const std::vector<WallStress> stresses = measure_wall_stress(body, surface, dynamic_viscosity, sample);

  int points = 0;
  double worst = 0;
  for (std::size_t point = 0; point < stresses.size(); ++point) {
    if (std::abs(dot(surface.points[point], axis) - length / 2) > length / 2 - radius) continue;
    ASSERT_TRUE(stresses[point].wetted);
    worst = std::max(worst, norm(stresses[point].shear - exact) / norm(exact));
    ++points;
  }
  RecordProperty("worst", testing::PrintToString(worst));
  EXPECT_GT(points, 100);
  EXPECT_LT(worst, 0.05);
}

TEST(ThinPlate, BlocksTheFlowAndBearsThePressure) {
  // The plate is 0.3 cells thick, and lies between two columns of cell centres, so that it holds none of
  // them.
  Simulation channel = run_to_end(
      shipped_case("couette_inlet",
                   {"boundaries.x_min={type: pressure, pressure: 0.1, ramp: 0.2}", "boundaries.y_max=wall",
                    "bodies=[{name: plate, shape: box, min: [H - 0.1*dx, -H], max: [H + 0.2*dx, 2*H]}]"}));
  constexpr double height = 0.01, pressure = 0.1;
  constexpr double unblocked_speed = pressure / (2 * height) * height * height / (8 * 0.1);
  EXPECT_EQ(channel.totals().porosity, 1);
  EXPECT_LT(channel.totals().max_speed, 1e-6 * unblocked_speed);
  EXPECT_LT(relative_error(channel.loads().at(0).force.x, pressure * height), 1e-6);
}

}  // namespace
}  // namespace ostro
