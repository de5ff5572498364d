#include "solver/physics/fluid.hpp"

#include <algorithm>

#include "collision/sponge.hpp"
#include "collision/trt.hpp"
#include "setup/capabilities.hpp"
#include "setup/estimate/hydrostatics.hpp"
#include "setup/viscosity.hpp"

namespace ostro {

Fluid::Fluid(const Case& flow, const Scaling& scaling, const Machine& machine, std::span<Block> blocks)
    : flow_(flow),
      machine_(machine),
      units_(scaling.units),
      tau_(scaling.tau),
      magic_(scaling.magic),
      lattice_speed_(scaling.reference_velocity / units_.velocity()),
      has_equal_rates_(collision_traits(flow.numerics.collision).has_equal_rates),
      is_robust_(is_robust(flow.numerics.collision)),
      tables_(blocks.size()) {
  if (flow.viscosity_field) {
    const auto common = common_properties(
        flow.domain, [&](Vec3 position) { return CellProperties{viscosity_at(flow, position)}; });
    if (common) tau_ = tau_of(common->viscosity);
  }
  spares_shear_ = has_sponge() && has_sponge_between_walls(whole_.flow()) && !flow.viscosity_field;
  reread_force(blocks, 0);
  for (std::size_t block = 0; is_buoyant() && block < blocks.size(); ++block) {
    DeviceArray<std::byte>& excess = tables_[block].excess;
    excess = {*machine.device,
              std::size_t(stride_for(blocks[block].extent().layout.places())) * machine.real_bytes};
    machine.device->zero(excess.data(),
                         excess.bytes());  // The first touch puts each thread's rows next to it.
  }
  if (!has_sponge()) return;
  if (spares_shear_ && tau_ >= highest_tau_sparing_shear) {
    spares_shear_ = false;
    return;
  }
  for (std::size_t block = 0; block < blocks.size(); ++block)
    make_sponges(blocks[block].extent().stored, tables_[block]);
}

bool Fluid::reread_force(std::span<Block> blocks, double time) {
  acceleration_ = unbalanced_acceleration(flow_.acceleration, units_);
  general_ = general_ || needs_general_kernels(has_sponge() ? whole_.flow() : flow_) ||
             !std::ranges::all_of(acceleration_, &Expression::is_zero);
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
  common_.reset();
  if ((has_field_ || flow_.viscosity_field) && !field_varies_in_time())
    common_ = common_properties(flow_.domain, [&](Vec3 position) { return properties_at(position, time); });
  return fill_zones(blocks, time);
}

// A level's box may reach into a sponge, and not to its face.
bool Fluid::has_sponge() const {
  for (int face = 0; face < int(flow_.faces.size()); ++face) {
    const int axis = face / 2, first = whole_.plan().first[axis];
    const int gap = face % 2 == 0 ? first : whole_.cells_along(axis) - first - flow_.domain.cells[axis];
    if (whole_.flow().faces[face].sponge > gap * units_.spacing) return true;
  }
  return false;
}

void Fluid::make_sponges(const CellBox& stored, BlockTables& tables) const {
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> omegas;
    for (int index = stored.begin[axis] - omega_margin; index < stored.end[axis] + omega_margin; ++index) {
      omegas.push_back(omega_at(axis, index));
    }
    upload_reals(machine_, tables.omega_along[axis], omegas);
    const auto first_clear = std::ranges::find(omegas, 1 / tau_);
    tables.clear.begin[axis] = int(first_clear - omegas.begin()) - omega_margin;
    tables.clear.end[axis] = tables.clear.begin[axis] + int(std::count(first_clear, omegas.end(), 1 / tau_));
  }
}

// The viscosity rises with the square of the depth into a sponge, to where eddies of the sponge's size have a
// Reynolds number of 30, but not past tau = 1. A finer level has the coarsest's viscosity, up to that same
// tau.
double Fluid::omega_at(int axis, int index) const {
  const int cells = whole_.cells_along(axis), substeps = whole_.plan().substeps();
  const double highest = spares_shear_ ? highest_tau_sparing_shear : 1.0;
  index += whole_.plan().first[axis];
  double tau = tau_;
  for (int side = 0; side < 2; ++side) {
    const double thickness = whole_.flow().faces[2 * axis + side].sponge / units_.spacing;
    if (thickness <= 0) continue;
    const double depth =
        std::clamp(1 - (side == 0 ? index + 0.5 : cells - index - 0.5) / thickness, 0.0, 1.0);
    const double thickest =
        std::min(0.5 + (highest - 0.5) * substeps, 0.5 + 3 * lattice_speed_ * thickness / 30);
    tau = std::max(tau, std::min(highest, tau_ + depth * depth * (thickest - tau_)));
  }
  return 1 / tau;
}

double Fluid::tau_of(double viscosity) const { return 0.5 + 3 * viscosity / units_.viscosity(); }

double Fluid::tau_at(Int3 cell) const {
  return flow_.viscosity_field ? tau_of(viscosity_at(flow_, flow_.domain.center_of(cell))) : tau_;
}

// A robust collision keeps one odd rate in all cells, which its magic number only stands for.
double Fluid::odd_rate_at(double tau) const {
  if (has_equal_rates_) return 1 / tau;
  return Trt::odd_rate(is_robust_ && flow_.viscosity_field ? tau_of(flow_.viscosity) : tau, magic_);
}

CellProperties Fluid::properties_at(Vec3 position, double time) const {
  return {flow_.viscosity_field ? viscosity_at(flow_, position) : 0,
          has_field_ ? evaluate(in_space_, position, time) : Vec3{}};
}

bool Fluid::fill_zones(std::span<Block> blocks, double time) {
  const auto rates_at = [&](Int3 cell, double viscosity) {
    const double tau = tau_of(viscosity);
    double omega = 1 / tau;
    for (int axis = 0; axis < flow_.domain.dimensions; ++axis) {
      if (const double in_sponge = omega_at(axis, cell[axis]); in_sponge < 1 / tau_)
        omega = std::min(omega, in_sponge);
    }
    return std::array{omega, odd_rate_at(tau)};
  };
  const BlockZone::Source source{flow_.viscosity_field.has_value(), has_field_,
                                 [&](Vec3 position) { return properties_at(position, time); }, common_,
                                 rates_at};
  bool has_changed = false;
  for (std::size_t block = 0; block < blocks.size(); ++block)
    has_changed |= tables_[block].zone.fill(source, flow_.domain, machine_, blocks[block]);
  return has_changed;
}

// The force outside the zone is the product that a cell of the zone would work out, to the bit.
StepForce Fluid::force(double time) const {
  Vec3 factor = evaluate(in_time_, {}, time) / units_.acceleration();
  if (driving_force_) factor += *driving_force_;
  const Vec3 outside = has_field_ && common_ ? common_->force : Vec3{1, 1, 1};
  StepForce force;
  for (int axis = 0; axis < 3; ++axis) {
    force.as_double[axis] = factor[axis] * outside[axis];
    force.as_float[axis] = float(factor[axis]) * float(outside[axis]);
    force.in_zone[axis] = factor[axis];
  }
  return force;
}

bool Fluid::force_varies_in_time() const { return std::ranges::any_of(in_time_, &Expression::uses_time); }
bool Fluid::field_varies_in_time() const { return std::ranges::any_of(in_space_, &Expression::uses_time); }

Vec3 Fluid::force_at(Int3 cell, double time) const {
  if (!general_) return {};
  const Vec3 force = evaluate(acceleration_, flow_.domain.center_of(cell), time) / units_.acceleration();
  return driving_force_ ? force + *driving_force_ : force;
}

Medium Fluid::medium(int block) const {
  Medium medium{1 / tau_, odd_rate_at(tau_), flow_.numerics.smagorinsky.value_or(0), general_};
  const BlockTables& tables = tables_[block];
  for (int axis = 0; axis < 3 && tables.omega_along[axis].size() > 0; ++axis) {
    medium.omega_along[axis] =
        tables.omega_along[axis].data() + std::ptrdiff_t{omega_margin} * machine_.real_bytes;
  }
  medium.spared_omega = spares_shear_ ? medium.omega : 0;
  medium.has_equal_rates = has_equal_rates_;
  medium.is_vreman = flow_.numerics.is_vreman && flow_.numerics.smagorinsky;
  medium.clear = tables.clear;
  static const std::vector<std::string> collisions = collision_names();
  medium.collision =
      int(std::ranges::find(collisions, has_equal_rates_ ? Trt::name : flow_.numerics.collision) -
          collisions.begin());
  medium.zone = tables.zone.zone();
  medium.buoyancy = buoyancy(block);
  return medium;
}

Buoyancy Fluid::buoyancy(int block) const {
  Buoyancy buoyancy{tables_[block].excess.data()};
  for (int axis = 0; flow_.heat && axis < flow_.domain.dimensions; ++axis) {
    buoyancy.as_double[axis] = -flow_.heat->expansion * flow_.heat->gravity[axis] / units_.acceleration();
    buoyancy.as_float[axis] = float(buoyancy.as_double[axis]);
  }
  return buoyancy;
}

}  // namespace ostro
