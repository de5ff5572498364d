#include "setup/advice/advice.hpp"

#include <algorithm>
#include <random>

#include "setup/advice/fluid_regions.hpp"
#include "setup/advice/narrow_cells.hpp"
#include "setup/capabilities.hpp"
#include "tests/case/sample_case.hpp"

namespace ostro {
namespace {

Voxelization geometry_of(const Case& flow) {
  return voxelize(flow.domain, flow.bodies, lattice_velocities(flow.numerics.lattice));
}

std::string advice_on(const Case& flow) {
  std::string text;
  for (const std::string& warning : advise(flow, derive_scaling(flow), geometry_of(flow)))
    text += warning + "\n";
  return text;
}

std::string advice_on(const std::string& text, const Overrides& overrides = {}) {
  return advice_on(load_text(text, overrides).flow);
}

TEST(Advice, IsSilentOnStandardBenchmarks) {
  EXPECT_EQ(advice_on(channel_case), "");
  EXPECT_EQ(advice_on(channel_case, {"parameters.Um=1.5"}), "");
  EXPECT_EQ(
      advice_on(periodic_square,
                {"boundaries={x_min: wall, x_max: wall, y_min: wall, y_max: {type: wall, velocity: [1, 0]}}",
                 "fluid.viscosity=1e-3", "domain.cells=[128,128]"}),
      "");
  EXPECT_EQ(advice_on(periodic_cube,
                      {"forcing.acceleration=[1e-5,0,0]", "numerics.tau=2", "domain.cells=[64,64,64]",
                       "bodies.ball={shape: sphere, center: [0.5, 0.5, 0.5], radius: 0.4754}"}),
            "");
  EXPECT_EQ(advice_on(periodic_square,
                      {"domain.cells=[64,64]",
                       "bodies.inner={shape: circle, center: [0.5, 0.5], radius: 0.2, spin: 1}",
                       "bodies.outer={shape: circle, center: [0.5, 0.5], radius: 0.45, inside: fluid}"}),
            "");
  EXPECT_EQ(advice_on(periodic_square, {"bodies.room={shape: polygon, points: [[0.5, 0.1], [0.9, 0.5], [0.5, "
                                        "0.9], [0.1, 0.5]], inside: fluid}"}),
            "");
}

TEST(Advice, RobustCollisionsAndEddyViscosityMayHaveALowTau) {
  const Overrides forced{"fluid.viscosity=4e-6", "numerics.collision=trt", "numerics.les=none"};
  EXPECT_TRUE(mentions(advice_on(channel_case, forced), "numerics.collision to auto"));
  for (const char* remedy : {"numerics.collision=cumulant", "numerics.les=smagorinsky"}) {
    Overrides mended = forced;
    mended.emplace_back(remedy);
    EXPECT_FALSE(mentions(advice_on(channel_case, mended), "too low")) << remedy;
  }
}

TEST(Advice, EachWarningsRemedyCuresIt) {
  const std::vector<std::pair<Overrides, std::string>> troubles{
      {{"numerics.lattice_velocity=0.2"}, "Mach"},
      {{"fluid.viscosity=4e-5", "numerics.collision=trt"}, "too low for trt at this speed"},
      {{"fluid.viscosity=1e-4", "numerics.magic=3/16"}, "too high at a port"},
      {{"numerics.lattice_velocity=1e-4", "numerics.collision=trt"}, "damp sound"},
      {{"numerics.collision=bgk", "fluid.viscosity=0.1", "numerics.tau=3"}, "walls will slip"},
      {{"fluid.viscosity=4e-5"}, "boundary layer"},
      {{"boundaries.x_min.velocity=[0.2,0]"}, "blockage"},
      {{"bodies.cylinder.center=[0.2,0.058]"}, "gaps under 3 cells"},
      {{"boundaries.x_min={type: pressure, pressure: 0.1}", "numerics.time_step=3e-3"}, "lattice density"},
      {{"initial.pressure=0.5"}, "blast"},
      {{"numerics.precision=fp16", "numerics.lattice_velocity=0.002"}, "too slow for fp16"},
      {{"numerics.precision=fp16", "boundaries.x_min=periodic", "boundaries.x_max=periodic",
        "forcing.acceleration=[1e-5,0]"},
       "too weakly for fp16"}};
  for (auto [overrides, phrase] : troubles) {
    const std::string advice = advice_on(channel_case, overrides);
    ASSERT_TRUE(mentions(advice, phrase));
    const std::size_t start = advice.find(" set ", advice.find(phrase)) + 5;
    const std::size_t end = std::min(advice.find('\n', start), advice.find(", or", start));
    overrides.push_back(replaced(advice.substr(start, end - start), " to ", "="));
    EXPECT_FALSE(mentions(advice_on(channel_case, overrides), phrase)) << overrides.back();
  }
}

TEST(Advice, DefaultMagicNeedsNoWarning) {
  for (const char* viscosity : {"fluid.viscosity=1.4e-4", "fluid.viscosity=1e-4", "fluid.viscosity=7e-5"}) {
    EXPECT_FALSE(mentions(advice_on(channel_case, {viscosity}), "numerics.magic")) << viscosity;
  }
}

TEST(Advice, NoticesMissingOutlets) {
  EXPECT_TRUE(mentions(advice_on(channel_case, {"boundaries.x_max={type: velocity, velocity: [0.2, 0]}"}),
                       "boundaries.x_max: the velocity is set at both ends"));
  EXPECT_TRUE(mentions(advice_on(channel_case, {"boundaries.x_max=wall"}), "no outlet"));
}

TEST(Advice, NoticesPocketsAndBlockedPaths) {
  const auto with_box = [](const std::string& corners) {
    return advice_on(channel_case, {"bodies.wall={shape: box, " + corners + "}"});
  };
  EXPECT_TRUE(mentions(with_box("min: [1, -1], max: [1.1, 1]"), "no open path"));
  EXPECT_TRUE(
      // The box holds no cell's centre.
      mentions(with_box("min: [1.004, -1], max: [1.0055, 1]"), "no open path"));
  EXPECT_FALSE(mentions(with_box("min: [1.004, -1], max: [1.0055, 0.1]"), "no open path"));
  const std::string cup =
      "bodies.cup={shape: polygon, points: [[1, -1], [1, 0.1], [1.2, 0.1], [1.2, -1], [1.15, -1], [1.15, "
      "0.05], [1.05, 0.05], [1.05, -1]]}";
  EXPECT_TRUE(mentions(advice_on(channel_case, {cup}), "1 sealed pocket, the largest at [1.05"));
  const Overrides layer{"bodies.layer={shape: box, min: [-1, 0.4], max: [2, 0.6]}",
                        "forcing.acceleration=[1e-3,0]"};
  EXPECT_EQ(advice_on(periodic_square, layer), "");
  EXPECT_TRUE(
      mentions(advice_on(periodic_square, {layer[0], "forcing.acceleration=[0,1e-3]"}), "no open path"));
}

Int3 cell_numbered(std::int64_t number, Int3 cells) {
  return {int(number % cells.x), int(number / cells.x % cells.y), int(number / cells.x / cells.y)};
}

/// Fills cell by cell, and keeps each cell's position without wrapping it. A cell that is reached at two
/// positions along x lies on a path round the period.
Connectivity flood_fill(const Domain& domain, const Voxelization& geometry) {
  std::map<std::int64_t, Int3> places;
  Connectivity result;
  std::int64_t largest = 0;
  for (std::int64_t number = 0; number < volume(domain.cells); ++number) {
    std::vector<Int3> region{cell_numbered(number, domain.cells)};
    if (geometry.solid[region[0]] || !places.emplace(number, region[0]).second) continue;
    bool laps = false;
    for (std::size_t i = 0; i < region.size(); ++i) {
      for (const Int3 step : geometry.velocities) {
        const Int3 place = region[i] + step;
        const std::optional<Int3> cell = domain.wrap(place);
        if (!cell || geometry.solid[*cell]) continue;
        const auto [known, is_new] = places.emplace(domain.number_of(*cell), place);
        if (is_new) region.push_back(place);
        laps = laps || known->second.x != place.x;
      }
    }
    result.has_open_path = result.has_open_path || laps;
    result.pockets += laps ? 0 : 1;
    result.pocket_cells.cells += laps ? 0 : std::ssize(region);
    largest = std::max(largest, std::ssize(region));
  }
  if (!result.has_open_path && largest > 0)
    result = {false, result.pockets - 1, {result.pocket_cells.cells - largest}};
  return result;
}

TEST(Advice, RegionsAgreeWithAFloodFill) {
  std::mt19937 random(6);
  int open_samples = 0;
  for (int sample = 0; sample < 200; ++sample) {
    Case flow{.domain = {3,
                         {int(1 + random() % 70), int(1 + random() % 7), int(1 + random() % 7)},
                         {},
                         1,
                         {true, random() % 2 == 0, random() % 2 == 0}}};
    flow.acceleration[0] = 1;
    Voxelization geometry{.solid = CellMask(flow.domain.cells),
                          .velocities = lattice_velocities("D3Q19"),
                          .share = whole_share(flow.domain)};
    for (std::int64_t number = 0; number < volume(flow.domain.cells); ++number) {
      if (random() % 100 < 70) geometry.solid.set(cell_numbered(number, flow.domain.cells));
    }
    const Connectivity found = find_connectivity(flow, geometry);
    const Connectivity truth = flood_fill(flow.domain, geometry);
    ASSERT_EQ(found.has_open_path, truth.has_open_path) << sample;
    ASSERT_EQ(found.pockets, truth.pockets) << sample;
    ASSERT_EQ(found.pocket_cells.cells, truth.pocket_cells.cells) << sample;
    open_samples += int(truth.has_open_path);
  }
  EXPECT_TRUE(open_samples > 20 && open_samples < 180) << open_samples;
}

TEST(Advice, ASlitIsNarrowUnderThreeCellsOnEveryAxis) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const int width : {1, 2, 3}) {
      Case flow{.domain = {3, {33, 33, 33}, {}, 1, {true, true, true}}};
      CellMask solid(flow.domain.cells);
      for (std::int64_t number = 0; number < volume(flow.domain.cells); ++number) {
        const Int3 cell = cell_numbered(number, flow.domain.cells);
        if ((cell[axis] + 1) % 33 >= width) solid.set(cell);  // The slit straddles the periodic face.
      }
      EXPECT_EQ(find_narrow_cells(flow, solid, whole_share(flow.domain)).cells,
                width < 3 ? width * 33 * 33 : 0)
          << axis;
    }
  }
}

}  // namespace
}  // namespace ostro
