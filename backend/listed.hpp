// The parts of a step that the CPU's and the GPU's kernels share.
#pragma once

#include "backend/pass.hpp"
#include "boundary/link_rules.hpp"
#include "collision/site.hpp"
#include "collision/sponge.hpp"
#include "config_grid.h"
#include "streaming/pull.hpp"

namespace ostro {

/// Which kernels of a set are compiled: those without a force and an eddy viscosity, those with, or both.
enum class Variants { plain, general, both };

/// The compile-time choices of one set of kernels.
template <Lattice LatticeType, class CollisionType, class PrecisionType, bool is_general>
struct Scheme {
  using L = LatticeType;
  using Collision = CollisionType;
  using Precision = PrecisionType;
  using Real = typename Precision::Real;
  using Stored = typename Precision::Stored;
  static constexpr bool general = is_general;

  template <class Value>
  static OSTRO_INLINE void collide(Populations<L, Value>& f, const Site<Value>& site) {
    if constexpr (general) {
      if (site.spared_omega != 0) spare_shear_from_sponge<L>(f, site);
    }
    Collision::template collide<L, general>(f, site);
  }

  /// The layout with whatever the build knows of it put in as constants.
  static OSTRO_INLINE GridLayout known(GridLayout layout) {
    if constexpr (config::cells_x > 0) layout.cells.x = config::cells_x;
    if constexpr (config::cells_y > 0) layout.cells.y = config::cells_y;
    if constexpr (config::cells_z > 0) layout.cells.z = config::cells_z;
    if constexpr (L::dimensions == 2) layout.cells.z = 1;
    return layout;
  }

  static OSTRO_INLINE Real omega_along(const Medium& medium, int axis, int index) {
    return medium.has_sponge() ? static_cast<const Real*>(medium.omega_along[axis])[index]
                               : Real(medium.omega);
  }

  /// The shear rate of a cell in a layer across the last axis, given the rate of its column.
  static OSTRO_INLINE Real omega_in_layer(const Medium& medium, int layer, Real of_column) {
    return general ? smaller(of_column, omega_along(medium, L::dimensions - 1, layer)) : of_column;
  }

  /// The site of a cell outside the sponges and the zone, in one stage of a pass.
  static OSTRO_INLINE Site<Real> site(const Sweep& sweep, int stage = 0) {
    Site<Real> site{Real(sweep.medium.omega), Real(sweep.medium.omega_odd), {}};
    if constexpr (general) {
      site.smagorinsky = sweep.medium.smagorinsky;
      site.collision = sweep.medium.collision;
      site.spared_omega = sweep.medium.spared_omega;
      site.has_equal_rates = sweep.medium.has_equal_rates;
      const StepForce& force = sweep.rows.force[stage];
      unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
        site.force[axis] =
            sizeof(Real) == sizeof(float) ? Real(force.as_float[axis]) : Real(force.as_double[axis]);
      });
    }
    return site;
  }

  static OSTRO_INLINE Site<Real> site(const Sweep& sweep, Int3 cell) {
    Site<Real> found = site(sweep);
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      found.omega = smaller(found.omega, omega_along(sweep.medium, axis, cell[axis]));
    });
    return found;
  }

  /// The site of a cell that may lie in the zone, without its buoyancy.
  static OSTRO_INLINE Site<Real> site_in_zone(const Sweep& sweep, Int3 cell) {
    Site<Real> found = site(sweep, cell);
    if constexpr (general) {
      const Zone& zone = sweep.medium.zone;
      if (!zone.holds(sweep.layout, cell)) return found;
      const Place place = zone.place_of(sweep.layout, cell);
      if (zone.omega != nullptr) {
        found.omega = static_cast<const Real*>(zone.omega)[place];
        found.omega_odd = static_cast<const Real*>(zone.omega_odd)[place];
      }
      if (const auto* field = static_cast<const Real*>(zone.force)) {
        unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
          found.force[axis] = Real(sweep.rows.force->in_zone[axis]) * field[axis * zone.stride + place];
        });
      }
    }
    return found;
  }

  /// `place` is the cell's in a dense buffer.
  static OSTRO_INLINE void add_buoyancy(const Medium& medium, Place place, Site<Real>& site) {
    if constexpr (general) {
      const Buoyancy& buoyancy = medium.buoyancy;
      if (buoyancy.exists())
        buoyancy.add_to<L::dimensions, Real>(site.force, *buoyancy.excess_at<Real>(place));
    }
  }

  /// The site of any cell.
  static OSTRO_INLINE Site<Real> own_site(const Sweep& sweep, Int3 cell) {
    Site<Real> found = site_in_zone(sweep, cell);
    add_buoyancy(sweep.medium, sweep.layout.place_of(cell), found);
    return found;
  }
};

/// Records the flow that a step starts from. The buoyancy may have changed since that flow's collision, so
/// the one that is recorded here belongs to the next step's record.
template <class Real>
OSTRO_INLINE void record_probe(const Sweep& sweep, std::uint32_t slot, Int3 cell, const Moments<Real>& m) {
  sweep.rows.probes[slot] = {m.density, {m.velocity[0], m.velocity[1], m.velocity[2]}};
  if (const Buoyancy& buoyancy = sweep.medium.buoyancy; buoyancy.exists())
    sweep.rows.probed_excess[slot] = *buoyancy.excess_at<Real>(sweep.layout.place_of(cell));
}

/// The outer cells of a shell only serve the stages within a pass: the dense kernel has them right.
OSTRO_INLINE bool list_writes(const Sweep& sweep, const GridLayout& layout, Int3 cell) {
  return sweep.target.index != nullptr || has_cell(sweep.reserved, layout, cell);
}

template <Lattice L, class Precision>
OSTRO_INLINE void pull_listed(const GridLayout& layout, const Buffer& source, const RestingLinks& links,
                              Int3 cell, Populations<L, typename Precision::Real>& f) {
  Populations<L, typename Precision::Stored> pulled;
  pull<L>(layout, source, cell, links.bounced, pulled);
  if (links.slips) reflect_at_walls<L>(layout, source, cell, links.bounced, pulled);
  for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { f[i] = Precision::decode(pulled[i]); });
}

/// Comes after the cell's other links have put their populations into `f`; `linked` has a bit for each.
/// Finishes the resting links, adds their share to `tally`, and settles the mass that the walls have let
/// through.
template <Lattice L, class Precision>
OSTRO_INLINE void resolve_walls(const Sweep& sweep, const GridLayout& layout, const RestingLinks& links,
                                Int3 cell, std::uint32_t linked, Populations<L, typename Precision::Real>& f,
                                Tally& tally) {
  using Real = typename Precision::Real;
  const LinkTable& table = sweep.links;
  const Place place = sweep.source.place_of(layout, cell);
  const auto own = [&](int direction) OSTRO_LAMBDA {
    return Precision::decode(sweep.source.direction<typename Precision::Stored>(direction)[place]);
  };
  const auto curvature = [&](int i, Real q, Real outgoing, Real behind, Real left) OSTRO_LAMBDA {
    const Int3 c = velocity_of<L>(i);
    if ((linked >> opposite(i) & 1U) != 0 || layout.crosses_wall(cell, c)) return Real(0);
    const Real ahead = PopulationReader<L, Precision>{layout, sweep.source}(i, layout.neighbour(cell, c));
    const int before = count_bits(std::uint32_t(links.interpolated) & ((1U << RestingLinks::pair_of(i)) - 1));
    return wall_curvature(q, outgoing, behind, left, ahead,
                          table.memory.from(table.first_curvature + links.first_kappa + before));
  };
  const auto [force, lost] = meet_resting_wall<L>(f, links, table.wall_rule, table.kappas, own, curvature);

  if (links.wall_cell != RestingLinks::no_wall_cell) {
    const WallCell wall = table.wall_cells[links.wall_cell];
    Real all_lost = lost;
    double sliding = 0;
    if (wall.other_links != 0) {
      sliding = table.sliding[links.wall_cell];
      for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
        if (i > 0 && (wall.other_links >> i & 1U) != 0) all_lost += own(opposite(i)) - f[i];
      });
    }
    settle_wall_debt<L>(wall, table.memory, all_lost + sliding, f[0]);
  }
  const Surface& surface = table.surfaces[links.surface];
  // Each link's force lies along the link, so all pass through the cell's centre.
  if (links.tallied) tally_force(tally, surface, to_real(cell + sweep.origin) - surface.pivot, force);
}

/// Link number `index`: gives its incoming population and adds its share to `tally`. A probe or a drain gives
/// nothing.
template <Lattice L, class Precision>
OSTRO_INLINE auto resolve_link(const Sweep& sweep, const GridLayout& layout, Link link,
                               const LinkTerms& terms, Int3 cell, std::uint32_t index, Tally& tally) {
  using Reader = PopulationReader<L, Precision>;
  using Real = typename Precision::Real;
  const Reader f{layout, sweep.source};
  if (LinkRule(link.rule) == LinkRule::probe) {
    record_probe(sweep, terms.signal, cell, f.moments(cell));
    return Real(0);
  }
  const Surface& surface = sweep.links.surfaces[link.surface];
  if (LinkRule(link.rule) == LinkRule::drain) {
    tally_link(tally, surface, {}, {}, terms, 0, debt_rate_at_port * sweep.links.memory.before[terms.signal]);
    return Real(0);
  }

  const LinkContext<L, Reader> at{f, link, cell, velocity_of<L>(link.direction),
                                  f(opposite(link.direction), cell)};
  const auto tau = [&]() OSTRO_LAMBDA {
    if (const Zone& zone = sweep.medium.zone; zone.omega != nullptr && zone.holds(layout, cell))
      return Real(1) / static_cast<const Real*>(zone.omega)[zone.place_of(layout, cell)];
    const bool is_spared = sweep.medium.spared_omega != 0;
    return Real(1) / (is_spared ? Real(sweep.medium.omega)
                                : Scheme<L, void, Precision, false>::site(sweep, cell).omega);
  };
  const Real incoming = apply_link_rule(at, surface, terms, sweep.links.wall_rule, sweep.rows.signals,
                                        sweep.links.memory, index, tau);
  if (link.tallied) tally_link(tally, surface, cell + sweep.origin, at.c, terms, incoming, at.outgoing);
  return incoming;
}

}  // namespace ostro
