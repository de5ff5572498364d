#include "solver/species/concentration.hpp"

namespace ostro {

ScalarModel concentration_model(const Case& flow, std::size_t species) {
  const Species& own = flow.species[species];
  ScalarModel model{.diffusivity = own.diffusivity,
                    .decay = own.decay,
                    .eddy_share = 1 / turbulent_schmidt,
                    .initial = own.initial,
                    .release = own.release,
                    .source = own.source};
  for (std::size_t number = 0; number < boundary_count(flow); ++number) {
    const ScalarBoundary boundary = ScalarBoundary::of(flow, number);
    const auto& values = boundary.given.species;
    model.boundaries.push_back(boundary.rule_for(values.empty() ? std::nullopt : values[species],
                                                 own.release > 0 ? Expression() : own.initial));
  }
  return model;
}

}  // namespace ostro
