#include "solver/changes.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "setup/estimate/hydrostatics.hpp"
#include "solver/level_places.hpp"

namespace ostro {
namespace {

void refuse_change_unless(bool is_allowed, const char* what, const Location& where) {
  if (!is_allowed)
    throw Error(ExitCode::bad_input, std::string(what) + "; make a new simulation for that", where);
}

/// Puts `value` into `slot` and applies it. If that fails, as for an expression that is not finite somewhere,
/// the old value is put back.
template <class Value, class Apply>
void change_or_keep(Value& slot, Value value, Apply&& apply) {
  std::swap(slot, value);
  try {
    apply();
  } catch (const Error&) {
    std::swap(slot, value);
    apply();
    throw;
  }
}

/// Throws Error (bad input) if a value comes or goes.
bool value_differs(const std::optional<Expression>& old, const std::optional<Expression>& next,
                   const Location& where) {
  refuse_change_unless(
      old.has_value() == next.has_value(),
      "a temperature, a heat flux, a species' value or a power can change, but cannot be added or removed",
      where);
  if (!old || !next) return false;
  return old->is_constant() && next->is_constant() ? (*old)() != (*next)() : old->text() != next->text();
}

bool conditions_differ(const ScalarConditions& old, const ScalarConditions& next, const Location& where) {
  int changes = int(value_differs(old.temperature, next.temperature, where)) +
                int(value_differs(old.heat_flux, next.heat_flux, where));
  const auto species_of = [](const ScalarConditions& conditions, std::size_t number) {
    return number < conditions.species.size() ? conditions.species[number] : std::nullopt;
  };
  for (std::size_t number = 0; number < std::max(old.species.size(), next.species.size()); ++number)
    changes += int(value_differs(species_of(old, number), species_of(next, number), where));
  return changes > 0;
}

}  // namespace

void Changes::set_face(int number, const Face& face) {
  Face& own = flow_.faces.at(number);
  refuse_change_unless(face.type == own.type && face.sponge == own.sponge,
                       "a face cannot change its type or its sponge", face.where);
  const bool starts_or_stops = face.is_resting_wall() != own.is_resting_wall();
  const bool changes_scalars = conditions_differ(own.scalars, face.scalars, face.where);
  change_or_keep(own, face, [&] {
    for_each_level([&](Level& level, Case& flow) {
      const bool has_face = lies_on_domain_face(flow_.domain, level.plan(), number);
      if (has_face && flow.faces.at(number).type == own.type) {
        Face& copy = flow.faces.at(number);
        std::tie(copy.velocity, copy.pressure, copy.waveform, copy.scalars) =
            std::tie(own.velocity, own.pressure, own.waveform, own.scalars);
      }
      if (has_face && starts_or_stops) return level.rebuild_links();
      // Even a level without the face may have an outlet that follows it.
      level.update_driver(std::uint32_t(flow_.bodies.size()) + number);
    });
    if (changes_scalars || has_wall_model(flow_, own)) reread_scalars_();
  });
}

void Changes::set_opening(std::size_t number, const Opening& opening) {
  Opening& own = flow_.openings.at(number);
  refuse_change_unless(opening.type == own.type && opening.profile == own.profile &&
                           opening.center == own.center && opening.normal == own.normal &&
                           opening.radius == own.radius,
                       "an opening cannot change its type, profile or place", opening.where);
  const bool changes_scalars = conditions_differ(own.scalars, opening.scalars, opening.where);
  change_or_keep(own, opening, [&] {
    for_each_level([&](Level& level, Case& flow) {
      const auto copy = &flow == &flow_ ? flow.openings.begin() + std::ptrdiff_t(number)
                                        : std::ranges::find(flow.openings, own.name, &Opening::name);
      // Reading any face again makes the outlets of a level without the opening follow it.
      if (copy == flow.openings.end()) return level.update_driver(std::uint32_t(flow.bodies.size()));
      *copy = own;
      level.update_driver(
          std::uint32_t(flow.bodies.size() + flow.faces.size() + (copy - flow.openings.begin())));
    });
    if (changes_scalars) reread_scalars_();
  });
}

void Changes::set_surface_motion(std::size_t body, Vec3 velocity, Vec3 spin) {
  Body& own = flow_.bodies.at(body);
  if (own.velocity == velocity && own.spin == spin) return;
  refuse_change_unless(!own.moves(), "a body that has a motion cannot slide too", own.where);
  own.velocity = velocity;
  own.spin = spin;
  for_each_level([&](Level& level, Case& flow) {
    flow.bodies[body].velocity = velocity;
    flow.bodies[body].spin = spin;
    if (!level.boundaries().has_moved(body)) return level.rebuild_links();
    level.update_driver(std::uint32_t(body));
  });
  if (has_wall_model(flow_, own)) reread_scalars_();
}

void Changes::set_motion(std::size_t body, const Motion& motion, MovingBodies* bodies) {
  Body& own = flow_.bodies.at(body);
  refuse_change_unless(own.moves() && !own.is_free() && !motion.free,
                       "only a motion that the case prescribes can change", motion.where);
  bodies->prepare_change(body, motion);
  own.motion = motion;
  for_each_level([&](Level& /*level*/, Case& flow) { flow.bodies[body].motion = motion; });
}

void Changes::set_body_heat(std::size_t body, const Body& values) {
  const Body& own = flow_.bodies.at(body);
  const bool changes_power = value_differs(own.power, values.power, own.where);
  if (!conditions_differ(own.scalars, values.scalars, own.where) && !changes_power) return;
  std::pair heat{own.scalars, own.power};
  change_or_keep(heat, {values.scalars, values.power}, [&] {
    const auto put_in = [&](Case& flow) {
      std::tie(flow.bodies[body].scalars, flow.bodies[body].power) = heat;
    };
    put_in(flow_);
    for_each_level([&](Level& /*level*/, Case& flow) { put_in(flow); });
    reread_scalars_();
  });
}

void Changes::set_acceleration(const VectorExpression& acceleration) {
  if (!std::ranges::all_of(unbalanced_acceleration(acceleration, levels_.coarsest().units()),
                           &Expression::is_zero))
    require_general_kernels(levels_.coarsest().machine(), {.key = "forcing.acceleration"});
  next_acceleration_ = acceleration;
}

void Changes::set_bulk_velocity(Vec3 velocity) {
  const Vec3 own = flow_.bulk_velocity.value_or(Vec3{});
  refuse_change_unless(dot(own, velocity) > 0 && norm(cross(own, velocity)) <= 1e-6 * dot(own, velocity),
                       "can change its speed, but not its direction, and cannot be zero",
                       {.key = "forcing.bulk_velocity"});
  flow_.bulk_velocity = velocity;
  for_each_level([&](Level& /*level*/, Case& flow) { flow.bulk_velocity = velocity; });
}

void Changes::before_steps() {
  std::optional<VectorExpression> next = std::exchange(next_acceleration_, std::nullopt);
  if (!next) return;
  change_or_keep(flow_.acceleration, std::move(*next), [&] {
    for_each_level([&](Level& level, Case& flow) {
      flow.acceleration = flow_.acceleration;
      level.update_force();
    });
  });
}

}  // namespace ostro
