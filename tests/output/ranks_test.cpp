// Runs that several ranks share, against the same runs on one.
#include <gtest/gtest.h>

#include "io/fields/image_file.hpp"
#include "io/fields/pieces.hpp"
#include "run/run.hpp"
#include "tests/output/scratch.hpp"
#include "tests/support/thread_ranks.hpp"

namespace ostro::test {
namespace {

constexpr const char* ball_in_duct = R"yaml(
domain: {size: [0.14, 0.2, 0.18], spacing: 0.01}
fluid: {viscosity: 1e-3}
reference: {velocity: 0.04, length: 0.06}
numerics: {time_step: 0.01}
boundaries:
  x_min: {type: velocity, velocity: [0.04, 0, 0.005]}
  x_max: {type: pressure, pressure: 0}
  y_min: wall
  y_max: wall
  z_min: periodic
  z_max: periodic
bodies: [{name: ball, shape: sphere, center: [0.06, 0.1, 0.09], radius: 0.03}]
probes: [{name: wake, points: [[0.12, 0.1, 0.09]], every_steps: 7}]
statistics: {from: 0, every_steps: 6, profiles: [{name: across, along: y}]}
run: {steps: 40}
output:
  report: false
  every_steps: 15
  fields: [velocity, pressure, vorticity, mean_velocity]
  views:
    - {name: floor, slice: {z: 0.015}}
    - {name: coarse, box: {min: [0.01, 0.02, 0.01], max: [0.13, 0.2, 0.17]}, stride: [2, 3, 5], filter: binomial3}
execution: {backend: cpu, threads: 1, steps_per_pass: 1}
)yaml";

class SharedRun : public testing::Test {
 protected:
  /// Returns the first rank's summary. The last rank alone is told to stop, at its `stop_call`.
  Summary run(int count, const char* folder, const std::vector<std::string>& overrides = {},
              const char* text = ball_in_duct, int stop_call = 0) {
    Summary first;
    ThreadRanks::run(count, [&](Ranks& ranks) {
      Job job = parse_job(text, scratch / "case.yaml", overrides);
      job.flow.execution.ranks = &ranks;
      int calls = 0;
      const Summary summary =
          run_job(job, scratch / folder, EarlierRun::resume,
                  {.should_stop = [&] { return ranks.rank() == count - 1 && ++calls == stop_call; }});
      if (ranks.is_first()) first = summary;
    });
    return first;
  }

  void expect_same_snapshots(const fs::path& folder, const fs::path& alone) {
    for (const char* index : {"fields.pvd", "views/floor.pvd", "views/coarse.pvd"}) {
      const auto files = listed_in(scratch / folder / index), expected = listed_in(scratch / alone / index);
      ASSERT_EQ(files.size(), expected.size()) << index;
      for (std::size_t file = 0; file < files.size(); ++file) {
        const PlacedField joined = read_image_file(files[file]), whole = read_image_file(expected[file]);
        EXPECT_EQ(joined.points, whole.points) << files[file];
        EXPECT_LT(norm(joined.first_point - whole.first_point) + norm(joined.spacing - whole.spacing), 1e-12);
        EXPECT_TRUE(joined.field.velocity == whole.field.velocity &&
                    joined.field.pressure == whole.field.pressure && joined.field.solid == whole.field.solid)
            << files[file];
      }
    }
  }

  Scratch scratch;
};

TEST(Pieces, HoldEveryCellBetweenThePointsOnce) {
  const std::vector<CellBox> shares{
      {{0, 0, 0}, {9, 4, 7}}, {{0, 4, 0}, {9, 13, 7}}, {{0, 0, 7}, {9, 10, 12}}, {{0, 10, 7}, {9, 13, 12}}};
  for (int stride = 1; stride < 14; ++stride)
    for (int begin = 0; begin < 12; ++begin) {
      const Region region{{{1, begin, begin / 2}, {8, 13, 12}}, {1, stride, stride}};
      const auto cells_of = [](Int3 points) {
        return volume({std::max(points.x - 1, 1), std::max(points.y - 1, 1), std::max(points.z - 1, 1)});
      };
      std::int64_t cells = 0, points = 0;
      for (const CellBox& share : shares) {
        points += volume(points_in(region, share).extents());
        const Int3 extents = part_of(region, piece_points(region, share)).extents();
        cells += volume(extents) == 0 ? 0 : cells_of(extents);
      }
      EXPECT_EQ(points, volume(region.extents()));
      EXPECT_EQ(cells, cells_of(region.extents()));
    }
}

TEST_F(SharedRun, PiecesJoinToTheSnapshotsOfOneRank) {
  const Summary alone = run(1, "alone");
  for (const int count : {2, 3, 4}) {
    fs::remove_all(scratch / "out");
    const Summary shared = run(count, "out");
    EXPECT_EQ(shared.state_hash, alone.state_hash);
    EXPECT_EQ(listed_in(scratch / "out/fields.pvd").back().extension(), ".pvti");
    expect_same_snapshots("out", "alone");
    const auto numbers = result_numbers(shared);
    for (const auto& [path, value] : result_numbers(alone))
      if (std::isfinite(value)) {
        EXPECT_NEAR(numbers.at(path), value, 1e-9 * (1 + std::abs(value))) << path;
      }
    EXPECT_EQ(summary_numbers(shared).at("performance.ranks"), count);
    EXPECT_EQ(read_file(scratch / "out/probes/wake.csv"), read_file(scratch / "alone/probes/wake.csv"));
  }
}

TEST_F(SharedRun, OneRanksStopEndsAllAndOtherCountsGoOn) {
  const Summary alone = run(1, "alone");
  const Summary stopped = run(3, "out", {}, ball_in_duct, 4);
  EXPECT_EQ(stopped.status, RunStatus::interrupted);
  run(1, "out", {"run.steps=31"});
  const Summary resumed = run(2, "out");
  EXPECT_EQ(resumed.state_hash, alone.state_hash);
  EXPECT_NEAR(figures_of(resumed.profiles.at(0)).peak_rms_velocity.x,
              figures_of(alone.profiles.at(0)).peak_rms_velocity.x, 1e-12);
  expect_same_snapshots("out", "alone");
  EXPECT_FALSE(fs::exists(scratch / "out/fields/fields_000000031.vti"));
}

TEST_F(SharedRun, AWarmStartIsTheSameFromAndOnAnyCount) {
  run(3, "earlier");
  const std::vector<std::string> finer{
      "domain.spacing=0.005", "numerics.time_step=0.005",
      "run.steps=1",          "output={fields: [], surfaces: false, report: false}",
      "statistics=null",      "initial.from=" + (scratch / "earlier").string()};
  EXPECT_EQ(run(4, "a", finer).state_hash, run(1, "b", finer).state_hash);
  fs::remove_all(scratch / "earlier/checkpoint");
  EXPECT_EQ(run(2, "c", finer).state_hash, run(1, "d", finer).state_hash);
  fs::remove(scratch / "earlier/fields/fields_000000040_1.vti");
  EXPECT_THROW(run(2, "e", finer), Error);
}

TEST_F(SharedRun, ADivergenceIsFoundAtTheSamePlace) {
  const Summary alone = run(1, "alone", {"output.fields=[]"}, unstable_cavity);
  const Summary shared = run(2, "out", {"output.fields=[]"}, unstable_cavity);
  EXPECT_EQ(shared.status, RunStatus::diverged);
  EXPECT_EQ(shared.divergence.value_or(Divergence()).message,
            alone.divergence.value_or(Divergence()).message);
  EXPECT_EQ(read_image_file(scratch / "out/fields/diverged.pvti").field.pressure.size(), 32U * 32);
}

}  // namespace
}  // namespace ostro::test
