#include "solver/level/wall_tables.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "core/lattice.hpp"
#include "geometry/cell_index.hpp"

namespace ostro {

/// Its cells are in the block's coordinates.
class WallTables::Builder {
 public:
  Builder(const CutWalls& walls, const BlockExtent& extent, WallTables& tables)
      : walls_(walls),
        extent_(extent),
        layout_(extent.layout),
        tables_(tables),
        copies_of_(walls.patches.size()) {}

  void add_nodes() {
    const std::vector<NodeCopy> copies = node_copies();
    for (const auto& [cell, node] : copies) {
      if (node->fragment != 0)
        tables_.fragment_cells_.push_back({cell, node->cell, node->fragment, owns(cell)});
    }
    fragment_index_ = CellIndex(layout_.cells, tables_.fragment_cells_, &FragmentCell::in_block);
    for (const auto& [cell, node] : copies) {
      const CutNode made = owns(cell) ? add_terms(cell, *node) : CutNode{.volume = node->volume};
      if (node->fragment != 0) {
        const Int3 parent = wrapped(cell + to_cells(node->parent));
        tables_.fragments_.push_back(
            {made, layout_.key_of(cell), 0, layout_.place_of(holds(parent) ? parent : cell), owns(cell)});
      } else if (owns(cell)) {
        tables_.cells_.push_back(layout_.key_of(cell));
        tables_.nodes_.push_back(made);
        tables_.are_whole_.push_back(node->is_whole);
      }
    }
  }

  /// The nodes must come first.
  void add_patches(Boundaries& boundaries) {
    for (std::uint32_t patch = 0; patch < walls_.patches.size(); ++patch) {
      const Int3 anchor = walls_.patches[patch].anchor;
      if (extent_.owned.contains(anchor)) number_of_patch(patch, anchor - extent_.stored.begin);
    }
    const std::size_t used = patch_copies_.size();
    for (std::size_t number = 0; number < patch_copies_.size(); ++number) {  // Overlaps lengthen the list.
      const auto [anchor, patch] = patch_copies_[number];
      WallPatch made = patch->terms;
      made.surface = boundaries.surface_of_body(patch->body, patch->image);
      made.tallied = owns(anchor);
      made.is_used = number < used;
      made.first_member = std::uint32_t(tables_.terms_.size());
      made.members = std::uint32_t(patch->members.size());
      for (const PopulationShare& member : patch->members) add_term(anchor, member);
      for (int k = 0; k < WallSample::size; ++k)
        made.sample.places[k] = layout_.place_of(stored(anchor + to_cells(patch->samples.at(k))));
      made.first_overlap = std::uint32_t(tables_.overlaps_.size());
      made.overlaps = made.is_used ? std::uint32_t(patch->overlaps.size()) : 0;
      for (auto [step, overlap] : std::span(patch->overlaps).first(made.overlaps)) {
        overlap.patch = number_of_patch(overlap.patch, anchor + to_cells(step));
        tables_.overlaps_.push_back(overlap);
      }
      tables_.patches_.push_back(made);
    }
  }

 private:
  struct NodeCopy {
    Int3 cell;
    const WallNode* node;
  };

  [[nodiscard]] bool owns(Int3 cell) const { return extent_.owned.contains(extent_.stored.begin + cell); }
  [[nodiscard]] bool holds(Int3 cell) const { return CellBox{{}, layout_.cells}.contains(cell); }

  [[nodiscard]] Int3 wrapped(Int3 cell) const {
    if (holds(cell)) return cell;
    for (int axis = 0; axis < 3; ++axis) {
      if (layout_.periodic[axis]) cell[axis] = modulo(cell[axis], layout_.cells[axis]);
    }
    return cell;
  }

  [[nodiscard]] Int3 stored(Int3 cell) const {
    cell = wrapped(cell);
    if (!holds(cell)) throw std::logic_error("a block's halo is too narrow for the wall model");
    return cell;
  }

  /// A halo may hold several periodic images of a node.
  [[nodiscard]] std::vector<NodeCopy> node_copies() const {
    const Int3 cells = walls_.domain.cells;
    CellBox images;
    for (int axis = 0; axis < 3; ++axis) {
      images.begin[axis] = -divide_up(std::max(0, -extent_.stored.begin[axis]), cells[axis]);
      images.end[axis] = divide_up(extent_.stored.end[axis], cells[axis]);
    }
    std::vector<NodeCopy> copies;
    for_each_cell(images, [&](Int3 image) {
      const Int3 shift = Int3{image.x * cells.x, image.y * cells.y, image.z * cells.z} - extent_.stored.begin;
      for (const WallNode& node : walls_.nodes) {
        if (holds(node.cell + shift)) copies.push_back({node.cell + shift, &node});
      }
    });
    std::ranges::stable_sort(copies, comes_before, &NodeCopy::cell);
    return copies;
  }

  std::uint32_t number_of_patch(std::uint32_t patch, Int3 anchor) {
    anchor = wrapped(anchor);
    for (const std::uint32_t number : copies_of_[patch]) {
      if (patch_copies_[number].first == anchor) return number;
    }
    patch_copies_.emplace_back(anchor, &walls_.patches[patch]);
    return copies_of_[patch].emplace_back(patch_copies_.size() - 1);
  }

  void add_term(std::uint32_t source, Term::Kind kind, int from, int direction, std::uint16_t share) {
    tables_.terms_.push_back({source, share, std::uint8_t(direction), std::uint8_t(from), kind});
  }

  void add_term(Int3 origin, const PopulationShare& part) {
    const Int3 cell = stored(origin + to_cells(part.step));
    if (part.fragment == 0)
      return add_term(layout_.key_of(cell), Term::cell, part.from, part.direction, part.share);
    std::uint32_t fragment = fragment_index_.find(cell).begin;
    while (tables_.fragment_cells_.at(fragment).number != part.fragment) ++fragment;
    add_term(fragment, Term::fragment, part.from, part.direction, part.share);
  }

  CutNode add_terms(Int3 cell, const WallNode& node) {
    const auto first = std::uint32_t(tables_.terms_.size());
    auto arrival = node.arrivals.begin();
    auto bounce = node.bounces.begin();
    auto flux = node.fluxes.begin();
    for (int direction = 0; direction < walls_.directions; ++direction) {
      for (; arrival != node.arrivals.end() && arrival->direction == direction; ++arrival)
        add_term(cell, *arrival);
      for (; flux != node.fluxes.end() && flux->direction == direction; ++flux)
        add_term(layout_.key_of(stored(cell + to_cells(flux->step))), Term::link, direction, direction,
                 flux->share);
      for (; bounce != node.bounces.end() && bounce->direction == opposite(direction); ++bounce) {
        add_term(number_of_patch(bounce->patch, cell + to_cells(bounce->step)), Term::patch,
                 opposite(bounce->at_wall), direction, bounce->share);
      }
    }
    return {first, std::uint32_t(tables_.terms_.size()) - first, node.volume, node.lag};
  }

  const CutWalls& walls_;
  const BlockExtent& extent_;
  const GridLayout& layout_;
  WallTables& tables_;
  CellIndex fragment_index_;
  std::vector<std::pair<Int3, const CutPatch*>> patch_copies_;  ///< Each has its anchor.
  std::vector<std::vector<std::uint32_t>> copies_of_;           ///< Each patch of the domain has a list.
};

WallTables::WallTables(const CutWalls& walls, const BlockExtent& extent, Boundaries& boundaries)
    : directions_(walls.directions), moments_(walls.domain.dimensions == 2 ? 6 : 10) {
  if (walls.nodes.empty()) return;
  Builder builder(walls, extent, *this);
  builder.add_nodes();
  builder.add_patches(boundaries);
  terms_.shrink_to_fit();
}

void WallTables::add_sources(CellMask& set) const {
  for (const Term& term : terms_) {
    if (term.kind == Term::cell) set.words()[term.source / 32] |= 1U << (term.source % 32);
  }
}

ResolvedWalls WallTables::resolve(std::span<const IndexWord> shell, std::size_t shell_cells,
                                  std::size_t first_memory, std::span<const Link> links) const {
  const auto stride = std::size_t(stride_for(std::int64_t(shell_cells + fragments_.size())));
  ResolvedWalls made{.pool = {std::uint32_t(shell_cells), std::uint32_t(stride), directions_,
                              std::uint32_t(patches_.size())},
                     .pool_size = directions_ * stride + PairedValues::size * patches_.size() + links.size(),
                     .nodes = nodes_,
                     .fragments = fragments_,
                     .patches = patches_,
                     .overlaps = overlaps_};
  if (std::max(made.pool_size, terms_.size()) > std::numeric_limits<std::uint32_t>::max()) {
    throw Error(ExitCode::bad_input,
                "the modelled walls cut too many cells for one block; split the grid with execution.blocks");
  }
  for (std::size_t number = 0; number < fragments_.size(); ++number)
    made.fragments[number].memory = std::uint32_t(first_memory + number * moments_);

  const auto place_in_pool = [&](const Term& term) {
    if (term.kind == Term::patch) return made.pool.sliding(term.source, term.from);
    if (term.kind == Term::fragment)
      return made.pool.population(term.from, made.pool.shell_cells + term.source);
    if (term.kind == Term::link) {
      auto link = std::ranges::lower_bound(links, term.source, {}, &Link::cell);
      while (link->direction != term.from) ++link;
      return made.pool.flux(std::uint32_t(link - links.begin()));
    }
    const IndexWord word = shell[term.source / 32];
    return made.pool.population(term.from,
                                word.before + count_bits(word.members & ((1U << (term.source % 32)) - 1)));
  };
  made.transfers.reserve(terms_.size());
  for (const Term& term : terms_) made.transfers.push_back({place_in_pool(term), term.share, term.direction});
  return made;
}

}  // namespace ostro
