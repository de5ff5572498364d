// Reads one of Ostro's tables of numbers row by row, so that its length does not matter.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace ostro {

class CsvReader {
 public:
  /// Reads the header. An absent file has no columns and no rows.
  explicit CsvReader(const std::filesystem::path& file);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  /// Returns the index of a column, or the number of columns if none has that name.
  [[nodiscard]] std::size_t column(const std::string& name) const;
  /// Moves to the next row that has all its cells and its line end. Returns false at the end of the file.
  bool next();
  /// Returns the number in a column of the current row, or NaN if there is none.
  [[nodiscard]] double operator[](std::size_t index) const;

 private:
  bool read_row();

  std::ifstream stream_;
  std::string line_;
  std::vector<std::string> names_, cells_;
};

}  // namespace ostro
