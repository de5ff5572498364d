// What a boundary or a body says of the temperature and the species, in SI units.
#pragma once

#include <optional>
#include <vector>

#include "core/expression.hpp"

namespace ostro {

/// A wall with no value is insulated. A port with none lets in the initial value, by its flow alone.
struct ScalarConditions {
  std::optional<Expression> temperature;  ///< K
  std::optional<Expression> heat_flux;    ///< W/m^2 into the domain. It excludes a temperature.
  /// It is empty, or has an entry for each species of the case.
  std::vector<std::optional<Expression>> species;
};

/// What a fluid or a conducting solid is made of.
struct Material {
  double conductivity = 0;   ///< W/(m K)
  double density = 0;        ///< kg/m^3
  double specific_heat = 0;  ///< J/(kg K)

  [[nodiscard]] double capacity() const { return density * specific_heat; }
  [[nodiscard]] double diffusivity() const { return conductivity / capacity(); }
};

}  // namespace ostro
