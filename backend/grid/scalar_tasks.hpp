// Reading the temperature and the species, which lie by place in padded boxes.
#pragma once

#include "backend/grid/patch.hpp"
#include "backend/transport/padded_box.hpp"

namespace ostro {

/// Each place has a byte of marks. It holds solid_mark where no scalar has a value, or else the plate marks,
/// and this bit in a body that has a temperature.
inline constexpr int body_mark = 128;

/// Fills a patch with the walls and one scalar.
struct ReadScalar {
  PaddedBox box;
  const std::uint8_t* marks = nullptr;
  int hiding_marks = solid_mark;   ///< A cell with any of these counts as solid.
  const double* values = nullptr;  ///< If it is null, each cell holds `otherwise`.
  double otherwise = 0;
  Patch to;

  OSTRO_INLINE void operator()(Int3 cell) const {
    const Place place = box.place_of(cell);
    const int mark = marks[place];
    to(FlowPlane::walls, cell) = (mark & hiding_marks) != 0 ? solid_mark : mark & ~body_mark;
    to(1, cell) = values != nullptr ? values[place] : otherwise;
  }
};

/// Cells along x that hold one value.
struct ValueRun {
  Int3 first;
  int length = 0;
  double value = 0;
};

/// Over the entries of a list.
struct FillRuns {
  const ValueRun* runs = nullptr;
  Patch to;
  CellBox within;

  OSTRO_INLINE void operator()(Int3 entry) const {
    const ValueRun run = runs[entry.x];
    for (Int3 cell = run.first; cell.x < run.first.x + run.length; ++cell.x)
      if (within.contains(cell)) to(1, cell) = run.value;
  }
};

/// Adds a patch of one scalar to its running mean.
struct AddScalarSample {
  Patch sample;
  PaddedBox box;
  double* means = nullptr;
  double weight = 1;  ///< One over the number of samples, this one included.
  /// With moving bodies there are two more planes: the flow's walls, and the number of samples that found
  /// fluid in the cell. Once there are such samples, only they count.
  bool has_counts = false;

  OSTRO_INLINE void operator()(Int3 cell) const {
    if (sample(FlowPlane::walls, cell) == solid_mark) return;
    const double fluid_samples = has_counts ? sample(3, cell) : 0;
    if (fluid_samples > 0 && sample(2, cell) == solid_mark) return;
    double& mean = means[box.place_of(cell)];
    mean += (fluid_samples > 0 ? 1 / fluid_samples : weight) * (sample(1, cell) - mean);
  }
};

/// Takes the velocity along a direction from a patch of flow.
struct PlaceSpeeds {
  Patch flow;
  PaddedBox box;
  Vec3 direction;
  double* speeds = nullptr;

  OSTRO_INLINE void operator()(Int3 cell) const {
    double speed = 0;
    for (int axis = 0; axis < 3; ++axis) speed += direction[axis] * flow(FlowPlane::velocity + axis, cell);
    speeds[box.place_of(cell)] = flow(FlowPlane::walls, cell) == solid_mark ? 0 : speed;
  }
};

/// Control volumes of one size at successive places.
struct VolumeRun {
  Place first = 0;
  int length = 0;
  double volume = 0;
};

/// The sums are weighted by volume, and count the values from `base`.
struct VolumeLineSums {
  double base = 0, values = 0, squares = 0;
  double displaced = 0;          ///< The volume that moving bodies take.
  double flow = 0, carried = 0;  ///< Of the speeds, and of the speeds times the values.
  double least = 0, most = 0;
  Place place_of_most = 0;
};

/// Over the entries of a list of lines. One thread adds up a whole line, so its order is fixed.
struct SumVolumeLines {
  const VolumeRun* runs = nullptr;
  const std::uint32_t* first_runs = nullptr;  ///< Of each line, and then the end of the last.
  const double* values = nullptr;
  const double* speeds = nullptr;  ///< It may be null.
  VolumeLineSums* lines = nullptr;
  const float* excess = nullptr;  ///< As Transport::fluid_excess() gives it.

  OSTRO_INLINE void operator()(Int3 entry) const {
    const std::uint32_t begin = first_runs[entry.x], end = first_runs[entry.x + 1];
    VolumeLineSums sums;
    sums.place_of_most = runs[begin].first;
    sums.base = sums.least = sums.most = values[sums.place_of_most];
    if (excess != nullptr) sums.least = HUGE_VAL, sums.most = -HUGE_VAL;
    for (std::uint32_t number = begin; number < end; ++number) {
      const VolumeRun run = runs[number];
      for (Place place = run.first; place < run.first + run.length; ++place) {
        const double filled = excess != nullptr ? 1.0 + excess[place] : 1, volume = filled * run.volume;
        const double value = values[place], amount = volume * (value - sums.base);
        sums.displaced += run.volume - volume;
        sums.values += amount;
        sums.squares += amount * (value - sums.base);
        // The last film of fluid in a cell that is being covered does not set the range.
        if (filled > 0.1) {
          if (value > sums.most) sums.place_of_most = place;
          sums.least = smaller(sums.least, value);
          sums.most = larger(sums.most, value);
        }
        if (speeds == nullptr) continue;
        sums.flow += volume * speeds[place];
        sums.carried += amount * speeds[place];
      }
    }
    lines[entry.x] = sums;
  }
};

}  // namespace ostro
