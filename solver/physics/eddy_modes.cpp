#include "solver/physics/eddy_modes.hpp"

#include <algorithm>
#include <numbers>

#include "backend/grid/scramble.hpp"

namespace ostro {
namespace {

constexpr int eddy_mode_count = 120;
static_assert(eddy_mode_count % SumModes::modes_a_group == 0);
/// In cells. The lattice would damp a shorter wave, and carry it at the wrong speed.
constexpr double shortest_eddy_wave = 6;
/// A wave vector that has less than this along the stream would stand as a streak in the mean flow.
constexpr double least_drift_share = 0.05;
constexpr double full_turn = 2 * std::numbers::pi;

/// Wave numbers that each stand for an equal share of the energy k^4 / (k^2 + knee^2)^(17/6).
std::vector<double> wave_numbers_for(const EddyField& field, double knee) {
  constexpr int bins = 1024;
  const double highest = full_turn / shortest_eddy_wave;
  const double lowest = std::min(std::numbers::pi / field.width, highest / 2);
  const auto at = [&](double bin) { return lowest * std::pow(highest / lowest, bin / bins); };
  std::vector<double> below(bins + 1);
  for (int bin = 0; bin < bins; ++bin) {
    const double k = at(bin + 0.5);
    below[bin + 1] = below[bin] + std::pow(k, 5) * std::pow(k * k + knee * knee, -17.0 / 6);
  }
  std::vector<double> numbers(eddy_mode_count / field.dimensions);
  for (std::size_t number = 0; number < numbers.size(); ++number) {
    const double energy = below.back() * (double(number) + 0.5) / double(numbers.size());
    const auto bin = std::ranges::upper_bound(below, energy) - below.begin() - 1;
    numbers[number] = at(double(bin) + (energy - below[bin]) / (below[bin + 1] - below[bin]));
  }
  return numbers;
}

/// Isotropic waves of number k have an integral scale of 3 pi / (4 k), or of 2 / k in a plane.
std::vector<double> wave_numbers_of(const EddyField& field) {
  const double factor = field.dimensions == 3 ? 0.75 * std::numbers::pi : 2;
  double low = 0.01 / field.width, high = 100;
  std::vector<double> numbers;
  for (int halving = 0; halving < 20; ++halving) {
    const double knee = std::sqrt(low * high);
    numbers = wave_numbers_for(field, knee);
    double length = 0;
    for (const double k : numbers) length += factor / k / double(numbers.size());
    (length > field.length ? low : high) = knee;
  }
  return numbers;
}

class EddyDice {
 public:
  explicit EddyDice(std::uint64_t seed) : state_(scramble(seed)) {}

  /// From 0 to 1.
  double share() { return double(scramble(state_ += golden_gamma) >> 11) * 0x1p-53; }

  Vec3 direction(int dimensions) {
    for (;;) {
      Vec3 point;
      for (int axis = 0; axis < dimensions; ++axis) point[axis] = 2 * share() - 1;
      if (norm(point) > 0.1 && norm(point) < 1) return point / norm(point);
    }
  }

  /// Unit vectors at right angles, none of which lies nearly across the stream.
  std::vector<Vec3> frame(const EddyField& field) {
    for (;;) {
      const Vec3 first = direction(field.dimensions);
      const Vec3 across = cross(first, field.dimensions == 3 ? direction(3) : Vec3{0, 0, 1});
      if (norm(across) < 0.1) continue;
      std::vector<Vec3> axes{first, across / norm(across)};
      if (field.dimensions == 3) axes.push_back(cross(axes[0], axes[1]));
      const auto drifts = [&](Vec3 axis) { return std::abs(dot(axis, field.direction)) > least_drift_share; };
      if (std::ranges::all_of(axes, drifts)) return axes;
    }
  }

 private:
  std::uint64_t state_;
};

EddyMode eddy_mode_of(const EddyField& field, Vec3 waves, Vec3 swing, double phase) {
  for (int axis = 0; axis < 3; ++axis) {
    if (const int period = field.periods[axis]; period > 0)
      waves[axis] = std::round(waves[axis] * period) / period;
  }
  swing = swing - dot(swing, waves) / dot(waves, waves) * waves;
  const double drift = dot(waves, field.direction), half = std::numbers::pi * drift;
  const double sinc = drift == 0 ? 1 : sine_of_turns(drift / 2) / half,
               spline_gain = sinc * sinc * sinc * sinc;
  const double size = std::sqrt(2.0 * field.dimensions / eddy_mode_count) / spline_gain;
  return {waves, norm(swing) > 1e-6 ? size / norm(swing) * swing : Vec3{}, phase, drift};
}

}  // namespace

// The modes of one wave number run along the axes of a random frame, and each swings along the next axis. So
// however few they are, the components have equal energy and no correlation.
std::vector<EddyMode> make_eddy_modes(const EddyField& field) {
  EddyDice dice(field.seed);
  std::vector<EddyMode> modes;
  for (const double k : wave_numbers_of(field)) {
    const double turns = float(k / full_turn);  // Rounding hides the last bits of the library's powers.
    const std::vector<Vec3> axes = dice.frame(field);
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
      modes.push_back(eddy_mode_of(field, turns * axes[axis], axes[(axis + 1) % axes.size()], dice.share()));
  }
  return modes;
}

}  // namespace ostro
