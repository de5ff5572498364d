#include "run/changed_case.hpp"

namespace ostro {
namespace {

// Each of these lets `edit` change one member of a copy of the solver's part, and hands that part back.

/// Whether a live key's member belongs to this part.
template <class Member, class Part>
concept MemberOf = std::is_same_v<Member, ScalarMember<Part>> || std::is_invocable_v<Member, Part&>;

void edit_solver(Simulation& solver, const LiveKey& key, MemberOf<Face> auto member, const auto& edit) {
  Face face = solver.flow().faces.at(key.part);
  edit(value_in(face, member, key));
  solver.set_face(int(key.part), face);
}

void edit_solver(Simulation& solver, const LiveKey& key, MemberOf<Opening> auto member, const auto& edit) {
  Opening opening = solver.flow().openings.at(key.part);
  edit(value_in(opening, member, key));
  solver.set_opening(key.part, opening);
}

void edit_solver(Simulation& solver, const LiveKey& key, MemberOf<Body> auto member, const auto& edit) {
  const Body& own = solver.flow().bodies.at(key.part);
  Body body{.velocity = own.velocity, .spin = own.spin, .scalars = own.scalars, .power = own.power};
  edit(value_in(body, member, key));
  if constexpr (std::is_same_v<decltype(member), Vec3 Body::*>) {
    solver.set_surface_motion(key.part, body.velocity, body.spin);
  } else {
    solver.set_body_heat(key.part, body);
  }
}

// Of the case itself the solver can change the acceleration and the bulk velocity, which differ in type.
void edit_solver(Simulation& solver, const LiveKey& /*key*/, VectorExpression Case::* /*member*/,
                 const auto& edit) {
  VectorExpression acceleration;
  edit(acceleration);
  solver.set_acceleration(acceleration);
}

void edit_solver(Simulation& solver, const LiveKey& /*key*/, std::optional<Vec3> Case::* /*member*/,
                 const auto& edit) {
  std::optional<Vec3> velocity;
  edit(velocity);
  solver.set_bulk_velocity(velocity.value_or(Vec3{}));
}

void restore_in_solver(Simulation& solver, const LiveKey& target, const Case& loaded) {
  std::visit(
      [&](auto member) {
        edit_solver(solver, target, member,
                    [&](auto& value) { value = value_in_case(loaded, member, target); });
      },
      target.key->live_member.value());
}

}  // namespace

void ChangedCase::apply(Change change) {
  std::visit(
      [&](auto member) {
        edit_solver(runner_.simulation_to_change(), *change.target, member,
                    [&](auto& value) { change.write_to(value); });
      },
      change.target->key->live_member.value());
  job_.keep(std::move(change));
  runner_knows_ = false;
}

void ChangedCase::tell_runner() {
  if (!runner_knows_) runner_.note_changes(job_.changed(), settings());
  runner_knows_ = true;
}

void ChangedCase::replace_settings(const std::vector<std::string>& wanted) {
  if (wanted != settings()) {
    for (const Change& change : job_.changes())
      restore_in_solver(runner_.simulation_to_change(), *change.target, loaded().flow);
    job_.forget_changes();
    runner_knows_ = false;
    for (const std::string_view line : wanted) {
      const std::size_t equals = job_.end_of_path(line);
      set(line.substr(0, equals), line.substr(equals + 1));
    }
  }
  tell_runner();
}

void ChangedCase::load_with(const std::vector<std::string>& wanted, const std::function<void()>& load_flow) {
  const std::vector<std::string> present = settings();
  try {
    replace_settings(wanted);
    load_flow();
  } catch (...) {
    replace_settings(present);
    throw;
  }
}

}  // namespace ostro
