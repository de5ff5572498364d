#include "solver/measure/scalar_cells.hpp"

#include <algorithm>

namespace ostro {
namespace {

/// The sides of a cell on which fluid meets a solid.
int surface_marks(const Level& level, Int3 cell) {
  const CellMask& solid = level.geometry().solid;
  int marks = 0;
  for (int axis = 0; axis < level.domain().dimensions; ++axis) {
    for (const int sign : {-1, 1}) {
      const std::optional<Int3> next = level.domain().wrap(cell + sign * axis_step(axis));
      if (next && solid[*next] != solid[cell]) marks |= plate_mark(axis, sign);
    }
  }
  return marks;
}

}  // namespace

ScalarCells::ScalarCells(const Hierarchy& levels, FlowReaders& readers, const TransportMesh& mesh)
    : levels_(levels), readers_(readers), mesh_(mesh), marks_(mesh.places, solid_mark), held_(levels.size()) {
  for (int level = 0; level < levels.size(); ++level) mark_level(level);
  device_marks_ = {levels.coarsest().device(), marks_};
}

void ScalarCells::mark_level(int number) {
  const Level& level = levels_[number];
  const PaddedBox& box = mesh_.boxes[number];
  for_each_cell(level.share(), [&](Int3 cell) {
    const Place place = box.place_of(cell);
    if (mesh_.roles[place] == PlaceRole::none) return;
    marks_[place] = (level.geometry().solid[cell] ? body_mark : 0) |
                    (mesh_.roles[place] == PlaceRole::node ? surface_marks(level, cell) : 0);
  });
  for (const PlateCell& plate : cells_beside_plates(level)) {
    if (is_fluid(box.place_of(plate.cell))) marks_[box.place_of(plate.cell)] |= plate.marks;
  }
  std::vector<BodyRun>& held = held_[number].cells;
  for (const BodyRun& run : mesh_.body_runs[number]) {
    if (!levels_.flow().bodies[run.body].scalars.temperature) continue;
    bool continues = false;
    for (Int3 cell{run.begin, run.y, run.z}; cell.x < run.end; ++cell.x) {
      const bool is_own = level.share().contains(cell) && level.plan().is_active(cell);
      if (is_own) {
        marks_[box.place_of(cell)] = body_mark | surface_marks(level, cell);
        if (!continues) held.push_back({cell.y, cell.z, cell.x, cell.x, run.body});
        ++held.back().end;
      }
      continues = is_own;
    }
  }
}

void ScalarCells::forget_held_values() {
  for (HeldCells& held : held_) held.time.reset();
}

void ScalarCells::update_held_values(int level) {
  HeldCells& held = held_[level];
  const double time = levels_.coarsest().time();
  if (held.time && (!held.varies || held.time == time)) return;
  const Case& flow = levels_.flow();
  held.values.clear();
  held.varies = false;
  for (const BodyRun& run : held.cells) {
    const Body& body = flow.bodies[run.body];
    if (!body.scalars.temperature || !flow.heat) continue;
    held.varies |= body.scalars.temperature->uses_time();
    const int length = body.scalars.temperature->uses_position() ? 1 : run.end - run.begin;
    for (Int3 cell{run.begin, run.y, run.z}; cell.x < run.end; cell.x += length) {
      const Vec3 center = levels_[level].domain().center_of(cell);
      held.values.push_back(
          {cell, length, held_temperature(body, center, time).value_or(flow.heat->reference)});
    }
  }
  levels_[level].device().wait();
  held.on_device = {levels_[level].device(), held.values};
  held.time = time;
}

FieldSource ScalarCells::source(int level, int scalar, const double* values, double otherwise) const {
  return {[=, this](const Patch& to, const CellBox& cells) {
            readers_[level].grid().kernels->for_each(
                cells,
                ReadScalar{mesh_.boxes[level], device_marks_.data(), hiding(scalar), values, otherwise, to});
          },
          2};
}

FieldSource ScalarCells::present(int level, int scalar, const double* values) {
  FieldSource field = source(level, scalar, values);
  if (!is_temperature(scalar)) return field;
  update_held_values(level);
  field.read = [this, level, read = std::move(field.read)](const Patch& to, const CellBox& cells) {
    read(to, cells);
    const HeldCells& held = held_[level];
    const auto first_from = [&](int y, int z) {
      const auto row = [](const ValueRun& run) { return std::pair(run.first.z, run.first.y); };
      return int(std::ranges::lower_bound(held.values, std::pair(z, y), {}, row) - held.values.begin());
    };
    const CellBox entries{{first_from(cells.begin.y, cells.begin.z), 0, 0},
                          {first_from(cells.end.y, cells.end.z - 1), 1, 1}};
    readers_[level].grid().kernels->for_each(entries, FillRuns{held.on_device.data(), to, cells});
  };
  return field;
}

}  // namespace ostro
