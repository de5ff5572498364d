// Time averages of flows whose statistics are known.
#include <cstring>

#include "tests/fields/flows.hpp"

namespace ostro::testing {
namespace {

constexpr Vec3 swing{1e-3, -2e-3, 4e-3};

/// Takes eight samples of a whole period of mean + swing sin(phase), whose stresses are swing swing / 2.
void average_a_period(Simulation& simulation, const std::function<Vec3(Vec3)>& mean) {
  for (int sample = 0; sample < 8; ++sample) {
    const double wave = sin(two_pi * sample / 8);
    simulation.start_from([&](Vec3 p) { return FlowSample{mean(p) + wave * swing, 1e-4 * (p.y + wave)}; });
    simulation.add_to_averages();
  }
}

std::array<double, 6> stresses_of(Vec3 a) {
  return {a.x * a.x / 2, a.y * a.y / 2, a.z * a.z / 2, a.x * a.y / 2, a.y * a.z / 2, a.x * a.z / 2};
}

TEST(Averages, AreThoseOfAnOscillation) {
  for (const int dimensions : {2, 3}) {
    Case flow = exact_box(dimensions, {11, 9, dimensions == 3 ? 7 : 1});
    flow.bodies = {{.name = "block", .shape = Box{{2, 3, -1}, {5, 6, 9}}}};
    flow.execution.storage = dimensions == 3 ? Storage::sparse : Storage::dense;
    Simulation simulation(flow);
    EXPECT_EQ(
        largest_error(simulation, whole_field(simulation, "reynolds_stress"), 0, [](Vec3) { return 0; }), 0);
    simulation.add_to_averages();
    simulation.clear_averages();
    average_a_period(simulation, [](Vec3 p) { return Vec3{1e-3 * p.y, 0.01, 0}; });
    EXPECT_EQ(simulation.averaged_samples(), 8);

    const auto stresses = stresses_of({swing.x, swing.y, dimensions == 3 ? swing.z : 0});
    EXPECT_LT(largest_error(simulation, whole_field(simulation, "mean_velocity"), 0,
                            [](Vec3 p) { return 1e-3 * p.y; }),
              1e-16);
    EXPECT_LT(largest_error(simulation, whole_field(simulation, "mean_pressure"), 0,
                            [](Vec3 p) { return 1e-4 * p.y; }),
              1e-16);
    for (int k = 0; k < 6; ++k)
      EXPECT_LT(largest_error(simulation, whole_field(simulation, "reynolds_stress"), k,
                              [&](Vec3) { return stresses[k]; }),
                1e-19);

    const PlaneAverage plane = simulation.plane_averages(1).at(4);
    EXPECT_EQ(plane.position, 4.5);
    EXPECT_EQ(plane.fluid_cells, std::int64_t{8} * flow.domain.cells.z);
    EXPECT_NEAR(plane.velocity.x, 4.5e-3, 1e-16);
    EXPECT_NEAR(plane.pressure, 4.5e-4, 1e-16);
    for (int k = 0; k < 6; ++k) EXPECT_NEAR(plane.reynolds_stress[k], stresses[k], 1e-19);
    EXPECT_NEAR(simulation.plane_averages(0).at(9).reynolds_stress[0], stresses[0], 1e-19);
  }
}

TEST(Averages, CountStreaksAsFluctuationsInAPeriodicPlane) {
  Case flow = exact_box(3, {6, 5, 8});
  make_periodic(flow, 0);
  make_periodic(flow, 2);
  Simulation simulation(flow);
  average_a_period(simulation, [](Vec3 p) { return Vec3{0.02 + 3e-3 * sin(two_pi * p.z / 8), 0, 0}; });
  EXPECT_NEAR(simulation.plane_averages(1).at(2).reynolds_stress[0], (1e-6 + 9e-6) / 2, 1e-17);
}

TEST(Averages, OpenTheFirstSavedFormatAndRefuseOthers) {
  struct Saved {
    std::int64_t version = 1, samples = 4;
    double cells[2][6] = {{0.01, 0.02, 0.003, 4e-6, 8e-6, -2e-6}, {0.03, 0, 0, 0, 0, 0}};
  } saved;
  Simulation simulation(exact_box(2, {2, 1, 1}));
  const auto load = [&] {
    simulation.load_averages(
        [next = reinterpret_cast<const std::byte*>(&saved)](std::span<std::byte> bytes) mutable {
          std::memcpy(bytes.data(), std::exchange(next, next + bytes.size()), bytes.size());
        });
  };
  load();
  const PlaneAverage plane = simulation.plane_averages(0).at(0);
  EXPECT_NEAR(plane.velocity.y, 0.02, 1e-16);
  EXPECT_NEAR(plane.pressure, 0.001, 1e-16);
  EXPECT_NEAR(plane.reynolds_stress[1], 2e-6, 1e-19);
  EXPECT_NEAR(plane.reynolds_stress[3], -5e-7, 1e-19);
  saved.version = 2;
  EXPECT_THROW(load(), Error);
  EXPECT_EQ(simulation.averaged_samples(), 4);
}

}  // namespace
}  // namespace ostro::testing
