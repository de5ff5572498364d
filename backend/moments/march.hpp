// What the dense kernels for stored moments share. They march along the last axis, a layer at a time:
//
//   read a layer -> spread along x -> (move) -> turn_to_middle -> (move) -> Column::feed -> collide -> write
//
// Only the two moves differ between a CPU and a GPU. Faces across the middle and the last axis are mirrors,
// so slip faces cost nothing. All other boundaries are left to the shell.
#pragma once

#include "backend/listed.hpp"
#include "backend/moments/codecs.hpp"
#include "core/precision.hpp"

namespace ostro {

/// Rates and forces come from the same place as those of populations.
template <Lattice L>
using MomentSites = Scheme<L, void, Fp32, true>;

template <Lattice L>
inline constexpr int x_lines = 3 * middle_orders<L>;
inline constexpr int middle_lines = 9;

/// A row or a layer to read, which may lie one past an end of the grid.
struct Fetched {
  int index;
  bool is_mirrored;

  static OSTRO_INLINE Fetched at(int index, int size, bool is_periodic) {
    if (index >= 0 && index < size) return {index, false};
    return {(index < 0) == is_periodic ? size - 1 : 0, !is_periodic};
  }
};

/// Turns a cell into its mirror image across an axis.
template <int axis, Lattice L, class Value>
OSTRO_INLINE void mirror(CellMoments<L, Value>& m) {
  m.velocity(axis) = -m.velocity(axis);
  for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA {
    if constexpr ((a == axis) != (b == axis)) m.stress(a, b) = -m.stress(a, b);
  });
}

/// The lines are numbered 3 b + c, by their orders along the other axes.
template <Lattice L, class Value>
OSTRO_INLINE void spread_along_x(const CellMoments<L, Value>& m, Line<Value> (&lines)[x_lines<L>]) {
  Value h[3][middle_orders<L>][3];
  close_moments(m, h);
  unroll<x_lines<L>>([&]<int n>() OSTRO_LAMBDA {
    lines[n] = spread(h[0][n / 3][n % 3], h[1][n / 3][n % 3], h[2][n / 3][n % 3]);
  });
}

/// Collects along x, and spreads along the middle axis into lines numbered 3 a + c. On a flat lattice they
/// stay at rest.
template <Lattice L, class Value>
OSTRO_INLINE void turn_to_middle(const Line<Value> (&arrived)[x_lines<L>],
                                 Line<Value> (&lines)[middle_lines]) {
  unroll<middle_lines>([&]<int n>() OSTRO_LAMBDA {
    constexpr int a = n / 3, c = n % 3;
    if constexpr (L::dimensions == 3) {
      lines[n] = spread(collect<a>(arrived[c]), collect<a>(arrived[3 + c]), collect<a>(arrived[6 + c]));
    } else {
      lines[n].rest = collect<a>(arrived[c]);
    }
  });
}

/// What a layer knows of its own twist: its velocities, and their differences within it.
template <class Value>
struct LayerTwist {
  Value velocity[2];     ///< Along x and the middle axis.
  Value last_across[2];  ///< The difference of the last component along those axes.
  Value within;          ///< Twist::part for those two axes.
};

/// What a march remembers of the last two layers at one place.
template <Lattice L, class Value, bool has_twist>
struct Column {
  /// For each line: what leaves the last layer upward, what enters it so, and its zeroth moment so far.
  Value leaving[last_lines<L>], entering[last_lines<L>], zeroth[last_lines<L>];
  LayerTwist<Value> before;  ///< Its last_across include the velocities of the layer before it.

  /// Takes the lines that have arrived along the middle axis, and gives the moments of the layer before.
  OSTRO_INLINE CellMoments<L, Value> feed(const Line<Value> (&arrived)[middle_lines]) {
    Value raw[last_lines<L>][3];
    for_each_last_line<L>([&]<int n, int a, int b>() OSTRO_LAMBDA {
      const auto order = [&](int c) OSTRO_LAMBDA {
        return L::dimensions == 3 ? collect<b>(arrived[3 * a + c]) : arrived[3 * a + c].rest;
      };
      const Line<Value> fresh = spread(order(0), order(1), order(2));
      raw[n][0] = fused(Value(0.5), fresh.down, zeroth[n]);
      if constexpr (a + b < 2) {
        raw[n][1] = entering[n] - fresh.down;
        raw[n][2] = entering[n] + fresh.down;
        entering[n] = leaving[n];
      }
      zeroth[n] = fused(Value(0.5), leaving[n], fresh.rest);
      leaving[n] = fresh.up;
    });
    return arrived_moments<L>(raw);
  }

  /// Gives the twist of the layer before.
  OSTRO_INLINE Twist<L, Value> feed(const LayerTwist<Value>& layer) {
    constexpr int last = L::dimensions - 1;
    Twist<L, Value> twist{};
    if constexpr (has_twist) {
      if constexpr (last == 2) {
        twist.part[0] = before.within;
        before.within = layer.within;
      }
      unroll<last>([&]<int a>() OSTRO_LAMBDA {
        twist.part[Twist<L, Value>::index(a, last)] = before.last_across[a] - layer.velocity[a];
        before.last_across[a] = layer.last_across[a] + before.velocity[a];
        before.velocity[a] = layer.velocity[a];
      });
    }
    return twist;
  }
};

/// A site with each value in every lane.
template <class Value>
OSTRO_INLINE MomentSite<Value> in_all_lanes(const MomentSite<float>& site) {
  return {Value(site.omega),
          {Value(site.force[0]), Value(site.force[1]), Value(site.force[2])},
          Value(site.constant_squared),
          Value(site.spared_omega)};
}

}  // namespace ostro
