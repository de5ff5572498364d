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

/// Whether an STL is text that starts with more than plain ASCII, which VTK may take for binary.
bool is_unplain_text(const InputFile& file);

/// Copies such a file without its byte-order mark, and with a stand-in for each byte that is not plain.
void copy_plain_stl(const InputFile& file, std::ostream& copy);

}  // namespace ostro
