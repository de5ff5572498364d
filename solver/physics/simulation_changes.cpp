// Changing a case's values between steps. A new value only rewrites the terms of the links that it drives.
// The links are sorted afresh, from the same voxels, only when a surface at rest starts to move or a wall
// comes to rest, since the kernels treat resting surfaces apart.
#include <algorithm>
#include <utility>

#include "setup/hydrostatics.hpp"
#include "solver/level/engine.hpp"
#include "solver/level/link_memory.hpp"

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

}  // namespace

void Simulation::set_face(int number, const Face& face) {
  Engine& engine = *engine_;
  Face& own = engine.flow.faces.at(number);
  refuse_change_unless(face.type == own.type && face.sponge == own.sponge,
                       "a face cannot change its type or its sponge", face.where);
  const bool changes_kind = is_resting_wall(face) != is_resting_wall(own);
  change_or_keep(own, face, [&] {
    changes_kind ? engine.rebuild_passes(true)
                 : engine.change_driver(std::uint32_t(engine.flow.bodies.size()) + number);
  });
}

void Simulation::set_opening(std::size_t number, const Opening& opening) {
  Engine& engine = *engine_;
  Opening& own = engine.flow.openings.at(number);
  refuse_change_unless(opening.type == own.type && opening.profile == own.profile &&
                           opening.center == own.center && opening.normal == own.normal &&
                           opening.radius == own.radius,
                       "an opening cannot change its type, profile or place", opening.where);
  change_or_keep(own, opening, [&] {
    engine.change_driver(std::uint32_t(engine.flow.bodies.size() + engine.flow.faces.size() + number));
  });
}

void Simulation::set_surface_motion(std::size_t body, Vec3 velocity, Vec3 spin) {
  Engine& engine = *engine_;
  Body& own = engine.flow.bodies.at(body);
  if (own.velocity == velocity && own.spin == spin) return;
  own.velocity = velocity;
  own.spin = spin;
  if (!engine.boundaries->has_moved(body)) return engine.rebuild_passes(true);
  engine.change_driver(std::uint32_t(body));
}

void Simulation::set_acceleration(const VectorExpression& acceleration) {
  if (!std::ranges::all_of(unbalanced_acceleration(acceleration, scaling().units), &Expression::is_zero))
    require_general_kernels(engine_->machine, {.key = "forcing.acceleration"});
  engine_->next_acceleration = acceleration;
}

void Simulation::Engine::take_next_acceleration() {
  const Medium before = fluid->medium(0);
  VectorExpression next = std::exchange(next_acceleration, std::nullopt).value_or(VectorExpression{});
  change_or_keep(flow.acceleration, std::move(next), [&] {
    const bool has_other_zone = ranks().any(fluid->reread_force(blocks, time_at(double(step))));
    uploaded_rows = 0;
    if (has_other_zone || fluid->medium(0).general != before.general) rebuild_passes(false);
    if (fluid->medium(0).zone.exists() || before.zone.exists()) machine.device->forget_repeats();
  });
}

void Simulation::Engine::change_driver(std::uint32_t driver) {
  const int signals = boundaries->signals().size();
  if (boundaries->reread(driver)) surfaces.upload(boundaries->surfaces());
  for (Block& block : blocks) block.update_links(*boundaries, driver);
  if (boundaries->signals().vary_after(time_at(double(step)))) uploaded_rows = 0;
  if (ranks().any(boundaries->signals().size() != signals)) allocate_rows();
}

void Simulation::Engine::rebuild_passes(bool with_links) {
  const LinkMemory memory(blocks, current);
  if (with_links) link_blocks();
  allocate_rows();
  for (Block& block : blocks) {
    if (info.steps_per_pass > 1) block.release_depth(info.steps_per_pass);
  }
  choose_windows();
  plan_exchange();
  memory.put_into(blocks, current);
  refresh_halos();
}

}  // namespace ostro
