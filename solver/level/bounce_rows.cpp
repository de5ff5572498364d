#include "solver/level/bounce_rows.hpp"

#include <algorithm>
#include <limits>
#include <optional>

namespace ostro {
namespace {

class BouncePacker {
 public:
  explicit BouncePacker(ResolvedWalls& walls) : pool_(walls.pool), given_(std::move(walls.transfers)) {
    made_.is_source.resize(pool_.stride);
    const auto patch_of = [&](Transfer transfer) -> std::optional<std::uint32_t> {
      const std::uint32_t first = pool_.sliding(0, 1);
      if (transfer.from < first || transfer.from >= pool_.flux(0)) return std::nullopt;
      const std::uint32_t patch = (transfer.from - first) / PairedValues::size;
      return transfer.from == pool_.sliding(patch, transfer.direction) ? std::optional(patch) : std::nullopt;
    };
    const auto place_of = [&](Transfer transfer) -> std::optional<std::uint32_t> {
      if (transfer.from / pool_.stride != transfer.direction) return std::nullopt;
      made_.is_source[transfer.from % pool_.stride] = true;
      return transfer.from % pool_.stride;
    };
    for (CutNode& node : walls.nodes) pack(node.first_transfer, node.transfers, node.rows, patch_of);
    for (Fragment& fragment : walls.fragments)
      pack(fragment.node.first_transfer, fragment.node.transfers, fragment.node.rows, patch_of);
    for (WallPatch& patch : walls.patches) pack(patch.first_member, patch.members, patch.rows, place_of);
    walls.transfers = std::move(kept_);
  }

  BounceRows take() { return std::move(made_); }

 private:
  /// The rows follow in the order in which their sources first appear, which is the same in every block.
  template <class SourceOf>
  void pack(std::uint32_t& first, std::uint32_t& count, RowRange& range, const SourceOf& source_of) {
    const auto own = std::span(given_).subspan(first, count);
    std::vector<BounceRow>& rows = made_.rows;
    first = std::uint32_t(kept_.size());
    range.first = std::uint32_t(rows.size());
    for (const Transfer transfer : own) {
      const std::optional<std::uint32_t> source = source_of(transfer);
      if (!source || transfer.share > std::numeric_limits<std::int16_t>::max()) {
        kept_.push_back(transfer);
        continue;
      }
      const int pair = (transfer.direction - 1) / 2;
      auto row = std::find_if(rows.begin() + range.first, rows.end(), [&](const BounceRow& known) {
        return known.source() == *source && known.shares[pair] == 0;
      });
      if (row == rows.end()) row = rows.insert(row, BounceRow::of(*source));
      row->shares[pair] = std::int16_t(transfer.direction % 2 == 1 ? transfer.share : -transfer.share);
    }
    count = std::uint32_t(kept_.size()) - first;
    range.count = std::uint32_t(rows.size()) - range.first;
  }

  PoolLayout pool_;
  std::vector<Transfer> given_, kept_;
  BounceRows made_;
};

}  // namespace

BounceRows pack_bounces(ResolvedWalls& walls) { return BouncePacker(walls).take(); }

}  // namespace ostro
