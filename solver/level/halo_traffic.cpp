#include "solver/level/halo_traffic.hpp"

#include <algorithm>
#include <numeric>

namespace ostro {
namespace {

/// With fewer cells than this, one packed message is quicker than one for each direction.
constexpr std::int64_t least_cells_in_place = 8192;

bool is_whole_layers(Int3 extents, const GridLayout& layout) {
  return extents.x == layout.cells.x && (extents.y == layout.cells.y || layout.cells.z == 1);
}

/// Gives 1 if a transfer's first layer is the outermost of a deep halo, -1 if its last is, and else 0.
int way_in_from_outermost_layer(const HaloTransfer& transfer, const BlockExtent& receiver, int width,
                                int axis) {
  const int first = receiver.stored.begin[axis] + transfer.to[axis];
  if (width == 1) return 0;
  if (first == receiver.owned.begin[axis] - width) return 1;
  return first + transfer.extents[axis] == receiver.owned.end[axis] + width ? -1 : 0;
}

// Of the outermost layer only what moves inward is ever pulled. But a pressure face reads the whole of a cell
// beside its own, so that layer's rim is added to `packed`.
std::vector<std::pair<Place, Place>> runs_of(const StoredField& field, int number, const CellBox& box,
                                             std::span<const Int3> velocities, int axis, int inward,
                                             std::vector<Place>& packed) {
  const Block& block = field.blocks()[number];
  CellBox inner = box, outermost = box;
  if (inward > 0) outermost.end[axis] = ++inner.begin[axis];
  if (inward < 0) outermost.begin[axis] = --inner.end[axis];
  for (int across = 0; inward != 0 && across < axis; ++across) {
    for (const int index : {box.begin[across], box.end[across] - 1}) {
      CellBox rim = outermost;
      rim.begin[across] = index;
      rim.end[across] = index + 1;
      field.list_places(number, rim, packed);
    }
  }

  std::vector<std::pair<Place, Place>> runs;
  for (int value = 0; value < field.spec().components; ++value) {
    const CellBox& cells = inward == 0 || velocities[value][axis] == inward ? box : inner;
    runs.emplace_back();
    if (volume(cells.extents()) > 0)
      runs.back() = {block.place_of(cells.begin), block.place_after(cells.end - Int3{1, 1, 1})};
  }
  return runs;
}

}  // namespace

HaloTraffic::HaloTraffic(const Machine& machine, Ranks& ranks, const HaloPlan& plan,
                         std::span<const HaloTransfer> transfers, const FieldSet& fields, int first_block,
                         int width, int last_axis)
    : ranks_(&ranks) {
  Device& device = *machine.device;
  std::size_t box_bytes[2] = {}, longest = 0;
  for (const HaloTransfer& transfer : transfers) {
    const BlockExtent &from = plan.blocks[transfer.from_block], &to = plan.blocks[transfer.to_block];
    const bool sends = from.rank == ranks.rank();
    const int block = (sends ? transfer.from_block : transfer.to_block) - first_block;
    const Int3 first = sends ? transfer.from : transfer.to;
    const CellBox box{first, first + transfer.extents};
    const bool goes_in_place =
        device.backend() == "cpu" && volume(transfer.extents) >= least_cells_in_place &&
        is_whole_layers(transfer.extents, from.layout) && is_whole_layers(transfer.extents, to.layout);
    const int inward = fields.blocks()[block].links().reads_whole_cells
                           ? 0
                           : way_in_from_outermost_layer(transfer, to, width, last_axis);

    Parcel parcel{sends ? to.rank : from.rank, block, box_bytes[sends ? 0 : 1]};
    for (const StoredField& field : fields) {
      if (field.spec().halo_width == 0) continue;
      Part& part = parcel.parts.emplace_back();
      std::vector<Place> places;
      if (goes_in_place && field.spec().layout == FieldLayout::populations) {
        part.runs = runs_of(field, block, box, machine.velocities, last_axis, inward, places);
      } else {
        field.list_places(block, box, places);
      }
      part.field = &field;
      part.places = {device, places};
      part.offset = parcel.offset + round_up(parcel.bytes, field.value_bytes());
      parcel.bytes = part.offset - parcel.offset + places.size() * field.place_bytes();
      longest = std::max(longest, places.size());
      for (const auto& [begin, end] : part.runs)
        bytes_sent_ += sends ? std::int64_t((end - begin) * field.value_bytes()) : 0;
    }
    box_bytes[sends ? 0 : 1] += round_up<std::size_t>(parcel.bytes, 256);
    if (sends) bytes_sent_ += std::int64_t(parcel.bytes);
    (sends ? outgoing_ : incoming_).push_back(std::move(parcel));
  }
  if (is_empty()) return;

  std::vector<Place> in_order(longest);
  std::iota(in_order.begin(), in_order.end(), Place{0});
  in_order_ = {device, in_order};
  outbox_ = device.make_mailbox(std::max<std::size_t>(box_bytes[0], 256), ranks.takes_device_memory());
  inbox_ = device.make_mailbox(std::max<std::size_t>(box_bytes[1], 256), ranks.takes_device_memory());
}

Buffer HaloTraffic::packed(const Part& part, const Mailbox& mailbox) {
  return {mailbox.for_kernels() + part.offset, std::int64_t(part.places.size())};
}

void HaloTraffic::pack(int buffer) const {
  for (const Parcel& parcel : outgoing_) {
    for (const Part& part : parcel.parts) {
      part.field->copy(part.field->buffer(parcel.block, buffer), part.places.data(), packed(part, *outbox_),
                       in_order_.data(), part.places.size());
    }
  }
  if (outbox_) outbox_->post();
}

void HaloTraffic::start(int buffer) const {
  if (is_empty()) return;
  outbox_->await_posted();
  ranks_->start(messages(outgoing_, outbox_.get(), buffer), messages(incoming_, inbox_.get(), buffer));
}

void HaloTraffic::unpack(int buffer) const {
  if (inbox_) inbox_->collect();
  for (const Parcel& parcel : incoming_) {
    for (const Part& part : parcel.parts) {
      part.field->copy(packed(part, *inbox_), in_order_.data(), part.field->buffer(parcel.block, buffer),
                       part.places.data(), part.places.size());
    }
  }
}

std::vector<Message> HaloTraffic::messages(std::span<const Parcel> parcels, const Mailbox* mailbox,
                                           int buffer) const {
  std::vector<Message> found;
  for (const Parcel& parcel : parcels) {
    if (parcel.bytes > 0)
      found.push_back({parcel.rank, mailbox->for_messages() + parcel.offset, parcel.bytes});
    for (const Part& part : parcel.parts) {
      const Buffer cells = part.field->buffer(parcel.block, buffer);
      const std::size_t value_bytes = part.field->value_bytes();
      for (int i = 0; i < int(part.runs.size()); ++i) {
        const auto [begin, end] = part.runs[i];
        std::byte* first = static_cast<std::byte*>(cells.data) + (i * cells.stride + begin) * value_bytes;
        if (begin < end) found.push_back({parcel.rank, first, (end - begin) * value_bytes});
      }
    }
  }
  return found;
}

}  // namespace ostro
