// Carries out a halo plan: copies between this rank's blocks, and messages to and from other ranks.
//
// What comes from a block's first or last layers can leave before the layers between them are stepped:
//
//   kernels    | edges | pack | interior ............... | pack the rest | copy, unpack
//   messages                  | stage, send, receive ... |               | the rest
#pragma once

#include <span>
#include <vector>

#include "solver/level/halo_traffic.hpp"
#include "solver/measurements.hpp"

namespace ostro {

class HaloExchange {
 public:
  /// Steps the given layers of a block. `meanwhile` is as in Pass.
  using StepLayers = std::function<void(std::size_t block, int begin, int end, bool is_first_part,
                                        const std::function<void()>* meanwhile)>;

  HaloExchange() = default;
  /// `blocks` are this rank's, and must stay where they are. `width` is that of the plan's transfers.
  HaloExchange(const Machine& machine, Ranks& ranks, const HaloPlan& plan, int width, int last_axis,
               std::span<const Block> blocks);

  /// Refreshes the halos of a buffer, and what the links in them remember.
  void refresh(int buffer) const;
  /// The same around a pass that writes the buffer.
  void refresh_during(const StepLayers& step, int buffer, ExchangeTimes& times) const;

 private:
  /// All that one of this rank's blocks hands to another.
  struct Route {
    const Block *sender, *receiver;
    DeviceArray<Place> from_cells, to_cells, from_links, to_links;
  };
  /// A block's owned layers, of which those between the inner two are its interior.
  struct Layers {
    int begin, inner_begin, inner_end, end;
  };

  void copy_within_rank(int buffer) const;
  void exchange(const HaloTraffic& traffic, int buffer) const;

  const Machine* machine_ = nullptr;
  Ranks* ranks_ = nullptr;
  std::vector<Route> routes_;
  std::vector<Layers> layers_;
  HaloTraffic early_, late_;
};

}  // namespace ostro
