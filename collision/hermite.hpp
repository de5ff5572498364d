// A cell's Hermite moments h_abc = sum f H_a(c_x) H_b(c_y) H_c(c_z), with H_0 = 1, H_1 = c, H_2 = c^2 - 1/3.
//
// The transforms work in place and one axis at a time, three values at once (the "chimera" transform of Geier
// et al. 2015, Comput. Math. Appl. 70, 507). Along each axis the exponents 0, 1 and 2 take the places of the
// velocities 0, +1 and -1, so a lattice has exactly the moments that it has places for. A moment that nothing
// reads is never computed.
//
// The weights w have h_000 = 1 and no other moment. So the deviations f - w have the moments of f, and the
// density's deviation, which in He and Luo's model is only a pressure, has no part in any but the first.
#pragma once

#include "collision/stress.hpp"

namespace ostro {

/// The place of the moment with these exponents.
template <Lattice L>
OSTRO_INLINE constexpr int moment_place(Int3 exponents) {
  for (int axis = 0; axis < 3; ++axis) exponents[axis] = exponents[axis] == 2 ? -1 : exponents[axis];
  return direction_of<L>(exponents);
}

/// The place of the moment with one factor c along each of the given axes: <L, 0, 0, 1> is that of h_210.
template <Lattice L, int... axes>
inline constexpr int moment = [] {
  Int3 exponents;
  (++exponents[axes], ...);
  return moment_place<L>(exponents);
}();

/// The sum of the exponents of the moment in a place.
template <Lattice L, int place>
inline constexpr int moment_order = [] {
  const Int3 c = L::velocities[place];
  return (c.x + 3) % 3 + (c.y + 3) % 3 + (c.z + 3) % 3;
}();

namespace detail {
/// Three places that differ along one axis alone.
struct MomentLine {
  int axis, zero, plus, minus;
};

template <Lattice L>
inline constexpr int line_count = [] {
  int count = 0;
  for (const Int3 c : L::velocities) count += int(c.x > 0) + int(c.y > 0) + int(c.z > 0);
  return count;
}();

template <Lattice L>
inline constexpr auto moment_lines = [] {
  std::array<MomentLine, line_count<L>> lines{};
  int count = 0;
  for (int axis = 0; axis < L::dimensions; ++axis) {
    for (int i = 0; i < L::directions; ++i) {
      Int3 zero = L::velocities[i], minus = zero;
      if (zero[axis] != 1) continue;
      zero[axis] = 0;
      minus[axis] = -1;
      lines[count++] = {axis, direction_of<L>(zero), i, direction_of<L>(minus)};
    }
  }
  return lines;
}();

template <Lattice L, int n, class Value, class Body>
OSTRO_INLINE void visit_line(Populations<L, Value>& f, Body& body) {
  constexpr MomentLine line = moment_lines<L>[n];
  body(f[line.zero], f[line.plus], f[line.minus], line.axis);
}

template <Lattice L, bool backward, class Value, class Body, int... n>
OSTRO_INLINE void visit_lines(Populations<L, Value>& f, Body& body,
                              std::integer_sequence<int, n...> /*lines*/) {
  (visit_line<L, (backward ? line_count<L> - 1 - n : n)>(f, body), ...);
}

/// Calls body(zero, plus, minus, axis) for each line, axis by axis.
template <Lattice L, bool backward = false, class Value, class Body>
OSTRO_INLINE void for_each_line(Populations<L, Value>& f, Body body) {
  visit_lines<L, backward>(f, body, std::make_integer_sequence<int, line_count<L>>{});
}

/// Without corner velocities H_220 is not orthogonal to H_002, and operators that relax them at different
/// rates could amplify. So on D3Q19 the three moments of fourth order stand for h_220 + h_002 / 6 and the
/// like.
template <Lattice L, class Value>
OSTRO_INLINE void skew_fourth_order(Populations<L, Value>& h, double share) {
  if constexpr (L::dimensions == 3 && L::directions < 27) {
    ostro::unroll<3>([&]<int a>() OSTRO_LAMBDA {
      constexpr int b = (a + 1) % 3, c = (a + 2) % 3, place = moment<L, b, b, c, c>;
      h[place] = fused(Value(share), h[moment<L, a, a>], h[place]);
    });
  }
}
}  // namespace detail

template <Lattice L, class Value>
OSTRO_INLINE void to_hermite_moments(Populations<L, Value>& f) {
  detail::for_each_line<L>(f, [](Value& zero, Value& plus, Value& minus, int /*axis*/) OSTRO_LAMBDA {
    const Value second = plus + minus;
    zero = zero + second;
    plus = plus - minus;
    minus = second;
  });
  detail::for_each_line<L>(f, [](Value& zeroth, Value& /*first*/, Value& second, int /*axis*/)
                                  OSTRO_LAMBDA { second = fused(Value(-1.0 / 3), zeroth, second); });
  detail::skew_fourth_order<L>(f, 1.0 / 6);
}

template <Lattice L, class Value>
OSTRO_INLINE void from_hermite_moments(Populations<L, Value>& h) {
  detail::skew_fourth_order<L>(h, -1.0 / 6);
  detail::for_each_line<L>(h, [](Value& zeroth, Value& /*first*/, Value& second, int /*axis*/)
                                  OSTRO_LAMBDA { second = fused(Value(1.0 / 3), zeroth, second); });
  detail::for_each_line<L, true>(h,
                                 [](Value& zeroth, Value& first, Value& second, int /*axis*/) OSTRO_LAMBDA {
                                   const Value even = Value(0.5) * second;
                                   zeroth = zeroth - second;
                                   second = fused(Value(-0.5), first, even);
                                   first = fused(Value(0.5), first, even);
                                 });
}

/// The moments that the same distribution has when it moves faster by v.
template <Lattice L, class Value>
OSTRO_INLINE void boost_moments(Populations<L, Value>& h, const Value (&v)[3]) {
  detail::for_each_line<L>(h, [&v](Value& zeroth, Value& first, Value& second, int axis) OSTRO_LAMBDA {
    const Value boosted = fused(v[axis], zeroth, first);
    second = fused(v[axis], first + boosted, second);
    first = boosted;
  });
}

/// The density and velocity among the moments. Half the force counts in the velocity.
template <Lattice L, bool general, class Value>
OSTRO_INLINE Moments<Value> conserved_moments(const Populations<L, Value>& h, const Site<Value>& site) {
  Moments<Value> m{h[0], {Value(0), Value(0), Value(0)}};
  unroll<L::dimensions>([&]<int a>() OSTRO_LAMBDA {
    m.velocity[a] = general ? fused(Value(0.5), site.force[a], h[moment<L, a>]) : h[moment<L, a>];
  });
  return m;
}

}  // namespace ostro
