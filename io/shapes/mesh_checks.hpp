// What VTK's mesh readers would take without a word, or crash on.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>

#include "io/shapes/input_file.hpp"

namespace ostro {

/// Refuses a file that is cut short or is no STL. Returns the number of triangles, if its header has one.
std::optional<std::uint64_t> check_stl(const InputFile& file);

/// Copies the vertices and faces alone: VTK crashes on stray texture and normal indices. Refuses a file with
/// a line cut short, or with a face that names a vertex which the file lacks.
void copy_plain_obj(const InputFile& file, std::ostream& copy);

/// The length of a UTF-8 byte-order mark at the file's start: 3 or 0.
std::size_t byte_order_mark_of(const InputFile& file);

}  // namespace ostro
