#include "io/fields/mesh_fields.hpp"

#include <algorithm>
#include <utility>

#include "solver/measure/field_kinds.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

/// Runs that are read together, and the box around them.
struct MeshSlab {
  std::span<const MeshRun> runs;
  CellBox box;
};

std::vector<MeshSlab> slabs_of_part(const MeshPart& part) {
  constexpr std::int64_t most_cells = 1 << 21;
  std::vector<MeshSlab> slabs;
  for (const MeshRun& run : part.runs) {
    const CellBox own{run.first, run.first + Int3{run.length, 1, 1}};
    CellBox box = slabs.empty() ? own : slabs.back().box;
    for (int axis = 0; axis < 3; ++axis) {
      box.begin[axis] = std::min(box.begin[axis], own.begin[axis]);
      box.end[axis] = std::max(box.end[axis], own.end[axis]);
    }
    if (slabs.empty() || volume(box.extents()) > most_cells) {
      slabs.push_back({{&run, 1}, own});
    } else {
      slabs.back() = {{slabs.back().runs.data(), &run + 1}, box};
    }
  }
  return slabs;
}

/// Divides a box into those whose samples lie a stride apart. A cell that the mesh's edge cuts may have its
/// sample elsewhere.
std::vector<CellBox> evenly_sampled(const LevelMesh& mesh, int halvings, const CellBox& box) {
  std::array<std::vector<int>, 3> cuts;
  for (int axis = 0; axis < 3; ++axis) {
    const MeshAxis& along = mesh.axes.at(axis);
    for (int cell = box.begin[axis]; cell <= box.end[axis]; ++cell) {
      if (cell == box.begin[axis] || cell == box.end[axis] ||
          along.sample(halvings, cell) - along.sample(halvings, cell - 1) != along.stride)
        cuts.at(axis).push_back(cell);
    }
  }
  const auto corner = [&](Int3 cut) { return Int3{cuts[0][cut.x], cuts[1][cut.y], cuts[2][cut.z]}; };
  std::vector<CellBox> boxes;
  for_each_cell({{}, {int(cuts[0].size()) - 1, int(cuts[1].size()) - 1, int(cuts[2].size()) - 1}},
                [&](Int3 cut) {
                  boxes.push_back({corner(cut), corner(cut + Int3{1, 1, 1})});
                });
  return boxes;
}

/// Copies a field that spans `box` into those of the slab's cells that lie there.
template <class Real>
void copy_into_slab(const NamedField<Real>& field, const CellBox& box, const MeshSlab& slab,
                    std::vector<Real>& values) {
  if (field.values.empty()) return;
  const Domain grid{.cells = box.extents()};
  for (const MeshRun& run : slab.runs) {
    const CellBox row = common_cells(box, {run.first, run.first + Int3{run.length, 1, 1}});
    if (holds_no_cell(row)) continue;
    const std::int64_t place = run.number - slab.runs.front().number + row.begin.x - run.first.x;
    std::copy_n(&field.values[grid.number_of(row.begin - box.begin) * field.components],
                row.extents().x * field.components, &values[place * field.components]);
  }
}

template <class Real>
std::vector<Real> read_slab(Simulation& simulation, const LevelMesh& mesh, int level, const MeshSlab& slab,
                            const FieldKind& kind, Filter filter) {
  Ranks& ranks = *simulation.flow().execution.ranks;
  const LevelPlan& plan = simulation.plan(level);
  const std::string& name = kind.name;
  const std::int64_t count = slab.runs.back().number + slab.runs.back().length - slab.runs.front().number;
  std::vector<Real> values(count * kind.components(plan.domain.dimensions));
  const Int3 stride{mesh.axes[0].stride, mesh.axes[1].stride, mesh.axes[2].stride};
  if (volume(stride) == 1) {
    const Int3 shift = mesh.sample(plan.halvings, slab.box.begin) - plan.first - slab.box.begin;
    CellBox own = common_cells(moved_by(slab.box, shift), simulation.shares(level)[ranks.rank()]);
    if (holds_no_cell(own)) own = {};
    copy_into_slab(simulation.level_field<Real>(level, name, {own}, filter), moved_by(own, -shift), slab,
                   values);
    if (ranks.count() > 1) ranks.merge(std::span(values));
    return values;
  }
  // The sample of a thinned cell may lie just across an interface.
  for (const CellBox& box : evenly_sampled(mesh, plan.halvings, slab.box)) {
    const Int3 one{1, 1, 1};
    const Region samples{
        {mesh.sample(plan.halvings, box.begin), mesh.sample(plan.halvings, box.end - one) + one}, stride};
    copy_into_slab(simulation.gather_field<Real>(name, samples, filter, plan.halvings), box, slab, values);
  }
  return values;
}

/// Returns for each corner the sum over the fluid cells around it.
template <class Real>
std::vector<Real> sum_at_corners(const LevelMesh& mesh, const MeshPart& part,
                                 const std::vector<std::uint8_t>& solid, int components,
                                 const std::vector<Real>& cells) {
  std::vector<Real> sums(part.corner_count * components), row;
  for (const MeshRun& run : part.runs) {
    const auto first = cells.begin() + run.number * components;
    row.assign(first, first + std::int64_t{run.length} * components);
    for (int x = 0; x < run.length; ++x)
      if (solid[run.number + x] != 0) std::fill_n(&row[std::size_t(x) * components], components, Real(0));
    const std::array corners = mesh.corners_of(part, run);
    for (const std::int64_t corner : std::span(corners).first(mesh.corner_steps.size())) {
      Real* target = &sums[corner * components];
      for (std::size_t k = 0; k < row.size(); ++k) target[k] += row[k];
    }
  }
  return sums;
}

/// The same for all parts. A coarse corner on an interface also takes the fine cells, which count twice since
/// they are half as far away.
template <class Real>
std::vector<std::vector<Real>> sum_at_corners(const LevelMesh& mesh,
                                              const std::vector<std::vector<std::uint8_t>>& solid,
                                              int components, const std::vector<std::vector<Real>>& cells) {
  std::vector<std::vector<Real>> sums;
  for (std::size_t level = 0; level < mesh.parts.size(); ++level) {
    const MeshPart& part = mesh.parts[level];
    sums.push_back(sum_at_corners(mesh, part, solid[level], components, cells[level]));
    for (const CornerTie& tie : part.ties) {
      for (int k = 0; tie.is_same_point && k < components; ++k)
        sums[part.parent][tie.coarse * components + k] += 2 * sums[level][tie.fine * components + k];
    }
  }
  return sums;
}

/// What the cells without a value hold.
template <class Real>
Real blank_value(const MeshField<Real>& field, const std::vector<std::vector<std::uint8_t>>& blank) {
  for (std::size_t level = 0; level < blank.size(); ++level) {
    if (const auto cell = std::ranges::find(blank[level], 1); cell != blank[level].end())
      return field.cells[level][cell - blank[level].begin()];
  }
  return 0;
}

/// Turns the sums at a part's corners into means. Those of the coarser level must be means already.
template <class Real>
void take_corner_means(const LevelMesh& mesh, std::size_t level,
                       const std::vector<std::vector<Real>>& weights, Real blank, MeshField<Real>& field) {
  const MeshPart& part = mesh.parts[level];
  const int components = field.components;
  std::vector<Real>& values = field.corners[level];
  std::vector<Real> counts = weights[level];
  std::int64_t last_tied = -1;
  for (const CornerTie& tie : part.ties) {
    if (weights[part.parent][tie.coarse] == 0) continue;
    if (std::exchange(last_tied, tie.fine) != tie.fine) {
      std::fill_n(&values[tie.fine * components], components, Real(0));
      counts[tie.fine] = 0;
    }
    counts[tie.fine] += 1;
    for (int k = 0; k < components; ++k)
      values[tie.fine * components + k] += field.corners[part.parent][tie.coarse * components + k];
  }
  for (std::int64_t corner = 0; corner < part.corner_count; ++corner) {
    for (Real& value : std::span(values).subspan(corner * components, components))
      value = counts[corner] > 0 ? value / counts[corner] : blank;
  }
}

/// Gives each corner that has no fluid around it the mean of its solid cells.
template <class Real>
void fill_solid_corners(const LevelMesh& mesh, const std::vector<std::vector<Real>>& fluid_weights,
                        MeshField<Real>& field) {
  for (std::size_t level = 0; level < mesh.parts.size(); ++level) {
    const MeshPart& part = mesh.parts[level];
    const std::vector<std::uint8_t> none(part.cell_count);
    const std::vector<Real> counts =
        sum_at_corners(mesh, part, none, 1, std::vector<Real>(part.cell_count, 1));
    const std::vector<Real> sums = sum_at_corners(mesh, part, none, field.components, field.cells[level]);
    for (std::size_t k = 0; k < sums.size(); ++k) {
      const std::size_t corner = k / field.components;
      if (fluid_weights[level][corner] == 0 && counts[corner] > 0)
        field.corners[level][k] = sums[k] / counts[corner];
    }
  }
}

}  // namespace

template <class Real>
MeshFields<Real>::MeshFields(Simulation& simulation, const LevelMesh& mesh,
                             const std::vector<std::string>& names, Filter filter)
    : has_motion(has_moving_bodies(simulation.flow())) {
  const bool is_first = simulation.flow().execution.ranks->is_first();
  const int dimensions = simulation.flow().domain.dimensions;
  const auto read = [&]<class Value>(const FieldKind& kind, std::vector<std::vector<Value>>& parts) {
    for (int level = 0; level < simulation.level_count(); ++level) {
      std::vector<Value>& all = parts.emplace_back();
      if (is_first) all.reserve(mesh.parts[level].cell_count * kind.components(dimensions));
      for (const MeshSlab& slab : slabs_of_part(mesh.parts[level])) {
        const std::vector<Real> values = read_slab<Real>(simulation, mesh, level, slab, kind, filter);
        if (is_first) all.insert(all.end(), values.begin(), values.end());
      }
    }
  };
  for (const FieldKind& kind : field_kinds(simulation.flow())) {
    if (kind.name == "solid") {
      read(kind, solid);
    } else if (std::ranges::count(names, kind.name) > 0) {
      read(kind,
           fields.emplace_back(MeshField<Real>{kind.name, kind.components(dimensions), kind.is_temperature()})
               .cells);
    }
  }
  if (std::ranges::none_of(fields, &MeshField<Real>::is_temperature)) return;
  read(field_kind_named(temperature_mask_name, simulation.flow()), without_temperature);
  for (std::vector<std::uint8_t>& part : without_temperature)
    for (std::uint8_t& cell : part) cell = 1 - cell;
}

template <class Real>
void MeshFields<Real>::fill_corners(const LevelMesh& mesh) {
  for (const bool of_temperatures : {false, true}) {
    const std::vector<std::vector<std::uint8_t>>& blank = of_temperatures ? without_temperature : solid;
    if (blank.empty()) continue;
    std::vector<std::vector<Real>> ones;
    for (const MeshPart& part : mesh.parts) ones.emplace_back(part.cell_count, Real(1));
    const std::vector<std::vector<Real>> weights = sum_at_corners(mesh, blank, 1, ones);
    ones.clear();
    for (MeshField<Real>& field : fields) {
      if (field.is_temperature != of_temperatures) continue;
      field.corners = sum_at_corners(mesh, blank, field.components, field.cells);
      for (std::size_t level = 0; level < mesh.parts.size(); ++level)
        take_corner_means(mesh, level, weights, of_temperatures ? blank_value(field, blank) : 0, field);
      if (has_motion) fill_solid_corners(mesh, weights, field);
    }
  }
}

template struct MeshFields<float>;
template struct MeshFields<double>;

}  // namespace ostro
