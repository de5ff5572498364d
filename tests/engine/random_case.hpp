// Seeded cases that mix every kind of boundary, for tests that hold whatever the flow is.
#pragma once

#include <random>

#include "setup/case.hpp"

namespace ostro::testing {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  int between(int least, int most) { return least + int(engine_() % unsigned(most - least + 1)); }
  double real(double least, double most) { return least + (most - least) * double(engine_()) / 0x1p32; }
  bool one_in(int count) { return between(1, count) == 1; }

 private:
  std::mt19937 engine_;
};

/// Returns a box of fluid at rest in lattice units, with walls all round.
Case closed_box(int dimensions, Int3 cells, double tau = 0.8);
void make_periodic(Case& flow, int axis);
/// Gives the case a smooth initial flow of about `speed`, with no symmetry.
void stir(Case& flow, double speed);

/// The lattice, collision and precision cycle with the seed.
Case random_case(unsigned seed);
Case random_case(unsigned seed, const Numerics& scheme);

/// Returns why this build can use no GPU here, or an empty text if it can.
std::string why_no_gpu();

/// Returns each lattice, collision and precision that this build has kernels for. Seeds cycle through them.
std::vector<Numerics> built_schemes();

}  // namespace ostro::testing
