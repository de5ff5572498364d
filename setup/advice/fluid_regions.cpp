// Each rank finds the regions of its own rows. It tells each neighbour which of that one's runs they reach,
// and the first rank joins the regions that cross between ranks. All others are counted where they lie.
#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "setup/advice/fluid_regions.hpp"
#include "setup/advice/fluid_runs.hpp"

namespace ostro {
namespace {

struct FluidRegion {
  std::int64_t name = 0;  ///< The number of the first cell of its root run, which laps are counted from.
  CellTally tally;
  int port = -1;
  bool is_open = false;
  bool is_shared = false;

  void reach(int other) {
    is_open = is_open || (port >= 0 && port != other);
    port = other;
  }
  void absorb(const FluidRegion& other) {
    tally.add(other.tally);
    is_open = is_open || other.is_open;
    if (other.port >= 0) reach(other.port);
  }
};

/// A run of another rank's that one of this rank's regions holds.
struct RegionContact {
  std::int64_t region = 0;
  Int3 cell;
  std::uint32_t laps = 0;
};

struct RegionBridge {
  std::int64_t from = 0, to = 0;
  std::uint32_t laps = 0;

  friend bool operator<(const RegionBridge& a, const RegionBridge& b) {
    return std::tie(a.from, a.to, a.laps) < std::tie(b.from, b.to, b.laps);
  }
};

/// Counts whole regions, after their parts on different ranks have been joined.
struct RegionCensus {
  bool has_open = false, has_live = false;
  std::int64_t pockets = 0, cells = 0;
  CellTally largest, second;  ///< Among pockets of one size, the earlier counts as the larger.

  void add(const FluidRegion& region) {
    const bool is_live = region.is_open || region.port >= 0;
    add(is_live ? RegionCensus{region.is_open, true}
                : RegionCensus{false, false, 1, region.tally.cells, region.tally});
  }
  void add(const RegionCensus& other) {
    has_open = has_open || other.has_open;
    has_live = has_live || other.has_live;
    pockets += other.pockets;
    cells += other.cells;
    const auto is_larger = [](const CellTally& a, const CellTally& b) {
      return a.cells != b.cells ? a.cells > b.cells : comes_before(a.example, b.example);
    };
    for (const CellTally& pocket : {other.largest, other.second}) {
      if (is_larger(pocket, second)) second = pocket;
      if (is_larger(second, largest)) std::swap(second, largest);
    }
  }
};

class ShareRegions {
 public:
  ShareRegions(const Case& flow, const Voxelization& geometry)
      : flow_(flow),
        domain_(flow.domain),
        share_(geometry.share),
        runs_(flow, geometry),
        region_of_(runs_.count()) {
    runs_.for_each_run([&](std::size_t run, Int3 first, int length) {
      if (runs_.forest().find_root(run) == run) {
        region_of_[run] = regions_.size();
        regions_.push_back({domain_.number_of(first)});
      }
      if (share_.owned.contains(first)) add_run(run, first, length);
    });
    add_openings();
  }

  [[nodiscard]] std::span<const FluidRegion> regions() const { return regions_; }

  /// Collective. Marks the regions that go on in other ranks' rows.
  std::vector<RegionBridge> find_bridges() {
    std::vector<RegionContact> contacts;
    runs_.for_each_run([&](std::size_t run, Int3 first, int /*length*/) {
      if (share_.owned.contains(first) || region_at(run).tally.cells == 0) return;
      region_at(run).is_shared = true;
      contacts.push_back({region_at(run).name, first, runs_.forest().laps(run)});
    });
    std::set<RegionBridge> bridges;
    for (const RegionContact& contact : send_to_owners(contacts)) {
      const std::size_t run = runs_.run_at(contact.cell).value_or(0);
      FluidRegion& region = region_at(run);
      region.is_shared = true;
      bridges.insert({contact.region, region.name, contact.laps - runs_.forest().laps(run)});
    }
    return {bridges.begin(), bridges.end()};
  }

 private:
  FluidRegion& region_at(std::size_t run) { return regions_[region_of_[runs_.forest().find_root(run)]]; }

  void add_run(std::size_t run, Int3 first, int length) {
    FluidRegion& region = region_at(run);
    region.tally.add({length, first});
    region.is_open = region.is_open || runs_.forest().closes_lap(run);
    for (int face = 0; face < 2 * domain_.dimensions; ++face) {
      const Int3 cell = first + Int3{face == 0 ? 0 : length - 1, 0, 0};
      const int edge = face % 2 == 0 ? 0 : domain_.cells[face / 2] - 1;
      if (cell[face / 2] == edge && flow_.faces[face].kind().is_port()) region.reach(face);
    }
  }

  /// An opening belongs to the first run met on the way into the fluid from its centre.
  void add_openings() {
    for (std::size_t index = 0; index < flow_.openings.size(); ++index) {
      const Opening& opening = flow_.openings[index];
      for (int depth = 1; depth <= 4; ++depth) {
        const Vec3 place =
            (opening.center - domain_.origin) / domain_.spacing + double(depth) * opening.normal;
        const auto cell =
            domain_.wrap({int(std::floor(place.x)), int(std::floor(place.y)), int(std::floor(place.z))});
        const auto run = cell && share_.owned.contains(*cell) ? runs_.run_at(*cell) : std::nullopt;
        if (run) region_at(*run).reach(6 + int(index));
        if (share_.ranks->any(run.has_value())) break;
      }
    }
  }

  [[nodiscard]] bool is_beside(const CellBox& other) const {
    return std::ranges::any_of(wrapped_rows(domain_.cells, rows_around(domain_, share_.owned, 1)),
                               [&](const CellBox& near) {
                                 return near.begin.y < other.end.y && other.begin.y < near.end.y &&
                                        near.begin.z < other.end.z && other.begin.z < near.end.z;
                               });
  }

  /// Returns those that came for this rank.
  [[nodiscard]] std::vector<RegionContact> send_to_owners(std::span<const RegionContact> contacts) const {
    struct Mail {
      std::vector<RegionContact> out;
      std::size_t out_count = 0, in_count = 0;
    };
    Ranks& ranks = *share_.ranks;
    const std::vector<CellBox> boxes = ranks.each(share_.owned);
    std::map<int, Mail> mails;
    std::vector<Message> sends;
    std::vector<Message> receives;
    for (int rank = 0; rank < ranks.count(); ++rank) {
      if (rank == ranks.rank() || !is_beside(boxes[rank])) continue;
      Mail& mail = mails[rank];
      std::ranges::copy_if(contacts, std::back_inserter(mail.out),
                           [&](const RegionContact& contact) { return boxes[rank].contains(contact.cell); });
      mail.out_count = mail.out.size();
      sends.push_back({rank, &mail.out_count, sizeof(std::size_t)});
      receives.push_back({rank, &mail.in_count, sizeof(std::size_t)});
    }
    ranks.start(sends, receives);
    ranks.finish();

    std::size_t count = 0;
    for (const auto& [rank, mail] : mails) count += mail.in_count;
    std::vector<RegionContact> arrived(count);
    sends.clear();
    receives.clear();
    RegionContact* next = arrived.data();
    for (auto& [rank, mail] : mails) {
      if (mail.out_count > 0)
        sends.push_back({rank, mail.out.data(), mail.out_count * sizeof(RegionContact)});
      if (mail.in_count > 0) receives.push_back({rank, next, mail.in_count * sizeof(RegionContact)});
      next += mail.in_count;
    }
    ranks.start(sends, receives);
    ranks.finish();
    return arrived;
  }

  const Case& flow_;
  const Domain& domain_;
  const Share& share_;
  FluidRuns runs_;
  std::vector<std::size_t> region_of_;  ///< Set for the root runs.
  std::vector<FluidRegion> regions_;
};

/// Parts of one name, from different ranks, have the same root run.
void count_joined_regions(std::vector<FluidRegion> parts, std::span<const RegionBridge> bridges,
                          RegionCensus& census) {
  std::ranges::sort(parts, {}, &FluidRegion::name);
  const auto node_named = [&](std::int64_t name) {
    return std::size_t(std::ranges::lower_bound(parts, name, {}, &FluidRegion::name) - parts.begin());
  };
  LapForest forest(parts.size());
  for (const RegionBridge& bridge : bridges)
    forest.join(node_named(bridge.from), node_named(bridge.to), bridge.laps);
  std::map<std::size_t, FluidRegion> joined;
  for (const FluidRegion& part : parts) {
    const std::size_t node = node_named(part.name);
    FluidRegion& region = joined[forest.find_root(node)];
    region.absorb(part);
    region.is_open = region.is_open || forest.closes_lap(node);
  }
  for (const auto& [root, region] : joined) census.add(region);
}

}  // namespace

Connectivity find_connectivity(const Case& flow, const Voxelization& geometry) {
  Ranks& ranks = *geometry.share.ranks;
  ShareRegions own(flow, geometry);
  const std::vector<RegionBridge> bridges = ranks.gather<RegionBridge>(own.find_bridges());
  RegionCensus census;
  std::vector<FluidRegion> shared;
  for (const FluidRegion& region : own.regions()) {
    if (region.is_shared) {
      shared.push_back(region);
    } else if (region.tally.cells > 0) {
      census.add(region);
    }
  }
  count_joined_regions(ranks.gather<FluidRegion>(shared), bridges, census);

  RegionCensus all;
  for (const RegionCensus& of_rank : ranks.each(census)) all.add(of_rank);
  if (all.has_live || all.pockets == 0) return {all.has_open, all.pockets, {all.cells, all.largest.example}};
  return {false, all.pockets - 1, {all.cells - all.largest.cells, all.second.example}};
}

}  // namespace ostro
