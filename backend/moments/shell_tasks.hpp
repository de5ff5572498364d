// What each stage of the shell does to one item, for both back ends. The link rules read the pool as they
// would a compact buffer of populations.
#pragma once

#include "backend/moments/wall_tasks.hpp"

namespace ostro {

template <Lattice L, class Codec>
class ShellTasks {
  using Access = MomentAccess<L, Codec>;
  using Cell = CellMoments<L, float>;
  using Walls = WallTasks<L, Codec>;

 public:
  /// Returns the surface to whose tally it has added, or no_surface.
  /// A stage that sums rows takes so many `lanes` from the item on.
  template <ShellStage stage, int lanes>
  static OSTRO_INLINE int run(const ShellJob& job, int item, Tally& tally) {
    const ShellTables& shell = job.shell;
    if constexpr (stage == ShellStage::expand) expand(job, item);
    if constexpr (stage == ShellStage::sum_hits || stage == ShellStage::sum_slides) {
      constexpr bool is_patch = stage == ShellStage::sum_hits;
      const int number = item / PairedValues::lanes;
      sum_rows<lanes>(shell, is_patch ? shell.patches[number].rows : node_numbered(shell, number).rows,
                      is_patch ? shell.hitting : sliding_of_patches(shell),
                      lanes == PairedValues::lanes ? 0 : item % PairedValues::lanes, shell.row_sums[number]);
    }
    if constexpr (stage == ShellStage::meet) {
      if (item >= shell.patch_count) return apply_link(job, item - shell.patch_count, tally);
      Walls::fit_patch(job, item);
    }
    if constexpr (stage == ShellStage::sharpen) return Walls::sharpen_patch(job, item, tally);
    if constexpr (stage == ShellStage::update) return update_cell(job, shell.listed[item], item, tally);
    if constexpr (stage == ShellStage::update_fragments) update_fragment(job, item);
    if constexpr (stage == ShellStage::brake) Walls::brake_face_cell(job, item);
    return no_surface;
  }

 private:
  /// Until its first step, a fragment has its parent's.
  static OSTRO_INLINE Cell moments_of_fragment(const ShellJob& job, const Fragment& fragment) {
    const double* stored = job.sweep.links.memory.before + fragment.memory;
    // NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself.
    if (stored[0] != stored[0]) return Access{job.moments}.read(fragment.parent);
    Cell m;
    unroll<Cell::count>([&]<int k>() OSTRO_LAMBDA { m.values[k] = float(stored[k]); });
    return m;
  }

  /// A node's lag keeps the sliding wall stable.
  static OSTRO_INLINE void hold_back(Cell& m, const Cell& before, float lag) {
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      m.velocity(axis) = fused(lag, before.velocity(axis) - m.velocity(axis), m.velocity(axis));
    });
  }

  static OSTRO_INLINE void expand(const ShellJob& job, Place place) {
    const ShellTables& shell = job.shell;
    const GridLayout& layout = job.sweep.layout;
    const CellKey key = place < shell.layout.shell_cells ? shell.keys[place] : hits_patch;
    const Cell m = place < shell.layout.shell_cells
                       ? Access{job.moments}.read(layout.place_of(layout.cell_of(key & ~hits_patch)))
                       : moments_of_fragment(job, shell.fragments[place - shell.layout.shell_cells]);
    Populations<L, float> f;
    to_populations(m, f);
    float* __restrict first = shell.pool + place;
    const std::size_t stride = shell.layout.stride;
    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { first[i * stride] = f[i]; });
    if ((key & hits_patch) == 0) return;
    PairedValues paired{};
    for_each_pair<L>([&]<int i, int back>()
                         OSTRO_LAMBDA { paired.forward[i / 2] = f[i], paired.back[i / 2] = f[back]; });
    shell.hitting[place] = paired;
  }

  static OSTRO_INLINE int apply_link(const ShellJob& job, std::uint32_t index, Tally& tally) {
    const Sweep& sweep = job.sweep;
    const Link link = sweep.links.links[index];
    const Int3 cell = sweep.layout.cell_of(link.cell);
    if (LinkRule(link.rule) == LinkRule::probe) {
      record_probe(sweep, sweep.links.terms[index].signal, cell,
                   Access{job.moments}.measured(sweep.layout.place_of(cell)));
      return no_surface;
    }
    const ShellTables& shell = job.shell;
    const float weight = shell.link_weights != nullptr ? shell.link_weights[index] : 1;
    Link plain = link;
    if (weight != 1) plain.tallied = 0;
    const float given =
        resolve_link<L, Fp32>(sweep, sweep.layout, plain, sweep.links.terms[index], cell, index, tally);
    shell.given[index] = given;
    if (shell.link_weights != nullptr) {
      const float flux =
          given - PopulationReader<L, Fp32>{sweep.layout, sweep.source}(opposite(link.direction), cell);
      shell.pool[shell.layout.flux(index)] = flux;
      if (link.tallied != plain.tallied)
        tally_link(tally, sweep.links.surfaces[link.surface], {}, {}, {}, double{weight} * flux, 0);
    }
    return link.tallied ? int(link.surface) : no_surface;
  }

  static OSTRO_INLINE int update_cell(const ShellJob& job, ListedCell listed, int number, Tally& tally) {
    const Sweep& sweep = job.sweep;
    const ShellTables& shell = job.shell;
    const GridLayout& layout = sweep.layout;
    const Int3 cell = layout.cell_of(listed.key);
    const RestingLinks resting = shell.resting != nullptr ? shell.resting[number] : RestingLinks{};
    const bool is_node = listed.node != ListedCell::no_node;
    Populations<L, float> f;
    if (is_node) {
      gather_node<L>(shell, int(listed.node), f);
    } else {
      pull_listed<L, Fp32>(layout, sweep.source, resting, cell, f);
    }
    const std::uint32_t linked = listed.links > 0 ? take_given(job, listed, f) : 0;
    if (resting.has_wall()) resolve_walls<L, Fp32>(sweep, layout, resting, cell, linked, f, tally);

    Cell m = arrived_moments<L>(f);
    auto site = MomentSite<float>::of(MomentSites<L>::own_site(sweep, cell));
    if (const Place place = layout.place_of(cell); shell.mixing.holds(place))
      site.mixing =
          StoredMoments::mixing(m, site.omega, MixingLengths::unit * float(*shell.mixing.at(place)));
    // A cut cell has no neighbours on one side, and the grid never resolves its flow.
    if (sweep.medium.is_vreman && !is_node) {
      StoredMoments::relax<true>(m, site,
                                 twist_of(job, cell, linked | std::uint32_t(resting.bounced), m, site.omega));
    } else {
      StoredMoments::relax<false>(m, site);
    }
    if (is_node) hold_back(m, Access{job.moments}.read(layout.place_of(cell)), shell.nodes[listed.node].lag);
    Access{sweep.target}.write(layout.place_of(cell), m,
                               rounding_seed(cell + sweep.origin, sweep.rows.force->step));
    return resting.tallied ? int(resting.surface) : no_surface;
  }

  /// Returns a bit for each direction that a link gives. A probe has direction 0, which no cell takes.
  static OSTRO_INLINE std::uint32_t take_given(const ShellJob& job, ListedCell listed,
                                               Populations<L, float>& f) {
    float given[L::directions];
    std::uint32_t linked = 0;
    for (std::uint32_t index = listed.first_link; index < listed.first_link + listed.links; ++index) {
      const unsigned direction = job.sweep.links.links[index].direction;
      given[direction] = job.shell.given[index];
      linked |= 1U << direction;
    }
    for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
      if (i > 0 && (linked >> i & 1U) != 0) f[i] = given[i];
    });
    return linked;
  }

  /// Differences are one-sided toward a direction from which nothing streams in. The cell's own strain stands
  /// in for such a one where the other of the two is central, so that a parallel flow has no eddy viscosity.
  static OSTRO_INLINE Twist<L, float> twist_of(const ShellJob& job, Int3 cell, std::uint32_t closed,
                                               const Cell& m, float omega) {
    const GridLayout& layout = job.sweep.layout;
    Triple<float> differences[L::dimensions];
    bool is_central[L::dimensions];
    unroll<L::dimensions>([&]<int axis>() OSTRO_LAMBDA {
      constexpr int upward = 2 * axis + 1;
      constexpr Int3 step = velocity<L, upward>();
      const bool has_below = (closed >> upward & 1U) == 0 && !layout.crosses_wall(cell, -step);
      const bool has_above = (closed >> (upward + 1) & 1U) == 0 && !layout.crosses_wall(cell, step);
      const auto at = [&](bool exists, Int3 toward) OSTRO_LAMBDA {
        return Access{job.moments}.velocity(layout.place_of(exists ? layout.neighbour(cell, toward) : cell));
      };
      is_central[axis] = has_below && has_above;
      differences[axis] = (is_central[axis] ? 1.0F : 2.0F) * (at(has_above, step) - at(has_below, -step));
    });
    Twist<L, float> twist;
    for_each_axis_pair<L>([&]<int a, int b>() OSTRO_LAMBDA {
      if constexpr (a != b) {
        const float sum = -6 * omega * m.stress(a, b);
        const float along_a = !is_central[a] && is_central[b] ? sum - differences[b][a] : differences[a][b];
        const float along_b = is_central[a] && !is_central[b] ? sum - differences[a][b] : differences[b][a];
        twist.part[Twist<L, float>::index(a, b)] = along_a - along_b;
      }
    });
    return twist;
  }

  static OSTRO_INLINE void update_fragment(const ShellJob& job, int number) {
    const Fragment& fragment = job.shell.fragments[number];
    if (!fragment.is_owned) return;
    const Sweep& sweep = job.sweep;
    Populations<L, float> f;
    gather_node<L>(job.shell, job.shell.node_count + number, f);
    Cell m = arrived_moments<L>(f);
    // A zone has values for fluid cells only.
    const unsigned row = fragment.parent / sweep.layout.pitch(), rows = sweep.layout.cells.y;
    const Int3 parent{int(fragment.parent % sweep.layout.pitch()), int(row % rows), int(row / rows)};
    StoredMoments::relax<false>(m, MomentSite<float>::of(MomentSites<L>::own_site(sweep, parent)));
    hold_back(m, moments_of_fragment(job, fragment), fragment.node.lag);
    unroll<Cell::count>([&]<int k>()
                            OSTRO_LAMBDA { sweep.links.memory.after[fragment.memory + k] = m.values[k]; });
  }
};

}  // namespace ostro
