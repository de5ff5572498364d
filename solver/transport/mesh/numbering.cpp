#include "solver/transport/mesh/numbering.hpp"

#include <stdexcept>

namespace ostro {
namespace {

/// So many places lie before and after each box, for the aligned runs round its first and last.
constexpr int box_slack = 2 * row_alignment;

void require_countable_places(const MeshLevels& levels, std::size_t places) {
  if (!levels.ranks().any(places >= std::size_t{most_cells_in_a_block})) return;
  throw Error(ExitCode::bad_input,
              "with heat or species, a rank can hold at most 2,147 million cells, counting the whole box of "
              "each level. Start more ranks, or coarsen the grid",
              levels.flow().domain_where);
}

template <class Value>
const Value* find_by_key(const std::vector<std::pair<VolumeKey, Value>>& list, VolumeKey key) {
  const auto found = std::ranges::lower_bound(list, key, {}, &std::pair<VolumeKey, Value>::first);
  return found != list.end() && found->first == key ? &found->second : nullptr;
}

}  // namespace

// A row's last places serve as the halo before the next row.
TransportMesh lay_out_boxes(const MeshLevels& levels) {
  TransportMesh mesh{.dimensions = levels.dimensions()};
  for (int level = 0; level < levels.count(); ++level) {
    PaddedBox box{.owned = levels[level].share(), .size = levels.cell_size(level)};
    const Int3 padded = padded_cells(box, mesh.dimensions).extents();
    box.row_step = round_up(padded.x, row_alignment);
    const std::size_t layer = std::size_t(box.row_step) * padded.y;
    box.layer_step = mesh.dimensions == 3 ? int(layer) : 0;
    box.first =
        Place(mesh.places + box_slack + PaddedBox::margin * (std::size_t(box.row_step) + box.layer_step));
    mesh.places += box_slack + layer * padded.z + box_slack;
    mesh.boxes.push_back(box);
  }
  require_countable_places(levels, mesh.places);
  mesh.roles.resize(mesh.places);
  return mesh;
}

MeshNumbering::MeshNumbering(const MeshLevels& levels, std::vector<ListedVolume> own_nodes,
                             TransportMesh& mesh)
    : levels_(levels), mesh_(mesh), nodes_(own_nodes.size()) {
  std::ranges::sort(own_nodes, {}, [](const ListedVolume& node) { return node.shape.key; });
  mesh.nodes.reserve(own_nodes.size());
  for (const bool is_fluid : {true, false}) {
    for (const bool holds_center : {true, false}) {
      for (std::size_t index = 0; index < own_nodes.size(); ++index) {
        const auto& [key, filling, volume, offset] = own_nodes[index].shape;
        if ((filling == filled_with_fluid) != is_fluid || MeshLevels::holds_center(key) != holds_center)
          continue;
        nodes_[index] = {key, std::uint32_t(mesh.nodes.size())};
        mesh.nodes.push_back({holds_center ? center_place(key) : Place(mesh.places++),
                              MeshLevels::level_of(key), levels.cell_of(key), holds_center, filling, volume,
                              offset, own_nodes[index].implied_faces});
      }
    }
    (is_fluid ? mesh.fluid_nodes : mesh.own_nodes) = std::uint32_t(mesh.nodes.size());
  }
  for (int rank = 0; rank < levels.ranks().count(); ++rank) mesh.traffic.push_back({.rank = rank});
}

Place MeshNumbering::center_place(VolumeKey key) const {
  return mesh_.boxes[MeshLevels::level_of(key)].place_of(levels_.cell_of(key));
}

void MeshNumbering::add_halos(std::span<const HaloSource> sources) {
  Ranks& ranks = levels_.ranks();
  KeysByRank wanted(ranks.count());
  for (const auto& [place, volume] : sources) {
    if (const int owner = levels_.owner_of(volume); owner == ranks.rank()) {
      mesh_.copied_from.push_back(center_place(volume));
      mesh_.copied_to.push_back(place);
    } else {
      wanted[owner].push_back(volume);
      mesh_.traffic[owner].received_places.push_back(place);
    }
  }
  const KeysByRank asked = ranks.trade(wanted);
  for (MeshTraffic& traffic : mesh_.traffic) {
    for (const VolumeKey key : asked[traffic.rank]) traffic.sent_places.push_back(center_place(key));
  }
}

std::vector<std::pair<VolumeKey, MeshNode>> MeshNumbering::borrow(std::vector<VolumeKey> keys,
                                                                  bool are_nodes) {
  Ranks& ranks = levels_.ranks();
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  KeysByRank wanted(ranks.count());
  for (const VolumeKey key : keys) wanted[levels_.owner_of(key)].push_back(key);
  const KeysByRank asked = ranks.trade(wanted);

  std::vector<std::vector<MeshNode>> answers(ranks.count());
  for (MeshTraffic& traffic : mesh_.traffic) {
    for (const VolumeKey key : asked[traffic.rank]) {
      traffic.sent_places.push_back(answers[traffic.rank].emplace_back(volume_of(key)).place);
      if (are_nodes) traffic.sent_nodes.push_back(node_of(key));
    }
  }
  answers = ranks.trade(answers);

  std::vector<std::pair<VolumeKey, MeshNode>> borrowed;
  borrowed.reserve(keys.size());
  std::vector<std::size_t> taken(ranks.count());
  for (const VolumeKey key : keys) {
    const int owner = levels_.owner_of(key);
    MeshNode& volume = borrowed.emplace_back(key, answers[owner][taken[owner]++]).second;
    volume.place = Place(mesh_.places++);
    mesh_.traffic[owner].received_places.push_back(volume.place);
  }
  return borrowed;
}

void MeshNumbering::add_neighbours(std::span<const FacePart> faces) {
  std::vector<VolumeKey> nodes, samples;
  for (const FacePart& face : faces) {
    for (const VolumeKey key : {face.first, face.second}) {
      if (key != no_volume && !levels_.is_own(key)) nodes.push_back(key);
    }
    if (face.sample != no_volume && !levels_.is_own(face.sample)) samples.push_back(face.sample);
  }
  samples_ = borrow(std::move(samples), false);
  for (const auto& [key, node] : borrow(std::move(nodes), true)) {
    const auto number = std::uint32_t(mesh_.nodes.size());
    nodes_.emplace_back(key, number);
    mesh_.traffic[levels_.owner_of(key)].received_nodes.push_back(number);
    mesh_.nodes.push_back(node);
  }
  std::ranges::inplace_merge(nodes_, nodes_.begin() + mesh_.own_nodes);

  std::erase_if(mesh_.traffic, [](const MeshTraffic& traffic) {
    return traffic.sent_places.empty() && traffic.received_places.empty();
  });
  mesh_.places = round_up<std::size_t>(mesh_.places, row_alignment);
  require_countable_places(levels_, mesh_.places);
  mesh_.roles.resize(mesh_.places);
  for (const MeshNode& node : std::span(mesh_.nodes).first(mesh_.own_nodes))
    mesh_.roles[node.place] = PlaceRole::node;
}

std::uint32_t MeshNumbering::node_of(VolumeKey key) const {
  const std::uint32_t* number = find_by_key(nodes_, key);
  if (number == nullptr) throw std::logic_error("a face of the transport mesh leads to no node");
  return *number;
}

MeshNode MeshNumbering::volume_of(VolumeKey key) const {
  if (const std::uint32_t* number = find_by_key(nodes_, key)) return mesh_.nodes[*number];
  if (const MeshNode* sample = find_by_key(samples_, key)) return *sample;
  const int level = MeshLevels::level_of(key);
  return {.place = center_place(key),
          .level = level,
          .cell = levels_.cell_of(key),
          .volume = levels_.cell_volume(level)};
}

}  // namespace ostro
