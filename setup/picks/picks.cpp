#include "setup/picks/picks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "collision/operators.hpp"
#include "geometry/placement.hpp"
#include "setup/capabilities.hpp"
#include "setup/estimate/ports.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/levels/free_levels.hpp"
#include "setup/levels/grading.hpp"
#include "setup/levels/level_plan.hpp"
#include "setup/levels/refinements.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/picks/inlet_turbulence.hpp"
#include "setup/picks/magic.hpp"
#include "setup/picks/periodic_start.hpp"
#include "setup/picks/wall_models.hpp"
#include "setup/units/scaling.hpp"

namespace ostro {
namespace {

// The cell Reynolds numbers up to which TRT is picked. It is stable further, but the errors that grow with
// the cell Reynolds number show first at a duct's ports, then at curved walls, and last in a plain box.
constexpr double trt_limit_in_duct = 2, trt_limit_at_moving_body = 2, trt_limit_at_body = 8,
                 trt_limit_at_body_in_3d = 4, trt_limit_in_box = 16;
/// Above this TRT needs a smaller magic number at an interface, which moves its walls.
constexpr double trt_limit_at_interface = 3;
// Under the first tau TRT hardly damps sound, and under the others it lets noise grow at such a port.
constexpr double lowest_tau_for_trt = 0.502, lowest_tau_at_face = 0.51, lowest_tau_at_opening = 0.53;
/// Under this cell Reynolds number cumulants resolve enough of a turbulent flow without a model.
constexpr double les_cell_reynolds = 100;
/// Buoyancy's turbulence is slow, and has its smallest eddies at a lower one.
constexpr double buoyant_les_cell_reynolds = 40;
/// Under these the wake of a rod is steady, and that of a body which the flow passes on all sides.
constexpr double shedding_reynolds = 45, shedding_reynolds_of_compact_body = 110;
/// A push must add this share of the flow's speed in a step, which is a hundred last places of fp32.
constexpr double least_gain_for_fp32 = 100 * 0x1p-24;

class Picker {
 public:
  Picker(Case& flow, int caution)
      : flow_(flow), numerics_(flow.numerics), automatic_(flow.numerics.automatic), caution_(caution) {}

  void pick() {
    forget_wall_models(flow_);
    if (automatic_.les) numerics_.is_vreman = false;
    numerics_.picks.clear();
    numerics_.caution = caution_;
    if (automatic_.time_step) numerics_.tau = numerics_.lattice_velocity = numerics_.time_step = std::nullopt;
    if (automatic_.magic) numerics_.magic.reset();
    if (!flow_.survey) flow_.survey = survey_case(flow_);
    estimate_ = estimate_flow(flow_);
    if (!flow_.refine.empty()) pick_levels();
    const auto whole_faces = std::ranges::count_if(flow_.faces, needs_one_level);
    scaling_ = derive_scaling(flow_, estimate_);
    ports_ = ports_of(flow_, estimate_.hydrostatics);
    layers_ = boundary_layers(flow_, estimate_);
    moments_reason_ = automatic_.collision ? reason_for_moments() : "";
    // The time step depends on the walls' models.
    if (automatic_.wall_model && gets_moments())
      pick_wall_models(flow_, layers_, &BoundaryLayer::needs_model, explain_wall_model);
    if (automatic_.time_step) pick_time_step();
    if (automatic_.les) pick_les();
    if (automatic_.collision) pick_collision();
    if (automatic_.lattice) pick_lattice();
    if (automatic_.magic && has_odd_rate(numerics_.collision)) pick_magic();
    if (automatic_.precision) pick_precision();
    if (automatic_.outlets && any_boundary(flow_, &BoundaryKind::holds_pressure)) pick_outlets();
    if (automatic_.start) pick_start();
    pick_inlet_turbulence(flow_, estimate_);
    pick_periodic_start(flow_, estimate_);
    if (flow_.refine.empty() || whole_faces == std::ranges::count_if(flow_.faces, needs_one_level)) return;
    // An inlet that has gained eddies must now lie on one level.
    flow_.levels.reset();
    flow_.levels = plan_levels(flow_);
  }

 private:
  void note(const char* key, const std::string& value, const std::string& reason) {
    note_pick(numerics_, {key, value, reason});
  }
  [[nodiscard]] double cell_reynolds() const { return peak_cell_reynolds(flow_, estimate_); }
  [[nodiscard]] bool has_obstacle() const { return std::ranges::any_of(flow_.bodies, &Body::is_obstacle); }
  /// A wake turns turbulent sooner than a duct.
  [[nodiscard]] bool is_forced_turbulent() const {
    return estimate_.passage_reynolds > (has_obstacle() ? laminar_reynolds : turbulent_reynolds);
  }
  [[nodiscard]] bool is_turbulent() const { return is_forced_turbulent() || estimate_.buoyancy.is_turbulent; }
  [[nodiscard]] bool may_shed(const Body& body) const {
    if (!body.is_obstacle() || estimate_.reynolds <= shedding_reynolds) return false;
    const Box bounds = bounds_of(body.shape, flow_.domain);
    const Vec3 size = bounds.max - bounds.min;
    const bool is_compact = std::max({size.x, size.y, size.z}) <= 1.5 * estimate_.reference_length;
    return flow_.domain.dimensions == 2 || !is_compact ||
           estimate_.reynolds > shedding_reynolds_of_compact_body;
  }
  [[nodiscard]] bool has_inflow(double time) const {
    return std::ranges::any_of(ports_,
                               [&](const Port& port) { return !port.holds_pressure && port(time) != 0; });
  }

  [[nodiscard]] bool has_boundaries() const {
    return !flow_.bodies.empty() || !ports_.empty() || any_boundary(flow_, &BoundaryKind::is_wall);
  }
  [[nodiscard]] bool is_coarse_and_turbulent() const {
    // A plume may be turbulent far from a body whose own laminar layer the finest cells resolve.
    return (is_forced_turbulent() && cell_reynolds() > les_cell_reynolds) ||
           (estimate_.buoyancy.is_turbulent &&
            std::ldexp(cell_reynolds(), -finest_halvings(flow_)) > les_cell_reynolds);
  }
  [[nodiscard]] bool gets_moments() const {
    return automatic_.collision ? !moments_reason_.empty() : stores_moments(numerics_);
  }

  /// Empty if another collision is to be picked.
  [[nodiscard]] std::string reason_for_moments() const {
    const auto is_rough = [](const BoundaryLayer& layer) { return layer.finish.roughness > 0; };
    if (numerics_.is_vreman) return "only it has Vreman's eddy viscosity";
    if (numerics_.wall_model || has_wall_model(flow_) || std::ranges::any_of(layers_, is_rough))
      return "only it has the wall model";
    const bool suits_lattice =
        automatic_.lattice ||
        why_unsuited({.lattice = numerics_.lattice, .collision = StoredMoments::name}).empty();
    // Stored moments need an eddy viscosity. An image is mostly solid, and they would store all of its cells.
    const bool is_ruled_out = !suits_lattice || !automatic_.magic ||
                              (!automatic_.precision && numerics_.precision == "fp64") ||
                              (!automatic_.les && !numerics_.smagorinsky) || has_image(flow_.bodies);
    if (is_ruled_out || caution_ == most_caution) return {};
    if (automatic_.wall_model && std::ranges::any_of(layers_, [](const BoundaryLayer& layer) {
          return !layer.finish.has_model && layer.needs_model();
        }))
      return "it is the fastest for coarse turbulent flow, and only it has the wall model";
    return is_coarse_and_turbulent() && has_boundaries() ? "it is the fastest for coarse turbulent flow" : "";
  }

  void pick_levels() {
    flow_.levels = plan_levels(flow_);
    check_small_parts(flow_);
    check_free_bodies_on_levels(flow_);
    for (std::size_t number = 0; number < flow_.refine.size(); ++number) {
      const Refinement& entry = flow_.refine[number];
      if (!entry.body || entry.within) continue;
      const UsualReach reach = usual_reach(entry, flow_, estimate_);
      note_pick(numerics_,
                {fmt::format("refine.{}.within", number), fmt::format("{}", reach.within), reach.reason});
    }
  }

  void pick_time_step() {
    const StepLimit limit = longest_time_step(flow_, estimate_);
    const std::string reason = caution_ == 0 ? limit.reason : "shortened, since a longer step diverged";
    if (estimate_.is_still) {
      numerics_.time_step = rounded_down_to_two_digits(limit.time_step);
      note("numerics.time_step", fmt::format("{}", *numerics_.time_step), limit.reason);
    } else if (limit.is_by_tau && caution_ == 0) {
      numerics_.tau = 1;
      note("numerics.tau", "1", reason);
    } else {
      const double most =
          std::ldexp(limit.time_step, -caution_) * estimate_.reference_velocity / flow_.domain.spacing;
      numerics_.lattice_velocity = rounded_down_to_two_digits(most);
      note("numerics.lattice_velocity", fmt::format("{}", *numerics_.lattice_velocity), reason);
    }
    scaling_ = derive_scaling(flow_, estimate_);
  }

  void pick_les() {
    // Cumulants take the eddies that the grid misses by themselves, but only away from boundaries.
    const bool needs_none_in_box =
        !gets_moments() && (automatic_.collision || is_robust(numerics_.collision));
    const auto is_modelled = [&](const BoundaryLayer& layer) {
      return layer.is_turbulent && layer.needs_model();
    };
    const BuoyancyEstimate& buoyancy = estimate_.buoyancy;
    const bool is_needed = (buoyancy.is_turbulent && cell_reynolds() > buoyant_les_cell_reynolds) ||
                           (is_coarse_and_turbulent() && (has_boundaries() || !needs_none_in_box)) ||
                           (has_wall_model(flow_) && std::ranges::any_of(layers_, is_modelled));
    numerics_.smagorinsky =
        is_needed || caution_ > 1 ? std::optional(usual_smagorinsky_constant) : std::nullopt;
    numerics_.is_vreman = numerics_.smagorinsky && gets_moments();
    const std::string state = estimate_.is_still ? "a still fluid"
                              : buoyancy.drives_flow || buoyancy.is_turbulent
                                  ? fmt::format("Ra {:g}", round_to_digits(buoyancy.rayleigh, 2))
                                  : fmt::format("Re {:g}", round_to_digits(estimate_.passage_reynolds, 2));
    note("numerics.les", les_model_name(numerics_),
         is_needed        ? state + " is turbulent, and the grid is far from resolving it"
         : caution_ > 1   ? "the run diverged without it"
         : is_turbulent() ? "the collision itself takes the eddies that the grid misses"
                          : state + (estimate_.passage_reynolds > laminar_reynolds ? " is barely past laminar"
                                                                                   : " is laminar"));
  }

  [[nodiscard]] double trt_limit() const {
    // A case that gives a magic number was written for TRT.
    if (!automatic_.magic) return Trt::traits.highest_cell_reynolds;
    if (!ports_.empty() && estimate_.is_duct && !has_obstacle()) return trt_limit_in_duct;
    if (std::ranges::any_of(flow_.bodies, &Body::slides)) return trt_limit_at_moving_body;
    if (flow_.domain.dimensions == 3 && !ports_.empty() && has_obstacle() && !estimate_.is_duct)
      return trt_limit_at_body_in_3d;
    return ports_.empty() && flow_.bodies.empty() ? trt_limit_in_box : trt_limit_at_body;
  }

  void pick_collision() {
    if (gets_moments()) {
      numerics_.collision = StoredMoments::name;
      return note("numerics.collision", numerics_.collision, moments_reason_);
    }
    const double limit = flow_.refine.empty() ? trt_limit() : std::min(trt_limit(), trt_limit_at_interface);
    const double lowest_tau = !flow_.openings.empty() ? lowest_tau_at_opening
                              : !ports_.empty()       ? lowest_tau_at_face
                                                      : lowest_tau_for_trt;
    const bool rings = scaling_.tau < lowest_tau && estimate_.peak_velocity > 0 && automatic_.magic;
    const bool takes_trt = cell_reynolds() <= limit && !rings && caution_ == 0;
    numerics_.collision = takes_trt ? Trt::name : Cumulant::name;
    if (!automatic_.lattice && !why_unsuited(numerics_).empty()) numerics_.collision = Regularized::name;

    const std::string state = fmt::format("the cell Reynolds number is {:.3g}", cell_reynolds());
    note("numerics.collision", numerics_.collision,
         takes_trt                 ? fmt::format("{}, and up to {:g} trt is the fastest", state, limit)
         : cell_reynolds() > limit ? fmt::format("{}, above the {:g} that suits trt", state, limit)
         : rings                   ? "tau is too near 0.5 for trt to damp sound"
                                   : "the run diverged with trt");
  }

  void pick_lattice() {
    numerics_.lattice = default_lattice(numerics_.collision, flow_.domain.dimensions);
    note("numerics.lattice", numerics_.lattice, "the smallest that suits " + numerics_.collision);
  }

  void pick_magic() {
    const MagicChoice choice = default_magic(flow_, scaling_.tau, cell_reynolds());
    numerics_.magic = choice.magic;
    note("numerics.magic", fmt::format("{}", choice.magic), choice.reason);
  }

  void pick_precision() {
    // Pressure holds up most of the buoyancy.
    const double push =
        estimate_.buoyancy.drives_flow ? estimate_.buoyancy.acceleration / 10 : estimate_.push;
    const double gain = push * scaling_.units.time_step / estimate_.reference_velocity;
    const bool is_weak =
        gain > 0 && gain < least_gain_for_fp32 && !is_turbulent() && !stores_moments(numerics_);
    numerics_.precision = is_weak ? "fp64" : "fp32";
    if (is_weak) note("numerics.precision", "fp64", "fp32 would lose so weak a drive in rounding");
  }

  void pick_outlets() {
    const bool has_inlet = !std::ranges::all_of(ports_, &Port::holds_pressure);
    if (!has_inlet || estimate_.is_driven_by_pressure)
      return take(Outlets::fixed, "no inlet prescribes the flow, so the pressures must act at once");
    bool draws = false, has_corner = false;
    for (const Port& port : ports_) {
      const TimeCourse course = port.holds_pressure ? TimeCourse{} : time_course_of(flow_.domain, port);
      draws = draws || (course.peak < 0 && (course.frequency == 0 || port(0) < 0));
      has_corner = has_corner || course.has_corner;
    }
    if (draws) return take(Outlets::absorbing, "a flow that is drawn out would feed trapped sound");
    // An outlet that yields holds back a pulse's profile, and its split between outlets.
    const bool has_one_outlet = std::ranges::count(ports_, true, &Port::holds_pressure) == 1;
    const bool keeps_profile = estimate_.is_duct && estimate_.pulse_frequency > 0;
    if (has_one_outlet && !keeps_profile && has_moving_bodies(flow_))
      return take(Outlets::absorbing, "a moving body keeps making sound, which the outlet lets out");
    if (has_one_outlet && has_corner)
      return take(Outlets::absorbing, "the pulse's corners keep making sound, which the outlet lets out");
    if (has_one_outlet && !keeps_profile &&
        (is_turbulent() ||
         std::ranges::any_of(flow_.bodies, [&](const Body& body) { return may_shed(body); })))
      return take(Outlets::absorbing, "eddies keep making sound, which the outlet lets out");
    take(Outlets::quiet_start, "the outlets let the start's sound out, and then hold their pressure");
  }

  void take(Outlets outlets, const char* reason) {
    numerics_.outlets = outlets;
    note("numerics.outlets", outlet_names.at(std::size_t(outlets)), reason);
  }

  void pick_start() {
    const bool has_ramp =
        std::ranges::any_of(ports_, [](const Port& port) { return port.boundary.waveform->ramp > 0; });
    const auto first_held = std::ranges::find(ports_, true, &Port::holds_pressure);
    const bool pressures_differ = std::ranges::any_of(
        ports_, [&](const Port& port) { return port.holds_pressure && port(0) != (*first_held)(0); });
    flow_.potential_start = !has_ramp && (has_inflow(0) || has_free_stream(flow_)) && ports_.size() > 1;
    flow_.consistent_pressure = flow_.potential_start || (!has_ramp && pressures_differ);
    if (flow_.potential_start)
      note("initial.velocity", "potential", "a sudden inflow into fluid at rest would ring");
    if (flow_.consistent_pressure)
      note("initial.pressure", "consistent", "a pressure that does not fit the flow would ring");
  }

  Case& flow_;
  Numerics& numerics_;
  const Automatic automatic_;
  const int caution_;
  FlowEstimate estimate_;
  Scaling scaling_;  ///< It changes with the time step.
  std::vector<Port> ports_;
  std::vector<BoundaryLayer> layers_;
  std::string moments_reason_;
};

}  // namespace

void pick_numerics(Case& flow, int caution) {
  Picker(flow, caution).pick();
  for (std::size_t number = 0; number < flow.bodies.size(); ++number) {
    const Body& body = flow.bodies[number];
    const auto* image = std::get_if<Voxels>(&body.shape);
    if (image == nullptr || !image->picked_threshold) continue;
    note_pick(flow.numerics,
              {key_of_wall(flow, number) + ".threshold", fmt::format("{}", *image->picked_threshold),
               "Otsu's, which best parts the image's grey values"});
  }
}

void note_pick(Numerics& numerics, Pick pick) {
  std::erase_if(numerics.picks, [&](const Pick& other) { return other.key == pick.key; });
  numerics.picks.push_back(std::move(pick));
}

}  // namespace ostro
