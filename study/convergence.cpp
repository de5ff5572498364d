#include "study/convergence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "io/case/text_file.hpp"
#include "io/support/files.hpp"
#include "setup/capabilities.hpp"
#include "study/text_table.hpp"

namespace ostro {
namespace {

void keep_in_variants(const std::vector<std::string>& kept, CaseVariants& variant_of) {
  variant_of = [plain = variant_of, kept](std::vector<std::string> overrides) {
    overrides.insert(overrides.begin(), kept.begin(), kept.end());
    return plain(overrides);
  };
}

/// Makes the variants keep the scheme of a stored level where Ostro would now pick another, and gives its
/// time step then. A level's case with no picks written into it was run with TRT, no LES and a magic number
/// of 3/16, unless it says otherwise, and the variants keep its estimates too.
std::optional<double> keep_stored_scheme(const std::filesystem::path& level, CaseVariants& variant_of) {
  if (!path_exists(level)) return std::nullopt;
  const Case stored = load_job(level).flow, given = variant_of({}).flow;
  const Numerics& numerics = stored.numerics;
  const Automatic& automatic = given.numerics.automatic;
  const bool has_picks = numerics.picks.empty();
  const bool predates_moments =
      automatic.collision && stores_moments(given.numerics) && !stores_moments(numerics);
  if (has_picks && !predates_moments) return std::nullopt;
  std::vector<std::string> kept;
  if (automatic.collision) kept.push_back("numerics.collision=" + (has_picks ? numerics.collision : "trt"));
  if (automatic.les && !has_picks) kept.emplace_back("numerics.les=none");
  if (automatic.magic && !has_picks)
    kept.push_back(
        fmt::format("numerics.magic={}", numerics.automatic.magic ? 3.0 / 16 : numerics.magic.value_or(0)));
  if (!given.reference.velocity)
    kept.push_back(fmt::format("reference.velocity={}", stored.reference.velocity.value_or(1)));
  if (!given.reference.length)
    kept.push_back(fmt::format("reference.length={}", stored.reference.length.value_or(1)));
  keep_in_variants(kept, variant_of);
  return numerics.time_step;
}

/// Returns false for the set-up, for error bars, and for what measures the solver rather than the flow.
bool is_flow_result(const std::string& path) {
  if (path == "steps" || path == "time" || path.starts_with("units.")) return false;
  const std::string plain = without_indices(path);
  const auto lies_under = [&](const char* key) { return plain.find(key) != std::string::npos; };
  if (std::ranges::any_of(std::array{".balance.", ".nusselt_basis.", ".unmixed."}, lies_under)) return false;
  return std::ranges::none_of(
      std::array{".from", ".periods", ".interval", "_interval", ".mass_drift", "density_variation",
                 ".velocity_change", ".distance_to_steady", ".drive_period", ".y_plus.mean", ".y_plus.max",
                 ".frozen_since", ".numerical_diffusion", ".heating_power", "heat.rayleigh", "heat.prandtl",
                 "heat.reference"},
      [&](const char* ending) { return plain.ends_with(ending); });
}

/// Returns the group of quantities whose largest member sets the rounding error of all. A lift that is zero
/// by symmetry thus has the rounding error of the drag.
std::string family_of(const std::string& path) {
  std::string family = replaced(without_indices(path), ".cl.", ".cd.");
  if (family.ends_with(".cl") || family.ends_with(".cm")) family.back() = 'd';
  return family;
}

std::vector<ConvergedQuantity> analyse_levels(const GridLevels& plan, std::span<const RunResult> results) {
  if (!results.back().is_complete()) return {};
  std::size_t first = results.size() - 1;
  while (first > 0 && results[first - 1].is_complete()) --first;
  if (results.size() - first < 3) return {};

  const RunResult& finest = results.back();
  std::map<std::string, double> scales;
  for (const RunQuantity& quantity : finest.quantities) {
    double& scale = scales[family_of(quantity.path)];
    scale = std::fmax(scale, std::abs(quantity.value));
  }
  const std::vector<std::string> headline = headline_paths(results.last(1));
  std::vector<ConvergedQuantity> quantities;
  for (const RunQuantity& found : finest.quantities) {
    if (!is_flow_result(found.path)) continue;
    const double size = finest.range_of_temperature(found.path).value_or(scales[family_of(found.path)]);
    ConvergedQuantity quantity{found.path, {.ratio = plan.ratio, .rounding = plan.rounding * size}};
    std::vector<double>& values = quantity.sequence.values;
    for (const RunResult& result : results) {
      values.push_back(result.find(found.path).value_or(std::nan("")));
      quantity.sequence.intervals.push_back(result.unsettled_part(found.path, size));
    }
    if (std::any_of(values.end() - 3, values.end(), [](double value) { return std::isnan(value); })) continue;
    quantity.error = estimate_grid_error(quantity.sequence);
    const auto expected = std::ranges::find(finest.comparisons, found.path, &Comparison::quantity);
    if (expected != finest.comparisons.end()) quantity.expected = *expected;
    quantity.is_headline = quantity.expected || std::ranges::find(headline, found.path) != headline.end();
    quantities.push_back(std::move(quantity));
  }
  std::stable_partition(quantities.begin(), quantities.end(), std::mem_fn(&ConvergedQuantity::is_headline));
  return quantities;
}

std::string plan_text(const GridLevels& plan) {
  TextRows rows{{"level", "cells", "spacing, m", "time step, s", "tau", "Mach", "steps", "cell updates"}};
  for (const GridLevel& level : plan.levels) {
    const Scaling& scaling = level.scaling;
    rows.push_back({std::to_string(rows.size()), level.grid, fmt::format("{:.4g}", level.finest_spacing),
                    fmt::format("{:.4g}", scaling.units.time_step), fmt::format("{:.4g}", scaling.tau),
                    fmt::format("{:.3g}", scaling.mach), std::to_string(level.steps),
                    fmt::format("{:.2g}", double(level.steps) * level.updates_per_step)});
  }
  return aligned_table(rows) + (plan.scaling == TimeScaling::diffusive
                                    ? "Diffusive scaling: the time step goes with the square of the spacing"
                                    : "Acoustic scaling: the time step goes with the spacing");
}

}  // namespace

bool ConvergedQuantity::band_holds(double value) const {
  return std::abs(value - sequence.values.back()) <= std::max(error.uncertainty, sequence.rounding);
}

ExitCode Convergence::exit_code() const {
  const ExitCode code = exit_code_of(study.results);
  return code == ExitCode::expectation_failed && study.results.back().met_expectations() ? ExitCode::done
                                                                                         : code;
}

Convergence run_convergence(const StudyRequest& request, const GridSeries& series,
                            const StudyCallbacks& callbacks) {
  CaseVariants variant_of = read_case_variants(request);
  std::optional<double> fitted_time, earlier_step;
  if (request.earlier == EarlierRun::resume) {
    const auto folder = request.folder.empty() ? default_output_folder(variant_of({})) : request.folder;
    fitted_time = read_fitted_time(folder);
    if (fitted_time) earlier_step = keep_stored_scheme(folder / "levels/1/case.yaml", variant_of);
  }
  const GridLevels plan = plan_grid_levels(variant_of, series, fitted_time, earlier_step);
  callbacks.note(plan_text(plan));
  for (const std::string& warning : plan.warnings) callbacks.warning(warning);

  std::vector<PlannedRun> runs;
  for (const GridLevel& level : plan.levels) {
    const std::size_t number = runs.size() + 1;
    runs.push_back({fmt::format("level {} ({})", number, level.grid), fmt::format("levels/{}", number),
                    [variant_of, overrides = level.overrides] { return variant_of(overrides); }});
  }
  // The finest level is nearly all of the work, and wants the whole machine.
  StudyRequest in_turn = request;
  in_turn.machine.jobs = 1;
  const auto conclude = [&](const Study& study) {
    return Convergence{plan, study, analyse_levels(plan, study.results)};
  };
  const auto text = [&](const Study& study) { return convergence_json(conclude(study)); };
  return conclude(run_study(in_turn, std::move(runs), {{convergence_name, text}}, callbacks));
}

}  // namespace ostro
