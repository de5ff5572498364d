// Halo transfers between this rank and others, as one round of messages: pack, start, and once all have
// arrived, unpack.
#pragma once

#include <span>
#include <vector>

#include "solver/level/block.hpp"

namespace ostro {

class HaloTraffic {
 public:
  HaloTraffic() = default;
  /// `blocks` are this rank's, of which the first is number `first_block` of the plan. The halos are `width`
  /// layers deep along `last_axis`.
  HaloTraffic(const Machine& machine, Ranks& ranks, const HaloPlan& plan,
              std::span<const HaloTransfer> transfers, std::span<const Block> blocks, int first_block,
              int width, int last_axis);

  [[nodiscard]] bool is_empty() const { return outgoing_.empty() && incoming_.empty(); }
  [[nodiscard]] std::int64_t bytes_sent() const { return bytes_sent_; }

  void pack(int buffer) const;
  void start(int buffer) const;
  void unpack(int buffer) const;

 private:
  /// One transfer. In a mailbox it is what the links remember, and then the cells, a direction at a time.
  struct Parcel {
    int rank = 0;
    const Block* block = nullptr;
    DeviceArray<Place> cells, links;
    std::size_t offset = 0, bytes = 0;
    /// On a CPU whole layers go straight from buffer to buffer: a run of places for each direction.
    std::vector<std::pair<Place, Place>> runs;
  };

  [[nodiscard]] std::vector<Message> messages(std::span<const Parcel> parcels, const Mailbox* mailbox,
                                              int buffer) const;
  static Buffer packed_cells(const Parcel& parcel, const Mailbox& mailbox);
  static double* packed_links(const Parcel& parcel, const Mailbox& mailbox);

  const Machine* machine_ = nullptr;
  Ranks* ranks_ = nullptr;
  std::vector<Parcel> outgoing_, incoming_;
  std::unique_ptr<Mailbox> outbox_, inbox_;
  DeviceArray<Place> in_order_;  ///< 0, 1, 2, ...
  std::int64_t bytes_sent_ = 0;
};

}  // namespace ostro
