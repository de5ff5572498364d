#include "io/shapes/mesh_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <span>
#include <vector>

namespace ostro {
namespace {

constexpr std::string_view blanks = " \t\r\n\f\v";

bool is_text(std::string_view bytes) {
  return std::none_of(bytes.begin(), bytes.end(), [](char byte) {
    return byte >= 0 && byte < ' ' && blanks.find(byte) == std::string_view::npos;
  });
}

std::size_t byte_order_mark_of(const InputFile& file) { return file.bytes(0, 3) == "\xEF\xBB\xBF" ? 3 : 0; }

char plain_byte(char byte) {
  if (byte == '\f' || byte == '\v') return ' ';
  return byte == '\t' || byte == '\r' || byte == '\n' || (byte >= ' ' && byte <= '~') ? byte : '?';
}

void refuse_utf16(const InputFile& file) {
  const std::string start = file.bytes(0, 4);
  if (start.size() == 4 && ((start.starts_with("\xFF\xFE") && start[3] == 0) ||
                            (start.starts_with("\xFE\xFF") && start[2] == 0))) {
    file.refuse("is UTF-16 text. Save it as UTF-8 or ASCII");
  }
}

void split_words(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  for (std::size_t begin = line.find_first_not_of(blanks); begin != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(blanks, begin);
    words.push_back(line.substr(begin, end - begin));
    begin = line.find_first_not_of(blanks, end);
  }
}

/// Copies the positions and the faces of an OBJ file, with every index counted from the start.
class ObjCopier {
 public:
  ObjCopier(const InputFile& file, std::ostream& copy) : file_(file), copy_(copy) {}

  void read_line(std::span<const std::string_view> words, std::int64_t line) {
    if (words[0] != "v" && words[0] != "f") return;
    if (words.size() < 4) file_.refuse(fmt::format("is truncated or damaged: line {} is cut short", line));
    if (words[0] == "v") {
      ++vertices_;
      copy_ << fmt::format("v {} {} {}\n", coordinate(words[1], line), coordinate(words[2], line),
                           coordinate(words[3], line));
      return;
    }
    if (words.size() > most_corners + 1) {
      file_.refuse(
          fmt::format("has a face of over {} corners in line {}. Export triangles", most_corners, line));
    }
    copy_ << 'f';
    for (const std::string_view corner : words.subspan(1)) copy_ << fmt::format(" {}", vertex(corner, line));
    copy_ << '\n';
  }

  void finish() const {
    if (highest_ == 0) file_.refuse("is empty or truncated: it has no triangles");
    if (highest_ <= vertices_) return;
    file_.refuse(fmt::format("is truncated or damaged: a face uses vertex {}, but the file has {}", highest_,
                             vertices_));
  }

 private:
  static constexpr std::size_t most_corners = 10'000;

  [[nodiscard]] double coordinate(std::string_view word, std::int64_t line) const {
    if (word.starts_with('+')) word.remove_prefix(1);
    double value = 0;
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (failure == std::errc{} && end == word.data() + word.size() && std::abs(value) < 1e38) return value;
    file_.refuse(word.find(',') != std::string_view::npos
                     ? fmt::format("has a comma in line {}. Export it with decimal points", line)
                     : fmt::format("is damaged: line {} has a coordinate that is not a finite number", line));
  }

  std::int64_t vertex(std::string_view corner, std::int64_t line) {
    std::int64_t index = 0;
    std::from_chars(corner.data(), corner.data() + corner.size(), index);  // Stops at a slash.
    if (index < 0) index += vertices_ + 1;
    if (index < 1) file_.refuse(fmt::format("is damaged: line {} has an index that names no vertex", line));
    highest_ = std::max(highest_, index);
    return index;
  }

  const InputFile& file_;
  std::ostream& copy_;
  std::int64_t vertices_ = 0, highest_ = 0;
};

}  // namespace

bool is_unplain_text(const InputFile& file) {
  const std::string start = file.bytes(0, 512);
  return is_text(start) && std::ranges::any_of(start, [](char byte) { return plain_byte(byte) != byte; });
}

void copy_plain_stl(const InputFile& file, std::ostream& copy) {
  constexpr std::size_t piece = std::size_t{1} << 20U;
  const std::uint64_t size = file.checked_size();
  for (std::uint64_t offset = byte_order_mark_of(file); offset < size; offset += piece) {
    std::string bytes = file.bytes(offset, piece);
    std::ranges::transform(bytes, bytes.begin(), plain_byte);
    copy << bytes;
  }
}

std::optional<std::uint64_t> check_stl(const InputFile& file) {
  constexpr std::uint64_t header = 84;
  constexpr std::uint64_t record = 50;
  const std::uint64_t size = file.checked_size();
  refuse_utf16(file);
  // A binary file may start with "solid" too, but its triangle count has a zero or a control byte.
  const std::string start = file.bytes(byte_order_mark_of(file), 512);
  if (is_text(start)) {
    const std::size_t word = std::min(start.find_first_not_of(blanks), start.size());
    if (to_lower_ascii(start.substr(word, 5)) != "solid") {
      file.refuse("is not an STL file, or is truncated: it is text, but does not start with `solid`");
    }
    const std::string end = to_lower_ascii(file.bytes(size - std::min<std::uint64_t>(size, 4096), 4096));
    const std::size_t last = end.rfind("endsolid");
    if (last == std::string::npos || end.find("facet", end.find('\n', last)) != std::string::npos) {
      file.refuse("is truncated: it ends without `endsolid`. Export or copy it again");
    }
    return std::nullopt;
  }
  if (size < header) file.refuse(fmt::format("is truncated: {} bytes are less than an STL header", size));
  const std::string field = file.bytes(header - 4, 4);
  std::uint64_t count = 0;
  for (int byte = 3; byte >= 0; --byte) count = count * 256 + std::uint8_t(field[byte]);
  if (size < header + record * count) {
    file.refuse(fmt::format(
        "is truncated, or not an STL file: its header announces {} triangles ({} bytes), but it holds {} ({} "
        "bytes). Export or copy it again",
        count, header + record * count, (size - header) / record, size));
  }
  return count == 0 ? std::nullopt : std::optional(count);  // Some programs leave the count out.
}

void copy_plain_obj(const InputFile& file, std::ostream& copy) {
  const std::uint64_t size = file.checked_size();
  refuse_utf16(file);
  if (!is_text(file.bytes(0, std::min<std::uint64_t>(size, 512))))
    file.refuse("is not an OBJ file: it is not text");
  std::ifstream stream(file.path, std::ios::binary);
  stream.seekg(std::streamoff(byte_order_mark_of(file)));
  ObjCopier copier(file, copy);
  std::vector<std::string_view> words;
  std::string statement;
  std::int64_t number = 0;
  for (std::string line; std::getline(stream, line);) {
    ++number;
    line.resize(std::min(line.size(), line.find('#')));
    line.resize(line.find_last_not_of(blanks) + 1);
    statement += line;
    if (statement.ends_with('\\')) {
      statement.back() = ' ';
      continue;
    }
    split_words(statement, words);
    if (!words.empty()) copier.read_line(words, number);
    statement.clear();
  }
  if (!statement.empty()) file.refuse("is truncated: its last line ends in a backslash");
  copier.finish();
}

}  // namespace ostro
