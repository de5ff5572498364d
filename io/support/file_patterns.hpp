// Recognising Ostro's files by their names and their first bytes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace ostro {

/// Returns the names, relative to `root`, that exist and fit the pattern. A '*' in its last part stands for a
/// number.
std::vector<std::string> files_matching(const std::filesystem::path& root, const std::string& pattern);

/// Returns the step as it stands in a file's name, with leading zeros.
std::string padded_step(std::int64_t step);
/// Returns the steps of the files that fit the pattern, whose first '*' stands for the step.
std::set<std::int64_t> steps_on_disk(const std::filesystem::path& root, const std::string& pattern);

/// Recognises a checkpoint by its first bytes, whatever its name.
bool is_checkpoint(const std::filesystem::path& file);
/// Returns whether the file begins as Ostro's files with that ending do.
bool looks_like_output(const std::filesystem::path& file);

}  // namespace ostro
