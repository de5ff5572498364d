// Time averages, kept for each place of a block, so that a sparse block keeps them for its fluid cells only.
#pragma once

#include "backend/field_kernels.hpp"

namespace ostro {

/// Running means, and sums of the products of departures from them. A 2D case keeps the first six. Saved
/// averages have this order.
struct AveragePlane {
  enum : int { u, v, density, uu, vv, uv, w, ww, vw, uw, count };
  static constexpr int count_for(int dimensions) { return dimensions == 2 ? w : count; }
  /// With moving bodies, each cell also keeps the number of its samples, after its other planes. This stands
  /// for that plane among those that are read.
  static constexpr int samples = -1;
};

/// Cells are the domain's.
struct BlockAverages {
  FieldView block;
  double* values = nullptr;
  int planes = 0;  ///< Those that are kept, but for the number of samples.
  bool counts_samples = false;

  [[nodiscard]] OSTRO_INLINE bool is_fluid(Int3 cell) const {
    return block.solid == nullptr || !has_cell(block.solid, block.layout, cell - block.origin);
  }
  [[nodiscard]] OSTRO_INLINE Place place_of(Int3 cell) const {
    return block.populations.place_of(block.layout, cell - block.origin);
  }
  OSTRO_INLINE double& operator()(int plane, Place place) const {
    return values[plane * block.populations.stride + place];
  }
};

/// The update of Welford (1962, Technometrics 4, 419), which keeps small fluctuations of a large mean.
struct AddSample {
  Patch flow;
  BlockAverages averages;
  double common_weight = 1;  ///< One over the number of samples, this one included.

  OSTRO_INLINE void operator()(Int3 cell) const {
    const std::int64_t index = flow.index_of(cell);
    if (flow(FlowPlane::walls, index) == solid_mark) return;
    const Place place = averages.place_of(cell);
    const double weight = averages.counts_samples ? 1 / ++averages(averages.planes, place) : common_weight;
    const auto departure = [&](int mean, int sample) OSTRO_LAMBDA {
      const double difference = flow(sample, index) - averages(mean, place);
      averages(mean, place) += weight * difference;
      return difference;
    };
    const auto add = [&](int plane, double product)
                         OSTRO_LAMBDA { averages(plane, place) += (1 - weight) * product; };
    departure(AveragePlane::density, FlowPlane::density);
    const double u = departure(AveragePlane::u, FlowPlane::velocity);
    const double v = departure(AveragePlane::v, FlowPlane::velocity + 1);
    add(AveragePlane::uu, u * u);
    add(AveragePlane::vv, v * v);
    add(AveragePlane::uv, u * v);
    if (averages.planes < AveragePlane::count) return;
    const double w = departure(AveragePlane::w, FlowPlane::velocity + 2);
    add(AveragePlane::ww, w * w);
    add(AveragePlane::vw, v * w);
    add(AveragePlane::uw, u * w);
  }
};

/// Fills a patch with the walls and the chosen planes. Those that are not kept read as zero. A cell that
/// has had no sample counts as solid, and one that has missed some has its sums of products scaled up to all.
struct ReadAverages {
  BlockAverages averages;
  Patch to;
  double samples = 0;  ///< Of a cell that has missed none.
  int count = 0, chosen[AveragePlane::count] = {};

  OSTRO_INLINE void operator()(Int3 cell) const {
    using Plane = AveragePlane;
    const std::int64_t index = to.index_of(cell);
    bool fluid = averages.is_fluid(cell);
    const Place place = averages.place_of(cell);
    const double own_samples = fluid && averages.counts_samples ? averages(averages.planes, place) : samples;
    if (averages.counts_samples && own_samples == 0) fluid = false;
    to(FlowPlane::walls, index) = fluid ? 0 : solid_mark;
    for (int k = 0; k < count; ++k) {
      const int plane = chosen[k];
      double value = 0;
      if (fluid && plane < averages.planes)
        value = plane == Plane::samples ? own_samples : averages(plane, place);
      if (fluid && own_samples != samples && plane >= Plane::uu && plane != Plane::w)
        value *= samples / own_samples;
      to(1 + k, index) = value;
    }
  }
};

/// Over the cells of `to`, the first layer across the axis of a patch of the walls and all averages. Counts
/// the fluid cells of the line that starts at each, and adds up their values.
struct SumLines {
  Patch from, to;
  int axis = 0;
  double mean_weight = 0;  ///< Each sum of products gains so many times the product of the means.

  OSTRO_INLINE void operator()(Int3 cell) const {
    using Plane = AveragePlane;
    double sums[1 + Plane::count] = {};
    for (int k = 0; k < from.box.extents()[axis]; ++k) {
      const std::int64_t index = from.index_of(cell) + k * from.step[axis];
      if (from(FlowPlane::walls, index) >= solid_mark) continue;
      ++sums[0];
      for (int plane = 1; plane <= Plane::count; ++plane) sums[plane] += from(plane, index);
      const auto add_means = [&](int product, int a, int b) OSTRO_LAMBDA {
        sums[1 + product] += mean_weight * from(1 + a, index) * from(1 + b, index);
      };
      add_means(Plane::uu, Plane::u, Plane::u);
      add_means(Plane::vv, Plane::v, Plane::v);
      add_means(Plane::ww, Plane::w, Plane::w);
      add_means(Plane::uv, Plane::u, Plane::v);
      add_means(Plane::vw, Plane::v, Plane::w);
      add_means(Plane::uw, Plane::u, Plane::w);
    }
    for (int plane = 0; plane <= Plane::count; ++plane) to(plane, cell) = sums[plane];
  }
};

}  // namespace ostro
