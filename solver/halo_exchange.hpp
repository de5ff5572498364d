// Carries out a halo plan between blocks on one device.
#pragma once

#include <span>
#include <vector>

#include "solver/block.hpp"

namespace ostro {

class HaloExchange {
 public:
  HaloExchange() = default;
  HaloExchange(const Machine& machine, const HaloPlan& plan, std::span<const Block> blocks);

  /// Refreshes the halos of buffer `current`, and what the links in them remember.
  void run(std::span<const Block> blocks, int current) const;

 private:
  /// All that one block sends to another.
  struct Route {
    int from_block, to_block;
    DeviceArray<Place> from, to;
  };

  FieldKernels* fields_ = nullptr;
  std::vector<Route> cell_routes_, link_routes_;
};

}  // namespace ostro
