// A curve of any length, reduced to the few points that a chart can show.
#pragma once

#include <vector>

#include "report/page/chart.hpp"

namespace ostro::report {

/// Sorts consecutive points into a few hundred buckets, and keeps the lowest and the highest of each. It also
/// keeps the first and the last point.
class ThinnedLine {
 public:
  void add(double x, double y);
  [[nodiscard]] std::vector<ChartPoint> points() const;

 private:
  struct Bucket {
    ChartPoint lowest, highest;
    void take(const ChartPoint& point);
  };

  std::vector<Bucket> buckets_;
  std::size_t count_ = 0, bucket_length_ = 1;
  ChartPoint first_, last_;
};

}  // namespace ostro::report
