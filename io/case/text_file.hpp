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

/// What stands in a text for a byte that is not UTF-8.
inline constexpr std::string_view unreadable_letter = "\ufffd";

/// The bytes as valid UTF-8, with plain spaces and \n line ends.
std::string text_of_bytes(std::string_view bytes);

/// Whether it is UTF-8, and has neither that letter nor a code that Unicode sets aside as no character.
bool has_only_letters(std::string_view text);

/// Throws Error (bad input) at `where` if the text has a zero byte.
void refuse_binary_text(std::string_view text, const Location& where);

/// As text_of_bytes, but throws Error (bad input) at `where` for control characters.
std::string decode_text(std::string_view bytes, const Location& where);

/// Spaces that text_of_bytes makes plain, or drops where `plain` is empty.
struct OddSpace {
  std::string_view character, plain, escape;
};
const std::vector<OddSpace>& odd_spaces();

bool is_among(char letter, std::string_view letters);
/// `words` are parted by spaces.
bool is_listed(std::string_view word, std::string_view words);

std::vector<std::string_view> split_text(std::string_view text, char separator);
std::string_view trimmed(std::string_view text);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

}  // namespace ostro
