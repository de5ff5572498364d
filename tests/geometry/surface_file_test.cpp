// From a running simulation to the file, read back by VTK.
#include "io/surface/surface_file.hpp"

#include <vtkDataArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkXMLPolyDataReader.h>

#include <numbers>

#include "io/job.hpp"
#include "solver/simulation.hpp"
#include "tests/geometry/fixtures.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::testing {
namespace {

std::string surface_text(Simulation& simulation) {
  const SurfaceData data = measure_body_surface(simulation, 0);
  EXPECT_TRUE(data.surface.complete);
  return data.stresses.empty() ? "" : polydata_text(data.surface, data.stresses);
}

vtkSmartPointer<vtkPolyData> read_back(Simulation& simulation, const ScratchFolder& folder) {
  const vtkNew<vtkXMLPolyDataReader> reader;
  reader->SetFileName(folder.write("body.vtp", surface_text(simulation)).c_str());
  reader->Update();
  return reader->GetOutput();
}

Vec3 vector_at(vtkPolyData& surface, const char* name, vtkIdType point) {
  const double* values = surface.GetPointData()->GetArray(name)->GetTuple3(point);
  return {values[0], values[1], values[2]};
}

double number_at(vtkPolyData& surface, const char* name, vtkIdType point) {
  return surface.GetPointData()->GetArray(name)->GetTuple1(point);
}

TEST(SurfaceFile, RanksWriteTheBytesOfOneProcess) {
  const ScratchFolder folder;
  const auto case_file = folder.write("case.yaml", R"(
domain: {size: [0.012, 0.012, 0.054], spacing: 0.001}
fluid: {viscosity: 1.0e-4}
numerics: {tau: 0.9}
boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall, z_min: periodic, z_max: periodic}
bodies: [{name: rod, shape: cylinder, from: [0.004, 0.005, -0.004], to: [0.007, 0.006, 0.04], radius: 0.003}]
forcing: {acceleration: [0.01, 0, 0.02]}
run: {steps: 10}
)");
  const auto bytes_from = [&](int count) {
    std::string bytes;
    test::ThreadRanks::run(count, [&](Ranks& ranks) {
      Simulation simulation(load_job(case_file, {}, ranks).flow);
      simulation.advance(10);
      const std::string text = surface_text(simulation);
      if (ranks.is_first()) bytes = text;
    });
    return bytes;
  };
  const std::string alone = bytes_from(1);
  EXPECT_GT(alone.size(), 10'000);
  EXPECT_TRUE(bytes_from(3) == alone);
}

// Stokes's flow past a sphere of radius a has the shear 3 mu U sin(theta) / (2 a) on it, and the pressure
// -3 mu U cos(theta) / (2 a).
TEST(SurfaceFile, ASurfaceMuchFinerThanTheGridIsAsAccurateWithFewFits) {
  constexpr double radius = 12;
  constexpr int points = 120'000;
  const Domain domain = unit_domain({36, 36, 36});
  const Vec3 center{18.2, 17.9, 18.4}, stream{1, 0, 0};
  const Body body = body_of(Sphere{center, radius});
  const Voxelization geometry = checked_voxelize(domain, {body});
  int batches = 0;
  const auto sample = [&](std::span<const Int3> cells) {
    ++batches;
    std::vector<CellFlow> flows;
    for (const Int3 cell : cells) {
      const Vec3 offset = domain.center_of(cell) - center, away = offset / norm(offset);
      const double s = radius / norm(offset);
      flows.push_back({(1 - 0.75 * s - 0.25 * s * s * s) * stream - 0.75 * (s - s * s * s) * away.x * away,
                       -1.5 / radius * s * s * away.x});
    }
    return flows;
  };
  // The largest error on every `stride`th point of a Fibonacci spiral, over the largest stress.
  const auto error_on = [&](int stride) {
    BodySurface surface;
    for (int point = 0; point < points; point += stride) {
      const double z = 1 - (2.0 * point + 1) / points,
                   angle = std::numbers::pi * (3 - std::sqrt(5.0)) * point;
      const double ring = std::sqrt(1 - z * z);
      const Vec3 normal =
          surface.normals.emplace_back(Vec3{ring * std::cos(angle), ring * std::sin(angle), z});
      surface.points.push_back(center + radius * normal);
    }
    const std::vector<WallStress> stresses =
        measure_wall_stress({domain, geometry, body}, surface, 1, sample);
    double error = 0;
    for (std::size_t point = 0; point < stresses.size(); ++point) {
      const Vec3 normal = surface.normals[point];
      error = std::max({error, norm(radius / 1.5 * stresses[point].shear - (stream - normal.x * normal)),
                        std::abs(stresses[point].pressure * (radius / 1.5) + normal.x)});
    }
    return error;
  };
  const double interpolated = error_on(1);
  EXPECT_LE(batches, 2);  // A fit for each point would take 15.
  const double fitted = error_on(37);
  EXPECT_LT(fitted, 0.1);
  EXPECT_LT(interpolated, fitted + 0.005);
}

// The walls carry the force on the fluid: rho g h / 2 along them, and a hydrostatic pressure across.
TEST(SurfaceFile, ChannelWallsCarryTheFluidsWeight) {
  const ScratchFolder folder;
  Simulation simulation(load_job(folder.write("case.yaml", R"(
domain: {size: [0.008, 0.016], spacing: 0.001}
fluid: {viscosity: 1.0e-4, density: 1000}
numerics: {tau: 0.9}
boundaries: {x_min: periodic, x_max: periodic, y_min: wall, y_max: wall}
bodies: [{name: channel, shape: box, min: [0, 0.002], max: [0.008, 0.014], inside: fluid}]
forcing: {acceleration: [0.01, -0.02]}
run: {steps: 2000}
)"))
                            .flow);
  simulation.advance(2000);
  const auto surface = read_back(simulation, folder);
  EXPECT_GT(surface->GetNumberOfLines(), 0);
  int wetted = 0;
  for (vtkIdType point = 0; point < surface->GetNumberOfPoints(); ++point) {
    const Vec3 normal = vector_at(*surface, "normal", point);
    ASSERT_EQ(number_at(*surface, "wetted", point), std::abs(normal.y));
    if (normal.y == 0) continue;
    ++wetted;
    EXPECT_NEAR(surface->GetPoint(point)[1], 0.008 - 0.006 * normal.y, 1e-12);
    EXPECT_LT(norm(vector_at(*surface, "wall_shear_stress", point) - Vec3{0.06}), 1e-3 * 0.06);
    EXPECT_NEAR(number_at(*surface, "pressure", point), 0.12 * normal.y, 1e-3 * 0.12);
  }
  EXPECT_EQ(wetted, 2 * 9);
}

// Hagen and Poiseuille: rho g R / 2. The pipe runs along a diagonal of a periodic box, 20 cells across.
TEST(SurfaceFile, DiagonalPipe) {
  const ScratchFolder folder;
  Simulation simulation(load_job(folder.write("case.yaml", R"(
domain: {size: [0.034, 0.034, 0.022], spacing: 0.001}
fluid: {viscosity: 1.0e-4, density: 1000}
numerics: {tau: 1}
boundaries: {x_min: periodic, x_max: periodic, y_min: periodic, y_max: periodic, z_min: wall, z_max: wall}
bodies: [{name: pipe, shape: cylinder, from: [0, 0, 0.011], to: [0.034, 0.034, 0.011], radius: 0.01, inside: fluid}]
forcing: {acceleration: [0.01, 0.01, 0]}
run: {steps: 800}
)"))
                            .flow);
  simulation.advance(800);
  const auto surface = read_back(simulation, folder);
  EXPECT_GT(surface->GetNumberOfPolys(), 0);
  const Vec3 exact{0.05, 0.05, 0};
  double worst = 0;
  for (vtkIdType point = 0; point < surface->GetNumberOfPoints(); ++point) {
    if (std::abs(dot(vector_at(*surface, "normal", point), exact)) > 0.01) continue;  // The ends
    worst = std::max(worst, norm(vector_at(*surface, "wall_shear_stress", point) - exact) / norm(exact));
  }
  std::printf("largest error of the wall shear: %.2f %%\n", 100 * worst);
  EXPECT_LT(worst, 0.05);
}

}  // namespace
}  // namespace ostro::testing
