#include "solver/fluid.hpp"

#include <algorithm>

#include "collision/sponge.hpp"
#include "collision/trt.hpp"
#include "solver/capabilities.hpp"
#include "solver/hydrostatics.hpp"

namespace ostro {

Fluid::Fluid(const Case& flow, const Scaling& scaling, const Machine& machine, std::span<const Block> blocks)
    : flow_(flow),
      machine_(machine),
      units_(scaling.units),
      tau_(scaling.tau),
      magic_(scaling.magic),
      lattice_speed_(scaling.reference_velocity / units_.velocity()),
      tables_(blocks.size()) {
  reread_force(blocks, 0);
  if (std::ranges::none_of(flow.faces, [](const Face& face) { return face.sponge > 0; })) return;
  spares_shear_ = has_sponge_between_walls(flow);
  if (spares_shear_ && tau_ >= highest_tau_sparing_shear) {
    spares_shear_ = false;
    return;
  }
  for (std::size_t block = 0; block < blocks.size(); ++block)
    make_sponges(blocks[block].extent().stored, tables_[block]);
}

void Fluid::reread_force(std::span<const Block> blocks, double time) {
  acceleration_ = unbalanced_acceleration(flow_.acceleration, units_);
  forced_ =
      forced_ || needs_fuller_kernels(flow_) || !std::ranges::all_of(acceleration_, &Expression::is_zero);
  has_field_ = false;
  in_space_ = {1, 1, 1};
  in_time_ = acceleration_;
  for (int axis = 0; axis < 3; ++axis) {
    const Expression& component = acceleration_[axis];
    if (!component.uses_position()) continue;
    has_field_ = true;
    const auto factors = component.factors();
    in_space_[axis] = factors ? factors->space : component;
    in_time_[axis] = factors ? factors->time : 1;
  }
  set_force_field(blocks, time);
}

void Fluid::make_sponges(const CellBox& stored, BlockTables& tables) const {
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> omegas;
    for (int index = stored.begin[axis] - omega_margin; index < stored.end[axis] + omega_margin; ++index) {
      omegas.push_back(omega_at(axis, index));
    }
    upload_reals(tables.omega_along[axis], omegas);
    const auto first_clear = std::ranges::find(omegas, 1 / tau_);
    tables.clear.begin[axis] = int(first_clear - omegas.begin()) - omega_margin;
    tables.clear.end[axis] = tables.clear.begin[axis] + int(std::count(first_clear, omegas.end(), 1 / tau_));
  }
}

// The viscosity rises with the square of the depth into a sponge, to where eddies of the sponge's size have a
// Reynolds number of 30, but not past tau = 1.
double Fluid::omega_at(int axis, int index) const {
  const int cells = flow_.domain.cells[axis];
  double tau = tau_;
  for (int side = 0; side < 2; ++side) {
    const double thickness = flow_.faces[2 * axis + side].sponge / units_.spacing;
    if (thickness <= 0) continue;
    const double depth =
        std::clamp(1 - (side == 0 ? index + 0.5 : cells - index - 0.5) / thickness, 0.0, 1.0);
    const double thickest =
        std::min(spares_shear_ ? highest_tau_sparing_shear : 1.0, 0.5 + 3 * lattice_speed_ * thickness / 30);
    tau = std::max(tau, tau_ + depth * depth * (thickest - tau_));
  }
  return 1 / tau;
}

void Fluid::upload_reals(DeviceArray<std::byte>& array, std::span<const double> values) const {
  if (array.size() == 0) array = {*machine_.device, values.size() * machine_.real_bytes};
  if (machine_.real_bytes == sizeof(double)) return array.upload(std::as_bytes(values));
  const std::vector<float> narrowed(values.begin(), values.end());
  array.upload(std::as_bytes(std::span(narrowed)));
}

void Fluid::set_force_field(std::span<const Block> blocks, double time) {
  if (!has_field_) return;
  const Domain& domain = flow_.domain;
  for (std::size_t number = 0; number < blocks.size(); ++number) {
    const Block& block = blocks[number];
    const std::int64_t stride = block.buffer(0).stride;
    std::vector<double> field(domain.dimensions * stride);
    for_each_cell({{}, block.extent().layout.cells}, [&](Int3 cell) {
      if (!block.is_fluid(cell)) return;
      const Vec3 position = domain.center_of(domain.wrap(block.extent().stored.begin + cell).value_or(cell));
      for (int axis = 0; axis < domain.dimensions; ++axis) {
        field[axis * stride + block.place_of(cell)] = in_space_[axis](position, time);
      }
    });
    upload_reals(tables_[number].force_field, field);
  }
}

bool Fluid::force_varies_in_time() const { return std::ranges::any_of(in_time_, &Expression::uses_time); }
bool Fluid::field_varies_in_time() const { return std::ranges::any_of(in_space_, &Expression::uses_time); }

Vec3 Fluid::force_at(Int3 cell, double time) const {
  return forced_ ? evaluate(acceleration_, flow_.domain.center_of(cell), time) / units_.acceleration()
                 : Vec3{};
}

Medium Fluid::medium(int block) const {
  Medium medium{1 / tau_, Trt::odd_rate(tau_, magic_), flow_.numerics.smagorinsky.value_or(0), forced_};
  const BlockTables& tables = tables_[block];
  for (int axis = 0; axis < 3 && tables.omega_along[axis].size() > 0; ++axis) {
    medium.omega_along[axis] =
        tables.omega_along[axis].data() + std::ptrdiff_t{omega_margin} * machine_.real_bytes;
  }
  medium.spared_omega = spares_shear_ ? medium.omega : 0;
  medium.clear = tables.clear;
  static const std::vector<std::string> collisions = collision_names();
  medium.collision = int(std::ranges::find(collisions, flow_.numerics.collision) - collisions.begin());
  medium.force_field = has_field_ ? tables.force_field.data() : nullptr;
  return medium;
}

}  // namespace ostro
