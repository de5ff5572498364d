// Reads the flow of a refined snapshot back.
#pragma once

#include "io/fields/image_file.hpp"

namespace ostro {

/// The value of `solid` in a cell that a level's file lacks.
inline constexpr std::uint8_t absent_cell = 2;

/// Reads a .vtm. Returns a field for each spacing, from the coarsest on, in the box around its cells. Throws
/// Error (bad input) unless all its files are whole, and hold velocity, pressure and solid.
std::vector<PlacedField> read_level_meshes(const std::filesystem::path& file,
                                           std::span<const std::string> scalars = {});

}  // namespace ostro
