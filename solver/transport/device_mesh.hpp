// The mesh on a device: its tables, its plain cells, and the copies and messages that fill its halos.
#pragma once

#include "backend/transport/kernels.hpp"
#include "solver/transport/mesh_records.hpp"

namespace ostro {

template <class Value>
CopyEntries::Array entries_of(const Value* data) {
  return {const_cast<Value*>(data), int(sizeof(Value)) / 4};
}

class DeviceMesh {
 public:
  /// Collective. The levels must outlive it.
  DeviceMesh(const Hierarchy& levels, std::span<const ScalarModel> models);

  [[nodiscard]] const Hierarchy& levels() const { return levels_; }
  [[nodiscard]] Device& device() const { return levels_.coarsest().device(); }
  [[nodiscard]] Ranks& ranks() const { return levels_.coarsest().ranks(); }
  [[nodiscard]] TransportKernels& kernels() const { return *kernels_; }
  [[nodiscard]] const Units& units() const { return mesh_units(levels_); }
  [[nodiscard]] const TransportMesh& host() const { return host_; }
  [[nodiscard]] const MeshTables& tables() const { return tables_; }
  [[nodiscard]] std::span<const PlainCells> plain_cells() const { return plain_; }
  [[nodiscard]] SolidVolumes solids() const { return {plain_solids_.data()}; }
  [[nodiscard]] std::size_t solid_volumes() const {
    return host_.own_nodes - host_.fluid_nodes + host_.plain_solids.size();
  }
  [[nodiscard]] double stiffest_solid() const { return stiffest_solid_; }
  [[nodiscard]] double capacity_of(std::uint32_t node) const { return capacities_[node]; }
  /// From each node's cell's centre to its centroid.
  [[nodiscard]] const Floats* offsets() const { return offsets_.data(); }
  [[nodiscard]] double cell_volume(int level) const {
    return std::pow(host_.boxes[level].size, host_.dimensions);
  }

  /// Takes the velocities of the modelled walls from the case again. Collective.
  void reread_walls(std::span<const ScalarModel> models);

  /// These two are collective. They fill the halos of the task's arrays, and the states of other ranks'
  /// nodes. Beyond a closed face only a scalar's values are read, which are doubles and must come first.
  void fill_halos(CopyEntries arrays) const;
  void share_states(NodeState* states) const;

  /// Gives value(position in metres, filling) at the centroid of each of this rank's volumes, by place. Each
  /// thread calls a copy of its own.
  [[nodiscard]] std::vector<double> evaluate(const std::function<double(Vec3, Filling)>& value) const;
  /// Collective. Adds the sums up over the ranks.
  void add_over_ranks(std::span<FixedSum> sums) const;

 private:
  /// The entries for all other ranks, one rank after another.
  struct Route {
    DeviceArray<Place> sent, received;
    DeviceArray<std::uint32_t> records;
  };
  using Entries = std::vector<std::uint32_t> MeshTraffic::*;

  void find_plain_cells();
  void sort_copies();
  [[nodiscard]] Route make_route(Entries sent, Entries received, std::size_t record_bytes) const;
  void trade(const Route& route, Entries sent, Entries received, CopyEntries arrays) const;

  const Hierarchy& levels_;
  TransportMesh host_;
  std::unique_ptr<TransportKernels> kernels_;
  DeviceArray<PaddedBox> boxes_;
  DeviceArray<PlaceRole> roles_;
  DeviceArray<NodeRecord> nodes_;
  DeviceArray<GradientTerm> neighbours_;
  DeviceArray<std::uint32_t> node_faces_;
  DeviceArray<FaceRecord> faces_;
  DeviceArray<WallLawRecord> wall_laws_;
  DeviceArray<Floats> offsets_;
  DeviceArray<PlainSolidCell> plain_solids_;
  std::vector<DeviceArray<PlainTile>> tiles_;
  std::vector<PlainCells> plain_;
  DeviceArray<Place> copied_from_, copied_to_;
  std::uint32_t periodic_copies_ = 0;  ///< They come first. The others mirror a cell in a closed face.
  Route places_, states_;
  MeshTables tables_;
  std::vector<float> capacities_;
  double stiffest_solid_ = 0;
};

}  // namespace ostro
