#include "study/benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "setup/capabilities.hpp"
#include "solver/resources.hpp"
#include "solver/simulation.hpp"
#include "study/study_json.hpp"

namespace ostro {
namespace {

Case bench_cavity(const BenchCase& what, const Execution& execution) {
  const int dimensions = what.cells.z > 1 ? 3 : 2;
  Case flow{.name = "bench", .domain = {.dimensions = dimensions, .cells = what.cells}, .viscosity = 0.03};
  flow.numerics = {
      .lattice = what.lattice.empty() ? default_lattice(what.collision, dimensions) : what.lattice,
      .collision = what.collision,
      .precision = what.precision,
      .time_step = 1};
  for (int face = 0; face < 2 * dimensions; ++face) flow.faces[face].type = BoundaryType::wall;
  flow.faces[3].velocity[0] = 0.05;
  // Zeros would flatter the memory, and a front of subnormal numbers would slow some processors.
  flow.initial_velocity = {0.011, 0.007, dimensions == 3 ? 0.003 : 0.0};
  flow.execution = execution;
  if (!what.is_heated) return flow;
  // Buoyancy alone would make about the lid's speed.
  flow.heat = {.fluid = {.conductivity = 0.01, .density = 1, .specific_heat = 1},
               .expansion = 0.01,
               .gravity = {0, -0.25 / what.cells.y, 0},
               .initial = 300.1,
               .reference = 300};
  flow.faces[0].scalars.temperature = 300.5;
  flow.faces[1].scalars.temperature = 299.5;
  return flow;
}

double median_mlups(Simulation& simulation, double seconds) {
  const auto time_for = [&](std::int64_t steps) {
    const auto start = std::chrono::steady_clock::now();
    simulation.advance(steps);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  // Each timing must hold the same share of the scalars' steps.
  std::int64_t steps = has_scalars(simulation.flow()) ? 24 : simulation.preferred_steps();
  while (time_for(steps) < 0.7 * seconds) steps *= 2;
  std::array<double, 5> times{};
  for (double& time : times) time = time_for(steps);
  std::ranges::sort(times);
  return 1e-6 * double(steps * simulation.execution().updated_cells) / times[2];
}

bool runs_on_gpu(const Execution& execution) {
  return survey_resources(bench_cavity({{16, 16, 1}, "fp32"}, execution)).backend == "cuda";
}

std::vector<BenchCase> shrunk_to_fit(std::vector<BenchCase> cases, const Execution& execution) {
  for (BenchCase& what : cases) {
    int& length = what.cells.z > 1 ? what.cells.z : what.cells.y;
    const auto fits = [&] {
      const Resources resources = survey_resources(bench_cavity(what, execution));
      return resources.needed.device < 0.7 * resources.free.device;
    };
    while (length > 16 && !fits()) length /= 2;
  }
  return cases;
}

}  // namespace

std::vector<BenchCase> bench_cases(const Execution& execution) {
  const bool on_gpu = runs_on_gpu(execution);
  const int square = on_gpu ? 8192 : 4096, cube = on_gpu ? 512 : 256, heated = on_gpu ? 384 : 192;
  return shrunk_to_fit({{{square, square, 1}, "fp32"},
                        {{square, square, 1}, "fp16"},
                        {{512, 128, 1}, "fp32"},
                        {{cube, cube, cube}, "fp32"},
                        {{cube, cube, cube}, "fp16"},
                        {{cube, cube, cube}, "fp32", "moments"},
                        {{cube, cube, cube}, "fp16", "moments"},
                        {.cells = {heated, heated, heated}, .precision = "fp32", .is_heated = true}},
                       execution);
}

std::vector<BenchCase> operator_bench_cases(const Execution& execution, const std::string& precision) {
  const bool on_gpu = runs_on_gpu(execution);
  const Int3 flat = on_gpu ? Int3{8192, 4096, 1} : Int3{4096, 2048, 1};
  const Int3 solid = on_gpu ? Int3{512, 512, 128} : Int3{256, 256, 64};
  std::vector<BenchCase> cases;
  for (const std::string& lattice : lattice_names()) {
    const bool is_solid = std::ranges::any_of(lattice_velocities(lattice), &Int3::z);
    for (const std::string& collision : collision_names()) {
      const bool has_precision = precision != "fp64" || !collision_traits(collision).stores_moments;
      if (has_precision && why_unsuited({.lattice = lattice, .collision = collision}).empty())
        cases.push_back({is_solid ? solid : flat, precision, collision, lattice});
    }
  }
  return shrunk_to_fit(cases, execution);
}

BenchRow measure_bench_case(const BenchCase& what, const Execution& execution, double copy_bandwidth,
                            double seconds) {
  Case flow = bench_cavity(what, execution);
  BenchRow row{what, flow.numerics.lattice, 1e-6 * copy_bandwidth / bytes_per_update(flow.numerics)};
  for (const int steps_per_pass : {1, 0}) {
    flow.execution.steps_per_pass = steps_per_pass;
    Simulation simulation(flow);
    (steps_per_pass == 1 ? row.single_step_mlups : row.mlups) = median_mlups(simulation, seconds);
    row.execution = simulation.execution();
  }
  return row;
}

std::string format_bench_text(double copy_bandwidth, const std::vector<BenchRow>& rows) {
  const ExecutionInfo& machine = rows.front().execution;
  std::string text = fmt::format(
      "{}{}, copy bandwidth {:.1f} GB/s\nLid-driven cavity. MLUPS, and its ratio to the roofline.\n\n",
      machine.device, machine.backend == "cpu" ? fmt::format(", {} threads", machine.threads) : "",
      1e-9 * copy_bandwidth);
  text += fmt::format("{:<24}{:<12}{:>10}{:>19}{:>19}{:>14}\n", "case", "collision", "roofline",
                      "one step a pass", "automatic", "steps a pass");
  for (const BenchRow& row : rows) {
    const Int3 cells = row.what.cells;
    const std::string name = fmt::format("{} {} {}x{}{}", row.lattice, row.what.precision, cells.x, cells.y,
                                         cells.z > 1 ? fmt::format("x{}", cells.z) : "");
    text += fmt::format("{:<24}{:<12}{:>10.0f}{:>13.0f}{:>6.2f}{:>13.0f}{:>6.2f}{:>14}\n", name,
                        row.what.collision + (row.what.is_heated ? ", heat" : ""), row.roofline_mlups,
                        row.single_step_mlups, row.single_step_mlups / row.roofline_mlups, row.mlups,
                        row.mlups / row.roofline_mlups, row.execution.steps_per_pass);
  }
  return text;
}

std::string format_bench_json(double copy_bandwidth, const std::vector<BenchRow>& rows) {
  const ExecutionInfo& machine = rows.front().execution;
  StudyJson report = versioned_json(1);
  report["backend"] = machine.backend;
  report["device"] = machine.device;
  report["threads"] = machine.threads;
  report["copy_bandwidth"] = copy_bandwidth;
  for (const BenchRow& row : rows) {
    std::vector<int> cells{row.what.cells.x, row.what.cells.y};
    if (row.what.cells.z > 1) cells.push_back(row.what.cells.z);
    report["cases"].push_back({{"lattice", row.lattice},
                               {"collision", row.what.collision},
                               {"precision", row.what.precision},
                               {"cells", cells},
                               {"heat", row.what.is_heated},
                               {"roofline_mlups", row.roofline_mlups},
                               {"single_step_mlups", row.single_step_mlups},
                               {"mlups", row.mlups},
                               {"steps_per_pass", row.execution.steps_per_pass},
                               {"window", row.execution.window}});
  }
  return json_text(report);
}

}  // namespace ostro
