#include "io/case/text_file.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <optional>
#include <system_error>

namespace ostro {
namespace {

std::optional<std::string> convert_to_utf8(std::string bytes, const char* encoding) {
  // UTF-16 comes between, since it cannot hold the code points beyond Unicode that iconv lets through in
  // UTF-8.
  for (const auto& [from, to] : {std::pair{encoding, "UTF-16LE"}, std::pair{"UTF-16LE", "UTF-8"}}) {
    iconv_t converter = iconv_open(to, from);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
    std::string converted(2 * bytes.size(), '\0');
    char* input = bytes.data();
    char* output = converted.data();
    std::size_t input_left = bytes.size();
    std::size_t output_left = converted.size();
    iconv(converter, &input, &input_left, &output, &output_left);
    iconv_close(converter);
    if (input_left > 0) return std::nullopt;
    converted.resize(converted.size() - output_left);
    bytes = std::move(converted);
  }
  return bytes;
}

const char* encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == '\0')) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == '\0')) return "UTF-16BE";
  return "UTF-8";
}

}  // namespace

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

std::string decode_text(std::string_view bytes, const Location& where) {
  const std::string_view encoding = encoding_of(bytes);
  std::optional<std::string> decoded = convert_to_utf8(std::string(bytes), encoding_of(bytes));
  if (!decoded && encoding == "UTF-8") decoded = convert_to_utf8(std::string(bytes), "WINDOWS-1252");
  const auto is_control = [](char letter) {
    return static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\r' && letter != '\t';
  };
  if (!decoded || std::ranges::any_of(*decoded, is_control)) {
    throw Error(ExitCode::bad_input, "this is not a text file; save it as plain text in UTF-8", where);
  }
  std::string text = replaced(replaced(*decoded, "\r\n", "\n"), "\r", "\n");
  for (const OddSpace& space : odd_spaces()) text = replaced(text, space.character, space.plain);
  return text;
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
