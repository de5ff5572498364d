// Fields as VTK ImageData files (.vti, and .pvti to join pieces): point data at the cell centres, in SI
// units.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/domain.hpp"
#include "solver/measurements.hpp"

namespace ostro {

/// Fields at some or all of the points of a region.
template <class Real>
struct ImagePiece {
  Region whole;
  CellBox points;
  std::vector<NamedField<Real>> fields;
  std::vector<std::uint8_t> solid;
};

struct PieceFile {
  std::string name;  ///< It is relative to the .pvti.
  CellBox points;
};

/// Returns the text of a .pvti whose pieces hold the same arrays as `piece`.
template <class Real>
std::string joined_image_text(const Domain& domain, const ImagePiece<Real>& piece,
                              const std::vector<PieceFile>& files);

/// A field, with the position and spacing of its points.
struct PlacedField {
  Vec3 first_point, spacing;
  Bool3 periodic;
  FlowField<double> field;  ///< Its region is in points, not in cells.
  Int3 points;              ///< The number of points along each axis of the whole grid.
  /// The scalars that were asked for, at the field's points. They are NaN where they have no value.
  std::vector<std::vector<double>> scalars;
};

/// Reads a .vti or a .pvti: all of it, or the points that `choose` picks from the whole grid's counts. Throws
/// Error (bad input) unless it holds velocity, pressure and solid.
PlacedField read_image_file(const std::filesystem::path& file,
                            const std::function<CellBox(Int3)>& choose = {},
                            std::span<const std::string> scalars = {});

}  // namespace ostro
