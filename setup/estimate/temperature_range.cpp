#include "setup/estimate/temperature_range.hpp"

#include <functional>

#include "geometry/box_tree.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/sample_points.hpp"
#include "setup/estimate/scalar_layers.hpp"

namespace ostro {
namespace {

/// A solid that conducts this much better than the fluid spreads its neighbour's heat over all its surface.
constexpr double spreading_conductivity_ratio = 50;

/// The temperature difference at which a conductance, which grows slowly with it, passes the power.
double difference_to_pass(double power, const std::function<double(double)>& conductance) {
  double difference = 0;
  for (int round = 0; round < 10 && power != 0; ++round) difference = power / conductance(difference);
  return difference;
}

class TemperatureEstimator {
 public:
  TemperatureEstimator(const Case& flow, const FlowEstimate& estimate)
      : flow_(flow), estimate_(estimate), heat_(flow.heat.value()), surfaces_(scalar_surfaces(flow)) {}

  TemperatureRange estimate() {
    range_.initial = range_in_domain(flow_, heat_.initial);
    const bool has_ports = any_boundary(flow_, &BoundaryKind::is_port);
    const auto sets_mean = [&](const ScalarSurface& surface) { return !has_ports || surface.is_port(); };
    const double unheated_mean = mean_held_temperature(flow_, sets_mean).value_or(range_.initial.mean);
    const double net_power = take_powers() + source_power();
    const double contact = take_contacts();
    range_.fluid_mean = unheated_mean + difference_to_pass(net_power, [&](double rise) {
                          return contact + sink_conductance(rise);
                        });
    if (net_power != 0)
      range_.settled.include(
          {std::min(unheated_mean, range_.fluid_mean), std::max(unheated_mean, range_.fluid_mean)});

    for (const ScalarSurface& surface : surfaces_) {
      if (const std::optional<Expression>& held = surface.conditions->temperature) {
        take(surface, range_on(flow_, surface, *held));
      } else if (surface.is_port() &&
                 (surface.kind->brings_flow() || !any_boundary(flow_, &BoundaryKind::is_inlet))) {
        range_.settled.include(range_.initial);
      }
    }
    for (std::size_t number = 0; number < surfaces_.size(); ++number)
      if (powers_[number] != 0) take_heater(number);
    range_.all = range_.settled;
    range_.all.include(range_.initial);
    for (const ScalarSurface& surface : surfaces_)
      if (surface.body != nullptr && surface.body->material) take_solid(surface, *surface.body->material);
    return range_;
  }

 private:
  void take(const ScalarSurface& surface, const GivenRange& values, bool is_settled = true) {
    (is_settled ? range_.settled : range_.all).include(values);
    const double departure = std::max(values.high - range_.fluid_mean, range_.fluid_mean - values.low);
    if (!(departure > 1.001 * main_departure_) || (!is_settled && range_.main_surface)) return;
    main_departure_ = departure;
    range_.main_surface = surface;
  }

  /// Returns their sum.
  double take_powers() {
    double sum = 0;
    for (const ScalarSurface& surface : surfaces_) {
      double& power = powers_.emplace_back();
      if (const auto& flux = surface.conditions->heat_flux)
        power = range_on(flow_, surface, *flux).extreme() * surface.area;
      if (surface.body != nullptr && surface.body->power)
        power = range_on(flow_, surface, surface.body->power.value()).extreme();
      sum += power;
    }
    return sum;
  }

  [[nodiscard]] double source_power() const {
    return range_of_source(flow_, heat_.source).mean * volume_of_domain(flow_.domain);
  }

  [[nodiscard]] double conductance_of(const ScalarSurface& surface, double difference) const {
    return heat_.fluid.conductivity * surface.area /
           scalar_layer_thickness(flow_, estimate_, surface, heat_.fluid.diffusivity(), difference);
  }

  /// Where no heat can leave, this gives the differences within the fluid as it warms.
  [[nodiscard]] double sink_conductance(double difference) const {
    double conductance = heat_.fluid.capacity() * estimate_.flow_rate;
    for (const ScalarSurface& surface : surfaces_) {
      const bool is_sink =
          surface.is_port() ? estimate_.flow_rate == 0 : surface.conditions->temperature.has_value();
      if (is_sink) conductance += conductance_of(surface, difference);
    }
    if (conductance > 0) return conductance;
    for (const ScalarSurface& surface : surfaces_) conductance += conductance_of(surface, difference);
    return conductance + 8 * heat_.fluid.conductivity * volume_of_domain(flow_.domain) /
                             std::pow(longest_side(flow_.domain), 2);
  }

  [[nodiscard]] bool touch(const ScalarSurface& one, const ScalarSurface& other) const {
    const Box near = grown(one.bounds, flow_.domain.spacing / 2);
    for (int axis = 0; axis < flow_.domain.dimensions; ++axis)
      if (near.min[axis] > other.bounds.max[axis] || near.max[axis] < other.bounds.min[axis]) return false;
    return other.body == nullptr || other.body->is_obstacle();
  }

  /// The heater, and the good conductors that touch it or each other.
  [[nodiscard]] std::vector<std::size_t> spreaders_of(std::size_t heater) const {
    std::vector<std::size_t> group{heater};
    std::vector<bool> is_taken(flow_.bodies.size());
    for (std::size_t next = 0; next < group.size(); ++next) {
      for (std::size_t number = 0; number < flow_.bodies.size(); ++number) {
        const std::optional<Material>& material = flow_.bodies[number].material;
        if (!material || material->conductivity < spreading_conductivity_ratio * heat_.fluid.conductivity ||
            number == heater || is_taken[number] || !touch(surfaces_[group[next]], surfaces_[number]))
          continue;
        is_taken[number] = true;
        group.push_back(number);
      }
    }
    return group;
  }

  [[nodiscard]] double thickness_of(const ScalarSurface& solid) const {
    const Vec3 sides = solid.bounds.max - solid.bounds.min;
    return std::max(std::min({sides.x, sides.y, flow_.domain.dimensions == 3 ? sides.z : HUGE_VAL}),
                    flow_.domain.spacing);
  }

  /// Finds each solid's conductance to the surfaces of fixed temperature, by touch or through one more solid.
  /// Returns the sum over the heaters, whose heat that much passes the fluid by.
  double take_contacts() {
    const auto contact_area = [&](const ScalarSurface& one, const ScalarSurface& other) {
      return touch(one, other) ? std::min(one.area, other.area) / 2 : 0;
    };
    const auto conductivity_of = [&](std::size_t body) {
      return flow_.bodies[body].material.value_or(Material{}).conductivity;
    };
    contacts_.resize(surfaces_.size());
    for (const ScalarSurface& held : surfaces_) {
      if (!held.conditions->temperature || held.is_port()) continue;
      for (std::size_t body = 0; body < flow_.bodies.size(); ++body) {
        const ScalarSurface& solid = surfaces_[body];
        if (conductivity_of(body) > 0)
          contacts_[body] +=
              conductivity_of(body) * contact_area(solid, held) / size_of_surface(flow_, solid);
      }
    }
    const std::vector<double> direct = contacts_;
    double sum = 0;
    for (std::size_t heater = 0; heater < flow_.bodies.size(); ++heater) {
      if (powers_[heater] == 0 || conductivity_of(heater) == 0) continue;
      for (std::size_t board = 0; board < flow_.bodies.size(); ++board) {
        if (board == heater || direct[board] == 0) continue;
        contacts_[heater] += std::min(conductivity_of(board), conductivity_of(heater)) *
                             contact_area(surfaces_[heater], surfaces_[board]) /
                             thickness_of(surfaces_[board]);
      }
      sum += contacts_[heater];
    }
    return sum;
  }

  void take_heater(std::size_t number) {
    if (is_spreading_.empty()) is_spreading_.resize(surfaces_.size());
    if (is_spreading_[number]) return;
    const std::vector<std::size_t> group = spreaders_of(number);
    double power = 0, contact = 0;
    for (const std::size_t member : group) {
      is_spreading_[member] = true;
      power += powers_[member];
      contact += contacts_[member];
    }
    double rise = difference_to_pass(power, [&](double difference) {
      double conductance = contact;
      for (const std::size_t member : group) conductance += conductance_of(surfaces_[member], difference);
      return conductance;
    });
    const ScalarSurface& heater = surfaces_[number];
    if (heater.body != nullptr && heater.body->material)
      rise += powers_[number] * thickness_of(heater) /
              (4 * heater.body->material.value().conductivity * heater.area);
    const std::size_t largest =
        std::ranges::max(group, {}, [&](std::size_t member) { return surfaces_[member].area; });
    take(surfaces_[largest], {range_.fluid_mean + rise, range_.fluid_mean + rise});
  }

  void take_solid(const ScalarSurface& solid, const Material& material) {
    if (const auto& start = solid.body->initial_temperature)
      take(solid, range_on(flow_, solid, *start), false);
    if (heat_.has_steady_solids) return;
    const double depth = thickness_of(solid) / 4;  // Roughly its volume over its area.
    const double resistance =
        solid.area / (conductance_of(solid, range_.all.width()) + contacts_[solid.wall.value()]) +
        depth / material.conductivity;
    range_.solid_time = std::max(range_.solid_time, material.capacity() * depth * resistance);
  }

  const Case& flow_;
  const FlowEstimate& estimate_;
  const Heat& heat_;
  const std::vector<ScalarSurface> surfaces_;
  std::vector<double> powers_;      ///< Of each surface, W.
  std::vector<double> contacts_;    ///< Of each surface, W/K.
  std::vector<bool> is_spreading_;  ///< Whether a surface has been counted with a heater.
  TemperatureRange range_;
  double main_departure_ = 0;
};

}  // namespace

TemperatureRange estimate_temperatures(const Case& flow, const FlowEstimate& estimate) {
  return TemperatureEstimator(flow, estimate).estimate();
}

}  // namespace ostro
