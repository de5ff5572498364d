#include "io/shapes/mesh_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace ostro {
namespace {

bool is_blank_byte(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

}  // namespace

MeshText::MeshText(const InputFile& file) : file_(file) {
  const std::string start = file.bytes(0, std::min<std::uint64_t>(file.checked_size(), 4));
  if (start.size() == 4 && ((start.starts_with("\xFF\xFE") && start[3] == 0) ||
                            (start.starts_with("\xFE\xFF") && start[2] == 0))) {
    file.refuse("is UTF-16 text. Save it as UTF-8 or ASCII");
  }
  stream_.open(file.path, std::ios::binary);
  if (start.starts_with("\xEF\xBB\xBF")) stream_.ignore(3);
}

bool MeshText::is_text() const {
  return std::ranges::none_of(file_.bytes(0, 512),
                              [](char byte) { return std::uint8_t(byte) < ' ' && !is_blank_byte(byte); });
}

bool MeshText::append_line() {
  constexpr int end = std::char_traits<char>::eof();
  std::streambuf& bytes = *stream_.rdbuf();
  int byte = bytes.sbumpc();
  if (byte == end) return false;
  for (; byte != end && byte != '\n' && byte != '\r'; byte = bytes.sbumpc()) line_ += char(byte);
  if (byte == '\r' && bytes.sgetc() == '\n') bytes.sbumpc();
  ++line_number_;
  if (has_obj_syntax_) line_.resize(std::min(line_.size(), line_.find('#')));
  while (!line_.empty() && is_blank_byte(line_.back())) line_.pop_back();
  return true;
}

bool MeshText::next_line() {
  words_.clear();
  while (words_.empty()) {
    line_.clear();
    if (!append_line()) return false;
    while (has_obj_syntax_ && line_.ends_with('\\')) {
      line_.back() = ' ';
      if (!append_line()) refuse_line("is the last, but ends in a backslash");
    }
    for (auto begin = line_.begin(); begin != line_.end();) {
      const auto end = std::find_if(begin, line_.end(), is_blank_byte);
      if (begin != end) words_.emplace_back(begin, end);
      begin = std::find_if_not(end, line_.end(), is_blank_byte);
    }
  }
  return true;
}

double MeshText::number(std::string_view word) const {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (failure == std::errc{} && end == word.data() + word.size()) return value;
  if (word.find(',') != std::string_view::npos)
    file_.refuse(fmt::format("has a comma in line {}. Export it with decimal points", line_number_));
  refuse_line("has something other than a number in a vertex or face");
}

Vec3 MeshText::vertex(std::size_t first_word) const {
  if (words_.size() < first_word + 3) refuse_line("has a vertex that is cut short");
  const Vec3 point{number(words_[first_word]), number(words_[first_word + 1]),
                   number(words_[first_word + 2])};
  if (!std::isfinite(point.x + point.y + point.z)) refuse_line("has a vertex that is not a finite number");
  return point;
}

void MeshText::refuse_line(std::string_view problem) const {
  file_.refuse(fmt::format("is truncated or damaged: line {} {}", line_number_, problem));
}

}  // namespace ostro
