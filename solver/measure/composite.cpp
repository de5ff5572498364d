#include "solver/measure/composite.hpp"

#include <algorithm>

#include "solver/level_places.hpp"

namespace ostro {
namespace {

/// Adds one level to a composite, in slabs that need little memory.
class LevelBlender {
 public:
  LevelBlender(FlowReader& reader, FieldRecipe recipe, const Region& region, int halvings)
      : reader_(reader), plan_(reader.level().plan()), recipe_(std::move(recipe)), region_(region) {
    for (int axis = 0; axis < plan_.domain.dimensions; ++axis) {
      finer_[axis] = std::max(plan_.halvings - halvings, 0);
      coarser_[axis] = std::max(halvings - plan_.halvings, 0);
      if (finer_[axis] == 0 && region.stride[axis] % (1 << coarser_[axis]) == 0)
        stride_[axis] = region.stride[axis] >> coarser_[axis];
      weight_ /= 1 << finer_[axis];
    }
    points_ = points_within(region, cells_overlapping({plan_.first, plan_.first + plan_.domain.cells},
                                                      plan_.halvings, halvings, plan_.domain.dimensions));
    recipe_.readouts.push_back({.first_plane = FlowPlane::walls, .value_bytes = 1});
  }

  void add_to(Composite& composite) {
    std::vector<CellBox> slabs;
    if (!holds_no_cell(points_)) {
      constexpr std::int64_t most_cells = 1 << 21;
      const std::int64_t cells_per_point =
          divide_up(volume(cells_to_read(points_).extents()), volume(points_.extents()));
      for_each_slab(points_, most_cells / cells_per_point,
                    [&](const CellBox& slab) { slabs.push_back(slab); });
    }
    slabs.resize(std::ranges::max(reader_.level().ranks().each(slabs.size())));
    for (const CellBox& slab : slabs) add_slab(slab, composite);
  }

 private:
  /// The level's cells that overlap the points from `first` to `last`.
  [[nodiscard]] CellBox cells_under(Int3 first, Int3 last) const {
    CellBox cells;
    for (int axis = 0; axis < 3; ++axis) {
      const auto place = [&](Int3 point) {
        return (region_.box.begin[axis] + point[axis] * region_.stride[axis]) >> coarser_[axis];
      };
      cells.begin[axis] = std::max((place(first) << finer_[axis]) - plan_.first[axis], 0);
      cells.end[axis] =
          std::min(((place(last) + 1) << finer_[axis]) - plan_.first[axis], plan_.domain.cells[axis]);
    }
    return cells;
  }

  [[nodiscard]] Region cells_to_read(const CellBox& points) const {
    return holds_no_cell(points) ? Region{}
                                 : Region{cells_under(points.begin, points.end - Int3{1, 1, 1}), stride_};
  }

  void add_slab(const CellBox& points, Composite& composite) {
    const Region read = cells_to_read(points);
    const Int3 size = read.extents(), all = region_.extents();
    const int components = composite.components;
    values_.resize(volume(size) * components);
    vacant_.resize(volume(size));
    recipe_.readouts[0].values = values_.data();
    recipe_.readouts[1].values = vacant_.data();
    reader_.pieces().read(recipe_, read);

    const bool is_thinned = stride_ != Int3{1, 1, 1};
    for_each_cell(points, [&](Int3 point) {
      const std::int64_t target = number_in(all, point);
      for_each_cell(cells_under(point, point), [&](Int3 cell) {
        if (!plan_.is_active(cell)) return;
        Int3 offset = cell - read.box.begin;
        if (is_thinned) offset = {offset.x / stride_.x, offset.y / stride_.y, offset.z / stride_.z};
        const std::int64_t source = number_in(size, offset);
        if (vacant_[source] != 0) return;
        composite.fluid[target] += weight_;
        for (int k = 0; k < components; ++k)
          composite.values[target * components + k] += weight_ * values_[source * components + k];
      });
    });
  }

  FlowReader& reader_;
  const LevelPlan& plan_;
  FieldRecipe recipe_;
  Region region_;
  Int3 finer_, coarser_;  ///< By how many halvings the level is finer or coarser than the composite.
  Int3 stride_{1, 1, 1};  ///< The level is read with this.
  double weight_ = 1;
  CellBox points_;  ///< Those that overlap the level's box.
  std::vector<double> values_;
  std::vector<std::uint8_t> vacant_;
};

}  // namespace

CellBox points_within(const Region& region, const CellBox& box) {
  const CellBox cells = moved_by(common_cells(region.box, box), -region.box.begin);
  if (holds_no_cell(cells)) return {};
  return {Region{{{}, cells.begin}, region.stride}.extents(),
          Region{{{}, cells.end}, region.stride}.extents()};
}

Composite read_composite(FlowReaders& readers, const std::function<FieldRecipe(int level)>& recipe_of,
                         const Region& region, int halvings) {
  Composite composite;
  composite.fluid.resize(holds_no_cell(region.box) ? 0 : volume(region.extents()));
  for (int level = 0; level < std::ssize(readers); ++level) {
    FieldRecipe recipe = recipe_of(level);
    composite.components = recipe.readouts[0].components;
    composite.in_solids = recipe.readouts[0].in_solids;
    composite.values.resize(composite.fluid.size() * composite.components);
    LevelBlender(readers[level], std::move(recipe), region, halvings).add_to(composite);
  }
  return composite;
}

}  // namespace ostro
