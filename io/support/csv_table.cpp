#include "io/support/csv_table.hpp"

#include <fcntl.h>

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "io/case/csv.hpp"

namespace ostro {

CsvTable::CsvTable(std::filesystem::path file, const std::vector<std::string>& columns)
    : file_(std::move(file)) {
  for (const std::string& column : columns) header_ += csv_cell(column) + ',';
  header_.back() = '\n';
}

bool CsvTable::can_go_on_after(std::int64_t bytes) const {
  if (bytes < std::ssize(header_) || size_and_time_of(file_).size < bytes) return false;
  const File file(file_, O_RDONLY);
  char last = 0;
  file.read(bytes - 1, std::as_writable_bytes(std::span(&last, 1)));
  return file.head(std::ssize(header_)) == header_ && last == '\n';
}

void CsvTable::go_on_after(std::int64_t bytes) {
  file_bytes_ = bytes;
  if (size_and_time_of(file_).size == bytes) return;
  File file(file_, O_WRONLY);
  file.truncate(bytes);
  file.sync();
  file.close();
}

void CsvTable::add_row(std::string_view row) {
  waiting_ += row;
  waiting_ += '\n';
}

void CsvTable::flush() {
  if (approved_ == 0) return;
  File file(file_, O_WRONLY | O_APPEND);
  if (file.size() != file_bytes_)
    throw Error(ExitCode::machine_failure,
                file_.string() + " was changed during the run, and is left as it is. Go on with --resume");
  try {
    file.write(std::string_view(waiting_).substr(0, approved_));
    file.sync();
  } catch (const Error&) {
    file.truncate(file_bytes_);  // A full disk must not leave half a row.
    throw;
  }
  file.close();
  file_bytes_ += std::int64_t(approved_);
  waiting_.erase(0, std::exchange(approved_, 0));
}

void append_cell(std::string& row, double value) {
  std::array<char, 32> digits{};
  const auto end = std::to_chars(digits.begin(), digits.end(), value + 0.0, std::chars_format::general, 12);
  if (!row.empty()) row += ',';
  if (!std::isnan(value)) row.append(digits.begin(), end.ptr);
}

}  // namespace ostro
