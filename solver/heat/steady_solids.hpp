// Takes conducting bodies to their steady temperature as fast as the fluid round them settles.
//
// Their step keeps only the capacity that it needs to be stable, which smooths them over a few cells. A good
// conductor would still take millions of steps to warm as a whole. So their volumes are gathered in a few
// hundred groups, and now and then each group is raised by as much as would balance all of them at once, with
// the fluid as it stands. That is the coarse correction of a multigrid method. It vanishes in the steady
// state.
#pragma once

#include "solver/transport/device_mesh.hpp"

namespace ostro {

class SteadySolids {
 public:
  /// Every interval of a cadence divides this number of the coarsest level's steps.
  static constexpr int period = 24;

  /// Collective.
  SteadySolids(const DeviceMesh& mesh, const ScalarModel& heat);

  /// Collective. Corrects the values that the job would read, but not their halos. Returns the amount added.
  [[nodiscard]] double correct(TransportJob job) const;

 private:
  struct Coupling {
    std::uint32_t first, second;
    double conductance;
  };

  void couple_groups(const ScalarModel& heat, const std::vector<std::uint32_t>& group_at);
  [[nodiscard]] std::vector<double> solve(std::vector<double> residual) const;

  const DeviceMesh& mesh_;
  std::vector<Coupling> couplings_;
  std::vector<double> diagonal_, capacities_;  ///< By group.
  DeviceArray<std::uint32_t> groups_;          ///< By solid volume.
  DeviceArray<FixedSum> gains_;
  DeviceArray<double> rises_;
};

}  // namespace ostro
