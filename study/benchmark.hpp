// Speed against the machine's copy bandwidth, as `ostro bench` measures and prints it.
#pragma once

#include <string>
#include <vector>

#include "setup/case.hpp"
#include "solver/measurements.hpp"

namespace ostro {

/// A lid-driven cavity.
struct BenchCase {
  Int3 cells;  ///< A 2D grid is one cell thick.
  std::string precision;
  std::string collision = "bgk";
  std::string lattice;     ///< If it is empty, the collision's default is taken.
  bool is_heated = false;  ///< Whether it has a hot and a cold side, and buoyancy.
};

struct BenchRow {
  BenchCase what;
  std::string lattice;
  double roofline_mlups = 0;     ///< The copy bandwidth over the bytes that one step moves for a cell.
  double single_step_mlups = 0;  ///< The rate at one step a pass.
  double mlups = 0;              ///< The rate with the automatic choice, which is `execution`.
  ExecutionInfo execution;
};

/// Returns grids far larger than the device's cache, as far as its memory allows, and one that is small.
std::vector<BenchCase> bench_cases(const Execution& execution);
/// Returns every collision on every lattice that it suits.
std::vector<BenchCase> operator_bench_cases(const Execution& execution, const std::string& precision);
/// Each rate is the median of five timings of about `seconds`.
BenchRow measure_bench_case(const BenchCase& what, const Execution& execution, double copy_bandwidth,
                            double seconds = 0.3);

std::string format_bench_text(double copy_bandwidth, const std::vector<BenchRow>& rows);
std::string format_bench_json(double copy_bandwidth, const std::vector<BenchRow>& rows);

}  // namespace ostro
