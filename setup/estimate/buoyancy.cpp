#include "setup/estimate/buoyancy.hpp"

#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/sample_points.hpp"
#include "setup/estimate/scalar_layers.hpp"

namespace ostro {
namespace {

/// Fluid that is heated from below turns turbulent sooner than a layer on an upright wall.
constexpr double turbulent_grashof_from_below = 1e8;

double extent_along(const Box& box, Vec3 direction) {
  const Vec3 sides = box.max - box.min;
  return (std::abs(direction.x) * sides.x + std::abs(direction.y) * sides.y +
          std::abs(direction.z) * sides.z) /
         norm(direction);
}

double shortest_side_of(const Box& box, int dimensions) {
  const Vec3 sides = box.max - box.min;
  return std::min({sides.x, sides.y, dimensions == 3 ? sides.z : HUGE_VAL});
}

class BuoyancyEstimator {
 public:
  BuoyancyEstimator(const Case& flow, const TemperatureRange& temperatures, double forced_speed)
      : flow_(flow),
        heat_(flow.heat.value()),
        temperatures_(temperatures),
        main_(temperatures.main_surface),
        forced_speed_(forced_speed) {
    for (int axis = 1; axis < flow.domain.dimensions; ++axis)
      if (std::abs(lift_[axis]) > std::abs(lift_[upright_])) upright_ = axis;
    sample_start();
  }

  [[nodiscard]] BuoyancyEstimate estimate() const {
    const double span = temperatures_.all.width(), settled = temperatures_.settled.width();
    BuoyancyEstimate found{
        .length = flow_.reference.length.value_or(thermal_length(flow_, temperatures_).value_or(height_)),
        .difference =
            flow_.reference.temperature_difference.value_or(round_to_digits(settled > 0 ? settled : span, 6)),
        .acceleration = norm(lift_) * span,
        .pressure = round_to_digits(pressure_range(), 2),
        .mean_temperature = temperatures_.fluid_mean};
    found.rayleigh = norm(lift_) * found.difference * std::pow(found.length, 3) /
                     (flow_.viscosity * heat_.fluid.diffusivity());
    if (!(span > 0)) return found;

    const bool is_top_heavy = is_heated_from_below() || starts_top_heavy_;
    // A start that the case tilts needs no help.
    found.can_overturn = is_top_heavy && start_tilt_ == 0;
    const double run = is_plume() ? size_of_surface(flow_, *main_) : height_;
    // A laminar plume gathers speed as the fifth root of its height.
    const double plume = is_plume() ? 1.5 * std::pow(plume_height() / run, 0.2) : 1;
    // The core of a box that is heated from the side lies in layers, and takes half of the difference. A
    // liquid metal's core turns as a flywheel instead.
    const double prandtl = flow_.viscosity / heat_.fluid.diffusivity();
    const double share =
        is_closed_ && main_ && main_->face && !is_top_heavy ? 0.5 + 0.5 / (1 + 100 * prandtl * prandtl) : 1;
    // The peak of Ostrach's (1953) layer on an upright plate stays just under this share of the free fall.
    const double peak_share = 0.8 / std::sqrt(0.5 + prandtl);
    const double bulk_lift = norm(lift_) * bulk_difference();
    const double inertial =
        std::max(std::min(share * plume * peak_share * std::sqrt(found.acceleration * run),
                          std::sqrt(2 * found.acceleration * height_)),
                 std::sqrt(bulk_lift * height_));
    found.peak_speed =
        round_to_digits(1 / std::hypot(1 / inertial, 1 / viscous_speed(found.acceleration)), 2);

    const auto grashof = [&](double acceleration, double length) {
      return acceleration * std::pow(length, 3) / std::pow(flow_.viscosity, 2);
    };
    // A plume's flux of buoyancy stays that of its source, so its height counts for less.
    const double reach = is_plume() ? std::pow(run, 0.2) * std::pow(plume_height(), 0.8) : run;
    found.is_turbulent = grashof(found.acceleration, reach) >
                             (is_top_heavy ? turbulent_grashof_from_below : turbulent_grashof) ||
                         grashof(bulk_lift, height_) > turbulent_grashof_from_below;
    return found;
  }

 private:
  [[nodiscard]] bool is_plume() const {
    return main_ && !main_->face && (main_->body == nullptr || main_->body->is_obstacle());
  }

  /// A stream bends a plume over, the sooner the lower its Richardson number is.
  [[nodiscard]] double plume_height() const {
    const double size = size_of_surface(flow_, main_.value());
    if (forced_speed_ == 0) return std::max(height_, size);
    const double richardson =
        norm(lift_) * temperatures_.all.width() * size / (forced_speed_ * forced_speed_);
    return std::max(std::min(height_, size * (1 + richardson)), size);
  }

  /// Finds how much the initial temperature varies within a level, and whether it falls with the height.
  void sample_start() {
    if (!heat_.initial.uses_position()) return;
    const Box box = box_of_domain(flow_.domain);
    const Vec3 up = lift_ / norm(lift_), middle = 0.5 * (box.min + box.max);
    const double step = flow_.domain.spacing / 4, noise = 1e-9 * temperatures_.initial.high;
    for (const Vec3 point : midpoints_in(box, 12)) {
      try {
        const double here = heat_.initial(point);
        const double tilt = std::abs(here - heat_.initial(middle + dot(point - middle, up) * up));
        if (tilt > noise) start_tilt_ = std::max(start_tilt_, tilt);
        starts_top_heavy_ =
            starts_top_heavy_ || here > heat_.initial(point + std::max(step, height_ / 24) * up) + noise;
      } catch (const Error&) {  // A formula need have no value inside a solid.
      }
    }
  }

  [[nodiscard]] bool is_heated_from_below() const {
    const GivenRange& all = temperatures_.all;
    const double noise = 1e-6 * all.width();
    return std::ranges::any_of(scalar_surfaces(flow_), [&](const ScalarSurface& surface) {
      if (!surface.face || *surface.face / 2 != upright_) return false;
      // Warm fluid leaves a floor, and cool fluid a ceiling.
      const bool is_floor = inward_normal(*surface.face)[upright_] * lift_[upright_] > 0;
      if (const auto& flux = surface.conditions->heat_flux)
        return (is_floor ? 1 : -1) * range_on(flow_, surface, *flux).extreme() > 0;
      const std::optional<Expression>& held = surface.conditions->temperature;
      if (!held) return false;
      const GivenRange values = range_on(flow_, surface, *held);
      return is_floor ? values.high > all.low + noise : values.low < all.high - noise;
    });
  }

  /// The difference between whole bodies of fluid, which fall freely whatever the Prandtl number.
  [[nodiscard]] double bulk_difference() const {
    const GivenRange& initial = temperatures_.initial;
    double difference = starts_top_heavy_ && !main_ ? initial.width() : start_tilt_;
    for (const ScalarSurface& surface : scalar_surfaces(flow_)) {
      const std::optional<Expression>& held = surface.conditions->temperature;
      if (!held || !surface.is_port()) continue;
      const GivenRange values = range_on(flow_, surface, *held);
      difference = std::max({difference, values.high - initial.mean, initial.mean - values.low});
    }
    return difference;
  }

  /// The peak of the creeping flow between the nearest walls.
  [[nodiscard]] double viscous_speed(double acceleration) const {
    const Domain& domain = flow_.domain;
    // These are the peaks over a w^2 / nu in a closed slot, in the rolls between slip faces, and in a
    // chimney.
    constexpr double in_slot = 0.008, in_rolls = 0.03, in_chimney = 0.125;
    const bool is_chimney = !is_closed_ || domain.periodic[upright_];
    double least = in_chimney * std::pow(longest_side(domain), 2);
    for (int axis = 0; axis < domain.dimensions; ++axis) {
      const BoundaryKind &low = flow_.faces[2 * std::size_t(axis)].kind(),
                         &high = flow_.faces[2 * std::size_t(axis) + 1].kind();
      const bool has_walls = low.is_wall() && high.is_wall();
      if (!has_walls && (is_chimney || axis != upright_)) continue;
      least = std::min(least, (is_chimney  ? in_chimney
                               : has_walls ? in_slot
                                           : in_rolls) *
                                  std::pow(domain.cells[axis] * domain.spacing, 2));
    }
    return least * acceleration / flow_.viscosity;
  }

  /// A linear stratification about the reference temperature weighs an eighth of its span over the height.
  [[nodiscard]] double pressure_range() const {
    const double span = temperatures_.all.width();
    // An open plume carries its own weight, and leaves the fluid around it alone.
    const double share = !is_plume()  ? (is_closed_ ? 1 : 1.0 / 3)
                         : is_closed_ ? 1.0 / 3
                                      : std::min(size_of_surface(flow_, main_.value()) / height_, 1.0 / 3);
    const double layered = std::max(share * span, temperatures_.initial.width());
    // The start's offset passes, so it may change the lattice's density three times as much.
    const double offset = std::max(std::abs(temperatures_.fluid_mean - heat_.reference),
                                   std::abs(temperatures_.initial.mean - heat_.reference) / 3);
    double head = 0;
    for (int axis = 0; axis < flow_.domain.dimensions; ++axis)
      if (!flow_.domain.periodic[axis])
        head += std::abs(lift_[axis]) * flow_.domain.cells[axis] * flow_.domain.spacing;
    return flow_.density * head * (layered / 8 + offset);
  }

  const Case& flow_;
  const Heat& heat_;
  const TemperatureRange& temperatures_;
  const std::optional<ScalarSurface>& main_;
  const double forced_speed_;
  const Vec3 lift_ = -heat_.expansion * heat_.gravity;  ///< The acceleration of fluid that is 1 K warmer.
  const double height_ = extent_along(box_of_domain(flow_.domain), lift_);
  const bool is_closed_ = !any_boundary(flow_, &BoundaryKind::is_port);
  int upright_ = 0;        ///< The axis nearest to gravity.
  double start_tilt_ = 0;  ///< K
  bool starts_top_heavy_ = false;
};

}  // namespace

std::optional<double> thermal_length(const Case& flow, const TemperatureRange& temperatures) {
  if (!temperatures.main_surface) return std::nullopt;
  const ScalarSurface& surface = *temperatures.main_surface;
  if (surface.body != nullptr && !surface.body->is_obstacle() &&
      !std::holds_alternative<Cylinder>(surface.body->shape))
    return std::max(shortest_side_of(surface.bounds, flow.domain.dimensions), flow.domain.spacing);
  if (!surface.face) return size_of_surface(flow, surface);
  const ScalarConditions& opposite = flow.faces.at(std::size_t(*surface.face) ^ 1U).scalars;
  const Vec3 gravity = flow.heat.value().gravity;
  const double height = gravity != Vec3{} ? extent_along(surface.bounds, gravity) : 0;
  const bool is_gap = opposite.temperature || opposite.heat_flux || height < flow.domain.spacing;
  return is_gap ? flow.domain.cells[*surface.face / 2] * flow.domain.spacing : height;
}

BuoyancyEstimate estimate_buoyancy(const Case& flow, const TemperatureRange& temperatures,
                                   double forced_speed) {
  return BuoyancyEstimator(flow, temperatures, forced_speed).estimate();
}

}  // namespace ostro
