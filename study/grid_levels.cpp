#include "study/grid_levels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/case/text_file.hpp"
#include "setup/capabilities.hpp"
#include "setup/picks/wall_models.hpp"

namespace ostro {
namespace {

constexpr int most_levels = 10;

bool is_whole(double number) { return std::abs(number - std::round(number)) < 1e-6; }

/// Level 0 is the coarsest.
double fineness_of(int level, const Refinement& refinement) {
  return std::pow(refinement.ratio, refinement.coarsen ? level - (refinement.levels - 1) : level);
}

std::string cells_override(const Domain& domain, int level, const Refinement& refinement) {
  std::string list;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const double cells = domain.cells[axis] * fineness_of(level, refinement);
    if (!is_whole(cells))
      throw Error(
          ExitCode::bad_input,
          fmt::format("level {} would have {:g} cells along {}, from the case's {}. Choose a grid or a "
                      "--ratio that keeps them whole{}",
                      level + 1, cells, "xyz"[axis], domain.cells[axis],
                      refinement.coarsen ? ", or refine in place of --coarsen" : ""));
    list += fmt::format("{}{:.0f}", axis == 0 ? "" : ", ", cells);
  }
  return "domain.cells=[" + list + "]";
}

/// Returns the steps of the coarsest level: no fewer than `least`, and if it can be, whole on every level. An
/// end that moved by part of a step would be an error of its own.
double coarsest_steps(double least, double growth, int levels) {
  const double first = std::max(is_whole(least) ? std::round(least) : std::ceil(least), 1.0);
  for (int more = 0; more <= std::min(0.05 * first, 1e4); ++more) {
    if (is_whole((first + more) * std::pow(growth, levels - 1))) return first + more;
  }
  return first;
}

void refuse_bad_refinement(const Refinement& refinement) {
  if (refinement.levels < 3 || refinement.levels > most_levels)
    throw Error(ExitCode::bad_input, fmt::format("must be from 3, which an order needs, to {}", most_levels),
                {"--levels"});
  if (!(refinement.ratio >= 1.1 && refinement.ratio <= 8))
    throw Error(ExitCode::bad_input, "must be from 1.1 to 8; below 1.3 noise may hide the order",
                {"--ratio"});
}

}  // namespace

const char* name_of(TimeScaling scaling) {
  return scaling == TimeScaling::diffusive ? "diffusive" : "acoustic";
}

std::string cells_of(const Domain& domain) {
  const Int3 cells = domain.cells;
  return fmt::format("{} x {}", cells.x, cells.y) +
         (domain.dimensions == 3 ? fmt::format(" x {}", cells.z) : "");
}

GridLevels plan_grid_levels(const CaseVariants& variant_of, const Refinement& refinement,
                            std::optional<double> fitted_time, std::optional<double> earlier_step) {
  refuse_bad_refinement(refinement);
  const Job given = variant_of({});
  const Scaling given_scaling = derive_scaling(given.flow);
  // All levels must be one scheme, so they take what is picked for the coarsest.
  const Numerics numerics = refinement.coarsen
                                ? variant_of({cells_override(given.flow.domain, 0, refinement)}).flow.numerics
                                : given.flow.numerics;
  // At a fixed magic number, TRT's steady states depend on the cell Reynolds number alone: d'Humieres and
  // Ginzburg (2009), Comput. Math. Appl. 58, 823.
  const bool ignores_time_step = given.run.steady &&
                                 collision_traits(numerics.collision).is_steady_state_free_of_tau &&
                                 !numerics.smagorinsky;
  // The errors of coarse turbulent flow fall too slowly to be worth a falling Mach number.
  const bool keeps_mach = ignores_time_step || (stores_moments(numerics) && numerics.smagorinsky);
  GridLevels plan{
      .ratio = refinement.ratio,
      .scaling = refinement.scaling.value_or(keeps_mach ? TimeScaling::acoustic : TimeScaling::diffusive),
      .rounding = numerics.precision == "fp64"   ? 1e-11
                  : numerics.precision == "fp32" ? 2e-6
                                                 : 1e-3};
  if (numerics.smagorinsky)
    plan.warnings.emplace_back(
        "numerics.les: the model shrinks with the cells, so no order of 2 is to be expected");

  const int power = plan.scaling == TimeScaling::diffusive ? 2 : 1;
  const double growth = std::pow(refinement.ratio, power), given_step = given_scaling.units.time_step;
  const double duration =
      given.run.length.seconds.value_or(double(given.run.length.steps.value_or(0)) * given_step);
  if (!(duration > 0))
    throw Error(ExitCode::bad_input, "a grid study needs a run of some length", {.key = "run"});
  plan.fitted_time = fitted_time.value_or(duration);
  const double steps =
      earlier_step && given.flow.numerics.automatic.time_step
          ? std::round(plan.fitted_time / *earlier_step)
          : coarsest_steps(plan.fitted_time / given_step * std::pow(fineness_of(0, refinement), power),
                           growth, refinement.levels);
  const double coarsest_step = plan.fitted_time / steps;
  const double end = duration == plan.fitted_time ? duration
                                                  : coarsest_step * coarsest_steps(duration / coarsest_step,
                                                                                   growth, refinement.levels);

  std::vector<std::string> common;
  if (given.run.length.seconds != end) common.push_back(fmt::format("run.until={}", end));
  for (const Pick& pick : numerics.picks) {
    if (pick.key == "numerics.collision" || pick.key == "numerics.les" || is_wall_model_key(pick.key))
      common.push_back(pick.key + "=" + pick.value);
  }
  // Estimates from the grid would make each level another problem.
  if (given_scaling.length_estimated)
    common.push_back(fmt::format("reference.length={}", given_scaling.reference_length));
  if (given_scaling.velocity_estimated)
    common.push_back(fmt::format("reference.velocity={}", given_scaling.reference_velocity));
  for (int number = 0; number < refinement.levels; ++number) {
    GridLevel& level = plan.levels.emplace_back(GridLevel{common});
    const double own_steps = steps * std::pow(growth, number);
    level.overrides.push_back(cells_override(given.flow.domain, number, refinement));
    level.overrides.push_back(fmt::format("numerics.time_step={}", plan.fitted_time / own_steps));
    try {
      const Job job = variant_of(level.overrides);
      level.domain = job.flow.domain;
      level.scaling = derive_scaling(job.flow);
      level.steps = std::llround(own_steps * end / plan.fitted_time);
    } catch (const Error& error) {
      throw Error(error.code(),
                  fmt::format("level {} ({}):\n  {}", number + 1, level.overrides[common.size()],
                              replaced(error.what(), "\n", "\n  ")));
    }
  }

  // The default magic number falls on coarse grids, to keep them stable.
  const double magic = plan.levels.front().scaling.magic;
  // A robust collision keeps its odd rate at 1.
  if (has_odd_rate(numerics.collision) && !is_robust(numerics.collision) &&
      std::abs(plan.levels.back().scaling.magic - magic) > 1e-9 * magic) {
    for (GridLevel& level : plan.levels) level.overrides.push_back(fmt::format("numerics.magic={}", magic));
    plan.warnings.push_back(fmt::format(
        "numerics.magic: every level takes the coarsest's default of {:.3g}, so that all are one scheme",
        magic));
  }
  return plan;
}

}  // namespace ostro
