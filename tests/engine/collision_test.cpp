// Properties that every collision operator must have, on every lattice and in both kinds of arithmetic.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <limits>

#include "collision/operators.hpp"
#include "tests/engine/random_case.hpp"

namespace ostro::testing {
namespace {

using State = std::vector<double>;

/// One operator on one lattice in one precision, behind plain doubles.
struct Operator {
  std::string name;
  int dimensions;
  std::vector<Int3> velocities;
  std::vector<double> weights;
  double rounding;
  State (*collide)(const State&, const Site<double>&);

  [[nodiscard]] double moment(const State& f, std::initializer_list<int> axes) const {
    double sum = 0;
    for (std::size_t i = 0; i < f.size(); ++i) {
      double term = f[i];
      for (const int axis : axes) term *= velocities[i][axis];
      sum += term;
    }
    return sum;
  }

  /// Returns the operator's own equilibrium, which may have terms beyond the second order.
  [[nodiscard]] State equilibrium_of(double density, Vec3 u) const {
    return collide(second_order_equilibrium(density, u), {1, 1, {}});
  }

  [[nodiscard]] State second_order_equilibrium(double density, Vec3 u) const {
    State f;
    for (std::size_t i = 0; i < velocities.size(); ++i) {
      const double cu = dot(to_real(velocities[i]), u);
      f.push_back(weights[i] * (density + 3 * cu + 4.5 * cu * cu - 1.5 * dot(u, u)));
    }
    return f;
  }

  [[nodiscard]] Vec3 random_vector(Dice& dice, double size) const {
    return {dice.real(-size, size), dice.real(-size, size), dimensions == 3 ? dice.real(-size, size) : 0};
  }

  [[nodiscard]] State random_state(Dice& dice, double size = 0.2) const {
    State f;
    for (const double w : weights) f.push_back(w * dice.real(-size, size));
    return f;
  }
};

template <class L, class Collision, class Real>
State collide_as(const State& before, const Site<double>& given) {
  Populations<L, Real> f;
  for (int i = 0; i < L::directions; ++i) f[i] = Real(before[i]);
  const Site<Real> site{Real(given.omega),
                        Real(given.omega_odd),
                        {Real(given.force[0]), Real(given.force[1]), Real(given.force[2])},
                        given.smagorinsky};
  if (given.force[0] != 0 || given.force[1] != 0 || given.smagorinsky != 0) {
    Collision::template collide<L, true>(f, site);
  } else {
    Collision::template collide<L, false>(f, site);
  }
  return State(f, f + L::directions);
}

std::vector<Operator> all_operators() {
  std::vector<Operator> all;
  Lattices::for_each([&]<class L>() {
    std::vector<double> weights(L::directions);
    std::ranges::transform(L::velocities, weights.begin(), [](Int3 c) { return weight_of<L>(c); });
    Collisions::for_each([&]<class Collision>() {
      TypeList<float, double>::for_each([&]<class Real>() {
        if constexpr (suits<Collision, L>)
          all.push_back({fmt::format("{}_{}_fp{}", L::name, Collision::name, 8 * sizeof(Real)),
                         L::dimensions,
                         {L::velocities.begin(), L::velocities.end()},
                         weights,
                         std::numeric_limits<Real>::epsilon(),
                         collide_as<L, Collision, Real>});
      });
    });
  });
  return all;
}

Site<double> random_site(Dice& dice, Vec3 force = {}) {
  return {dice.real(0.4, 1.95), dice.real(0.2, 1.9), {force.x, force.y, force.z}};
}

void PrintTo(const Operator& op, std::ostream* out) {
  *out << op.name;
}  // NOLINT(readability-identifier-naming)

class EveryOperator : public ::testing::TestWithParam<Operator> {
 protected:
  static constexpr int trials = 100;
  const Operator& op_ = GetParam();
  Dice dice_{1};
};

TEST_P(EveryOperator, KeepsMassAndAddsExactlyTheForce) {
  for (int trial = 0; trial < trials; ++trial) {
    const Vec3 force = trial % 2 == 0 ? Vec3{} : op_.random_vector(dice_, 1e-2);
    const State before = op_.random_state(dice_), after = op_.collide(before, random_site(dice_, force));
    EXPECT_NEAR(op_.moment(after, {}), op_.moment(before, {}), op_.rounding);
    for (int axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(op_.moment(after, {axis}), op_.moment(before, {axis}) + force[axis], op_.rounding);
    }
  }
}

TEST_P(EveryOperator, LeavesAnEquilibriumAlone) {
  for (int trial = 0; trial < trials; ++trial) {
    const State before = op_.equilibrium_of(dice_.real(-0.05, 0.05), op_.random_vector(dice_, 0.1));
    const State after = op_.collide(before, random_site(dice_));
    for (std::size_t i = 0; i < before.size(); ++i) EXPECT_NEAR(after[i], before[i], op_.rounding);
  }
}

TEST_P(EveryOperator, CommutesWithReflectionsAndAxisSwaps) {
  for (int trial = 0; trial < trials; ++trial) {
    const int a = dice_.between(0, op_.dimensions - 1), b = dice_.between(0, op_.dimensions - 1);
    const auto turn = [&](auto v) {  // This is a reflection if a and b are the same axis.
      std::swap(v[a], v[b]);
      if (a == b) v[a] = -v[a];
      return v;
    };
    const auto turned = [&](const State& f) {
      State image(f.size());
      for (std::size_t i = 0; i < f.size(); ++i) {
        image[std::ranges::find(op_.velocities, turn(op_.velocities[i])) - op_.velocities.begin()] = f[i];
      }
      return image;
    };
    const Vec3 force = op_.random_vector(dice_, 1e-2), other = turn(force);
    Site<double> site = random_site(dice_, force);
    site.smagorinsky = trial % 2 * 0.2;
    // Small departures from equilibrium are tried too, since a limiter would hide a fault in large ones.
    const State f = op_.random_state(dice_, trial % 4 < 2 ? 0.2 : 0.02),
                expected = turned(op_.collide(f, site));
    const State found =
        op_.collide(turned(f), {site.omega, site.omega_odd, {other.x, other.y, other.z}, site.smagorinsky});
    for (std::size_t i = 0; i < f.size(); ++i) EXPECT_NEAR(found[i], expected[i], op_.rounding);
  }
}

TEST_P(EveryOperator, HasTheMomentumFluxOfEulersEquationsInEquilibrium) {
  for (int trial = 0; trial < trials; ++trial) {
    const double density = dice_.real(-0.05, 0.05);
    const Vec3 u = op_.random_vector(dice_, 0.1);
    const State f = op_.equilibrium_of(density, u);
    for (int a = 0; a < op_.dimensions; ++a) {
      for (int b = 0; b < op_.dimensions; ++b)
        EXPECT_NEAR(op_.moment(f, {a, b}), (a == b ? density / 3 : 0) + u[a] * u[b], op_.rounding);
    }
  }
}

// A fluid that a force speeds up as a whole has no strain, and must gain no stress.
TEST_P(EveryOperator, LetsAForceMakeNoStress) {
  for (int trial = 0; trial < trials; ++trial) {
    const Vec3 u = op_.random_vector(dice_, 0.1), force = op_.random_vector(dice_, 1e-3), later = u + force;
    Site<double> site = random_site(dice_, force);
    site.smagorinsky = trial % 2 * 0.2;
    const State f = op_.collide(op_.equilibrium_of(0, u), site);
    for (int a = 0; a < op_.dimensions; ++a) {
      for (int b = 0; b < op_.dimensions; ++b)
        EXPECT_NEAR(op_.moment(f, {a, b}), later[a] * later[b], dot(force, force) + op_.rounding);
    }
  }
}

// The rate that the operator is seen to take must give nu = nu_0 + C^2 |S|, with S from that same rate.
TEST_P(EveryOperator, AddsSmagorinskysEddyViscosity) {
  for (int trial = 0; trial < trials; ++trial) {
    const double shear = dice_.real(2e-3, 1e-2), normal = dice_.real(-1e-2, 1e-2);
    State f;
    for (std::size_t i = 0; i < op_.velocities.size(); ++i) {
      const Int3 c = op_.velocities[i],
                 d = op_.dimensions == 3 ? Int3{c[trial % 3], c[(trial + 1) % 3], 0} : c;
      f.push_back(op_.weights[i] * (9 * d.x * d.y * shear + 4.5 * (d.x * d.x - d.y * d.y) * normal));
    }
    Site<double> site = random_site(dice_);
    site.smagorinsky = dice_.real(0.1, 0.3);
    const int a = op_.dimensions == 3 ? trial % 3 : 0, b = (a + 1) % op_.dimensions;
    const double omega = 1 - op_.moment(op_.collide(f, site), {a, b}) / shear;
    const double strain = 3 * omega * std::hypot(shear, normal);
    const double eddy_viscosity = site.smagorinsky * site.smagorinsky * strain;
    // Stored moments take the model's roots to three digits.
    const double rough = op_.name.find("moments") != std::string::npos ? 0.01 * eddy_viscosity : 0;
    EXPECT_NEAR((1 / omega - 1 / site.omega) / 3, eddy_viscosity, 50 * op_.rounding + rough);
  }
}

// Galilean invariance: the stress about the moving fluid relaxes at the shear rate, whatever its velocity.
TEST_P(EveryOperator, RelaxesShearStressAlikeInEveryFrame) {
  for (int trial = 0; trial < trials; ++trial) {
    const Vec3 u = op_.random_vector(dice_, 0.1);
    const double stress = dice_.real(-1e-2, 1e-2);
    State f = op_.equilibrium_of(0, u);
    for (std::size_t i = 0; i < f.size(); ++i)
      f[i] += 9 * op_.weights[i] * op_.velocities[i].x * op_.velocities[i].y * stress;
    const Site<double> site = random_site(dice_);
    EXPECT_NEAR(op_.moment(op_.collide(f, site), {0, 1}) - u.x * u.y, (1 - site.omega) * stress,
                op_.rounding);
  }
}

INSTANTIATE_TEST_SUITE_P(Collision, EveryOperator, ::testing::ValuesIn(all_operators()),
                         [](const auto& entry) { return entry.param.name; });

}  // namespace
}  // namespace ostro::testing
