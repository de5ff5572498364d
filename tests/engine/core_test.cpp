// Lattices, codecs, layouts, cell sets and halo plans, each against its definition.
#include <gtest/gtest.h>

#include <cmath>

#include "core/lattice.hpp"
#include "core/precision.hpp"
#include "streaming/cell_sets.hpp"
#include "streaming/halo_plan.hpp"
#include "tests/engine/random_case.hpp"

namespace ostro::testing {
namespace {

TEST(Lattices, HaveTheMomentsOfAGaussianUpToFourthOrder) {
  Lattices::for_each([]<class L>() {
    constexpr double gaussian[] = {1, 0, 1.0 / 3, 0, 1.0 / 3};
    for_each_cell({{}, {5, 5, L::dimensions == 3 ? 5 : 1}}, [&](Int3 power) {
      if (power.x + power.y + power.z > 4) return;
      double sum = 0;
      for (const Int3 c : L::velocities)
        sum += weight_of<L>(c) * std::pow(c.x, power.x) * std::pow(c.y, power.y) * std::pow(c.z, power.z);
      EXPECT_NEAR(sum, gaussian[power.x] * gaussian[power.y] * gaussian[power.z], 1e-15) << L::name;
    });
  });
}

TEST(Lattices, PairTheirOppositesAndPackTheirTables) {
  Lattices::for_each([]<class L>() {
    for (int i = 0; i < L::directions; ++i) {
      EXPECT_EQ(L::velocities[opposite(i)], -L::velocities[i]);
      EXPECT_EQ(velocity_of<L>(i), L::velocities[i]);
      EXPECT_EQ(direction_of<L>(L::velocities[i]), i);
    }
  });
}

TEST(HalfPrecision, IsIeeeBinary16RoundedToNearestEven) {
  const auto value_of = [](int bits) {
    return bits < 1024 ? std::ldexp(float(bits), -24)
                       : std::ldexp(float(1024 + bits % 1024), bits / 1024 - 25);
  };
  for (int bits = 0; bits < 0x7c00; ++bits) {
    const float value = value_of(bits), tie = (value + value_of(bits + 1)) / 2;
    ASSERT_EQ(Fp16::widen(bits), value);
    ASSERT_EQ(Fp16::narrow(-value), bits | 0x8000);
    ASSERT_EQ(Fp16::narrow(tie), bits + bits % 2);
    ASSERT_EQ(Fp16::narrow(std::nextafter(tie, 0.0F)), bits);
    ASSERT_EQ(Fp16::narrow(std::nextafter(tie, HUGE_VALF)), bits + 1);
  }
  EXPECT_TRUE(std::isinf(Fp16::decode(Fp16::encode(2.0F))));
  EXPECT_TRUE(std::isnan(Fp16::decode(Fp16::encode(NAN))));
}

TEST(Layout, AddressesMoreThanFourBillionValues) {
  const GridLayout layout{{640, 640, 640}};
  const Int3 last{639, 639, 639};
  EXPECT_EQ(layout.place_of(last), 640U * 640 * 640 - 1);
  EXPECT_EQ(layout.cell_of(layout.key_of(last)), last);
  EXPECT_GT(18 * stride_for(layout.places()), std::int64_t{1} << 32);
}

Domain random_domain(Dice& dice) {
  return {.dimensions = 3,
          .cells = {dice.between(1, 70), dice.between(1, 9), dice.between(1, 9)},
          .periodic = {dice.one_in(2), dice.one_in(2), dice.one_in(2)}};
}

TEST(CellSets, DilationReachesExactlyTheCellsInRange) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Dice dice(seed);
    const Domain domain = random_domain(dice);
    const int reach = dice.between(0, 4);
    CellMask found(domain.cells), expected(domain.cells);
    for (int member = 0; member < 3; ++member) {
      const Int3 cell{dice.between(0, domain.cells.x - 1), dice.between(0, domain.cells.y - 1),
                      dice.between(0, domain.cells.z - 1)};
      found.set(cell);
      for_each_cell({cell - Int3{reach, reach, reach}, cell + Int3{reach + 1, reach + 1, reach + 1}},
                    [&](Int3 near) {
                      if (const auto image = domain.wrap(near)) expected.set(*image);
                    });
    }
    dilate(found, domain.periodic, reach);
    ASSERT_EQ(keys_of(found), keys_of(expected)) << seed;

    const std::vector<IndexWord> index = index_of(found);
    const GridLayout layout{domain.cells};
    Place place = 0;
    for (const CellKey key : keys_of(found))
      ASSERT_EQ((Buffer{nullptr, 0, index.data()}.place_of(layout, layout.cell_of(key))), place++);
  }
}

TEST(HaloPlan, FillsEveryHaloCellOnceFromItsOwner) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Dice dice(seed);
    const Domain domain = random_domain(dice);
    Int3 counts;
    for (int axis = 0; axis < 3; ++axis) counts[axis] = dice.between(1, std::min(3, domain.cells[axis]));
    const HaloPlan plan = plan_halos(domain, counts, dice.between(1, 5));

    std::vector<CellMask> filled;
    std::int64_t owned = 0, unfilled = 0;
    for (const BlockExtent& block : plan.blocks) {
      filled.emplace_back(block.layout.cells);
      owned += volume(block.owned.extents());
      unfilled += volume(block.stored.extents()) - volume(block.owned.extents());
    }
    for (const HaloTransfer& transfer : plan.transfers) {
      const BlockExtent &from = plan.blocks[transfer.from_block], &to = plan.blocks[transfer.to_block];
      for_each_cell({{}, transfer.extents}, [&](Int3 offset) {
        const Int3 source = from.stored.begin + transfer.from + offset,
                   target = to.stored.begin + transfer.to + offset;
        ASSERT_TRUE(from.owned.contains(source) && to.stored.contains(target) && !to.owned.contains(target));
        ASSERT_EQ(domain.wrap(target), source);
        ASSERT_FALSE(filled[transfer.to_block][transfer.to + offset]);
        filled[transfer.to_block].set(transfer.to + offset);
        --unfilled;
      });
    }
    EXPECT_EQ(owned, volume(domain.cells));
    EXPECT_EQ(unfilled, 0);
  }
}

}  // namespace
}  // namespace ostro::testing
