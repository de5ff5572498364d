// Values that a program sets on a running flow.
#include "run/changed_case.hpp"

#include <gtest/gtest.h>

#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

class Changing : public testing::Test {
 protected:
  static Job job_with(std::vector<std::string> overrides) {
    overrides.insert(
        overrides.begin(),
        {"bodies.0.name=a=b", "boundaries.x_min.ramp=null", "initial.velocity=[0, 0]",
         "numerics={time_step: 0.01, collision: trt, magic: 0.1, outlets: fixed}",
         "openings.jet={type: flow_rate, flow_rate: 0, center: [0.3, 0], normal: [0, 1], radius: 0.02}"});
    return parse_job(pulsing_channel, "pulse.yaml", overrides);
  }
  static std::string hash_after_steps(Runner& stepped) {
    stepped.step(10);
    return stepped.simulation().state_hash();
  }
  void set_every_kind_of_part() {
    changes.set("boundaries.y_max.velocity", std::array{0.1 / 3, 0.0});
    changes.set("boundaries.x_min.scale", "cos(t)");
    changes.set("openings.jet.flow_rate", "1 cm^2/s");
    changes.set("bodies.a=b.spin", std::array{0.5});
    changes.set("bodies.a=b.velocity", "[1 mm/s, 0]");
    changes.set("forcing.acceleration", "[1e-3 * t, 0]");
  }

  Runner runner{job_with({})};
  ChangedCase changes{runner};
};

TEST_F(Changing, GivesTheFlowOfACaseWithThoseValues) {
  set_every_kind_of_part();
  Runner written(job_with({"boundaries.y_max.velocity=[0.1 / 3, 0]", "boundaries.x_min.scale=cos(t)",
                           "openings.jet.flow_rate=1e-4", "bodies.0.spin=0.5", "bodies.0.velocity=[1e-3, 0]",
                           "forcing.acceleration=[1e-3 * t, 0]"}));
  EXPECT_EQ(hash_after_steps(runner), hash_after_steps(written));
  changes.tell_runner();
  EXPECT_EQ(runner.job().physics, written.job().physics);
}

TEST_F(Changing, ItsSettingsGiveTheSameFlowElsewhere) {
  set_every_kind_of_part();
  Runner other(job_with({}));
  ChangedCase(other).load_with(changes.settings(), [] {});
  EXPECT_EQ(hash_after_steps(runner), hash_after_steps(other));
}

TEST_F(Changing, GoesBackToTheLoadedValues) {
  Runner untouched(job_with({}));
  set_every_kind_of_part();
  changes.load_with({}, [] {});
  EXPECT_EQ(runner.job().resolved_yaml, untouched.job().resolved_yaml);
  EXPECT_EQ(hash_after_steps(runner), hash_after_steps(untouched));
}

TEST_F(Changing, ARefusalKeepsThePresentValues) {
  changes.set("Boundaries.Y-max.velocity", std::array{0.01, 0.0});
  EXPECT_THROW(changes.set("boundaries.y_max.velocity", "[sqrt(0.2 - x), 0]"), Error);
  EXPECT_THROW(changes.load_with({"forcing.acceleration=[0, 1e-3]", "fluid.density=2"}, [] {}), Error);
  EXPECT_EQ(changes.settings(), std::vector<std::string>{"boundaries.y_max.velocity=[0.01, 0]"});
  Runner written(job_with({"boundaries.y_max.velocity=[0.01, 0]"}));
  EXPECT_EQ(hash_after_steps(runner), hash_after_steps(written));
}

class Steering : public testing::Test {
 protected:
  static Job steered_job() {
    return parse_job(
        "domain: {size: [48, 48], spacing: 1}\nfluid: {viscosity: 0.05}\nnumerics: {time_step: 1}\n"
        "reference: {velocity: 0.03}\nboundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall}\n"
        "bodies: [{name: rod, shape: box, min: [20, 22], max: [28, 26], motion: {}}]\nrun: {steps: 100}",
        "steered.yaml");
  }
  BodyState rod() { return runner.simulation().body_states()[0]; }

  Runner runner{steered_job()};
  ChangedCase changes{runner};
};

TEST_F(Steering, ABodyGoesToANewPlaceAtASaneSpeedAndRefusesAWildOne) {
  changes.set("bodies.rod.motion.displacement", std::array{12.0, 0.0});
  runner.step(180);
  EXPECT_NEAR(rod().velocity.x, 0.075, 1e-12);
  EXPECT_THROW(changes.set("bodies.rod.spin", std::array{0.1}), Error);
  EXPECT_THROW(changes.set("bodies.rod.motion.angle", "sin(t / 5)"), Error);
  runner.step(180);
  EXPECT_NEAR(norm(rod().position - Vec3{36, 24, 0}) + norm(rod().velocity) + norm(rod().angle), 0, 1e-12);
}

TEST_F(Steering, ASnapshotHoldsAChangeThatIsUnderWay) {
  for (int turn = 0; turn < 20; ++turn) {
    changes.set("bodies.rod.motion.angle", std::array{0.01 * turn});
    changes.set("bodies.rod.motion.velocity", std::array{0.001 * turn, 0.0});
    runner.step(3);
  }
  EXPECT_NEAR(rod().position.x, 24 + 0.003 * 190, 1e-12);
  changes.tell_runner();
  Runner other(steered_job());
  ChangedCase(other).load_with(changes.settings(), [&] { other.restore(runner.snapshot()); });
  for (Runner* stepped : {&runner, &other}) stepped->step(10);
  EXPECT_EQ(runner.simulation().state_hash(), other.simulation().state_hash());
}

}  // namespace
}  // namespace ostro::test
