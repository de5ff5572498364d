// Fields as VTK ImageData files (.vti, and .pvti to join pieces): point data at the cell centres, in SI
// units.
#pragma once

#include <filesystem>
#include <functional>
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
  std::string name;  ///< Relative to the .pvti.
  CellBox points;
};

/// The text of a .pvti whose pieces hold the same arrays as `piece`.
template <class Real>
std::string joined_image_text(const Domain& domain, const ImagePiece<Real>& piece,
                              const std::vector<PieceFile>& files);

std::string xml_text(const std::string& text);

/// A field that knows where it lies.
struct PlacedField {
  Vec3 first_point, spacing;
  Bool3 periodic;
  FlowField<double> field;  ///< Its region counts points.
  Int3 points;              ///< Of the whole grid.
};

/// Reads a .vti or a .pvti: all of it, or the points that `choose` picks from the whole grid's counts. Throws
/// Error (bad input) unless it holds velocity, pressure and solid.
PlacedField read_image_file(const std::filesystem::path& file,
                            const std::function<CellBox(Int3)>& choose = {});

}  // namespace ostro
