// Knowing Ostro's files by their names and their first bytes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ostro {

/// The names, relative to `root`, that exist and fit the pattern. A '*' in its last part stands for a number.
std::vector<std::string> files_matching(const std::filesystem::path& root, const std::string& pattern);

/// By its first bytes, whatever its name.
bool is_checkpoint(const std::filesystem::path& file);
/// Whether the file begins as Ostro's files with that ending do.
bool looks_like_output(const std::filesystem::path& file);

}  // namespace ostro
