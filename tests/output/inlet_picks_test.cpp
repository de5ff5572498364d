// Which inlets get turbulence that their case does not ask for, and what a resume does to it.
#include <gtest/gtest.h>

#include "run/run.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

/// Its Reynolds number is 65,536, whose eighth root is 4.
Job square_duct(const std::vector<std::string>& overrides = {}) {
  return parse_job(R"yaml(
domain: {size: [1.5, 1, 1], cells: [18, 12, 12]}
fluid: {viscosity: 1 / 65536}
boundaries: {x_min: {type: velocity, velocity: [1, 0, 0]}, x_max: pressure, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
run: {steps: 60}
output: {fields: [], report: false}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml",
                   "duct.yaml", overrides);
}

InletTurbulence eddies_of(const Job& job) { return job.flow.faces[0].turbulence.value_or(InletTurbulence{}); }

TEST(InletPicks, GiveEddiesToATurbulentDuctAlone) {
  EXPECT_EQ(eddies_of(square_duct()).intensity, 0.04);
  EXPECT_EQ(eddies_of(square_duct()).length, 0.25);
  for (const std::vector<std::string>& other : std::vector<std::vector<std::string>>{
           {"fluid.viscosity=1e-3"},
           {"numerics.les=none"},
           {"boundaries.x_min.turbulence=0"},
           {"boundaries.x_min.turbulence=none"},
           {"boundaries.y_max=slip", "boundaries.z_max=slip"},
           {"bodies=[{name: ball, shape: sphere, center: [0.7, 0.5, 0.5], radius: 0.2}]"}})
    EXPECT_EQ(eddies_of(square_duct(other)).intensity, 0) << other.front();
  const Job given = square_duct({"boundaries.x_min.turbulence=10%"});
  EXPECT_DOUBLE_EQ(eddies_of(given).intensity, 0.1);
  EXPECT_TRUE(has(given.resolved_yaml, "length: 0.25")) << given.resolved_yaml;
}

TEST(InletPicks, AreRepeatedByTheResolvedCaseAndByAResume) {
  const Scratch scratch;
  const std::string hash = run_job(square_duct(), scratch / "whole").state_hash;
  EXPECT_EQ(run_job(load_job(scratch / "whole/case.yaml"), scratch / "again").state_hash, hash);
  run_job(square_duct({"run.steps=31"}), scratch / "broken");
  EXPECT_THROW(
      run_job(square_duct({"boundaries.x_min.turbulence=9%"}), scratch / "broken", EarlierRun::resume),
      Error);
  EXPECT_EQ(run_job(square_duct(), scratch / "broken", EarlierRun::resume).state_hash, hash);
}

TEST(InletPicks, StayOutOfACheckpointThatHasNone) {
  const Scratch scratch;
  const std::string none = "boundaries.x_min.turbulence=0";
  run_job(square_duct({none, "run.steps=31"}), scratch / "broken");
  const std::string hash = run_job(square_duct(), scratch / "broken", EarlierRun::resume).state_hash;
  EXPECT_EQ(run_job(square_duct({none}), scratch / "whole").state_hash, hash);
  EXPECT_EQ(eddies_of(load_job(scratch / "broken/case.yaml")).intensity, 0);
}

}  // namespace
}  // namespace ostro::test
