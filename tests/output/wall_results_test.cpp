// The stresses on walls in the surface files and the summary, and their means in time.
#include <gtest/gtest.h>
#include <vtkDataArray.h>
#include <vtkFieldData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include <cmath>
#include <numbers>

#include "run/run.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

/// Its walls are two boxes, 1 m apart. At rest their shear is half of the force.
constexpr const char* boxed_channel = R"yaml(
parameters: {low: 0.25}
domain: {size: [0.5, 1.5], spacing: 1 / 16}
fluid: {viscosity: 0.05, density: 2}
boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall}
bodies:
  - {name: floor, shape: box, min: [-1, -1], max: [2, low]}
  - {name: roof, shape: box, min: [-1, low + 1], max: [2, 3]}
forcing: {acceleration: [0.2, 0]}
run: {until: 120}
output: {fields: [], report: false}
execution: {backend: cpu, threads: 1}
)yaml";

Summary run_boxed(const fs::path& folder, const std::vector<std::string>& overrides,
                  EarlierRun earlier = EarlierRun::overwrite) {
  return run_job(parse_job(boxed_channel, "channel.yaml", overrides), folder, earlier);
}

struct WrittenSurface {
  vtkSmartPointer<vtkPolyData> data;

  explicit WrittenSurface(const fs::path& file) {
    const vtkNew<vtkXMLPolyDataReader> reader;
    reader->SetFileName(file.c_str());
    reader->Update();
    data = reader->GetOutput();
  }

  /// Returns the mean of an array's first component over the wetted points.
  [[nodiscard]] double mean(const char* name) const {
    double sum = 0, count = 0;
    for (vtkIdType point = 0; point < data->GetNumberOfPoints(); ++point) {
      const double wetted = data->GetPointData()->GetArray("wetted")->GetTuple1(point);
      sum += wetted * data->GetPointData()->GetArray(name)->GetComponent(point, 0);
      count += wetted;
    }
    return sum / count;
  }
  [[nodiscard]] double note(const char* name) const {
    return data->GetFieldData()->GetArray(name)->GetTuple1(0);
  }
};

TEST(WallResults, YPlusIsThatOfPoiseuillesShearAndTheMeansLeaveTheStartOut) {
  const Scratch scratch;
  auto numbers = result_numbers(run_boxed(scratch / "out", {}));
  const double y_plus = std::sqrt(0.1) / 32 / 0.05;
  EXPECT_NEAR(numbers["bodies.floor.y_plus.mean"] / y_plus, 1, 0.005);
  EXPECT_NEAR(numbers["bodies.roof.y_plus.max"] / y_plus, 1, 0.005);
  const WrittenSurface floor(scratch / "out/bodies/floor.vtp");
  for (const char* name : {"y_plus", "mean_y_plus"}) EXPECT_NEAR(floor.mean(name) / y_plus, 1, 0.005) << name;
  EXPECT_NEAR(floor.mean("mean_wall_shear"), 0.2, 0.002);
  EXPECT_GT(floor.note("mean_samples"), 3);
}

// The pulse adds nothing to the mean shear, but y+ goes with the root of the shear's size.
TEST(WallResults, MeansCoverWholePeriodsAndSurviveARestart) {
  const Scratch scratch;
  const std::string pulse = "forcing.acceleration=[0.02 + 0.4 * sin(pi * t / 2), 0]";
  run_boxed(scratch / "whole", {pulse, "run.until=61.3"});
  const WrittenSurface floor(scratch / "whole/bodies/floor.vtp");
  EXPECT_NEAR(floor.mean("mean_wall_shear"), 0.02, 0.0004);
  EXPECT_GT(floor.mean("wall_shear_stress"), 0.1);
  EXPECT_GT(floor.mean("mean_y_plus"), 1.5 * std::sqrt(0.01) / 32 / 0.05);

  run_boxed(scratch / "parts", {pulse, "run.until=45.1"});
  run_boxed(scratch / "parts", {pulse, "run.until=61.3"}, EarlierRun::resume);
  EXPECT_EQ(read_file(scratch / "parts/bodies/floor.vtp"), read_file(scratch / "whole/bodies/floor.vtp"));
}

TEST(WallResults, AGivenStartIsKept) {
  const Scratch scratch;
  run_boxed(scratch / "out", {"run.until=10", "statistics={from: 0, every: 0.05}"});
  // The flow has nearly reached its mean speed of 1/3 m/s, and each wall has been spared half of that
  // momentum.
  const WrittenSurface floor(scratch / "out/bodies/floor.vtp");
  EXPECT_NEAR(floor.mean("mean_wall_shear"),
              0.2 - (1 - 0.9855 * std::exp(-0.5 * std::pow(std::numbers::pi, 2))) / 30, 0.002);
  EXPECT_EQ(floor.note("mean_samples"), 200);
}

/// The same channel at Re_tau 2,000, with a friction velocity of 1 m/s.
std::vector<std::string> turbulent(std::vector<std::string> overrides) {
  overrides.insert(
      overrides.begin(),
      {"parameters.low=0.27", "fluid.viscosity=0.5 / 2000", "forcing.acceleration=[2, 0]", "run.until=40",
       "numerics.les={model: smagorinsky, constant: 0.6}", "initial={velocity: [20, 0], perturbation: 0}"});
  return overrides;
}

// In the steady state the walls take what the force gives, whatever the law.
TEST(WallResults, TheModelledShearBalancesTheForce) {
  const Scratch scratch;
  const Summary boxed = run_boxed(scratch / "boxed", turbulent({}));
  EXPECT_TRUE(has(summary_json(boxed), R"("wall_model": "log_law")"));
  auto numbers = result_numbers(boxed);
  const WrittenSurface floor(scratch / "boxed/bodies/floor.vtp");
  EXPECT_NEAR(floor.mean("wall_shear_stress") * 0.5 / numbers["bodies.floor.force[0]"], 1, 0.03);
  EXPECT_NEAR(floor.mean("mean_wall_shear"), 2, 0.1);
  EXPECT_NEAR(numbers["bodies.floor.y_plus.mean"], 2000.0 / 16, 4);

  const Summary plain =
      run_boxed(scratch / "plain",
                turbulent({"bodies=null", "domain.size=[0.5, 1]", "boundaries.y_max.roughness=1 mm"}));
  numbers = result_numbers(plain);
  const double smooth = numbers["boundaries.y_min.mean_wall_shear[0]"],
               rough = numbers["boundaries.y_max.mean_wall_shear[0]"];
  EXPECT_NEAR(smooth + rough, 4, 0.1);
  EXPECT_GT(rough, smooth);
}

// A fit to the cells that the wall cuts would give the rod a thrust of 0.4 N/m.
TEST(WallResults, TheStressesOnAModelledRodAddUpToItsForce) {
  const Scratch scratch;
  auto numbers = result_numbers(run_boxed(
      scratch / "out",
      {"domain={size: [4, 3], origin: [-1.5, -1.5], spacing: 1 / 40}", "fluid={viscosity: 1e-6}",
       "forcing=null", "run.until=4",
       "boundaries={x_min: {type: velocity, velocity: [1, 0]}, x_max: outflow, y_min: slip, y_max: slip}",
       "bodies=[{name: rod, shape: circle, center: [0, 0], radius: 0.5}]",
       "probes=[{name: tap, points: [[-0.5 * cos(0.5), 0.5 * sin(0.5)], [-0.5, 0]]}]"}));
  const WrittenSurface rod(scratch / "out/bodies/rod.vtp");
  vtkPointData& points = *rod.data->GetPointData();
  double drag = 0;
  for (vtkIdType point = 0; point < rod.data->GetNumberOfPoints(); ++point)
    drag += points.GetArray("wall_shear_stress")->GetComponent(point, 0) -
            points.GetArray("pressure")->GetTuple1(point) * points.GetArray("normal")->GetComponent(point, 0);
  EXPECT_NEAR(drag * std::numbers::pi / double(rod.data->GetNumberOfPoints()), numbers["bodies.rod.force[0]"],
              0.05);
  // This is potential flow, in which the walls raise the speed by about 9 %.
  EXPECT_NEAR(numbers["probes.tap.pressure[1]"] - numbers["probes.tap.pressure[0]"],
              std::pow(2 * 1.09 * std::sin(0.5), 2) / 2, 0.08);
}

TEST(WallResults, ARunKeepsItsCollisionAndWallsOnAResume) {
  const Scratch scratch;
  for (const char* earlier :
       {"numerics.collision=cumulant", "bodies.roof.wall_model=auto", "numerics.wall_model=none"}) {
    const std::string hash = run_boxed(scratch / "whole", turbulent({earlier, "run={steps: 60}"})).state_hash;
    run_boxed(scratch / "parts", turbulent({earlier, "run={steps: 25}"}));
    EXPECT_EQ(run_boxed(scratch / "parts", turbulent({"run={steps: 60}"}), EarlierRun::resume).state_hash,
              hash)
        << earlier;
    EXPECT_EQ(
        run_job(load_job(scratch / "parts/case.yaml"), scratch / "again", EarlierRun::overwrite).state_hash,
        hash)
        << earlier;
  }
}

TEST(WallResults, APlateThatLiftsItsNoseHasAPositiveMoment) {
  const Scratch scratch;
  auto numbers = result_numbers(run_boxed(
      scratch / "out",
      {"domain.size=[4, 3]", "forcing=null", "run.until=4",
       "boundaries={x_min: {type: velocity, velocity: [1, 0]}, x_max: pressure, y_min: slip, y_max: slip}",
       ("bodies=[{name: plate, shape: polygon, points: [[-0.5, 0], [0, -0.05], [0.5, 0], [0, 0.05]], "
        "rotate: -20, translate: [1.5, 1.5]}]")}));
  // The lift acts ahead of the middle, and turns the plate clockwise.
  EXPECT_GT(numbers["bodies.plate.cl"], 0);
  EXPECT_GT(numbers["bodies.plate.cm"], 0);
  EXPECT_NEAR(numbers["bodies.plate.cm"],
              -numbers["bodies.plate.torque"] / std::pow(numbers["units.reference_length"], 2), 1e-9);
}

}  // namespace
}  // namespace ostro::test
