// The pressure of an incompressible flow (Gresho and Sani 1987, Int. J. Numer. Methods Fluids 7, 1111):
//
//   div (grad p - a) = 0,    a = g - u . grad u + nu lap u
//
// with no flux of (grad p - a) through walls and inlets, and the outlets' own pressure.
#include <algorithm>
#include <cmath>

#include "setup/estimate/hydrostatics.hpp"
#include "solver/start/initial_flow.hpp"

namespace ostro {
namespace {

/// Beside a wall, that of the next cell.
double second_derivative(const Neighbourhood& at, int plane, int axis) {
  const int below = at.clearance(axis, -1, 2), above = at.clearance(axis, 1, 2);
  if (below + above < 2) return 0;
  const int middle = below == 0 ? 1 : above == 0 ? -1 : 0;
  return at(plane, axis, middle - 1) + at(plane, axis, middle + 1) - 2 * at(plane, axis, middle);
}

PatchArray find_acceleration(const InitialFlow& start, const Case& flow, const Units& units,
                             double viscosity) {
  const int dimensions = start.dimensions();
  const Int3 reach = start.grid.split().margin(InitialFlow::margin);
  PatchArray acceleration = start.grid.make_patch(dimensions);
  start.grid.for_each([&, forcing = unbalanced_acceleration(flow.acceleration, units)](Int3 cell) {
    if (!start.is_fluid(cell)) return;
    const Neighbourhood at(start.flow, cell);
    const VelocityGradient gradient(at, reach);
    for (int b = 0; b < dimensions; ++b) {
      double sum = forcing[b](flow.domain.center_of(cell)) / units.acceleration();
      for (int a = 0; a < dimensions; ++a) {
        sum += viscosity * second_derivative(at, FlowPlane::velocity + b, a) -
               at(FlowPlane::velocity + a) * gradient.of[a][b];
      }
      acceleration(b, cell) = sum;
    }
  });

  // With the last bits rounded off the fluxes add up exactly, so a closed region's sources cancel exactly.
  const std::span values(acceleration.data, dimensions * acceleration.plane_size);
  double largest = 1e-200;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  const double quantum =
      std::ldexp(0x1p-44, std::ilogb(std::ranges::max(start.grid.split().ranks->each(largest))));
  for (double& value : values) value = quantum * std::nearbyint(value / quantum);
  start.grid.refresh_margin(acceleration, dimensions);
  return acceleration;
}

}  // namespace

void set_consistent_pressure(const InitialFlow& start, const Case& flow, const Units& units,
                             double viscosity) {
  start.grid.refresh_margin(start.flow.from_plane(FlowPlane::velocity), 3);
  const PatchArray marks = start.link_marks(), pressure = start.grid.make_patch(1);
  bool has_outlet = false;
  {
    const PatchArray acceleration = find_acceleration(start, flow, units, viscosity);
    start.grid.for_each([&](Int3 cell) {
      if (!start.is_fluid(cell)) return;
      start.for_each_open_face(cell, [&](int axis, int sign) {
        pressure(0, cell) -=
            sign * (acceleration(axis, cell) + acceleration(axis, cell + sign * axis_step(axis))) / 2;
      });
    });
    for (const PortLink& link : start.ports) {
      if (!link.is_held_face()) continue;
      has_outlet = true;
      marks(0, link.cell) += held_face_mark;
      pressure(0, link.cell) += 2 * link.value / 3;
      for (int axis = 0; axis < start.dimensions(); ++axis)
        pressure(0, link.cell) += link.c[axis] * acceleration(axis, link.cell);
    }
  }
  if (!start.grid.solve(marks, pressure).converged) {
    if (flow.numerics.automatic.start) return;
    throw Error(ExitCode::bad_input, "no pressure was found that is consistent with this velocity; give one",
                {flow.domain_where.file, 0, "initial.pressure"});
  }

  double level = 0;
  if (!start.grid.split().ranks->any(has_outlet)) {
    level = start.grid.sum([&](Int3 cell) { return pressure(0, cell); }) /
            start.grid.sum([&](Int3 cell) { return start.is_fluid(cell) ? 1.0 : 0.0; });
  }
  start.grid.for_each(
      [&](Int3 cell) { start.flow(FlowPlane::density, cell) = 3 * (pressure(0, cell) - level); });
}

}  // namespace ostro
