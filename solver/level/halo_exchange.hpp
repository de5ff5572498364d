// Carries out a halo plan for all fields that have a halo: copies between this rank's blocks, and messages to
// and from other ranks.
//
// What comes from a block's first or last layers can leave before the layers between them are stepped:
//
//   kernels    | edges | pack | interior ............... | pack the rest | copy, unpack
//   messages                  | stage, send, receive ... |               | the rest
#pragma once

#include <chrono>
#include <optional>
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
  /// The fields must stay where they are. `width` is that of the plan's transfers.
  HaloExchange(const Machine& machine, Ranks& ranks, const HaloPlan& plan, int width, int last_axis,
               const FieldSet& fields);

  /// Refreshes the halos of one buffer between steps.
  void refresh(int buffer) const;
  /// Has all blocks stepped into the buffer, in an order that lets the early messages leave meanwhile.
  void step_edges_first(const StepLayers& step, int buffer);
  /// This must follow. It waits for the messages, and leaves all halos of the buffer refreshed.
  void complete(int buffer, ExchangeTimes& times);

 private:
  /// The values of one field that one of this rank's blocks hands to another.
  struct Route {
    const StoredField* field;
    int sender, receiver;
    DeviceArray<Place> from, to;
  };
  /// A block's owned layers, of which those between the inner two are its interior.
  struct Layers {
    int begin, inner_begin, inner_end, end;
  };

  [[nodiscard]] bool has_messages() const { return !early_.is_empty() || !late_.is_empty(); }
  [[nodiscard]] double seconds_into_pass() const;
  void tend_messages(int buffer);
  void copy_within_rank(int buffer) const;
  void exchange(const HaloTraffic& traffic, int buffer) const;

  const Machine* machine_ = nullptr;
  Ranks* ranks_ = nullptr;
  std::vector<Route> routes_;
  std::vector<Layers> layers_;
  HaloTraffic early_, late_;
  std::chrono::steady_clock::time_point pass_start_;
  std::optional<double> started_, arrived_;  ///< These are the seconds at which the early messages did so.
};

}  // namespace ostro
