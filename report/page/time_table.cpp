#include "report/page/time_table.hpp"

#include <algorithm>

#include "io/case/csv.hpp"
#include "report/page/tree.hpp"

namespace ostro::report {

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
  return index < cells_.size() ? number_in(cells_[index]) : NAN;
}

void ThinnedLine::Stretch::take(const ChartPoint& point) {
  if (point.y < lowest.y) lowest = point;
  if (point.y > highest.y) highest = point;
}

void ThinnedLine::add(double x, double y) {
  if (!std::isfinite(x) || !std::isfinite(y)) return;
  last_ = {x, y};
  if (count_ == 0) first_ = last_;
  constexpr std::size_t most_stretches = 800;
  if (count_ == most_stretches * stretch_length_) {
    for (std::size_t pair = 0; pair < most_stretches / 2; ++pair) {
      Stretch merged = stretches_[2 * pair];
      merged.take(stretches_[2 * pair + 1].lowest);
      merged.take(stretches_[2 * pair + 1].highest);
      stretches_[pair] = merged;
    }
    stretches_.resize(most_stretches / 2);
    stretch_length_ *= 2;
  }
  if (count_++ % stretch_length_ == 0) stretches_.push_back({last_, last_});
  stretches_.back().take(last_);
}

std::vector<ChartPoint> ThinnedLine::points() const {
  if (count_ == 0) return {};
  std::vector<ChartPoint> all{first_};
  const auto keep = [&](const ChartPoint& point) {
    if (point.x != all.back().x) all.push_back(point);
  };
  for (const auto& [lowest, highest] : stretches_) {
    keep(lowest.x < highest.x ? lowest : highest);
    keep(lowest.x < highest.x ? highest : lowest);
  }
  keep(last_);
  return all;
}

}  // namespace ostro::report
