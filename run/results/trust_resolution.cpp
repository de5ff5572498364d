// The checks of whether the grid resolved the flow: at walls, across bodies and in gaps.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "geometry/placement.hpp"
#include "geometry/sharp_edges.hpp"
#include "run/results/trust_checks.hpp"
#include "run/startup_table.hpp"
#include "setup/advice/advice.hpp"
#include "setup/boundary_layers.hpp"
#include "setup/levels/spacings.hpp"
#include "solver/measure/resolution.hpp"

namespace ostro {
namespace {

/// The velocity rises in a straight line over some ten wall units, and bounce-back needs a cell within them.
constexpr double viscous_layer = 10;

/// In wall units. A laminar layer is that thick only in a duct, where it fills the width, or at a high
/// Reynolds number, with whose fourth root it grows.
double layer_of(const Summary& summary) {
  const Scaling& scaling = summary.scaling;
  const bool fills_duct = scaling.is_duct && (!summary.ports.empty() || scaling.push > 0);
  return fills_duct ? viscous_layer : std::clamp(0.85 * std::pow(scaling.reynolds, 0.25), 4.5, viscous_layer);
}

class ResolutionCheck {
 public:
  ResolutionCheck(const Summary& summary, const Evidence& evidence, Trust& trust)
      : summary_(summary), evidence_(evidence), flow_(evidence.job.flow), trust_(trust) {}

  void check_walls(const WallUnits& units) {
    const std::vector<BoundaryLayer> layers = boundary_layers(flow_, summary_.scaling);
    const std::span of_bodies = std::span(layers).first(flow_.bodies.size());
    if (of_bodies.size() <= most_listed_bodies) {
      for (const BoundaryLayer& layer : of_bodies)
        if (!flow_.bodies[layer.wall].moves()) check_body(layer, units.bodies[layer.wall]);
    } else {
      check_packing(of_bodies, units);
    }
    check_faces(std::span(layers).subspan(of_bodies.size()), units);
  }

  void check_body_sizes() {
    for (std::size_t number = 0; number < flow_.bodies.size() && flow_.bodies.size() <= most_listed_bodies;
         ++number) {
      const BodySummary& body = summary_.bodies[number];
      if (!body.has_coefficients || body.motion) continue;
      const Box bounds = bounds_of(flow_.bodies[number].shape, flow_.domain);
      std::array sides{bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y, bounds.max.z - bounds.min.z};
      std::ranges::sort(sides);
      // A plate may be thin along one axis.
      const double cells = sides[flow_.domain.dimensions == 2 ? 2 : 1] / spacing_at_body(flow_, number);
      trust_.doubt(
          verdict_for(-cells, -7.5, -3.5), results_of_body(body),
          fmt::format("'{}' is only {:.2g} cells across; {}", body.name, cells, refine(12 / cells, number)));
    }
  }

  void check_throat(const Throat& throat) {
    // The error falls with the square of the width between smooth walls, but only with the width at a sharp
    // edge.
    const double enough = throat.is_in_thin_plate ? 9 : 4;
    trust_.doubt(verdict_for(-throat.cells, -enough, -enough / 2), with_passages(all_bodies()),
                 fmt::format("the stream through the narrowest gap{} is only {:.2g} cells wide; {}",
                             throat.is_in_thin_plate ? ", in a thin plate," : "", throat.cells,
                             refine_at_fastest(1.5 * enough / throat.cells)));
  }

  void check_narrow_cells() {
    const double share = evidence_.review.narrow_share;
    trust_.doubt(
        verdict_for(share, 0.05, 0.3), with_passages(all_bodies()),
        fmt::format("{:.0f} % of the fluid lies in gaps under 3 cells wide; {}", 100 * share, refine(2)));
  }

  /// Friction is many times too low in a duct that should be turbulent and is not.
  void check_transition() {
    const Scaling& scaling = summary_.scaling;
    const bool flows_through = !summary_.ports.empty() || scaling.push > 0;
    if (!scaling.is_duct || !flows_through || scaling.passage_reynolds <= turbulent_reynolds ||
        std::ranges::any_of(flow_.bodies, &Body::is_obstacle) || !evidence_.settling.estimate().is_closing_in)
      return;
    trust_.doubt(
        Verdict::unsound, with_passages(all_bodies()),
        fmt::format("the flow stayed laminar at Re {:.0f}, where a real one is turbulent; give it an "
                    "initial.perturbation and a finer grid",
                    scaling.passage_reynolds));
  }

 private:
  [[nodiscard]] std::string refine(double factor, std::optional<std::size_t> wall = {}) const {
    return grid_remedy(flow_, factor, wall);
  }

  /// The fastest cell may lie on any level.
  [[nodiscard]] std::string refine_at_fastest(double factor) const {
    const LevelPlans plans = plan_levels(flow_);
    const LevelPlan& plan = (*plans)[summary_.totals.fastest_level];
    if (plan.halvings == plans->back().halvings) return refine(factor);
    return fmt::format(
        "add an entry of refine around {} m, with a spacing of {:.3g}",
        format_vector(plan.domain.center_of(summary_.totals.fastest_cell), plan.domain.dimensions),
        plan.domain.spacing / factor);
  }

  [[nodiscard]] std::vector<std::string> with_passages(std::vector<std::string> paths) const {
    std::ranges::copy(results_of_passages(summary_, flow_), std::back_inserter(paths));
    return paths;
  }

  [[nodiscard]] std::vector<std::string> all_bodies() const {
    std::vector<std::string> paths = trust_.all_paths();
    std::erase_if(paths, [](const std::string& path) { return !path.starts_with("bodies"); });
    return paths;
  }

  /// The slope of the velocity tells nothing where the fluid slips, so a modelled wall has its own y+.
  [[nodiscard]] double body_units(const BoundaryLayer& layer, double of_slope) const {
    return layer.has_model ? 2 * summary_.bodies[layer.wall].y_plus.mean : of_slope;
  }

  void check_body(const BoundaryLayer& layer, double of_slope) {
    const BodySummary& body = summary_.bodies[layer.wall];
    const double wall_units = body_units(layer, of_slope);
    if (wall_units > layer_ && body.has_coefficients &&
        is_sharp_and_bluff(
            flow_.bodies[layer.wall].shape,
            halved(flow_.domain, halvings_for(flow_.domain.spacing, spacing_at_body(flow_, layer.wall))),
            flow_.reference.drag_direction))
      return;
    doubt_wall(wall_units, layer, with_passages(results_of_body(body)));
  }

  /// The first of the bodies stands for all.
  void check_packing(std::span<const BoundaryLayer> layers, const WallUnits& units) {
    double mean = 0;
    for (const BoundaryLayer& layer : layers)
      mean += body_units(layer, units.bodies[layer.wall]) / double(layers.size());
    BoundaryLayer typical = layers.front();
    typical.name = typical.has_model ? "each body" : "the bodies";
    doubt_wall(mean, typical, with_passages({"bodies"}));
  }

  /// Of the faces with a model and of those without, the one with the most wall units stands for all.
  void check_faces(std::span<const BoundaryLayer> layers, const WallUnits& units) {
    const auto units_of = [&](const BoundaryLayer& layer) {
      const auto face = int(layer.wall - flow_.bodies.size());
      const auto wall = std::ranges::find(summary_.walls, face, &WallSummary::face);
      return wall != summary_.walls.end() ? 2 * wall->y_plus.mean
             : layer.has_model            ? 0
                                          : units.faces.at(face);
    };
    for (const bool has_model : {false, true}) {
      const BoundaryLayer* worst = nullptr;
      for (const BoundaryLayer& layer : layers)
        if (layer.has_model == has_model && (worst == nullptr || units_of(layer) > units_of(*worst)))
          worst = &layer;
      std::vector<std::string> paths;
      if (has_model) std::ranges::transform(summary_.walls, std::back_inserter(paths), result_of_wall);
      if (worst != nullptr) doubt_wall(units_of(*worst), *worst, with_passages(paths));
    }
  }

  void doubt_wall(double wall_units, const BoundaryLayer& layer, const std::vector<std::string>& paths) {
    if (wall_units <= layer_) return;
    layer.has_model ? doubt_model(layer, paths) : doubt_layer(wall_units, layer, paths);
  }

  void doubt_model(const BoundaryLayer& layer, const std::vector<std::string>& paths) {
    if (!layer.is_turbulent && layer.finish.roughness == 0) {
      return trust_.doubt(
          Verdict::unsound, paths,
          fmt::format("at Re {:g} the boundary layer on {} is laminar, so the wall model does not "
                      "describe it; leave its wall_model to auto",
                      layer.reynolds, layer.name));
    }
    if (const double lacking = layer.lacking_fineness(); lacking > 1) {
      return trust_.doubt(Verdict::unsound, paths,
                          fmt::format("{}, which is too coarse for the wall model; {}",
                                      layer.describe_cells(), refine(2 * lacking, layer.wall)));
    }
    const char* example = layer.is_in_duct ? " On 30 cells a duct's friction is off by up to about 10 %."
                          : layer.wall < flow_.bodies.size()
                              ? " With 5 cells across its layer a car's drag is still about 10 % too high."
                              : "";
    trust_.doubt(
        Verdict::doubtful, paths,
        fmt::format("the friction is modelled: {}.{} A finer grid shows how much the result still moves",
                    layer.describe_cells(), example));
  }

  void doubt_layer(double wall_units, const BoundaryLayer& layer, const std::vector<std::string>& paths) {
    // An unresolved slope is too low, and steepens as the cells shrink.
    const double cells = layer_ / wall_units;
    trust_.doubt(
        verdict_for(wall_units, layer_, 2 * layer_), paths,
        fmt::format("the viscous part of the boundary layer on {} is at most {:.2g} cells thick, so its "
                    "friction and separation are not resolved; {}",
                    layer.name, cells,
                    (layer.needs_model() ? wall_model_remedy(flow_, layer) + ", or " : "") +
                        refine(1 / (cells * cells), layer.wall)));
  }

  const Summary& summary_;
  const Evidence& evidence_;
  const Case& flow_;
  Trust& trust_;
  double layer_ = layer_of(summary_);
};

}  // namespace

void check_resolution(const Summary& summary, const Evidence& evidence, Simulation& simulation,
                      Trust& trust) {
  const Case& flow = evidence.job.flow;
  if (summary.totals.max_speed < 1e-3 * summary.scaling.reference_velocity) return;
  ResolutionCheck check(summary, evidence, trust);
  check.check_walls(measure_wall_units(simulation));
  check.check_body_sizes();
  check.check_narrow_cells();
  check.check_transition();
  // Where a wall drags the fluid, the fastest cell lies beside that wall and not in a gap.
  const bool has_gaps = !flow.bodies.empty() || !flow.openings.empty();
  const bool flows_through = summary.ports.size() > 1 || summary.scaling.push > 0;
  const bool is_dragged =
      std::ranges::any_of(flow.bodies, [](const Body& body) { return body.slides() || body.moves(); });
  if (!has_gaps || !flows_through || is_dragged || evidence.review.is_sealed) return;
  if (const std::optional<Throat> throat = measure_throat(simulation, summary.totals))
    check.check_throat(*throat);
}

}  // namespace ostro
