#include "io/support/csv_reader.hpp"

#include <algorithm>
#include <cmath>

#include "io/case/csv.hpp"
#include "io/support/text.hpp"

namespace ostro {

CsvReader::CsvReader(const std::filesystem::path& file) : stream_(file, std::ios::binary) {
  if (read_row()) names_ = cells_;
}

bool CsvReader::read_row() {
  // A line without its end is still being written.
  if (!std::getline(stream_, line_) || stream_.eof()) return false;
  std::string_view text = line_;
  cells_ = take_csv_row(text).cells;
  return true;
}

std::size_t CsvReader::column(const std::string& name) const {
  return std::find(names_.begin(), names_.end(), name) - names_.begin();
}

bool CsvReader::next() {
  while (read_row()) {
    if (cells_.size() == names_.size()) return true;
  }
  return false;
}

double CsvReader::operator[](std::size_t index) const {
  return index < cells_.size() ? parse_number(cells_[index]) : NAN;
}

}  // namespace ostro
