#include "io/output/csv_table.hpp"

#include <fcntl.h>

#include <array>
#include <charconv>
#include <utility>

#include "core/error.hpp"

namespace ostro {
namespace {

/// Quoted as RFC 4180 asks.
std::string csv_text(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

CsvTable::CsvTable(std::filesystem::path file, const std::vector<std::string>& columns)
    : file_(std::move(file)) {
  for (const std::string& column : columns) header_ += csv_text(column) + ',';
  header_.back() = '\n';
}

void CsvTable::create() {
  write_text_file(file_, header_);
  file_bytes_ = std::ssize(header_);
}

bool CsvTable::reopen(std::int64_t bytes) {
  if (!path_exists(file_)) return false;
  File file(file_, O_RDWR);
  if (bytes < std::ssize(header_) || file.size() < bytes) return false;
  std::string header(header_.size(), '\0');
  char last = 0;
  file.read(0, std::as_writable_bytes(std::span(header)));
  file.read(bytes - 1, std::as_writable_bytes(std::span(&last, 1)));
  if (header != header_ || last != '\n') return false;
  file.truncate(bytes);
  file_bytes_ = bytes;
  return true;
}

void CsvTable::add_row(std::string_view row) {
  waiting_ += row;
  waiting_ += '\n';
}

void CsvTable::flush(bool to_disk) {
  if (approved_ == 0 && !to_disk) return;
  File file(file_, O_WRONLY | O_APPEND);
  try {
    file.write(std::string_view(waiting_).substr(0, approved_));
  } catch (const Error&) {
    file.truncate(file_bytes_);  // A full disk must not leave half a row.
    throw;
  }
  if (to_disk) file.sync();
  file_bytes_ += std::int64_t(approved_);
  waiting_.erase(0, std::exchange(approved_, 0));
}

void append_cell(std::string& row, double value) {
  std::array<char, 32> digits{};
  const auto end = std::to_chars(digits.begin(), digits.end(), value + 0.0, std::chars_format::general, 12);
  if (!row.empty()) row += ',';
  row.append(digits.begin(), end.ptr);
}

}  // namespace ostro
