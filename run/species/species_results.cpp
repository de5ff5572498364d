#include "run/species/species_results.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "run/transport/scalar_text.hpp"

namespace ostro {
namespace {

/// The values of the two fluids that are being mixed.
struct UnmixedValues {
  double low = NAN, high = NAN;

  void include(const MeasuredRange& range) {
    low = std::fmin(low, range.min);
    high = std::fmax(high, range.max);
  }
  [[nodiscard]] bool differ() const { return high - low > 1e-9 * std::max(std::abs(low), std::abs(high)); }
};

/// They are what inlets and walls supply. If that is all alike, it mixes with what the fluid holds.
UnmixedValues unmixed_values(const ScalarState& state, const MeasuredRange& initial) {
  UnmixedValues values;
  for (const BoundaryState& boundary : state.boundaries)
    if (boundary.is_port ? boundary.volume_flow > 0 : boundary.holds_value) values.include(boundary.surface);
  if (values.differ()) return values;
  values.include(initial);
  values.include(state.fluid);
  return values;
}

/// One minus the root of Danckwerts's (1952) intensity of segregation. The two fluids, side by side in the
/// proportion that gives this mean, would have the variance (mean - low) (high - mean).
double mixing_of(double mean, double deviation, UnmixedValues unmixed, const MeasuredRange& present) {
  if (std::isnan(mean)) return mean;
  unmixed.include(present);
  const double variance = (mean - unmixed.low) * (unmixed.high - mean);
  return unmixed.differ() && variance > 0 ? std::max(1 - deviation / std::sqrt(variance), 0.0) : 1;
}

ResultPath path_at(const BoundaryState& boundary, const ScalarResults& species, const char* key) {
  return {boundary.group(), boundary.name, "species", species.root.back(), key};
}

}  // namespace

ScalarResults species_results(const Species& species, const Scaling& scaling, ScalarState state,
                              const MeasuredRange& initial) {
  ScalarResults results{
      {"species", species.name}, "'" + species.name + "'", std::move(state), species.diffusivity};
  const ScalarState& now = results.state;
  const UnmixedValues unmixed = unmixed_values(now, initial);
  const auto add_mixing = [&](const ResultPath& path, double mean, double deviation,
                              const MeasuredRange& range) {
    results.quantities.push_back(
        {.path = path, .value = mixing_of(mean, deviation, unmixed, range), .size = 1, .is_smoothed = true});
  };
  results.add_range();
  add_mixing(below(results.root, {"mixing"}), now.fluid.mean, now.deviation, now.fluid);
  const double span = now.span();
  for (std::size_t number = 0; number < now.boundaries.size(); ++number) {
    const BoundaryState& boundary = now.boundaries[number];
    if (boundary.is_port) {
      results.quantities.push_back({path_at(boundary, results, "mean"), boundary.carried, span});
      add_mixing(path_at(boundary, results, "mixing"), boundary.carried, boundary.deviation,
                 boundary.surface);
      // What an inlet lets in is the case's own.
      results.quantities.back().is_smoothed = boundary.volume_flow <= 0;
      results.details.push_back({path_at(boundary, results, "deviation"), boundary.deviation});
    }
    if (boundary.is_port || boundary.is_active_surface())
      results.add_flow(path_at(boundary, results, "flow"), number, scaling.reference_length);
  }
  results.details.push_back({below(results.root, {"bulk"}), now.bulk});
  results.details.push_back({below(results.root, {"unmixed", "low"}), unmixed.low});
  results.details.push_back({below(results.root, {"unmixed", "high"}), unmixed.high});
  // The mixing monitor fills these in.
  if (std::ranges::none_of(now.boundaries, &BoundaryState::is_port)) {
    for (const char* key : {"mixing_time", "variation"})
      results.set_detail(below(results.root, {key}), std::nan(""));
  }
  results.add_balance();
  return results;
}

void add_species_rows(std::vector<TableRow>& rows, const ScalarResults& species, const Summary& summary) {
  const std::string& name = species.root.back();
  const std::string volume = fmt::format(" m^{}", summary.domain.dimensions);
  ScalarRows own(rows, species, summary);
  const auto of_fluid = [&](const char* key) { return below(species.root, {key}); };
  std::vector<PrintedResult> parts{
      {"mean", of_fluid("mean")}, {"lowest", of_fluid("min")}, {"highest", of_fluid("max")}};
  if (summary.ports.empty()) parts.push_back({"mixing", of_fluid("mixing")});
  own.add(name, parts);
  if (const std::string meaning = species.text(of_fluid("mixing_time_is"));
      std::isfinite(species.number(of_fluid("mixing_time")))) {
    own.add("", {{"mixing time", of_fluid("mixing_time"), " s, " + meaning}});
  } else if (!meaning.empty()) {
    own.add_remark("no mixing time, since " + meaning);
  }
  own.add_balance(volume, volume + "/s");
  for (const BoundaryState& boundary : species.state.boundaries) {
    const auto at = [&](const char* key) { return path_at(boundary, species, key); };
    if (species.quantity(at("flow")) == nullptr) continue;
    if (!boundary.is_port) {
      own.add(boundary.name, {{name + ": flow", at("flow"), volume + "/s"}});
    } else {
      own.add(boundary.name,
              {{name + ": mean", at("mean")}, {"mixing", at("mixing")}, {"flow", at("flow"), volume + "/s"}});
    }
  }
}

}  // namespace ostro
