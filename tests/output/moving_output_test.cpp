// Fields, surfaces and pictures show a moving body where it is.
#include <gtest/gtest.h>
#include <vtkDataArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include <cmath>
#include <numbers>

#include "io/surface/surface_file.hpp"
#include "report/picture/canvas.hpp"
#include "report/picture/png_file.hpp"
#include "report/picture/slice_layout.hpp"
#include "run/runner.hpp"
#include "tests/output/scratch.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::test {
namespace {

/// In lattice units. The fluid and the rod drift alike, so all that is known of the flow stays true.
constexpr const char* drifting_rod = R"yaml(
domain: {size: [40, 24], spacing: 1}
fluid: {viscosity: 0.05, density: 1}
numerics: {time_step: 1, precision: fp64}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic}
bodies: [{name: rod, shape: circle, center: [30, 12], radius: 5, motion: {velocity: [0.05, 0]}}]
initial: {velocity: [0.05, 0]}
probes: [{name: ahead, points: [[5, 12]], every_steps: 1}]
run: {steps: 300}
output: {report: false, every_steps: 100, images: [{name: film, field: pressure}]}
execution: {backend: cpu, threads: 1}
)yaml";

constexpr const char* turning_blade =
    "bodies=[{name: blade, shape: box, min: [12, 11.9], max: [28, 12.1], center: [20, 12], motion: {spin: "
    "0.004}}]";

std::vector<double> moving_field(Runner& runner, const std::string& name) {
  return runner.simulation().gather_field<double>(name, {{{}, runner.job().flow.domain.cells}}).values;
}

TEST(MovingOutput, TotalsAndAveragesCountTheRealFluid) {
  Runner runner(parse_job(drifting_rod, "rod.yaml", {}));
  Simulation& simulation = runner.simulation();
  for (int sample = 0; sample < 3; ++sample) {
    runner.step(40);
    simulation.add_to_averages();
  }
  const std::vector<double> solid = moving_field(runner, "solid"),
                            means = moving_field(runner, "mean_velocity");
  double covered = 0;
  for_each_cell({{}, {40, 24, 1}}, [&](Int3 cell) {
    const auto is_in_rod = [&](double x) {
      return std::hypot(std::remainder(cell.x + 0.5 - x, 40), cell.y - 11.5) < 5;
    };
    const std::size_t number = cell.y * 40 + cell.x;
    covered += solid[number];
    EXPECT_EQ(solid[number] != 0, is_in_rod(36));
    EXPECT_NEAR(means[3 * number], is_in_rod(32) && is_in_rod(34) && is_in_rod(36) ? 0 : 0.05, 1e-6);
  });
  const FlowTotals totals = simulation.totals();
  EXPECT_NEAR(totals.porosity, 1 - covered / 960, 1e-12);
  EXPECT_NEAR(totals.kinetic_energy, totals.porosity * 0.05 * 0.05 / 2, 1e-7);
}

TEST(MovingOutput, AThinBladeIsAWallWithoutHolesThatShowsItsOwnVelocity) {
  Runner runner(parse_job(drifting_rod, "rod.yaml", {turning_blade}));
  for (int round = 0; round < 4; ++round, runner.step(60)) {
    const double angle = 0.004 * runner.simulation().time();
    const std::vector<double> solid = moving_field(runner, "solid"),
                              velocity = moving_field(runner, "velocity"),
                              pressure = moving_field(runner, "pressure");
    for (int x = 15; x < 25; ++x) {
      double cells = 0;
      for (std::size_t y = 0; y < 24; ++y) {
        const std::size_t cell = y * 40 + x;
        if (solid[cell] == 0) continue;
        ++cells;
        EXPECT_LT(std::abs((double(y) - 11.5) * std::cos(angle) - (x - 19.5) * std::sin(angle)), 0.6);
        EXPECT_NEAR(velocity[3 * cell + 1], 0.004 * (x - 19.5), 1e-9);
        EXPECT_EQ(pressure[cell], 0);
      }
      EXPECT_GE(cells, 1) << x;
    }
    EXPECT_NEAR(runner.simulation().totals().mass_drift, 0, 1e-13);
  }
}

TEST(MovingOutput, SurfacesFramesAndProbesFollowTheBodyThroughAResumeOnOtherRanks) {
  const Scratch scratch;
  const Job job = parse_job(drifting_rod, "rod.yaml", {});
  run_job(job, scratch / "whole");
  const std::vector<fs::path> files = listed_in(scratch / "whole/moving_bodies.pvd");
  ASSERT_EQ(files.size(), 4U);
  const auto expect_rod_at = [](const fs::path& file, double x) {
    const vtkNew<vtkXMLPolyDataReader> reader;
    reader->SetFileName(file.c_str());
    reader->Update();
    EXPECT_NEAR(reader->GetOutput()->GetCenter()[0], x, 0.05);
    EXPECT_NEAR(reader->GetOutput()->GetPointData()->GetArray("velocity")->GetComponent(0, 0), 0.05, 1e-8);
  };
  expect_rod_at(files[1], 35);
  expect_rod_at(files[3], 5);
  expect_rod_at(scratch / "whole/bodies/rod.vtp", 5);
  EXPECT_TRUE(read_file(scratch / "whole/probes/ahead.csv").ends_with(",\n"));  // The rod hides the pressure.

  const picture::SliceLayout layout(job.output.images.at(0), job.flow);
  const auto is_grey = [&](const std::string& step, double x) {
    const picture::Png png = picture::read_png(scratch / ("whole/images/film/frame_000000" + step + ".png"),
                                               picture::PngContent::pixels)
                                 .value_or(picture::Png());
    return png.pixels.at((layout.top + layout.up.pixels / 2) * png.width + layout.left +
                         int(layout.across.pixel_of(x))) == picture::Canvas::body;
  };
  EXPECT_TRUE(is_grey("000", 25.3) && !is_grey("000", 35.3) && is_grey("300", 9.7) && !is_grey("300", 30));

  run_job(parse_job(drifting_rod, "rod.yaml", {"run.steps=150"}), scratch / "broken");
  ThreadRanks::run(2, [&](Ranks& ranks) {
    Job shared = job;
    shared.flow.execution.ranks = &ranks;
    run_job(shared, scratch / "broken", EarlierRun::resume);
  });
  for (const char* folder : {"moving_bodies", "images", "bodies", "probes"})
    EXPECT_EQ(digests_in(scratch / "broken" / folder), digests_in(scratch / "whole" / folder)) << folder;
}

TEST(MovingOutput, TheStressesOnATowedRodAddUpToItsForce) {
  const std::string rod =
      "[{name: rod, shape: circle, center: [30, 32], radius: 10, motion: {velocity: [0.03, 0], spin: "
      "0.002}}]";
  Runner runner(parse_job(drifting_rod, "rod.yaml",
                          {"domain.size=[80, 64]", "boundaries.y_min=wall", "boundaries.y_max=wall",
                           "initial=null", "probes=null", "bodies=" + rod}));
  runner.step(1500);
  const SurfaceData data = measure_body_surface(runner.simulation(), 0);
  Vec3 force;
  for (std::size_t k = 0; k < data.surface.pieces.size(); ++k) {
    const std::int32_t point = data.surface.pieces[k], other = data.surface.pieces[k ^ 1U];
    const WallStress& stress = data.stresses[point];
    force += norm(data.surface.points[point] - data.surface.points[other]) / 2 *
             (stress.shear - stress.pressure * data.surface.normals[point]);
  }
  const Vec3 reported = runner.simulation().loads()[0].force;
  EXPECT_LT(norm(force - reported), 0.05 * norm(reported));
}

}  // namespace
}  // namespace ostro::test
