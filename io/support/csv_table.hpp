// A CSV file that grows by whole rows.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/support/files.hpp"

namespace ostro {

/// Rows wait in memory until flush(). The file is open only then, so a case may have any number of tables.
class CsvTable {
 public:
  CsvTable(std::filesystem::path file, const std::vector<std::string>& columns);

  [[nodiscard]] const std::string& header() const { return header_; }
  /// Returns whether the file has these columns, and a row of it ends after `bytes`.
  [[nodiscard]] bool can_go_on_after(std::int64_t bytes) const;
  /// Truncates the file to `bytes`, and appends from there.
  void go_on_after(std::int64_t bytes);

  /// `row` has no line end.
  void add_row(std::string_view row);
  /// Marks the rows so far as those of a flow that has not diverged. Only such rows reach the file.
  void approve() { approved_ = waiting_.size(); }
  /// Writes the approved rows, and waits until the disk holds them.
  void flush();

  [[nodiscard]] std::int64_t file_bytes() const { return file_bytes_; }
  [[nodiscard]] std::size_t waiting_bytes() const { return waiting_.size(); }

 private:
  std::filesystem::path file_;
  std::string header_, waiting_;
  std::size_t approved_ = 0;
  std::int64_t file_bytes_ = 0;
};

/// Adds a comma and the number, to 12 digits. NaN leaves the cell empty, so it cannot start a row.
void append_cell(std::string& row, double value);

}  // namespace ostro
