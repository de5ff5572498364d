// Writes fields as a .vti file with raw appended data.
#pragma once

#include "io/fields/image_file.hpp"
#include "io/support/files.hpp"

namespace ostro {

/// This exists for float and double. VTK's own writer is not used, since it opens the file itself, and misses
/// the errors that closing it reports.
template <class Real>
void write_image_piece(NewFile& file, const Domain& domain, const ImagePiece<Real>& piece, double time);

}  // namespace ostro
