// What the collisions are told of the fluid: its relaxation rates, its sponges and the force on it.
#pragma once

#include <vector>

#include "solver/block.hpp"
#include "solver/scaling.hpp"

namespace ostro {

class Fluid {
 public:
  Fluid(const Case& flow, const Scaling& scaling, const Machine& machine, std::span<const Block> blocks);

  /// Reads the case's acceleration again. A fluid that was forced stays so.
  void reread_force(std::span<const Block> blocks, double time);

  [[nodiscard]] Medium medium(int block) const;
  /// In lattice units. Where the force varies in space, the factor on each component of its field.
  [[nodiscard]] Vec3 force(double time) const { return evaluate(in_time_, {}, time) / units_.acceleration(); }
  [[nodiscard]] bool force_varies_in_time() const;
  /// Whether the force is no product of a field and a function of time, so that each step needs a new field.
  [[nodiscard]] bool field_varies_in_time() const;
  void set_force_field(std::span<const Block> blocks, double time);
  /// The force on one cell, in lattice units.
  [[nodiscard]] Vec3 force_at(Int3 cell, double time) const;

 private:
  struct BlockTables {
    DeviceArray<std::byte> omega_along[3], force_field;
    CellBox clear;
  };

  void make_sponges(const CellBox& stored, BlockTables& tables) const;
  [[nodiscard]] double omega_at(int axis, int index) const;
  void upload_reals(DeviceArray<std::byte>& array, std::span<const double> values) const;

  const Case& flow_;
  const Machine& machine_;
  Units units_;
  double tau_, magic_, lattice_speed_;
  bool forced_ = false, has_field_ = false;
  VectorExpression acceleration_, in_space_, in_time_;
  std::vector<BlockTables> tables_;
  bool spares_shear_ = false;  ///< See collision/sponge.hpp.
};

}  // namespace ostro
