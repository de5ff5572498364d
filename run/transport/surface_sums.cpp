#include "run/transport/surface_sums.hpp"

#include <algorithm>
#include <tuple>

#include "backend/grid/exact_sum.hpp"
#include "solver/simulation.hpp"

namespace ostro {
namespace {

struct SurfaceExtremes {
  double min = HUGE_VAL, max = -HUGE_VAL;
  Vec3 highest_at;

  /// Of equal values, the one with the lowest position counts.
  void include(const SurfaceExtremes& other) {
    min = std::min(min, other.min);
    const auto order = [](Vec3 position) { return std::tuple(position.z, position.y, position.x); };
    if (other.max > max || (other.max == max && order(other.highest_at) < order(highest_at))) {
      max = other.max;
      highest_at = other.highest_at;
    }
  }
};

/// The values are shares of their range, so that no unit can overflow the sums or cancel in the variance.
struct WeightedShares {
  ExactSum weights, shares, squares;

  void add(double weight, double share) {
    weights.add(weight);
    shares.add(weight * share);
    squares.add(weight * share * share);
  }
  [[nodiscard]] double weight() const { return weights.value(); }
  [[nodiscard]] double mean() const { return shares.value() / weight(); }
  [[nodiscard]] double deviation() const {
    return std::sqrt(std::max(squares.value() / weight() - mean() * mean(), 0.0));
  }
};

struct SurfaceSums {
  WeightedShares wet, dry, inflow, outflow;
  ExactSum cell_sizes;
};

/// A conducting body counts by the surface that it turns to the fluid.
bool is_counted(const SurfaceReading& face, const BoundaryState& boundary) {
  return (face.area > 0 || face.volume_flow != 0) && (face.is_wet || !boundary.conducts);
}

void fill_in(const SurfaceSums& sums, const SurfaceExtremes& extremes, BoundaryState& boundary) {
  const double range = extremes.max - extremes.min;
  if (!(range >= 0)) return;
  const auto value_at = [&](double share) { return extremes.min + share * range; };
  boundary.wet_area = sums.wet.weight();
  boundary.area = boundary.wet_area + sums.dry.weight();
  boundary.surface = {value_at((sums.wet.shares.value() + sums.dry.shares.value()) / boundary.area),
                      extremes.min, extremes.max, extremes.highest_at};
  boundary.wet_mean = value_at(sums.wet.mean());
  boundary.cell_size = sums.cell_sizes.value() / boundary.wet_area;
  boundary.volume_flow = sums.inflow.weight() - sums.outflow.weight();
  const WeightedShares& stream = boundary.volume_flow > 0   ? sums.inflow
                                 : boundary.volume_flow < 0 ? sums.outflow
                                                            : sums.wet;
  boundary.carried = value_at(stream.mean());
  boundary.deviation = range * stream.deviation();
}

}  // namespace

void sum_over_surfaces(std::span<const SurfaceReading> faces, const Simulation& simulation,
                       std::span<BoundaryState> boundaries) {
  Ranks& ranks = *simulation.flow().execution.ranks;
  std::vector<SurfaceExtremes> extremes(boundaries.size());
  for (const SurfaceReading& face : faces)
    if (is_counted(face, boundaries[face.boundary]))
      extremes[face.boundary].include({face.value, face.value, face.position});
  const std::vector<SurfaceExtremes> of_ranks = ranks.gather_on_all<SurfaceExtremes>(extremes);
  for (std::size_t entry = 0; entry < of_ranks.size(); ++entry)
    extremes[entry % extremes.size()].include(of_ranks[entry]);

  std::vector<SurfaceSums> sums(boundaries.size());
  for (const SurfaceReading& face : faces) {
    const BoundaryState& boundary = boundaries[face.boundary];
    if (!is_counted(face, boundary)) continue;
    const SurfaceExtremes& range = extremes[face.boundary];
    const double share = range.max > range.min ? (face.value - range.min) / (range.max - range.min) : 0;
    SurfaceSums& own = sums[face.boundary];
    (face.is_wet ? own.wet : own.dry).add(face.area, share);
    if (face.is_wet) own.cell_sizes.add(face.area * simulation.plan(face.level).domain.spacing);
    if (boundary.is_port)
      (face.volume_flow > 0 ? own.inflow : own.outflow).add(std::abs(face.volume_flow), share);
  }
  ranks.sum(
      {reinterpret_cast<std::uint64_t*>(sums.data()), std::span(sums).size_bytes() / sizeof(std::uint64_t)});
  for (std::size_t number = 0; number < boundaries.size(); ++number)
    fill_in(sums[number], extremes[number], boundaries[number]);
}

}  // namespace ostro
