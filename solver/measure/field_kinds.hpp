// The fields that a Simulation can give by name.
#pragma once

#include <array>
#include <string_view>

namespace ostro {

struct FieldKind {
  std::string_view name, unit;
  /// By the case's dimensions; 0 where it has no such field. Vectors have three components in 2D too, and
  /// symmetric tensors six: xx, yy, zz, xy, yz, xz.
  int components_2d = 0, components_3d = 0;
  bool is_time_average = false;

  [[nodiscard]] constexpr int components(int dimensions) const {
    return dimensions == 2 ? components_2d : components_3d;
  }
};

constexpr auto field_kinds() {
  return std::to_array<FieldKind>({
      {"velocity", "m/s", 3, 3},
      {"pressure", "Pa", 1, 1},
      {"solid", "", 1, 1},
      {"vorticity", "1/s", 1, 3},
      {"q_criterion", "1/s^2", 1, 1},
      {"strain_rate", "1/s", 1, 1},  // sqrt(2 S:S)
      {"enstrophy", "1/s^2", 1, 1},  // |curl u|^2 / 2
      {"stream_function", "m^2/s", 1, 0},
      {"mean_velocity", "m/s", 3, 3, true},
      {"mean_pressure", "Pa", 1, 1, true},
      {"reynolds_stress", "m^2/s^2", 6, 6, true},
  });
}

}  // namespace ostro
