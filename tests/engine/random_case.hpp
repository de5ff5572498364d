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

/// A box of fluid at rest in lattice units, with walls all round.
Case closed_box(int dimensions, Int3 cells, double tau = 0.8);
void make_periodic(Case& flow, int axis);
/// Smooth, with no symmetry, and about `speed` strong.
void stir(Case& flow, double speed);

/// The lattice, collision and precision go round with the seed.
Case random_case(unsigned seed);

/// Empty if there is a GPU that this build can use; else why not.
std::string why_no_gpu();

/// Each lattice, collision and precision that this build has kernels for. Seeds go round them.
std::vector<Numerics> built_schemes();

}  // namespace ostro::testing
