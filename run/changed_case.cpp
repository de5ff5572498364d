#include "run/changed_case.hpp"

namespace ostro {
namespace {

// Each of these lets `edit` change one member of a copy of the solver's part, and hands that part back.

template <class Value>
void edit_solver(Simulation& solver, std::size_t number, Value Face::*member, const auto& edit) {
  Face face = solver.flow().faces.at(number);
  edit(face.*member);
  solver.set_face(int(number), face);
}

template <class Value>
void edit_solver(Simulation& solver, std::size_t number, Value Opening::*member, const auto& edit) {
  Opening opening = solver.flow().openings.at(number);
  edit(opening.*member);
  solver.set_opening(number, opening);
}

void edit_solver(Simulation& solver, std::size_t number, Vec3 Body::*member, const auto& edit) {
  const Body& body = solver.flow().bodies.at(number);
  Body motion{.velocity = body.velocity, .spin = body.spin};
  edit(motion.*member);
  solver.set_surface_motion(number, motion.velocity, motion.spin);
}

// Of the case itself the solver can change the acceleration and the bulk velocity, which differ in type.
void edit_solver(Simulation& solver, std::size_t /*number*/, VectorExpression Case::* /*member*/,
                 const auto& edit) {
  VectorExpression acceleration;
  edit(acceleration);
  solver.set_acceleration(acceleration);
}

void edit_solver(Simulation& solver, std::size_t /*number*/, std::optional<Vec3> Case::* /*member*/,
                 const auto& edit) {
  std::optional<Vec3> velocity;
  edit(velocity);
  solver.set_bulk_velocity(velocity.value_or(Vec3{}));
}

void restore_in_solver(Simulation& solver, const LiveKey& target, const Case& loaded) {
  std::visit(
      [&]<class Value, class Part>(Value Part::*member) {
        edit_solver(solver, target.part, member,
                    [&](Value& value) { value = part_of<Part>(loaded, target.part).*member; });
      },
      target.key->live_member.value());
}

/// The place of the equals sign in KEY=VALUE. The name of a body or an opening may hold one too, but no
/// point.
std::size_t end_of_path(std::string_view setting) {
  const bool has_name = setting.starts_with("bodies.") || setting.starts_with("openings.");
  return setting.find('=', has_name ? setting.find('.', setting.find('.') + 1) : 0);
}

}  // namespace

void ChangedCase::apply(Change change) {
  std::visit(
      [&](auto member) {
        edit_solver(runner_.simulation_to_change(), change.target->part, member,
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
      const std::size_t equals = end_of_path(line);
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
