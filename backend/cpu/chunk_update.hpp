// The CPU's listed kernel: gather a chunk's cells, with what their links give, collide in packs, scatter.
#pragma once

#include "backend/cpu/pack.hpp"
#include "backend/listed.hpp"

namespace ostro::cpu::OSTRO_CPU_TARGET {

/// Most of its code does not depend on the collision, and is compiled once for the plain and the general
/// kernels.
template <Lattice L, class Precision>
class ChunkUpdate {
  using Real = typename Precision::Real;
  using Stored = typename Precision::Stored;
  using Value = Pack<Real>;

 public:
  template <class S>
  static void run(const Sweep& sweep, Chunk chunk) {
    ChunkUpdate update(sweep, chunk);
    update.find_cells();
    update.resolve_links();
    update.gather();
    update.turn_to_surface(-1);
    update.template find_sites<S>();
    update.template collide<S>();
    update.scatter();
  }

 private:
  using Grid = Scheme<L, void, Precision, false>;

  ChunkUpdate(const Sweep& sweep, Chunk chunk)
      : sweep_(sweep),
        layout_(Grid::known(sweep.layout)),
        chunk_(chunk),
        keys_(sweep.list.cells + chunk.first_cell),
        padded_(round_up<int>(int(chunk.cells), Value::lanes)) {}

  void find_cells() {
    for (unsigned k = 0; k < chunk_.cells; ++k) {
      cells_[k] = k > 0 && keys_[k] == keys_[k - 1] + 1 && keys_[k] % 32 != 0 ? cells_[k - 1] + Int3{1, 0, 0}
                                                                              : layout_.cell_of(keys_[k]);
      linked_[k] = 0;
    }
  }

  __attribute__((noinline)) void gather() {
    const GridLayout layout = layout_;
    const Buffer source = sweep_.source;
    for (int k = int(chunk_.cells); k < padded_; ++k) {
      for (auto& values : f_) values[k] = 0;
      omega_[k] = omega_odd_[k] = force_[0][k] = force_[1][k] = force_[2][k] = 0;
    }
    for (unsigned k = 0; k < chunk_.cells; ++k) {
      const Int3 cell = cells_[k];
      const RestingLinks resting =
          sweep_.list.resting != nullptr ? sweep_.list.resting[chunk_.first_cell + k] : RestingLinks{};
      Populations<L, Real> f;
      if (layout.is_inner(cell, L::dimensions)) {
        Populations<L, Stored> pulled;
        pull_inner<L>(layout, source, cell, resting.bounced, pulled);
        for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { f[i] = Precision::decode(pulled[i]); });
      } else {
        pull_listed<L, Precision>(layout, source, resting, cell, f);
      }
      const std::uint32_t linked = linked_[k];
      if (linked > 1) {
        for_each_direction<L>([&]<int i>() OSTRO_LAMBDA {
          if (i > 0 && (linked >> i & 1U) != 0) f[i] = f_[i][k];
        });
      }
      if (resting.has_wall()) {
        if (resting.tallied) turn_to_surface(resting.surface);
        resolve_walls<L, Precision>(sweep_, layout, resting, cell, linked, f, tally_);
      }
      for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { f_[i][k] = f[i]; });
    }
  }

  template <class S>
  void find_sites() {
    for (unsigned k = 0; k < chunk_.cells; ++k) {
      const Site<Real> site = S::own_site(sweep_, cells_[k]);
      omega_[k] = site.omega;
      if constexpr (S::general) omega_odd_[k] = site.omega_odd;
      for (int axis = 0; S::general && axis < 3; ++axis) force_[axis][k] = site.force[axis];
    }
  }

  __attribute__((noinline)) void resolve_links() {
    int k = 0;
    for (std::uint32_t index = chunk_.first_link; index < chunk_.first_link + chunk_.links; ++index) {
      const Link link = sweep_.links.links[index];
      if (link.tallied) turn_to_surface(link.surface);
      while (keys_[k] != link.cell) ++k;
      // A probe has direction 0, which no cell takes.
      f_[link.direction][k] = resolve_link<L, Precision>(sweep_, layout_, link, sweep_.links.terms[index],
                                                         cells_[k], index, tally_);
      linked_[k] |= 1U << link.direction;
    }
  }

  /// Hands in the tally so far, if it is another surface's.
  OSTRO_INLINE void turn_to_surface(int surface) {
    if (surface != surface_ && surface_ >= 0) {
      Tally& total = sweep_.rows.tallies[sweep_.links.surfaces[surface_].tally];
      for (int n = 0; n < Tally::size; ++n) {
        if (tally_.counts[n] != 0) __atomic_fetch_add(&total.counts[n], tally_.counts[n], __ATOMIC_RELAXED);
        tally_.counts[n] = 0;
      }
    }
    surface_ = surface;
  }

  template <class S>
  void collide() {
    Site<Value> site{Value(sweep_.medium.omega),   Value(sweep_.medium.omega_odd), {},
                     sweep_.medium.smagorinsky,    sweep_.medium.collision,        sweep_.medium.spared_omega,
                     sweep_.medium.has_equal_rates};
    for (int k = 0; k < padded_; k += Value::lanes) {
      Populations<L, Value> f;
      for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { f[i] = load(&f_[i][k]); });
      site.omega = load(&omega_[k]);
      if constexpr (S::general) site.omega_odd = load(&omega_odd_[k]);
      for (int axis = 0; S::general && axis < 3; ++axis) site.force[axis] = load(&force_[axis][k]);
      S::collide(f, site);
      for_each_direction<L>([&]<int i>() OSTRO_LAMBDA { store(&collided_[i][k], f[i]); });
    }
  }

  void scatter() const {
    const Buffer target = sweep_.target;
    if (target.index != nullptr) {
      for (int i = 0; i < L::directions; ++i) {
        std::memcpy(target.direction<Stored>(i) + chunk_.first_cell, collided_[i],
                    chunk_.cells * sizeof(Stored));
      }
      return;
    }
    for (unsigned k = 0; k < chunk_.cells; ++k) {
      if (!list_writes(sweep_, layout_, cells_[k])) continue;
      const Place place = layout_.place_of(cells_[k]);
      for (int i = 0; i < L::directions; ++i) target.direction<Stored>(i)[place] = collided_[i][k];
    }
  }

  const Sweep& sweep_;
  const GridLayout layout_;
  const Chunk chunk_;
  const CellKey* keys_;
  const int padded_;  ///< To whole packs.
  Tally tally_;
  int surface_ = -1;  ///< Whose tally that is.
  Int3 cells_[chunk_size];
  std::uint32_t linked_[chunk_size];  ///< A bit for each direction that a link gives.
  alignas(64) Real f_[L::directions][chunk_size];
  alignas(64) Real omega_[chunk_size];
  alignas(64) Real omega_odd_[chunk_size];
  alignas(64) Real force_[3][chunk_size];
  alignas(64) Stored collided_[L::directions][chunk_size];
};

}  // namespace ostro::cpu::OSTRO_CPU_TARGET
