// The volumes that walls enclose, against their formulas.
#include <numbers>
#include <random>

#include "tests/geometry/fixtures.hpp"

namespace ostro::testing {
namespace {

double volume_on(const Domain& domain, const Body& body) {
  return checked_voxelize(domain, {body}).bodies[0].volume;
}

TEST(Volume, IsExactForBoxesAnywhere) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 200; ++trial) {
    const bool is_flat = trial % 4 == 0;
    const bool is_room = trial % 3 == 0;
    const bool wraps = trial % 5 == 0 && !is_room;
    const Domain domain = unit_domain({12, 12, is_flat ? 1 : 12}, {wraps, wraps, wraps && !is_flat});
    Box box;
    double exact = 1;
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      // Tenths of a cell put some faces through centres, and some on the cells' faces.
      const double side = (is_room ? 2.1 : 1) + 0.1 * double(random() % 40);
      box.min[axis] = (wraps ? 8 : 1) + 0.1 * double(random() % 35);
      box.max[axis] = box.min[axis] + side;
      exact *= side;
    }
    if (is_room) exact = double(volume(domain.cells)) - exact;
    ASSERT_NEAR(volume_on(domain, body_of(box, is_room)), exact, 2e-4) << "trial " << trial;
  }
}

TEST(Volume, CountsAPlateThatHoldsNoCell) {
  const Domain domain = unit_domain({8, 8, 8}, {true, true, false});
  EXPECT_NEAR(volume_on(domain, body_of(Box{{-1, -1, 3.6}, {9, 9, 3.9}})), 0.3 * 64, 1e-4);
}

TEST(Volume, OfASphereIsOfSecondOrder) {
  std::mt19937 random(9);
  for (const int across : {8, 16, 32, 64}) {
    const double radius = 0.5 * across;
    const double exact = 4 * std::numbers::pi / 3 * radius * radius * radius;
    double worst = 0;
    for (int trial = 0; trial < 8; ++trial) {
      const auto place = [&] { return radius + 1.5 + 0.01 * double(random() % 100); };
      const Body ball = body_of(Sphere{{place(), place(), place()}, radius});
      worst = std::max(
          worst, std::abs(volume_on(unit_domain({across + 4, across + 4, across + 4}), ball) / exact - 1));
    }
    std::printf("A sphere of %d cells: %.4f %%\n", across, 100 * worst);
    EXPECT_LT(worst, 1.0 / (across * across));
  }
}

}  // namespace
}  // namespace ostro::testing
