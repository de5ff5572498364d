// How moments are stored: as floats, or as 16-bit fixed-point numbers.
//
// A step changes a velocity by less than the last of 16 bits, and rounding to the nearest would lose that
// change again and again. So the conserved moments are rounded at random, up or down in proportion to their
// nearness. The random number is a hash of the cell and the step, so every back end draws the same.
#pragma once

#include "collision/stored_moments.hpp"
#include "core/layout.hpp"

namespace ostro {

struct Moments32 {
  static constexpr const char* name = "fp32";
  static constexpr bool is_fixed_point = false;
  using Stored = float;
  using Real = float;
};

struct Moments16 {
  static constexpr const char* name = "fp16";
  static constexpr bool is_fixed_point = true;
  using Stored = std::int16_t;
  using Real = float;

  /// What the last bit is worth. A density spans +-1/4, a velocity +-1/2 and a stress +-1/16.
  template <Lattice L>
  static OSTRO_INLINE constexpr double unit(int moment) {
    return moment == 0 ? 0x1p-17 : moment <= L::dimensions ? 0x1p-16 : 0x1p-19;
  }
  /// Values past the range wrap round, which wrecks the flow. One this near to it counts as diverged.
  static constexpr int wrecked = 30720;
};

template <class Precision>
concept MomentCodec = requires {
  Precision::is_fixed_point;
};

/// A cell's seed rises by the first along x, and by the last from step to step.
inline constexpr std::uint32_t seed_per_x = 0x9e3779b1, seed_per_y = 0x7feb352d, seed_per_z = 0x846ca68b,
                               seed_per_step = 0xc2b2ae35;

/// `cell` is the domain's.
OSTRO_INLINE std::uint32_t rounding_seed(Int3 cell, std::uint32_t step) {
  return cell.x * seed_per_x + cell.y * seed_per_y + cell.z * seed_per_z + step * seed_per_step;
}

/// Mixes a seed, or a vector of them. Taken as a signed number, the result is the dither times 2^32.
template <class Word>
OSTRO_INLINE Word mix_seed(Word seed) {
  seed = (seed ^ seed >> 15) * 0x2c1b3c6dU;
  return (seed ^ seed >> 12) * 0x297a2d39U;
}

/// Takes the stored numbers, converted to floats.
template <class Codec, Lattice L, class Value>
OSTRO_INLINE void decode_moments(CellMoments<L, Value>& m) {
  if constexpr (Codec::is_fixed_point) {
    unroll<CellMoments<L, Value>::count>(
        [&]<int k>() OSTRO_LAMBDA { m.values[k] = Value(Codec::template unit<L>(k)) * m.values[k]; });
  }
}

/// Leaves each fixed-point number in the low 16 bits of its float, since floats next to 1.5 * 2^23 are whole
/// numbers. `mixed` is the mixed seed, converted from a signed number.
template <class Codec, Lattice L, class Value>
OSTRO_INLINE void encode_moments(CellMoments<L, Value>& m, Value mixed) {
  if constexpr (Codec::is_fixed_point) {
    const Value dither = Value(0x1p-32) * mixed, whole(0x1.8p23);
    unroll<CellMoments<L, Value>::count>([&]<int k>() OSTRO_LAMBDA {
      const Value scale(1 / Codec::template unit<L>(k));
      m.values[k] =
          k <= L::dimensions ? fused(m.values[k], scale, dither) + whole : fused(m.values[k], scale, whole);
    });
  }
}

template <class Codec>
OSTRO_INLINE typename Codec::Stored stored_number(float encoded) {
  if constexpr (Codec::is_fixed_point) {
    return typename Codec::Stored(same_bits<std::uint32_t>(encoded));
  } else {
    return encoded;
  }
}

/// The moments of single cells in a dense buffer.
template <Lattice L, class Codec>
struct MomentAccess {
  using Stored = typename Codec::Stored;
  using Cell = CellMoments<L, float>;

  const Buffer& buffer;

  [[nodiscard]] OSTRO_INLINE float value(int moment, Place place) const {
    const auto number = float(buffer.direction<Stored>(moment)[place]);
    if constexpr (Codec::is_fixed_point) return float(Codec::template unit<L>(moment)) * number;
    return number;
  }
  [[nodiscard]] OSTRO_INLINE Triple<float> velocity(Place place) const {
    return {value(1, place), value(2, place), L::dimensions == 3 ? value(3, place) : 0.0F};
  }
  [[nodiscard]] OSTRO_INLINE Cell read(Place place) const {
    Cell m;
    unroll<Cell::count>([&]<int k>() OSTRO_LAMBDA { m.values[k] = value(k, place); });
    return m;
  }

  /// Writes the moments from `begin` up to `end`.
  template <int begin = 0, int end = Cell::count>
  OSTRO_INLINE void write(Place place, Cell m, std::uint32_t seed) const {
    encode_moments<Codec>(m, float(std::int32_t(mix_seed(seed))));
    unroll<end - begin>([&]<int k>() OSTRO_LAMBDA {
      buffer.direction<Stored>(begin + k)[place] = stored_number<Codec>(m.values[begin + k]);
    });
  }

  /// The density and the velocity as a measurement sees them. They are not numbers if the flow is wrecked.
  [[nodiscard]] OSTRO_INLINE Moments<float> measured(Place place) const {
    const auto checked = [&](int moment) OSTRO_LAMBDA {
      if constexpr (Codec::is_fixed_point) {
        const int number = buffer.direction<Stored>(moment)[place];
        if (number > Codec::wrecked || number < -Codec::wrecked) return same_bits<float>(0x7fc00000U);
      }
      return value(moment, place);
    };
    return {checked(0), {checked(1), checked(2), L::dimensions == 3 ? checked(3) : 0.0F}};
  }
};

}  // namespace ostro
