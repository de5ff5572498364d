// The fields that a Simulation can give by name, and how each is made. The case reader includes this table
// too, so it needs no kernel to be linked.
//
// A new function of the velocity gradient needs a row here, and its formula in
// backend/grid/stencil_tasks.hpp.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "backend/grid/stencil_tasks.hpp"
#include "setup/case.hpp"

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
  viscosity,
  eddy_viscosity,
  scalar,
  mean_scalar,
  temperature_mask,
};

struct FieldKind {
  std::string name;
  std::string_view unit;
  /// A case has no such field if the number for its dimensions is 0. Vectors have three components in 2D too,
  /// and symmetric tensors have six: xx, yy, zz, xy, yz, xz.
  int components_2d = 0, components_3d = 0;
  FieldOrigin origin = FieldOrigin::velocity_gradient;
  /// For a function of the velocity gradient, these are its formulas and the power of 1/s in its unit.
  Derived formula_2d = Derived::none, formula_3d = Derived::none;
  int rate_power = 1;
  bool is_never_negative = false;
  bool is_time_average = false;
  int scalar = -1;  ///< The number of the scalar that it shows, as in scalar_names().

  /// A temperature has values in some bodies too, where `has_temperature` says so.
  [[nodiscard]] bool is_temperature() const { return scalar >= 0 && unit == "K"; }
  [[nodiscard]] int components(int dimensions) const {
    return dimensions == 2 ? components_2d : components_3d;
  }
};

inline constexpr const char* temperature_mask_name = "has_temperature";

/// The fields of the flow, which any case has.
inline std::vector<FieldKind> field_kinds() {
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
  return {
      {"velocity", "m/s", 3, 3, From::velocity},
      {"pressure", "Pa", 1, 1, From::pressure},
      never_negative({"solid", "", 1, 1, From::walls}),
      {"vorticity", "1/s", 1, 3, gradient, Derived::plane_vorticity, Derived::vorticity, 1},
      {"q_criterion", "1/s^2", 1, 1, gradient, Derived::q_criterion, Derived::q_criterion, 2},
      never_negative({"strain_rate", "1/s", 1, 1, gradient, Derived::strain_rate, Derived::strain_rate, 1}),
      never_negative({"enstrophy", "1/s^2", 1, 1, gradient, Derived::enstrophy, Derived::enstrophy, 2}),
      never_negative({"viscosity", "m^2/s", 1, 1, From::viscosity}),
      never_negative({"eddy_viscosity", "m^2/s", 1, 1, From::eddy_viscosity}),
      {"stream_function", "m^2/s", 1, 0, From::stream_function},
      time_average({"mean_velocity", "m/s", 3, 3, From::mean_velocity}),
      time_average({"mean_pressure", "Pa", 1, 1, From::mean_pressure}),
      time_average({"reynolds_stress", "m^2/s^2", 6, 6, From::velocity_covariance}),
  };
}

/// Those, and then the fields of the case's scalars.
inline std::vector<FieldKind> field_kinds(const Case& flow) {
  std::vector<FieldKind> kinds = field_kinds();
  int scalar = 0;
  for (const std::string& name : scalar_names(flow)) {
    const std::string_view unit = scalar == 0 && flow.heat ? "K" : "";
    kinds.push_back({.name = name,
                     .unit = unit,
                     .components_2d = 1,
                     .components_3d = 1,
                     .origin = FieldOrigin::scalar,
                     .scalar = scalar++});
    FieldKind mean = kinds.back();
    mean.name = "mean_" + name;
    mean.origin = FieldOrigin::mean_scalar;
    mean.is_time_average = true;
    kinds.push_back(std::move(mean));
  }
  if (flow.heat) {
    kinds.push_back({temperature_mask_name, "", 1, 1, FieldOrigin::temperature_mask});
    kinds.back().is_never_negative = true;
  }
  return kinds;
}

/// Throws Error (bad input) unless the case has that field.
inline FieldKind field_kind_named(const std::string& name, const Case& flow) {
  std::string names;
  for (FieldKind& kind : field_kinds(flow)) {
    if (kind.components(flow.domain.dimensions) == 0) continue;
    if (kind.name == name) return std::move(kind);
    names += (names.empty() ? "" : ", ") + kind.name;
  }
  throw Error(ExitCode::bad_input, "this " + std::to_string(flow.domain.dimensions) +
                                       "D case has no field '" + name + "'; it has " + names);
}

/// Whether the field `temperature` shows the inside of a body.
inline bool has_own_temperature(const Body& body) { return body.material || body.scalars.temperature; }

}  // namespace ostro
