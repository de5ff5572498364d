// The profile that a flow along periodic axes is expected to reach, in a passage of any shape.
//
// The solution of lap(w) = -1, with w = 0 on walls, is the laminar profile of a straight duct. It also gives
// the distance from the walls, sqrt(|grad w|^2 + 2 w) - |grad w| (Tucker 1998, Appl. Math. Model. 22, 293),
// and the law of the wall turns that into a turbulent profile. A sliding wall adds Couette's flow, which is
// harmonic. Last, a projection turns the flow aside wherever it would run into a wall.
#include <algorithm>
#include <cmath>

#include "geometry/wall_volume.hpp"
#include "setup/estimate/periodic_flow.hpp"
#include "solver/start/initial_flow.hpp"

namespace ostro {
namespace {

class DevelopedFlow {
 public:
  DevelopedFlow(const InitialFlow& start, const Case& flow, const Scaling& scaling,
                const Voxelization& geometry)
      : start_(start),
        grid_(start.grid),
        flow_(flow),
        expected_(scaling.periodic),
        units_(scaling.units),
        geometry_(geometry) {}

  void set() {
    const double mean = set_profile();
    project();
    const double found = mean_of([&](Int3 cell) { return dot(velocity_at(cell), expected_.direction); });
    // A passage that is closed, or nearly so, would need a huge factor.
    if (!(found * mean > 0.05 * mean * mean)) return;
    grid_.for_each([&](Int3 cell) { set_velocity(cell, mean / found * velocity_at(cell)); });
  }

 private:
  /// Points the velocity along the drive, and returns its mean.
  double set_profile() {
    const PatchArray marks = start_.link_marks(), pushed = grid_.make_patch(1);
    grid_.for_each([&](Int3 cell) {
      if (!start_.is_fluid(cell)) return;
      pushed(0, cell) = 1;
      for (int face = 0; face < 2 * start_.dimensions(); ++face)
        marks(0, cell) += is_wall(cell, face) ? held_face_mark : 0;
    });
    const bool has_walls =
        grid_.sum([&](Int3 cell) { return marks(0, cell) >= held_face_mark ? 1.0 : 0.0; }) > 0;
    if (has_walls) grid_.solve(marks, pushed, {.tolerance = 1e-5});
    const PatchArray dragged = dragged_flow(marks);

    const auto shape = [&](Int3 cell) {
      return has_walls && is_turbulent() ? turbulent_shape(wall_distance(pushed, cell)) : pushed(0, cell);
    };
    const double dragged_mean = mean_of([&](Int3 cell) { return dragged(0, cell); });
    const double mean = expected_.mean_speed / units_.velocity() + (flow_.bulk_velocity ? 0 : dragged_mean);
    const double factor = (mean - dragged_mean) / mean_of(shape);
    grid_.for_each([&](Int3 cell) {
      if (start_.is_fluid(cell))
        set_velocity(cell, (dragged(0, cell) + factor * shape(cell)) * expected_.direction);
    });
    return mean;
  }

  /// The speed that the walls' sliding alone gives.
  [[nodiscard]] PatchArray dragged_flow(const Patch& marks) const {
    PatchArray speed = grid_.make_patch(1);
    const double slowest = expected_.slowest_wall / units_.velocity();
    const double slide = (expected_.fastest_wall / units_.velocity() - slowest) / 2;
    if (slowest == 0 && slide == 0) return speed;
    const auto hold = [&](Int3 cell, Vec3 velocity) {
      speed(0, cell) += 2 * dot(velocity, expected_.direction) / units_.velocity();
    };
    for_each_cell(grid_.split().share(), [&](Int3 cell) {
      for (int number = 0; start_.is_fluid(cell) && number < 2 * start_.dimensions(); ++number) {
        if (const Face& face = flow_.faces[number]; is_at_face(cell, number) && face.kind().is_wall())
          hold(cell, face.waveform(0) * evaluate(face.velocity, flow_.domain.center_of(cell)));
      }
    });
    for (const WallSliver& sliver : wall_slivers(geometry_))
      hold(sliver.link.cell, flow_.bodies[sliver.link.body].velocity);
    grid_.solve(marks, speed, {.tolerance = 1e-6});
    if (!is_turbulent() || slide == 0) return speed;

    // Turbulence moves most of the shear to the walls. In a channel, `across` runs evenly from -1 to 1.
    const double depth = expected_.depth / units_.spacing;
    grid_.for_each([&](Int3 cell) {
      const double across = std::clamp((speed(0, cell) - slowest) / slide - 1, -1.0, 1.0);
      const double left = turbulent_shape(depth * (1 - std::abs(across))) / turbulent_shape(depth);
      speed(0, cell) = slowest + slide * (1 + std::copysign(1 - left, across));
    });
    return speed;
  }

  /// Takes the gradient out of the velocity that makes its divergence, with no flow through any boundary.
  void project() {
    // With the last bits rounded off the fluxes add up exactly, so a closed region's sources cancel exactly.
    const double quantum =
        std::ldexp(0x1p-32, std::ilogb(std::max({expected_.mean_speed, std::abs(expected_.slowest_wall),
                                                 std::abs(expected_.fastest_wall), 1e-100}) /
                                       units_.velocity()));
    const PatchArray given = grid_.make_patch(3), potential = grid_.make_patch(1);
    grid_.for_each([&](Int3 cell) {
      for (int axis = 0; axis < 3; ++axis)
        given(axis, cell) = quantum * std::nearbyint(velocity_at(cell)[axis] / quantum);
    });
    grid_.refresh_margin(given, 3);
    const auto through_face = [&](Int3 cell, int axis, int sign) {
      return (given(axis, cell) + given(axis, cell + sign * axis_step(axis))) / 2;
    };
    grid_.for_each([&](Int3 cell) {
      if (!start_.is_fluid(cell)) return;
      start_.for_each_open_face(
          cell, [&](int axis, int sign) { potential(0, cell) -= sign * through_face(cell, axis, sign); });
    });
    grid_.solve(start_.link_marks(), potential, {.tolerance = 1e-4});
    grid_.for_each([&](Int3 cell) {
      if (!start_.is_fluid(cell)) return;
      Vec3 velocity;
      start_.for_each_open_face(cell, [&](int axis, int sign) {
        const double slope = sign * (potential(0, cell + sign * axis_step(axis)) - potential(0, cell));
        velocity[axis] += (through_face(cell, axis, sign) - slope) / 2;
      });
      set_velocity(cell, velocity);
    });
  }

  [[nodiscard]] double wall_distance(const Patch& laminar, Int3 cell) const {
    const double own = laminar(0, cell);
    Vec3 gradient;
    for (int face = 0; face < 2 * start_.dimensions(); ++face) {
      const int axis = face / 2, sign = face % 2 == 0 ? -1 : 1;
      const double beyond = start_.is_open(cell, axis, sign) ? laminar(0, cell + sign * axis_step(axis))
                            : is_wall(cell, face)            ? -own
                                                             : own;
      gradient[axis] += sign * beyond / 2;
    }
    return std::sqrt(dot(gradient, gradient) + 2 * std::max(own, 0.0)) - norm(gradient);
  }

  /// The speed in wall units at a distance in cells.
  [[nodiscard]] double turbulent_shape(double distance) const {
    const double per_metre = expected_.friction_velocity / flow_.viscosity;
    return speed_in_wall_units(distance * units_.spacing * per_metre, expected_.roughness * per_metre);
  }

  [[nodiscard]] bool is_turbulent() const { return expected_.friction_velocity > 0; }
  [[nodiscard]] bool is_at_face(Int3 cell, int face) const {
    const int axis = face / 2;
    return !flow_.domain.periodic[axis] && cell[axis] == (face % 2 == 0 ? 0 : flow_.domain.cells[axis] - 1);
  }
  [[nodiscard]] bool is_wall(Int3 cell, int face) const {
    if (is_at_face(cell, face)) return flow_.faces[face].kind().is_wall();
    return !start_.is_open(cell, face / 2, face % 2 == 0 ? -1 : 1);
  }

  [[nodiscard]] Vec3 velocity_at(Int3 cell) const {
    const Patch& flow = start_.flow;
    return {flow(FlowPlane::velocity, cell), flow(FlowPlane::velocity + 1, cell),
            flow(FlowPlane::velocity + 2, cell)};
  }
  void set_velocity(Int3 cell, Vec3 velocity) const {
    for (int axis = 0; axis < start_.dimensions(); ++axis)
      start_.flow(FlowPlane::velocity + axis, cell) = velocity[axis];
  }
  /// Over the fluid cells.
  template <class Value>
  [[nodiscard]] double mean_of(const Value& value) const {
    return grid_.sum([&](Int3 cell) { return start_.is_fluid(cell) ? value(cell) : 0.0; }) /
           double(volume(flow_.domain.cells) - geometry_.solid_cells);
  }

  const InitialFlow& start_;
  HostGrid& grid_;
  const Case& flow_;
  const PeriodicFlow& expected_;
  const Units& units_;
  const Voxelization& geometry_;
};

}  // namespace

void set_developed_flow(const InitialFlow& start, const Case& flow, const Scaling& scaling,
                        const Voxelization& geometry) {
  DevelopedFlow(start, flow, scaling, geometry).set();
}

}  // namespace ostro
