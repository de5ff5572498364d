#include "setup/estimate/scalar_inputs.hpp"

#include <numbers>
#include <utility>

#include "geometry/placement.hpp"
#include "setup/boundary_layers.hpp"
#include "setup/estimate/prescribed.hpp"
#include "setup/estimate/sample_points.hpp"

namespace ostro {
namespace {

Box clipped_to(Box box, const Box& limits) {
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::clamp(box.min[axis], limits.min[axis], limits.max[axis]);
    box.max[axis] = std::clamp(box.max[axis], limits.min[axis], limits.max[axis]);
  }
  return box;
}

double section_across(const Box& box, int axis, int dimensions) {
  double section = 1;
  for (int other = 0; other < dimensions; ++other)
    if (other != axis) section *= box.max[other] - box.min[other];
  return section;
}

/// Of the whole shape. It is not set for one that is known by its bounds.
std::optional<double> area_of_shape(const Shape& shape, const Domain& domain) {
  constexpr double pi = std::numbers::pi;
  const bool is_flat = domain.dimensions == 2;
  if (const auto* ball = std::get_if<Sphere>(&shape))
    return 2 * pi * ball->radius * (is_flat ? 1 : 2 * ball->radius);
  if (const auto* rod = std::get_if<Cylinder>(&shape))
    return 2 * pi * rod->radius * (rod->radius + norm(rod->to - rod->from));
  double area = 0;
  if (const auto* outline = std::get_if<Polygon>(&shape)) {
    Vec3 last = outline->points.back();
    for (const Vec3 point : outline->points) area += norm(point - std::exchange(last, point));
    return area * (is_flat ? 1 : domain.cells.z * domain.spacing);
  }
  const auto* mesh = std::get_if<Mesh>(&shape);
  if (mesh == nullptr || is_flat) return std::nullopt;
  const std::vector<Vec3>& at = mesh->surface->vertices;
  for (const auto& [a, b, c] : mesh->surface->triangles)
    area += norm(cross(at[b] - at[a], at[c] - at[a])) / 2;
  return area;
}

double area_within_domain(const Shape& shape, const Domain& domain) {
  const Box whole = bounds_of(shape, domain), limits = box_of_domain(domain),
            part = clipped_to(whole, limits);
  double of_bounds = 0, share = 1;
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const int sides = int(part.min[axis] > limits.min[axis]) + int(part.max[axis] < limits.max[axis]);
    of_bounds += sides * section_across(part, axis, domain.dimensions);
    if (whole.max[axis] > whole.min[axis])
      share *= (part.max[axis] - part.min[axis]) / (whole.max[axis] - whole.min[axis]);
  }
  const std::optional<double> area = area_of_shape(shape, domain);
  return std::max(area ? share * *area : of_bounds, std::pow(domain.spacing, domain.dimensions - 1));
}

/// A hundred times the time in which a kelvin would lift the fluid through the domain, or else that of
/// viscous diffusion.
double time_to_follow(const Case& flow) {
  const double length = longest_side(flow.domain);
  if (!flow.heat || !flow.heat->is_buoyant()) return length * length / flow.viscosity;
  return 100 * std::sqrt(length / std::abs(flow.heat->expansion * norm(flow.heat->gravity)));
}

GivenRange range_at(std::span<const Vec3> points, const Expression& value, double time) {
  GivenRange range;
  int count = 0;
  for (const Vec3 point : points.first(value.uses_position() ? points.size() : 1)) {
    try {
      const double sample = value(point, time);
      range.include({sample, sample});
      range.mean += (sample - range.mean) / ++count;
    } catch (const Error&) {  // A formula need have no value inside a solid, or after the run's end.
    }
  }
  return range;
}

GivenRange range_over_time(const Case& flow, std::span<const Vec3> points, const Expression& value) {
  GivenRange range = range_at(points, value, 0);
  if (!value.uses_time()) return range;
  std::vector few{points[points.size() / 7], points[points.size() * 4 / 9], points[points.size() * 7 / 8]};
  // A formula for a small patch is zero at those three.
  if (const std::optional<Expression::Factors> factors = value.factors()) {
    few.push_back(std::ranges::max(points, {}, [&](const Vec3& point) {
      return std::abs(range_at({&point, 1}, factors->space, 0).extreme());
    }));
  }
  const double horizon = time_to_follow(flow);
  GivenRange ever, in_a_day;
  std::array<double, 2> times{}, early_times{};  // Of the lowest value and the highest.
  scan_times([&](double time) {
    const GivenRange now = range_at(few, value, time);
    if (now.low < ever.low) times[0] = time;
    if (now.high > ever.high) times[1] = time;
    ever.include(now);
    if (time < 86400) in_a_day = ever;
    if (time < horizon) early_times = times;
    return !now.is_empty();
  });
  for (const double time : ever.width() > 1.2 * in_a_day.width() ? early_times : times)
    range.include(range_at(points, value, time));
  return range;
}

}  // namespace

const Expression* ScalarSurface::fixed_value(const Case& flow, std::size_t scalar) const {
  const bool is_heat = flow.heat && scalar == 0;
  if (!is_heat && conditions->species.empty()) return nullptr;
  const std::optional<Expression>& value =
      is_heat ? conditions->temperature : conditions->species[scalar - (flow.heat ? 1 : 0)];
  return value ? &*value : nullptr;
}

std::vector<ScalarSurface> scalar_surfaces(const Case& flow) {
  const Domain& domain = flow.domain;
  std::vector<ScalarSurface> surfaces;
  for (const Body& body : flow.bodies) {
    surfaces.push_back({.key = "bodies." + body.name,
                        .conditions = &body.scalars,
                        .body = &body,
                        .wall = surfaces.size(),
                        .bounds = clipped_to(bounds_of(body.shape, domain), box_of_domain(domain)),
                        .area = area_within_domain(body.shape, domain)});
  }
  for (int number = 0; number < 2 * domain.dimensions; ++number) {
    const Face& face = flow.faces[number];
    if (face.kind().is_periodic()) continue;
    const std::size_t wall = flow.bodies.size() + number;
    const Box bounds = box_of_face(domain, number);
    surfaces.push_back({key_of_wall(flow, wall), &face.scalars, nullptr, &face.kind(), number, wall, bounds,
                        section_across(bounds, number / 2, domain.dimensions)});
  }
  for (const Opening& opening : flow.openings) {
    Vec3 reach;
    for (int axis = 0; axis < domain.dimensions; ++axis)
      reach[axis] =
          0.7 * opening.radius * std::sqrt(std::max(1 - opening.normal[axis] * opening.normal[axis], 0.0));
    surfaces.push_back(
        {.key = "openings." + opening.name,
         .conditions = &opening.scalars,
         .kind = &opening.kind(),
         .bounds = {opening.center - reach, opening.center + reach},
         .area = (domain.dimensions == 2 ? 2 : std::numbers::pi * opening.radius) * opening.radius});
  }
  return surfaces;
}

GivenRange range_on(const Case& flow, const ScalarSurface& surface, const Expression& value) {
  if (value.is_constant()) return {value(), value(), value()};
  std::vector<Vec3> points = midpoints_in(surface.bounds, surface.face ? 32 : 8);
  if (const Sphere* ball = surface.body != nullptr ? std::get_if<Sphere>(&surface.body->shape) : nullptr) {
    for (Vec3& point : points)
      if (const Vec3 arm = point - ball->center; norm(arm) > 0)
        point = ball->center + ball->radius / norm(arm) * arm;
  }
  return range_over_time(flow, points, value);
}

GivenRange range_in_domain(const Case& flow, const Expression& value) {
  if (value.is_constant()) return {value(), value(), value()};
  return range_over_time(
      flow, midpoints_in(box_of_domain(flow.domain), flow.domain.dimensions == 2 ? 63 : 21), value);
}

GivenRange range_of_source(const Case& flow, const Expression& source) {
  const std::optional<Expression::Factors> factors = source.factors();
  if (!factors || source.is_constant()) return range_in_domain(flow, source);
  const Domain& domain = flow.domain;
  const int count = std::clamp(std::max({domain.cells.x, domain.cells.y, domain.cells.z}), 21,
                               domain.dimensions == 2 ? 1001 : 101);
  const GivenRange in_space = range_at(midpoints_in(box_of_domain(domain), count), factors->space, 0);
  const GivenRange in_time = range_over_time(flow, std::array{domain.origin}, factors->time);
  if (in_space.is_empty() || in_time.is_empty()) return {};
  const auto [low, high] = std::minmax({in_space.low * in_time.low, in_space.low * in_time.high,
                                        in_space.high * in_time.low, in_space.high * in_time.high});
  return {low, high, in_space.mean * in_time.extreme()};
}

std::vector<std::pair<const Expression*, Box>> scalar_drives(const Case& flow, std::size_t scalar) {
  const bool is_heat = flow.heat && scalar == 0;
  const Expression& source =
      is_heat ? flow.heat->source : flow.species.at(scalar - (flow.heat ? 1 : 0)).source;
  std::vector<std::pair<const Expression*, Box>> drives;
  if (!source.is_zero()) drives.emplace_back(&source, box_of_domain(flow.domain));
  for (const ScalarSurface& surface : scalar_surfaces(flow)) {
    if (const Expression* value = surface.fixed_value(flow, scalar))
      drives.emplace_back(value, surface.bounds);
    if (!is_heat) continue;
    if (const auto& flux = surface.conditions->heat_flux) drives.emplace_back(&*flux, surface.bounds);
    if (surface.body == nullptr) continue;
    if (const auto& power = surface.body->power) drives.emplace_back(&*power, surface.bounds);
  }
  return drives;
}

std::optional<double> mean_held_temperature(const Case& flow,
                                            const std::function<bool(const ScalarSurface&)>& is_chosen) {
  double mean = 0, area = 0;
  for (const ScalarSurface& surface : scalar_surfaces(flow)) {
    const std::optional<Expression>& held = surface.conditions->temperature;
    if (!held || !is_chosen(surface)) continue;
    const GivenRange range = range_on(flow, surface, *held);
    area += surface.area;
    mean += ((held->uses_time() ? range.middle() : range.mean) - mean) * (surface.area / area);
  }
  return area > 0 ? std::optional(mean) : std::nullopt;
}

bool has_heat_sink(const Case& flow) {
  return std::ranges::any_of(scalar_surfaces(flow), [](const ScalarSurface& surface) {
    return surface.is_port() || surface.conditions->temperature;
  });
}

}  // namespace ostro
