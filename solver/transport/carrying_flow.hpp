// The flow as the scalars see it: the cells' velocities, what crosses each face, and the eddy viscosity.
#pragma once

#include "solver/transport/device_mesh.hpp"
#include "solver/transport/flow_coupling.hpp"

namespace ostro {

class CarryingFlow {
 public:
  /// Collective.
  CarryingFlow(Hierarchy& levels, const DeviceMesh& mesh);

  /// A step reads the given buffer, and lasts so many steps of the finest level.
  [[nodiscard]] Carrier carrier(int buffer, double duration) const;
  /// This must come before a batch, since a level may have made its links afresh.
  void follow_links();

  // These two queue work, and are collective. The levels must have been driven for the pass.

  /// Reads the velocities before this pass of the coarsest level.
  void read(const PassInBatch& next, const TransportJob& job) const;
  /// Finds what crosses the listed faces in the job's step.
  void find_flows(const PassInBatch& next, const TransportJob& job) const;

  /// Collective. Gives the greatest sum of the components of any velocity that has been read.
  [[nodiscard]] double greatest_speed(const TransportJob& job) const;
  void set_buoyancy(const double* temperature, const double* rise) const {
    coupling_.set_buoyancy(temperature, rise);
  }
  /// What it remembers from step to step.
  [[nodiscard]] CopyEntries state(int buffer) const {
    return {{entries_of(potential_[buffer].data()), entries_of(excess_.data())}};
  }

 private:
  struct Inlets {
    int level, block, links_version = -1;
    DeviceArray<FindInflow::Face> faces;
    DeviceArray<FindInflow::WeightedLink> links;
  };

  void list_inlets(Inlets& inlets) const;
  void gather_mixing_lengths();
  void find_eddies(const TransportJob& job) const;

  const Hierarchy& levels_;
  const DeviceMesh& mesh_;
  FlowCoupling coupling_;
  DeviceArray<float> velocity_, potential_[2], excess_, flows_, eddy_viscosity_;
  DeviceArray<std::uint8_t> mixing_lengths_;
  std::vector<Inlets> inlets_;
};

}  // namespace ostro
