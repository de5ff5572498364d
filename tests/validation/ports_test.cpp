// Pressure ports, in cases that leave all numerics to Ostro.
#include <gtest/gtest.h>

#include <complex>

#include "io/surface/surface_file.hpp"
#include "tests/validation/everyday_case.hpp"

namespace ostro {
namespace {

/// Returns the largest error of the shear along a pipe's wall, rims included.
double shear_error(Simulation& simulation, const StraightPipe& pipe, double exact) {
  const SurfaceData data = measure_body_surface(simulation, 0);
  double worst = 0;
  int points = 0;
  for (std::size_t point = 0; point < data.stresses.size(); ++point) {
    if (!data.stresses[point].wetted || std::abs(dot(data.surface.normals[point], pipe.axis())) > 0.1)
      continue;
    worst = std::max(worst, std::abs(dot(data.stresses[point].shear, pipe.axis()) - exact));
    ++points;
  }
  EXPECT_GT(points, 20);
  return worst;
}

TEST(PressurePort, GivesHagenPoiseuillesDropAndShearAtRe400) {
  const StraightPipe pipe{{5, 3, 1}};
  const double speed = 0.04, drop = pipe.poiseuille_drop(speed);
  Simulation simulation = run_to_end(pipe.job(pipe.developed_inflow(speed), 4));
  const auto ports = simulation.ports();
  EXPECT_NEAR((ports[0].pressure - ports[1].pressure) / drop, 1, 0.02);
  EXPECT_NEAR(ports[1].pressure / drop, 0, 0.01);
  const double shear = drop * bore / (4 * pipe.length);
  EXPECT_LT(shear_error(simulation, pipe, shear), 0.1 * shear);
}

TEST(PressurePort, CarriesALaminarPipeAtRe2000WithoutLes) {
  const StraightPipe pipe{{1, 0, 0}, 3, 20, 6 * bore};
  const Job job = pipe.job(pipe.developed_inflow(0.2), 1.2);
  EXPECT_FALSE(job.flow.numerics.smagorinsky);
  const auto ports = run_to_end(job).ports();
  EXPECT_NEAR((ports[0].pressure - ports[1].pressure) / pipe.poiseuille_drop(0.2), 1, 0.05);
}

// Womersley (1955): between plates h from the middle, a gradient G exp(i omega t) gives the wall shear
// G tanh(k h) / k and the mean speed G (1 - tanh(k h) / (k h)) / (i omega rho), with k^2 = i omega / nu.
TEST(PressurePort, DrivesAReversingFlowWithWomersleysShear) {
  const StraightPipe slit{{3, 1, 0}, 2};
  const double omega = 0.36, period = 2 * std::numbers::pi / omega, gradient = 9;  // Re 200 at the peak
  const std::complex<double> k = std::sqrt(std::complex(0.0, omega / water_viscosity));
  const std::complex<double> share = std::tanh(k * bore / 2.0) / (k * bore / 2.0);
  const std::complex<double> shear = gradient * bore / 2 * share;
  const std::complex<double> flow =
      gradient * bore * (1.0 - share) / std::complex(0.0, omega * water_density);
  Simulation simulation = start(slit.job(
      fmt::format("type: pressure, pressure: {}, scale: cos({} * t)", gradient * slit.length, omega), 1));
  for (int eighth = 24; eighth < 32; ++eighth) {
    advance_to(simulation, eighth * period / 8);
    const std::complex<double> phase = std::polar(1.0, omega * simulation.time());
    EXPECT_LT(shear_error(simulation, slit, (shear * phase).real()), 0.1 * std::abs(shear)) << eighth;
    EXPECT_NEAR(simulation.ports()[0].flow_rate, (flow * phase).real(), 0.03 * std::abs(flow)) << eighth;
  }
}

TEST(PressurePort, FlowBetweenTwoFacesConvergesAtSecondOrder) {
  for (const double speed : {2e-5, 3e-3}) {
    const std::string inlet = fmt::format("{{type: pressure, pressure: {}}}",
                                          StraightPipe{{1, 0, 0}, 2, 20, 4 * bore}.poiseuille_drop(speed));
    const auto error = [&](int cells) {
      return relative_error(run_to_end(plane_channel(cells, inlet, "pressure", 120)).ports()[0].flow_rate,
                            speed * bore);
    };
    const double coarse = error(8);
    EXPECT_LT(coarse, 0.03) << speed;
    EXPECT_LT(error(16), coarse / 3.4) << speed;
  }
}

TEST(Outflow, SoonHasItsPressureAndASpongeAddsNoDrop) {
  const double speed = 0.005, drop = StraightPipe{{1, 0, 0}, 2, 20, 4 * bore}.poiseuille_drop(speed);
  const std::string inlet = "{type: velocity, velocity: [300 * y * (0.01 - y), 0]}";
  for (const char* outlet : {"outflow", "{type: outflow, sponge: 0.01}"}) {
    // The fluid has passed through the channel three times.
    const auto ports = run_to_end(plane_channel(20, inlet, outlet, 12 * bore / speed)).ports();
    EXPECT_NEAR(ports[1].pressure / drop, 0, 0.01) << outlet;
    EXPECT_NEAR((ports[0].pressure - ports[1].pressure) / drop, 1, 0.02) << outlet;
  }
}

TEST(PressurePort, FeedsAnOutletThatDrawsWithoutRinging) {
  Simulation simulation = start(plane_channel(12, "pressure", "{type: velocity, velocity: [0.02, 0]}", 1));
  for (int second = 100; second < 110; ++second) {
    advance_to(simulation, second);
    EXPECT_NEAR(simulation.ports()[0].flow_rate / (0.02 * bore), 1, 1e-3) << second;
  }
}

TEST(Pulse, LeavesAChannelAsItEntered) {
  const double swing = 0.5 * 0.01 * bore;
  Simulation simulation = start(
      plane_channel(12, "{type: velocity, velocity: [600 * y * (0.01 - y), 0], scale: 1 + 0.5 * sin(4 * t)}",
                    "pressure", 1));
  for (int tenth = 20; tenth < 36; ++tenth) {
    advance_to(simulation, 0.1 * tenth);
    const auto ports = simulation.ports();
    EXPECT_NEAR(ports[0].flow_rate + ports[1].flow_rate, 0, 0.02 * swing) << tenth;
  }
}

TEST(Gravity, LeavesWaterStillAndGivesArchimedesForce) {
  Simulation simulation = start(everyday_case(R"(domain: {size: [0.2, 0.2, 0.3], spacing: 0.01}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: pressure}
bodies: [{name: float, shape: sphere, center: [0.097, 0.1, 0.142], radius: 0.06}]
forcing: {acceleration: [0, 0, -9.81]}
run: {steps: 1})"));
  simulation.advance(500);
  EXPECT_LT(simulation.totals().max_speed, 1e-9);
  const double weight = water_density * 9.81 * 4 / 3 * std::numbers::pi * std::pow(0.06, 3);
  EXPECT_NEAR(simulation.loads()[0].force.z / weight, 1, 0.01);
  const Int3 lowest{3, 3, 0};
  EXPECT_NEAR(simulation.sample({&lowest, 1})[0].pressure, water_density * 9.81 * 0.295, 0.01);
}

}  // namespace
}  // namespace ostro
