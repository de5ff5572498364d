// Derived fields and filters against formulas.
#include "backend/grid/stencil_tasks.hpp"
#include "tests/fields/flows.hpp"

namespace ostro::testing {
namespace {

/// u = a (sin kx cos ky cos kz, -cos kx sin ky cos kz, 0)
Case taylor_green_box(int size, int order) {
  Case flow = exact_box(3, {size, size, size}, true);
  flow.numerics.derivative_order = order;
  flow.initial_velocity =
      formulas({"0.01 * sin(k*x) * cos(k*y) * cos(k*z)", "-0.01 * cos(k*x) * sin(k*y) * cos(k*z)", "0"},
               {{"k", two_pi / size}});
  return flow;
}

/// The errors are relative to the fields' scales.
std::vector<double> derivative_errors(int size, int order) {
  Simulation simulation(taylor_green_box(size, order));
  const double k = two_pi / size, rate = 0.01 * k;
  const auto curl = [&](Vec3 p) {
    const Vec3 s{sin(k * p.x), sin(k * p.y), sin(k * p.z)}, c{cos(k * p.x), cos(k * p.y), cos(k * p.z)};
    return rate * Vec3{-c.x * s.y * s.z, -s.x * c.y * s.z, 2 * s.x * s.y * c.z};
  };
  const auto strain_squared = [&](Vec3 p) {
    const double stretch = rate * cos(k * p.x) * cos(k * p.y) * cos(k * p.z);
    return 4 * stretch * stretch + curl(p).x * curl(p).x + curl(p).y * curl(p).y;
  };
  const auto error = [&](const char* name, int component, const std::function<double(Vec3)>& exact) {
    return largest_error(simulation, whole_field(simulation, name), component, exact);
  };
  return {error("vorticity", 0, [&](Vec3 p) { return curl(p).x; }) / rate,
          error("vorticity", 1, [&](Vec3 p) { return curl(p).y; }) / rate,
          error("vorticity", 2, [&](Vec3 p) { return curl(p).z; }) / rate,
          error("strain_rate", 0, [&](Vec3 p) { return std::sqrt(strain_squared(p)); }) / rate,
          error("enstrophy", 0, [&](Vec3 p) { return dot(curl(p), curl(p)) / 2; }) / (rate * rate),
          error("q_criterion", 0, [&](Vec3 p) { return (dot(curl(p), curl(p)) - strain_squared(p)) / 4; }) /
              (rate * rate),
          std::abs(simulation.totals().enstrophy / (rate * rate) - 3.0 / 8)};
}

TEST(Stencils, DifferencesConvergeAtTheirOrder) {
  for (const int order : {2, 4, 6}) {
    const std::vector<double> coarse = derivative_errors(21, order), fine = derivative_errors(42, order);
    for (std::size_t k = 0; k < coarse.size(); ++k)
      EXPECT_NEAR(std::log2(coarse[k] / fine[k]), order, 0.1) << "quantity " << k;
  }
}

TEST(Stencils, NeverReadThroughAWallABodyOrAThinPlate) {
  for (const int order : {2, 4, 6}) {
    Case flow = exact_box(2, {37, 29, 1});
    flow.numerics.derivative_order = order;
    flow.bodies = {{.name = "disc", .shape = Sphere{{9.2, 14.1, 0}, 4.3}},
                   {.name = "plate", .shape = Box{{20.9, -1, 0}, {21.1, 30, 0}}}};
    flow.initial_velocity = formulas({"2e-4 * y", "-3e-4 * x + (x > 21 ? 0.02 : 0)", "0"});
    Simulation simulation(flow);
    EXPECT_LT(largest_error(simulation, whole_field(simulation, "vorticity"), 0, [](Vec3) { return -5e-4; }),
              1e-15);
    for (const Filter filter : {Filter::binomial3, Filter::binomial5, Filter::box7}) {
      EXPECT_LT(
          largest_error(simulation, whole_field(simulation, "velocity", filter), 1, flow.initial_velocity[1]),
          1e-15);
    }
  }
}

TEST(Stencils, HighOrdersAreOfSecondOrderAtAWall) {
  Case flow = exact_box(2, {5, 9, 1});
  flow.numerics.derivative_order = 4;
  flow.initial_velocity = formulas({"1e-3 * y * (9 - y)", "0", "0"});
  Simulation simulation(flow);
  EXPECT_LT(largest_error(simulation, whole_field(simulation, "vorticity"), 0,
                          [](Vec3 p) { return 1e-3 * (2 * p.y - 9); }),
            1e-15);
}

TEST(Stencils, FiltersDampAWaveByTheirTransferFunctions) {
  constexpr int size = 11;
  constexpr double k = two_pi / size;
  Simulation simulation(taylor_green_box(size, 2));
  const Region thinned{{{1, 0, 2}, {11, 10, 9}}, {3, 2, 4}};
  for (const auto& entry : {std::pair{Filter::binomial3, std::pow(cos(k / 2), 2)},
                            std::pair{Filter::binomial5, std::pow(cos(k / 2), 4)},
                            std::pair{Filter::box7, sin(3.5 * k) / (7 * sin(k / 2))}}) {
    const double gain = std::pow(entry.second, 3);
    EXPECT_LT(largest_error(simulation, simulation.field<double>("velocity", thinned, entry.first), 0,
                            [&](Vec3 p) { return gain * simulation.flow().initial_velocity[0](p); }),
              1e-16);
    EXPECT_LT(largest_error(
                  simulation, simulation.field<double>("vorticity", thinned, entry.first), 2,
                  [&](Vec3 p) { return gain * 0.02 * sin(k) * sin(k * p.x) * sin(k * p.y) * cos(k * p.z); }),
              1e-16);
  }
}

TEST(Stencils, PiecesOfALargeGridJoinWithoutSeams) {
  Case flow = exact_box(2, {701, 811, 1}, true);
  const double a = 40 * two_pi / 701, b = 50 * two_pi / 811;
  flow.initial_velocity = formulas({"0.01 * sin(b * y)", "0.01 * sin(a * x)", "0"}, {{"a", a}, {"b", b}});
  Simulation simulation(flow);
  const NamedField<double> field = whole_field(simulation, "vorticity", Filter::binomial3);
  const auto part = [](double k, double x) { return 0.01 * sin(k) * (1 + cos(k)) / 2 * cos(k * x); };
  EXPECT_LT(largest_error(simulation, field, 0, [&](Vec3 p) { return part(a, p.x) - part(b, p.y); }), 1e-14);
  EXPECT_TRUE(
      std::ranges::equal(whole_field(simulation, "vorticity").values,
                         std::span(simulation.device_field<double>("vorticity").get(), field.values.size())));
}

// The tiles are run as a GPU's threads would run them, but one after another.
TEST(Stencils, TilesGiveWhatThePatchGivesAtAnyExtents) {
  Dice dice(5);
  for (int trial = 0; trial < 24; ++trial) {
    const int radius = 1 + trial % 3;
    const Int3 size{dice.between(1, 37), dice.between(1, 19), trial % 4 == 0 ? 1 : dice.between(2, 9)};
    const Int3 reach{radius, radius, trial % 8 == 0 ? 0 : radius};
    const CellBox cells = moved_by({{}, size}, {-3, 5, 2}), box = with_margin(cells, reach);
    std::vector<double> values(4 * volume(box.extents())), direct(values.size()), tiled(values.size());
    const Patch input(values.data(), box);
    for (double& value : values) value = dice.real(-1, 1);
    for_each_cell(box, [&](Int3 cell) { input(FlowPlane::walls, cell) = dice.one_in(12) ? solid_mark : 0; });
    for_each_cell(cells, [&](Int3 cell) {
      Derive{{direct.data(), box}, reach, Derived::vorticity}(Neighbourhood(input, cell), cell);
    });

    const StencilTiles tiles({input, 4, reach, cells});
    ASSERT_LE(tiles.bytes(), StencilTiles::most_bytes);
    for (int tile = 0; tile < volume(tiles.counts); ++tile) {
      std::vector<double> shared(tiles.bytes() / sizeof(double), NAN);
      Patch held;
      for (int thread = 0; thread < StencilTiles::threads; ++thread)
        held = tiles.load(tile, thread, shared.data());
      for (int thread = 0; thread < StencilTiles::threads; ++thread)
        tiles.apply(tile, thread, held, Derive{{tiled.data(), box}, reach, Derived::vorticity});
    }
    EXPECT_TRUE(tiled == direct) << "trial " << trial;
  }
}

TEST(Stencils, RefuseAnUnknownFieldAndARegionOutside) {
  Simulation simulation(exact_box(3, {4, 4, 4}));
  EXPECT_THROW(whole_field(simulation, "stream_function"), Error);
  EXPECT_THROW(whole_field(simulation, "vorticty"), Error);
  EXPECT_THROW(simulation.field<float>("velocity", {{{}, {5, 4, 4}}}), Error);
  EXPECT_TRUE(simulation.field<float>("vorticity", {}).values.empty());
}

TEST(ViscosityFields, FollowTheCaseAndItsModel) {
  Case flow = exact_box(2, {12, 12, 1});
  flow.initial_velocity = formulas({"0.003 * x + 0.002 * y", "-0.003 * y", "0"});
  flow.numerics.smagorinsky = 0.1;
  flow.viscosity_field = {Expression("0.1 + 0.01 * x", {})};
  Simulation simulation(flow);
  EXPECT_LT(largest_error(simulation, whole_field(simulation, "viscosity"), 0,
                          [](Vec3 at) { return 0.1 + 0.01 * at.x; }),
            1e-15);
  const auto smagorinsky = [](Vec3) { return 0.01 * std::hypot(0.006, 0.002); };
  EXPECT_LT(largest_error(simulation, whole_field(simulation, "eddy_viscosity"), 0, smagorinsky), 1e-15);

  flow.viscosity_field.reset();
  flow.numerics.is_vreman = true;
  flow.numerics.collision = "moments";
  flow.numerics.precision = "fp32";
  Simulation moments(flow);
  const auto vreman = [](Vec3) { return 0.025 * 9e-6 / std::sqrt(22e-6); };
  EXPECT_LT(largest_error(moments, whole_field(moments, "eddy_viscosity"), 0, vreman), 1e-9);
}

}  // namespace
}  // namespace ostro::testing
