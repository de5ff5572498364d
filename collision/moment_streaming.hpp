// Streaming between stored moments, one axis at a time.
//
// D2Q9 and D3Q27 are products of the line {-1, 0, 1}. Along one axis three moments spread into three
// populations, these move, and each cell collects three moments again. Doing so for each axis in turn streams
// the whole lattice, and only the moments up to the second order need to be collected.
//
// The axes are x, the middle one and the last one. A flat lattice has no middle axis.
#pragma once

#include "collision/stress.hpp"

namespace ostro {

/// What a cell stores: its density's deviation, its velocity and its viscous stress, after the collision.
template <Lattice L, class Value>
struct CellMoments {
  static constexpr int dimensions = L::dimensions, count = dimensions == 2 ? 6 : 10;
  static constexpr int first_stress = 1 + dimensions;

  Value values[count];

  OSTRO_INLINE Value& density() { return values[0]; }
  OSTRO_INLINE Value& velocity(int axis) { return values[1 + axis]; }
  OSTRO_INLINE Value& stress(int a, int b) { return values[stress_index(a, b)]; }
  [[nodiscard]] OSTRO_INLINE const Value& density() const { return values[0]; }
  [[nodiscard]] OSTRO_INLINE const Value& velocity(int axis) const { return values[1 + axis]; }
  [[nodiscard]] OSTRO_INLINE const Value& stress(int a, int b) const { return values[stress_index(a, b)]; }

  /// For a <= b.
  static OSTRO_INLINE constexpr int stress_index(int a, int b) { return first_stress + b * (b + 1) / 2 + a; }
};

/// The orders of moments along the middle axis.
template <Lattice L>
inline constexpr int middle_orders = L::dimensions == 3 ? 3 : 1;

/// The populations of one line. Those that move are doubled, which saves the halving.
template <class Value>
struct Line {
  Value rest, up, down;
};

/// From the Hermite moments of orders 0, 1 and 2.
template <class Value>
OSTRO_INLINE Line<Value> spread(Value zeroth, Value first, Value second) {
  const Value moving = fused(Value(1.0 / 3), zeroth, second);
  return {zeroth - moving, moving + first, moving - first};
}

/// The raw moment of an order. The first and the second are doubled.
template <int order, class Value>
OSTRO_INLINE Value collect(const Line<Value>& line) {
  if constexpr (order == 0) return fused(Value(0.5), line.up + line.down, line.rest);
  return order == 1 ? line.up - line.down : line.up + line.down;
}

/// The Hermite moments h[a][b][c], by their orders along x, the middle axis and the last, of a cell whose
/// central moments above the second vanish. That is the recursion of Malaspinas (2015, arXiv:1505.06900).
template <Lattice L, class Value>
OSTRO_INLINE void close_moments(const CellMoments<L, Value>& m, Value (&h)[3][middle_orders<L>][3]) {
  constexpr int last = L::dimensions - 1;
  const Value ux = m.velocity(0), uz = m.velocity(last), ux2 = ux * ux, twice = ux + ux;
  // Moving to the frame at rest along x multiplies a term by 1, u and u^2, or by 0, 1 and 2 u if it has an x.
  const auto plain = [&]<int a>(Value term)
                         OSTRO_LAMBDA { return a == 0 ? term : (a == 1 ? ux : ux2) * term; };
  const auto with_x = [&]<int a>(Value term) OSTRO_LAMBDA { return a == 1 ? term : twice * term; };
  unroll<3>([&]<int a>() OSTRO_LAMBDA {
    // By the order along the middle axis, these are the parts with 0, 1 and 2 central indices along the last.
    Value none[3], one[3], two[3];
    none[0] = a == 1 ? ux : ux2 + m.stress(0, 0);
    one[0] = with_x.template operator()<a>(m.stress(0, last));
    two[0] = plain.template operator()<a>(m.stress(last, last));
    if constexpr (L::dimensions == 3) {
      const Value uy = m.velocity(1), xy = with_x.template operator()<a>(m.stress(0, 1));
      const Value yz = plain.template operator()<a>(m.stress(1, 2));
      none[1] = a == 0 ? uy : fused(uy, none[0], xy);
      none[2] = fused(uy, a == 0 ? uy : none[1] + xy, plain.template operator()<a>(m.stress(1, 1)));
      one[1] = a == 0 ? yz : fused(uy, one[0], yz);
      one[2] = uy * (one[1] + yz);
      two[1] = uy * two[0];
      two[2] = uy * two[1];
    }
    unroll<middle_orders<L>>([&]<int b>() OSTRO_LAMBDA {
      constexpr bool is_first = a + b == 0;
      h[a][b][0] = is_first ? m.density() : none[b];
      h[a][b][1] = is_first ? uz : fused(uz, none[b], one[b]);
      h[a][b][2] = fused(uz, is_first ? uz : h[a][b][1] + one[b], two[b]);
    });
  });
}

/// The lines that stream along the last axis: one for each pair of collected orders with a + b <= 2.
template <Lattice L>
inline constexpr int last_lines = L::dimensions == 3 ? 6 : 3;

/// Calls body<line, a, b>() for each of them.
template <Lattice L, class Body>
OSTRO_INLINE void for_each_last_line(Body&& body) {
  unroll<last_lines<L>>([&]<int line>() OSTRO_LAMBDA {
    constexpr int b = line < 3 ? 0 : line < 5 ? 1 : 2;
    body.template operator()<line, line - (b == 0 ? 0 : b == 1 ? 3 : 5), b>();
  });
}

/// Takes raw[line][c], collected along the last axis, for a + b + c <= 2. The stress is left with the
/// density's part in its normal components, which the collision drops.
template <Lattice L, class Value>
OSTRO_INLINE CellMoments<L, Value> arrived_moments(const Value (&raw)[last_lines<L>][3]) {
  constexpr int last = L::dimensions - 1;
  const Value half(0.5), quarter(0.25);
  CellMoments<L, Value> m;
  m.density() = raw[0][0];
  const Value ux = m.velocity(0) = half * raw[1][0], uz = m.velocity(last) = half * raw[0][1];
  m.stress(0, 0) = fused(-ux, ux, half * raw[2][0]);
  m.stress(last, last) = fused(-uz, uz, half * raw[0][2]);
  m.stress(0, last) = fused(-ux, uz, quarter * raw[1][1]);
  if constexpr (L::dimensions == 3) {
    const Value uy = m.velocity(1) = half * raw[3][0];
    m.stress(1, 1) = fused(-uy, uy, half * raw[5][0]);
    m.stress(0, 1) = fused(-ux, uy, quarter * raw[4][0]);
    m.stress(1, 2) = fused(-uy, uz, quarter * raw[3][1]);
  }
  return m;
}

// A cell at a boundary needs whole populations.

namespace detail {
/// The direction of the members of three lines, each 0 at rest, 1 up and 2 down.
template <Lattice L, int a, int b, int c>
inline constexpr int direction_in_lines = [] {
  const auto step = [](int member) { return member == 2 ? -1 : member; };
  return direction_of<L>(L::dimensions == 3 ? Int3{step(a), step(b), step(c)} : Int3{step(a), step(c), 0});
}();
}  // namespace detail

template <Lattice L, class Value>
OSTRO_INLINE void to_populations(const CellMoments<L, Value>& m, Populations<L, Value>& f) {
  constexpr int orders = middle_orders<L>;
  Value h[3][orders][3];
  close_moments(m, h);
  const auto in_place = [](Value& zeroth, Value& first, Value& second) OSTRO_LAMBDA {
    const Line<Value> line = spread(zeroth, first, second);
    zeroth = line.rest, first = line.up, second = line.down;
  };
  unroll<3 * orders>(
      [&]<int n>() OSTRO_LAMBDA { in_place(h[0][n / 3][n % 3], h[1][n / 3][n % 3], h[2][n / 3][n % 3]); });
  if constexpr (orders == 3)
    unroll<9>([&]<int n>()
                  OSTRO_LAMBDA { in_place(h[n / 3][0][n % 3], h[n / 3][1][n % 3], h[n / 3][2][n % 3]); });
  unroll<3 * orders>([&]<int n>() OSTRO_LAMBDA {
    constexpr int a = n % 3, b = n / 3;
    constexpr double undoubled = (a == 0 ? 1 : 0.5) * (b == 0 ? 1 : 0.5);
    const Line<Value> line = spread(h[a][b][0], h[a][b][1], h[a][b][2]);
    f[detail::direction_in_lines<L, a, b, 0>] = Value(undoubled) * line.rest;
    f[detail::direction_in_lines<L, a, b, 1>] = Value(undoubled / 2) * line.up;
    f[detail::direction_in_lines<L, a, b, 2>] = Value(undoubled / 2) * line.down;
  });
}

/// As arrived_moments gives them.
template <Lattice L, class Value>
OSTRO_INLINE CellMoments<L, Value> arrived_moments(const Populations<L, Value>& f) {
  const Moments<Value> conserved = moments_of<L>(f);
  const Stress<L, Value> stress = shear_stress_of<L, false>(f, conserved, Site<Value>{});
  CellMoments<L, Value> m;
  m.density() = conserved.density;
  unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA { m.velocity(axis) = conserved.velocity[axis]; });
  for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA { m.stress(a, b) = stress.part[a][b]; });
  return m;
}

}  // namespace ostro
