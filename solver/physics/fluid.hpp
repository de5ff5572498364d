// What the collisions are told of the fluid: its relaxation rates, its sponges and the force on it.
#pragma once

#include <vector>

#include "setup/units/scaling.hpp"
#include "solver/physics/whole_domain.hpp"
#include "solver/physics/zone.hpp"

namespace ostro {

class Fluid {
 public:
  Fluid(const Case& flow, const Scaling& scaling, const Machine& machine, std::span<Block> blocks);

  /// Reads the case's acceleration again. A fluid that needed the general kernels keeps them. True if a
  /// block's zone has other cells than before.
  bool reread_force(std::span<Block> blocks, double time);

  /// A uniform force, in lattice units, along axes that the acceleration leaves free. See bulk_drive.hpp.
  void set_driving_force(Vec3 force) { driving_force_ = force; }

  [[nodiscard]] Medium medium(int block) const;
  [[nodiscard]] bool is_buoyant() const { return flow_.heat && flow_.heat->is_buoyant(); }
  /// It is zero until FlowCoupling sets it.
  [[nodiscard]] Buoyancy buoyancy(int block) const;
  /// The step's force, in lattice units.
  [[nodiscard]] StepForce force(double time) const;
  /// The relaxation time of a cell, without the sponges.
  [[nodiscard]] double tau_at(Int3 cell) const;
  [[nodiscard]] bool force_varies_in_time() const;
  /// Whether the kernels read StepForce::step.
  [[nodiscard]] bool rounds_at_random() const {
    return machine_.stores_moments && machine_.stored_bytes == 2;
  }
  /// Whether the force is no product of a field and a function of time, so that each step needs a new field.
  [[nodiscard]] bool field_varies_in_time() const;
  /// True if a block's zone has other cells than before.
  bool fill_zones(std::span<Block> blocks, double time);
  /// The force on one cell besides its buoyancy, in lattice units.
  [[nodiscard]] Vec3 force_at(Int3 cell, double time) const;

 private:
  struct BlockTables {
    DeviceArray<std::byte> omega_along[3];
    CellBox clear;
    BlockZone zone;
    DeviceArray<std::byte> excess;  ///< As in Buoyancy.
  };

  [[nodiscard]] bool has_sponge() const;
  void make_sponges(const CellBox& stored, BlockTables& tables) const;
  [[nodiscard]] double omega_at(int axis, int index) const;
  [[nodiscard]] double tau_of(double viscosity) const;
  [[nodiscard]] double odd_rate_at(double tau) const;
  [[nodiscard]] CellProperties properties_at(Vec3 position, double time) const;

  const Case& flow_;
  WholeDomain whole_{flow_};
  const Machine& machine_;
  Units units_;
  double tau_;  ///< Outside the zone and the sponges.
  double magic_, lattice_speed_;
  bool has_equal_rates_, is_robust_;
  std::optional<CellProperties> common_;  ///< The properties outside the zone, unless it is everywhere.
  bool general_ = false, has_field_ = false;
  VectorExpression acceleration_, in_space_, in_time_;
  std::optional<Vec3> driving_force_;
  std::vector<BlockTables> tables_;
  bool spares_shear_ = false;  ///< See collision/sponge.hpp.
};

}  // namespace ostro
