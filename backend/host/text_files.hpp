// The small text files through which Linux describes itself, under /proc and /sys.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace ostro::host {

/// The number that a file starts with. There is none if the file is missing, or starts with a word.
std::optional<std::int64_t> number_in_file(const std::filesystem::path& file);

/// What follows `key` and a colon or blanks on the first such line. It is empty if there is no such line.
std::string entry_in_file(const std::filesystem::path& file, std::string_view key);

/// The number that such an entry starts with.
std::optional<std::int64_t> number_in_file(const std::filesystem::path& file, std::string_view key);

}  // namespace ostro::host
