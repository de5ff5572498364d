#include "solver/transport/borrowed_excess.hpp"

#include <algorithm>
#include <optional>

namespace ostro {
namespace {

struct Lenders {
  Int3 near, far;
  int reach = 0;
};

/// Only the two innermost layers of ghosts extend the line. The others serve boundary rules, and are not
/// stepped.
std::optional<Lenders> lenders_of(const Level& level, Int3 cell) {
  if (level.plan().is_active(cell)) return Lenders{cell, cell};
  const Domain& domain = level.domain();
  const auto active_at = [&](Int3 other) {
    const std::optional<Int3> found = domain.wrap(other);
    return found && level.plan().active[*found] && !level.vacant()[*found] ? found : std::nullopt;
  };
  static const std::vector<Int3> steps = [] {
    std::vector<Int3> all;
    for_each_cell({{-1, -1, -1}, {2, 2, 2}}, [&](Int3 step) { all.push_back(step); });
    std::ranges::stable_sort(all, {}, [](Int3 step) { return dot(step, step); });
    return std::vector(all.begin() + 1, all.end());
  }();
  for (int distance = 1; distance <= level_margin_at_walls; ++distance) {
    for (const Int3 step : steps) {
      const std::optional<Int3> near =
          step.z != 0 && domain.dimensions == 2 ? std::nullopt : active_at(cell + distance * step);
      if (!near) continue;
      const std::optional<Int3> far = distance <= 2 ? active_at(*near + step) : std::nullopt;
      return far ? Lenders{*near, *far, distance} : Lenders{*near, *near};
    }
  }
  return std::nullopt;
}

/// Calls visit(cell) for the block's fluid cells that it does not own or that are not active.
template <class Visit>
void for_each_borrower(const Level& level, const Block& block, const Visit& visit) {
  const BlockExtent& extent = block.extent();
  if (level.plan().is_alone() && extent.layout.cells == extent.owned.extents()) return;
  for_each_cell({{}, extent.layout.cells}, [&](Int3 cell) {
    const Int3 in_level = cell + extent.stored.begin;
    if (block.is_fluid(cell) && !(extent.owned.contains(in_level) && level.plan().is_active(in_level)))
      visit(cell);
  });
}

}  // namespace

BorrowedExcess::BorrowedExcess(const Level& level, const PaddedBox& box) : level_(level) {
  Ranks& ranks = level.ranks();
  const auto owner_of = [&](Int3 cell) {
    const auto holds_cell = [&](const CellBox& share) { return share.contains(cell); };
    return std::ranges::find_if(level.shares(), holds_cell) - level.shares().begin();
  };
  std::vector<std::vector<std::pair<Place, std::optional<Lenders>>>> found;
  std::vector<std::vector<Int3>> wanted(ranks.count());
  for (const Block& block : level.blocks()) {
    const BlockExtent& extent = block.extent();
    found.emplace_back();
    for_each_borrower(level, block, [&](Int3 cell) {
      const auto lenders = lenders_of(level, level.domain().wrap(cell + extent.stored.begin).value_or(cell));
      found.back().emplace_back(extent.layout.place_of(cell), lenders);
      if (!lenders) return;
      for (const Int3 lender : {lenders->near, lenders->far}) wanted[owner_of(lender)].push_back(lender);
    });
  }
  first_read_ = {1};
  for (std::vector<Int3>& cells : wanted) {
    std::ranges::sort(cells, comes_before);
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    first_read_.push_back(first_read_.back() + cells.size());
  }

  const auto slot_of = [&](Int3 cell) {
    const auto owner = owner_of(cell);
    return std::uint32_t(first_read_[owner] + (std::ranges::lower_bound(wanted[owner], cell, comes_before) -
                                               wanted[owner].begin()));
  };
  for (const auto& of_block : found) {
    std::vector<Borrower> borrowers;
    borrowers.reserve(of_block.size());
    for (const auto& [place, lenders] : of_block) {
      borrowers.push_back(lenders ? Borrower{place, slot_of(lenders->near), slot_of(lenders->far),
                                             std::uint32_t(lenders->reach)}
                                  : Borrower{place});
    }
    borrowers_.emplace_back(level.device(), borrowers);
  }

  const std::vector<std::vector<Int3>> asked = ranks.trade(wanted);
  std::vector<Place> lenders, slots;
  first_sent_ = {first_read_.back()};
  for (int reader = 0; reader < ranks.count(); ++reader) {
    const bool is_own = reader == ranks.rank();
    std::size_t slot = is_own ? first_read_[reader] : first_sent_.back();
    for (const Int3 cell : asked[reader]) {
      lenders.push_back(box.place_of(cell));
      slots.push_back(Place(slot++));
    }
    first_sent_.push_back(is_own ? first_sent_.back() : slot);
  }
  lenders_ = {level.device(), lenders};
  slots_ = {level.device(), slots};
  lent_ = {level.device(), first_sent_.back()};
}

void BorrowedExcess::set(CouplingKernels& kernels, Temperatures temperatures) const {
  level_.machine().fields->copy_values(temperatures.values, lenders_.data(), lent_.data(), slots_.data(),
                                       int(slots_.size()));
  if (level_.ranks().count() > 1) trade();
  for (int block = 0; block < int(borrowers_.size()); ++block) {
    kernels.borrow_excess({borrowers_[block].data(), int(borrowers_[block].size())},
                          {lent_.data(), temperatures.zero}, level_.fluid().buoyancy(block));
  }
}

void BorrowedExcess::trade() const {
  Ranks& ranks = level_.ranks();
  std::vector<double> lent = lent_.to_host();
  const auto messages = [&](const std::vector<std::size_t>& firsts) {
    std::vector<Message> made;
    for (int other = 0; other < ranks.count(); ++other) {
      const std::size_t count = firsts[other + 1] - firsts[other];
      if (other != ranks.rank() && count > 0)
        made.push_back({other, &lent[firsts[other]], count * sizeof(double)});
    }
    return made;
  };
  ranks.start(messages(first_sent_), messages(first_read_));
  ranks.finish();
  lent_.upload(std::span(lent).first(first_read_.back()));
}

}  // namespace ostro
