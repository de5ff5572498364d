// The fields that a Simulation can give by name, and how each is made. The case reader includes this table
// too, so it holds only constants and needs no kernel to be linked.
//
// A new function of the velocity gradient needs a row here, and its formula in
// backend/grid/stencil_tasks.hpp.
#pragma once

#include <array>
#include <string_view>

#include "backend/grid/stencil_tasks.hpp"

namespace ostro {

/// What a field is made from.
enum class FieldOrigin {
  walls,
  velocity,
  pressure,
  velocity_gradient,
  stream_function,
  mean_velocity,
  mean_pressure,
  velocity_covariance,
};

struct FieldKind {
  std::string_view name, unit;
  /// A case has no such field if the number for its dimensions is 0. Vectors have three components in 2D too,
  /// and symmetric tensors have six: xx, yy, zz, xy, yz, xz.
  int components_2d = 0, components_3d = 0;
  FieldOrigin origin = FieldOrigin::velocity_gradient;
  /// For a function of the velocity gradient, these are its formulas and the power of 1/s in its unit.
  Derived formula_2d = Derived::none, formula_3d = Derived::none;
  int rate_power = 1;
  bool is_never_negative = false;
  bool is_time_average = false;

  [[nodiscard]] constexpr int components(int dimensions) const {
    return dimensions == 2 ? components_2d : components_3d;
  }
};

constexpr auto field_kinds() {
  using From = FieldOrigin;
  constexpr From gradient = From::velocity_gradient;
  const auto never_negative = [](FieldKind kind) {
    kind.is_never_negative = true;
    return kind;
  };
  const auto time_average = [](FieldKind kind) {
    kind.is_time_average = true;
    return kind;
  };
  return std::to_array<FieldKind>({
      {"velocity", "m/s", 3, 3, From::velocity},
      {"pressure", "Pa", 1, 1, From::pressure},
      never_negative({"solid", "", 1, 1, From::walls}),
      {"vorticity", "1/s", 1, 3, gradient, Derived::plane_vorticity, Derived::vorticity, 1},
      {"q_criterion", "1/s^2", 1, 1, gradient, Derived::q_criterion, Derived::q_criterion, 2},
      never_negative({"strain_rate", "1/s", 1, 1, gradient, Derived::strain_rate, Derived::strain_rate, 1}),
      never_negative({"enstrophy", "1/s^2", 1, 1, gradient, Derived::enstrophy, Derived::enstrophy, 2}),
      {"stream_function", "m^2/s", 1, 0, From::stream_function},
      time_average({"mean_velocity", "m/s", 3, 3, From::mean_velocity}),
      time_average({"mean_pressure", "Pa", 1, 1, From::mean_pressure}),
      time_average({"reynolds_stress", "m^2/s^2", 6, 6, From::velocity_covariance}),
  });
}

}  // namespace ostro
