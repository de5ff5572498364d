// Halo transfers between this rank and others, as one round of messages: pack, start, and once all have
// arrived, unpack.
#pragma once

#include <span>
#include <vector>

#include "solver/level/field_set.hpp"

namespace ostro {

class HaloTraffic {
 public:
  HaloTraffic() = default;
  /// The first of this rank's blocks is number `first_block` of the plan. The halos are `width`
  /// layers deep along `last_axis`.
  HaloTraffic(const Machine& machine, Ranks& ranks, const HaloPlan& plan,
              std::span<const HaloTransfer> transfers, const FieldSet& fields, int first_block, int width,
              int last_axis);

  [[nodiscard]] bool is_empty() const { return outgoing_.empty() && incoming_.empty(); }
  [[nodiscard]] std::int64_t bytes_sent() const { return bytes_sent_; }

  void pack(int buffer) const;
  void start(int buffer) const;
  void unpack(int buffer) const;

 private:
  /// One field's values in a transfer. In a mailbox they lie a component at a time.
  struct Part {
    const StoredField* field = nullptr;
    DeviceArray<Place> places;
    std::size_t offset = 0;  ///< It counts from the start of the mailbox.
    /// On a CPU whole layers of populations go straight from buffer to buffer, as a run for each direction.
    std::vector<std::pair<Place, Place>> runs;
  };
  /// The packed parts of one transfer travel as one message.
  struct Parcel {
    int rank = 0, block = 0;
    std::size_t offset = 0, bytes = 0;
    std::vector<Part> parts;
  };

  [[nodiscard]] std::vector<Message> messages(std::span<const Parcel> parcels, const Mailbox* mailbox,
                                              int buffer) const;
  static Buffer packed(const Part& part, const Mailbox& mailbox);

  Ranks* ranks_ = nullptr;
  std::vector<Parcel> outgoing_, incoming_;
  std::unique_ptr<Mailbox> outbox_, inbox_;
  DeviceArray<Place> in_order_;  ///< It holds 0, 1, 2 and so on.
  std::int64_t bytes_sent_ = 0;
};

}  // namespace ostro
