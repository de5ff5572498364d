// Each pair of neighbouring cells gives a difference of psi, and the field is the one that fits them all
// best. That is Poisson's equation with the vorticity as its source and the flow itself as its boundary
// values, so it needs none for inlets, and no constant for each body. Solid cells count as fluid at rest.
// Periodic faces are not joined, since psi jumps across them by the net flow.
#include "solver/measure/stream_function.hpp"

#include <cmath>

#include "solver/level/field_bytes.hpp"
#include "solver/start/host_grid.hpp"

namespace ostro {
namespace {

/// Gives the rise from a cell to the next along the axis.
double rise_of_stream_function(const Patch& flow, Int3 cell, int axis) {
  const int across = FlowPlane::velocity + 1 - axis;
  return (axis == 0 ? -0.5 : 0.5) * (flow(across, cell) + flow(across, cell + axis_step(axis)));
}

/// Gives the rise from the corner of the box to its first cell, by the velocity extrapolated to half-way.
double rise_from_corner(const Patch& flow, Int3 cells) {
  const auto half_way = [&](int plane) {
    const double first = flow(plane, Int3{});
    double value = first;
    for (int axis = 0; axis < 2; ++axis)
      value -= cells[axis] > 1 ? (flow(plane, axis_step(axis)) - first) / 4 : 0;
    return value;
  };
  return (half_way(FlowPlane::velocity) - half_way(FlowPlane::velocity + 1)) / 2;
}

PatchArray solve_stream_function(FlowReader& reader) {
  GridSplit split = reader.split();
  split.periodic = {};
  Device& device = reader.grid().device;
  HostGrid host(split, reader.grid(), device.threads());
  const PatchArray flow = host.make_patch(FlowPlane::density), marks = host.make_patch(1),
                   psi = host.make_patch(1);
  {
    std::vector<double> values(volume(split.share().extents()) * FlowPlane::density);
    const Patch own(values.data(), split.share());
    FieldRecipe recipe{reader.flow()};
    for (int plane = 0; plane < 3; ++plane)
      recipe.readouts.push_back({plane, 1, 1, 0, 8, own.from_plane(plane).data});
    reader.pieces().read(recipe, {split.share()});
    host.for_each([&](Int3 cell) {
      flow(FlowPlane::walls, cell) = solid_mark * own(FlowPlane::walls, cell);
      for (int plane = 1; plane < 3; ++plane) flow(plane, cell) = own(plane, cell);
    });
  }
  host.refresh_margin(flow, 3);

  host.for_each([&](Int3 cell) {
    for (int axis = 0; axis < 2; ++axis) {
      if (cell[axis] > 0) psi(0, cell) += rise_of_stream_function(flow, cell - axis_step(axis), axis);
      if (cell[axis] + 1 == split.cells[axis]) continue;
      psi(0, cell) -= rise_of_stream_function(flow, cell, axis);
      marks(0, cell) += link_mark(axis);
    }
  });
  const bool solved = host.solve(marks, psi).converged;  // It is unless the flow has diverged.
  double offset = split.share().contains({}) ? psi(0, Int3{}) - rise_from_corner(flow, split.cells) : 0;
  split.ranks->merge(std::span(&offset, 1));
  host.for_each([&](Int3 cell) { flow(1, cell) = solved ? psi(0, cell) - offset : NAN; });

  PatchArray kept(device, flow.box, 2);
  device.upload(kept.data, flow.data, 2 * flow.plane_size * sizeof(double));
  device.wait();
  return kept;
}

}  // namespace

FieldSource StreamFunction::source() {
  const HashSums flow = hash_field(level_, level_.populations());
  if (level_.ranks().any(kept_.data == nullptr || flow.low != kept_flow_.low ||
                         flow.high != kept_flow_.high)) {
    kept_ = {};
    kept_ = solve_stream_function(reader_);
    kept_flow_ = flow;
  }
  return {[this](const Patch& to, const CellBox& cells) {
            reader_.grid().kernels->for_each(cells, CopyPlanes{kept_, to, 2});
          },
          2};
}

}  // namespace ostro
