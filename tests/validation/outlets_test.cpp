// What an outlet does to sound, to a wake and to the pressure level.
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/validation/shipped_case.hpp"

namespace ostro {
namespace {

/// Returns the share of a plane pulse's height that comes back from `outlet`. The pulse starts in the middle
/// of a 1 m tube, moving toward the outlet, and is measured when an echo would be back there. The same path
/// in a periodic tube shows what viscosity alone leaves of it.
double echo_of(const std::string& outlet, double stream) {
  const auto height_after_one_metre = [&](const std::string& x_min, const std::string& x_max) {
    // In these units sound moves downstream at U + sqrt(U^2 + 1/3) m/s, and its velocity is 3 p times that.
    const std::string pulse = "1e-4*exp(-((x - 0.5)/0.025)^2)";
    Simulation tube = start(shipped_case(
        "taylor_green",
        {"domain={size: [1, 0.005], cells: [800, 4]}", "numerics={time_step: 1/800, outlets: fixed}",
         "reference=null", "expect=null", "parameters.nu=2e-5", "parameters.U=" + std::to_string(stream),
         "boundaries.x_min=" + x_min, "boundaries.x_max=" + x_max,
         "initial={velocity: [U + 3*(U + sqrt(U^2 + 1/3))*" + pulse + ", 0], pressure: " + pulse + "}"}));
    advance_to(tube, std::sqrt(3.0));
    return largest_over_fluid(tube, [](Vec3, const FlowSample& flow) { return std::abs(flow.pressure); });
  };
  return height_after_one_metre("{type: velocity, velocity: [U, 0]}", outlet) /
         height_after_one_metre("periodic", "periodic");
}

TEST(Outflow, ReflectsUnderTwoPerCentOfAPulse) {
  for (const double stream : {0.0, 0.05}) {
    for (const std::string sponge : {"0", "0.15"}) {
      const double echo = echo_of("{type: outflow, sponge: " + sponge + "}", stream);
      RecordProperty("echo_" + std::to_string(stream) + "_" + sponge, testing::PrintToString(echo));
      EXPECT_LT(echo, 0.02) << "stream " << stream << " m/s, sponge " << sponge << " m";
    }
  }
}

TEST(FarField, ReflectsUnderTwoPerCentOfTheStartsSound) {
  for (const double stream : {0.0, 0.05, -0.05}) {
    const double echo = echo_of("{type: far_field, velocity: [U, 0]}", stream);
    RecordProperty("echo_" + std::to_string(stream), testing::PrintToString(echo));
    EXPECT_LT(echo, 0.02) << "stream " << stream << " m/s";
  }
}

TEST(Outflow, IsMeasuredByAMethodThatSeesAPressureOutletsEcho) {
  EXPECT_GT(echo_of("{type: pressure, pressure: 0}", 0), 0.9);
}

struct Shedding {
  double mean_drag = 0, rms_lift = 0, period = 0;
};

/// The figures cover whole periods. Sound from the start still rings between the sides, which would show in
/// the lift's peaks.
Shedding shedding_with(const std::string& domain_length) {
  Simulation street = start(shipped_case(
      "vortex_street", {"parameters.N=10", "domain.origin=[-4*D, -4*D]",
                        "domain.size=[" + domain_length + ", 8*D]", "numerics.lattice_velocity=0.08"}));
  advance_to(street, 70);
  std::vector<Vec3> forces;
  advance_to(street, 100, [&](const StepRecord& record) { forces.push_back(record.loads.at(0).force); });

  std::vector<std::size_t> rises;
  for (std::size_t step = 1; step < forces.size(); ++step) {
    if (forces[step - 1].y < 0 && forces[step].y >= 0) rises.push_back(step);
  }
  if (rises.size() < 3) return {};
  const auto steps = double(rises.back() - rises.front());
  Shedding shedding{.period = steps / double(rises.size() - 1)};
  for (std::size_t step = rises.front(); step < rises.back(); ++step) {
    shedding.mean_drag += forces[step].x / steps;
    shedding.rms_lift += forces[step].y * forces[step].y / steps;
  }
  shedding.rms_lift = std::sqrt(shedding.rms_lift);
  return shedding;
}

TEST(Outflow, LetsAWakePassWithoutDisturbingTheBody) {
  const Shedding near = shedding_with("16*D");
  const Shedding far = shedding_with("32*D");
  RecordProperty("ratios",
                 testing::PrintToString(std::vector{near.mean_drag / far.mean_drag, near.period / far.period,
                                                    near.rms_lift / far.rms_lift}));
  EXPECT_LT(relative_error(near.mean_drag, far.mean_drag), 0.01);
  EXPECT_LT(relative_error(near.period, far.period), 0.01);
  EXPECT_LT(relative_error(near.rms_lift, far.rms_lift), 0.03);
}

TEST(PressureLevel, AnOutletAt13300PascalsRunsLikeOneAtZero) {
  for (const std::string type : {"pressure", "outflow"}) {
    const auto run_at = [&](const std::string& pressure) {
      return run_to_end(shipped_case("schafer_turek_2d1",
                                     {"parameters.N=10", "run.until=6",
                                      "boundaries.x_max={type: " + type + ", pressure: " + pressure + "}"}));
    };
    Simulation low = run_at("0");
    Simulation high = run_at("13300");
    EXPECT_EQ(high.state_hash(), low.state_hash()) << type;
    EXPECT_EQ(high.loads().at(0).force.x, low.loads().at(0).force.x) << type;
    EXPECT_NEAR(high.probes().at(0).at(0).pressure - low.probes().at(0).at(0).pressure, 13300, 1e-6) << type;
  }
}

}  // namespace
}  // namespace ostro
