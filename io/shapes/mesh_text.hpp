// A mesh file that is text, as lines of words.
#pragma once

#include <cstdint>
#include <fstream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/vector.hpp"
#include "io/shapes/input_file.hpp"

namespace ostro {

class MeshText {
 public:
  /// Skips a byte-order mark. Refuses a file that is missing, empty or UTF-16.
  explicit MeshText(const InputFile& file);

  /// Returns whether the file starts without any control byte.
  [[nodiscard]] bool is_text() const;
  /// Goes to the next line that has words, and returns false at the end. A line ends in LF, CR or both.
  bool next_line();
  /// The words are valid until the next line is read.
  [[nodiscard]] std::span<const std::string_view> words() const { return words_; }
  /// Refuses a word that is no number. The result may be infinite or not a number.
  [[nodiscard]] double number(std::string_view word) const;
  /// Returns the three finite numbers from this word of the line on.
  [[nodiscard]] Vec3 vertex(std::size_t first_word) const;
  /// Throws Error (bad input): "is truncated or damaged: line N problem".
  [[noreturn]] void refuse_line(std::string_view problem) const;

  /// From here on # starts a comment, and a line that ends in a backslash goes on in the next.
  void use_obj_syntax() { has_obj_syntax_ = true; }
  /// The stream serves to read binary data after the present line.
  std::istream& stream() { return stream_; }

 private:
  bool append_line();

  const InputFile& file_;
  std::ifstream stream_;
  std::string line_;
  std::vector<std::string_view> words_;
  std::int64_t line_number_ = 0;
  bool has_obj_syntax_ = false;
};

}  // namespace ostro
