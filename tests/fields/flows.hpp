// Small cases in lattice units, and ways to compare their fields with formulas.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>

#include "backend/grid/patch.hpp"
#include "solver/simulation.hpp"
#include "tests/engine/random_case.hpp"

namespace ostro::testing {

inline constexpr double two_pi = 2 * std::numbers::pi;

inline Case exact_box(int dimensions, Int3 cells, bool periodic = false, double tau = 0.8) {
  Case flow = closed_box(dimensions, cells, tau);
  flow.numerics.precision = "fp64";
  flow.execution = {.backend = Backend::cpu, .threads = 1, .steps_per_pass = 1};
  for (int axis = 0; periodic && axis < dimensions; ++axis) make_periodic(flow, axis);
  return flow;
}

inline VectorExpression formulas(const std::array<std::string, 3>& texts,
                                 const Expression::Parameters& values = {}) {
  return {Expression(texts[0], values), Expression(texts[1], values), Expression(texts[2], values)};
}

inline NamedField<double> whole_field(Simulation& simulation, const std::string& name,
                                      Filter filter = Filter::none) {
  return simulation.gather_field<double>(name, {{{}, simulation.flow().domain.cells}}, filter);
}

/// Returns the largest departure from exact(position) over the fluid cells. Solid ones must hold zero.
inline double largest_error(Simulation& simulation, const NamedField<double>& field, int component,
                            const std::function<double(Vec3)>& exact) {
  double largest = 0;
  const Int3 size = field.region.extents();
  for_each_cell({{}, size}, [&](Int3 point) {
    const Int3 cell = field.region.box.begin + times(point, field.region.stride);
    const double wanted =
        simulation.geometry().solid[cell] ? 0 : exact(simulation.flow().domain.center_of(cell));
    const double error =
        std::abs(field.values[number_in(size, point) * field.components + component] - wanted);
    largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
  });
  return largest;
}

}  // namespace ostro::testing
