#include "solver/level/halo_exchange.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <optional>

#include "solver/level/halo_side.hpp"

namespace ostro {
namespace {

/// Each cut through a deep pass repeats the layers that lead into it. On a CPU, which copies the messages
/// itself, a thinner block than this for each inner level loses more by two cuts than it hides, and is
/// stepped whole.
constexpr int least_layers_a_level = 96;

/// Whether a transfer is made of the sender's first (0) or last (1) layers.
bool leaves_from_end(const HaloTransfer& transfer, const BlockExtent& sender, int axis, int width, int end) {
  const int first = sender.stored.begin[axis] + transfer.from[axis];
  return end == 0 ? first + transfer.extents[axis] <= sender.owned.begin[axis] + width
                  : first >= sender.owned.end[axis] - width;
}

}  // namespace

HaloExchange::HaloExchange(const Machine& machine, Ranks& ranks, const HaloPlan& plan, int width,
                           int last_axis, std::span<const Block> blocks)
    : machine_(&machine), ranks_(&ranks) {
  const auto first_block =
      int(std::ranges::find(plan.blocks, ranks.rank(), &BlockExtent::rank) - plan.blocks.begin());
  for (const Block& block : blocks) {
    const BlockExtent& extent = block.extent();
    const int begin = extent.owned.begin[last_axis] - extent.stored.begin[last_axis];
    const int end = begin + extent.owned.extents()[last_axis];
    layers_.push_back({begin, begin, end, end});
  }

  std::map<std::pair<int, int>, std::pair<HaloSide, HaloSide>> within_rank;
  std::vector<HaloTransfer> early, late;
  for (const HaloTransfer& transfer : plan.transfers) {
    const BlockExtent& sender = plan.blocks[transfer.from_block];
    const int from = transfer.from_block - first_block, to = transfer.to_block - first_block;
    if (sender.rank == plan.blocks[transfer.to_block].rank) {
      auto& [source, target] = within_rank[{from, to}];
      source.add_cells(blocks[from], {transfer.from, transfer.from + transfer.extents});
      source.add_links(blocks[from], {transfer.from, transfer.from + transfer.extents});
      target.add_cells(blocks[to], {transfer.to, transfer.to + transfer.extents});
      target.add_links(blocks[to], {transfer.to, transfer.to + transfer.extents});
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
        machine.device->backend() == "cpu" && layers.end - layers.begin < least_layers_a_level * (width - 1);
    if (is_thin) layers.inner_begin = layers.end;
    layers.inner_end = std::max(layers.inner_end, layers.inner_begin);
  }

  Device& device = *machine.device;
  for (const auto& [ends, sides] : within_rank) {
    const auto& [source, target] = sides;
    routes_.push_back({&blocks[ends.first],
                       &blocks[ends.second],
                       {device, source.cells},
                       {device, target.cells},
                       {device, source.links},
                       {device, target.links}});
  }
  early_ = {machine, ranks, plan, early, blocks, first_block, width, last_axis};
  late_ = {machine, ranks, plan, late, blocks, first_block, width, last_axis};
}

void HaloExchange::copy_within_rank(int buffer) const {
  for (const Route& route : routes_) {
    machine_->fields->copy_cells(route.sender->buffer(buffer), route.from_cells.data(),
                                 route.receiver->buffer(buffer), route.to_cells.data(),
                                 int(route.from_cells.size()));
    machine_->fields->copy_values(route.sender->memory(buffer).data(), route.from_links.data(),
                                  route.receiver->memory(buffer).data(), route.to_links.data(),
                                  int(route.from_links.size()));
  }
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

void HaloExchange::refresh_during(const StepLayers& step, int buffer, ExchangeTimes& times) const {
  if (early_.is_empty() && late_.is_empty()) {
    for (std::size_t block = 0; block < layers_.size(); ++block)
      step(block, layers_[block].begin, layers_[block].end, true, nullptr);
    return copy_within_rank(buffer);
  }

  const auto now = [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  for (std::size_t block = 0; block < layers_.size(); ++block) {
    const auto [begin, inner_begin, inner_end, end] = layers_[block];
    if (begin < inner_begin) step(block, begin, inner_begin, true, nullptr);
    if (inner_end < end) step(block, inner_end, end, begin == inner_begin, nullptr);
  }
  early_.pack(buffer);

  // A CPU starts the messages as it begins the interior, and a GPU once the interior is queued.
  std::optional<double> started, arrived, stepped;
  const std::function<void()> tend = [&] {
    if (!started) early_.start(buffer);
    if (!started) started = now();
    if (!arrived && ranks_->progress()) arrived = now();
  };
  for (std::size_t block = 0; block < layers_.size(); ++block) {
    const auto [begin, inner_begin, inner_end, end] = layers_[block];
    if (inner_begin < inner_end)
      step(block, inner_begin, inner_end, begin == inner_begin && inner_end == end, &tend);
  }
  do tend();
  while (!arrived && !machine_->device->is_idle());
  if (machine_->device->is_idle()) stepped = now();
  ranks_->finish();
  if (!arrived) arrived = now();
  early_.unpack(buffer);
  machine_->device->wait();
  if (!stepped) stepped = now();

  const double before_late = now();
  copy_within_rank(buffer);
  exchange(late_, buffer);
  ++times.passes;
  times.bytes = early_.bytes_sent() + late_.bytes_sent();
  times.edges += started.value_or(0);
  times.in_flight += *arrived - started.value_or(0);
  times.interior += *stepped - started.value_or(0);
  times.waiting += std::max(0.0, *arrived - *stepped) + (late_.is_empty() ? 0 : now() - before_late);
}

}  // namespace ostro
