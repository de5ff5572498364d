// The temperature and the species as fields, at probes and in files.
#include <gtest/gtest.h>
#include <vtkCellData.h>
#include <vtkDataArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include "io/fields/mesh_reader.hpp"
#include "run/restart/warm_start.hpp"
#include "run/runner.hpp"
#include "solver/transport/transport.hpp"
#include "tests/output/scratch.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::test {
namespace {

/// Heat passes through a sheared layer of fluid and a slab below it. A species passes through the fluid.
constexpr const char* layered_wall = R"yaml(
domain: {size: [1, 1], spacing: 1 / 16}
fluid: {viscosity: 0.05, density: 1, conductivity: 1, specific_heat: 10}
heat: {initial: 350}
species: [{name: 'a<b&"c', diffusivity: 0.1, initial: 0.5}]
boundaries:
  x_min: periodic
  x_max: periodic
  y_min: {type: wall, temperature: 300}
  y_max: {type: wall, velocity: [0.1, 0], temperature: 400, species: {'a<b&"c': 1}}
bodies:
  - {name: slab, shape: box, min: [-1, -1], max: [2, 0.36], species: {'a<b&"c': 0},
     material: {conductivity: 4, density: 1, specific_heat: 20}}
forcing: {acceleration: [0.05, 0]}
refine: [{min: [0, 0.3], max: [1, 0.5], spacing: 1 / 32}]
probes: [{name: line, from: [0.41, 0], to: [0.52, 1], count: 101}]
statistics: {from: 19, profiles: [{name: across, along: y}]}
run: {until: 20}
output: {report: false}
execution: {backend: cpu, threads: 1}
)yaml";

constexpr double layered_flux = 100 / (0.36 / 4 + 0.64);
double layered_temperature(double y) {
  return y < 0.36 ? 300 + layered_flux / 4 * y : 400 - layered_flux * (1 - y);
}

/// A held rod, a chip on the floor and an insulated pin, in a stream that brings a sharp front of dye.
constexpr const char* three_bodies = R"yaml(
domain: {size: [0.48, 0.24], spacing: 0.01}
fluid: {viscosity: 5e-4, density: 1, conductivity: 0.4, specific_heat: 1000}
heat: {initial: 300}
species: [{name: dye, diffusivity: 1e-9, initial: 0}]
boundaries:
  x_min: {type: velocity, velocity: [0.04, 0], temperature: 300, species: {dye: y > 0.12}}
  x_max: {type: pressure, pressure: 0}
  y_min: wall
  y_max: {type: wall, heat_flux: 100}
bodies:
  - {name: rod, shape: circle, center: [0.1, 0.13], radius: 0.03, temperature: 320 + t}
  - {name: chip, shape: box, min: [0.203, -1], max: [0.281, 0.052], power: 20,
     material: {conductivity: 10, density: 1, specific_heat: 2000}}
  - {name: pin, shape: circle, center: [0.37, 0.15], radius: 0.025}
refine: [{min: [0.06, 0.09], max: [0.14, 0.17], spacing: 0.005}]
probes: [{name: cut, from: [0.04, 0], to: [0.04, 0.24], count: 49}, {name: in, points: [[0.1, 0.13], [0.24, 0.02], [0.37, 0.15]]}]
statistics: {from: 0, every_steps: 20}
run: {steps: 240}
output: {fields: [velocity, pressure, temperature, dye, mean_temperature, mean_dye], report: false}
execution: {backend: cpu, threads: 1}
)yaml";

/// The integral of an array over the wetted lines of a surface file.
double wetted_integral(const fs::path& file, const char* name) {
  const vtkNew<vtkXMLPolyDataReader> reader;
  reader->SetFileName(file.c_str());
  reader->Update();
  vtkPolyData& data = *reader->GetOutput();
  double sum = 0;
  for (vtkIdType line = 0; line < data.GetNumberOfCells(); ++line) {
    vtkCell& cell = *data.GetCell(line);
    const double length = std::sqrt(cell.GetLength2());
    if (vtkDataArray* values = data.GetPointData()->GetArray(name)) {
      sum += length * (values->GetTuple1(cell.GetPointId(0)) + values->GetTuple1(cell.GetPointId(1))) / 2;
    } else if (data.GetCellData()->HasArray(name) != 0) {
      sum += length * data.GetCellData()->GetArray(name)->GetTuple1(line) *
             data.GetCellData()->GetArray("wetted")->GetTuple1(line);
    }
  }
  return sum;
}

TEST(ScalarFields, ShowConductionThroughTwoLayers) {
  const Scratch scratch;
  Runner runner(parse_job(layered_wall, "wall.yaml"));
  const Summary summary = runner.run(scratch / "out", EarlierRun::refuse);
  Simulation& simulation = runner.simulation();
  const Region column{{{3, 0, 0}, {4, 16, 1}}};
  for (const char* name : {"temperature", "mean_temperature"}) {
    const std::vector<double> values = simulation.field<double>(name, column).values;
    for (const int y : {0, 2, 4, 6, 9, 15})
      EXPECT_NEAR(values[y], layered_temperature((y + 0.5) / 16), 0.01) << y;
  }
  EXPECT_EQ(simulation.device_field<float>("temperature").get()[3],
            simulation.field<float>("temperature", column).values[0]);
  EXPECT_NEAR(summary.profiles.at(0).temperature.at(12), layered_temperature(12.5 / 16), 0.01);

  const ProbeScalars probed = simulation.scalar_probes().at(0);
  for (int point = 0; point <= 100; ++point) {
    EXPECT_NEAR(probed[0][point], layered_temperature(point / 100.0), 0.01) << point;
    if (point >= 36) {
      EXPECT_NEAR(probed[1][point], (point - 36) / 64.0, 1e-4) << point;
    }
  }
  EXPECT_TRUE(std::isnan(probed[1][20]));

  const std::vector<ScalarFigures> figures = simulation.scalar_figures();
  EXPECT_NEAR(figures[0].bodies.at(0).volume, 0.36, 1e-6);
  EXPECT_NEAR(figures[0].bodies[0].mean, layered_temperature(0.18), 0.01);
  EXPECT_NEAR(figures[0].fluid.greatest, layered_temperature(figures[0].fluid.place_of_greatest.y), 0.01);
  EXPECT_NEAR(figures[1].fluid.variance, 1.0 / 12, 1e-3);
  const double parabola = 0.05 * 0.64 * 0.64 / (2 * 0.05), shear = 0.1;
  EXPECT_NEAR(figures[1].fluid.bulk, (parabola / 12 + shear / 3) / (parabola / 6 + shear / 2), 3e-3);

  EXPECT_NEAR(wetted_integral(scratch / "out/boundaries/y_max.vtp", "heat_flux"), layered_flux, 0.05);
  EXPECT_NEAR(wetted_integral(scratch / "out/boundaries/y_max.vtp", "a<b&\"c_flux"), 0.1 / 0.64, 1e-4);
  const std::vector<PlacedField> levels =
      read_level_meshes(listed_in(scratch / "out/fields.pvd").back(), scalar_names(simulation.flow()));
  EXPECT_NEAR(levels[0].scalars[0].back(), layered_temperature(31.0 / 32), 0.01);
  EXPECT_NEAR(levels[0].scalars[1].back(), (31.0 / 32 - 0.36) / 0.64, 1e-4);
}

TEST(ScalarFields, StayInRangeAndAgreeWithTheBooks) {
  const Scratch scratch;
  Runner runner(parse_job(three_bodies, "bodies.yaml"));
  runner.run(scratch / "out", EarlierRun::refuse);
  Simulation& simulation = runner.simulation();
  const auto at = [&](const char* name, Int3 cell) {
    return simulation.field<double>(name, {{cell, cell + Int3{1, 1, 1}}}).values.at(0);
  };
  EXPECT_NEAR(at("temperature", {10, 13, 0}), 320 + simulation.time(), 1e-9);
  EXPECT_EQ(at("temperature", {37, 15, 0}), simulation.scalar_figures()[0].fluid.mean);
  EXPECT_EQ(at("has_temperature", {37, 15, 0}) + 2 * at("has_temperature", {24, 2, 0}), 2);

  const std::vector<ProbeScalars> probes = simulation.scalar_probes();
  const auto [least, most] = std::ranges::minmax(probes[0][1]);
  EXPECT_TRUE(least >= 0 && most > 0.9 && most <= 1) << least << " " << most;
  EXPECT_EQ(probes[1][0][0], 320 + simulation.time());
  EXPECT_TRUE(std::isnan(probes[1][0][2]));

  for (const auto& [body, file] : {std::pair{0, "out/bodies/rod.vtp"}, {1, "out/bodies/chip.vtp"}}) {
    const double flow = simulation.transport()->ledger(0).boundaries[body].into_fluid;
    EXPECT_NEAR(wetted_integral(scratch / file, "heat_flux"), flow, 0.015 * flow) << file;
  }

  for (const char* source : {"checkpoint", "snapshot"}) {
    Simulation warm = start_simulation(
        parse_job(three_bodies, "bodies.yaml", {"refine=null", "initial.from=" + (scratch / "out").string()}),
        {});
    EXPECT_NEAR(warm.scalar_probes()[1][0][1], probes[1][0][1], 0.02 * (probes[1][0][1] - 300)) << source;
    const double dye = simulation.scalar_figures()[1].fluid.mean;
    EXPECT_NEAR(warm.scalar_figures()[1].fluid.mean, dye, 0.02 * dye) << source;
    fs::remove_all(scratch / "out/checkpoint");
  }
}

TEST(ScalarFields, AreTheSameOnAnyRanksAndAfterAResume) {
  const Scratch scratch;
  run_job(parse_job(three_bodies, "bodies.yaml", {"run.steps=90"}), scratch / "whole");
  for (const auto& [count, steps] : {std::pair{3, "run.steps=45"}, {2, "run.steps=90"}}) {
    ThreadRanks::run(count, [&, steps = steps](Ranks& ranks) {
      Job job = parse_job(three_bodies, "bodies.yaml", {steps});
      job.flow.execution.ranks = &ranks;
      run_job(job, scratch / "parts", EarlierRun::resume);
    });
  }
  const auto parts = results_in(scratch / "parts");
  for (const auto& [name, digest] : results_in(scratch / "whole"))
    EXPECT_TRUE(name == "history.csv" || parts.at(name) == digest) << name;
}

}  // namespace
}  // namespace ostro::test
