// A flow field as a VTK ImageData file (.vti): point data at the cell centres, in SI units.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/domain.hpp"
#include "solver/measurements.hpp"

namespace ostro {

/// Writes `solid` and those of `velocity` and `pressure` that `arrays` names. For float and double. Throws
/// Error (machine failure).
template <class Real>
void write_image_file(const std::filesystem::path& file, const Domain& domain, const FlowField<Real>& field,
                      const std::vector<std::string>& arrays, double time);

/// A field that knows where it lies.
struct PlacedField {
  Vec3 first_point, spacing;
  Bool3 periodic;
  FlowField<double> field;
};

/// Throws Error (bad input) unless the file holds all three arrays.
PlacedField read_image_file(const std::filesystem::path& file);

}  // namespace ostro
