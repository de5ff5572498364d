#include "report/page/thinned_line.hpp"

namespace ostro::report {

void ThinnedLine::Bucket::take(const ChartPoint& point) {
  if (point.y < lowest.y) lowest = point;
  if (point.y > highest.y) highest = point;
}

void ThinnedLine::add(double x, double y) {
  if (!std::isfinite(x) || !std::isfinite(y)) return;
  last_ = {x, y};
  if (count_ == 0) first_ = last_;
  constexpr std::size_t most_buckets = 800;
  if (count_ == most_buckets * bucket_length_) {
    for (std::size_t pair = 0; pair < most_buckets / 2; ++pair) {
      Bucket merged = buckets_[2 * pair];
      merged.take(buckets_[2 * pair + 1].lowest);
      merged.take(buckets_[2 * pair + 1].highest);
      buckets_[pair] = merged;
    }
    buckets_.resize(most_buckets / 2);
    bucket_length_ *= 2;
  }
  if (count_++ % bucket_length_ == 0) buckets_.push_back({last_, last_});
  buckets_.back().take(last_);
}

std::vector<ChartPoint> ThinnedLine::points() const {
  if (count_ == 0) return {};
  std::vector<ChartPoint> all{first_};
  const auto keep = [&](const ChartPoint& point) {
    if (point.x != all.back().x) all.push_back(point);
  };
  for (const auto& [lowest, highest] : buckets_) {
    keep(lowest.x < highest.x ? lowest : highest);
    keep(lowest.x < highest.x ? highest : lowest);
  }
  keep(last_);
  return all;
}

}  // namespace ostro::report
