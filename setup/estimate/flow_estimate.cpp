#include "setup/estimate/flow_estimate.hpp"

#include <algorithm>

#include "setup/estimate/passage.hpp"
#include "setup/estimate/periodic_flow.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/reference_length.hpp"
#include "setup/estimate/survey.hpp"
#include "setup/levels/spacings.hpp"
#include "setup/motion/motion_estimate.hpp"
#include "setup/motion/path.hpp"

namespace ostro {
namespace {

/// A turbulent duct's peak speed over its mean, eddies included.
constexpr double turbulent_crest = 1.5;
/// The same once the flow is developed, and no entrance or bend adds to it.
constexpr double developed_crest = 1.35;
/// A body in a stream speeds it up by this much, and the limits on speeds allow for that.
constexpr double usual_speed_up = 1.5;

/// Blasius's friction factor for a smooth duct.
double friction_factor(double reynolds) { return std::max(0.316 * std::pow(reynolds, -0.25), 0.008); }

/// The root of a rising function, by bisection on a logarithmic scale.
double where_it_reaches(const std::function<double(double)>& rising, double value, double guess) {
  double low = 1e-20 * guess, high = 1e6 * guess;
  for (int halving = 0; halving < 30; ++halving) {
    const double middle = std::sqrt(low) * std::sqrt(high);
    (rising(middle) < value ? low : high) = middle;
  }
  return high;
}

/// The flow rate at which friction and the losses of a widening use up a pressure difference.
double driven_flow_rate(const Case& flow, const Survey& survey, double drop) {
  const auto squared = [](double value) { return value * value; };
  const double losses = std::max(0.0, squared(survey.exit_speed) - squared(survey.entry_speed) +
                                          squared(survey.throat_speed - survey.exit_speed)) /
                        2;
  const auto drop_at = [&](double rate) {
    const double reynolds =
        std::max(rate * survey.throat_speed * survey.throat_diameter / flow.viscosity, 1.0);
    const double turbulent =
        reynolds > laminar_reynolds ? friction_factor(reynolds) * survey.roughness * rate : 0;
    return rate * (std::max(flow.viscosity * survey.resistance, turbulent) + losses * rate);
  };
  const double free_fall = std::sqrt(drop / flow.density) / survey.mean_speed;
  return survey.resistance > 0 ? where_it_reaches(drop_at, drop / flow.density, free_fall) : free_fall;
}

/// The mean speed at which friction or form drag stops a push from adding more.
double driven_speed(const Case& flow, const Push& push, const Passage& passage) {
  double mean = passage.mean_conductance * push.acceleration / flow.viscosity;
  if (!(mean > 0)) return std::sqrt(push.acceleration * longest_side(flow.domain));
  const double diameter = std::sqrt((flow.domain.dimensions == 2 ? 48 : 32) * passage.mean_conductance);
  if (mean * diameter / flow.viscosity > laminar_reynolds) {
    const auto friction = [&](double speed) {
      return friction_factor(speed * diameter / flow.viscosity) * speed * speed / (2 * diameter);
    };
    mean = std::max(where_it_reaches(friction, push.acceleration, mean),
                    laminar_reynolds * flow.viscosity / diameter);
  }
  return mean;
}

class FlowEstimator {
 public:
  explicit FlowEstimator(const Case& flow)
      : flow_(flow),
        still_(hydrostatics_of(flow)),
        ports_(ports_of(flow, still_)),
        figures_((flow.survey ? flow.survey : survey_case(flow))->value_or(Survey{})),
        survey_(figures_.has_flow() ? std::optional(figures_) : std::nullopt),
        push_(strongest_push(flow, still_)),
        speeds_(prescribed_speeds(flow)) {}

  FlowEstimate estimate() {
    estimate_.hydrostatics = still_;
    // Rounding keeps the errors of taking a high level off the pressures out of the time step.
    estimate_.pressure_span = round_to_digits(prescribed_pressure_span(flow_, still_), 6);
    estimate_.length_estimated = !flow_.reference.length;
    estimate_.reference_length =
        flow_.reference.length ? *flow_.reference.length : usual_reference_length(flow_);
    estimate_.push = push_.acceleration;
    estimate_.known_velocity = speeds_.peak;
    estimate_.is_duct = is_duct(flow_);
    follow_ports();
    estimate_.is_driven_by_pressure = push_.is_between_ports && inflow_ == 0;
    estimate_.sound_path =
        figures_.sound_path > 0 ? round_to_digits(figures_.sound_path, 2) : distance_between_ports();

    if (survey_ && inflow_ > 0) take_flow_rate(*survey_, survey_->inflow);
    if (!survey_ && inflow_ > 0 && has_image(flow_.bodies)) take_porous_inflow();
    if (figures_.periodic) estimate_.periodic = estimate_periodic_flow(flow_, *figures_.periodic);
    if (push_.acceleration > 0 && !estimate_.periodic.needs_eddies) take_push();
    if (flow_.bulk_velocity || estimate_.periodic.needs_eddies)
      take_periodic_flow(figures_.periodic.value_or(PeriodicPassage{}));
    if (has_moving_bodies(flow_)) take_motion();

    estimate_.velocity_estimated = !flow_.reference.velocity;
    const double typical = flow_.reference.velocity.value_or(speeds_.typical);
    estimate_.peak_velocity = std::max(speeds_.peak, typical);
    // A fluid that nothing drives still needs a time scale: that of viscous diffusion.
    estimate_.reference_velocity = typical > 0 ? typical : flow_.viscosity / estimate_.reference_length;
    estimate_.reynolds = estimate_.reference_velocity * estimate_.reference_length / flow_.viscosity;
    if (estimate_.passage_reynolds == 0) estimate_.passage_reynolds = estimate_.reynolds;
    if (estimate_.motion)
      estimate_.passage_reynolds = std::max(estimate_.passage_reynolds, estimate_.motion->leading().reynolds);
    if (estimate_.peak_velocity == 0) {
      // Only the initial pressure can move this fluid, so the default time step must make room for it.
      estimate_.pressure_span = std::max(estimate_.pressure_span, initial_pressure_span(flow_, still_));
    }
    if (has_scalars(flow_)) take_scalars();
    return estimate_;
  }

 private:
  void take_motion() {
    const auto motion = std::make_shared<MotionEstimate>(estimate_motion(flow_, speeds_.typical));
    estimate_.motion = motion;
    double pressure = 0;
    for (const MotionFigures& figures : motion->bodies) {
      const Body& body = flow_.bodies[figures.body];
      speeds_.peak = std::max({speeds_.peak, figures.surface_speed, figures.gap_speed});
      pressure = std::max(pressure, figures.pressure);
      estimate_.start_time = std::max(estimate_.start_time, body.motion.value().ramp);
      // The run may end long before any other path has reached its peak.
      if (figures.period)
        estimate_.known_velocity = std::max(estimate_.known_velocity, figures.surface_speed);
      estimate_.known_velocity = std::max(estimate_.known_velocity, norm(state_on_path(body, 0).velocity));
    }
    estimate_.expected_pressure += pressure;

    // A stream keeps its place as the scale of the coefficients. A body that is towed meets it faster.
    const MotionFigures& leader = motion->leading();
    const Vec3 stream = uniform_stream(flow_);
    const bool flows_through = inflow_ > 0 || flow_.bulk_velocity || has_free_stream(flow_);
    motion->sets_reference = !flows_through && stream == Vec3{} && leader.typical_speed() > speeds_.typical;
    if (motion->sets_reference) {
      speeds_.typical = leader.typical_speed();
      if (!flow_.reference.length) estimate_.reference_length = leader.length;
    } else if (stream != Vec3{} && !flow_.bodies[leader.body].is_free() &&
               norm(stream - leader.drift) > 0.05 * norm(stream) && leader.drift != Vec3{}) {
      speeds_.typical = norm(stream - leader.drift);
    }
  }

  void take_scalars() {
    estimate_.forced_speed =
        speeds_.typical == 0 && push_.acceleration > 0 ? estimate_.reference_velocity : speeds_.typical;
    double widest = 0;
    for (const Port& port : ports_) widest = std::max(widest, port.area);
    estimate_.flow_rate = inflow_ > 0 ? inflow_ : estimate_.forced_speed * widest;
    estimate_scalars(flow_, estimate_);
  }

  void follow_ports() {
    double lowest = HUGE_VAL, highest = -HUGE_VAL;
    for (const Port& port : ports_) {
      const TimeCourse course = time_course_of(flow_.domain, port);
      estimate_.pulse_frequency = std::max(estimate_.pulse_frequency, course.frequency);
      estimate_.start_time = std::max(estimate_.start_time, course.start_time);
      if (port.holds_pressure) {
        lowest = std::min(lowest, course.peak);
        highest = std::max(highest, course.peak);
      } else {
        inflow_ += port.area * std::abs(course.peak);
        inflow_slope_ += port.area * course.steepest;
      }
    }
    drop_ = std::max(highest - lowest, 0.0);
  }

  [[nodiscard]] double distance_between_ports() const {
    const auto outlet = std::ranges::find_if(ports_, [](const Port& port) { return port.holds_pressure; });
    if (outlet == ports_.end() || !outlet->is_face()) return longest_side(flow_.domain);
    return flow_.domain.cells[outlet->axis()] * flow_.domain.spacing;
  }

  void take_flow_rate(const Survey& survey, double rate) {
    const double throat = rate * survey.throat_speed,
                 reynolds = throat * survey.throat_diameter / flow_.viscosity;
    const bool is_laminar = reynolds <= turbulent_reynolds;
    const double crest = !estimate_.is_duct ? 1 : is_laminar ? survey.crest : turbulent_crest;
    speeds_.peak = std::max(
        speeds_.peak, round_to_digits(std::max(crest * throat, rate * survey.top_speed / usual_speed_up), 2));
    // A body in a wide tunnel has a flow of its own, whatever the tunnel's.
    if (estimate_.is_duct && std::ranges::none_of(flow_.bodies, &Body::is_obstacle))
      estimate_.passage_reynolds = round_to_digits(reynolds, 2);
    if (estimate_.is_duct) {
      estimate_.passage_diameter = round_to_digits(survey.throat_diameter, 3);
      estimate_.passage_speed = round_to_digits(throat, 3);
    }
    estimate_.viscous_rate = flow_.viscosity * survey.resistance / survey.inertance;

    const double turbulent = is_laminar ? 0 : friction_factor(reynolds) * survey.roughness * rate;
    const double friction = rate * std::max(flow_.viscosity * survey.resistance, turbulent);
    const double drop = friction + throat * throat / 2 + survey.inertance * inflow_slope_;
    if (inflow_ > 0) estimate_.expected_pressure = round_to_digits(flow_.density * drop, 2);
  }

  /// An image's pores do not show on a coarse grid of the whole domain, but a part of it tells of all.
  void take_porous_inflow() {
    const auto inlet = std::ranges::find(ports_, false, &Port::holds_pressure);
    const Passage passage = estimate_passage(flow_, inlet->is_face() ? inlet->axis() : 0);
    if (!(passage.mean_conductance > 0)) return;
    const double pore_speed = speeds_.typical / (inlet->is_face() ? passage.porosity : 1);
    speeds_.peak = std::max(
        speeds_.peak, round_to_digits(pore_speed * passage.peak_conductance / passage.mean_conductance, 2));
    estimate_.viscous_rate = flow_.viscosity / passage.mean_conductance;
    estimate_.expected_pressure =
        round_to_digits(flow_.density * estimate_.viscous_rate * pore_speed * estimate_.sound_path, 2);
  }

  void take_periodic_flow(const PeriodicPassage& passage) {
    const PeriodicFlow& periodic = estimate_.periodic;
    estimate_.push = std::max(estimate_.push, std::abs(periodic.acceleration));
    if (!flow_.bulk_velocity)
      speeds_.typical = std::max(speeds_.typical, round_to_digits(periodic.mean_speed, 2));
    if (!(passage.mean_conductance > 0)) return;
    const double crest = periodic.needs_eddies ? developed_crest
                         : periodic.friction_velocity > 0
                             ? turbulent_crest
                             : passage.peak_conductance / passage.mean_conductance;
    speeds_.peak = std::max(speeds_.peak, round_to_digits(crest * periodic.mean_speed, 2));
    if (!periodic.is_duct) return;

    estimate_.is_duct = true;
    estimate_.passage_reynolds = periodic.reynolds;
    estimate_.passage_diameter = round_to_digits(passage.diameter, 3);
    estimate_.passage_speed =
        std::max(periodic.mean_speed, (periodic.fastest_wall - periodic.slowest_wall) / 2);
    // The bounds of an inclined wall tell nothing of the passage beside it.
    const bool is_oblique = std::max({std::abs(periodic.direction.x), std::abs(periodic.direction.y),
                                      std::abs(periodic.direction.z)}) < 1;
    const auto has_no_size = [&](const Body& body) {
      return body.is_obstacle() || (is_oblique && !std::holds_alternative<Cylinder>(body.shape));
    };
    if (!flow_.reference.length && std::ranges::any_of(flow_.bodies, has_no_size))
      estimate_.reference_length = round_to_digits(passage.diameter, 2);
  }

  void take_push() {
    const bool is_surveyed = estimate_.is_driven_by_pressure && survey_;
    if (flow_.reference.velocity) {
      if (is_surveyed) take_flow_rate(*survey_, *flow_.reference.velocity / survey_->mean_speed);
      return;
    }
    const Passage passage = estimate_passage(flow_, push_.axis);
    double mean = is_surveyed ? driven_flow_rate(flow_, *survey_, drop_) * survey_->mean_speed
                              : driven_speed(flow_, push_, passage);
    if (passage.frontal_density > 0 && std::ranges::none_of(flow_.bodies, &Body::fluid_inside)) {
      constexpr double drag_coefficient = 0.5;
      mean = std::min(mean, std::sqrt(2 * push_.acceleration / (drag_coefficient * passage.frontal_density)));
    }
    // A push that reverses gives no more than its impulse.
    const double path_share = is_surveyed ? push_.distance * survey_->mean_speed / survey_->inertance : 1;
    mean = std::min(mean, push_.impulse * path_share);

    speeds_.typical = std::max(speeds_.typical, round_to_digits(mean, 2));
    if (is_surveyed) return take_flow_rate(*survey_, mean / survey_->mean_speed);
    const double crest =
        passage.mean_conductance > 0 ? passage.peak_conductance / passage.mean_conductance : 1;
    speeds_.peak = std::max(speeds_.peak, round_to_digits(mean * crest, 2));
  }

  const Case& flow_;
  const Hydrostatics still_;
  const std::vector<Port> ports_;
  const Survey figures_;
  const std::optional<Survey> survey_;  ///< The figures, if there is a flow between ports.
  const Push push_;
  PrescribedSpeeds speeds_;
  FlowEstimate estimate_;
  double inflow_ = 0, inflow_slope_ = 0;  ///< The sums over the inlets, each at its peak.
  double drop_ = 0;                       ///< The largest difference between ports that hold a pressure.
};

}  // namespace

std::shared_ptr<const std::optional<Survey>> survey_case(const Case& flow) {
  if (!flow.refine.empty()) return survey_case(on_finest_grid(flow));
  const std::vector<Port> ports = ports_of(flow, hydrostatics_of(flow));
  std::vector<double> peaks;
  peaks.reserve(ports.size());
  for (const Port& port : ports) peaks.push_back(time_course_of(flow.domain, port).peak);
  const bool has_passages = ports.size() > 1 && !has_image(flow.bodies) && !has_free_stream(flow);
  std::optional<Survey> survey;
  if (has_passages && std::ranges::count(peaks, 0) < std::ssize(peaks))
    survey = survey_passages(flow, ports, peaks);

  // Sound takes the same path whatever the inlets let in, and a program may change that between steps. So the
  // path is that of one speed at all inlets. The flow of a single inlet differs from that only in scale.
  const auto inlets = std::ranges::count(ports, false, &Port::holds_pressure);
  if (has_passages && inlets > 0 && inlets < std::ssize(ports) &&
      (inlets > 1 || !survey || survey->inflow == 0)) {
    std::ranges::transform(ports, peaks.begin(),
                           [](const Port& port) { return port.holds_pressure ? 0 : 1; });
    survey = survey.value_or(Survey{});
    survey->sound_path = survey_passages(flow, ports, peaks).value_or(Survey{}).sound_path;
  }
  if (const std::optional<PeriodicPassage> passage = survey_periodic_passage(flow)) {
    survey = survey.value_or(Survey{});
    survey->periodic = passage;
  }
  return std::make_shared<std::optional<Survey>>(survey);
}

FlowEstimate estimate_flow(const Case& flow) {
  // The finest cell tells which passages and bodies the flow can feel.
  return flow.refine.empty() ? FlowEstimator(flow).estimate() : estimate_flow(on_finest_grid(flow));
}

}  // namespace ostro
