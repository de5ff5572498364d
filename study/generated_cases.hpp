// Ordinary cases that nobody tuned: pipes, channels and bodies in a stream, with physics only. Each checks
// its own balance of mass, and its exact answer if it has one. docs/reference/validation.md lists the ranges
// and the bounds.
#pragma once

#include <cstdint>
#include <filesystem>

namespace ostro {

/// Writes the case of a seed, and its mesh if it has one. The same seed gives the same case everywhere.
void write_generated_case(const std::filesystem::path& folder, std::uint64_t seed);

}  // namespace ostro
