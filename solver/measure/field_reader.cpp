#include "solver/measure/field_reader.hpp"

#include <algorithm>
#include <cstring>

namespace ostro {
namespace {

int filter_radius(Filter filter) {
  return filter == Filter::none ? 0 : filter == Filter::binomial3 ? 1 : filter == Filter::binomial5 ? 2 : 3;
}

/// The least box that holds these points of a region.
CellBox cells_spanned(const Region& region, const CellBox& points) {
  if (holds_no_cell(points)) return {};
  const Int3 one{1, 1, 1};
  return {region.box.begin + times(points.begin, region.stride),
          region.box.begin + times(points.end - one, region.stride) + one};
}

}  // namespace

// A CPU's piece stays in its cache. A GPU's is large enough to hide the launches, if there is room.
FieldReader::FieldReader(GridDevice& on, const GridSplit& split, int derivative_order,
                         const FieldReader* other)
    : on_(on),
      split_(split),
      derivative_radius_(derivative_order / 2),
      most_cells_(on.device.backend() == "cpu"
                      ? 1 << 18
                      : std::clamp<std::int64_t>(on.device.free_bytes() / 512, 1 << 14, 1 << 21)),
      memory_(other != nullptr ? other->memory_
                               : std::make_shared<Memory>(Memory{Workspace(on.device), Workspace(on.device),
                                                                 Workspace(on.device)})) {}

// Without a margin a piece is a run of whole rows, which downloads at once. With one it is stout.
Int3 FieldReader::piece_extents(const Region& region, int margin) const {
  const Int3 all = region.extents();
  Int3 points = all, counts{1, 1, 1};
  for (;;) {
    const Int3 size = cells_spanned(region, {{}, points}).extents();
    if (volume(size + split_.margin(2 * margin)) <= most_cells_ || volume(points) == 1) return points;
    int axis = size.z > 1 && (margin == 0 || size.z >= size.y) ? 2 : 1;
    if (size[axis] == 1 || (margin > 0 && size.x > 8 * size[axis])) axis = 0;
    points[axis] = std::min(points[axis] - 1, divide_up(all[axis], ++counts[axis]));
  }
}

void FieldReader::mark_outside(const Patch& patch) const {
  for (int axis = 0; axis < split_.dimensions; ++axis) {
    if (split_.periodic[axis]) continue;
    CellBox below = patch.box, above = patch.box;
    below.end[axis] = 0;
    above.begin[axis] = split_.cells[axis];
    for (const CellBox& outside : {below, above})
      on_.kernels->for_each(outside, FillPlane{patch, solid_mark});
  }
}

void FieldReader::for_each_piece(const FieldSource& source, const Region& region, int margin,
                                 const PieceVisitor& visit) {
  const CellBox all{{}, region.extents()};
  const auto held_for = [&](const CellBox& points) {
    return holds_no_cell(points) ? CellBox{}
                                 : with_margin(cells_spanned(region, points), split_.margin(margin));
  };
  PatchExchange exchange(on_, split_, split_.ranks->each(held_for(all)));
  exchange.fetch(source.read, source.planes);
  if (holds_no_cell(all)) return;

  const Int3 size = piece_extents(region, margin);
  const Int3 counts{divide_up(all.end.x, size.x), divide_up(all.end.y, size.y), divide_up(all.end.z, size.z)};
  for_each_cell({{}, counts}, [&](Int3 piece) {
    const CellBox points = common_cells(all, moved_by({{}, size}, times(piece, size)));
    const Patch patch = memory_->input.patch(held_for(points), source.planes);
    mark_outside(patch);
    exchange.fill(patch, source.read);
    visit(patch, points);
  });
}

Patch FieldReader::transform(const FieldRecipe& recipe, const Patch& input) {
  const int radius = filter_radius(recipe.filter);
  if (recipe.derived == Derived::none && radius == 0) return input;
  const int planes = recipe.readouts[0].first_plane + recipe.readouts[0].components;
  Patch from = input, to = spare().patch(input.box, planes);
  CellBox cells = input.box;
  const auto apply = [&](int planes_read, Int3 reach, const StencilTask& task) {
    cells = with_margin(cells, -reach);
    on_.kernels->apply({from, planes_read, reach, cells}, task);
    std::swap(from, to);
  };
  if (recipe.derived != Derived::none) {
    const Int3 reach = split_.margin(derivative_radius_);
    apply(FlowPlane::density, reach, Derive{to, reach, recipe.derived});
  }
  for (int axis = 0; radius > 0 && axis < split_.dimensions; ++axis)
    apply(planes, radius * axis_step(axis), Smooth{to, planes, axis, radius, recipe.filter != Filter::box7});
  return from;
}

void FieldReader::download(const Patch& from, const Readout& readout, const Region& region,
                           const CellBox& points) {
  const Int3 size = points.extents(), all = region.extents();
  const std::size_t point_bytes = std::size_t(readout.components) * readout.value_bytes;
  const std::size_t bytes = volume(size) * point_bytes, row_bytes = size.x * point_bytes;
  Readout staged = readout;
  staged.values = memory_->output.room_for(std::int64_t(divide_up(bytes, sizeof(double))));
  on_.kernels->for_each({{}, size},
                        ThinOut{from, {cells_spanned(region, points).begin, size, region.stride}, staged});

  const auto target = [&](Int3 point) {
    return static_cast<std::byte*>(readout.values) + number_in(all, points.begin + point) * point_bytes;
  };
  if (target(size - Int3{1, 1, 1}) + point_bytes == target({}) + bytes)
    return on_.device.download(target({}), staged.values, bytes);
  downloaded_.resize(bytes);
  on_.device.download(downloaded_.data(), staged.values, bytes);
  for_each_cell({{}, {1, size.y, size.z}}, [&](Int3 row) {
    std::memcpy(target(row), &downloaded_[number_in(size, row) * point_bytes], row_bytes);
  });
}

void FieldReader::read(const FieldRecipe& recipe, const Region& region) {
  const int margin =
      filter_radius(recipe.filter) + (recipe.derived == Derived::none ? 0 : derivative_radius_);
  for_each_piece(recipe.source, region, margin, [&](const Patch& input, const CellBox& points) {
    const Patch result = transform(recipe, input);
    for (const Readout& readout : recipe.readouts) {
      if (recipe.stays_on_device) {
        on_.kernels->for_each(points,
                              ThinOut{result, {region.box.begin, region.extents(), region.stride}, readout});
      } else {
        download(result, readout, region, points);
      }
    }
  });
}

FlowSums FieldReader::sums(const FieldSource& flow, bool counts_covered) {
  const Int3 reach = split_.margin(derivative_radius_);
  FlowSums own, total;
  for_each_piece(flow, {split_.share()}, derivative_radius_, [&](const Patch& patch, const CellBox&) {
    const CellBox cells = with_margin(patch.box, -reach);
    own.add(on_.kernels->sum({patch, FlowPlane::density, reach, cells}, SumFlow{patch, reach}));
    if (counts_covered) own.covered_cells += on_.kernels->sum(cells, CountCovered{patch}).value();
  });
  for (const FlowSums& sums : split_.ranks->each(own)) {
    total.add(sums);
    total.covered_cells += sums.covered_cells;
  }
  return total;
}

}  // namespace ostro
