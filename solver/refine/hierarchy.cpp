#include "solver/refine/hierarchy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "geometry/body_checks.hpp"
#include "solver/refine/interface.hpp"

namespace ostro {
namespace {

/// The ghosts last for one step of the parent, so a pass takes one step. A small box takes fewer blocks.
Case stepped_case(const Case& whole, const LevelPlan& plan) {
  Case flow = case_of_level(whole, plan);
  flow.execution.steps_per_pass = 1;
  for (int axis = 0; axis < 3; ++axis)
    flow.execution.blocks[axis] = std::min(flow.execution.blocks[axis], plan.domain.cells[axis]);
  return flow;
}

}  // namespace

Hierarchy::Hierarchy(Case& flow, const Scaling& scaling, const Machine& machine, ExecutionInfo& info,
                     const Progress& progress)
    : flow_(flow), plans_(plan_levels(flow)), inner_interfaces_(plans_->size()) {
  if (plans_->size() == 1) {
    levels_.emplace_back(flow, plans_->front(), scaling, machine, info, progress);
    return;
  }
  flow.levels = plans_;
  const Numerics& numerics = flow.numerics;
  kernels_ =
      make_interface_kernels(*machine.device, {numerics.lattice, numerics.precision, machine.stores_moments});
  std::int64_t updates = 0, fallbacks = 0;
  for (const LevelPlan& plan : *plans_) {
    Level& level = levels_.emplace_back(cases_.emplace_back(stepped_case(flow, plan)), plan,
                                        scaling_of_level(flow, scaling, plan), machine, info, progress);
    updates += level.fluid_cells() * plan.substeps();
    fallbacks += info.fallback_links;
    if (plan.parent < 0) continue;
    interfaces_.push_back(std::make_unique<Interface>(levels_[plan.parent], level, *kernels_));
    inner_interfaces_[plan.parent].push_back(interfaces_.back().get());
  }
  info.updated_cells = updates;
  info.fallback_links = fallbacks;
  review_bodies();
}

Hierarchy::~Hierarchy() = default;

// No level can tell by itself whether the flow feels a body.
void Hierarchy::review_bodies() {
  std::vector<std::uint64_t> links(flow_.bodies.size());
  std::int64_t fluid_cells = 0;
  for (const Level& level : levels_) {
    fluid_cells += level.fluid_cells();
    for (const CutLink& link : level.geometry().links)
      links[link.body] += level.plan().active[link.cell] ? 1 : 0;
  }
  coarsest().ranks().sum(links);
  Domain finest = flow_.domain;
  const int factor = int(std::ranges::max_element(*plans_, {}, &LevelPlan::halvings)->substeps());
  for (int axis = 0; axis < finest.dimensions; ++axis) finest.cells[axis] *= factor;
  finest.spacing /= factor;
  for (std::size_t number = 0; number < links.size(); ++number) {
    const Body& body = flow_.bodies[number];
    if (fluid_cells == 0) refuse_body(body, flow_.domain, "leaves no fluid, alone or with the other bodies");
    if (body.moves()) check_bodies(finest, {&body, 1});
    if (links[number] > 0 || body.moves()) continue;
    if (links.size() == 1 && !body.fluid_inside) refuse_body(body, flow_.domain, "cuts no link on any level");
    coarsest().add_warning(locate(
        body.where,
        fmt::format("body '{}' cuts no link, so the flow does not feel it. Refine around it, or move it",
                    body.name)));
  }
}

std::span<Interface* const> Hierarchy::interfaces_of(const Level& level) const {
  return inner_interfaces_[&level.plan() - plans_->data()];
}

Interface* Hierarchy::outer_interface_of(const Level& level) const {
  const auto number = &level.plan() - plans_->data();
  return number == 0 ? nullptr : interfaces_[number - 1].get();
}

void Hierarchy::side_by_side(const Level& level, const std::function<void()>& own,
                             const std::function<void()>& finer) const {
  if (interfaces_of(level).empty()) return own();
  kernels_->side_by_side(level.plan().halvings, own, finer);
}

void Hierarchy::prepare_batch() {
  for (const auto& interface : interfaces_) interface->follow_links();
}

void Hierarchy::refresh_ghosts() {
  if (interfaces_.empty()) return;
  for (Level& level : levels_) level.drive_last_step();
  const auto last_pass = [](const Level& level) { return PassInBatch{1 - level.current_buffer()}; };
  for (const auto& interface : interfaces_)
    interface->exchange(last_pass(levels_[interface->fine().plan().parent]), last_pass(interface->fine()));
}

double Hierarchy::mass_owed() const {
  double gained = 0;
  for (const auto& interface : interfaces_) {
    const double share = (*plans_)[interface->fine().plan().parent].cell_share();
    for (const Tally::Count debt : interface->debts())
      gained += share * double(std::int64_t(debt)) / debt_counts;
  }
  return -gained;
}

std::vector<std::uint64_t> Hierarchy::debts() const {
  std::vector<std::uint64_t> all;
  for (const auto& interface : interfaces_) std::ranges::copy(interface->debts(), std::back_inserter(all));
  return all;
}

void Hierarchy::set_debts(std::span<const std::uint64_t> debts) {
  for (const auto& interface : interfaces_) debts = interface->set_debts(debts);
}

}  // namespace ostro
