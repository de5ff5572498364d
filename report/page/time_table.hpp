// CSV tables over time, of any length, read in bounded memory.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "report/page/chart.hpp"

namespace ostro::report {

class CsvReader {
 public:
  /// An absent file has no columns and no rows.
  explicit CsvReader(const std::filesystem::path& file);

  /// Past the last column if there is none of that name.
  [[nodiscard]] std::size_t column(const std::string& name) const;
  /// Moves to the next whole row. False at the end.
  bool next();
  /// NaN where the row has no number.
  [[nodiscard]] double operator[](std::size_t index) const;

 private:
  bool read_row();

  std::ifstream stream_;
  std::vector<std::string> names_;
  std::string line_;
  std::vector<std::string> cells_;
};

/// Keeps the lowest and the highest point of each of a few hundred stretches, and the two ends.
class ThinnedLine {
 public:
  void add(double x, double y);
  [[nodiscard]] std::vector<ChartPoint> points() const;

 private:
  struct Stretch {
    ChartPoint lowest, highest;
    void take(const ChartPoint& point);
  };

  std::vector<Stretch> stretches_;
  std::size_t count_ = 0, stretch_length_ = 1;
  ChartPoint first_, last_;
};

}  // namespace ostro::report
