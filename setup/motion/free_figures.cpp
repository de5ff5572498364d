#include "setup/motion/free_figures.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/box_tree.hpp"
#include "geometry/moving/shape_moments.hpp"
#include "geometry/placement.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/motion/outline.hpp"

namespace ostro {
namespace {

/// A cylinder that locks in to its wake sways by up to about 0.6 diameters if that is laminar, and by 1.2 if
/// not. Its speed is then about this share of the stream's.
constexpr double laminar_sway = 0.75, turbulent_sway = 1.5, sway_speed_share = 0.6;
/// A spring is too stiff to lock in if the stream goes fewer diameters than this in one of its periods.
constexpr double least_reduced_velocity = 2;
/// From this Reynolds number on a falling body may leave its straight path, by this share of its fall.
constexpr double wandering_reynolds = 40, wandering_slope = 0.15;

class FreeBodyEstimator {
 public:
  FreeBodyEstimator(const Case& flow, std::size_t number, const Surroundings& around)
      : flow_(flow),
        domain_(flow.domain),
        body_(flow.bodies[number]),
        free_(body_.motion.value().free.value()),
        around_(around),
        bounds_(bounds_of(body_.shape, domain_)),
        moments_(shape_moments(body_, domain_)),
        figures_{.body = number} {
    const double displaced = flow.density * moments_.volume;
    mass_ = free_.mass.value_or(free_.density.value_or(0) * moments_.volume);
    for (int axis = 0; axis < domain_.dimensions; ++axis) {
      const Expression& force = flow.acceleration.at(axis);
      gravity_[axis] = free_.gravity[axis] + (force.is_constant() ? force() : 0);
    }
    weight_ = (mass_ - displaced) * gravity_;
    // A body that is towed meets a stream too.
    Vec3 towed;
    for (int axis = 0; axis < 3; ++axis)
      towed[axis] = free_.translates[axis] ? 0 : free_.initial_velocity[axis];
    if (towed == Vec3{}) return;
    around_.stream = around.stream - towed;
    around_.speed = around.stream != Vec3{} ? norm(around_.stream) : std::max(around.speed, norm(towed));
  }

  MotionFigures estimate() {
    Vec3 speeds;
    for (int axis = 0; axis < domain_.dimensions; ++axis) {
      speeds[axis] = !free_.translates[axis]     ? tow_along(axis)
                     : free_.stiffness[axis] > 0 ? swing_along(axis)
                                                 : run_along(axis);
    }
    figures_.axis = leading_axis(speeds);
    // The flow cannot carry it along all axes at once.
    figures_.travel_speed = std::min(norm(speeds), norm(own_speeds_) + around_.speed);
    figures_.travel_speed = round_to_digits(figures_.travel_speed, 3);
    widen_range();
    take_turning();
    return figures_;
  }

 private:
  [[nodiscard]] double shadow(int axis) const { return rough_shadow(body_, domain_, axis); }
  /// Whether the flow passes it on two sides only, as it passes a cylinder.
  [[nodiscard]] bool is_section() const {
    const auto spans_axis = [&](int axis) {
      return bounds_.max[axis] - bounds_.min[axis] >= domain_.cells[axis] * domain_.spacing;
    };
    return domain_.dimensions == 2 || spans_axis(0) || spans_axis(1) || spans_axis(2);
  }
  [[nodiscard]] double width(int axis) const {
    if (domain_.dimensions == 2) return shadow(axis);
    const Vec3 size = bounds_.max - bounds_.min;
    const double narrower = std::max(std::min(size[(axis + 1) % 3], size[(axis + 2) % 3]), domain_.spacing);
    return is_section() ? narrower : std::min(std::sqrt(4 * shadow(axis) / std::numbers::pi), 2 * narrower);
  }
  /// With the added mass of a cylinder or a sphere of the same shadow.
  [[nodiscard]] double inertia(int axis) const {
    return mass_ +
           flow_.density * shadow(axis) * width(axis) * (is_section() ? std::numbers::pi / 4 : 1.0 / 3);
  }

  /// White's fit for a cylinder (Viscous Fluid Flow), and Abraham's for a sphere (1970, Phys. Fluids 13,
  /// 2194).
  [[nodiscard]] double drag(int axis, double speed) const {
    const double reynolds = speed * width(axis) / flow_.viscosity;
    const double coefficient = is_section()
                                   ? 1 + 10 * std::pow(reynolds, -2.0 / 3)
                                   : std::max(24 * std::pow(1 / 9.06 + 1 / std::sqrt(reynolds), 2), 0.4);
    return coefficient * flow_.density * speed * speed / 2 * shadow(axis);
  }

  [[nodiscard]] double terminal_speed(int axis, double force) const {
    const double area = shadow(axis);
    double high = std::sqrt(5 * force / (flow_.density * area)), low = 1e-12 * high;
    for (int halving = 0; halving < 24; ++halving) {
      const double middle = std::sqrt(low * high);
      (drag(axis, middle) + free_.damping[axis] * middle < force ? low : high) = middle;
    }
    return high;
  }

  /// The speed after a fall from rest, against a drag that goes as its square.
  [[nodiscard]] double speed_after(int axis, double force, double height) const {
    if (!(force > 0 && height > 0)) return 0;
    const double terminal = terminal_speed(axis, force);
    return terminal * std::sqrt(-std::expm1(-2 * force / inertia(axis) * height / (terminal * terminal)));
  }

  /// How far it can go before it meets a wall, or has left by any other face.
  [[nodiscard]] double room(int axis, double sign) const {
    if (domain_.periodic[axis]) return unbounded;
    const Box whole = bounds_of(Voxels{}, domain_);
    const double gap = sign > 0 ? whole.max[axis] - bounds_.max[axis] : bounds_.min[axis] - whole.min[axis];
    const bool is_closed = flow_.faces.at(2 * axis + (sign > 0 ? 1 : 0)).kind().is_impermeable();
    return std::max(gap, 0.0) + (is_closed ? 0 : bounds_.max[axis] - bounds_.min[axis]);
  }

  void reach(int axis, double displacement) {
    figures_.range.min[axis] = std::min(figures_.range.min[axis], displacement);
    figures_.range.max[axis] = std::max(figures_.range.max[axis], displacement);
  }

  /// Along an axis that is not free it keeps its initial velocity.
  double tow_along(int axis) {
    const double velocity = figures_.drift[axis] = free_.initial_velocity[axis];
    if (velocity != 0) reach(axis, std::copysign(unbounded, velocity));
    return own_speeds_[axis] = std::abs(velocity);
  }

  /// An axis without a spring.
  double run_along(int axis) {
    const double weight = weight_[axis], thrown = free_.initial_velocity[axis];
    const double fall = speed_after(axis, std::abs(weight), room(axis, weight));
    own_speeds_[axis] = std::max(fall, std::abs(thrown));
    figures_.drift[axis] = round_to_digits(fall > std::abs(thrown) ? std::copysign(fall, weight) : thrown, 3);
    figures_.pressure = std::max(figures_.pressure, std::abs(weight) / shadow(axis));
    for (const double way : {weight, thrown, around_.stream[axis]})
      if (way != 0) reach(axis, std::copysign(unbounded, way));
    if (around_.speed == 0) return own_speeds_[axis];
    if (around_.stream == Vec3{}) {
      for (const double way : {-unbounded, unbounded}) reach(axis, way);
      return own_speeds_[axis] + around_.speed;
    }
    return own_speeds_[axis] + std::max(std::abs(around_.stream[axis]), sway(axis));
  }

  /// The speed at which its wake may swing it along an axis.
  double sway(int axis) {
    const Vec3 stream = around_.stream;
    const int along = leading_axis(stream);
    const double diameter = width(along);
    const bool is_turbulent = around_.speed * diameter > laminar_reynolds * flow_.viscosity;
    // A wake shakes a body far less along the stream than across it.
    const double share = stream != Vec3{} && along == axis ? 0.25 : 1;
    for (const double sign : {-1, 1})
      reach(axis, sign * share * (is_turbulent ? turbulent_sway : laminar_sway) * diameter);
    return share * (is_turbulent ? 2 : 1) * sway_speed_share * around_.speed;
  }

  /// An axis with a spring. A sudden load takes it twice as far as a steady one.
  double swing_along(int axis) {
    const double stiffness = free_.stiffness[axis], frequency = std::sqrt(stiffness / inertia(axis));
    const double period = 2 * std::numbers::pi / frequency, thrown = std::abs(free_.initial_velocity[axis]);
    figures_.natural_period = round_to_digits(std::max(figures_.natural_period.value_or(0), period), 3);
    const double sag = weight_[axis] / stiffness;
    own_speeds_[axis] = std::hypot(
        thrown,
        std::min(frequency * std::abs(sag), speed_after(axis, std::abs(weight_[axis]), std::abs(sag))));
    if (own_speeds_[axis] > 0.1 * around_.speed) {
      figures_.frequency = std::max(figures_.frequency, round_to_digits(frequency, 2));
      figures_.acceleration = std::max(figures_.acceleration, frequency * own_speeds_[axis]);
    }
    double speed = own_speeds_[axis], push = 0;
    if (around_.speed > 0) {
      const int along = leading_axis(around_.stream);
      const double yield = 1.5 * drag(along, around_.speed) / stiffness;
      push = yield * around_.stream[axis] / around_.speed;
      const bool locks_in = around_.speed * period > least_reduced_velocity * width(along);
      speed += std::max(std::min(frequency * std::abs(locks_in ? push : yield), around_.speed),
                        locks_in ? sway(axis) : 0);
      if (!locks_in) widen(axis, yield);
    }
    widen(axis, thrown / frequency);
    (sag > 0 ? figures_.range.max : figures_.range.min)[axis] += 2 * sag;
    (push > 0 ? figures_.range.max : figures_.range.min)[axis] += 2 * push;
    return speed;
  }

  void widen(int axis, double distance) {
    figures_.range.min[axis] -= distance;
    figures_.range.max[axis] += distance;
  }

  /// A body that runs along one axis may wander along the other free ones.
  void widen_range() {
    const int along = figures_.axis;
    const Box range = figures_.range;
    if (!std::isinf(range.max[along] - range.min[along])) return;
    const double run = std::min(room(along, std::isinf(range.max[along]) ? 1 : -1), longest_side(domain_));
    const bool is_straight = std::holds_alternative<Sphere>(body_.shape) && !around_.is_crowded &&
                             figures_.travel_speed * width(along) < wandering_reynolds * flow_.viscosity;
    for (int axis = 0; axis < domain_.dimensions; ++axis) {
      if (free_.translates[axis] && free_.stiffness[axis] == 0)
        widen(axis, width(along) / 4 + (is_straight || axis == along ? 0 : wandering_slope * run));
    }
  }

  /// A body on a pivot is turned by the flow, and as a pendulum by its weight.
  void take_turning() {
    const BodyOutline outline(body_, domain_);
    const BodyState start{.spin = free_.initial_spin};
    double rim = outline.surface_speed(start), crossing = outline.crossing_speed(start);
    Vec3 spin;
    for (int axis = 0; axis < 3; ++axis) {
      spin[axis] = free_.rotates[axis] ? 1 : 0;
      figures_.spin[axis] = free_.rotates[axis] ? 0 : free_.initial_spin[axis];
    }
    if (spin != Vec3{} && std::isfinite(norm(figures_.range.max - figures_.range.min))) {
      const BodyState turning{.spin = spin};
      const double crossing_share = outline.crossing_speed(turning) / outline.surface_speed(turning);
      const Vec3 lever = mass_ * (free_.center_of_mass.value_or(moments_.centroid) - body_.center) -
                         flow_.density * moments_.volume * (moments_.centroid - body_.center);
      const double arm = std::max(norm(moments_.centroid - body_.center), outline.reach() / 2);
      const double force = norm(lever) * norm(gravity_) / arm;
      // It falls by as much as its centre of mass starts above its lowest place.
      const double height = force > 0 ? arm * (1 - dot(lever, gravity_) / (force * arm)) : 0;
      const double swing = speed_after(leading_axis(gravity_), force, height) * outline.reach() / arm;
      rim = std::max(rim, round_to_digits(swing + around_.speed, 3));
      crossing = std::max(crossing, crossing_share * rim);
    }
    figures_.surface_speed = std::max(figures_.travel_speed, rim);
    figures_.crossing_speed = std::max(figures_.travel_speed, crossing);
  }

  const Case& flow_;
  const Domain& domain_;
  const Body& body_;
  const FreeMotion& free_;
  Surroundings around_;
  Box bounds_;
  ShapeMoments moments_;
  MotionFigures figures_;
  double mass_ = 0;
  Vec3 gravity_;
  Vec3 weight_;      ///< Less the buoyancy.
  Vec3 own_speeds_;  ///< Those that it would reach in still fluid.
};

}  // namespace

MotionFigures free_figures(const Case& flow, std::size_t body, const Surroundings& around) {
  return FreeBodyEstimator(flow, body, around).estimate();
}

}  // namespace ostro
