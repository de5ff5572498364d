// The length and the temperature difference on which a surface's Nusselt number is based. They are those that
// the handbooks use for the kind of flow. docs/reference/output.md has the table.
#pragma once

#include <optional>
#include <string>

#include "run/transport/scalar_state.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {

/// A length or a temperature, with what it stands for in words.
struct StatedValue {
  double value = NAN;
  std::string meaning;
};

/// Boundaries are numbered as in the state, which must outlive this, as must the case and the scaling.
class NusseltBasis {
 public:
  NusseltBasis(const Case& flow, const Scaling& scaling, const ScalarState& state);

  [[nodiscard]] StatedValue length(std::size_t boundary) const;
  /// It is positive where it drives heat into the fluid.
  [[nodiscard]] StatedValue difference(std::size_t boundary) const;
  /// The temperature to which a body finally gives its heat.
  [[nodiscard]] StatedValue ambient() const;

 private:
  struct WallPair {
    std::size_t hot, cold;
  };

  void follow_stream();
  void find_hot_and_cold();
  /// Whether it is a body that the fluid flows round, and not a part of the passage.
  [[nodiscard]] bool is_immersed(std::size_t boundary) const;

  [[nodiscard]] double side(int axis) const { return flow_.domain.cells[axis] * flow_.domain.spacing; }

  const Case& flow_;
  const Scaling& scaling_;
  const ScalarState& state_;
  bool flows_along_periodic_axes_;
  bool has_stream_ = false;  ///< Whether fluid passes from port to port.
  double inflow_temperature_ = 0, outflow_temperature_ = 0;
  double passage_area_ = 0;       ///< The wet area of the walls that are not immersed.
  std::optional<WallPair> pair_;  ///< Set if there is no stream, and heat passes from one surface to another.
};

}  // namespace ostro
