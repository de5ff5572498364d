#include "io/case/text_file.hpp"

#include <fmt/format.h>
#include <vtk_utf8.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <system_error>

namespace ostro {

std::string read_small_file(const std::filesystem::path& file, int limit_mebibytes, const Location& where) {
  const auto fault = [&](const std::string& what) {
    return Error(ExitCode::bad_input, fmt::format("cannot read '{}': {}", file.string(), what), where);
  };
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) throw fault("it is a folder");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw fault(std::generic_category().message(errno));
  std::string bytes;
  std::array<char, 65536> piece{};
  while (stream.read(piece.data(), piece.size()) || stream.gcount() > 0) {
    bytes.append(piece.data(), stream.gcount());
    if (bytes.size() > std::size_t(limit_mebibytes) << 20U) {
      throw fault(fmt::format("it is larger than the limit of {} MiB", limit_mebibytes));
    }
  }
  if (stream.bad()) throw fault("the disk reported an error");
  return bytes;
}

const std::vector<OddSpace>& odd_spaces() {
  static const std::vector<OddSpace> spaces{{"\u00a0", " ", "\\u00a0"}, {"\u2007", " ", "\\u2007"},
                                            {"\u2009", " ", "\\u2009"}, {"\u202f", " ", "\\u202f"},
                                            {"\u3000", " ", "\\u3000"}, {"\u200b", "", "\\u200b"},
                                            {"\ufeff", "", "\\ufeff"}};
  return spaces;
}

std::string text_of_bytes(std::string_view bytes) {
  std::string text;
  utf8::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(text));
  text = replaced(replaced(text, "\r\n", "\n"), "\r", "\n");
  for (const OddSpace& space : odd_spaces()) text = replaced(text, space.character, space.plain);
  return text;
}

bool has_only_letters(std::string_view text) {
  if (!utf8::is_valid(text.begin(), text.end())) return false;
  for (const auto* at = text.begin(); at != text.end();) {
    const std::uint32_t code = utf8::next(at, text.end());
    if (code == 0xFFFD || (code & 0xFFFEU) == 0xFFFE || (code >= 0xFDD0 && code <= 0xFDEF)) return false;
  }
  return true;
}

void refuse_binary_text(std::string_view text, const Location& where) {
  if (text.find('\0') == std::string_view::npos) return;
  throw Error(
      ExitCode::bad_input,
      "this is not a text file in UTF-8: it has zero bytes, as UTF-16 (\"Unicode\") text and workbooks do; "
      "save it as plain text in UTF-8",
      where);
}

std::string decode_text(std::string_view bytes, const Location& where) {
  std::string text = text_of_bytes(bytes);
  refuse_binary_text(text, where);
  const auto control = std::ranges::find_if(text, [](char letter) {
    return static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t';
  });
  if (control == text.end()) return text;
  const int line = 1 + int(std::count(text.begin(), control, '\n'));
  throw Error(ExitCode::bad_input,
              "this is not a text file: it has a control character; save it as plain text in UTF-8",
              {where.file, text.find('\n') == std::string::npos ? where.line : line, where.key});
}

bool is_among(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

bool is_listed(std::string_view word, std::string_view words) {
  const std::vector<std::string_view> list = split_text(words, ' ');
  return std::ranges::find(list, word) != list.end();
}

std::vector<std::string_view> split_text(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\n") + 1 - first);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

}  // namespace ostro
