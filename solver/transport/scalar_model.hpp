// One scalar as the transport takes it, in SI units. solver/heat/ and solver/species/ each state theirs.
#pragma once

#include <vector>

#include "backend/transport/tables.hpp"
#include "setup/case.hpp"

namespace ostro {

struct ScalarModel {
  struct Boundary {
    FaceRule rule = FaceRule::closed;
    Expression value;             ///< A flux is an amount for each unit of area and time.
    bool is_total = false;        ///< Whether it is the flow through the whole surface instead.
    bool reaches_solids = false;  ///< If not, a conducting body is insulated where it touches the boundary.
  };
  struct Solid {
    double conductivity = 1, capacity = 1;  ///< Both are over the fluid's.
    Expression initial, power;
  };

  double diffusivity = 0;
  double capacity = 1;  ///< The amount in a unit of volume, for a unit of the value.
  double offset = 0;    ///< Amounts count from this value.
  /// The value is stored over this. If it is not set, the greatest value that the case gives sets it.
  std::optional<double> scale;
  double decay = 0;
  double eddy_share = 1;
  Vec3 buoyancy;  ///< The acceleration for a unit of the value.
  Expression initial;
  double release = 0;  ///< If it is positive, the scalar starts from 0, and `initial` is added at this time.
  Expression source;   ///< An amount for each unit of volume and time.
  std::vector<Boundary> boundaries;
  std::vector<std::optional<Solid>> solids;  ///< By body. It is empty if the scalar stays in the fluid.
  bool has_steady_solids = false;
};

/// The bodies come first, then the six faces, and then the openings.
inline std::size_t boundary_count(const Case& flow) {
  return flow.bodies.size() + flow.faces.size() + flow.openings.size();
}

/// A body, a face or an opening, by that number.
struct ScalarBoundary {
  const ScalarConditions& given;
  const BoundaryKind& kind;
  const Body* body = nullptr;
  const Face* face = nullptr;

  static ScalarBoundary of(const Case& flow, std::size_t number) {
    if (number < flow.bodies.size())
      return {flow.bodies[number].scalars, kind_of(BoundaryType::wall), &flow.bodies[number]};
    number -= flow.bodies.size();
    if (number < flow.faces.size())
      return {flow.faces[number].scalars, flow.faces[number].kind(), nullptr, &flow.faces[number]};
    const Opening& opening = flow.openings[number - flow.faces.size()];
    return {opening.scalars, opening.kind()};
  }

  /// A given value is held. Without one, a port lets in the initial value, and a wall passes nothing.
  [[nodiscard]] ScalarModel::Boundary rule_for(const std::optional<Expression>& value,
                                               const Expression& initial) const {
    if (value) return {FaceRule::fixed, *value};
    return kind.is_port() ? ScalarModel::Boundary{FaceRule::carried, initial} : ScalarModel::Boundary{};
  }
};

}  // namespace ostro
