// What the fuzzers run. Any input must give a result or a bad-input Error: all else is a bug.
#pragma once

#include <string_view>

namespace ostro {

/// Lines that start with "--set " are overrides. A case that loads must load again from its resolved form.
void fuzz_case(std::string_view bytes);
/// An expression's factors and its text must be expressions too.
void fuzz_expression(std::string_view bytes);
/// Reads the bytes as a waveform and as an outline.
void fuzz_table(std::string_view bytes);
/// The first line is the file's extension and, for a raw image, its three extents. The rest is the file.
void fuzz_shape(std::string_view bytes);

}  // namespace ostro
