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

}  // namespace

void ChangedCase::edit_value(const LiveKey& key, const Change* checked, const auto& edit) {
  Simulation& solver = runner_.simulation_to_change();
  const auto edit_member = [&](auto member) {
    const auto edit_this = [&](auto& value) { edit(value, member); };
    if constexpr (MemberOf<decltype(member), Motion>) {
      ChangedMotion& body = motions_.try_emplace(key.part, loaded().flow, key.part).first->second;
      Motion& motion = body.draft(solver);
      edit_this(motion.*member);
      const Span& length = loaded().run.length;
      if (checked != nullptr)
        body.check(
            solver, *checked,
            length.seconds.value_or(double(length.steps.value_or(0)) * solver.scaling().units.time_step));
      solver.set_motion(key.part, motion);
    } else {
      edit_solver(solver, key, member, edit_this);
    }
  };
  std::visit(edit_member, key.key->live_member.value());
}

void ChangedCase::apply(Change change, bool is_new) {
  edit_value(*change.target, is_new ? &change : nullptr,
             [&](auto& value, auto /*member*/) { change.write_to(value); });
  job_.keep(std::move(change));
  runner_knows_ = false;
}

void ChangedCase::tell_runner() {
  if (!runner_knows_) runner_.note_changes(job_.changed(), settings());
  runner_knows_ = true;
}

void ChangedCase::replace_settings(const std::vector<std::string>& wanted) {
  if (wanted != settings()) {
    for (const Change& change : job_.changes()) {
      const LiveKey& key = *change.target;
      edit_value(key, nullptr,
                 [&](auto& value, auto member) { value = value_in_case(loaded().flow, member, key); });
    }
    job_.forget_changes();
    runner_knows_ = false;
    for (const std::string_view line : wanted) {
      const std::size_t equals = job_.end_of_path(line);
      apply(job_.read(line.substr(0, equals), line.substr(equals + 1)), false);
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
