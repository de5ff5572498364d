#include "run/restart/restated_coefficients.hpp"

#include <algorithm>
#include <cmath>

namespace ostro {
namespace {

/// One bin of a saved series: the sum, the least and the greatest value of cd, of cl, and of each component
/// of the force.
class SavedBin {
 public:
  static constexpr std::size_t tally_size = 3, first_force = 2;

  SavedBin(std::span<double> values, double steps) : values_(values), steps_(steps) {}

  [[nodiscard]] double sum(std::size_t channel) const { return values_[tally_size * channel]; }
  [[nodiscard]] Vec3 force_sum() const { return force_part(0); }
  /// No step's force was larger.
  [[nodiscard]] double force_bound() const { return norm(force_part(1)) + norm(force_part(2)); }

  void set_to_multiple(std::size_t channel, double factor, std::size_t source) {
    const std::span from = values_.subspan(tally_size * source), to = values_.subspan(tally_size * channel);
    const double one = factor * from[1], other = factor * from[2];
    to[0] = factor * from[0];
    to[1] = std::min(one, other);
    to[2] = std::max(one, other);
  }

  /// The extremes along a new direction are lost, so the bin's mean stands for them. A bin is short.
  void set_from_force(std::size_t channel, Vec3 scale) {
    const std::span to = values_.subspan(tally_size * channel);
    to[0] = dot(scale, force_sum());
    to[1] = to[2] = to[0] / steps_;
  }

 private:
  [[nodiscard]] Vec3 force_part(std::size_t part) const {
    Vec3 force;
    for (std::size_t axis = 0; tally_size * (first_force + axis) < values_.size(); ++axis)
      force[int(axis)] = values_[tally_size * (first_force + axis) + part];
    return force;
  }

  std::span<double> values_;
  double steps_;
};

/// LoadSeries::save() gives series of bins, each after its bins' width, its first step and its last. The
/// early bins of a stored run may have no force, and are left out.
std::vector<SavedBin> bins_of(std::span<double> saved, int dimensions) {
  constexpr std::size_t header_size = 3;
  const std::size_t bin_size = SavedBin::tally_size * (SavedBin::first_force + dimensions);
  std::vector<SavedBin> bins;
  while (saved.size() >= header_size) {
    const double width = saved[0], steps = saved[2] - saved[1], count = std::ceil(steps / width);
    saved = saved.subspan(header_size);
    for (std::int64_t bin = 0; double(bin) < count && saved.size() >= bin_size; ++bin) {
      if (const SavedBin next(saved.first(bin_size), std::min(width, steps - double(bin) * width));
          std::isfinite(norm(next.force_sum())))
        bins.push_back(next);
      saved = saved.subspan(bin_size);
    }
  }
  return bins;
}

/// Whether `factor` times the channel is the force along `scale`, but for round-off.
bool follows_force(const std::vector<SavedBin>& bins, std::size_t channel, double factor, Vec3 scale) {
  return std::ranges::all_of(bins, [&](const SavedBin& bin) {
    return std::abs(factor * bin.sum(channel) - dot(scale, bin.force_sum())) <=
           1e-9 * norm(scale) * (norm(bin.force_sum()) + bin.force_bound());
  });
}

void restate_channel(std::vector<SavedBin>& bins, std::size_t channel, Vec3 scale, int dimensions) {
  for (int axis = 0; axis < dimensions; ++axis) {
    if (std::abs(scale[axis]) < (1 - 1e-15) * norm(scale)) continue;
    for (SavedBin& bin : bins) bin.set_to_multiple(channel, scale[axis], SavedBin::first_force + axis);
    return;
  }
  const SavedBin largest =
      std::ranges::max(bins, {}, [&](SavedBin bin) { return std::abs(bin.sum(channel)); });
  const double factor = dot(scale, largest.force_sum()) / largest.sum(channel);
  const bool keeps_direction = follows_force(bins, channel, factor, scale);
  for (SavedBin& bin : bins)
    keeps_direction ? bin.set_to_multiple(channel, factor, channel) : bin.set_from_force(channel, scale);
}

}  // namespace

bool restate_coefficients(RunLedger& ledger, const Case& flow, const std::vector<ForceScale>& scales) {
  const int dimensions = flow.domain.dimensions;
  bool has_changed = false;
  for (std::size_t body = 0; body < scales.size(); ++body) {
    std::vector<SavedBin> bins = bins_of(ledger.load_series.at(body), dimensions);
    for (const std::size_t channel : {0, 1}) {
      const Vec3 scale = channel == 0 ? scales[body].drag : scales[body].lift;
      if (follows_force(bins, channel, 1, scale)) continue;
      restate_channel(bins, channel, scale, dimensions);
      has_changed = true;
    }
  }
  return has_changed;
}

}  // namespace ostro
