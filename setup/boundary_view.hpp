// One view of a case's faces and openings, for code that treats them alike.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "setup/case.hpp"

namespace ostro {

/// A face or an opening. The view points into its case.
struct BoundaryView {
  std::size_t number = 0;  ///< The face's number, or 6 plus the opening's.
  const BoundaryKind* kind = nullptr;
  std::string name;
  Vec3 center;
  Vec3 normal;  ///< It has unit length and points into the fluid.
  /// What its kind prescribes: the three components of a velocity, one pressure or flow rate, or nothing.
  std::span<const Expression> value;
  const Waveform* waveform = nullptr;
  const Opening* opening = nullptr;             ///< Null for a face.
  const InletTurbulence* turbulence = nullptr;  ///< Null unless it lets eddies in.

  /// Its section in the case file.
  [[nodiscard]] std::string key() const { return (opening != nullptr ? "openings." : "boundaries.") + name; }
};

BoundaryView boundary_of(const Case& flow, std::size_t number);

/// The faces and then the openings that have the trait.
std::vector<BoundaryView> boundaries_with(const Case& flow, bool (BoundaryKind::*trait)() const);

/// Whether a stream passes beyond any far-field face.
bool has_free_stream(const Case& flow);

Vec3 center_of_domain(const Domain& domain);
Vec3 center_of_face(const Domain& domain, int face);

}  // namespace ostro
