// One field from all levels, on a uniform grid of any of their spacings. Each point takes its value from the
// active cells that overlap its own: the mean of finer ones, or the coarser one that holds it.
#pragma once

#include "solver/measure/flow_reader.hpp"

namespace ostro {

struct Composite {
  int components = 1;
  double in_solids = 0;
  /// The share of each point's cell that is fluid, and the means over that cell with solids counting as zero.
  std::vector<double> fluid, values;

  [[nodiscard]] bool is_solid(std::size_t point) const { return fluid[point] < 0.5; }
  /// The means over the fluid alone. Solid points hold `in_solids`.
  template <class Real>
  [[nodiscard]] std::vector<Real> fluid_means() const {
    std::vector<Real> means(values.size(), Real(in_solids));
    for (std::size_t point = 0; point < fluid.size(); ++point) {
      if (is_solid(point)) continue;
      for (std::size_t k = point * components; k < (point + 1) * components; ++k)
        means[k] = Real(values[k] / fluid[point]);
    }
    return means;
  }
};

/// Gives the points of a region that lie in a box, counted within the region.
CellBox points_within(const Region& region, const CellBox& box);

/// Collective. Each rank names any region of the whole domain, in cells of the coarsest spacing over
/// 2^halvings. Each level's recipe has one readout. The bits do not depend on Execution.
Composite read_composite(FlowReaders& readers, const std::function<FieldRecipe(int level)>& recipe_of,
                         const Region& region, int halvings);

}  // namespace ostro
