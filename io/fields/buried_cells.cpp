#include "io/fields/buried_cells.hpp"

#include <bit>
#include <functional>

#include "solver/measure/field_kinds.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

/// Returns the solid cells of a level's region, from all ranks.
CellMask solid_of_region(const Simulation& simulation, int level) {
  const Voxelization& geometry = simulation.geometry(level);
  CellMask solid(simulation.plan(level).domain.cells);
  for_each_row(geometry.share.owned, [&](int y, int z) {
    std::ranges::transform(geometry.solid.row(y, z), simulation.plan(level).region.row(y, z),
                           solid.row(y, z).begin(), std::bit_and());
  });
  geometry.share.ranks->merge(solid.words());
  return solid;
}

/// Calls visit(cell) for each cell that is set in `cells` and not in `except`.
template <class Visit>
void for_each_cell_but(const CellMask& cells, const CellMask& except, Visit visit) {
  for_each_row({{}, cells.extents()}, [&](int y, int z) {
    for (int word = 0; word < cells.row_words(); ++word) {
      for (CellMask::Word bits = cells.row(y, z)[word] & ~except.row(y, z)[word]; bits != 0; bits &= bits - 1)
        visit(Int3{word * CellMask::word_bits + std::countr_zero(bits), y, z});
    }
  });
}

bool holds_all_of(const CellMask& mask, const CellBox& box) {
  return mask.holds(box.begin) && mask.holds(box.end - Int3{1, 1, 1}) &&
         mask.count(box) == volume(box.extents());
}

}  // namespace

std::vector<CellMask> buried_cells(const Simulation& simulation) {
  const int count = simulation.level_count();
  const Int3 one{1, 1, 1}, step{1, 1, simulation.flow().domain.dimensions == 3 ? 1 : 0};
  std::vector<CellMask> all_solid(count), buried(count);
  const bool shows_bodies = std::ranges::any_of(simulation.flow().bodies, has_own_temperature);
  for (int level = count - 1; level >= 0; --level) {
    const LevelPlan& plan = simulation.plan(level);
    buried[level] = CellMask(plan.domain.cells);
    if (shows_bodies) continue;
    CellMask& solid = all_solid[level] = solid_of_region(simulation, level);
    for_each_cell_but(solid, plan.active, [&](Int3 cell) {
      for (int inner = level + 1; inner < count; ++inner) {
        const Int3 first = 2 * (cell + plan.first) - simulation.plan(inner).first;
        if (simulation.plan(inner).parent == level &&
            holds_all_of(all_solid[inner], {first, first + one + step}))
          return;
      }
      solid.clear(cell);
    });
    for_each_cell_but(solid, plan.active, [&](Int3 cell) {
      if (holds_all_of(solid, {cell - step, cell + one + step})) buried[level].set(cell);
    });
  }
  return buried;
}

}  // namespace ostro
