#include "solver/transport/device_mesh.hpp"

#include "geometry/parallel_for.hpp"

namespace ostro {
namespace {

/// A CPU takes runs of plain cells, and a GPU the tiles that hold any.
std::vector<PlainTile> plain_tiles(const TransportMesh& mesh, const PaddedBox& box, bool is_for_gpu) {
  std::vector<PlainTile> tiles;
  const Int3 most =
      is_for_gpu ? Int3{PlainTile::width, PlainTile::height, PlainTile::depth} : Int3{1 << 15, 1, 1};
  const Int3 cells = box.owned.extents();
  const Int3 counts{divide_up(cells.x, most.x), divide_up(cells.y, most.y), divide_up(cells.z, most.z)};
  for_each_cell({{}, counts}, [&](Int3 tile) {
    const Int3 corner = box.owned.begin + times(tile, most);
    const CellBox part = common_cells({corner, corner + most}, box.owned);
    const Int3 size = part.extents();
    bool is_needed = false;
    for_each_row(part, [&](int y, int z) {
      const PlaceRole *begin = &mesh.roles[box.place_of({corner.x, y, z})], *const end = begin + size.x;
      while ((begin = std::find(begin, end, PlaceRole::plain_fluid)) != end && !is_needed) {
        const PlaceRole* past =
            std::find_if(begin, end, [](PlaceRole role) { return role != PlaceRole::plain_fluid; });
        if (!is_for_gpu) tiles.push_back({Place(begin - mesh.roles.data()), std::uint16_t(past - begin)});
        is_needed = is_for_gpu;
        begin = past;
      }
    });
    if (is_needed)
      tiles.push_back(
          {box.place_of(corner), std::uint16_t(size.x), std::uint8_t(size.y), std::uint8_t(size.z)});
  });
  return tiles;
}

}  // namespace

DeviceMesh::DeviceMesh(const Hierarchy& levels, std::span<const ScalarModel> models)
    : levels_(levels),
      host_(make_transport_mesh(levels)),
      kernels_(make_transport_kernels(device())),
      boxes_(device(), host_.boxes),
      roles_(device(), host_.roles),
      places_(make_route(&MeshTraffic::sent_places, &MeshTraffic::received_places, 16)),
      states_(make_route(&MeshTraffic::sent_nodes, &MeshTraffic::received_nodes, sizeof(NodeState))) {
  const MeshRecords records = make_mesh_records(levels, host_, models);
  nodes_ = {device(), records.nodes};
  neighbours_ = {device(), records.neighbours};
  node_faces_ = {device(), records.node_faces};
  faces_ = {device(), records.faces};
  wall_laws_ = {device(), records.wall_laws};
  stiffest_solid_ = records.stiffest_solid;

  std::vector<Floats> offsets;
  for (std::uint32_t node = 0; node < host_.own_nodes; ++node) {
    const Vec3 offset = host_.nodes[node].holds_center ? host_.nodes[node].offset : Vec3{};
    offsets.push_back({float(offset.x), float(offset.y), float(offset.z)});
    capacities_.push_back(records.nodes[node].capacity);
  }
  offsets_ = {device(), offsets};
  std::vector<PlainSolidCell> solids;
  solids.reserve(host_.plain_solids.size());
  for (const auto& [place, body, level] : host_.plain_solids) solids.push_back({place, body, level});
  plain_solids_ = {device(), solids};
  find_plain_cells();
  sort_copies();
  tables_ = {host_.dimensions,   boxes_.data(), roles_.data(),     nodes_.data(),     neighbours_.data(),
             node_faces_.data(), faces_.data(), wall_laws_.data(), host_.fluid_nodes, host_.own_nodes};
}

void DeviceMesh::reread_walls(std::span<const ScalarModel> models) {
  if (has_wall_model(levels_.flow())) wall_laws_.upload(make_mesh_records(levels_, host_, models).wall_laws);
}

void DeviceMesh::find_plain_cells() {
  for (const PaddedBox& box : host_.boxes) {
    const std::vector<PlainTile> tiles = plain_tiles(host_, box, device().backend() != "cpu");
    std::int64_t cells = 0;
    for (const PlainTile& tile : tiles) cells += tile.cells;
    plain_.push_back({box, tiles_.emplace_back(device(), tiles).data(), std::int64_t(tiles.size()), cells});
  }
}

void DeviceMesh::sort_copies() {
  std::vector<Place> from[2], to[2];
  for (std::size_t k = 0; k < host_.copied_to.size(); ++k) {
    const std::int64_t distance = std::abs(std::int64_t{host_.copied_to[k]} - host_.copied_from[k]);
    bool is_mirror = false;
    for (const PaddedBox& box : host_.boxes) {
      if (holds_no_cell(box.owned) ||
          host_.copied_from[k] - box.first > box.place_of(box.owned.end - Int3{1, 1, 1}) - box.first)
        continue;
      for (int axis = 0; axis < host_.dimensions; ++axis)
        is_mirror |= distance == box.step_along(axis) && !levels_.coarsest().domain().periodic[axis];
    }
    from[is_mirror].push_back(host_.copied_from[k]);
    to[is_mirror].push_back(host_.copied_to[k]);
  }
  periodic_copies_ = std::uint32_t(to[0].size());
  std::ranges::copy(from[1], std::back_inserter(from[0]));
  std::ranges::copy(to[1], std::back_inserter(to[0]));
  copied_from_ = {device(), from[0]};
  copied_to_ = {device(), to[0]};
}

DeviceMesh::Route DeviceMesh::make_route(Entries sent, Entries received, std::size_t record_bytes) const {
  std::vector<Place> out, in;
  for (const MeshTraffic& traffic : host_.traffic) {
    std::ranges::copy(traffic.*sent, std::back_inserter(out));
    std::ranges::copy(traffic.*received, std::back_inserter(in));
  }
  return {{device(), out}, {device(), in}, {device(), std::max(out.size(), in.size()) * record_bytes / 4}};
}

void DeviceMesh::trade(const Route& route, Entries sent, Entries received, CopyEntries arrays) const {
  if (host_.traffic.empty()) return;
  const std::size_t words = arrays.record_words();
  std::vector<std::uint32_t> out(words * route.sent.size()), in(words * route.received.size());
  arrays.records = route.records.data();
  arrays.from = route.sent.data();
  kernels_->for_each(route.sent.size(), arrays);
  route.records.download(out);

  const auto messages = [&](Entries entries, std::uint32_t* next) {
    std::vector<Message> made;
    for (const MeshTraffic& traffic : host_.traffic) {
      const std::size_t count = words * (traffic.*entries).size();
      if (count > 0) made.push_back({traffic.rank, std::exchange(next, next + count), 4 * count});
    }
    return made;
  };
  ranks().start(messages(sent, out.data()), messages(received, in.data()));
  ranks().finish();

  route.records.upload(in);
  arrays.from = nullptr;
  arrays.to = route.received.data();
  kernels_->for_each(route.received.size(), arrays);
}

void DeviceMesh::fill_halos(CopyEntries arrays) const {
  trade(places_, &MeshTraffic::sent_places, &MeshTraffic::received_places, arrays);
  arrays.from = copied_from_.data();
  arrays.to = copied_to_.data();
  arrays.whole_items = periodic_copies_;
  kernels_->for_each(arrays.arrays[0].words == 2 ? copied_to_.size() : periodic_copies_, arrays);
}

void DeviceMesh::share_states(NodeState* states) const {
  trade(states_, &MeshTraffic::sent_nodes, &MeshTraffic::received_nodes, {{entries_of(states)}});
}

std::vector<double> DeviceMesh::evaluate(const std::function<double(Vec3, Filling)>& value) const {
  std::vector<double> values(host_.places);
  std::vector<Filling> fillings(host_.plain_solids.empty() ? 0 : host_.places, filled_with_fluid);
  for (const auto& solid : host_.plain_solids) fillings[solid.place] = solid.body;
  for (int level = 0; level < levels_.size(); ++level) {
    const PaddedBox& box = host_.boxes[level];
    std::vector<CellBox> slabs;
    for_each_slab(box.owned, 1 << 16, [&](const CellBox& slab) { slabs.push_back(slab); });
    parallel_for(int(slabs.size()), [&](int slab) {
      const auto own =
          value;  // NOLINT(performance-unnecessary-copy-initialization): it may hold expressions.
      for_each_cell(slabs[slab], [&](Int3 cell) {
        const Place place = box.place_of(cell);
        if (host_.roles[place] == PlaceRole::plain_fluid || host_.roles[place] == PlaceRole::plain_solid)
          values[place] = own(levels_[level].domain().center_of(cell),
                              fillings.empty() ? filled_with_fluid : fillings[place]);
      });
    });
  }
  for (const MeshNode& node : std::span(host_.nodes).first(host_.own_nodes))
    values[node.place] = value(
        levels_[node.level].domain().center_of(node.cell) + units().spacing * node.offset, node.filling);
  return values;
}

void DeviceMesh::add_over_ranks(std::span<FixedSum> sums) const {
  ranks().sum({reinterpret_cast<std::uint64_t*>(sums.data()), 2 * sums.size()});
}

}  // namespace ostro
