#include "study/benchmark.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace ostro {
namespace {

TEST(Benchmark, ReportsTheRooflineOfEachCase) {
  const Execution execution{.backend = Backend::cpu, .threads = 1};
  const std::vector<BenchRow> rows{measure_bench_case({{32, 24, 1}, "fp32"}, execution, 72e9, 1e-4),
                                   measure_bench_case({{16, 8, 8}, "fp16"}, execution, 72e9, 1e-4)};
  const auto report = nlohmann::json::parse(format_bench_json(72e9, rows));
  EXPECT_EQ(report["backend"], "cpu");
  EXPECT_DOUBLE_EQ(report["cases"][0]["roofline_mlups"], 72e3 / (2 * 9 * 4));
  EXPECT_DOUBLE_EQ(report["cases"][1]["roofline_mlups"], 72e3 / (2 * 19 * 2));
  EXPECT_EQ(report["cases"][1]["cells"].size(), 3);
  EXPECT_GT(report["cases"][0]["single_step_mlups"], 0);
  EXPECT_NE(format_bench_text(72e9, rows).find("D3Q19 fp16 16x8x8"), std::string::npos);
}

TEST(Benchmark, CoversEveryOperatorOnTheLatticesThatItSuits) {
  const Execution execution{.backend = Backend::cpu, .threads = 1};
  std::vector<BenchCase> cases = operator_bench_cases(execution, "fp32");
  std::erase_if(cases, [](const BenchCase& what) { return what.collision != "cumulant"; });
  ASSERT_EQ(cases.size(), 2);
  cases[1].cells = {16, 8, 8};
  const auto report =
      nlohmann::json::parse(format_bench_json(72e9, {measure_bench_case(cases[1], execution, 72e9, 1e-4)}));
  EXPECT_EQ(report["cases"][0]["collision"], "cumulant");
  EXPECT_DOUBLE_EQ(report["cases"][0]["roofline_mlups"], 72e3 / (2 * 27 * 4));
}

}  // namespace
}  // namespace ostro
