#include <gtest/gtest.h>
#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkXMLImageDataReader.h>

#include "run/run.hpp"
#include "tests/output/scratch.hpp"

namespace ostro::test {
namespace {

/// Its first snapshot holds a flow that is linear in position, so each value tells where it belongs.
constexpr const char* linear_flow = R"yaml(
domain: {origin: [-3, 10, 0.5], size: [5.5, 3.5, 2.5], spacing: 0.5}
fluid: {viscosity: 0.5, density: 900}
numerics: {time_step: 0.05}
boundaries: {x_min: wall, x_max: wall, y_min: wall, y_max: wall, z_min: wall, z_max: wall}
bodies: [{name: block, shape: box, min: [-1, 11, 1], max: [0, 12.5, 2]}]
initial: {velocity: [0.1 * x, 0.02 * y, -0.1 * z], pressure: 10 * x + 3 * y + z}
run: {steps: 5}
output:
  every_steps: 2
  views:
    - {name: cut, slice: {y: 11.3}}
    - {name: part, box: {min: [-2, 10.5, 1], max: [2, 13, 3]}, stride: [3, 2, 1]}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

void expect_linear_flow(const fs::path& file, Int3 extents, Vec3 first_point, int type, double tolerance) {
  SCOPED_TRACE(file);
  const vtkNew<vtkXMLImageDataReader> reader;
  reader->SetFileName(file.c_str());
  reader->Update();
  vtkImageData* image = reader->GetOutput();
  for (int axis = 0; axis < 3; ++axis) {
    ASSERT_EQ(image->GetDimensions()[axis], extents[axis]);
    EXPECT_NEAR(image->GetPoint(0)[axis], first_point[axis], 1e-12);
  }
  vtkPointData* arrays = image->GetPointData();
  EXPECT_EQ(arrays->GetArray("velocity")->GetDataType(), type);
  for (vtkIdType point = 0; point < image->GetNumberOfPoints(); ++point) {
    const double* place = image->GetPoint(point);
    const double x = place[0], y = place[1], z = place[2];
    const bool solid = x > -1 && x < 0 && y > 11 && y < 12.5 && z > 1 && z < 2;
    ASSERT_EQ(arrays->GetArray("solid")->GetComponent(point, 0), solid ? 1 : 0);
    const Vec3 velocity = solid ? Vec3() : Vec3{0.1 * x, 0.02 * y, -0.1 * z};
    for (int axis = 0; axis < 3; ++axis)
      ASSERT_NEAR(arrays->GetArray("velocity")->GetComponent(point, axis), velocity[axis], tolerance);
    ASSERT_NEAR(arrays->GetArray("pressure")->GetComponent(point, 0), solid ? 0 : 10 * x + 3 * y + z,
                3000 * tolerance);
  }
}

TEST(Snapshots, VtkFindsEachValueAtItsTruePositionInSiUnits) {
  for (const bool is_double : {false, true}) {
    const Scratch scratch;
    run_job(parse_job(linear_flow, "linear.yaml",
                      {is_double ? "numerics.precision=fp64" : "numerics.precision=fp32"}),
            scratch / "out");
    const int type = is_double ? VTK_DOUBLE : VTK_FLOAT;
    const double tolerance = is_double ? 1e-13 : 1e-6;
    const auto first = [&](const char* index) { return listed_in(scratch / "out" / index).at(0); };
    expect_linear_flow(first("fields.pvd"), {11, 7, 5}, {-2.75, 10.25, 0.75}, type, tolerance);
    expect_linear_flow(first("views/cut.pvd"), {11, 1, 5}, {-2.75, 11.25, 0.75}, type, tolerance);
    expect_linear_flow(first("views/part.pvd"), {3, 3, 4}, {-1.75, 10.75, 1.25}, type, tolerance);
  }
}

TEST(Snapshots, TheAppendedTagLiesWhereOldParaViewWithNewExpatFindsIt) {
  const Scratch scratch;
  run_job(parse_job(linear_flow, "linear.yaml", {}), scratch / "out");
  const std::string text = read_file(listed_in(scratch / "out/fields.pvd").at(0));
  EXPECT_EQ(text.find("<AppendedData"), 4096U - 18);
  EXPECT_EQ(text.find("ComponentName"), std::string::npos);
}

TEST(Snapshots, TheIndexListsTheScheduleAndTheLastStep) {
  const Scratch scratch;
  run_job(parse_job(linear_flow, "linear.yaml", {"output.fields=[pressure]"}), scratch / "out");
  const auto files = listed_in(scratch / "out/fields.pvd");
  ASSERT_EQ(files.size(), 4U);
  for (const char* time : {"0", "0.1", "0.2", "0.25"})
    EXPECT_TRUE(has(read_file(scratch / "out/fields.pvd"), "timestep=\"" + std::string(time) + "\""));
  const std::string last = read_file(files.back());
  EXPECT_TRUE(has(last, "header_type=\"UInt64\"") && has(last, "encoding=\"raw\""));
  EXPECT_TRUE(has(last, "Name=\"pressure\"") && !has(last, "Name=\"velocity\""));
}

TEST(Snapshots, OutputsDoNotChangeTheFlow) {
  const Scratch scratch;
  const Summary busy =
      run_job(parse_job(pulsing_channel, "p.yaml", {"output.history.every_steps=13"}), scratch / "a");
  const Summary bare = run_job(
      parse_job(pulsing_channel, "p.yaml",
                {"output={fields: [], surfaces: false, report: false}", "probes=null", "checkpoint=false"}),
      scratch / "b");
  EXPECT_EQ(busy.state_hash, bare.state_hash);
  EXPECT_EQ(busy.velocity_change, bare.velocity_change);
  EXPECT_EQ(digests_in(scratch / "b").size(), 4U);  // The list, the case, the history and the summary.
}

}  // namespace
}  // namespace ostro::test
