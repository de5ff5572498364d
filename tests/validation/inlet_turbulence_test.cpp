// The eddies of a turbulent inlet, as they are some cells downstream.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/validation/everyday_case.hpp"

namespace ostro {
namespace {

struct MeasuredEddies {
  Vec3 intensity;
  double length = 0;       ///< The integral of the streamwise velocity's correlation, up to its first zero.
  double mean_defect = 0;  ///< The root-mean-square departure of the time mean from the stream.
};

/// Follows a stream of 1 m/s along x, in cells of 1 m, on a plane 4 cells from the inlet.
MeasuredEddies measure_eddies(Simulation& simulation, int samples) {
  std::vector<Int3> cells;
  const Int3 size = simulation.flow().domain.cells;
  for_each_cell({{4, 0, 0}, {5, size.y, size.z}}, [&](Int3 cell) { cells.push_back(cell); });
  std::vector<std::vector<FlowSample>> history;
  for (int sample = 0; sample < samples; ++sample) {
    advance_to(simulation, 16 + sample);
    history.push_back(simulation.sample(cells));
  }
  const auto correlation = [&](int axis, int lag) {
    const double stream = axis == 0 ? 1 : 0;
    double sum = 0;
    for (int sample = 0; sample + lag < samples; ++sample) {
      for (std::size_t k = 0; k < cells.size(); ++k)
        sum +=
            (history[sample][k].velocity[axis] - stream) * (history[sample + lag][k].velocity[axis] - stream);
    }
    return sum / (double(cells.size()) * (samples - lag));
  };
  MeasuredEddies found{.length = 0.5};
  for (int axis = 0; axis < 3; ++axis) found.intensity[axis] = std::sqrt(correlation(axis, 0));
  for (int lag = 1; lag < samples / 2 && correlation(0, lag) > 0; ++lag)
    found.length += correlation(0, lag) / correlation(0, 0);
  for (std::size_t k = 0; k < cells.size(); ++k) {
    double mean = -1;
    for (const auto& plane : history) mean += plane[k].velocity.x / samples;
    found.mean_defect += mean * mean / double(cells.size());
  }
  found.mean_defect = std::sqrt(found.mean_defect);
  return found;
}

Simulation turbulent_stream(int dimensions, int width, double intensity, double length) {
  const bool is_plane = dimensions == 2;
  return start(everyday_case(fmt::format(
      "domain: {{size: [12, {0}{1}], spacing: 1}}\nnumerics: {{time_step: 1/12}}\nrun: {{until: 1}}\n"
      "boundaries: {{x_min: {{type: velocity, velocity: [1, 0{2}], turbulence: {{intensity: {3}, length: "
      "{4}}}}},\n"
      "  x_max: outflow, y_min: periodic, y_max: periodic{5}}}\n",
      width, is_plane ? "" : fmt::format(", {}", width), is_plane ? "" : ", 0", intensity, length,
      is_plane ? "" : ", z_min: periodic, z_max: periodic")));
}

TEST(InletTurbulence, HasTheIntensityAndTheLengthThatWereAskedFor) {
  struct Asked {
    int dimensions, width, samples;
    double intensity, length;
  };
  for (const Asked asked :
       {Asked{3, 32, 80, 0.05, 4}, Asked{2, 128, 300, 0.02, 4}, Asked{2, 128, 600, 0.1, 10}}) {
    SCOPED_TRACE(fmt::format("{}D, length {}", asked.dimensions, asked.length));
    Simulation stream = turbulent_stream(asked.dimensions, asked.width, asked.intensity, asked.length);
    const MeasuredEddies found = measure_eddies(stream, asked.samples);
    RecordProperty(fmt::format("eddies_{}d_{}", asked.dimensions, asked.length),
                   testing::PrintToString(std::vector{found.intensity.x, found.intensity.y, found.intensity.z,
                                                      found.length, found.mean_defect}));
    for (int axis = 0; axis < asked.dimensions; ++axis)
      EXPECT_LT(relative_error(found.intensity[axis], asked.intensity), 0.1) << "xyz"[axis];
    EXPECT_LT(relative_error(found.length, asked.length), 0.25);
    EXPECT_LT(found.mean_defect, 0.3 * asked.intensity);
  }
}

TEST(InletTurbulence, LeavesTheFlowRateOfAnObliquePulsingPipeAsItIs) {
  const StraightPipe pipe{.direction = {4, 2, 1}, .cells = 12, .length = bore};
  const auto start_pipe = [&](const std::string& turbulence) {
    Job job = pipe.job(fmt::format("type: flow_rate, flow_rate: {} * (1 + 0.3 * sin(30 * t)), turbulence: {}",
                                   pipe.area(), turbulence),
                       1);
    job.flow.numerics = {
        .lattice = "D3Q27", .collision = "cumulant", .precision = "fp64", .magic = 1e-4, .time_step = 3e-5};
    return start(std::move(job));
  };
  Simulation plain = start_pipe("0"), turbulent = start_pipe("5%");
  for (int look = 0; look < 20; ++look) {
    plain.advance(7);
    turbulent.advance(7);
    EXPECT_LT(relative_error(turbulent.ports().at(0).flow_rate, plain.ports().at(0).flow_rate), 1e-9);
  }
  EXPECT_NE(turbulent.state_hash(), plain.state_hash());
}

TEST(InletTurbulence, FadesAtAWallAndWhereAFaceLetsNothingIn) {
  Simulation jet = start(
      everyday_case("domain: {size: [16, 64], spacing: 1}\nnumerics: {time_step: 1/16}\nrun: {until: 1}\n"
                    "boundaries: {x_min: {type: velocity, velocity: ['y < 48 ? 1 : 0', 0], turbulence: "
                    "{intensity: 5%, length: 8}},\n"
                    "  x_max: outflow, y_min: wall, y_max: wall}\n"));
  const std::vector<Int3> cells{{0, 0, 0}, {0, 24, 0}, {0, 60, 0}};
  constexpr int samples = 200;
  Vec3 sums, squares;
  for (int sample = 0; sample < samples; ++sample) {
    advance_to(jet, 20 + sample);
    const std::vector<FlowSample> flow = jet.sample(cells);
    for (int k = 0; k < 3; ++k) {
      sums[k] += flow[k].velocity.x / samples;
      squares[k] += flow[k].velocity.x * flow[k].velocity.x / samples;
    }
  }
  const auto spread = [&](int k) { return std::sqrt(squares[k] - sums[k] * sums[k]); };
  EXPECT_GT(spread(1), 0.035);
  EXPECT_LT(spread(0), 0.5 * spread(1));
  EXPECT_LT(spread(2), 0.2 * spread(1));
}

}  // namespace
}  // namespace ostro
