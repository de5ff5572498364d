#include "solver/level/halo_exchange.hpp"

#include <algorithm>
#include <map>

namespace ostro {
namespace {

/// Each cut through a deep pass repeats the layers that lead into it. On a CPU, which copies the messages
/// itself, a thinner block than this for each inner stage loses more by two cuts than it hides, and is
/// stepped whole.
constexpr int least_layers_a_stage = 96;

/// Whether a transfer is made of the sender's first (0) or last (1) layers.
bool leaves_from_end(const HaloTransfer& transfer, const BlockExtent& sender, int axis, int width, int end) {
  const int first = sender.stored.begin[axis] + transfer.from[axis];
  return end == 0 ? first + transfer.extents[axis] <= sender.owned.begin[axis] + width
                  : first >= sender.owned.end[axis] - width;
}

}  // namespace

HaloExchange::HaloExchange(const Machine& machine, Ranks& ranks, const HaloPlan& plan, int width,
                           int last_axis, const FieldSet& fields)
    : machine_(&machine), ranks_(&ranks) {
  const auto first_block =
      int(std::ranges::find(plan.blocks, ranks.rank(), &BlockExtent::rank) - plan.blocks.begin());
  for (const Block& block : fields.blocks()) {
    const BlockExtent& extent = block.extent();
    const int begin = extent.owned.begin[last_axis] - extent.stored.begin[last_axis];
    const int end = begin + extent.owned.extents()[last_axis];
    layers_.push_back({begin, begin, end, end});
  }

  std::map<std::pair<int, int>, std::vector<HaloTransfer>> within_rank;
  std::vector<HaloTransfer> early, late;
  for (const HaloTransfer& transfer : plan.transfers) {
    const BlockExtent& sender = plan.blocks[transfer.from_block];
    const int from = transfer.from_block - first_block, to = transfer.to_block - first_block;
    if (sender.rank == plan.blocks[transfer.to_block].rank) {
      within_rank[{from, to}].push_back(transfer);
      continue;
    }
    const bool from_first = leaves_from_end(transfer, sender, last_axis, width, 0);
    const bool from_last = !from_first && leaves_from_end(transfer, sender, last_axis, width, 1);
    (from_first || from_last ? early : late).push_back(transfer);
    if (sender.rank != ranks.rank()) continue;
    Layers& layers = layers_[from];
    if (from_first) layers.inner_begin = std::min(layers.begin + width, layers.end);
    if (from_last) layers.inner_end = layers.end - width;
  }
  for (Layers& layers : layers_) {
    const bool is_thin =
        machine.device->backend() == "cpu" && layers.end - layers.begin < least_layers_a_stage * (width - 1);
    if (is_thin) layers.inner_begin = layers.end;
    layers.inner_end = std::max(layers.inner_end, layers.inner_begin);
  }

  for (const auto& [ends, transfers] : within_rank) {
    for (const StoredField& field : fields) {
      if (field.spec().halo_width == 0) continue;
      std::vector<Place> from, to;
      for (const HaloTransfer& transfer : transfers) {
        field.list_places(ends.first, {transfer.from, transfer.from + transfer.extents}, from);
        field.list_places(ends.second, {transfer.to, transfer.to + transfer.extents}, to);
      }
      if (from.empty()) continue;
      routes_.push_back({&field, ends.first, ends.second, {*machine.device, from}, {*machine.device, to}});
    }
  }
  early_ = {machine, ranks, plan, early, fields, first_block, width, last_axis};
  late_ = {machine, ranks, plan, late, fields, first_block, width, last_axis};
}

void HaloExchange::copy_within_rank(int buffer) const {
  for (const auto& [field, sender, receiver, from, to] : routes_)
    field->copy(field->buffer(sender, buffer), from.data(), field->buffer(receiver, buffer), to.data(),
                to.size());
}

void HaloExchange::exchange(const HaloTraffic& traffic, int buffer) const {
  if (traffic.is_empty()) return;
  traffic.pack(buffer);
  traffic.start(buffer);
  ranks_->finish();
  traffic.unpack(buffer);
}

void HaloExchange::refresh(int buffer) const {
  copy_within_rank(buffer);
  exchange(early_, buffer);
  exchange(late_, buffer);
}

void HaloExchange::step_edges_first(const StepLayers& step, int buffer) {
  if (!has_messages()) {
    for (std::size_t block = 0; block < layers_.size(); ++block)
      step(block, layers_[block].begin, layers_[block].end, true, nullptr);
    return;
  }

  pass_start_ = std::chrono::steady_clock::now();
  started_ = arrived_ = std::nullopt;
  for (std::size_t block = 0; block < layers_.size(); ++block) {
    const auto [begin, inner_begin, inner_end, end] = layers_[block];
    if (begin < inner_begin) step(block, begin, inner_begin, true, nullptr);
    if (inner_end < end) step(block, inner_end, end, begin == inner_begin, nullptr);
  }
  early_.pack(buffer);

  // A CPU starts the messages as it begins the interior, and a GPU once the interior is queued.
  const std::function<void()> tend = [&] { tend_messages(buffer); };
  for (std::size_t block = 0; block < layers_.size(); ++block) {
    const auto [begin, inner_begin, inner_end, end] = layers_[block];
    if (inner_begin < inner_end)
      step(block, inner_begin, inner_end, begin == inner_begin && inner_end == end, &tend);
  }
}

void HaloExchange::complete(int buffer, ExchangeTimes& times) {
  if (!has_messages()) return copy_within_rank(buffer);

  Device& device = *machine_->device;
  std::optional<double> stepped;
  do tend_messages(buffer);
  while (!arrived_ && !device.is_idle());
  if (device.is_idle()) stepped = seconds_into_pass();
  ranks_->finish();
  const double started = started_.value_or(0), arrived = arrived_.value_or(seconds_into_pass());
  early_.unpack(buffer);
  device.wait();
  const double before_late = seconds_into_pass(), finished = stepped.value_or(before_late);
  copy_within_rank(buffer);
  exchange(late_, buffer);

  ++times.passes;
  times.bytes = early_.bytes_sent() + late_.bytes_sent();
  times.edges += started;
  times.in_flight += arrived - started;
  times.interior += finished - started;
  times.waiting +=
      std::max(0.0, arrived - finished) + (late_.is_empty() ? 0 : seconds_into_pass() - before_late);
}

/// Starts the early messages if they have not left yet, and lets them move on.
void HaloExchange::tend_messages(int buffer) {
  if (!started_) {
    early_.start(buffer);
    started_ = seconds_into_pass();
  }
  if (!arrived_ && ranks_->progress()) arrived_ = seconds_into_pass();
}

double HaloExchange::seconds_into_pass() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - pass_start_).count();
}

}  // namespace ostro
