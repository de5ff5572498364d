// Text files as editors and spreadsheets save them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace ostro {

/// Throws Error (bad input) at `where` if the file cannot be read or is longer than the limit.
std::string read_small_file(const std::filesystem::path& file, int limit_mebibytes, const Location& where);

/// UTF-8, UTF-16 or Windows-1252 bytes as UTF-8 with plain spaces and \n line ends. Throws Error (bad input)
/// at `where` for what is not text.
std::string decode_text(std::string_view bytes, const Location& where);

/// Spaces that decode_text makes plain, or drops where `plain` is empty.
struct OddSpace {
  std::string_view character, plain, escape;
};
const std::vector<OddSpace>& odd_spaces();

std::vector<std::string_view> split_text(std::string_view text, char separator);
std::string_view trimmed(std::string_view text);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

}  // namespace ostro
