#include "solver/halo_exchange.hpp"

#include <array>
#include <map>

namespace ostro {
namespace {

/// By sending and receiving block: the places on each side.
using PlaceLists = std::map<std::pair<int, int>, std::pair<std::vector<Place>, std::vector<Place>>>;

PlaceLists list_halo_cells(const HaloPlan& plan, std::span<const Block> blocks) {
  PlaceLists lists;
  for (const HaloTransfer& transfer : plan.transfers) {
    const Block &sender = blocks[transfer.from_block], &receiver = blocks[transfer.to_block];
    auto& places = lists[{transfer.from_block, transfer.to_block}];
    for_each_cell({{}, transfer.extents}, [&](Int3 offset) {
      if (!sender.is_fluid(transfer.from + offset)) return;
      places.first.push_back(sender.place_of(transfer.from + offset));
      places.second.push_back(receiver.place_of(transfer.to + offset));
    });
  }
  return lists;
}

PlaceLists list_halo_links(std::span<const Block> blocks) {
  const auto name_of = [](const RememberingLink& link) {
    return std::array{link.cell.z, link.cell.y, link.cell.x, link.direction};
  };
  std::map<std::array<int, 4>, std::pair<int, Place>> owners;
  for (int block = 0; block < int(blocks.size()); ++block) {
    for (const RememberingLink& link : blocks[block].remembering_links()) {
      if (link.owned) owners[name_of(link)] = {block, link.index};
    }
  }
  PlaceLists lists;
  for (int block = 0; block < int(blocks.size()); ++block) {
    for (const RememberingLink& link : blocks[block].remembering_links()) {
      if (link.owned) continue;
      const auto [owner, index] = owners.at(name_of(link));
      auto& places = lists[{owner, block}];
      places.first.push_back(index);
      places.second.push_back(link.index);
    }
  }
  return lists;
}

}  // namespace

HaloExchange::HaloExchange(const Machine& machine, const HaloPlan& plan, std::span<const Block> blocks)
    : fields_(machine.fields.get()) {
  if (plan.transfers.empty()) return;
  const auto upload = [&](const PlaceLists& lists, std::vector<Route>& routes) {
    for (const auto& [ends, places] : lists) {
      routes.push_back(
          {ends.first, ends.second, {*machine.device, places.first}, {*machine.device, places.second}});
    }
  };
  upload(list_halo_cells(plan, blocks), cell_routes_);
  upload(list_halo_links(blocks), link_routes_);
}

void HaloExchange::run(std::span<const Block> blocks, int current) const {
  for (const Route& route : cell_routes_) {
    fields_->copy_cells(blocks[route.from_block].buffer(current), route.from.data(),
                        blocks[route.to_block].buffer(current), route.to.data(), int(route.from.size()));
  }
  for (const Route& route : link_routes_) {
    fields_->copy_values(blocks[route.from_block].link_memory().data(), route.from.data(),
                         blocks[route.to_block].link_memory().data(), route.to.data(),
                         int(route.from.size()));
  }
}

}  // namespace ostro
